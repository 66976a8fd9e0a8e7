"""A daemon's lines as columns, for taking its commonest runs in bulk."""

from array import array
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from condorlog.align import Stream
from condorlog.basics.numbering import Numbering
from condorlog.correlate.accounts import RUN, Account
from condorlog.events import strings
from condorlog.events.stamps import Integers, run_starts

Flags = NDArray[np.bool_]


class FieldColumn:
    """One field of every line. Lines with the same value have the same number, and -1 if they lack it."""

    def __init__(self, column: pa.Array) -> None:
        numbers, values = strings.numbered(column)
        self._values: list[str | None] = values.to_pylist()
        self.numbers = np.where(numbers == self._values.index(None), -1, numbers) if column.null_count else numbers

    def is_one_of(self, *values: str) -> Flags:
        return np.array([*(value in values for value in self._values), False]).take(self.numbers)

    def at(self, places: Integers, convert: Callable[[Any], object] = str) -> list[Any]:
        numbers, which = np.unique(self.numbers[places], return_inverse=True)
        values = [None if number < 0 else convert(self._values[number]) for number in numbers.tolist()]
        return list(np.array(values, object)[which].tolist())


class LineColumns:
    """The lines of some kinds, in the order in which they were written."""

    def __init__(self, stream: Stream, rows: list[Integers]) -> None:
        self._stream, self._rows = stream, list(zip(stream.logs, rows, strict=True))
        codes = Numbering[str | None]()
        parts = [
            (own + log.first_id, log.times_at(own), log.by_shape([codes[shape.kind] for shape in log.shapes], own))
            for log, own in self._rows
        ]
        self._names = list(codes)
        self.ids, self.times, self._kinds = map(np.concatenate, zip(*parts, strict=True))

    def __len__(self) -> int:
        return len(self.ids)

    def are(self, *kinds: str) -> Flags:
        return np.array([name in kinds for name in self._names]).take(self._kinds)

    def by_kind(self, letters: Mapping[str, int], default: int) -> NDArray[np.uint8]:
        return np.array([letters.get(name or "", default) for name in self._names], np.uint8).take(self._kinds)

    def fields(self, *names: str) -> list[FieldColumn]:
        parts = zip(*(log.columns(names, rows) for log, rows in self._rows), strict=True)
        return [FieldColumn(pa.concat_arrays(columns)) for columns in parts]

    def runs(self, cited: Integers, firsts: Integers, **facts: Iterable[object]) -> list[Account]:
        """Builds accounts. `cited` lists the lines of all runs in turn, and `firsts` where each run starts."""
        spans = list(map(slice, (8 * firsts).tolist(), [*(8 * firsts[1:]).tolist(), None]))
        codes, ids = self._kinds[cited].tobytes(), self.ids[cited].tobytes()
        kinds_of = cache(lambda codes: tuple(self._names[code] for code in array("q", codes)))
        facts |= {
            "phase": repeat(RUN),
            "resumed": repeat(False),
            "incidental": repeat(False),
            "latest": self.times[cited[np.append(firsts[1:], len(cited)) - 1]].tolist() if spans else [],
            "stream": repeat(self._stream),
            "kinds": [kinds_of(codes[span]) for span in spans],
            "packed_ids": [ids[span] for span in spans],
        }
        return list(map(Account, *(facts.get(name, repeat(None)) for name in Account.__struct_fields__)))


def count_by(owners: Integers, flags: Flags) -> Integers:
    """For each group number in `owners`, how many of its lines are flagged."""
    return np.bincount(owners[flags], minlength=owners.max() + 1)


def first_of_each(owners: Integers, flags: Flags) -> Integers:
    """The place of each owner's first flagged line. The owners must be in ascending order."""
    places = np.flatnonzero(flags)
    return places[run_starts(owners[places])]
