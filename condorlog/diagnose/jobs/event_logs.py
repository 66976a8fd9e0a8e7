"""What a job event log adds: when a job was submitted, why it was held, and that it was removed."""

from msgspec.structs import replace

from condorlog.basics.times import SECOND
from condorlog.diagnose.clues import stated_hold, stated_vacate
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, Job, Verdict
from condorlog.diagnose.sources import LoggedEvent
from condorlog.model.causes import CAUSES
from condorlog.model.codes import STATE_AFTER
from condorlog.model.codes import JobEventCode as Code
from condorlog.reasons import correction_for, reason_for

_CAUSE_OF: dict[int, str] = {
    **dict.fromkeys((Code.EXECUTE, Code.NODE_EXECUTE, Code.TERMINATED), "ok"),
    Code.EVICTED: "evicted",
    Code.SHADOW_EXCEPTION: "shadow_exception",
    Code.HELD: "job_held",
    Code.RECONNECT_FAILED: "connection_lost",
}


def with_events(job: Job, attempts: list[Verdict], entries: list[LoggedEvent]) -> Job:
    last, logs_last_saw = entries[-1], job.last_seen
    submitted_at = next((entry.time for entry in entries if entry.event.code == Code.SUBMIT), None)
    starts = [entry.time for entry in entries if entry.event.code == Code.EXECUTE]
    starts += [verdict.attempt.time for verdict in attempts if verdict.ran]
    job = replace(
        job,
        submitted_at=submitted_at,
        queue_wait=max(0, starts[0] - submitted_at) if starts and submitted_at is not None else None,
        first_seen=job.first_seen or entries[0].time,
        last_seen=max(last.time, job.last_seen or 0),
    )
    # There is no event for a match or a claim, so the daemons' logs know better unless this one is later.
    is_outdated = logs_last_saw and (last.time + 10 * SECOND < logs_last_saw or last.event.code == Code.SUBMIT)
    if is_outdated and last.event.code not in (Code.TERMINATED, Code.ABORTED):
        return job
    is_quoted = last.event.code in (Code.ABORTED, Code.HELD) or not attempts
    job = replace(job, state=STATE_AFTER[last.event.code], quotes=job.quotes + (last.quote,) * is_quoted)
    telling = next((entry.event for entry in reversed(entries) if entry.event.code in _CAUSE_OF), None)
    if telling is None:
        return replace(job, detail=job.detail or "it was submitted, and no log here names it")
    cause, is_final = _CAUSE_OF[telling.code], telling.code in (Code.TERMINATED, Code.HELD)
    if job.cause == cause or not (job.cause == "unknown" or is_final):
        return job
    confidence = CERTAIN if is_final else LIKELY if cause == "ok" else POSSIBLE
    clues = tuple(stated_hold(telling.reason, telling.hold_code, telling.subcode)) if telling.code == Code.HELD else ()
    if telling.code == Code.EVICTED:
        clues = tuple(stated_vacate(telling.reason, telling.hold_code, telling.subcode))
        cause = correction_for(cause, clues) or cause
        confidence = LIKELY if reason_for(cause, clues) else confidence
    stage = CAUSES[cause].stage
    return replace(
        job, cause=cause, stage=stage, confidence=confidence, detail=telling.reason, deciding_id=None, clues=clues
    )
