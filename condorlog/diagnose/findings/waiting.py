"""Findings for jobs that the negotiator still rejects when the logs end."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from condorlog.basics.words import counted, duration, listed, times
from condorlog.correlate import Cycle
from condorlog.diagnose.case import Case
from condorlog.diagnose.findings.keys import digest, key_of
from condorlog.diagnose.findings.severity import severity_of_waiting
from condorlog.diagnose.findings.telling import finding
from condorlog.diagnose.jobs.waiting import is_made_late, rejecting_cycles
from condorlog.diagnose.pool import Pool, cycles_of
from condorlog.diagnose.results import Basis, Finding, Job, Outlook, Verdict
from condorlog.model.causes import Blame, Severity
from condorlog.model.clues import has
from condorlog.model.identifiers import cluster_of, sole

_MADE_LATE = "The schedd makes the rest of this cluster only as these jobs start (max_idle or max_materialize)."


def waiting_findings(pool: Pool) -> Iterator[Finding]:
    groups: defaultdict[Hashable, list[Job]] = defaultdict(list)
    for job in pool.jobs.unusual.values():
        if job.outlook and job.basis is Basis.LOGS:
            groups[job.cause, job.outlook, job.reason if has(job.clues, "passed_over") else job.detail].append(job)
    for jobs in groups.values():
        yield _finding(pool, jobs)
    yield from _unnamed(pool)


def _finding(pool: Pool, jobs: list[Job]) -> Finding:
    job = max(jobs, key=lambda job: len(job.rejection_ids))
    rejections = {job: pool.attempts(job.rejection_ids) for job in jobs}
    verdicts = [verdict for own in rejections.values() for verdict in own]
    case = Case.of_job(pool, job)
    headline = "{jobs_were} not matched" if job.has_gone_quiet else None
    is_plain = job.cause == "no_match" and not has(job.clues, "machine_out")
    if is_plain and job.outlook is Outlook.POOL_BUSY and not pool.idleness.has_parts:
        headline = "{jobs_are} waiting for a free slot"
    made_late = [_MADE_LATE] * is_made_late(pool, job.schedd, cluster_of(job.job_id))
    return finding(
        pool,
        case,
        jobs=jobs,
        verdicts=verdicts,
        headline=headline,
        story=[*rejection_story(pool, job, jobs), *made_late],
        severity=severity_of_waiting(job, case.reason, len(verdicts)),
        confidence=max(job.confidence for job in jobs),
        schedd=sole({job.schedd for job in jobs}),
        key=key_of(pool, job.reason or job.cause, None, digest(f"{job.outlook} {job.detail}")),
        ongoing=not job.has_gone_quiet,
        time_lost=sum(own[-1].time - own[0].time for own in rejections.values()) or None,
        quotes=(*rejections[job][-1].quotes, *job.quotes),
    )


def rejection_story(pool: Pool, job: Job, jobs: list[Job]) -> list[str]:
    """Of these jobs' own rejections, with `job` as the example."""
    rejections = {one: pool.attempts(one.rejection_ids) for one in jobs}
    verdicts = [verdict for own in rejections.values() for verdict in own]
    first, last = min(verdict.time for verdict in verdicts), max(verdict.time for verdict in verdicts)
    cycles = sorted(
        {cycle for one in jobs for cycle in rejecting_cycles(one, rejections[one])}, key=lambda cycle: cycle.number
    )
    often = f"in {counted(len(cycles), 'cycle')}" if cycles else times(len(verdicts))
    waited = f" ({duration(last - first)})" if last > first else ""
    return [
        f"Rejected {often}, {pool.span(first, last)}{waited}.",
        *filter(None, [_prospect(pool, job, cycles)]),
        *(_nodes(pool, job, jobs, verdicts) if has(job.clues, "parallel_job") else ()),
    ]


def _prospect(pool: Pool, job: Job, cycles: list[Cycle]) -> str | None:
    idle = listed(map(pool.short, sorted(pool.idleness.idle_machines(cycles))))
    if job.outlook is Outlook.WITHDRAWN or has(job.clues, "machine_out", "passed_over", "slot_has_no_claim_id"):
        return None
    if job.outlook is Outlook.HOPELESS:
        if job.cause == "no_match" and cycles:
            return (
                "Every slot was free at some point and none matched, so waiting will not help unless a machine changes."
            )
        return (
            "No job is left whose end would change that, so waiting will not help."
            if cycles
            else "Waiting will not help."
        )
    if job.cause in ("concurrency_limit", "quota_exceeded"):
        holders = "holds the limit" if job.cause == "concurrency_limit" else "counts against the quota"
        unused = f"Slots on {idle} stood idle, which does not help. " if idle else ""
        return f"{unused}Waiting helps once a job that {holders} ends."
    if has(job.clues, "share_unused"):
        return "So waiting may not help."
    if job.cause != "no_match":
        untold = job.outlook is Outlook.UNKNOWN and job.cause == "insufficient_priority"
        return "Waiting helps if that share grows, which these logs cannot show." if untold else "Waiting should help."
    if job.outlook is Outlook.BESIDE_IDLE_SLOTS:
        return f"The idle slots on {idle} did not match. Waiting will help only if one of the busy slots fits."
    if job.outlook is Outlook.POOL_BUSY:
        return "Every machine seen had a job. The pool may be full, or no slot may fit: the logs do not show which."
    matched = sum(cycle.n_matched for cycle in cycles)
    others = f" {counted(matched, 'other request')} did match meanwhile." if matched else ""
    return f"These logs do not show whether slots were free: the pool may be full, or no slot may fit.{others}"


def _nodes(pool: Pool, job: Job, jobs: list[Job], rejections: list[Verdict]) -> Iterator[str]:
    """The dedicated scheduler asks once for each node that it lacks."""
    cluster = cluster_of(job.job_id) + "."
    own = [verdict for verdict in rejections if (verdict.attempt.job_id or "").startswith(cluster)]
    for cycle in sorted(cycles_of(own), key=lambda cycle: cycle.number)[-1:]:
        n_asked = sum(verdict.attempt.by("negotiator").cycle is cycle for verdict in own)
        n_got = sum((match.schedd, match.job_id) == job.id for match in pool.correlated.matches)
        earlier = f", after {counted(n_got, 'match', 'matches')} earlier" if n_got else ""
        yield from ["These are the nodes of one parallel job."] * (len(jobs) > 1 and len(own) == len(rejections))
        yield f"In the last cycle the dedicated scheduler asked for {counted(n_asked, 'node')} and got none{earlier}."


def _unnamed(pool: Pool) -> Iterator[Finding]:
    """Rejections that name no job: a schedd's bare counts, and groups or submitters that were skipped whole."""
    rejections = [verdict for verdict in pool.verdicts.unusual if verdict.is_rejection]
    named = {verdict.attempt.schedd for verdict in rejections if verdict.attempt.job_id}
    groups: defaultdict[Hashable, list[Verdict]] = defaultdict(list)
    for verdict in rejections:
        attempt = verdict.attempt
        if not attempt.job_id and not (attempt.by("schedd").has("negotiated") and attempt.schedd in named):
            groups[verdict.cause, attempt.schedd, verdict.evidence[0].get("group")].append(verdict)
    for verdicts in groups.values():
        last, span = verdicts[-1], pool.span(verdicts[0].time, verdicts[-1].time)
        ongoing = pool.is_recent([verdict.time for verdict in verdicts])
        yield finding(
            pool,
            Case.of_verdict(pool, last),
            verdicts=verdicts,
            headline="Requests for slots were turned away",
            detail=last.detail,
            story=[f"{times(len(verdicts)).capitalize()}, {span}.", "These lines name no job."],
            severity=Severity.note,
            confidence=last.confidence,
            quotes=tuple(last.quotes),
            ongoing=ongoing,
            blocks=Blame.SCHEDD if ongoing and last.reason else None,
        )
