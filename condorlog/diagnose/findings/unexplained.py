"""Findings for jobs whose story breaks off. They say what is ruled out, and what would tell the rest."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from condorlog.basics.words import listed, sentence
from condorlog.diagnose.case import Case
from condorlog.diagnose.findings.telling import finding
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Finding, Job, JobKey
from condorlog.model.causes import Severity
from condorlog.model.identifiers import sole

_RULED_OUT = {
    "match": "It was matched, so priority, quotas and the advertised requirements are not the cause.",
    "claim": "Matching worked, and the schedd asked for the claim.",
    "activation": "Matching and claiming both worked.",
    "execution": "Matching, claiming and the start all worked.",
}


def unexplained_findings(pool: Pool, explained: set[JobKey]) -> Iterator[Finding]:
    groups: defaultdict[Hashable, list[Job]] = defaultdict(list)
    for job in pool.jobs.unusual.values():
        if job.is_blocked and job.id not in explained and (job.cause == "unknown" or job.deciding_id is None):
            groups[
                job.cause, job.stage, (job.cause == "unknown" and job.reason) or job.detail, job.deciding_id is None
            ].append(job)
    for jobs in groups.values():
        yield _finding(pool, jobs)


def _finding(pool: Pool, jobs: list[Job]) -> Finding:
    verdicts = list(filter(None, map(pool.deciding, jobs)))
    job, latest = jobs[0], max(verdicts, key=lambda verdict: verdict.time, default=None)
    first, last = (min(one.time for one in verdicts), latest.time) if latest else (job.first_seen, job.last_seen)
    story = list(job.remarks[:1])
    if latest:
        story = [sentence(pool.span(first or 0, latest.time))]
        story += [] if latest.attempt.by("negotiator").has("rejected") else [_RULED_OUT[latest.stage or "match"]]
    return finding(
        pool,
        Case.of_verdict(pool, latest) if latest else Case.of_job(pool, job),
        jobs=jobs,
        verdicts=verdicts,
        headline="{jobs_are} idle" if job.cause == "unknown" and not latest else None,
        detail=job.detail,
        story=story + [f"The jobs are {listed((job.label for job in jobs), 6)}."] * (len(jobs) > 1),
        stage=job.stage,
        severity=Severity.error if job.cause == "job_held" and job.state == "held" else Severity.note,
        confidence=job.confidence,
        schedd=sole({job.schedd for job in jobs}),
        first_seen=first,
        last_seen=last,
        ongoing=None if latest else True,
        quotes=tuple(latest.quotes) if latest else job.quotes,
    )
