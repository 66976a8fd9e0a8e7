"""The pieces that rules are made of.

A field parses to its position, not its text, and no piece tells one digit from another. So lines that differ only
in their digits parse alike, and a caller may parse one of them for all.
"""

import re
from collections.abc import Iterable
from functools import cache
from string import digits, whitespace
from typing import Any

import pyparsing as pp

Part = str | pp.ParserElement
"""A string stands for those words, with any amount of space between them."""

_AS_PATTERN = str.maketrans(
    {" ": r"\s+"} | dict.fromkeys(digits, r"\d") | {special: "\\" + special for special in r"\.^$*+?{}[]|()"}
)


class Piece(pp.Regex):
    """One step of a grammar. Only ASCII counts as space, since a line may be bytes decoded one by one."""

    def __init__(self, pattern: str, is_fixed: bool) -> None:
        super().__init__(pattern, re.ASCII)
        self.is_fixed = is_fixed
        """Whether it is the daemon's own words, a number or an address, and so never text that a user chose."""
        self.set_whitespace_chars(whitespace)
        self.mayReturnEmpty = True  # or pyparsing compiles the pattern to find out, as the rules are imported


class Field(Piece):
    """Text that is kept under a name. Its result is the slice that it covers."""

    def __init__(self, name: str, pattern: str, value_type: type, is_fixed: bool) -> None:
        super().__init__(pattern, is_fixed)
        self.resultsName = name  # set_results_name would make a copy, which every start would pay for
        self.value_type = value_type

    def parseImpl(self, instring: str, loc: int, do_actions: bool = True) -> tuple[int, Any]:
        end, _ = super().parseImpl(instring, loc, do_actions)
        return end, slice(loc, end)


def words_pattern(words: str) -> str:
    return " ".join(words.split()).translate(_AS_PATTERN)


@cache
def unnamed(pattern: str, is_fixed: bool = False) -> pp.ParserElement:
    """Text that is passed over."""
    return Piece(pattern, is_fixed)


def _element(part: Part) -> pp.ParserElement:
    return unnamed(words_pattern(part), is_fixed=True) if isinstance(part, str) else part


def sequence(parts: Iterable[Part]) -> pp.ParserElement:
    return pp.And([_element(part) for part in parts])


def optional(*parts: Part) -> pp.ParserElement:
    return pp.Opt(sequence(parts))


def either(*choices: Part | list[Part]) -> pp.ParserElement:
    """The first choice that fits. A list is a sequence."""
    return pp.MatchFirst([sequence(choice) if isinstance(choice, list) else _element(choice) for choice in choices])


@cache
def field(name: str, pattern: str, value_type: type = str, is_fixed: bool = False) -> pp.ParserElement:
    return Field(name, pattern, value_type, is_fixed or value_type is not str)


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
    return field(name, r".*\S|" if until is None else pattern_up_to(until))


def pattern_up_to(words: str) -> str:
    # Ending on \S means that a run of spaces is crossed once, not once from each of its positions.
    gap = r"\s++" if words.startswith(" ") else r"\s*+"
    return rf"(?:.*?\S)??(?={gap}{words_pattern(words)})"


def address(name: str) -> pp.ParserElement:
    """A daemon's address, also one whose end was cut off."""
    return field(name, r"<[^<>]*>|<[^\s<>]*", is_fixed=True)


def masked_address(name: str) -> pp.ParserElement:
    """An address in a place where nothing else can stand, so that any mask will do."""
    return field(name, r"<[^<>]*>|\S*[^\s:]")


NUMBER = unnamed(r"-?\d+(?:\.\d+)?", is_fixed=True)
END = unnamed(r"\Z")
REST = unnamed(r".*")
JOB = field("job_id", r"-?\d{1,18}\.-?\d{1,18}(?!\d)", is_fixed=True)
SLOT = field("slot", r"[^\s<>]+(?: at [^\s<>]+)?")  # list archives write "@" as " at "
STARTD = address("startd_addr")
CLAIM = sequence(
    [
        field("claim_id", r"(?:<[^<>]*>)?#[^\s#]+#[^\s#),\"]+", is_fixed=True),
        pp.Opt(unnamed(r"#[^\s),\"]*", is_fixed=True)),
    ]
)
MATCH = sequence(
    [
        pp.Opt(SLOT),
        either([pp.FollowedBy(STARTD), CLAIM], STARTD),
        optional("for", field("submitter", r"[^\s,:;)]+")),
    ]
)
"""How the schedd describes a claim: `slot1@host <address> for alice`, the address giving way to the claim ID."""
