"""What failures have in common: a site, a version of HTCondor, a user or a submit host."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from condorlog.basics.columns import Flags, Integers
from condorlog.diagnose.findings.tries import Column, Trait, Tries, is_try
from condorlog.diagnose.ordinary import Verdicts
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Verdict
from condorlog.model.causes import CAUSES, Blame
from condorlog.model.clues import Clue
from condorlog.reasons import is_specific

_LEAST_FAILURES, _LEAST_MACHINES, _LEAST_JOBS = 5, 3, 3
_TIMES_WORSE = 5
_ODDS = 100
"""Against chance having made any of a trait's values look this bad."""
_MOST_CANDIDATES, _MOST_FACTORS = 5, 30  # each takes a pass over all tries


class Rates(NamedTuple):
    """While a group's failures went on. A try counts if it failed like them, or got past that step."""

    n_failed: int
    n_tries: int
    n_failed_elsewhere: int
    n_tries_elsewhere: int
    n_others: int
    """The sites, versions, submit hosts or users that the tries elsewhere belong to."""

    @property
    def is_far_worse(self) -> bool:
        return self.n_failed * self.n_tries_elsewhere > _TIMES_WORSE * self.n_failed_elsewhere * self.n_tries


class Factor:
    """The tries that share one value of one trait, set against the others."""

    def __init__(self, tries: Tries, column: Column, code: int, failed: Flags, unexplained: Flags) -> None:
        self.trait, self.value = column.trait, column.values[code] or ""
        self.inside = unexplained & (column.codes == code)
        self.outside = unexplained & ~self.inside & (column.codes != 0)
        self.failures = tries.chosen(failed & self.inside).unusual
        self._tries, self._column, self._failed = tries, column, failed
        if not self.trait.is_of_machines:  # it may be the machines, if only these jobs use them
            self.outside &= np.isin(tries.machines, tries.machines[failed & self.inside])
        elif CAUSES[self.failures[0].cause].blame is Blame.JOB:  # it may be the jobs, if they go only there
            self.outside &= np.isin(tries.clusters, tries.clusters[failed & self.inside])

    @cached_property
    def members(self) -> Verdicts:
        return self._tries.chosen(self.inside)

    @property
    def clue(self) -> Clue:
        pattern = "[.]".join(self.value.split("."))  # a backslash would have to be doubled in a ClassAd's string
        return Clue("shared", {"trait": self.trait.value, "shared": self.value, "shared_pattern": pattern})

    def rates(self, failures: list[Verdict]) -> Rates:
        """During these failures, which are some of its own."""
        inside, outside = self._sides(failures)
        counts = (inside & self._failed, inside, outside & self._failed, outside)
        n_failed, n_tries, *elsewhere = (int(mask.sum()) for mask in counts)
        return Rates(n_failed, n_tries, elsewhere[0], elsewhere[1], len(np.unique(self._column.codes[outside])))

    def rivals(self) -> Iterator[tuple[Trait, str]]:
        """The other traits that set the same tries apart, and so would explain them as well."""
        inside, outside = self._sides(self.failures)
        found = {self.trait}
        for trait, codes, values in self._tries.columns:
            code, *more = np.unique(codes[inside]).tolist()
            if code and not more and trait not in found and not np.isin(codes[outside], (0, code)).any():
                found.add(trait)
                yield trait, values[code] or ""

    def _sides(self, failures: list[Verdict]) -> tuple[Flags, Flags]:
        first, last = min(one.time for one in failures), max(one.time for one in failures)
        alike = [one for one in self._tries.chosen(self._failed).unusual if first <= one.time <= last]
        then = self._tries.beside(failures) & ~self._failed | self._tries.where(alike)
        return then & self.inside, then & self.outside

    @property
    def explains(self) -> bool:
        """It is no chance, and no few machines or jobs would explain the failures better."""
        if not _is_widespread(self.failures):
            return False
        n_failed, n_tries, n_failed_elsewhere, n_elsewhere, _ = self.rates(self.failures)
        evidence = _evidence(*map(np.array, (n_failed, n_tries, n_failed + n_failed_elsewhere, n_tries + n_elsewhere)))
        _, tried = np.unique(self._tries.machines[self._sides(self.failures)[0]], return_counts=True)
        n_hit_if_spread = (1 - (1 - n_failed / n_tries) ** tried).sum()
        n_hit = len({verdict.attempt.machine for verdict in self.failures})
        return bool(evidence > log(_ODDS * len(self._column.values)) and n_hit > 2 / 3 * n_hit_if_spread)


def common_factors(pool: Pool, failures: list[Verdict]) -> list[Factor]:
    kinds = list(filter(_is_widespread, _by_kind(list(filter(is_try, failures)))))
    if not kinds:
        return []
    tries = Tries(pool)
    return [factor for alike in kinds for factor in _factors(tries, alike)]


def _by_kind(failures: list[Verdict]) -> list[list[Verdict]]:
    """By cause and reason. Those with no reason go with the commonest, since one machine's log may be all there is."""
    counts = Counter((verdict.cause, verdict.reason) for verdict in failures if is_specific(verdict.reason))
    commonest = dict(kind for kind, _ in reversed(counts.most_common()))
    kinds: defaultdict[tuple[str, str | None], list[Verdict]] = defaultdict(list)
    for verdict in failures:
        reason = verdict.reason if is_specific(verdict.reason) else commonest.get(verdict.cause)
        kinds[verdict.cause, reason].append(verdict)
    return list(kinds.values())


def _is_widespread(failures: list[Verdict]) -> bool:
    attempts = [verdict.attempt for verdict in failures]
    return (
        len(attempts) >= _LEAST_FAILURES
        and len({attempt.machine for attempt in attempts}) >= _LEAST_MACHINES
        and len({(attempt.schedd, attempt.job_id or attempt.time) for attempt in attempts}) >= _LEAST_JOBS
    )


def _factors(tries: Tries, failures: list[Verdict]) -> list[Factor]:
    """The groups that explain failures of one kind, best first. No try is in two."""
    failed, unexplained = tries.where(failures), np.ones(len(tries), bool)
    found: list[Factor] = []
    while len(found) < _MOST_FACTORS:
        if not (best := next((one for one in _candidates(tries, failed, unexplained) if one.explains), None)):
            break
        found.append(best)
        unexplained = unexplained & ~best.inside
    for factor in found:  # two broken sites must not hide each other
        factor.outside &= unexplained
    return [factor for factor in found if factor.rates(factor.failures).is_far_worse]


def _candidates(tries: Tries, failed: Flags, unexplained: Flags) -> Iterator[Factor]:
    if not _is_widespread(left := tries.chosen(failed & unexplained).unusual):
        return
    counted, ranked = tries.beside(left) & unexplained, []
    # That jobs' own faults go with their user or submit host is no news.
    is_own_fault = CAUSES[left[0].cause].blame is Blame.JOB
    for column in (column for column in tries.columns if column.trait.is_of_machines or not is_own_fault):
        n_tries, n_failed = column.counts(counted), column.counts(counted & failed)
        evidence = _evidence(n_failed, n_tries, n_failed.sum(), n_tries.sum()) * (n_failed >= _LEAST_FAILURES)
        best = np.argsort(-evidence, kind="stable")[:_MOST_CANDIDATES].tolist()
        ranked += [(round(evidence[at], 6), column, at + 1) for at in best if evidence[at] > 0]
    for _, column, code in sorted(ranked, key=lambda one: -one[0]):
        yield Factor(tries, column, code, failed, unexplained)


def _evidence(n_failed: Integers, n_tries: Integers, all_failed: Integers, all_tries: Integers) -> NDArray[np.float64]:
    """The log of how much likelier the counts are if a group has a failure rate of its own. 0 if that is the lower."""

    def fit(failed: Integers, tries: Integers) -> NDArray[np.float64]:
        counts = np.array([failed, tries - failed], float)
        return np.asarray((counts * np.log(np.maximum(counts, 1) / np.maximum(tries, 1))).sum(axis=0))

    gain = fit(n_failed, n_tries) + fit(all_failed - n_failed, all_tries - n_tries) - fit(all_failed, all_tries)
    return np.where(n_failed * all_tries > all_failed * n_tries, gain, 0.0)
