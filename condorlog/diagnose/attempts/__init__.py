"""Gives every attempt its verdict."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, compress

import numpy as np
from msgspec.structs import replace

from condorlog.basics.times import MINUTE, SECOND
from condorlog.correlate import Attempt, Correlated, Crash, Phase
from condorlog.correlate.accounts import MATCH, NEGOTIATION, REJECTION, RUN
from condorlog.correlate.ordinary import ended_well
from condorlog.diagnose.attempts.black_holes import black_holes
from condorlog.diagnose.attempts.claims import failed_claim, vanished_machines
from condorlog.diagnose.attempts.event_rules import ruling_on_entries
from condorlog.diagnose.attempts.local import ruling_on_local_run
from condorlog.diagnose.attempts.negotiation import (
    failed_session,
    match_without_sequel,
    rejection,
    sessions_for_stale_ads,
)
from condorlog.diagnose.attempts.reasoning import Reasoner
from condorlog.diagnose.attempts.repeats import borrowed_reasons, requeue_loops, tries_in_loops
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.attempts.run import Run
from condorlog.diagnose.attempts.run_rules import ruling_on_run
from condorlog.diagnose.attempts.stated import stated_rulings
from condorlog.diagnose.attempts.waits import suspended_runs, transfer_queues
from condorlog.diagnose.ordinary import Ordinary, Verdicts
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN, JobKey, Verdict
from condorlog.diagnose.sources import JobSources
from condorlog.model.causes import CAUSES
from condorlog.model.clues import has
from condorlog.model.daemons import JOB_EVENTS

_RECOVERY = MINUTE  # until the collector has the new daemon's ad


def _stopped_in_queue(attempt: Attempt) -> Ruling:
    line = attempt.by("schedd").event(0)
    cause = "removed_by_policy" if line.kind == "job_removed" else "job_held"
    return Ruling(cause, CERTAIN, (line,), line.get("reason"), stage="match")


_RULE_OF = {
    Phase.REQUEST: failed_claim,
    Phase.CLAIMED: failed_claim,
    Phase.QUEUE: _stopped_in_queue,
}


def judge_attempts(coverage: Coverage, sources: dict[JobKey, JobSources]) -> Verdicts:
    attempts, ordinary = _numbered(coverage)
    told = attempts.values() if coverage.aligned.event_streams else ()
    last_told = set({(one.schedd, one.job_id): one for one in told if one.by(JOB_EVENTS)}.values())
    rulings = {
        number: _ruling(one, coverage, one in last_told) for number, one in attempts.items() if not _ended_well(one)
    }
    good = {number: one for number, one in attempts.items() if number not in rulings or rulings[number].cause == "ok"}
    reasoner, place = Reasoner(coverage, good, ordinary), {number: at for at, number in enumerate(attempts)}
    verdicts = [
        reasoner.verdict(number, one, rulings[number])
        if number in rulings
        else Verdict(number, one, "ok", None, CERTAIN, True)
        for number, one in attempts.items()
    ]
    # Each of these is a generator, and so sees what those before it have revised.
    revisions = (
        stated_rulings(verdicts, sources),
        vanished_machines(verdicts, ordinary),
        requeue_loops(verdicts),
        black_holes(coverage, verdicts, ordinary),
        transfer_queues(coverage, verdicts),
        suspended_runs(coverage, verdicts),
    )
    for verdict, ruling in chain(*revisions):
        verdicts[place[verdict.id]] = reasoner.verdict(verdict.id, verdict.attempt, ruling)
    traced = _traced_to_crashes(verdicts, coverage.correlated.crashes)
    for verdict in chain(traced, borrowed_reasons(verdicts), tries_in_loops(verdicts, ordinary)):
        verdicts[place[verdict.id]] = verdict
    return Verdicts(verdicts, np.arange(len(ordinary.runs)), ordinary)


def _numbered(coverage: Coverage) -> tuple[dict[int, Attempt], Ordinary]:
    """IDs count through the attempts and the ordinary runs together, in order of time."""
    correlated = coverage.correlated
    harmless = _warm_up(correlated) | set(sessions_for_stale_ads(coverage))
    is_kept = [attempt not in harmless for attempt in correlated.attempts]
    n_runs_before, runs = correlated.n_runs_before[np.array(is_kept, bool)], np.arange(len(correlated.runs))
    ids = (n_runs_before + np.arange(len(n_runs_before))).tolist()
    ordinary = Ordinary(correlated.runs, runs + n_runs_before.searchsorted(runs, "right"))
    return dict(zip(ids, compress(correlated.attempts, is_kept), strict=True)), ordinary


def _ended_well(attempt: Attempt) -> bool:
    return ended_well(attempt.by("schedd").exit_code, attempt.by("schedd").kinds, attempt.by("shadow").kinds)


def _ruling(attempt: Attempt, coverage: Coverage, is_last_told: bool) -> Ruling:
    if not attempt.by(JOB_EVENTS):
        return _by_daemons(attempt, coverage)
    by_daemons = None if attempt.is_only_in_event_log else _by_daemons(attempt, coverage)
    return ruling_on_entries(attempt, is_last_told, by_daemons)


def _by_daemons(attempt: Attempt, coverage: Coverage) -> Ruling:
    if attempt.phase is RUN:
        return ruling_on_local_run(attempt) if attempt.is_local else ruling_on_run(Run(attempt))
    if attempt.phase is NEGOTIATION:
        return failed_session(attempt, coverage)
    if attempt.phase is REJECTION:
        return rejection(attempt, coverage.idleness.any_idle(attempt.by("negotiator").cycle))
    return match_without_sequel(attempt, coverage) if attempt.phase is MATCH else _RULE_OF[attempt.phase](attempt)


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
