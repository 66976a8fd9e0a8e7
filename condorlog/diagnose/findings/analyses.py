"""Findings for jobs whose verdict comes from `condor_q -analyze` text, or from their ads and the slots'."""

import re
from collections.abc import Iterator

from condorlog.basics.words import capitalised, sentence
from condorlog.diagnose.advice.commands import for_job
from condorlog.diagnose.advice.holds import hold_steps
from condorlog.diagnose.advice.missing import fetch
from condorlog.diagnose.advice.negotiation import NO_STARTD_REPORTS
from condorlog.diagnose.advice.rejections import rejection_steps
from condorlog.diagnose.advice.requirements import clause_steps
from condorlog.diagnose.attempts.negotiation import limit_in
from condorlog.diagnose.jobs.ads import alike_by_ad
from condorlog.diagnose.jobs.analyses import FIT_LATER, count, false_conditions, with_analysis
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import (
    CERTAIN,
    OWNER,
    Basis,
    Finding,
    Job,
    Outlook,
    Step,
    ids_of,
)
from condorlog.model.causes import Severity
from condorlog_parsers.analyze import Analysis

_MASKED = "JOB_ID"
_WAITS_FOR = {
    "concurrency_limit": "a concurrency limit is used up",
    "quota_exceeded": "its group is at its quota",
    "insufficient_priority": "its submitter's fair share is too small for now",
    "preemption_refused": "the slots that fit are busy",
    "no_machines": "the pool has no slots",
}


def analysis_findings(pool: Pool) -> Iterator[Finding]:
    masked = [
        with_analysis(Job(pool.aligned.names.host(analysis.schedd or analysis.schedd_addr), _MASKED), file, analysis)
        for file in pool.aligned.files
        for analysis in file.analyses
        if not analysis.job_id
    ]
    for job in (*pool.jobs.values(), *masked):
        if job.basis is Basis.ANALYSIS and job.analysis and job.is_stuck:
            yield _from_analysis(pool, job, job.analysis[1])


def _from_analysis(pool: Pool, job: Job, analysis: Analysis) -> Finding:
    jobs = [job] if analysis.job_id else []
    name = pool.name(jobs)
    summary = {
        "job_held": f"{name} is on hold",
        "unknown": f"condor_q cannot tell why {name} waits",
        "no_match": f"No machine was found for {name}",
    }.get(job.cause, f"{name} waits: {_WAITS_FOR.get(job.cause, job.cause)}")
    return Finding(
        cause=job.cause,
        stage=job.stage,
        severity=Severity.error if job.outlook is Outlook.HOPELESS else Severity.note,
        confidence=job.confidence,
        summary=capitalised(summary),
        job_ids=ids_of(jobs),
        stuck_ids=ids_of(jobs),
        schedd=job.schedd,
        first_seen=job.first_seen,
        last_seen=job.last_seen,
        ongoing=True,
        story=(sentence(job.detail or ""),),
        quotes=job.quotes,
        steps=tuple(_steps(pool, job, analysis)),
    )


def ad_findings(pool: Pool) -> Iterator[Finding]:
    for jobs in alike_by_ad(job for job in pool.jobs.values() if job.basis is Basis.SLOT_ADS):
        job, rejections = jobs[0], pool.attempts(one for job in jobs for one in job.rejection_ids)
        hopeless = job.outlook is Outlook.HOPELESS
        quotes = tuple(quote for quote in job.quotes if job.ad and quote.line == job.ad[1]["Requirements"].line)
        ask = (
            "Ask for what a slot offers: correct that clause or request with condor_qedit, or in the submit "
            "description and submit again."
        )
        review = "The machines' own policy refuses the job. Give it what that clause asks for, or review START."
        yield Finding(
            cause="no_match",
            stage="match",
            severity=Severity.error if hopeless else Severity.note,
            confidence=CERTAIN,
            summary=f"No slot fits {pool.name(jobs)}",
            attempt_ids=ids_of(rejections),
            job_ids=ids_of(jobs),
            stuck_ids=ids_of(jobs),
            schedd=job.schedd,
            first_seen=min((verdict.time for verdict in rejections), default=None),
            last_seen=max((verdict.time for verdict in rejections), default=None),
            ongoing=True,
            story=(
                *job.remarks[:3],
                "Waiting will not help." if hopeless else "Waiting helps only if such a slot empties.",
            ),
            quotes=quotes,
            steps=(Step(ask, (), OWNER) if quotes else Step(review, ("condor_status -af Name Start",)),),
        )


def _steps(pool: Pool, job: Job, analysis: Analysis) -> list[Step]:
    if job.cause == "job_held":
        return hold_steps(job.schedd, job.job_id, analysis.hold_reason and analysis.hold_reason.value)
    if job.cause == "no_machines":
        return [NO_STARTD_REPORTS]
    if job.cause == "unknown":
        parallel = Step(
            "If it is a parallel job, it must be submitted to the schedd that the slots name as DedicatedScheduler.",
            ("condor_status -af Name DedicatedScheduler",),
            OWNER,
        )
        logs = [*fetch(pool, "negotiator", None), *fetch(pool, "schedd", job.schedd)]
        said_to_be = job.analysis and any(
            re.search(r"(?i)universe *= *(parallel|mpi)", line) for line in job.analysis[0].prose
        )
        return [parallel, *logs] if said_to_be else [*logs, parallel]
    if job.cause != "no_match":
        reason = analysis.failure_reason.value if analysis.failure_reason else ""
        limit = limit_in(reason) if job.cause == "concurrency_limit" else None
        return rejection_steps(pool, job.cause, job.schedd, job.job_id, limit)
    steps = []
    if failing := false_conditions(analysis):
        steps += clause_steps(" && ".join(f"({row.text})" for row in failing), analysis.attributes, known_false=True)
    elif count(analysis, "rejected_by_job") and analysis.requirements and not count(analysis, *FIT_LATER):
        steps += clause_steps(analysis.requirements.value, analysis.attributes, known_false=False)
    elif count(analysis, "rejected_by_job") and not count(analysis, *FIT_LATER):
        steps += rejection_steps(pool, job.cause, job.schedd, job.job_id, None)
    if count(analysis, "if_drained"):
        steps.append(
            Step(
                "Smaller jobs keep those slots split. Wait, ask for less, or ask an administrator to drain "
                "one, which may evict its jobs.",
                (),
                OWNER,
            )
        )
    if count(analysis, "rejected_by_slot"):
        steps.append(
            Step(
                "This shows which clause of each slot's START refuses the job:",
                (for_job("condor_q", job.schedd, job.job_id, "-better-analyze", "-reverse"),),
                OWNER,
            )
        )
    return steps or rejection_steps(pool, job.cause, job.schedd, job.job_id, None)
