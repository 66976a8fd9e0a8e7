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
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import clues_in, is_telling, stated_hold
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN, JobKey, Verdict
from condorlog.diagnose.sources import JobSources, hold_in, text_of
from condorlog.model.causes import CAUSES
from condorlog.model.clues import Clue, has
from condorlog.model.codes import STATE_OF_JOB_STATUS, JobEventCode

_RECOVERY = MINUTE  # until the collector has the new daemon's ad


def _held_in_queue(attempt: Attempt) -> Ruling:
    hold = attempt.by("schedd").event(0)
    return Ruling("job_held", CERTAIN, (hold,), hold.get("reason"), stage="match")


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
        Verdict(number, attempt, "ok", None, CERTAIN, True)
        if is_plain_success(attempt)
        else _judge(number, attempt, coverage)
        for number, attempt in enumerate(attempts)
    ]
    for corrected in _traced_to_crashes(verdicts, coverage.correlated.crashes):
        verdicts[corrected.id] = corrected
    for corrected in _with_stated_holds(verdicts, sources):
        verdicts[corrected.id] = _with_reason(coverage, corrected)
    return verdicts


def _judge(number: int, attempt: Attempt, coverage: Coverage) -> Verdict:
    ran = False
    if attempt.phase is RUN:
        run = Run(attempt)
        ruling = ruling_on_run(run)
        ran = job_ran(run, ruling)
    elif attempt.phase is REJECTION:
        ruling = rejection(attempt, coverage.idleness.any_idle(attempt.by("negotiator").cycle))
    else:
        ruling = _RULE_OF[attempt.phase](attempt)
    stage = CAUSES[ruling.cause].stage or ruling.stage
    if stage is None and ruling.cause != "ok":
        stage = "execution" if ran else "activation"
    evidence = tuple(dict.fromkeys(filter(None, ruling.evidence)))
    verdict = Verdict(
        number, attempt, ruling.cause, stage, ruling.confidence, ran, evidence, None, ruling.detail, ruling.clues
    )
    if ruling.cause == "ok" or (
        ruling.cause == "no_match" and len(attempt.accounts) == len(attempt.by("negotiator").kinds) == 1
    ):  # these need no reason
        return verdict
    lines = [
        one.event(at) for one in attempt.accounts.values() for at, kind in enumerate(one.kinds) if is_telling(kind)
    ]
    clues = *ruling.clues, *clues_in(dict.fromkeys([*evidence, *lines])), *_circumstances(coverage, verdict)
    return _with_reason(coverage, replace(verdict, clues=clues))


def _circumstances(coverage: Coverage, verdict: Verdict) -> Iterator[Clue]:
    """What the logs of the host that could not be reached show of that time."""
    attempt = verdict.attempt
    if verdict.cause == "startd_unreachable":
        if any(stream.covers(attempt.time) for stream in coverage.streams("startd", attempt.machine)):
            yield Clue("startd_was_running")
    elif verdict.cause == "connection_lost":
        own = [stream for daemon in ("startd", "master") for stream in coverage.streams(daemon, attempt.machine)]
        if own and all(stream.end <= verdict.time for stream in own):
            yield Clue("logs_stopped")
    elif verdict.cause == "schedd_unreachable":
        logs = (log for stream in coverage.streams("schedd", attempt.schedd) for log in stream.logs)
        if any("negotiator_command_unexpected" in log.kinds for log in logs):
            yield Clue("command_was_unexpected")


def _with_reason(coverage: Coverage, verdict: Verdict) -> Verdict:
    case = Case.of_verdict(coverage, verdict)
    return replace(verdict, reason=case.reason_name, detail=case.says or verdict.detail)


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
        if not verdict.cited or has(verdict.clues, "startd_chose_to"):
            continue
        time = verdict.evidence[0].time
        hosts = {"startd": verdict.attempt.machine, "schedd": verdict.attempt.schedd, "collector": None}
        for daemon in CAUSES[verdict.cause].follows_crash_of:
            history = by_daemon.get((daemon, hosts[daemon]), [])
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
                clues = *stated_hold(event.reason, event.hold_code), *(held.clues if held.cause == "job_held" else ())
                yield replace(held, cause="job_held", confidence=CERTAIN, stage=stage, detail=detail, clues=clues)
        last = next((verdicts[one] for one in reversed(ids) if not verdicts[one].is_rejection), None)
        _, ad = sources[key].ad or (None, {})
        if last and last.cause == "job_held" and STATE_OF_JOB_STATUS.get(text_of(ad, "JobStatus") or "") == "held":
            yield replace(last, detail=text_of(ad, "HoldReason") or last.detail, clues=(*hold_in(ad), *last.clues))


def _ended_at(verdict: Verdict, time: int) -> bool:
    could_be = (
        verdict.cause == "job_held" or has(verdict.clues, "stopped") or (verdict.cause != "ok" and not verdict.reason)
    )
    return could_be and verdict.stage != "match" and abs(verdict.attempt.last_moment - time) <= MINUTE // 4
