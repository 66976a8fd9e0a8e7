"""Gives every attempt its verdict."""

from bisect import bisect_right
from collections import defaultdict
from operator import attrgetter

from condorlog.basics.times import MINUTE, SECOND
from condorlog.correlate import Attempt, Correlated, Crash, Phase
from condorlog.correlate.accounts import NEGOTIATION, REJECTION, RUN
from condorlog.diagnose.claims import failed_claim
from condorlog.diagnose.idleness import Idleness
from condorlog.diagnose.negotiation import failed_session, match_without_sequel, rejection
from condorlog.diagnose.runs import Run, is_plain_success, job_ran, ruling_on_run
from condorlog.diagnose.verdict import CERTAIN, Ruling, Verdict
from condorlog.model.causes import CAUSES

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


def judge_attempts(correlated: Correlated, idleness: Idleness) -> list[Verdict]:
    warm_up = _warm_up(correlated)
    attempts = [attempt for attempt in correlated.attempts if attempt not in warm_up]
    verdicts = [
        Verdict(number, attempt, "ok", None, CERTAIN, None, (), "", True)
        if is_plain_success(attempt)
        else _judge(number, attempt, idleness)
        for number, attempt in enumerate(attempts)
    ]
    _trace_to_crashes(verdicts, correlated.crashes)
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


def _trace_to_crashes(verdicts: list[Verdict], crashes: list[Crash]) -> None:
    by_daemon: defaultdict[tuple[str, str | None], list[Crash]] = defaultdict(list)
    for crash in crashes:
        by_daemon[crash.daemon, None if crash.daemon == "collector" else crash.host].append(crash)
    for verdict in verdicts if crashes else ():
        if verdict.variant == "policy" or not verdict.cited:
            continue
        time = verdict.evidence[0].time
        hosts = {"startd": verdict.attempt.machine, "schedd": verdict.attempt.schedd, "collector": None}
        for daemon, causes in _FOLLOW_FROM_CRASH_OF.items():
            history = by_daemon.get((daemon, hosts[daemon]), []) if verdict.cause in causes else []
            at = bisect_right(history, time + 2 * SECOND, key=attrgetter("time"))
            if at and time <= (history[at - 1].back_at or time) + _RECOVERY:
                verdict.crash = history[at - 1]
