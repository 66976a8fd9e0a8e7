"""Gives every job its state and its verdict: from its attempts first, and then from each other kind of input."""

from collections import defaultdict

from msgspec.structs import replace

from condorlog.basics.times import DAY
from condorlog.diagnose.case import Case
from condorlog.diagnose.daemons import Fault
from condorlog.diagnose.jobs.ads import with_ad
from condorlog.diagnose.jobs.analyses import with_analysis
from condorlog.diagnose.jobs.event_logs import with_events
from condorlog.diagnose.jobs.slot_ads import with_slot_ads
from condorlog.diagnose.jobs.states import judged, with_queue_changes
from condorlog.diagnose.jobs.waiting import Waiting
from condorlog.diagnose.ordinary import Verdicts
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import Job, JobKey, Verdict
from condorlog.diagnose.sources import JobSources
from condorlog.events import Event
from condorlog.model.daemons import JOB_EVENTS
from condorlog.model.identifiers import job_id
from condorlog.reasons import correction_for


def judge_jobs(
    coverage: Coverage, verdicts: Verdicts, sources: dict[JobKey, JobSources], faults: list[Fault]
) -> dict[JobKey, Job]:
    """All but the ordinary jobs."""
    by_id = {verdict.id: verdict for verdict in verdicts.unusual}
    attempts: defaultdict[JobKey, list[Verdict]] = defaultdict(list)
    for verdict in verdicts.unusual:
        if verdict.attempt.job_id:
            attempts[verdict.attempt.schedd, verdict.attempt.job_id].append(verdict)
    latest_match = {(match.schedd, match.job_id): match for match in coverage.correlated.matches}
    jobs = {key: judged(key, own, latest_match.get(key)) for key, own in attempts.items()}

    changes: defaultdict[JobKey, list[Event]] = defaultdict(list)
    for schedd, event in coverage.correlated.queue_changes:
        changes[schedd, job_id(event.get("job_id")) or ""].append(event)
    jobs |= {key: with_queue_changes(jobs[key], attempts[key], changes[key]) for key in changes if key in jobs}

    for key, source in sources.items():
        job = jobs.get(key) or Job(*key)
        job = with_events(job, attempts[key], source.events) if source.events else job
        job = with_ad(job, *source.ad) if source.ad else job
        jobs[key] = with_analysis(job, *source.analysis) if source.analysis else job
    waiting = Waiting(coverage, verdicts, faults)
    for key, job in jobs.items():
        if job.is_stuck and job.deciding_id is not None:
            deciding = by_id[job.deciding_id]
            if deciding.is_rejection:
                jobs[key] = waiting.with_outlook(job, attempts[key], deciding)
            else:
                if job.cause == deciding.cause == "job_held":  # the attempt has taken in what an ad says of the hold
                    job = replace(job, reason=deciding.reason, detail=deciding.detail)
                jobs[key] = replace(
                    job, has_gone_quiet=_has_gone_quiet(coverage, job, attempts[key], deciding), clues=()
                )
    jobs |= with_slot_ads(coverage.aligned, jobs.values(), by_id) if sources else {}
    return jobs | {key: with_reason(coverage, job) for key, job in jobs.items() if job.clues or job.deciding_id is None}


def with_reason(coverage: Coverage, job: Job) -> Job:
    job = replace(job, cause=correction_for(job.cause, job.clues) or job.cause) if job.outlook else job
    case = Case.of_job(coverage, job)
    return replace(job, reason=case.reason_name, detail=case.says or job.detail)


def _has_gone_quiet(coverage: Coverage, job: Job, attempts: list[Verdict], deciding: Verdict) -> bool:
    follows_queue = deciding.attempt.by("schedd") or deciding.attempt.by(JOB_EVENTS)
    if job.state == "held":  # a hold lasts, but only those two log its end
        return not follows_queue and (coverage.end or 0) - (job.last_seen or 0) > DAY
    is_loop = sum(verdict.is_failure for verdict in attempts) >= 3
    if job.cause == "job_held" and not is_loop:  # it has been released
        return True
    # A shadow's or a machine's log does not show what the queue did next, so a failure or two there is no loop.
    is_watched = coverage.negotiator or follows_queue
    is_recent = coverage.is_recent([*(verdict.time for verdict in attempts[:-1]), job.last_seen or 0])
    return not (is_recent and (is_watched or is_loop))
