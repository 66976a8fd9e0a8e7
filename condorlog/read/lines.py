"""Decompresses a block of text, finds its distinct lines, and removes its secrets."""

from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from condorlog.read.pages import TextPage, joined, paged
from condorlog.read.secrets import remove_secrets, suspects

MOST_REMEMBERED, LONGEST_REMEMBERED = 30_000, 2000
_harmless: set[bytes] = set()
"""Lines, with digits zeroed, in which no secret can begin. Most come again in the next block."""


class DistinctLines(NamedTuple):
    """Lines count as alike if they differ only in their digits, as nearly all lines of a log do."""

    text: bytes
    starts: NDArray[np.int64]
    distinct: list[bytes]
    """With every digit set to 0."""
    which: NDArray[np.int32]
    """For each line, its place in `distinct`."""


def open_block(pages: Sequence[TextPage]) -> tuple[DistinctLines, Sequence[TextPage], int]:
    """The lines and the pages without secrets, and the number of secrets removed."""
    lines = lines_of(joined(pages))
    if len(_harmless) > MOST_REMEMBERED:
        _harmless.clear()
    new = list(filterfalse(_harmless.__contains__, lines.distinct))
    doubtful = suspects(new)
    _harmless.update(line for line in new if len(line) <= LONGEST_REMEMBERED and line not in doubtful)
    text, n_secrets = remove_secrets(lines.text, gist=b"".join(filter(doubtful.__contains__, new)))
    if not n_secrets:
        return lines, pages, 0
    return lines_of(text), [TextPage.of(page) for page in paged([text])], n_secrets


def lines_of(text: bytes, starts: NDArray[np.int64] | None = None) -> DistinctLines:
    """A line begins after each newline, unless `starts` says otherwise."""
    characters = np.frombuffer(text, np.uint8)
    if starts is None:
        starts = np.append(0, np.flatnonzero(characters[:-1] == ord("\n")) + 1)
    values = characters - ord("0")
    values *= (values < 10).view(np.uint8)
    zeroed = np.subtract(characters, values, out=values)
    buffers = [None, pa.py_buffer(np.append(starts, len(text))), pa.py_buffer(zeroed)]
    encoded = pa.Array.from_buffers(pa.large_binary(), len(starts), buffers).dictionary_encode()
    which = np.frombuffer(encoded.indices.buffers()[1], np.int32, len(starts))
    return DistinctLines(text, starts, encoded.dictionary.to_pylist(), which)
