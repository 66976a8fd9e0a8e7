"""Findings for jobs whose verdict comes from ads, tables or `condor_q -analyze`. Jobs that fare alike share one."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

from condorlog.basics.words import listed
from condorlog.diagnose.case import Case
from condorlog.diagnose.findings.severity import severity_of_printed
from condorlog.diagnose.findings.telling import finding
from condorlog.diagnose.jobs import with_reason
from condorlog.diagnose.jobs.ads import with_ad
from condorlog.diagnose.jobs.analyses import with_analysis
from condorlog.diagnose.jobs.slot_ads import with_slot_ads
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.printouts import n_jobs_in, unnamed_ads
from condorlog.diagnose.results import Basis, Finding, Job
from condorlog.model.clues import has
from condorlog.model.identifiers import cluster_of, sole
from condorlog_parsers.ads.ad import Ad, number_of, schedd_of

_NO_ID = "JOB_ID"
_PARTICULARS = re.compile(r"[^\s/\\@]*+[/\\@]\S*+|\d+")


def printout_findings(pool: Pool) -> Iterator[Finding]:
    groups: defaultdict[Hashable, list[Job]] = defaultdict(list)
    named = [job for job in pool.jobs.unusual.values() if job.basis in (Basis.AD, Basis.SLOT_ADS, Basis.ANALYSIS)]
    for job in (*named, *_unnamed_jobs(pool)):
        if job.is_stuck or job.cause in ("job_held", "removed_by_policy"):
            is_waiting = job.stage == "match"
            gist = (job.detail, job.remarks) if is_waiting else _PARTICULARS.sub("", job.detail or "")
            groups[job.schedd, job.state, job.cause, job.reason, gist].append(job)
    return (_finding(pool, jobs) for jobs in groups.values())


def _unnamed_jobs(pool: Pool) -> Iterator[Job]:
    """A reason that a named job has too is only somebody's quotation of it."""
    told = {(job.cause, job.reason) for job in pool.jobs.unusual.values()}
    host = pool.aligned.names.host
    for file in pool.aligned.files:
        jobs = [with_ad(Job(host(schedd_of(ad)), _stand_in(ad)), file, ad) for ad in unnamed_ads(file)]
        jobs = [with_slot_ads(pool.aligned, [job], {}).get(job.id, job) for job in jobs]
        masked = (analysis for analysis in file.analyses if not analysis.job_id)
        jobs += [with_analysis(Job(host(one.schedd or one.schedd_addr), _NO_ID), file, one) for one in masked]
        for job in (with_reason(pool, job) for job in jobs):
            if (job.cause, job.reason) not in told or job.analysis or (job.ad and "NumJobs" in job.ad[1]):
                yield job


def _stand_in(ad: Ad) -> str:
    """For the commands, in place of a job ID that the input does not give."""
    return str(number_of(ad, "ClusterId") or _NO_ID)


def _finding(pool: Pool, jobs: list[Job]) -> Finding:
    job, named = jobs[0], [one for one in jobs if one.id in pool.jobs]
    case = Case.of_job(pool, job)
    if any(Case.of_job(pool, other).machine != case.machine for other in jobs):
        case = replace(case, machine=None)
    headline = "{jobs_are} idle" if job.reason else "condor_q cannot tell why {jobs_are} idle"
    unlike = next((other for other in jobs if other.detail != job.detail), None)
    return finding(
        pool,
        case,
        jobs=named,
        n_jobs=sum(n_jobs_in(one.ad[1]) if one.ad else 1 for one in jobs),
        verdicts=pool.attempts(one for job in named if job.basis is Basis.SLOT_ADS for one in job.rejection_ids),
        headline=headline if job.cause in ("unknown", "schedd_limit") and not job.has_gone_quiet else None,
        detail=job.detail,
        story=[*job.remarks[:4], *_of_group(jobs, named), *["The details differ from job to job."] * bool(unlike)],
        severity=severity_of_printed(job),
        confidence=min(one.confidence for one in jobs),
        first_seen=job.first_seen,
        last_seen=job.last_seen,
        ongoing=job.is_stuck,
        clues=tuple(clue for clue in job.clues if clue.kind == "given_up"),
        quotes=job.quotes + (unlike.quotes if unlike else ()),
    )


def _of_group(jobs: list[Job], named: list[Job]) -> Iterator[str]:
    job = jobs[0]
    if len(named) > 1:
        yield f"The jobs {'are' if len(named) == len(jobs) else 'include'} {listed((one.job_id for one in named), 6)}."
    is_mendable = job.state == "held" and not has(job.clues, "hold_reason_not_shown")
    if is_mendable and len(named) > 1 and (cluster := sole({cluster_of(one.job_id) for one in named})):
        yield f"For a command to act on the whole cluster, write {cluster} in place of {job.job_id}."
