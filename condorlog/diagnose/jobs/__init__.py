"""Gives every job its state and its verdict: from its attempts first, and then from each other kind of input."""

from collections import defaultdict

from msgspec.structs import replace

from condorlog.basics.times import DAY
from condorlog.basics.words import agreeing, listed
from condorlog.diagnose.case import Case
from condorlog.diagnose.daemons import Fault
from condorlog.diagnose.jobs.ads import with_ad, with_slot_ads
from condorlog.diagnose.jobs.analyses import with_analysis
from condorlog.diagnose.jobs.event_logs import with_events
from condorlog.diagnose.jobs.states import judged, with_queue_changes
from condorlog.diagnose.jobs.waiting import may_explain, outlook_of
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import Job, JobKey, Outlook, Quote, Verdict
from condorlog.diagnose.sources import JobSources
from condorlog.events import Event
from condorlog.model.causes import Blame
from condorlog.model.clues import Clue, has
from condorlog.model.identifiers import job_id, short_host, user


def judge_jobs(
    coverage: Coverage, verdicts: list[Verdict], sources: dict[JobKey, JobSources], faults: list[Fault]
) -> dict[JobKey, Job]:
    attempts: defaultdict[JobKey, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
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
    for key, job in jobs.items():
        if job.is_stuck and job.deciding_id is not None:
            jobs[key] = _with_absences(_with_prospects(coverage, job, attempts[key], verdicts[job.deciding_id]), faults)
    jobs |= with_slot_ads(coverage.aligned, jobs, verdicts) if sources else {}
    return jobs | {key: with_reason(coverage, job) for key, job in jobs.items() if job.clues or job.deciding_id is None}


def with_reason(coverage: Coverage, job: Job) -> Job:
    case = Case.of_job(coverage, job)
    return replace(job, reason=case.reason_name, detail=case.says or job.detail)


def _with_prospects(coverage: Coverage, job: Job, attempts: list[Verdict], deciding: Verdict) -> Job:
    if deciding.is_rejection:
        outlook = outlook_of(coverage, job, attempts, deciding)
        clues = (
            *deciding.clues,
            *job.clues,
            Clue("outlook", {"outlook": outlook.name, "manager": deciding.attempt.by("negotiator").stream.host or ""}),
        )
        job = replace(job, outlook=outlook, has_gone_quiet=outlook is Outlook.WITHDRAWN, clues=clues)
        is_parallel = user(job.submitter) == "DedicatedScheduler" or has(clues, "too_many_nodes")
        return _as_parallel(coverage, job) if is_parallel else job
    if job.state == "held":  # a hold lasts, but only the schedd logs its end
        is_quiet = not deciding.attempt.by("schedd") and (coverage.end or 0) - (job.last_seen or 0) > DAY
    else:
        is_quiet = not coverage.is_recent([*(verdict.time for verdict in attempts[:-1]), job.last_seen or 0])
        # A shadow's or a machine's log does not show what the queue did next, so a failure or two there is no loop.
        is_watched = coverage.negotiator or deciding.attempt.by("schedd")
        is_quiet = is_quiet or not (is_watched or sum(verdict.is_failure for verdict in attempts) >= 3)
    return replace(job, has_gone_quiet=is_quiet, clues=())


def _with_absences(job: Job, faults: list[Fault]) -> Job:
    out = (
        [fault for fault in faults if fault.blocks is Blame.MACHINE and may_explain(fault, job)] if job.outlook else []
    )
    if not out:
        return job
    names = dict.fromkeys(short_host(fault.case.host or "a machine") for fault in out)
    state = (
        "missing from the pool"
        if all(fault.case.cause == "collector_unreachable" for fault in out)
        else "out of service"
    )
    clue = Clue("machine_out", {"missing": listed(names, 3), "state": f"{agreeing(len(names), 'is', 'are')} {state}"})
    return replace(job, clues=(*job.clues, clue))


def _as_parallel(coverage: Coverage, job: Job) -> Job:
    """A parallel job can use only the slots that name its schedd, and that schedd counts them."""
    counts = [
        one for stream in coverage.streams("schedd", job.schedd) for one in stream.events({"dedicated_slots_found"})
    ]
    clue = Clue("parallel_job", counts[-1].fields if counts else {})
    return replace(job, clues=(*job.clues, clue), quotes=(*job.quotes, *map(Quote.of, counts[-1:])))
