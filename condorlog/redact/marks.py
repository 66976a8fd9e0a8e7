"""A mark is a stretch of a line that does not go into the bundle as it is."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum, auto
from re import Match, Pattern
from typing import NamedTuple


class Role(IntEnum):
    """What a stretch stands for. A word gets one new name, from the first of its roles."""

    GLIDEIN = auto()
    HOST = auto()
    USER = auto()
    GROUP = auto()
    COUNTRY = auto()
    """The `uk` of `ac.uk`."""
    DOMAIN = auto()
    TOP = auto()
    """The last label of any other dotted name."""
    SLOT = auto()
    DAEMON = auto()
    NODE = auto()
    FILE = auto()
    FOLDER = auto()
    WORD = auto()
    # Those above are words, and those below are replaced whole.
    REMARK = auto()
    SUBJECT = auto()
    ADDRESS = auto()
    HARDWARE = auto()
    PRIVATE = auto()
    """Removed, and not in the key."""
    DOUBT = auto()
    """Kept, but for the users and hosts in it that other lines show."""


Mark = tuple[int, int, Role]
Marker = Callable[[str, int, int], Iterable[Mark]]


class Form(NamedTuple):
    sign: str
    """Every match holds this. Looking for it first saves time."""
    pattern: Pattern[str]
    marks: Callable[[Match[str]], Iterable[Mark] | None]
    """For the whole match. None if it is not of this form after all."""


def by_forms(forms: Sequence[Form], rest: Marker, text: str, start: int, end: int) -> list[Mark]:
    """Each form gets what those before it left, and `rest` what all have left. So no text is passed over."""
    for number, (sign, pattern, marks_of) in enumerate(forms):
        if text.find(sign, start, end) < 0:
            continue
        marks: list[Mark] = []
        done = start
        for found in pattern.finditer(text, start, end):
            if (own := marks_of(found)) is not None:
                marks += by_forms(forms[number + 1 :], rest, text, done, found.start()) if done < found.start() else ()
                marks += own
                done = found.end()
        if done > start:
            return marks + by_forms(forms[number + 1 :], rest, text, done, end) if done < end else marks
    return list(rest(text, start, end))


def moved(marks: Iterable[Mark], by: int) -> list[Mark]:
    return [(start + by, end + by, role) for start, end, role in marks]


def merged(marks: list[Mark], more: list[Mark]) -> list[Mark]:
    """In order, without those that overlap an earlier one."""
    if not more:
        return marks
    kept: list[Mark] = []
    for mark in sorted(marks + more, key=lambda mark: (mark[0], -mark[1], mark[2])):
        if not kept or kept[-1][1] <= mark[0]:
            kept.append(mark)
    return kept
