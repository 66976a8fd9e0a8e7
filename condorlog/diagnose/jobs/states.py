"""A job's state and verdict from the daemons' logs: those of its latest attempt that got an answer."""

from msgspec.structs import replace

from condorlog.basics.times import SECOND
from condorlog.correlate import Account
from condorlog.correlate.accounts import REJECTION, RUN
from condorlog.diagnose.pool import cycles_of
from condorlog.diagnose.results import LIKELY, Job, JobKey, Quote, Verdict, ids_of
from condorlog.events import Event
from condorlog.model.clues import has
from condorlog.model.daemons import JOB_EVENTS


def judged(key: JobKey, attempts: list[Verdict], latest_match: Account | None) -> Job:
    last: Verdict | None = attempts[-1]
    by_schedd = attempts[-1].attempt.by("schedd")
    is_plain = attempts[-1].cause == "ok" and by_schedd and by_schedd.submitter != "DedicatedScheduler"
    if is_plain and (state := _state_after(last)) != "waiting":  # as most jobs are
        return _job(key, attempts, state, attempts[-1])

    tries = [verdict for verdict in attempts if verdict.attempt.phase is not REJECTION]
    answered = [verdict for verdict in tries if _got_an_answer(verdict)]
    last = _deciding_try(answered)
    state, rejections = _state_after(last), []
    if state in ("waiting", "held") or (last and not last.attempt.by("schedd") and not last.attempt.course):
        rejections = _unanswered_rejections(attempts, tries, latest_match)
    keeps_failing = last and last.is_failure and sum(verdict.cause == last.cause for verdict in answered) > 1
    if rejections and not (keeps_failing and state == "waiting"):
        return replace(_job(key, attempts, "waiting", rejections[-1]), rejection_ids=ids_of(rejections))

    job = _job(key, attempts, state, last or (tries or attempts)[-1])
    rejections = rejections if tries else attempts[-1:]  # with no try, its match went to a similar job
    remarks = (
        f"Since then it has been rejected {len(rejections):,} times and not matched. If that fault is fixed, it now "
        "simply finds no match.",
    ) * (len(cycles_of(rejections)) >= 3)
    remarks += ("Another try is under way when the logs end.",) * bool(tries and has(tries[-1].clues, "in_a_loop"))
    open_since = last and tries[-1] is not last and not _got_an_answer(tries[-1]) and state == "waiting"
    unseen_sequel = last and not last.attempt.by("schedd") and state not in ("finished", "held")
    unseen_sequel = unseen_sequel and not (last and state == "removed" and last.attempt.by(JOB_EVENTS))
    confidence = min(job.confidence, LIKELY) if open_since or unseen_sequel or remarks else job.confidence
    return replace(job, rejection_ids=ids_of(rejections), remarks=remarks, confidence=confidence)


def _job(key: JobKey, attempts: list[Verdict], state: str, deciding: Verdict) -> Job:
    first_seen = last_seen = attempts[0].attempt.time
    submitter, ids = None, []
    for verdict in attempts:
        attempt = verdict.attempt
        ids.append(verdict.id)
        last_seen = max(attempt.last_moment, last_seen)
        if attempt.submitter and ("@" in attempt.submitter or "@" not in (submitter or "")):
            submitter = attempt.submitter
    (schedd, job), cause, stage, confidence = key, deciding.cause, deciding.stage, deciding.confidence
    return Job(
        schedd,
        job,
        tuple(ids),
        submitter,
        first_seen,
        last_seen,
        state,
        deciding.id,
        cause,
        stage,
        confidence,
        deciding.reason,
        deciding.detail,
    )


def _got_an_answer(verdict: Verdict) -> bool:
    return verdict.cause != "unknown" or (verdict.attempt.phase is RUN and verdict.attempt.end is not None)


def _deciding_try(answered: list[Verdict]) -> Verdict | None:
    """The latest, passing over what only follows from a crash. One failed node fails a parallel job."""
    if not answered:
        return None
    last, by_schedd = answered[-1], answered[-1].attempt.by("schedd")
    for verdict in reversed(answered):
        sibling = verdict.attempt.by("schedd") is by_schedd and bool(by_schedd)
        if verdict.is_failure and not verdict.follows_crash and (last.follows_crash or sibling):
            return verdict
        if not (sibling or verdict.follows_crash):
            break
    return last


def _state_after(last: Verdict | None) -> str:
    if last is None:
        return "waiting"
    if last.cause == "job_held":
        return "held"
    if last.cause == "removed_by_policy" or (last.clues and has(last.clues, "stopped")):
        return "removed"
    if last.cause == "black_hole" and not last.attempt.course.has("being_requeued"):
        return "finished"
    shadow, is_open = last.attempt.course, last.attempt.end is None
    if last.cause == "ok" and not shadow.has("being_requeued"):
        return "running" if is_open and not last.attempt.by("starter").has("starter_finished") else "finished"
    return (
        "running" if last.cause == "connection_lost" and is_open and not shadow.has("reconnect_failed") else "waiting"
    )


def _unanswered_rejections(
    attempts: list[Verdict], tries: list[Verdict], latest_match: Account | None
) -> list[Verdict]:
    """A rejection logged in the cycle of a job's match, or during its run, refers to similar jobs in the queue."""
    since = max((verdict.attempt.last_moment for verdict in tries), default=-1)
    if tries and tries[-1].cause == "ok" and tries[-1].attempt.end is None:
        return []

    def follows_match(rejected: Account) -> bool:
        if latest_match is None:
            return True
        same_cycle = (
            rejected.cycle is latest_match.cycle if rejected.cycle else rejected.time - latest_match.time <= 5 * SECOND
        )
        return rejected.time >= latest_match.time and not same_cycle

    return [
        verdict
        for verdict in attempts
        if verdict.attempt.phase is REJECTION
        and verdict.attempt.time > since
        and follows_match(verdict.attempt.by("negotiator") or verdict.attempt.by("schedd"))
    ]


def with_queue_changes(job: Job, attempts: list[Verdict], changes: list[Event]) -> Job:
    """Releases and removals that came after the job's last attempt began."""
    for event in changes:
        is_later = event.time >= attempts[-1].attempt.time and job.state != "finished"
        if is_later and (event.kind == "job_removed" or job.state == "held"):
            state = "removed" if event.kind == "job_removed" else "waiting"
            job = replace(job, state=state, quotes=(*job.quotes, Quote.of(event)))
    return job
