"""A job's verdict in one sentence."""

from condorlog.basics.words import abridged
from condorlog.diagnose.jobs.ad_facts import ending, ending_in
from condorlog.diagnose.jobs.ads import machine_in
from condorlog.diagnose.jobs.dags import dag_predicate
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Job, Outlook
from condorlog.events import Event
from condorlog.model.causes import CAUSES
from condorlog.model.clues import has
from condorlog.model.identifiers import slot_id
from condorlog_parsers.ads.ad import text_of


def job_predicate(pool: Pool, job: Job) -> str:
    """What follows the job's name, as in `is refused by ep1: the slot's START is false for this job`."""
    if job.dag is not None and job.cause in ("ok", "dag_failed"):
        return dag_predicate(pool, job)
    deciding = pool.deciding(job)
    machine, slot = (deciding.attempt.machine, deciding.attempt.slot) if deciding else (None, None)
    ad = job.ad[1] if job.ad else {}
    if job.state == "removed" and job.cause in ("ok", "unknown"):
        removal = next((one for one in _last_lines(pool, job) if one.kind == "being_removed"), None)
        if why := removal.get("reason") if removal else text_of(ad, "RemoveReason"):
            return f"was removed{f' while it ran on {machine}' if machine else ''}: {abridged(why)}"
        return "was removed" if job.quotes else "was stopped from the submit host, as by condor_rm"
    if job.cause == "ok":
        machine = machine or machine_in(ad)
        place = f" on {slot if slot_id(slot) else machine}" if machine else ""
        endings = {"running": f"is running{place}", "finished": f"ran{place}"}
        if how := bad_ending(pool, job):
            endings["finished"] += f", and {how}"
        if deciding and has(deciding.clues, "still_suspended"):
            return f"is suspended{place}"
        return endings.get(job.state, f"ran{place}, and went back to the queue")
    what, _, why = CAUSES[job.cause].of_job.format(machine=machine or "the machine").partition(": ")
    if job.cause == "job_held" and job.state == "waiting":
        what = "was held, and has been released"
    elif job.outlook is Outlook.WITHDRAWN and job.state == "waiting":
        what = "was idle, and may have been held or removed"
    elif job.cause == "job_held" and job.state == "removed":
        what = "was on hold"
    elif job.cause == "unknown" and deciding:
        has_run = any(verdict.ran for verdict in pool.attempts(job.attempt_ids))
        what = "has not finished" if has_run else "is not seen to start"
    if job.detail and (job.reason or job.cause != "no_match"):
        why = abridged(job.detail)
    predicate = f"{what}: {why}" if why else what
    is_removed_since = job.state == "removed" and job.cause != "removed_by_policy"
    return f"was removed. Until then: it {predicate}" if is_removed_since else predicate


def bad_ending(pool: Pool, job: Job) -> str | None:
    """Such as `exited with status 1`. That is no failed start, but it is what the job's owner wants to know."""
    deciding = pool.deciding(job)
    ended = deciding.attempt.course.first("job_terminated") if deciding and job.cause == "ok" else None
    if ended is None:
        return ending_in(job.ad[1]) if job.ad and job.cause == "ok" and job.state == "finished" else None
    return ending(ended.number("status"), by_signal=ended.get("manner") != "exited with status")


def _last_lines(pool: Pool, job: Job) -> list[Event]:
    deciding = pool.deciding(job)
    return [*(deciding.evidence if deciding else ()), *(quote.event for quote in job.quotes if quote.event)]


def job_summary(pool: Pool, job: Job) -> str:
    return f"Job {job.label} {job_predicate(pool, job).rstrip('.')}."
