"""Every try on a machine as columns, so that failures can be set against successes."""

from collections.abc import Hashable
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from condorlog.basics.numbering import Numbering
from condorlog.basics.times import SECOND
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Verdict, ids_of
from condorlog.diagnose.versions import Versions
from condorlog.model.identifiers import cluster_of, domain, user

Mask = NDArray[np.bool_]
Counts = NDArray[np.intp]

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
    codes: Counts
    values: list[str | None]

    def counts(self, mask: Mask) -> Counts:
        """For each value from index 1."""
        return np.bincount(self.codes[mask], minlength=len(self.values))[1:]


class Tries:
    def __init__(self, pool: Pool) -> None:
        self.verdicts = list(filter(is_try, pool.verdicts))
        attempts = [verdict.attempt for verdict in self.verdicts]
        self.ids = np.array(ids_of(self.verdicts))
        self.starts = np.array([attempt.time for attempt in attempts])
        self.ends = np.array([attempt.last_moment for attempt in attempts])
        self.reached = np.array([_STAGES.index(verdict.stage or "execution") for verdict in self.verdicts])
        clusters: Numbering[Hashable] = Numbering()
        self.clusters = np.array([clusters[attempt.schedd, cluster_of(attempt.job_id)] for attempt in attempts])
        machines = _column(Trait.site, [attempt.machine for attempt in attempts])
        self.machines, versions = machines.codes, Versions(pool)
        sites = (_column(Trait.site, [name and domain(name, n) for name in machines.values]) for n in _LABELS)
        self.columns = [
            *(site._replace(codes=site.codes[machines.codes]) for site in sites),
            _column(Trait.version, [versions.at(attempt.machine, attempt.time) for attempt in attempts]),
            _column(Trait.schedd, [attempt.schedd for attempt in attempts]),
            _column(Trait.user, [user(attempt.submitter) for attempt in attempts]),
        ]

    def where(self, verdicts: list[Verdict]) -> Mask:
        return np.isin(self.ids, ids_of(verdicts))

    def chosen(self, mask: Mask) -> list[Verdict]:
        return [self.verdicts[at] for at in np.flatnonzero(mask).tolist()]

    def beside(self, failures: list[Verdict]) -> Mask:
        """The tries that faced the same step at the same time. Others say nothing of a short outage."""
        first, last = min(one.time for one in failures), max(one.time for one in failures)
        stage = min(_STAGES.index(one.stage or "") for one in failures)
        if _STAGES[stage] == "execution":
            faced: Mask = (self.reached == stage) & (self.starts <= last) & (self.ends >= first)
        else:
            first = min(one.attempt.time for one in failures)
            faced = (self.reached > stage) & (self.starts >= first - _SAME_CYCLE) & (self.starts <= last + _SAME_CYCLE)
        return faced | self.where(failures)


def is_try(verdict: Verdict) -> bool:
    """On a machine, and with a known outcome."""
    return bool(verdict.attempt.machine) and (
        verdict.cause == "ok" or (verdict.is_failure and verdict.stage in _STAGES)
    )


def _column(trait: Trait, values: list[str | None]) -> Column:
    codes: Numbering[str | None] = Numbering({None: 0})
    return Column(trait, np.array([codes[value] for value in values], np.intp), list(codes))
