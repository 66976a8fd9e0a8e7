"""Finds the messages in a text, in bulk: no Python code runs once per line."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from condorlog.events.shapes import ZERO_DIGITS, Shape, shape_of
from condorlog.events.stamps import INVALID, Integers, read_stamps

_BLOCK = 4 << 20


class Messages(NamedTuple):
    """One entry in each array for each message. Its continuation lines lie between its start and its end."""

    starts: Integers
    ends: Integers
    lines: NDArray[np.int32]
    shape_ids: NDArray[np.int32]
    logged: Integers

    def select(self, rows: NDArray[np.bool_] | Integers) -> "Messages":
        return Messages._make(column[rows] for column in self)


def scan(text: bytes) -> tuple[Messages, list[Shape]]:
    """The messages, and the shapes that their `shape_ids` point to. No messages if no stamp is valid."""
    numbers: dict[Shape, int] = {}
    blocks = []
    first_line = 1
    for begin, end in _blocks(text):
        zeroed = text[begin:end].translate(ZERO_DIGITS)
        line_starts = np.append(0, np.flatnonzero(np.frombuffer(zeroed, np.uint8, len(zeroed) - 1) == ord("\n")) + 1)
        starts, local_ids, shapes = _shapes_of_lines(zeroed, line_starts)
        lines = np.arange(len(starts)) if starts is line_starts else np.searchsorted(line_starts, starts, "right") - 1
        ids = np.array([numbers.setdefault(s, len(numbers)) if s else -1 for s in shapes], np.int32)[local_ids]
        heads = ids >= 0
        starts = starts[heads] + begin
        logged = _times(text, starts, local_ids[heads], shapes)
        blocks.append((starts, (lines[heads] + first_line).astype(np.int32), ids[heads], logged))
        first_line += len(line_starts)
    starts, all_lines, ids, logged = map(np.concatenate, zip(*blocks, strict=True))
    messages = Messages(starts, np.append(starts, len(text))[1:], all_lines, ids, _fill_gaps(logged))
    return messages.select(messages.logged != INVALID) if (logged == INVALID).all() else messages, list(numbers)


def _blocks(text: bytes) -> Iterator[tuple[int, int]]:
    begin = 0
    while begin < len(text):
        end = text.find(b"\n", begin + _BLOCK) + 1 or len(text)
        yield begin, end
        begin = end


def _shapes_of_lines(zeroed: bytes, starts: Integers) -> tuple[Integers, NDArray[np.int32], list[Shape | None]]:
    """Also cuts a line in two where another message intrudes, so `starts` comes back longer."""
    for _ in range(4):  # shadows that write at once can cut into one line more than once
        offsets = np.append(starts, len(zeroed))
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(zeroed)]
        encoded = pa.Array.from_buffers(pa.large_binary(), len(starts), buffers).dictionary_encode()
        shapes = [shape_of(line) for line in encoded.dictionary.to_pylist()]
        found = starts, np.frombuffer(encoded.indices.buffers()[1], np.int32, len(starts)), shapes
        cuts = np.array([(shape and shape.intruder) or 0 for shape in shapes])
        if not cuts.any():
            break
        starts = np.union1d(starts, starts + cuts[found[1]])
    return found


def _times(text: bytes, starts: Integers, shape_ids: NDArray[np.int32], shapes: list[Shape | None]) -> Integers:
    logged = np.full(len(starts), INVALID)
    for form in {shape.stamp for shape in shapes if shape and shape.stamp}:
        rows = np.array([shape is not None and shape.stamp == form for shape in shapes])[shape_ids]
        logged[rows] = read_stamps(form, text, starts[rows])
    return logged


def _fill_gaps(logged: Integers) -> Integers:
    """A message with no stamp, or an impossible one, takes the time of its neighbour."""
    valid = logged != INVALID
    if valid.all() or not valid.any():
        return logged
    return logged[np.maximum.accumulate(np.where(valid, np.arange(len(logged)), valid.argmax()))]
