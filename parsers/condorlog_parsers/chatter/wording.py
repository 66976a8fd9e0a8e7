"""Rules written as their own samples, since chatter has many wordings and all of them are simple.

In a wording:

    12, 0.5         any number
    {a|b}           either text; each choice becomes a rule of its own, so that the index finds it
    {sample}        a value, which runs up to the words that follow it
    {name=sample}   the same, kept as a field; a number, an address or a job ID if the sample is one
    {}              the rest of the line, if there is any

A value at either end of a wording has no words to bound it. There a sample without spaces stands for one word, and
a sample that is a path or an address stands for one of those.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import pyparsing as pp

from condorlog_parsers.rule import Rule
from condorlog_parsers.tokens import JOB, REST, Part, address, field, integer, pattern_up_to, real, text, unnamed

_CHOICE = re.compile(r"\{([^{}|]*\|[^{}]*)\}")
_VALUE = re.compile(r"\{(?:([a-z_]+)=)?([^{}]*)\}|(?<![\w.])(-?\d+(?:\.\d+)?)")
_ANY_DIGIT = re.compile("[0-9]")
_ANY_NUMBER = unnamed(r"-?(?:\d+(?:\.-?\d+)?(?:[eE][-+]\d+)?|inf|nan)", is_fixed=True)
_ENDS = {"/": r"(?:[/\\.]|[A-Za-z]:)(?:.*\S)?", "<": r"<[^<>]*>?|\S+"}


def says(kind: str, version: str, *wordings: str) -> list[Rule]:
    return [_Wording(kind, version, chosen) for wording in wordings for chosen in _choices(wording)]


def _choices(wording: str) -> Iterator[str]:
    found = "|" in wording and _CHOICE.search(wording)
    if not found:
        yield wording
        return
    for choice in found[1].split("|"):
        yield from _choices(wording[: found.start()] + choice + wording[found.end() :])


class _Wording(Rule):
    """Taken apart on first use. The index asks only for the opening words, and most rules are never tried."""

    def __init__(self, kind: str, version: str, wording: str) -> None:
        self.kind = kind
        self.version = version
        self._wording = wording

    @property
    def opening_words(self) -> str:
        before_braces = self._wording.partition("{")[0]
        number = _ANY_DIGIT.search(before_braces) and _VALUE.search(before_braces)
        return before_braces[: number.start()] if number else before_braces

    @property
    def example(self) -> str:
        return "".join(piece for at, piece in enumerate(_VALUE.split(self._wording)) if piece and at % 4 != 1)

    @cached_property
    def parts(self) -> Sequence[Part]:
        opening, *pieces = _VALUE.split(self._wording)
        parts: list[Part] = [opening] if opening else []
        for at in range(0, len(pieces), 4):
            name, sample, number, words = pieces[at : at + 4]
            until = words if parts and words.strip() else None
            parts.append(_ANY_NUMBER if number else _value(name, sample, until))
            if words.strip():
                parts.append(words)
        return parts


def _value(name: str | None, sample: str, until: str | None) -> pp.ParserElement:
    if name == "job_id":
        return JOB
    if name and sample.replace(".", "", 1).isdigit():
        return real(name) if "." in sample else integer(name)
    if name and sample.startswith("<"):
        return address(name)
    if until:
        # A value that may be empty cannot insist on a space after it: the one there is has been skipped already.
        until = until if sample else until.lstrip()
        return text(name, until) if name else unnamed(pattern_up_to(until))
    if not sample or " " in sample:
        return text(name) if name else REST
    pattern = _ENDS.get(sample[0], r"\S+")
    return field(name, pattern) if name else unnamed(pattern)
