"""Finds the messages in a text, in bulk: no Python code runs once per line."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from condorlog.basics.columns import Integers
from condorlog.basics.numbering import Numbering
from condorlog.events.shapes import Shape, shape_of
from condorlog.events.stamps import INVALID, StampForm, fill_gaps, read_stamps, run_starts
from condorlog.read.lines import DistinctLines, lines_of, open_block
from condorlog.read.pages import Text, TextPage


@dataclass(frozen=True, slots=True, eq=False)
class Messages:
    """One entry in each array for each message."""

    starts: NDArray[np.signedinteger[Any]]
    shape_ids: NDArray[np.unsignedinteger[Any]]
    logged: Integers

    def select(self, rows: NDArray[np.bool_] | Integers) -> "Messages":
        return Messages(self.starts[rows], self.shape_ids[rows], self.logged[rows])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the times run-length encoded, since many lines share a second."""
        firsts = run_starts(self.logged)
        counts = np.diff(firsts, append=len(self.logged)).astype(np.int32)
        return messages_from_runs, (self.starts, self.shape_ids, self.logged[firsts], counts)


def messages_from_runs(starts: NDArray[Any], ids: NDArray[Any], times: Integers, counts: NDArray[np.int32]) -> Messages:
    return Messages(starts, ids, times.repeat(counts))


class Scan(NamedTuple):
    pages: Sequence[TextPage]
    """Free of secrets."""
    messages: Messages
    shapes: list[Shape]
    """What the messages' `shape_ids` point to."""
    n_secrets: int


def scan(text: Text) -> Scan:
    return combine(map(scan_block, text.blocks))


def scan_block(pages: Sequence[TextPage], day_first: bool = False) -> Scan:
    lines, pages, n_secrets = open_block(pages)
    lines, found = _with_shapes(lines)
    numbers = Numbering[Shape | None]({None: 0})
    ids = np.fromiter(map(numbers.__getitem__, found), np.int64, len(found)).take(lines.which) - 1
    starts, ids, shapes = lines.starts[ids >= 0], ids[ids >= 0], list(filter(None, numbers))
    logged = _times(lines.text, starts, ids, shapes, day_first)
    return Scan(pages, Messages(starts.astype(np.int32), _narrow(ids, len(shapes)), logged), shapes, n_secrets)


def combine(blocks: Iterable[Scan]) -> Scan:
    """Puts the blocks of one text together. No messages if no stamp is valid."""
    numbers = Numbering[Shape]()
    pages: list[TextPage] = []
    columns: list[tuple[NDArray[Any], ...]] = []
    size = n_secrets = 0
    for block in _with_dates_in_order(list(blocks)):
        ids = [numbers[shape] for shape in block.shapes]
        begin, size = size, size + sum(page.size for page in block.pages)
        starts = block.messages.starts.astype(np.int32 if size < 2**31 else np.int64) + begin
        columns.append((starts, _narrow(ids, len(numbers)).take(block.messages.shape_ids), block.messages.logged))
        pages += block.pages
        n_secrets += block.n_secrets
    all_starts, shape_ids, logged = map(np.concatenate, zip(*columns, strict=True))
    valid = logged != INVALID
    messages = Messages(all_starts, shape_ids, logged if valid.all() or not valid.any() else fill_gaps(logged, valid))
    return Scan(pages, messages if valid.any() else messages.select(valid), list(numbers), n_secrets)


def _with_dates_in_order(blocks: list[Scan]) -> list[Scan]:
    """DEBUG_TIME_FORMAT can put the day first. That shows only after the 12th, but holds for the whole file."""

    def n_invalid(scans: list[Scan]) -> int:
        return sum(int(np.count_nonzero(one.messages.logged == INVALID)) for one in scans)

    if (n_odd := n_invalid(blocks)) <= min(10, sum(len(one.messages.logged) for one in blocks) // 2):
        return blocks
    others = [scan_block(one.pages, day_first=True)._replace(n_secrets=one.n_secrets) for one in blocks]
    return others if n_invalid(others) < n_odd / 2 else blocks


def _narrow(ids: Sequence[int] | Integers, n_shapes: int) -> NDArray[np.unsignedinteger[Any]]:
    return np.asarray(ids, np.min_scalar_type(n_shapes))


def _with_shapes(lines: DistinctLines) -> tuple[DistinctLines, list[Shape | None]]:
    """Parses each distinct line, and splits those in which a second message begins."""
    shapes = list(map(shape_of, lines.distinct))
    for _ in range(3):  # shadows that write at once can cut into one line more than once
        if not any(shape and shape.intruder for shape in set(shapes)):
            break
        cuts = [(shape and shape.intruder) or 0 for shape in shapes]
        lines = lines_of(lines.text, np.union1d(lines.starts, lines.starts + np.array(cuts)[lines.which]))
        shapes = list(map(shape_of, lines.distinct))
    return lines, shapes


def _times(text: bytes, starts: Integers, shape_ids: Integers, shapes: list[Shape], day_first: bool) -> Integers:
    logged = np.full(len(starts), INVALID)
    forms = Numbering[StampForm | None]()
    which = np.array([forms[shape.stamp] for shape in shapes], np.int64)
    for form, number in forms.items():
        if form:
            rows = slice(None) if len(forms) == 1 else (which == number).take(shape_ids)
            logged[rows] = read_stamps(form, text, starts[rows], day_first)
    return logged
