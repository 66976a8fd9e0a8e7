"""The attempts as columns of small numbers, so that a few megabytes hold those of a large pool."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from condorlog.basics.numbering import Numbering
from condorlog.basics.words import abridged
from condorlog.diagnose import Diagnosis, Job, Verdict
from condorlog.diagnose.ordinary import Verdicts
from condorlog.model.causes import CAUSES
from condorlog.model.identifiers import job_order, slot_id, user
from condorlog.present.report import limits
from condorlog.present.report.lanes import Lane, lane_of
from condorlog.present.report.text import displayable, milliseconds

Outcome = tuple[str, str | None, str, int | None, str | None, str | None]

_NO_JOB = (-1, -1)
_FAILURE_TONES = 4


def tones(verdicts: Verdicts) -> dict[str, str]:
    """The style of each cause that occurs. The commonest failures get a colour each, and the rest share one."""
    failures = Counter(verdict.cause for verdict in verdicts.unusual if verdict.is_failure)
    found = {cause: f"failed-{min(rank, _FAILURE_TONES)}" for rank, (cause, _) in enumerate(failures.most_common(), 1)}
    for cause, _ in verdicts.causes.most_common():
        found.setdefault(cause, {"ok": "ran", "unknown": "unknown"}.get(cause, "rejected"))
    return found


def causes(verdicts: Verdicts) -> list[dict[str, str]]:
    return [{"name": name, "tone": tone, "meaning": CAUSES[name].meaning} for name, tone in tones(verdicts).items()]


def attempt_columns(diagnosis: Diagnosis, verdicts: list[Verdict], lanes: Numbering[Lane]) -> dict[str, Any]:
    """`scripts/model.js` reads this. An attempt lasts until its last logged moment, as for `--since`."""
    places: Numbering[tuple[int, str | None]] = Numbering()
    owners: Numbering[tuple[str | None, str | None, str | None]] = Numbering()
    outcomes: Numbering[Outcome] = Numbering()
    turns: Numbering[tuple[int, int]] = Numbering()
    verdicts = sorted(verdicts, key=lambda verdict: verdict.attempt.time)
    attempts = [verdict.attempt for verdict in verdicts]
    job_ids = [job_order(attempt.job_id) if attempt.job_id else _NO_JOB for attempt in attempts]
    jobs = [diagnosis.pool.jobs.unusual.get((attempt.schedd, attempt.job_id or "")) for attempt in attempts]
    turn_of = _turns(filter(None, jobs))
    details = Counter(verdict.detail for verdict in verdicts if verdict.detail).most_common(limits.MOST_REASONS)
    words = {detail: displayable(abridged(detail)) for detail, _ in details}

    def outcome(one: Verdict) -> Outcome:
        finding = diagnosis.finding_ids.get(one.id)
        return one.cause, one.stage, one.confidence.name, finding, one.reason, words.get(one.detail or "")

    return {
        "idSteps": _differences([verdict.id for verdict in verdicts]),
        "startSteps": _differences([milliseconds(attempt.time) for attempt in attempts]),
        "clusterSteps": _differences([cluster for cluster, _ in job_ids]),
        "proc": [proc for _, proc in job_ids],
        "length": [milliseconds(attempt.last_moment) - milliseconds(attempt.time) for attempt in attempts],
        "failedAfter": [milliseconds(verdict.time - verdict.attempt.time) for verdict in verdicts],
        "place": [places[lanes[lane_of(attempt)], slot_id(attempt.slot)] for attempt in attempts],
        "owner": [
            owners[attempt.schedd, user(attempt.submitter), job.role if job else None]
            for attempt, job in zip(attempts, jobs, strict=True)
        ],
        "outcome": [outcomes[outcome(verdict)] for verdict in verdicts],
        "turn": [turns[turn_of.get(verdict.id, (1, 1))] for verdict in verdicts],
        "places": [(lane, displayable(slot or "")) for lane, slot in places],
        "owners": [[displayable(text or "") for text in owner] for owner in owners],
        "outcomes": list(outcomes),
        "turns": list(turns),
    }


def _turns(jobs: Iterable[Job]) -> dict[int, tuple[int, int]]:
    """Which of how many tries each attempt is. Those that the report leaves out count too."""
    return {
        attempt_id: (turn, len(job.attempt_ids))
        for job in set(jobs)
        for turn, attempt_id in enumerate(job.attempt_ids, 1)
    }


def _differences(values: list[int]) -> list[int]:
    return [value - previous for previous, value in pairwise([0, *values])]
