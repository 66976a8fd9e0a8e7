"""Gives every attempt its verdict."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from condorlog.basics.times import MINUTE, SECOND
from condorlog.correlate import Attempt, Correlated, Crash, Phase
from condorlog.correlate.accounts import NEGOTIATION, REJECTION, RUN
from condorlog.diagnose.attempts.claims import failed_claim
from condorlog.diagnose.attempts.negotiation import failed_session, match_without_sequel, rejection
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.attempts.runs import Run, is_plain_success, job_ran, ruling_on_run
from condorlog.diagnose.idleness import Idleness
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN, JobKey, Verdict
from condorlog.diagnose.sources import JobSources, text_of
from condorlog.model.causes import CAUSES
from condorlog.model.codes import STATE_OF_JOB_STATUS, JobEventCode

_FOLLOW_FROM_CRASH_OF = {
    "startd": {"startd_unreachable", "claim_unknown", "claim_lost", "connection_lost"},
    "schedd": {"schedd_unreachable", "claim_lost", "connection_lost"},
    "collector": {"collector_unreachable", "no_machines"},
}
_RECOVERY = MINUTE  # until the collector has the new daemon's ad


def _held_in_queue(attempt: Attempt) -> Ruling:
    hold = attempt.by("schedd").event(0)
    return Ruling("job_held", CERTAIN, hold.get("reason"), (hold,), stage="match")


_RULE_OF = {
    Phase.NEGOTIATION: failed_session,
    Phase.MATCH: match_without_sequel,
    Phase.REQUEST: failed_claim,
    Phase.CLAIMED: failed_claim,
    Phase.QUEUE: _held_in_queue,
}


def judge_attempts(coverage: Coverage, sources: dict[JobKey, JobSources]) -> list[Verdict]:
    warm_up = _warm_up(coverage.correlated)
    attempts = [attempt for attempt in coverage.correlated.attempts if attempt not in warm_up]
    verdicts = [
        Verdict(number, attempt, "ok", None, CERTAIN, None, (), "", True)
        if is_plain_success(attempt)
        else _judge(number, attempt, coverage.idleness)
        for number, attempt in enumerate(attempts)
    ]
    for corrected in _traced_to_crashes(verdicts, coverage.correlated.crashes):
        verdicts[corrected.id] = corrected
    for corrected in _with_stated_holds(verdicts, sources):
        verdicts[corrected.id] = corrected
    return verdicts


def _judge(number: int, attempt: Attempt, idleness: Idleness) -> Verdict:
    ran = False
    if attempt.phase is RUN:
        run = Run(attempt)
        ruling = ruling_on_run(run)
        ran = job_ran(run, ruling)
    elif attempt.phase is REJECTION:
        ruling = rejection(attempt, idleness.any_idle(attempt.by("negotiator").cycle))
    else:
        ruling = _RULE_OF[attempt.phase](attempt)
    stage = CAUSES[ruling.cause].stage or ruling.stage
    if stage is None and ruling.cause != "ok":
        stage = "execution" if ran else "activation"
    evidence = tuple(filter(None, ruling.evidence))
    if len(evidence) > 1:
        evidence = tuple(dict.fromkeys(evidence))
    return Verdict(
        number, attempt, ruling.cause, stage, ruling.confidence, ruling.detail, evidence, ruling.variant, ran
    )


def _warm_up(correlated: Correlated) -> set[Attempt]:
    """A pool that is starting has no collector and no machines for a few seconds. That is no failure."""
    sessions = (attempt for attempt in correlated.attempts if attempt.phase is NEGOTIATION and not attempt.schedd)
    by_cycle = {attempt.by("negotiator").cycle: attempt for attempt in sessions}
    harmless: set[Attempt] = set()
    streak: list[Attempt] = []
    for cycle in (*correlated.cycles, None):
        if cycle and cycle.warming_up and cycle in by_cycle:
            streak.append(by_cycle[cycle])
        elif streak:
            recovered = cycle is not None and streak[-1].time - streak[0].time <= MINUTE
            harmless.update(streak if recovered or len(streak) <= 2 else ())
            streak = []
    return harmless


def _traced_to_crashes(verdicts: list[Verdict], crashes: list[Crash]) -> Iterator[Verdict]:
    by_daemon: defaultdict[tuple[str, str | None], list[int]] = defaultdict(list)
    for number, crash in enumerate(crashes):
        by_daemon[crash.daemon, None if crash.daemon == "collector" else crash.host].append(number)
    for verdict in verdicts if crashes else ():
        if verdict.variant == "policy" or not verdict.cited:
            continue
        time = verdict.evidence[0].time
        hosts = {"startd": verdict.attempt.machine, "schedd": verdict.attempt.schedd, "collector": None}
        for daemon, causes in _FOLLOW_FROM_CRASH_OF.items():
            history = by_daemon.get((daemon, hosts[daemon]), []) if verdict.cause in causes else []
            at = bisect_right(history, time + 2 * SECOND, key=lambda number: crashes[number].time)
            if at and time <= (crashes[history[at - 1]].back_at or time) + _RECOVERY:
                yield replace(verdict, crash_id=history[at - 1])


def _with_stated_holds(verdicts: list[Verdict], sources: dict[JobKey, JobSources]) -> Iterator[Verdict]:
    """The daemons' logs often lack a hold's reason, and the job's event log and its ad have it."""
    of_job: defaultdict[JobKey, list[int]] = defaultdict(list)
    for verdict in verdicts if sources else ():
        if (key := (verdict.attempt.schedd, verdict.attempt.job_id or "")) in sources:
            of_job[key].append(verdict.id)
    for key, ids in of_job.items():
        for time, event, _ in sources[key].events:
            ended = (verdicts[one] for one in ids if event.code == JobEventCode.HELD and _ended_at(verdicts[one], time))
            if held := next(ended, None):
                stage, detail = held.stage or "execution", event.reason or held.detail
                yield replace(held, cause="job_held", confidence=CERTAIN, variant="", stage=stage, detail=detail)
        last = next((verdicts[one] for one in reversed(ids) if not verdicts[one].is_rejection), None)
        _, ad = sources[key].ad or (None, {})
        if last and last.cause == "job_held" and STATE_OF_JOB_STATUS.get(text_of(ad, "JobStatus") or "") == "held":
            yield replace(last, detail=text_of(ad, "HoldReason") or last.detail)


def _ended_at(verdict: Verdict, time: int) -> bool:
    could_be = verdict.cause in ("job_held", "unknown") or verdict.variant in ("stopped", "untold")
    return could_be and verdict.stage != "match" and abs(verdict.attempt.last_moment - time) <= MINUTE // 4
