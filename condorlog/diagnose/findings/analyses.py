"""Findings for jobs whose verdict comes from `condor_q -analyze` text, or from their ads and the slots'."""

from collections.abc import Iterator

from msgspec.structs import replace

from condorlog.diagnose.case import Case
from condorlog.diagnose.findings.severity import severity_of_waiting
from condorlog.diagnose.findings.telling import finding
from condorlog.diagnose.jobs import with_reason
from condorlog.diagnose.jobs.ads import alike_by_ad
from condorlog.diagnose.jobs.analyses import with_analysis
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Basis, Finding, Job, Outlook


def analysis_findings(pool: Pool) -> Iterator[Finding]:
    for job in pool.jobs.values():
        if job.basis is Basis.ANALYSIS and job.is_stuck:
            yield _finding(pool, job, [job])
    for file in pool.aligned.files:
        for masked in (analysis for analysis in file.analyses if not analysis.job_id):
            job = Job(pool.aligned.names.host(masked.schedd or masked.schedd_addr), "JOB_ID")
            if (job := with_reason(pool, with_analysis(job, file, masked))).is_stuck:
                yield _finding(pool, job, [])
    for jobs in alike_by_ad(job for job in pool.jobs.values() if job.basis is Basis.SLOT_ADS):
        hopeless = jobs[0].outlook is Outlook.HOPELESS
        prospect = "Waiting will not help." if hopeless else "Waiting helps only if such a slot empties."
        yield replace(_finding(pool, jobs[0], jobs), story=(*jobs[0].remarks[:3], prospect))


def _finding(pool: Pool, job: Job, jobs: list[Job]) -> Finding:
    return finding(
        pool,
        Case.of_job(pool, job),
        jobs=jobs,
        verdicts=pool.attempts(one for job in jobs if job.basis is Basis.SLOT_ADS for one in job.rejection_ids),
        headline="condor_q cannot tell why {jobs_are} idle" if job.cause == "unknown" else None,
        detail=job.detail,
        story=job.remarks,
        severity=severity_of_waiting(job),
        confidence=job.confidence,
        first_seen=job.first_seen,
        last_seen=job.last_seen,
        ongoing=True,
        quotes=job.quotes,
    )
