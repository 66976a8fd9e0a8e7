"""Columns of strings. Arrays are made from buffers, because `pa.array` imports pandas, which takes half a second."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from condorlog.basics.columns import Integers


def gathered(text: bytes, begins: Integers, ends: Integers) -> bytes:
    """The bytes of these spans, which must be in ascending order."""
    wanted = np.flatnonzero(ends > begins)
    if not len(wanted):
        return b""
    # The spans and the text between them form one array, without a copy; every other item is kept.
    offsets = np.empty(2 * len(wanted), np.int64)
    offsets[::2], offsets[1::2] = begins[wanted], ends[wanted]
    pieces = pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, [None, *map(pa.py_buffer, (offsets, text))])
    return bytes(pieces.take(of_integers(np.arange(0, len(offsets), 2))).buffers()[2])


def of_lengths(text: bytes, lengths: Integers) -> pa.Array:
    """The text cut into strings, with null for each that is empty."""
    buffers = np.packbits(lengths > 0, bitorder="little"), np.append(0, lengths.cumsum()), text
    return pa.Array.from_buffers(pa.large_string(), len(lengths), list(map(pa.py_buffer, buffers)))


def of_integers(values: Integers) -> pa.Array:
    return pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(values)])


def first_lines(column: pa.Array) -> pa.Array:
    parts = pc.split_pattern(column, "\n", max_splits=1)
    return parts.values.take(parts.offsets[:-1]) if len(column) else column


def matching(column: pa.Array, pattern: str) -> NDArray[np.bool_]:
    """False for a null."""
    rows = pc.indices_nonzero(pc.match_substring_regex(column, pattern))
    found = np.zeros(len(column), bool)
    found[np.frombuffer(rows.buffers()[1], np.int64, len(rows))] = True
    return found


def characters(column: pa.Array) -> NDArray[np.uint8]:
    """A row of bytes for each string, padded with zeros."""
    lengths = np.diff(np.frombuffer(column.buffers()[1], np.int64, len(column) + 1) if len(column) else [0])
    table = np.zeros((len(column), lengths.max(initial=0)), np.uint8)
    if table.size:
        text = np.frombuffer(column.buffers()[2], np.uint8, lengths.sum())
        table[np.arange(table.shape[1]) < lengths[:, None]] = text
    return table


def numbered(column: pa.Array) -> tuple[Integers, pa.Array]:
    """The distinct values in order of appearance, and for each row which of them it holds."""
    if not len(column):
        return np.empty(0, np.int64), column
    encoded = column.dictionary_encode(null_encoding="encode")
    return np.frombuffer(encoded.indices.buffers()[1], np.int32, len(column)).astype(np.int64), encoded.dictionary


def row_numbers(columns: Sequence[pa.Array]) -> Integers:
    """Equal rows get equal numbers, which count up in order of appearance."""
    which, _ = numbered(columns[0])
    for column in columns[1:]:
        if column.null_count < len(column):
            numbers, values = numbered(column)
            which, _ = numbered(of_integers(which * len(values) + numbers))
    return which


def combinations(columns: Sequence[pa.Array]) -> tuple[Integers, list[tuple[str | None, ...]]]:
    """`numbered`, for the rows of several columns."""
    which = row_numbers(columns)
    firsts = of_integers(np.flatnonzero(np.diff(np.maximum.accumulate(which), prepend=-1)))
    return which, list(zip(*(column.take(firsts).to_pylist() for column in columns), strict=True))
