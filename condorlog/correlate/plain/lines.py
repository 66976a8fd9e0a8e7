"""A daemon's lines as columns, for taking its commonest runs in bulk."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from condorlog.align import Stream
from condorlog.basics.columns import Coded, Flags, Integers
from condorlog.basics.mapped import mapped_if_long
from condorlog.basics.numbering import Numbering
from condorlog.correlate.rows import CODED, Rows
from condorlog.events import strings
from condorlog.events.job_keys import job_keys
from condorlog.events.stamps import run_starts

Letters = NDArray[np.uint8]

_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class LineColumns:
    """The lines of some kinds, in the order in which they were written."""

    def __init__(self, stream: Stream, rows: list[Integers]) -> None:
        self.stream, self._rows = stream, list(zip(stream.logs, rows, strict=True))
        codes = Numbering[str | None]()
        kinds = (log.by_shape([codes[shape.kind] for shape in log.shapes], own, np.uint8) for log, own in self._rows)
        self._kinds = np.concatenate(list(kinds))
        self._names = list(codes)
        self.times = mapped_if_long(np.concatenate([log.times_at(own) for log, own in self._rows]))

    def __len__(self) -> int:
        return len(self.times)

    def are(self, *kinds: str) -> Flags:
        return np.asarray(np.array([name in kinds for name in self._names])[self._kinds])

    def by_kind(self, letters: Mapping[str, int], default: int) -> Letters:
        return np.asarray(np.array([letters.get(name or "", default) for name in self._names], np.uint8)[self._kinds])

    def jobs_and(self, *names: str) -> tuple[Integers, list[Coded]]:
        """Each line's job key, and these fields. Equal values have equal codes, and a missing one has -1."""
        jobs, done = np.empty(len(self), np.int64), 0
        fields = [Coded(np.empty(len(self), np.int32), []) for _ in names]
        numberings = [Numbering[str]() for _ in names]
        for log, rows in self._rows:
            for job_column, *columns in log.in_parts(("job_id", *names), rows):
                span = slice(done, done := done + len(job_column))
                jobs[span] = job_keys(job_column)
                for field, numbers, column in zip(fields, numberings, columns, strict=True):
                    field.codes[span] = _codes(column, numbers)
        found = zip(fields, numberings, strict=True)
        return mapped_if_long(jobs), [Coded(field.codes, [*numbers, None]).mapped() for field, numbers in found]

    def field(self, name: str, places: Integers) -> Coded:
        """For a field that few lines are asked for."""
        order, numbers, done = np.argsort(places), Numbering[str](), 0
        codes = np.empty(len(places), np.int32)
        for log, rows in self._rows:
            own = order[slice(*places[order].searchsorted([done, done + len(rows)]))]
            if len(own):
                codes[own] = _codes(log.column(name, rows[places[own] - done]), numbers)
            done += len(rows)
        return Coded(codes, [*numbers, None])

    def runs(
        self, cited: Integers, firsts: Integers, time: Integers, end: Integers, job: Integers, pid: Coded, **facts: Any
    ) -> Rows:
        """`cited` lists the lines of all runs in turn, and `firsts` where each run starts. A fact can be a constant."""
        bounds = np.append(firsts, len(cited))
        facts |= {"stream": self.stream, "kinds": self._kinds_of(cited, bounds)}
        coded = {name: facts.get(name) for name in CODED}
        numbers = {"time": time, "end": end, "latest": self.times[cited[bounds[1:] - 1]], "pid": pid.map(int).array()}
        return Rows(
            {name: mapped_if_long(column) for name, column in numbers.items()},
            {
                name: (fact if isinstance(fact, Coded) else Coded.constant(fact, len(job))).mapped()
                for name, fact in coded.items()
            },
            *map(mapped_if_long, (job, self._ids(cited), bounds)),
        )

    def _ids(self, places: Integers) -> Integers:
        first_ids, sizes = zip(*((log.first_id, len(rows)) for log, rows in self._rows), strict=True)
        rows = np.concatenate([rows for _, rows in self._rows])[places]
        return np.asarray(np.array(first_ids, np.int64)[np.cumsum(sizes).searchsorted(places, "right")] + rows)

    def _kinds_of(self, cited: Integers, bounds: Integers) -> Coded:
        """Runs with the same kinds in the same order are found by a hash of those."""
        kinds, begins, lengths = self._kinds[cited], bounds[:-1], np.diff(bounds)
        hashes, open_runs = np.zeros(len(begins), np.uint64), np.arange(len(begins))
        for place in range(lengths.max(initial=0)):
            open_runs = open_runs[lengths[open_runs] > place]
            hashes[open_runs] = (hashes[open_runs] + kinds[begins[open_runs] + place] + np.uint64(1)) * _SCATTER
        _, firsts, which = np.unique(hashes, return_index=True, return_inverse=True)
        spelt = (kinds[bounds[first] : bounds[first + 1]].tolist() for first in firsts)
        return Coded(which.astype(np.int32), [tuple(map(self._names.__getitem__, own)) for own in spelt])


def _codes(column: pa.Array, numbers: Numbering[str]) -> NDArray[np.int32]:
    which, values = strings.numbered(column)
    return np.array([-1 if value is None else numbers[value] for value in values.to_pylist()], np.int32)[which]


def count_by(owners: Integers, flags: Flags) -> Integers:
    """For each group number in `owners`, how many of its lines are flagged."""
    return np.bincount(owners[flags], minlength=owners.max() + 1)


def first_of_each(owners: Integers, flags: Flags) -> Integers:
    """The place of each owner's first flagged line. The owners must be in ascending order."""
    places = np.flatnonzero(flags)
    return places[run_starts(owners[places])]


def differs(values: NDArray[Any]) -> Flags:
    """Whether each value is the first, or another than the one before."""
    return np.append(True, values[1:] != values[:-1])[: len(values)]
