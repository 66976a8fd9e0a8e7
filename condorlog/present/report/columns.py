"""The attempts as columns of small numbers, so that a few megabytes hold those of a large pool."""

from collections import Counter
from itertools import pairwise
from typing import Any

from condorlog.basics.numbering import Numbering
from condorlog.correlate import Phase
from condorlog.diagnose import Diagnosis, Pool, Verdict
from condorlog.model.causes import CAUSES
from condorlog.model.identifiers import job_order, slot_id, user
from condorlog.present.report.lanes import Lane, lane_of
from condorlog.present.report.text import displayable, milliseconds

Outcome = tuple[str, str | None, str, int | None]

_NO_JOB = (-1, -1)
_FAILURE_TONES = 4


def tones(verdicts: list[Verdict]) -> dict[str, str]:
    """The style of each cause that occurs. The commonest failures get a colour each, and the rest share one."""
    failures = Counter(verdict.cause for verdict in verdicts if verdict.is_failure)
    found = {cause: f"failed-{min(rank, _FAILURE_TONES)}" for rank, (cause, _) in enumerate(failures.most_common(), 1)}
    for cause, _ in Counter(verdict.cause for verdict in verdicts).most_common():
        found.setdefault(cause, {"ok": "ran", "unknown": "unknown"}.get(cause, "rejected"))
    return found


def causes(verdicts: list[Verdict]) -> list[dict[str, str]]:
    return [{"name": name, "tone": tone, "meaning": CAUSES[name].meaning} for name, tone in tones(verdicts).items()]


def end_of(pool: Pool, verdict: Verdict) -> int:
    attempt = verdict.attempt
    if attempt.end is None and attempt.phase is Phase.RUN and verdict.cause == "ok":  # it still runs
        return max(attempt.latest, pool.end or 0)
    return max(attempt.time, attempt.last_moment)


def attempt_columns(diagnosis: Diagnosis, verdicts: list[Verdict], lanes: Numbering[Lane]) -> dict[str, Any]:
    """`scripts/model.js` reads this."""
    places: Numbering[tuple[int, str | None]] = Numbering()
    owners: Numbering[tuple[str | None, str | None]] = Numbering()
    outcomes: Numbering[Outcome] = Numbering()
    verdicts = sorted(verdicts, key=lambda verdict: verdict.attempt.time)
    attempts = [verdict.attempt for verdict in verdicts]
    jobs = [job_order(attempt.job_id) if attempt.job_id else _NO_JOB for attempt in attempts]
    return {
        "idSteps": _differences([verdict.id for verdict in verdicts]),
        "startSteps": _differences([milliseconds(attempt.time) for attempt in attempts]),
        "clusterSteps": _differences([cluster for cluster, _ in jobs]),
        "proc": [proc for _, proc in jobs],
        "length": [milliseconds(end_of(diagnosis.pool, verdict) - verdict.attempt.time) for verdict in verdicts],
        "failedAfter": [milliseconds(verdict.time - verdict.attempt.time) for verdict in verdicts],
        "place": [places[lanes[lane_of(attempt)], slot_id(attempt.slot)] for attempt in attempts],
        "owner": [owners[attempt.schedd, user(attempt.submitter)] for attempt in attempts],
        "outcome": [
            outcomes[one.cause, one.stage, one.confidence.name, diagnosis.finding_ids.get(one.id)] for one in verdicts
        ],
        "places": [(lane, displayable(slot or "")) for lane, slot in places],
        "owners": [(displayable(schedd or ""), displayable(name or "")) for schedd, name in owners],
        "outcomes": list(outcomes),
    }


def _differences(values: list[int]) -> list[int]:
    return [value - previous for previous, value in pairwise([0, *values])]
