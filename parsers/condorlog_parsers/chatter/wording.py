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
from functools import cache, cached_property
from typing import Any

import pyparsing as pp

from condorlog_parsers.rule import Rule
from condorlog_parsers.tokens import JOB, REST, Part, address, field, integer, real, text

_CHOICE = re.compile(r"\{([^{}|]*\|[^{}]*)\}")
_VALUE = re.compile(r"\{(?:([a-z_]+)=)?([^{}]*)\}|(?<![\w.])(-?\d+(?:\.\d+)?)")
_ANY_NUMBER = pp.Regex(r"-?(?:\d+(?:\.-?\d+)?(?:[eE][-+]\d+)?|inf|nan)")
_ENDS = {"/": r"(?:[/\\.]|[A-Za-z]:)(?:.*\S)?", "<": r"<[^<>]*>?|\S+"}


def says(kind: str, version: str, *wordings: str) -> list[Rule]:
    return [_rule(kind, version, chosen) for wording in wordings for chosen in _choices(wording)]


def _choices(wording: str) -> Iterator[str]:
    found = _CHOICE.search(wording)
    if not found:
        yield wording
        return
    for choice in found[1].split("|"):
        yield from _choices(wording[: found.start()] + choice + wording[found.end() :])


def _rule(kind: str, version: str, wording: str) -> Rule:
    pieces = _VALUE.split(wording)
    sample = "".join(piece for at, piece in enumerate(pieces) if piece and at % 4 != 1)
    return Rule(kind, _Parts(pieces), version, sample)


class _Parts(Sequence[Part]):
    """Built on first use. The index asks only for the opening words, and most rules are never tried."""

    def __init__(self, pieces: list[str]) -> None:
        self._opening, *self._pieces = pieces

    @cached_property
    def _all(self) -> list[Part]:
        parts: list[Part] = [self._opening] if self._opening else []
        for at in range(0, len(self._pieces), 4):
            name, sample, number, words = self._pieces[at : at + 4]
            until = words if parts and words.strip() else None
            parts.append(_ANY_NUMBER if number else _value(name, sample, until))
            if words.strip():
                parts.append(words)
        return parts

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, index: Any) -> Any:
        return self._opening if index == 0 and self._opening else self._all[index]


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
        return text(name, until) if name else _unnamed_text(until)
    if not sample or " " in sample:
        return text(name) if name else REST
    pattern = _ENDS.get(sample[0], r"\S+")
    return field(name, pattern) if name else _unnamed(pattern)


@cache
def _unnamed(pattern: str) -> pp.ParserElement:
    return pp.Regex(pattern, re.ASCII)


def _unnamed_text(until: str) -> pp.ParserElement:
    gap = r"\s+" if until.startswith(" ") else r"\s*"
    words = r"\s+".join(re.sub(r"\d", r"\\d", re.escape(word)) for word in until.split())
    return _unnamed(rf"(?:.*?\S)??(?={gap}{words})")
