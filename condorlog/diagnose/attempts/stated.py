"""The daemons' logs often lack the reason for a hold or an eviction. The job's event log and its ad state it."""

from collections import defaultdict
from collections.abc import Iterator

from condorlog.basics.times import SECOND
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.clues import stated_hold, stated_vacate
from condorlog.diagnose.printouts import hold_in, text_of
from condorlog.diagnose.results import CERTAIN, LIKELY, JobKey, Verdict
from condorlog.diagnose.sources import JobSources
from condorlog.model.clues import has
from condorlog.model.codes import EVICTED_BY_STARTD, STATE_OF_JOB_STATUS, JobEventCode
from condorlog.reasons import is_specific
from condorlog_parsers.job_events import JobEvent


def stated_rulings(verdicts: list[Verdict], sources: dict[JobKey, JobSources]) -> Iterator[tuple[Verdict, Ruling]]:
    tries: defaultdict[JobKey, list[Verdict]] = defaultdict(list)
    for verdict in verdicts if sources else ():
        if (key := (verdict.attempt.schedd, verdict.attempt.job_id or "")) in sources and not verdict.is_rejection:
            tries[key].append(verdict)
    for key, own in tries.items():
        for time, event, _ in sources[key].events:
            near = min(own, key=lambda verdict: abs(verdict.attempt.last_moment - time))
            if abs(near.attempt.last_moment - time) <= 15 * SECOND and (ruling := _ruling(near, event)):
                yield near, ruling
        last, (_, ad) = own[-1], sources[key].ad or (None, {})
        if last.cause == "job_held" and STATE_OF_JOB_STATUS.get(text_of(ad, "JobStatus") or "") == "held":
            detail = text_of(ad, "HoldReason") or last.detail
            yield last, Ruling("job_held", last.confidence, last.cited, detail, tuple(hold_in(ad)), last.stage)


def _ruling(verdict: Verdict, event: JobEvent) -> Ruling | None:
    """For the attempt that the event put an end to."""
    is_unexplained = verdict.cause != "ok" and not is_specific(verdict.reason) and verdict.stage != "match"
    detail = event.reason or verdict.detail
    if event.code == JobEventCode.HELD and (
        is_unexplained or verdict.cause == "job_held" or has(verdict.clues, "stopped")
    ):
        clues = tuple(stated_hold(event.reason, event.hold_code, event.subcode))
        return Ruling("job_held", CERTAIN, verdict.cited, detail, clues, verdict.stage or "execution")
    if event.code == JobEventCode.EVICTED and is_unexplained and (event.reason or event.hold_code):
        is_guess = verdict.cause == "starter_failed" and not verdict.attempt.by("starter")
        cause = (
            "evicted"
            if verdict.cause == "unknown" or (is_guess and event.hold_code in EVICTED_BY_STARTD)
            else verdict.cause
        )
        clues = tuple(stated_vacate(event.reason, event.hold_code, event.subcode))
        return Ruling(cause, max(verdict.confidence, LIKELY), verdict.cited, detail, clues)
    return None
