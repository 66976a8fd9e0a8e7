"""Finds what to replace in blocks of text, and writes them with new names. No Python code runs for each line."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from condorlog.basics.numbering import Numbering
from condorlog.events import strings
from condorlog.read.lines import lines_of
from condorlog.redact.key import Key, Name
from condorlog.redact.lines import LineMarker
from condorlog.redact.marks import Role
from condorlog.redact.shapes import as_ascii, coarse, shape_of, without_escapes
from condorlog_parsers.holdings import Holding

_MOST_REMEMBERED = 200_000
_ROLES = dict(zip(map(int, Role), Role, strict=True))
_N_ROLES = len(Role) + 1


class Marked(NamedTuple):
    """What to replace in one block."""

    bounds: NDArray[np.int32]
    """The start and the end of each mark, in turn."""
    which: NDArray[np.int32]
    """For each mark, its place in `names`."""
    names: NDArray[np.int32]
    """By their numbers in `Renamer`."""
    unknown: Counter[str]
    """What is left of the messages that no rule knows."""


class Renamer:
    """First `mark` all text, then `settle` the new names, and then write. What is marked later gets no new name."""

    def __init__(self, marker: LineMarker) -> None:
        self._marker = marker
        self._of_shape: dict[str, tuple[bytes, str | None]] = {}
        self._numbers = Numbering[Name]()
        self.key = Key([])
        self._new: list[bytes] = []
        self.used: set[int] = set()

    def mark(self, block: bytes) -> Marked:
        lines = lines_of(without_escapes(block))
        if len(self._of_shape) > _MOST_REMEMBERED:
            self._of_shape.clear()
        shapes = coarse(as_ascii(b"".join(lines.distinct))).split("\n")[: len(lines.distinct)]
        packed, left = zip(*map(self._packed_marks, shapes), strict=True)
        unknown: Counter[str] = Counter()
        for words, n_lines in zip(left, np.bincount(lines.which).tolist(), strict=True):
            if words is not None:
                unknown[words] += n_lines
        table = np.frombuffer(b"".join(packed), np.int32).reshape(-1, 3)
        sizes = np.fromiter(map(len, packed), np.int64, len(packed)) // (3 * table.itemsize)
        counts = sizes[lines.which]
        firsts = (sizes.cumsum() - sizes)[lines.which] - (counts.cumsum() - counts)
        marks = table[firsts.repeat(counts) + np.arange(counts.sum())]
        bounds = (marks[:, :2] + lines.starts.repeat(counts)[:, None]).ravel()
        of_text, texts = strings.numbered(
            _pieces(block, bounds).take(strings.of_integers(np.arange(0, len(bounds), 2)))
        )
        which, pairs = strings.numbered(strings.of_integers(of_text * _N_ROLES + marks[:, 2]))
        olds = texts.to_pylist()
        names = [self._numbers[_ROLES[pair % _N_ROLES], olds[pair // _N_ROLES]] for pair in pairs.to_pylist()]
        return Marked(bounds.astype(np.int32), which.astype(np.int32), np.array(names, np.int32), unknown)

    def _packed_marks(self, shape: str) -> tuple[bytes, str | None]:
        known = self._of_shape.get(shape)
        if known is None:
            marks, left = self._marker.marks(shape)
            known = self._of_shape[shape] = array("i", chain.from_iterable(marks)).tobytes(), left
        return known

    def settle(self, misspelt: Iterable[tuple[str, str]]) -> None:
        self.key = Key(self._numbers, misspelt)

    def block(self, block: bytes, marked: Marked) -> bytes:
        if len(self._new) < len(self._numbers):
            self._new += [self.key.spelled(*name).encode() for name in list(self._numbers)[len(self._new) :]]
        self.used.update(names := marked.names.tolist())
        new = list(map(self._new.__getitem__, names))
        ends = len(block) + np.fromiter(map(len, new), np.int64, len(new)).cumsum()
        pieces = _pieces(block + b"".join(new), np.concatenate([[0], marked.bounds, [len(block)], ends]))
        order = np.arange(len(marked.bounds) + 1)
        order[1::2] = marked.which + len(order)
        written = pieces.take(strings.of_integers(order))
        return bytes(written.buffers()[2][: np.frombuffer(written.buffers()[1], np.int64)[len(order)]])

    def text(self, text: str, holding: Holding = Holding.HOST) -> str:
        """For one name or phrase that stands outside the logs."""
        whole, pieces, done = text.encode(), list[str](), 0
        for start, end, role in self._marker.marks_of(shape_of(text), holding):
            name = role, whole[start:end].decode()
            self.used.add(self._numbers[name])
            pieces += whole[done:start].decode(), self.key.spelled(*name)
            done = end
        return "".join(pieces) + whole[done:].decode()

    def used_names(self) -> Sequence[Name]:
        names = list(self._numbers)
        return [names[number] for number in self.used]


def _pieces(text: bytes, bounds: NDArray[np.integer]) -> pa.Array:
    """The text from each bound to the next, without a copy."""
    offsets = bounds.astype(np.int64) if len(bounds) else np.zeros(1, np.int64)
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, [None, *map(pa.py_buffer, (offsets, text))])
