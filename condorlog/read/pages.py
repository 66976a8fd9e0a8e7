"""Text is held in compressed pages, which take about a tenth of the memory and cost little to send to a worker."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import methodcaller
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from condorlog.basics.record import Record
from condorlog.read.secrets import SAFE_BREAK

PAGE_SIZE = 64 << 10
"""Small enough to unpack for the sake of one line."""
PAGES_IN_A_BLOCK = 40

_CODEC = pa.Codec("lz4_raw")


class TextPage(Record, gc=False):
    """A compressed run of whole lines."""

    packed: bytes
    size: int
    n_lines: int

    @classmethod
    def of(cls, text: bytes) -> Self:
        n_lines = int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
        return cls(_CODEC.compress(text, asbytes=True), len(text), n_lines)

    def unpack(self) -> bytes:
        text: bytes = _CODEC.decompress(self.packed, self.size, asbytes=True)
        return text


unpacked: Callable[[TextPage], bytes] = lru_cache(maxsize=128)(methodcaller("unpack"))
"""Cached, since neighbouring lines are often read one after another."""


def joined(pages: Iterable[TextPage]) -> bytes:
    return b"".join([page.unpack() for page in pages])


def paged(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Breaks at line ends, and if it can so that a secret wrapped over two lines stays on one page."""
    rest = b""
    for piece in pieces:
        rest, start = rest + piece, 0
        while len(rest) - start > 2 * PAGE_SIZE:
            safe = SAFE_BREAK.search(rest, start + PAGE_SIZE, start + 2 * PAGE_SIZE)
            if not (end := safe.end() if safe else rest.find(b"\n", start + PAGE_SIZE) + 1):
                break
            yield rest[start:end]
            start = end
        rest = rest[start:]
    if rest:
        yield rest


class Text:
    """Can be measured, sliced and compared like `bytes`."""

    def __init__(self, pages: Iterable[TextPage] = ()) -> None:
        self.pages = list(pages)
        self.starts = list(accumulate((page.size for page in self.pages), initial=0))
        self._first_lines = list(accumulate((page.n_lines for page in self.pages), initial=1))

    @classmethod
    def of(cls, text: bytes) -> Self:
        return cls(map(TextPage.of, paged([text])))

    def __len__(self) -> int:
        return self.starts[-1]

    def __bytes__(self) -> bytes:
        return joined(self.pages)

    def __getitem__(self, span: slice) -> bytes:
        begin, end, _ = span.indices(len(self))
        first, last = self.page_at(begin), self.page_at(end - 1)
        text = b"".join(map(unpacked, self.pages[first : last + 1]))
        return text[begin - self.starts[first] : end - self.starts[first]]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Text | bytes) or len(other) != len(self):
            return False
        return all(
            page.unpack() == other[start : start + page.size]
            for page, start in zip(self.pages, self.starts, strict=False)
        )

    @property
    def blocks(self) -> list[Sequence[TextPage]]:
        """The pages in runs of a few megabytes, for work in bulk."""
        return [self.pages[at : at + PAGES_IN_A_BLOCK] for at in range(0, len(self.pages), PAGES_IN_A_BLOCK)]

    def finditer(self, pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
        """For a pattern that stays within a line."""
        return (found for page in self.pages for found in pattern.finditer(page.unpack()))

    def page_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def line_at(self, offset: int) -> int:
        if offset >= len(self):
            return self._first_lines[-1]
        number = self.page_at(offset)
        return self._first_lines[number] + unpacked(self.pages[number]).count(b"\n", 0, offset - self.starts[number])

    def lines_at(self, offsets: NDArray[np.int64]) -> NDArray[np.int64]:
        """`line_at` for many offsets, in ascending order."""
        lines = np.empty(len(offsets), np.int64)
        for rows, base, text in self.around(offsets, offsets + 1):
            line_ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
            lines[rows] = self._first_lines[self.page_at(base)] + line_ends.searchsorted(offsets[rows] - base)
        return lines

    def around(self, begins: NDArray[np.int64], ends: NDArray[np.int64]) -> Iterator[tuple[slice, int, bytes]]:
        """Unpacks ascending spans a block at a time. Gives which of them, where their text begins, and that text."""
        cuts = [*begins.searchsorted(self.starts[:-1:PAGES_IN_A_BLOCK]).tolist(), len(begins)]
        for rows in map(slice, cuts, cuts[1:]):
            if rows.start < rows.stop:
                first, last = self.page_at(int(begins[rows.start])), self.page_at(int(ends[rows.stop - 1]) - 1)
                yield rows, self.starts[first], b"".join(map(unpacked, self.pages[first : last + 1]))
