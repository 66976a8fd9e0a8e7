"""A job's verdict in one sentence."""

from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Job
from condorlog.model.identifiers import slot_id

_WHAT_WENT_WRONG = {
    "claim_refused": "{machine} refuses the claim",
    "claim_denied": "{machine} denies the schedd access",
    "startd_unreachable": "the schedd cannot reach {machine}",
    "match_timed_out": "its match with {machine} timed out",
    "claim_unknown": "{machine} does not know the claim",
    "claim_lost": "{machine} dropped the claim",
    "activation_refused": "{machine} grants the claim, then will not start it",
    "starter_failed": "the starter on {machine} failed",
    "shadow_failed": "its shadow could not run",
    "shadow_exception": "its shadow died",
    "evicted": "{machine} evicted it",
    "connection_lost": "the connection to {machine} was lost",
    "no_match": "no machine was found for it",
    "concurrency_limit": "a concurrency limit is used up",
    "quota_exceeded": "its quota is used up",
    "insufficient_priority": "its submitter's fair share is too small for now",
    "preemption_refused": "the slots that fit are busy",
    "job_held": "it was held",
    "no_machines": "the pool has no slots",
    "collector_unreachable": "the collector cannot be reached",
    "schedd_unreachable": "the negotiator cannot reach its schedd",
    "negotiation_denied": "its schedd denies the negotiator access",
    "slow_negotiation": "negotiation is slow",
    "schedd_limit": "its schedd is at a limit",
    "daemon_crashed": "a daemon crashed",
    "unknown": "these logs cannot tell why",
}


def job_predicate(pool: Pool, job: Job) -> str:
    """What follows the job's name, as in `has not started: ep1 refuses the claim`."""
    deciding = pool.deciding(job)
    attempt = deciding.attempt if deciding else None
    machine = (attempt and attempt.machine) or "the machine"
    place = f" on {attempt.slot if slot_id(attempt.slot) else machine}" if attempt and attempt.machine else ""
    if job.state == "removed" and job.cause not in ("ok", "unknown"):
        return f"was removed; before that, {_problem(job, machine)}"
    if job.state == "removed":
        return "was removed" if job.quotes else "was stopped from the submit host, as by condor_rm"
    if job.cause == "ok":
        return {"running": f"is running{place}", "finished": f"ran{place}"}.get(
            job.state, f"ran{place}, and went back to the queue"
        )
    if job.cause == "job_held":
        return ("is on hold" if job.state == "held" else "was held, and has been released") + (
            f": {job.detail}" if job.detail and len(job.detail) <= 120 else ""
        )
    has_run = any(verdict.ran for verdict in pool.attempts(job.attempt_ids))
    if job.cause == "unknown" and deciding:
        return f"may or may not have run: {job.detail}" if not has_run else f"has not finished: {job.detail}"
    return f"has not {'finished' if has_run else 'started'}: {_problem(job, machine)}"


def _problem(job: Job, machine: str) -> str:
    return _WHAT_WENT_WRONG[job.cause].format(machine=machine)


def job_summary(pool: Pool, job: Job) -> str:
    predicate = job_predicate(pool, job)
    adds = job.detail and job.detail not in predicate and job.detail != "no match found"
    return f"Job {job.job_id} {predicate}" + (f" ({job.detail})." if adds else ".")
