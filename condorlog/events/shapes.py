"""A shape is a parsed line: its kind and its fields' positions. Lines that differ only in digits share one.

A gigabyte of logs has millions of distinct messages, but only thousands of shapes.
"""

from functools import lru_cache
from typing import Any

from msgspec.structs import astuple

from condorlog.basics.record import Record
from condorlog.events.stamps import StampForm
from condorlog.read.lines import LONGEST_REMEMBERED, MOST_REMEMBERED
from condorlog_parsers.lines import find_intruder, parse_line

_WORD_FIELDS = {"state", "subsystem", "universe"}  # each is one of a few words, and no message has two


class Shape(Record, gc=False):
    """Positions count bytes from the start of the line. Lines with their fields in the same places share a shape."""

    fields: dict[str, slice]
    kind: str | None
    message_start: int
    words_start: int
    stamp: StampForm | None
    daemons: tuple[str, ...]
    intruder: int | None
    """Where a second message begins on the same line."""
    word: str | None
    """The line's state, subsystem or universe, so that lines can be told apart by it in bulk."""

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_shape, (_hashable(self.fields), *astuple(self)[1:])


@lru_cache(maxsize=50_000)
def shared_shape(fields: tuple[tuple[str, int, int], ...], *others: Any) -> Shape:
    return Shape({name: slice(start, stop) for name, start, stop in fields}, *others)


def _hashable(fields: dict[str, slice]) -> tuple[tuple[str, int, int], ...]:
    return tuple([(name, span.start, span.stop) for name, span in fields.items()])


class _Remembered(dict[bytes, Shape | None]):
    def __missing__(self, zeroed: bytes) -> Shape | None:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        shape = _parse(zeroed)
        if len(zeroed) <= LONGEST_REMEMBERED:
            self[zeroed] = shape
        return shape


shape_of = _Remembered().__getitem__
"""Takes a line with every digit set to 0. None for a continuation line."""


def _parse(zeroed: bytes) -> Shape | None:
    text = zeroed.decode("latin-1").rstrip(" \t\n")  # one character a byte, so that positions fit the bytes
    line = parse_line(text)
    if line is None:
        return None
    return shared_shape(
        _hashable(line.fields),
        line.rule.kind if line.rule else None,
        line.message_start,
        line.words_start,
        _stamp_form(text[: line.message_start]),
        line.daemons,
        find_intruder(text, line.message_start),
        text[line.fields[worded.pop()]] if (worded := line.fields.keys() & _WORD_FIELDS) else None,
    )


@lru_cache(maxsize=1000)
def _stamp_form(header: str) -> StampForm | None:
    line = parse_line(header)
    return StampForm.of(header, line.stamp) if line else None
