"""Rules for attempts in which a shadow set out to run the job.

A failure has consequences that look like other failures: a dead starter is also an eviction and a lost connection.
So the rules are tried in order, and the first thing that went wrong comes before what follows from it.
"""

from collections.abc import Callable
from functools import lru_cache

from condorlog.basics.times import MINUTE, SECOND
from condorlog.basics.words import duration
from condorlog.correlate import Attempt
from condorlog.diagnose.attempts.claims import lease_ruling
from condorlog.diagnose.attempts.holds import fault_of_job, hold_reason
from condorlog.diagnose.attempts.network import denial, trouble_in
from condorlog.diagnose.attempts.refusal import refusal_of
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, shadow_exit, without_prefix
from condorlog.events import Event

FINISHED = (100, 103, 115)
STOPPED_BY_OWNER = (102, 113)
_AT_ONCE = 5 * SECOND
_HELD_BY_SHADOW = ("going_on_hold", "directory_missing")
_HELD_BY_SCHEDD = ("held_after_run", "job_held")
_SUCCESS = Ruling("ok", CERTAIN)
_SHADOW_FAILURES = {
    44: "the shadow could not write its log",
    105: "there was no memory for a shadow",
    106: "the shadow was given bad arguments",
    109: "the shadow found a bad job status",
    110: "the shadow could not be executed",
}


class Run:
    """An attempt, with the facts that several rules ask for."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.schedd, self.shadow, self.startd, self.starter = (
            attempt.by("schedd"),
            attempt.by("shadow"),
            attempt.by("startd"),
            attempt.by("starter"),
        )
        self.exit_code = self.schedd.exit_code
        if self.exit_code is None and (told := self.exit):
            self.exit_code = told.number("exit_code")

    @property
    def exit(self) -> Event | None:
        return shadow_exit(self.attempt)

    def at_once(self, event: Event) -> bool:
        return not self.attempt.resumed and event.time - self.attempt.time <= _AT_ONCE

    @property
    def disconnect(self) -> Event | None:
        """The loss of the starter, if no reconnect made it good."""
        latest = self.shadow.last("starter_lost", "reconnecting", "reconnect_failed", "reconnected")
        if latest is None or latest.kind == "reconnected":
            return None
        return self.shadow.last("starter_lost") or latest


def is_plain_success(attempt: Attempt) -> bool:
    """What `_finished` would find, for the nine runs in ten that are not worth trying the rules on."""
    return attempt.by("schedd").exit_code in FINISHED and _tell_of_success(
        attempt.by("schedd").kinds, attempt.by("shadow").kinds
    )


@lru_cache(maxsize=1000)
def _tell_of_success(by_schedd: tuple[str | None, ...], by_shadow: tuple[str | None, ...]) -> bool:
    doubts = {*_HELD_BY_SHADOW, *_HELD_BY_SCHEDD, "result_lost"}
    return "job_terminated" in by_shadow and doubts.isdisjoint((*by_schedd, *by_shadow))


def ruling_on_run(run: Run) -> Ruling:
    for rule in _RULES:
        if ruling := rule(run):
            return ruling
    return _still_well(run)


def _held(run: Run) -> Ruling | None:
    hold = run.shadow.first(*_HELD_BY_SHADOW) or run.schedd.first(*_HELD_BY_SCHEDD)
    if not hold and run.exit_code not in (112, 114):
        return None
    reason, source = hold_reason(run.attempt)
    return Ruling("job_held", CERTAIN, reason, (source, hold or run.exit))


def _finished(run: Run) -> Ruling | None:
    if run.shadow.has("result_lost"):
        return None
    if run.exit_code in FINISHED:
        return _SUCCESS
    ended = run.shadow.first("job_terminated", "being_requeued")
    return Ruling("ok", CERTAIN if run.exit else LIKELY, None, (ended,)) if ended else None


def _not_activated(run: Run) -> Ruling | None:
    startd, shadow = run.startd, run.shadow
    told = shadow.first("run_refused", "activation_failed") or (run.exit if run.exit_code == 108 else None)
    if stale := startd.first("claim_not_found"):
        return Ruling("claim_unknown", CERTAIN, "the claim was gone when the shadow came", (stale, told))
    if denied := startd.first("permission_denied"):
        return Ruling("activation_refused", CERTAIN, denial(denied), (denied, told), "authorization")
    if startd.first("activation_check_failed", "activation_refused", "command_ignored") or shadow.first(
        "refusal_analysis"
    ):
        refusal = refusal_of(startd, shadow)
        return Ruling("activation_refused", CERTAIN, refusal.summary, (refusal.event, told), refusal.whose)
    if unborn := startd.first("starter_not_spawned"):
        return Ruling("starter_failed", CERTAIN, without_prefix(unborn), (unborn, told), "spawn")
    if refused := shadow.first("run_refused"):
        return Ruling(
            "activation_refused",
            CERTAIN if startd else LIKELY,
            refused.get("reason") or "the startd said no, and only its log says why",
            (refused,),
            "untold",
        )
    if failed := shadow.first("activation_failed"):
        trouble = trouble_in(shadow.all("connect_failed", "denied_by_peer", "activation_failed"))
        detail = f"the shadow {trouble.phrase}" if trouble else failed.get("reason")
        return Ruling("activation_refused", LIKELY, detail, (failed,), trouble.variant if trouble else "untold")
    if told and not shadow.first("run_accepted") and not startd.first("activated"):
        return Ruling("activation_refused", LIKELY, "the shadow says that the job was not started", (told,), "untold")
    return None


def _no_shadow(run: Run) -> Ruling | None:
    if unborn := run.schedd.first("program_missing", "shadow_not_created", "shadow_not_started"):
        return Ruling("shadow_failed", CERTAIN, without_prefix(unborn), (unborn,), "spawn")
    if failed := run.shadow.first("shadow_setup_failed"):
        return Ruling("shadow_failed", CERTAIN, without_prefix(failed), (failed,))
    if run.exit_code in _SHADOW_FAILURES:
        return Ruling("shadow_failed", CERTAIN, _SHADOW_FAILURES[run.exit_code], (run.exit,))
    if (hung_up := run.startd.first("shadow_hung_up")) and not run.exit:
        return Ruling("shadow_failed", LIKELY, "the shadow hung up during activation", (hung_up,))
    return None


def _removed(run: Run) -> Ruling | None:
    asked = run.shadow.first("being_removed", "removal_requested") or run.schedd.first("job_removed")
    if not asked and run.exit_code not in STOPPED_BY_OWNER:
        return None
    if asked and run.exit_code == 107:
        return Ruling("evicted", LIKELY, "it was vacated from the submit host", (asked, run.exit), "vacated")
    return Ruling("ok", LIKELY, "stopped from the submit host, as by condor_rm", (asked or run.exit,), "stopped")


def _fault_of_job(run: Run) -> Ruling | None:
    """What leads to a hold, when the hold itself is not in these logs."""
    fault = fault_of_job(run.attempt)
    if fault is None:
        return None
    if run.schedd.first("match_deleted"):  # the schedd's account is complete, and has no hold
        return (
            Ruling("starter_failed", LIKELY, hold_reason(run.attempt)[0], (fault,), "setup")
            if run.starter.first("setup_failed", "launch_failed")
            else None
        )
    return Ruling("job_held", LIKELY, hold_reason(run.attempt)[0], (fault,))


def _starter_gave_up(run: Run) -> Ruling | None:
    fatal = run.shadow.first("fatal_error")
    problem = run.starter.first("setup_problem") or run.starter.first(
        "fatal_error", "stack_dump", "setup_failed", "launch_failed"
    )
    if problem and not (problem.kind == "fatal_error" and (run.starter.first("shadow_lost") or _eviction(run))):
        # Before 23.8 a starter also dies like this over the job's own files, and only the submit side shows the hold.
        sure = problem.kind == "setup_problem" or run.schedd.first("match_deleted")
        detail = problem.get("reason") if problem.kind == "fatal_error" else without_prefix(problem)
        return Ruling(
            "starter_failed",
            CERTAIN if sure else LIKELY,
            detail,
            (problem, run.startd.first("starter_exited")),
            "setup",
        )
    if fatal and (fatal.get("reason") or "").startswith("Error from"):
        return Ruling("starter_failed", CERTAIN if run.exit else LIKELY, fatal.get("reason"), (fatal,), "setup")
    return None


def _shadow_died(run: Run) -> Ruling | None:
    fatal = run.shadow.first("fatal_error", "stack_dump", "result_lost")
    if fatal and (fatal.get("reason") or "").startswith("Can no longer talk"):
        return None
    if fatal:
        return Ruling("shadow_exception", CERTAIN, fatal.get("reason") or without_prefix(fatal), (fatal, run.exit))
    if killed := run.schedd.first("shadow_died"):
        return Ruling("shadow_exception", CERTAIN, f"the shadow died: {killed.get('reason')}", (killed,), "signal")
    return None


def _lease_expired(run: Run) -> Ruling | None:
    expired = run.startd.first("lease_expired", "claim_disowned")
    if expired is None or run.shadow.first("starter_lost", "reconnect_failed"):
        return None
    # With the shadow's account at hand and no disconnect in it, only the startd saw the lease run out.
    return lease_ruling(run.startd, expired, CERTAIN if run.shadow else LIKELY)


def _eviction(run: Run) -> Event | None:
    """A slot that turns out its job on the schedd's word is only clearing up."""
    event = run.startd.first("state_changed", "claim_released", "lease_expired", "claim_disowned", "deactivated")
    return event if event and event.kind == "state_changed" else None


def _evicted(run: Run) -> Ruling | None:
    if sent := run.schedd.first("vacate_sent"):
        return Ruling("evicted", CERTAIN, "the schedd told the startd to vacate it", (sent,), "vacated")
    if squeezed := run.starter.first("machine_out_of_memory"):
        return Ruling("evicted", CERTAIN, "the machine ran out of memory", (squeezed,), "memory")
    leaving = _eviction(run)
    if leaving is None or (run.disconnect and run.disconnect.time < leaving.time - _AT_ONCE):
        return None
    reason = run.startd.last("eviction_reason") or run.startd.first("startd_stopping", "drain_requested")
    words = reason.words if reason else ""
    variant = next(
        (name for name in ("PREEMPT", "rank", "priority", "VACATE", "shutdown", "drain") if name in words), ""
    )
    told = {"shutdown": "the startd was told to stop", "drain": "the machine is being drained"}.get(variant)
    vacated = run.starter.first("vacate_reason")
    detail = told or (without_prefix(reason) if reason else vacated.get("reason") if vacated else None)
    if reason and leaving.time - reason.time > MINUTE:
        detail, variant = (
            f"{detail}, and the job retired for {duration(leaving.time - reason.time)} before it had to go",
            "retired",
        )
    # A job that ends, or is held, in these same seconds is known only to the submit side.
    return Ruling("evicted", CERTAIN if run.exit else LIKELY, detail, (reason, leaving), variant.lower())


def _starter_died(run: Run) -> Ruling | None:
    death = run.startd.first("starter_died", "starter_exited")
    if (
        death is None
        or death.number("exit_code") in (0, 2)
        or run.startd.first("lease_expired", "claim_released", "deactivated")
    ):
        return None
    sure = run.schedd.first("match_deleted") or death.kind == "starter_died"
    variant = "signal" if death.kind == "starter_died" else "untold"
    return Ruling("starter_failed", CERTAIN if sure and run.exit else LIKELY, without_prefix(death), (death,), variant)


def _connection_lost(run: Run) -> Ruling | None:
    lost, failed = run.disconnect, run.shadow.last("reconnect_failed")
    fatal = run.shadow.first("fatal_error")
    if lost is None and fatal is None and run.exit_code != 116:
        gone = run.startd.first("starting_up", "stack_dump", "fatal_error")
        if gone:
            return Ruling("connection_lost", LIKELY, "the startd died under the job", (gone,), "startd_died")
        deserted = run.starter.first("shadow_never_returned") or run.startd.first("starter_exited")
        if deserted and deserted.number("exit_code") in (None, 2):
            return Ruling("connection_lost", LIKELY, "the starter lost its shadow for a whole lease", (deserted,))
        return None
    if lost and lost.kind == "reconnecting" and not failed and not run.shadow.first("locate_failed"):
        return None  # a new schedd is taking its jobs back
    reason = (failed and failed.get("reason")) or ""
    first_sign = lost or fatal or run.exit
    gone_at_once = first_sign and run.at_once(first_sign) and not run.shadow.first("transfer_completed")
    if gone_at_once and not run.starter.first("job_started") and ("not found" in reason or fatal):
        return Ruling(
            "starter_failed", LIKELY, "the starter vanished as soon as it was started", (first_sign, failed), "untold"
        )
    trouble = trouble_in(run.shadow.all("connect_failed", "locate_failed"))
    detail = reason or "still disconnected when the log ends"
    detail += f"; the shadow {trouble.phrase}" if trouble else ""
    # "Not found" is also what a starter that died looks like, which only the StartLog can rule out.
    sure = "too long" in reason and trouble is not None and not gone_at_once
    confidence = POSSIBLE if gone_at_once and not failed and not trouble else CERTAIN if sure else LIKELY
    return Ruling("connection_lost", confidence, detail, (first_sign, failed), trouble.variant if trouble else "")


def _ended_unexplained(run: Run) -> Ruling | None:
    """Only the submit side has anything to say."""
    evicted = run.shadow.first("being_evicted")
    if run.exit_code is not None and run.exit_code not in (101, 107):
        return Ruling(
            "shadow_exception", LIKELY, f"the shadow exited with status {run.exit_code}", (run.exit,), "untold"
        )
    if not evicted and not run.exit:
        return None
    transferred = run.shadow.first("transfer_completed")
    if evicted and not transferred and run.at_once(evicted) and not run.starter.first("job_started"):
        return Ruling(
            "starter_failed",
            POSSIBLE if run.startd else LIKELY,
            "the run ended before any file was sent",
            (evicted,),
            "untold",
        )
    if evicted or run.schedd.first("released_by_startd") or run.exit_code == 101:
        return Ruling(
            "evicted",
            POSSIBLE,
            "the run was cut short, and only the machine's logs say why",
            (evicted, run.exit),
            "untold",
        )
    stage = "execution" if transferred else "activation"
    return Ruling(
        "unknown",
        POSSIBLE,
        "the run ended early, and the job went back to the queue",
        (evicted or run.exit,),
        stage=stage,
    )


def _still_well(run: Run) -> Ruling:
    if started := run.starter.first("job_started", "job_exited"):
        return Ruling("ok", LIKELY, None, (started,))
    accepted = run.startd.first("activated") or run.shadow.first(
        "run_accepted", "reconnected", "reconnecting", "transfer_completed"
    )
    launch_unseen = run.starter and not run.starter.resumed and not run.starter.first("job_launching")
    if accepted and not launch_unseen:
        return Ruling("ok", LIKELY, None, (accepted,))
    if run.attempt.end is not None and (left := run.starter.first("job_launching", "starter_finished")):
        return Ruling("ok", POSSIBLE, None, (left,))
    if (
        run.schedd
        and not run.starter
        and not run.startd
        and not run.shadow
        and run.schedd.stream.end - run.schedd.time > MINUTE
    ):
        return Ruling("ok", POSSIBLE, None, (run.schedd.events[0],))
    return Ruling(
        "unknown",
        POSSIBLE,
        "it was being started when the logs end",
        (run.attempt.events[-1],),
        "starting",
        "activation",
    )


_RULES: list[Callable[[Run], Ruling | None]] = [
    _held,
    _finished,
    _not_activated,
    _no_shadow,
    _removed,
    _fault_of_job,
    _starter_gave_up,
    _shadow_died,
    _lease_expired,
    _evicted,
    _starter_died,
    _connection_lost,
    _ended_unexplained,
]


def job_ran(run: Run, ruling: Ruling) -> bool:
    """Whether the job's program started, as far as the logs show."""
    if run.starter.has("job_started", "job_exited") or run.shadow.has("job_terminated", "job_ended_without_output"):
        return True
    if run.starter.first("setup_failed", "launch_failed", "exec_failed", "input_not_transferred"):
        return False
    if ruling.cause in ("ok", "evicted", "connection_lost", "claim_lost"):
        return not (
            run.starter
            and run.starter.end is not None
            and not run.starter.resumed
            and not run.starter.first("job_launching")
        )
    if ruling.cause in ("activation_refused", "claim_unknown", "shadow_failed") or ruling.variant == "starting":
        return False
    if ruling.cause == "starter_failed" and ruling.variant != "signal" and _lasted(run) <= MINUTE:
        return False
    got_going = run.shadow.first("run_accepted") or run.startd.first("activated") or not (run.shadow or run.startd)
    if ruling.cause == "job_held":
        return bool(got_going) and not run.shadow.first("transfer_error") and _lasted(run) > _AT_ONCE
    return bool(got_going) and (bool(run.shadow.first("transfer_completed")) or _lasted(run) > SECOND)


def _lasted(run: Run) -> int:
    return run.attempt.last_moment - run.attempt.time
