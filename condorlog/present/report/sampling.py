"""Chooses what to keep when not everything fits."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from condorlog.diagnose import Diagnosis, Finding, Job, Verdict
from condorlog.present.facts import stuck_jobs
from condorlog.present.report import limits

T = TypeVar("T")


def evenly(items: Sequence[T], most: int) -> Sequence[T]:
    return items if len(items) <= most else [items[at * len(items) // most] for at in range(most)]


def example_of_finding(finding: Finding) -> Verdict | None:
    """The attempt whose lines the finding quotes, or else its first."""
    quoted = {quote.event.id for quote in finding.quotes if quote.event}
    quoting = (verdict for verdict in finding.verdicts if any(event.id in quoted for event in verdict.evidence))
    return next(chain(quoting, finding.verdicts), None)


def example_of_job(job: Job) -> Verdict | None:
    return job.deciding if job.deciding in job.verdicts else next(reversed(job.verdicts), None)


def examples(diagnosis: Diagnosis) -> list[Verdict]:
    """The attempts that findings and stuck jobs link to, and one run that went well."""
    found = chain(
        map(example_of_finding, diagnosis.findings[: limits.MOST_FINDINGS]),
        [next((verdict for verdict in diagnosis.verdicts if verdict.cause == "ok"), None)],
        map(example_of_job, stuck_jobs(diagnosis)[: limits.MOST_STUCK_JOBS]),
    )
    return list(dict.fromkeys(filter(None, found)))


def thinned(verdicts: list[Verdict], most: int, always: Iterable[Verdict]) -> list[Verdict]:
    """Gives each cause an equal share, so that a rare cause stays whole and only the commonest are thinned."""
    if len(verdicts) <= most:
        return verdicts
    by_cause: defaultdict[str, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        by_cause[verdict.cause].append(verdict)
    kept, room = set(always), most
    for done, alike in enumerate(sorted(by_cause.values(), key=len)):
        share = evenly(alike, room // (len(by_cause) - done))
        kept.update(share)
        room -= len(share)
    return [verdict for verdict in verdicts if verdict in kept]


def most_telling_first(verdicts: list[Verdict], first: list[Verdict]) -> Iterator[Verdict]:
    """After `first`, takes turns between the findings and causes, so that each has attempts from the start."""
    groups: defaultdict[Hashable, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        groups[verdict.finding, verdict.cause].append(verdict)
    turns = filter(None, chain.from_iterable(zip_longest(*groups.values())))
    return iter(dict.fromkeys(chain(first, turns)))
