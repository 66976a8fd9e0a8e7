"""The verdict on the whole input, in a line: how many jobs are stuck, and on what."""

from condorlog.basics.words import agreeing, counted, sentence
from condorlog.diagnose.diagnosis import Diagnosis
from condorlog.diagnose.jobs.summary import job_predicate
from condorlog.diagnose.results import Job
from condorlog.model.causes import Severity


def stuck_jobs(diagnosis: Diagnosis) -> list[Job]:
    stuck = [job for job in diagnosis.jobs if job.is_blocked]
    return sorted(stuck, key=lambda job: diagnosis.finding_ids.get(job.id, len(diagnosis.all_findings) + 1))


def has_fault(diagnosis: Diagnosis, job: Job) -> bool:
    """Stuck on a fault, as opposed to waiting its turn or being lost from sight."""
    finding = diagnosis.finding_of(job)
    return finding is not None and finding.severity is not Severity.note


def verdict_line(diagnosis: Diagnosis) -> str:
    stuck = stuck_jobs(diagnosis)
    n_blocked = sum(has_fault(diagnosis, job) for job in stuck)
    n_untold = sum(not has_fault(diagnosis, job) and (job.stage != "match" or job.cause == "unknown") for job in stuck)
    n_waiting = len(stuck) - n_blocked - n_untold
    n_removed = sum(job.state == "removed" for job in diagnosis.jobs)
    n_ran = sum(job.cause == "ok" and job.state != "removed" for job in diagnosis.jobs)

    sentences = [f"{_jobs_are(n_blocked)} stuck."] if n_blocked else []
    if n_blocked == 1:
        sentences = [sentence(f"{diagnosis.pool.name(stuck[:1])} {job_predicate(diagnosis.pool, stuck[0])}")]
    sentences += _faults(diagnosis, besides_stuck_jobs=bool(n_blocked))
    all_quiet = not sentences and not n_untold
    if n_waiting:
        sentences.append(f"{_jobs_are(n_waiting)} waiting for a match{', and nothing else is amiss' * all_quiet}.")
    elif all_quiet:
        placed = diagnosis.verdicts or diagnosis.jobs
        sentences.append("No fault shows." if placed else "These logs show no job being placed, and no fault.")
    if n_untold:
        sentences.append(f"For {counted(n_untold, 'job')}, these logs cannot tell.")
    if n_removed:
        sentences.append(f"{counted(n_removed, 'job')} {agreeing(n_removed, 'was', 'were')} removed.")
    if n_ran:
        everyone = n_ran == len(diagnosis.jobs)
        sentences.append(
            f"{'All ' if everyone and n_ran > 2 else ''}{counted(n_ran, 'job' if everyone else 'other job')} ran."
        )
    return " ".join(sentences)


def _jobs_are(n: int) -> str:
    return f"{counted(n, 'job')} {agreeing(n, 'is', 'are')}"


def _faults(diagnosis: Diagnosis, besides_stuck_jobs: bool) -> list[str]:
    """The worst fault that no stuck job stands for, and how many more there are."""
    faults = [finding for finding in diagnosis.findings if finding.severity is Severity.error]
    faults = [
        finding for finding in faults if not any(diagnosis.pool.jobs[job].is_blocked for job in finding.stuck_ids)
    ]
    if not faults and not besides_stuck_jobs:
        faults = [finding for finding in diagnosis.findings if finding.severity is Severity.warning]
    if not faults:
        return []
    n_alike = sum(fault.cause == faults[0].cause and bool(fault.machine and faults[0].machine) for fault in faults[1:])
    n_others = len(faults) - 1 - n_alike
    more = f" The same goes for {counted(n_alike, 'more machine')}." * bool(n_alike)
    more += f" There {agreeing(n_others, 'is', 'are')} {counted(n_others, 'more fault')}." * bool(n_others)
    over = faults[0].severity is Severity.warning and any(job.cause == "ok" for job in diagnosis.jobs)
    return [f"{'Nothing is stuck now. Earlier: ' if over else ''}{faults[0].summary}.{more}"]
