"""A rule is the one definition of a message: its kind, its grammar and a sample."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pyparsing as pp

from condorlog_parsers.tokens import Field, Part, sequence

_DIGITS = re.compile(r"\d")


def skeleton(words: str) -> str:
    """The text without what rules are blind to: spacing and the values of digits."""
    return _DIGITS.sub("0", "".join(words.split()))


@dataclass(frozen=True, eq=False)
class Rule:
    """One wording of a message. Wordings that mean the same share a kind."""

    kind: str
    parts: str | Sequence[Part]
    version: str
    """An HTCondor release that writes the sample."""
    sample: str = ""
    """Needed unless the message is fixed text."""
    daemons: tuple[str, ...] = ()
    """Who writes it; empty for any daemon."""

    @property
    def example(self) -> str:
        return self.sample or str(self.parts)

    @cached_property
    def _parts(self) -> Sequence[Part]:
        return [self.parts] if isinstance(self.parts, str) else self.parts

    @cached_property
    def opening(self) -> str:
        """The skeleton of the words that the message begins with; empty if it begins with a field."""
        return skeleton(self._parts[0]) if isinstance(self._parts[0], str) else ""

    @cached_property
    def phrases(self) -> list[str]:
        """Skeletons that the message must hold. Looking for them is far cheaper than a failed parse."""
        return [skeleton(part) for part in self._parts if isinstance(part, str)]

    @cached_property
    def grammar(self) -> pp.ParserElement:
        return sequence([*self._parts, pp.StringEnd()]).parse_with_tabs()

    @cached_property
    def field_types(self) -> dict[str, type]:
        return {str(field.resultsName): field.value_type for field in _fields(self.grammar)}

    def parse(self, message: str) -> dict[str, slice] | None:
        """Where each field stands, or None if this is another message."""
        try:
            return self.grammar.parse_string(message).as_dict()
        except pp.ParseBaseException:
            return None


def _fields(element: pp.ParserElement) -> Iterator[Field]:
    if isinstance(element, Field):
        yield element
    for child in element.recurse():
        yield from _fields(child)


def written_by(daemons: str, *rules: Rule) -> list[Rule]:
    return [replace(rule, daemons=tuple(daemons.split())) for rule in rules]
