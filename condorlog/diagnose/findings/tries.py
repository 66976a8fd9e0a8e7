"""Every try on a machine as columns, so that failures can be set against successes."""

from collections.abc import Iterable
from enum import StrEnum
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from condorlog.basics.columns import Coded, Flags, Integers
from condorlog.basics.times import SECOND
from condorlog.diagnose.ordinary import Verdicts
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Verdict
from condorlog.diagnose.versions import Versions
from condorlog.events.job_keys import clusters_and_procs, job_key
from condorlog.model.identifiers import domain, user

_STAGES = "claim", "activation", "execution"
_SAME_CYCLE = 5 * SECOND
_LABELS = range(6, 1, -1)
"""How many labels a site's domain may have. Of two that fit alike, the longer is taken."""


class Trait(StrEnum):
    """Of two that fit alike, the first is taken."""

    site = "site"
    version = "version"
    schedd = "schedd"
    user = "user"

    @property
    def is_of_machines(self) -> bool:
        return self in (Trait.site, Trait.version)


class Column(NamedTuple):
    """One trait of every try, as an index into `values`. Index 0 is for the tries that do not show it."""

    trait: Trait
    codes: Integers
    values: list[str | None]

    def counts(self, mask: Flags) -> Integers:
        """For each value from index 1."""
        return np.bincount(self.codes[mask], minlength=len(self.values))[1:]


class Tries:
    def __init__(self, pool: Pool) -> None:
        self._unusual, self._ordinary = list(filter(is_try, pool.verdicts.unusual)), pool.ordinary
        self._place = {verdict.id: at for at, verdict in enumerate(self._unusual)}
        attempts, runs = [verdict.attempt for verdict in self._unusual], pool.ordinary.runs

        def numbers(own: list[int], of_runs: Integers) -> Integers:
            return np.append(np.array(own, np.int64), of_runs)

        def coded(own: Iterable[str | None], of_runs: Coded) -> Coded:
            return Coded.together([Coded.of(own), of_runs])

        self.starts = numbers([one.time for one in attempts], runs.time)
        self.ends = numbers([one.last_moment for one in attempts], runs.end)
        self.reached = np.full(len(self), _STAGES.index("execution"), np.int8)
        self.reached[: len(attempts)] = [_STAGES.index(verdict.stage or "execution") for verdict in self._unusual]
        machines = coded((one.machine for one in attempts), runs.machine)
        schedds = coded((one.schedd for one in attempts), runs.schedd)
        clusters, _ = clusters_and_procs(numbers([job_key(one.job_id) for one in attempts], runs.job))
        self.machines, self.clusters = machines.codes, clusters * len(schedds.values) + schedds.codes
        self.columns = [
            *(_column(Trait.site, machines.map(partial(domain, most_labels=n))) for n in _LABELS),
            _column(Trait.version, Versions(pool).at(machines, self.starts)),
            _column(Trait.schedd, schedds),
            _column(Trait.user, coded((one.submitter for one in attempts), runs.submitter).map(user)),
        ]

    def __len__(self) -> int:
        return len(self.starts)

    def where(self, failures: list[Verdict]) -> Flags:
        is_chosen = np.zeros(len(self), bool)
        is_chosen[[self._place[verdict.id] for verdict in failures]] = True
        return is_chosen

    def chosen(self, mask: Flags) -> Verdicts:
        unusual = list(compress(self._unusual, mask[: len(self._unusual)].tolist()))
        return Verdicts(unusual, np.flatnonzero(mask[len(self._unusual) :]), self._ordinary)

    def beside(self, failures: list[Verdict]) -> Flags:
        """The tries that faced the same step at the same time. Others say nothing of a short outage."""
        first, last = min(one.time for one in failures), max(one.time for one in failures)
        stage = min(_STAGES.index(one.stage or "") for one in failures)
        if _STAGES[stage] == "execution":
            faced: Flags = (self.reached == stage) & (self.starts <= last) & (self.ends >= first)
        else:
            first = min(one.attempt.time for one in failures)
            faced = (self.reached > stage) & (self.starts >= first - _SAME_CYCLE) & (self.starts <= last + _SAME_CYCLE)
        return faced | self.where(failures)


def is_try(verdict: Verdict) -> bool:
    """On a machine, and with a known outcome."""
    return bool(verdict.attempt.machine) and (
        verdict.cause == "ok" or (verdict.is_failure and verdict.stage in _STAGES)
    )


def _column(trait: Trait, values: Coded) -> Column:
    numbered = Coded.together([Coded.constant(None, 0), values])
    return Column(trait, numbered.codes, numbered.values)
