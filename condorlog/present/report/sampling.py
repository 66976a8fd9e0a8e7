"""Chooses what to keep when not everything fits."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

import numpy as np

from condorlog.diagnose import Diagnosis, Finding, Job, Pool, Verdict
from condorlog.diagnose.ordinary import Verdicts
from condorlog.diagnose.outcome import stuck_jobs
from condorlog.diagnose.results import ids_of
from condorlog.present.report import limits

T = TypeVar("T")


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: defaultdict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def in_turns(items: Iterable[T], key: Callable[[T], Hashable]) -> list[T]:
    """One of each kind, then a second of each, so that a list that is cut short still has every kind."""
    return [item for turn in zip_longest(*grouped(items, key)) for item in turn if item is not None]


def evenly(items: Sequence[T], most: int) -> Sequence[T]:
    return items if len(items) <= most else [items[at * len(items) // most] for at in range(most)]


def kind_of(finding: Finding) -> Hashable:
    return finding.severity, finding.cause


def listed_findings(diagnosis: Diagnosis) -> list[Finding]:
    return sorted(in_turns(diagnosis.findings, kind_of)[: limits.MOST_FINDINGS], key=lambda finding: finding.id)


def listed_jobs(diagnosis: Diagnosis) -> list[Job]:
    return in_turns(stuck_jobs(diagnosis), lambda job: job.cause)[: limits.MOST_STUCK_JOBS]


def example_of_finding(pool: Pool, finding: Finding) -> Verdict | None:
    """The attempt whose lines the finding quotes, or else its first."""
    quoted = {quote.event.id for quote in finding.quotes if quote.event}
    verdicts = pool.attempts(finding.attempt_ids)
    quoting = (verdict for verdict in verdicts if any(event.id in quoted for event in verdict.evidence))
    return next(chain(quoting, verdicts), None)


def example_of_job(pool: Pool, job: Job) -> Verdict | None:
    return pool.deciding(job) or next(iter(pool.attempts(job.attempt_ids[-1:])), None)


def examples(diagnosis: Diagnosis) -> list[Verdict]:
    """The attempts that findings and stuck jobs link to, and one run that went well."""
    found = chain(
        (example_of_finding(diagnosis.pool, finding) for finding in listed_findings(diagnosis)),
        [next((verdict for verdict in diagnosis.verdicts if verdict.cause == "ok"), None)],
        (example_of_job(diagnosis.pool, job) for job in listed_jobs(diagnosis)),
    )
    return list(dict.fromkeys(filter(None, found)))


def thinned(verdicts: Verdicts, most: int, always: Iterable[Verdict]) -> Verdicts:
    """Gives each cause an equal share, so that a rare cause stays whole and only the commonest are thinned."""
    if len(verdicts) <= most:
        return verdicts
    ids, by_cause = verdicts.ordinary.ids, defaultdict[str, list[int]](list)
    for verdict in verdicts.unusual:
        by_cause[verdict.cause].append(verdict.id)
    if len(verdicts.rows):
        by_cause["ok"] = sorted(by_cause["ok"] + ids[verdicts.rows].tolist())
    kept, room = set(ids_of(always)), most
    for done, alike in enumerate(sorted(by_cause.values(), key=len)):
        share = evenly(alike, room // (len(by_cause) - done))
        kept.update(share)
        room -= len(share)
    return verdicts.where(lambda verdict: verdict.id in kept, np.isin(ids, list(kept)))


def most_telling_first(diagnosis: Diagnosis, verdicts: list[Verdict], first: list[Verdict]) -> list[Verdict]:
    return list(
        dict.fromkeys(first + in_turns(verdicts, lambda verdict: (diagnosis.finding_of(verdict), verdict.cause)))
    )
