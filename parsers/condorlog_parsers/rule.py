"""A rule is the one definition of a message: its kind, its grammar and a sample."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from string import whitespace

import pyparsing as pp

from condorlog_parsers.derived import Derived, derive
from condorlog_parsers.spans import ZERO_DIGITS
from condorlog_parsers.tokens import END, Field, Part, Piece, sequence

_SPACES = whitespace.encode()


def skeleton(words: str) -> str:
    """The text without spaces and with digits zeroed, since rules ignore both."""
    # Bytes translate many times faster than str, but are slower to search.
    return words.encode("ascii", "replace").translate(ZERO_DIGITS, _SPACES).decode()


class Rule:
    """One wording of a message. Wordings that mean the same share a kind."""

    daemons: tuple[str, ...] = ()
    """Who writes it; empty for any daemon."""

    def __init__(self, kind: str, parts: str | Sequence[Part], version: str, sample: str = "") -> None:
        """`version` is an HTCondor release that writes the sample. Fixed text is its own sample."""
        self.kind = kind
        self.version = version
        self._parts = [parts] if isinstance(parts, str) else parts
        self._sample = sample

    def __repr__(self) -> str:
        return f"<Rule {self.kind}: {self.example}>"

    @cached_property
    def parts(self) -> Sequence[Part]:
        return self._parts

    @property
    def example(self) -> str:
        return self._sample or self.opening_words

    @property
    def opening_words(self) -> str:
        """Empty if the message begins with a field."""
        return self._parts[0] if isinstance(self._parts[0], str) else ""

    @cached_property
    def grammar(self) -> pp.ParserElement:
        return sequence([*self.parts, END]).parse_with_tabs()

    @cached_property
    def _whole(self) -> Derived:
        return derive(self.parts)

    @cached_property
    def _after_opening(self) -> tuple[str, Derived]:
        """The opening words with digits zeroed, and the pattern for the rest, which many rules share."""
        opening = " ".join(self.opening_words.split()).encode().translate(ZERO_DIGITS).decode()
        return opening, derive(self.parts[1:] if opening else self.parts)

    @cached_property
    def field_types(self) -> dict[str, type]:
        return {str(field.resultsName): field.value_type for field in _pieces(self.parts) if isinstance(field, Field)}

    @cached_property
    def is_fixed(self) -> bool:
        """Whether the message has no room for text that a user chose."""
        return all(piece.is_fixed for piece in _pieces(self.parts))

    def parse(self, message: str) -> dict[str, slice] | None:
        """Where each field stands, or None if this is another message."""
        try:
            return self.grammar.parse_string(message).as_dict()
        except pp.ParseBaseException:
            return None

    def match(self, line: str, start: int = 0) -> dict[str, slice] | None:
        """What `parse` gives for the message at `start`, in a fraction of the time."""
        opening, (pattern, groups) = self._after_opening
        if not line.startswith(opening, start):
            start = len(line) - len(line[start:].lstrip(whitespace))
            if not line.startswith(opening, start):
                opening, (pattern, groups) = "", self._whole
        found = pattern.match(line, start + len(opening))
        if found is None:
            return None
        fields = {}
        spans = found.regs
        for number, name in groups:
            begin, end = spans[number]
            if begin >= 0:
                fields[name] = slice(begin, end)
        return fields


def _pieces(parts: Sequence[Part]) -> Iterator[Piece]:
    for part in parts:
        if isinstance(part, Piece):
            yield part
        elif not isinstance(part, str):
            yield from _pieces(part.recurse())


def written_by(daemons: str, *rules: Rule) -> list[Rule]:
    names = tuple(daemons.split())
    for rule in rules:
        rule.daemons = names
    return list(rules)
