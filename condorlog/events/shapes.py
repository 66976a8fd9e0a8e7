"""A shape is a line with every digit set to 0. Rules are blind to digits, so each shape is parsed only once.

A gigabyte of logs has millions of distinct messages, but only thousands of shapes.
"""

from dataclasses import dataclass
from functools import lru_cache

from condorlog.events.stamps import StampForm
from condorlog_parsers.intruders import find_intruder
from condorlog_parsers.lines import parse_line

ZERO_DIGITS = bytes.maketrans(b"123456789", b"000000000")


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    """What all lines of one shape share. Positions count bytes from the start of the line."""

    kind: str | None
    fields: dict[str, slice]
    message_start: int
    words_start: int
    stamp: StampForm | None
    daemons: tuple[str, ...]
    intruder: int | None
    """Where a second message begins on the same line."""


@lru_cache(maxsize=200_000)
def shape_of(zeroed: bytes) -> Shape | None:
    """None for a line that only continues the one before."""
    text = zeroed.decode("latin-1").rstrip(" \t\n")  # one character a byte, so that positions fit the bytes
    line = parse_line(text)
    if line is None:
        return None
    return Shape(
        kind=line.rule.kind if line.rule else None,
        fields=line.fields,
        message_start=line.message_start,
        words_start=line.words_start,
        stamp=StampForm.of(text, line.stamp) if line.stamp else None,
        daemons=line.daemons,
        intruder=find_intruder(text, line.message_start),
    )
