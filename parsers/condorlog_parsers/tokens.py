"""The pieces that rules are made of.

A field parses to its position, not its text, and no piece tells one digit from another. So lines that differ only
in their digits parse alike, and a caller may parse one of them for all.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import pyparsing as pp

Part = str | pp.ParserElement
"""A string stands for those words, with any amount of space between them."""


class Field(pp.Regex):
    """Text that is kept under a name. Its result is the slice that it covers."""

    def __init__(self, pattern: str, value_type: type = str) -> None:
        super().__init__(pattern, re.ASCII)
        self.value_type = value_type

    def parseImpl(self, instring: str, loc: int, do_actions: bool = True) -> tuple[int, Any]:
        end, _ = super().parseImpl(instring, loc, do_actions)
        return end, slice(loc, end)


def _pattern(words: str) -> str:
    return re.sub(r"\d", r"\\d", r"\s+".join(map(re.escape, words.split())))


def _element(part: Part) -> pp.ParserElement:
    return pp.Regex(_pattern(part), re.ASCII) if isinstance(part, str) else part


def sequence(parts: Iterable[Part]) -> pp.ParserElement:
    return pp.And([_element(part) for part in parts])


def optional(*parts: Part) -> pp.ParserElement:
    return pp.Opt(sequence(parts))


def either(*choices: Part | list[Part]) -> pp.ParserElement:
    """The first choice that fits. A list is a sequence."""
    return pp.MatchFirst([sequence(choice) if isinstance(choice, list) else _element(choice) for choice in choices])


@cache
def field(name: str, pattern: str, value_type: type = str) -> pp.ParserElement:
    return Field(pattern, value_type)(name)


def integer(name: str) -> pp.ParserElement:
    return field(name, r"-?\d{1,18}(?!\d)", int)


def real(name: str) -> pp.ParserElement:
    return field(name, r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?", float)


def word(name: str) -> pp.ParserElement:
    return field(name, r"\w+")


def token(name: str) -> pp.ParserElement:
    """Everything up to the next space."""
    return field(name, r"\S+")


def text(name: str, until: str | None = None) -> pp.ParserElement:
    """Free text, up to the first occurrence of `until` or else to the end of the line.

    A space before `until` keeps it from being found inside a word.
    """
    if until is None:
        return field(name, r".*\S|")
    gap = r"\s+" if until.startswith(" ") else r"\s*"
    return field(name, rf"(?:.*?\S)??(?={gap}{_pattern(until)})")


def address(name: str) -> pp.ParserElement:
    """A daemon's address, also one whose end was cut off."""
    return field(name, r"<[^<>]*>|<[^\s<>]*")


def masked_address(name: str) -> pp.ParserElement:
    """An address in a place where nothing else can stand, so that any mask will do."""
    return field(name, r"<[^<>]*>|\S*[^\s:]")


NUMBER = pp.Regex(r"-?\d+(?:\.\d+)?")
REST = pp.Regex(r".*")
JOB = field("job_id", r"-?\d{1,18}\.-?\d{1,18}(?!\d)")
SLOT = field("slot", r"[^\s<>]+(?: at [^\s<>]+)?")  # list archives write "@" as " at "
STARTD = address("startd_addr")
CLAIM = sequence([field("claim_id", r"(?:<[^<>]*>)?#[^\s#]+#[^\s#),\"]+"), pp.Opt(pp.Regex(r"#[^\s),\"]*"))])
MATCH = sequence(
    [
        pp.Opt(SLOT),
        either([pp.FollowedBy(STARTD), CLAIM], STARTD),
        optional("for", field("submitter", r"[^\s,:;)]+")),
    ]
)
"""How the schedd describes a claim: `slot1@host <address> for alice`, the address giving way to the claim ID."""
