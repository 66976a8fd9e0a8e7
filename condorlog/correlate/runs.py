"""The table of ordinary runs: for each, its row in every daemon's table of accounts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np

from condorlog.basics.columns import Coded, Flags, Integers, each, ranges
from condorlog.basics.mapped import mapped_if_long
from condorlog.correlate.accounts import Account, Attempt, Claim, fuller_slot
from condorlog.correlate.rows import Rows
from condorlog.events.job_keys import job_ids, job_key, keys_of_cluster

SIDES = "shadow", "schedd", "startd", "starter"
"""In the order in which an attempt takes its facts from them."""
ABSENT = -1


@dataclass(eq=False)
class Runs:
    """In order of time. Each is the only run of its job."""

    tables: dict[str, Rows]
    rows: dict[str, Integers]
    """For each daemon, the run's row in its table, or -1."""
    matches: dict[Claim | None, Account | None] = field(default_factory=dict)
    """By the schedd's claim."""
    submitters: dict[Claim | None, str | None] = field(default_factory=dict)
    """Likewise, as the fullest account gives them."""

    def __len__(self) -> int:
        return len(self.rows["schedd"])

    def number(self, daemon: str, name: str) -> Integers:
        return self.tables[daemon].numbers[name][self.rows[daemon]]

    def coded(self, daemon: str, name: str) -> Coded:
        """Of the runs that have an account by that daemon."""
        rows = self.rows[daemon]
        return self.tables[daemon].coded[name][rows[rows != ABSENT]]

    @cached_property
    def time(self) -> Integers:
        return mapped_if_long(self.number("shadow", "time"))

    @cached_property
    def end(self) -> Integers:
        return mapped_if_long(self.number("shadow", "end"))

    @cached_property
    def job(self) -> Integers:
        return mapped_if_long(self.tables["schedd"].job[self.rows["schedd"]])

    @cached_property
    def schedd(self) -> Coded:
        return Coded.together([self.coded("schedd", "schedd")])

    @cached_property
    def machine(self) -> Coded:
        return Coded.together([self.coded("schedd", "machine")])

    @cached_property
    def claim(self) -> Coded:
        return self.coded("schedd", "claim")

    @property
    def slot(self) -> Coded:
        slots = []
        for daemon in SIDES:
            own = Coded.together([Coded.constant(None, 0), self.coded(daemon, "slot")])
            slots.append(Coded(np.zeros(len(self), np.int32), own.values))
            slots[-1].codes[self.has(daemon)] = own.codes
        return each(lambda *names: reduce(fuller_slot, names), *slots)

    @property
    def submitter(self) -> Coded:
        return self.claim.map(self.submitters.get)

    @property
    def match(self) -> Coded:
        return self.claim.map(self.matches.get)

    @property
    def first_line(self) -> Integers:
        return self.tables["schedd"].ids[self.tables["schedd"].bounds[self.rows["schedd"]]]

    @property
    def openers(self) -> Integers:
        """The first of each claim's."""
        return np.sort(np.unique(self.claim.codes, return_index=True)[1])

    @property
    def closers(self) -> Integers:
        """The last of each claim's."""
        return np.sort(len(self) - 1 - np.unique(self.claim.codes[::-1], return_index=True)[1])

    @cached_property
    def _by_job(self) -> Integers:
        return mapped_if_long(np.argsort(self.job, kind="stable"))

    def of_jobs(self, jobs: Iterable[str | None]) -> Integers:
        """The runs of the jobs with these IDs, whatever their schedd."""
        keys = np.array(list(set(map(job_key, jobs))) if len(self) else [], np.int64)
        return np.sort(self._by_job[ranges(*(self._sorted_jobs.searchsorted(keys + step) for step in (0, 1)))])

    def of_cluster(self, cluster: str) -> Integers:
        return self._by_job[slice(*self._sorted_jobs.searchsorted(keys_of_cluster(int(cluster))))]

    def job_keys(self) -> Iterator[tuple[str | None, str]]:
        return zip(self.schedd.tolist(), job_ids(self.job), strict=True)

    def without(self, runs: Integers) -> "Runs":
        return replace(self, rows={daemon: mapped_if_long(np.delete(rows, runs)) for daemon, rows in self.rows.items()})

    def rows_left(self, daemon: str, chosen: Flags | slice = slice(None)) -> Integers:
        """Those of a daemon's rows that are in none of the chosen runs."""
        is_left = np.ones(len(self.tables[daemon]) + 1, bool)
        is_left[self.rows[daemon][chosen]] = False
        return np.flatnonzero(is_left[:-1])

    def has(self, daemon: str | None) -> Flags:
        """Whether each run has an account by that daemon."""
        if daemon == "negotiator":
            return self.match.where(bool)
        return self.rows[daemon] != ABSENT if daemon in SIDES else np.zeros(len(self), bool)

    @cached_property
    def _sorted_jobs(self) -> Integers:
        return mapped_if_long(self.job[self._by_job])

    def attempts(self, runs: Integers) -> list[Attempt]:
        jobs = job_ids(self.job[runs])
        attempts = list(map(Attempt.of, self.tables[SIDES[0]].accounts(self.rows[SIDES[0]][runs], jobs)))
        for daemon in SIDES[1:]:
            rows = self.rows[daemon][runs]
            has = np.flatnonzero(rows != ABSENT).tolist()
            for at, account in zip(has, self.tables[daemon].accounts(rows[has], [jobs[at] for at in has]), strict=True):
                attempts[at].add(account)
        for attempt in attempts if self.matches else ():
            if match := self.matches.get(attempt.claim):
                attempt.add_match(match)
        return attempts
