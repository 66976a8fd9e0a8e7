"""How far jobs came: step by step for people, and as counts of requests, claims and runs for `--json`."""

from collections import Counter
from typing import NamedTuple

from condorlog.correlate.accounts import CLAIMED, MATCH, REJECTION, REQUEST, RUN
from condorlog.diagnose import Diagnosis, Job, Pool, Verdict
from condorlog.model.causes import CAUSES
from condorlog.model.clues import has

_STEPS = {
    "Jobs": "named in these logs",
    "Matched": "it was offered a slot",
    "Claimed": "the startd gave the slot to the schedd",
    "Activated": "the startd started a starter",
    "Started": "the job's program started",
    "Finished or running": "when the logs end",
}
_NAMED, _MATCHED, _CLAIMED, _ACTIVATED, _STARTED, _THROUGH = range(len(_STEPS))
_BEFORE_STAGE = {"claim": _MATCHED, "activation": _CLAIMED, "execution": _STARTED}


class FlowStep(NamedTuple):
    name: str
    meaning: str
    n_jobs: int
    """Those that came at least this far. With `losses`, they are the jobs of the step before."""
    losses: list[tuple[str, int]]
    """The jobs that are not seen to reach this step, by their cause or state."""
    failed_tries: list[tuple[str, int]]
    """On the way to this step, by cause. Their jobs may have come through later."""


class JobFlow(NamedTuple):
    steps: list[FlowStep]
    n_unmatched: int
    """DAGs and other jobs that run on the submit host, and so take none of these steps."""
    n_nameless: int
    """Tries on a slot that name no job."""


def job_flow(diagnosis: Diagnosis) -> JobFlow:
    """A later step proves the earlier ones, so the counts add up whichever logs are missing."""
    pool, losses, failed = diagnosis.pool, [Counter[str]() for _ in _STEPS], [Counter[str]() for _ in _STEPS]
    jobs = [job for job in diagnosis.jobs.unusual if _needs_a_slot(pool, job)]
    for job in jobs:
        if (furthest := _furthest(pool, job)) < _THROUGH:
            losses[furthest + 1][job.state if job.cause == "ok" else job.cause] += 1
    tries = [verdict for verdict in diagnosis.verdicts.unusual if _reached(verdict) and not verdict.attempt.is_local]
    for verdict in tries:
        if verdict.is_failure and not CAUSES[verdict.cause].is_wait:
            failed[_reached(verdict) + 1][verdict.cause] += 1
    steps, n_left = [], len(jobs) + len(diagnosis.jobs.rows)
    for (name, meaning), lost, setbacks in zip(_STEPS.items(), losses, failed, strict=True):
        n_left -= lost.total()
        steps.append(FlowStep(name, meaning, n_left, lost.most_common(), setbacks.most_common()))
    n_nameless = sum(not verdict.attempt.job_id for verdict in tries)
    return JobFlow(steps if steps[0].n_jobs else [], len(diagnosis.jobs.unusual) - len(jobs), n_nameless)


def _needs_a_slot(pool: Pool, job: Job) -> bool:
    is_local = any(verdict.attempt.is_local for verdict in pool.attempts(job.attempt_ids[:1]))
    return job.dag is None and not is_local and not has(job.clues, "not_matchmade")


def _furthest(pool: Pool, job: Job) -> int:
    if job.cause == "ok" and job.state in ("running", "finished"):
        return _THROUGH
    return max(map(_reached, pool.attempts(job.attempt_ids)), default=_BEFORE_STAGE.get(job.stage or "", _NAMED))


def _reached(verdict: Verdict) -> int:
    if verdict.ran:
        return _STARTED
    if verdict.attempt.phase is RUN:
        return _ACTIVATED if _was_activated(verdict) else _CLAIMED
    return {MATCH: _MATCHED, REQUEST: _MATCHED, CLAIMED: _CLAIMED}.get(verdict.attempt.phase, _NAMED)


def _was_activated(verdict: Verdict) -> bool:
    attempt = verdict.attempt
    return (
        verdict.ran
        or bool(attempt.by("starter"))
        or attempt.by("startd").has("activated")
        or attempt.by("shadow").has("run_accepted")
        or (verdict.cause in ("starter_failed", "unknown") and not has(verdict.clues, "starting"))
    )


class Flow(NamedTuple):
    """One match can give several claims, and one claim several runs."""

    requests: int
    matched: int
    claims: int
    claims_failed: int
    activated: int
    ran: int


def flow_of(diagnosis: Diagnosis) -> Flow:
    verdicts, pool = diagnosis.verdicts, diagnosis.pool
    attempts, ordinary = [verdict.attempt for verdict in verdicts.unusual], pool.ordinary.runs
    answers = {attempt.by("negotiator") for attempt in attempts}.union(
        filter(None, ordinary.match[verdicts.rows].distinct())
    )
    matched = (
        len(pool.correlated.matches) if verdicts is pool.verdicts else sum(answer.phase is MATCH for answer in answers)
    )
    runs = [verdict for verdict in verdicts.unusual if verdict.attempt.phase is RUN]
    return Flow(
        requests=matched + sum(answer.phase is REJECTION for answer in answers),
        matched=matched,
        claims=len(
            {verdict.attempt.claim or verdict for verdict in runs}.union(ordinary.claim[verdicts.rows].distinct())
        ),
        claims_failed=sum(attempt.phase in (REQUEST, CLAIMED) for attempt in attempts),
        activated=len(verdicts.rows) + sum(map(_was_activated, runs)),
        ran=verdicts.n_ran,
    )
