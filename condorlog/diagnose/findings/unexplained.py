"""Findings for jobs whose story breaks off. They say what is ruled out, and what would tell the rest."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from msgspec.structs import replace

from condorlog.basics.words import agreeing, capitalised, listed, sentence
from condorlog.diagnose.advice.commands import for_job
from condorlog.diagnose.advice.holds import hold_steps
from condorlog.diagnose.advice.missing import fetch, missing_for
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import OWNER, POSSIBLE, Finding, Job, JobKey, Step, ids_of
from condorlog.model.causes import CAUSES, Severity
from condorlog.model.identifiers import sole

RULED_OUT = {
    "match": (
        "It was matched, which rules out negotiation, priority, quotas, and both sides' requirements as the "
        "collector has them."
    ),
    "claim": "It was matched and the schedd asked for the claim, which rules out negotiation and matchmaking.",
    "activation": "It was matched and the claim was granted, which rules out both of those steps.",
    "execution": "It was matched, claimed and started, which rules out all of those steps.",
}


def unexplained_findings(pool: Pool, explained: set[JobKey]) -> Iterator[Finding]:
    groups: defaultdict[Hashable, list[Job]] = defaultdict(list)
    for job in pool.jobs.values():
        if job.is_blocked and job.id not in explained and (job.cause == "unknown" or job.deciding_id is None):
            groups[job.cause, job.stage, job.detail, job.deciding_id is None].append(job)
    for jobs in groups.values():
        finding = _not_in_the_logs(pool, jobs) if jobs[0].deciding_id is None else _broken_off(pool, jobs)
        names = (f"The jobs are {listed((job.job_id for job in jobs), 6)}.",) * (len(jobs) > 1)
        schedd = sole({job.schedd for job in jobs})
        yield replace(finding, job_ids=ids_of(jobs), stuck_ids=ids_of(jobs), schedd=schedd, story=finding.story + names)


def _broken_off(pool: Pool, jobs: list[Job]) -> Finding:
    verdicts = list(filter(None, map(pool.deciding, jobs)))
    first, latest = min(verdict.time for verdict in verdicts), max(verdicts, key=lambda verdict: verdict.time)
    ruled_out = [] if latest.attempt.by("negotiator").has("rejected") else [RULED_OUT[latest.stage or "match"]]
    return Finding(
        cause="unknown",
        stage=latest.stage,
        severity=Severity.note,
        confidence=POSSIBLE,
        summary=f"These logs cannot tell what became of {pool.name(jobs)}",
        attempt_ids=ids_of(verdicts),
        first_seen=first,
        last_seen=latest.time,
        story=(sentence(f"{pool.span(first, latest.time)}: {latest.detail}"), *ruled_out),
        quotes=tuple(latest.quotes),
        steps=tuple(missing_for(pool, latest)),
    )


def _not_in_the_logs(pool: Pool, jobs: list[Job]) -> Finding:
    """Jobs that are known from a job event log or from their ads."""
    job, name = jobs[0], pool.name(jobs)
    if job.cause == "job_held":
        summary = f"{name} {agreeing(len(jobs), 'was', 'were')} put on hold"
        story, steps = [sentence(job.detail or "no reason is given")], hold_steps(job.schedd, job.job_id, job.detail)
    else:
        summary = f"{name} {agreeing(len(jobs), 'waits', 'wait')}, and no daemon's log here says why"
        earlier = sentence(f"its last run ended in {job.cause}" + (f": {job.detail}" if job.detail else ""))
        story = [
            *[earlier] * (job.cause != "unknown"),
            *job.remarks[:1],
            "The negotiator names only one of each group of like jobs, so what holds for others of the cluster "
            "probably holds here.",
        ]
        ask = Step("Ask the schedd about it.", (for_job("condor_q", job.schedd, job.job_id, "-better-analyze"),), OWNER)
        steps = [*fetch(pool, "negotiator", None), ask]
    return Finding(
        cause=job.cause,
        stage=CAUSES[job.cause].stage,
        severity=Severity.error if job.cause == "job_held" and job.state == "held" else Severity.note,
        confidence=job.confidence,
        summary=capitalised(summary),
        first_seen=job.first_seen,
        last_seen=job.last_seen,
        ongoing=True,
        story=tuple(story),
        quotes=job.quotes,
        steps=tuple(steps),
    )
