"""Verdicts and jobs, of which the ordinary ones are rows and become objects only when someone asks for them.

Going through all of them is always right, and slow in a large pool. What runs for every diagnosis goes through
`unusual`, and takes what it needs of the others from the columns of `runs`.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from operator import attrgetter
from typing import Generic, Self, TypeVar

import numpy as np

from condorlog.basics.columns import Coded, Flags, Integers
from condorlog.correlate import Attempt
from condorlog.correlate.runs import Runs
from condorlog.diagnose.results import CERTAIN, Job, JobKey, Verdict
from condorlog.model.identifiers import job_order, slot_id

T = TypeVar("T", Verdict, Job)

_BATCH = 1000
NO_ROWS: Integers = np.empty(0, np.int64)


class Ordinary:
    """Each run is `ok` for certain, and is the one attempt of a finished job."""

    def __init__(self, runs: Runs, ids: Integers) -> None:
        self.runs, self.ids = runs, ids
        self._verdicts: dict[int, Verdict] = {}
        self._jobs: dict[int, Job] = {}

    def verdicts(self, rows: Integers) -> list[Verdict]:
        made, wanted = self._verdicts, rows.tolist()
        if new := [row for row in wanted if row not in made]:
            facts = self.ids[new].tolist(), self.runs.attempts(np.array(new)), *map(repeat, ("ok", None, CERTAIN, True))
            made.update(zip(new, map(Verdict, *facts), strict=True))
        return list(map(made.__getitem__, wanted))

    def jobs(self, rows: Integers) -> list[Job]:
        for row, verdict in zip(rows.tolist(), self.verdicts(rows), strict=True):
            if row not in self._jobs:
                self._jobs[row] = _job_of(verdict)
        return list(map(self._jobs.__getitem__, rows.tolist()))

    def forget(self) -> None:
        """Lets go of the objects made so far. Those made later are other objects for the same runs."""
        self._verdicts, self._jobs = {}, {}

    def verdict(self, attempt_id: int) -> Verdict:
        row = int(self.ids.searchsorted(attempt_id))
        return self._verdicts.get(row) or self.verdicts(np.array([row]))[0]

    def job(self, key: JobKey) -> Job | None:
        return next((job for job in self.jobs(self.runs.of_jobs([key[1]])) if job.id == key), None)

    @cached_property
    def on_machine(self) -> dict[str | None, Integers]:
        return self.runs.machine.groups()

    @cached_property
    def of_schedd(self) -> dict[str | None, Integers]:
        return self.runs.schedd.groups()

    def next_on_slot(self, attempt: Attempt, after: int) -> Integers:
        """The first ordinary run that began after that time on the attempt's slot, if there is one."""
        rows = self.on_machine.get(attempt.machine, NO_ROWS)
        later = rows[self.runs.time[rows].searchsorted(after, "right") :]
        return later.compress(self._slots.codes[later] == self._slot_codes.get(slot_id(attempt.slot), -1))[:1]

    @cached_property
    def _slots(self) -> Coded:
        return Coded.together([self.runs.slot.map(slot_id)])

    @cached_property
    def _slot_codes(self) -> dict[str | None, int]:
        return {name: code for code, name in enumerate(self._slots.values)}

    def ran_between(self, machine: str | None, earlier: Verdict, later: Verdict) -> bool:
        """Whether an ordinary run began on that machine between the two."""
        if (rows := self.on_machine.get(machine)) is None:
            return False
        begin, end = rows.searchsorted(self.ids.searchsorted([earlier.id, later.id]))
        return bool(begin < end)


def _job_of(verdict: Verdict) -> Job:
    run, ids = verdict.attempt, (verdict.id,)
    seen = run.time, max(run.time, run.last_moment)
    return Job(run.schedd, run.job_id or "", ids, run.submitter, *seen, "finished", verdict.id, "ok", None, CERTAIN)


@dataclass(frozen=True, eq=False)
class _Results(Generic[T]):
    unusual: list[T]
    rows: Integers
    """Of the ordinary runs, in order of time."""
    ordinary: Ordinary

    def __len__(self) -> int:
        return len(self.unusual) + len(self.rows)

    def where(self, test: Callable[[T], object], of_runs: Flags) -> Self:
        """`of_runs` has a flag for every ordinary run of the pool."""
        return type(self)(list(filter(test, self.unusual)), self.rows[of_runs[self.rows]], self.ordinary)


class Verdicts(_Results[Verdict]):
    """In the order of their IDs."""

    def __iter__(self) -> Iterator[Verdict]:
        return heapq.merge(self.unusual, _in_batches(self.ordinary.verdicts, self.rows), key=attrgetter("id"))

    @property
    def machines(self) -> list[str]:
        """Those of the ordinary runs."""
        return self.ordinary.runs.machine[self.rows].distinct()

    @property
    def causes(self) -> Counter[str]:
        return Counter(verdict.cause for verdict in self.unusual) + Counter(ok=len(self.rows))

    @property
    def n_ran(self) -> int:
        return len(self.rows) + sum(verdict.ran for verdict in self.unusual)

    def starts(self, test: Callable[[Verdict], object]) -> list[int]:
        """When those began that pass a test which every ordinary run passes, in order."""
        times = [verdict.attempt.time for verdict in self.unusual if test(verdict)]
        return list(np.sort(np.append(self.ordinary.runs.time[self.rows], np.array(times, np.int64))).tolist())


class Jobs(_Results[Job]):
    """By schedd, cluster and proc."""

    @property
    def n_ok(self) -> int:
        return len(self.rows) + sum(job.cause == "ok" for job in self.unusual)

    def __iter__(self) -> Iterator[Job]:
        runs = self.ordinary.runs
        schedds = runs.schedd.map(sorted(runs.schedd.values).index).array()
        rows = self.rows[np.lexsort([runs.job[self.rows], schedds[self.rows]])]
        return heapq.merge(self.unusual, _in_batches(self.ordinary.jobs, rows), key=place_of_job)


def is_ok(verdict: Verdict) -> bool:
    return verdict.cause == "ok"


def place_of_job(job: Job) -> tuple[str, int, int]:
    return job.schedd or "", *job_order(job.job_id)


def _in_batches(make: Callable[[Integers], list[T]], rows: Integers) -> Iterator[T]:
    return chain.from_iterable(make(rows[at : at + _BATCH]) for at in range(0, len(rows), _BATCH))


class JobsByKey(Mapping[JobKey, Job]):
    def __init__(self, unusual: dict[JobKey, Job], ordinary: Ordinary) -> None:
        self.unusual, self._ordinary = unusual, ordinary

    def __getitem__(self, key: JobKey) -> Job:
        if (job := self.unusual.get(key) or self._ordinary.job(key)) is None:
            raise KeyError(key)
        return job

    def __len__(self) -> int:
        return len(self.unusual) + len(self._ordinary.runs)

    def __iter__(self) -> Iterator[JobKey]:
        return chain(self.unusual, self._ordinary.runs.job_keys())
