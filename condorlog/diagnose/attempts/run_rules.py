"""Rules for attempts in which a shadow set out to run the job.

A failure has consequences that look like other failures: a dead starter is also an eviction and a lost connection.
So the rules are tried in order, and the first thing that went wrong comes before what follows from it.
"""

from collections.abc import Callable

from condorlog.basics.times import MINUTE
from condorlog.basics.words import duration
from condorlog.correlate.followers.shadow import NO_SETUP
from condorlog.correlate.followers.starter import BREAKDOWNS, NO_LAUNCH
from condorlog.correlate.ordinary import HELD_BY_SCHEDD, HELD_BY_SHADOW
from condorlog.diagnose.attempts.refusal import refusal_of
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.attempts.run import AT_ONCE, Run
from condorlog.diagnose.clues import trouble, trouble_in
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, without_prefix
from condorlog.events import Event
from condorlog.model.clues import Clue
from condorlog.model.codes import EVICTED_BY_STARTD, JOB_FINISHED, ShadowExit, StarterExit

_SHADOW_CANNOT_RUN = {
    ShadowExit.DPRINTF_ERROR,
    ShadowExit.NO_MEM,
    ShadowExit.SHADOW_USAGE,
    ShadowExit.BAD_STATUS,
    ShadowExit.EXEC_FAILED,
}
_COMMON_FILES_FAILED = {ShadowExit.CXFER_FAILED_REQUEUE, ShadowExit.CXFER_FAILED_HOLD, ShadowExit.MAPPING_FAILED}


def ruling_on_run(run: Run) -> Ruling:
    ruling = next(filter(None, (rule(run) for rule in _RULES)), None) or _still_well(run)
    if run.exit_code is not None and ruling.cause != "ok":
        ruling.clues += (Clue("shadow_exit", {"code": str(run.exit_code)}),)
    return ruling


def _held(run: Run) -> Ruling | None:
    hold = run.shadow.first(*HELD_BY_SHADOW) or run.schedd.first(*HELD_BY_SCHEDD)
    if not hold and run.exit_code not in (ShadowExit.SHOULD_HOLD, ShadowExit.MISSED_DEFERRAL_TIME):
        return None
    stated = run.shadow.first("going_on_hold") or run.schedd.first("job_held")
    if stated and (reason := stated.get("reason")):
        source = run.shadow.first("job_log_not_opened") if "no_user_log" in stated.phrases else None
        return Ruling("job_held", CERTAIN, (source or stated, hold), reason)
    source = run.shadow.first("directory_missing") or _blames_the_job(run)
    return Ruling("job_held", CERTAIN, (source, hold or run.exit), without_prefix(source) if source else None)


def _blames_the_job(run: Run) -> Event | None:
    """The first line that blames the job's own files, program or use of memory. The schedd rarely says why it holds."""
    own = ("job_file_problem", "program_missing", "exec_failed", "input_not_transferred", "memory_exceeded")
    transfers = [*run.starter.all("transfer_error"), *run.shadow.all("transfer_error")]
    if any("transfer_retried" in one.phrases for one in (*transfers, *run.starter.all("input_not_transferred"))):
        return None
    blames = {"file_not_read", "file_not_written", "url_failed", "input_too_large", "output_too_large"}
    lasting = (one for one in transfers if one.get("hold_code") or one.phrases.keys() & blames)
    policy = run.startd.last("want_hold")
    by_policy = policy if policy and policy.get("value") == "TRUE" else None
    return run.starter.first(*own) or next(lasting, None) or run.starter.first("starter_holding") or by_policy


def _finished(run: Run) -> Ruling | None:
    if run.shadow.has("result_lost"):
        return None
    if run.exit_code in JOB_FINISHED:
        return Ruling("ok", CERTAIN)
    ended = run.shadow.first("job_terminated", "being_requeued")
    is_sure = run.exit and not run.shadow.has("being_requeued")  # a requeue may be one of a loop that the logs cut off
    return Ruling("ok", CERTAIN if is_sure else LIKELY, (ended,)) if ended else None


def _not_activated(run: Run) -> Ruling | None:
    startd, shadow = run.startd, run.shadow
    not_started = run.exit if run.exit_code == ShadowExit.NOT_STARTED and not shadow.has(*NO_SETUP) else None
    told = shadow.first("run_refused", "activation_failed") or not_started
    if stale := startd.first("claim_not_found"):
        return Ruling("claim_unknown", CERTAIN, (stale, told))
    if denied := startd.first("permission_denied"):
        return Ruling("activation_refused", CERTAIN, (denied, told), clues=trouble("not_authorized"))
    if startd.has("activation_check_failed", "activation_refused", "command_ignored") or shadow.has("refusal_analysis"):
        refusal = refusal_of(startd, shadow)
        return Ruling("activation_refused", CERTAIN, (refusal.event, told), clues=refusal.clues)
    if unborn := startd.first("starter_not_spawned"):
        return Ruling("starter_failed", CERTAIN, (unborn, told))
    if refused := shadow.first("run_refused"):
        detail = refused.get("reason") or "the startd said no, and only its log says why"
        return Ruling("activation_refused", CERTAIN if startd else LIKELY, (refused,), detail)
    if failed := shadow.first("activation_failed"):
        how, _ = trouble_in(shadow.all("connect_failed", "denied_by_peer", "error_stack", "activation_failed"))
        return Ruling("activation_refused", LIKELY, (failed,), failed.get("reason"), trouble(how))
    if told and not shadow.has("run_accepted") and not startd.has("activated"):
        return Ruling("activation_refused", LIKELY, (told,), "the shadow says that the job was not started")
    return None


def _no_shadow(run: Run) -> Ruling | None:
    failed = run.schedd.first("program_missing", "shadow_not_created", "shadow_not_started")
    if failed := failed or run.shadow.first(*NO_SETUP):
        return Ruling("shadow_failed", CERTAIN, (failed,), without_prefix(failed))
    if run.exit_code in _SHADOW_CANNOT_RUN:
        return Ruling("shadow_failed", CERTAIN, (run.exit,), f"the shadow exited with status {run.exit_code}")
    if (hung_up := run.startd.first("shadow_hung_up")) and not run.exit:
        return Ruling("shadow_failed", LIKELY, (hung_up,), "the shadow hung up during activation")
    return None


def _common_files(run: Run) -> Ruling | None:
    failed = run.shadow.first("common_files_failed")
    if failed or run.exit_code in _COMMON_FILES_FAILED:
        return Ruling("starter_failed", CERTAIN, (failed, run.exit), clues=(Clue("not_launched"),))
    return None


def _removed(run: Run) -> Ruling | None:
    asked = run.shadow.first("being_removed", "removal_requested") or run.schedd.first("job_removed")
    if not asked and run.exit_code not in (ShadowExit.KILLED, ShadowExit.SHOULD_REMOVE):
        return None
    if asked and run.exit_code == ShadowExit.SHOULD_REQUEUE:
        return Ruling("evicted", LIKELY, (asked, run.exit), clues=(Clue("vacated_from_submit_host"),))
    by_policy = run.shadow.first("being_removed")  # condor_rm only signals the shadow, which then has no reason to log
    if by_policy and "by_user" not in by_policy.phrases:
        return Ruling("removed_by_policy", CERTAIN, (by_policy,), by_policy.get("reason"))
    is_parallel = (run.attempt.submitter or "").startswith("DedicatedScheduler")  # its shadow exits so after condor_rm
    if run.exit_code == ShadowExit.SHOULD_REMOVE and not asked and not is_parallel:
        return Ruling("removed_by_policy", LIKELY, (run.exit,))
    detail = "stopped from the submit host, as by condor_rm"
    return Ruling("ok", LIKELY, (asked or run.exit,), detail, (Clue("stopped"),))


def _fault_of_job(run: Run) -> Ruling | None:
    """What leads to a hold, when the hold itself is not in these logs."""
    if (fault := _blames_the_job(run)) is None:
        return None
    if not run.schedd.has("match_deleted"):  # otherwise the schedd's account is complete, and has no hold
        return Ruling("job_held", LIKELY, (fault,), without_prefix(fault))
    gave_up = run.starter.has("setup_failed", "launch_failed")
    return Ruling("starter_failed", LIKELY, (fault,), without_prefix(fault)) if gave_up else None


def _starter_gave_up(run: Run) -> Ruling | None:
    problem = run.starter.first("setup_problem", *NO_LAUNCH, *BREAKDOWNS)
    is_named = problem is not None and problem.kind != "setup_problem"  # which may hold the job, as a hook's does
    problem = problem or run.starter.first("fatal_error", "stack_dump", "setup_failed", "launch_failed")
    if problem and not (problem.kind == "fatal_error" and (_deserted_before(run, problem) or _eviction(run))):
        # Before 23.8 a starter also dies like this over the job's own files, and only the submit side shows the hold.
        sure = is_named or run.schedd.has("match_deleted")
        detail = problem.get("reason") if problem.kind == "fatal_error" else without_prefix(problem)
        return Ruling(
            "starter_failed", CERTAIN if sure else LIKELY, (problem, run.startd.first("starter_exited")), detail
        )
    if (fatal := run.shadow.first("fatal_error")) and "from_starter" in fatal.phrases:
        return Ruling("starter_failed", CERTAIN if run.exit else LIKELY, (fatal,), fatal.get("reason"))
    return None


def _deserted_before(run: Run, fatal: Event) -> bool:
    """A starter that reports a fatal error loses its shadow too, but afterwards."""
    return any(lost.id < fatal.id for lost in run.starter.all("shadow_lost"))


def _shadow_died(run: Run) -> Ruling | None:
    if fatal := run.shadow.first("fatal_error", "stack_dump", "result_lost"):
        ruling = Ruling("shadow_exception", CERTAIN, (fatal, run.exit), fatal.get("reason") or without_prefix(fatal))
        return None if "starter_unheard" in fatal.phrases else ruling
    killed = run.schedd.first("shadow_died")
    return Ruling("shadow_exception", CERTAIN, (killed,)) if killed else None


def _lease_expired(run: Run) -> Ruling | None:
    expired = run.startd.first("lease_expired", "claim_disowned")
    if expired is None or run.shadow.has("starter_lost", "reconnect_failed"):
        return None
    # With the shadow's account at hand and no disconnect in it, only the startd saw the lease run out.
    return Ruling("claim_lost", CERTAIN if run.shadow else LIKELY, (expired, run.startd.first("connect_failed")))


def _eviction(run: Run) -> Event | None:
    """A slot that preempts its job after the schedd has released the claim is only cleaning up."""
    event = run.startd.first("state_changed", "claim_released", "lease_expired", "claim_disowned", "deactivated")
    return event if event and event.kind == "state_changed" else None


def _evicted(run: Run) -> Ruling | None:
    if told := run.schedd.first("vacate_sent") or run.starter.first("machine_out_of_memory", "thin_pool_full"):
        return Ruling("evicted", CERTAIN, (told,))
    leaving = _eviction(run)
    if leaving is None:
        told = run.starter.first("vacate_reason", "job_exited")
        is_evicted = told and told.number("code") in EVICTED_BY_STARTD and not run.disconnect
        return Ruling("evicted", CERTAIN if run.exit else LIKELY, (told,)) if is_evicted else None
    if run.disconnect and run.disconnect.time < leaving.time - AT_ONCE:
        return None
    why = run.startd.last("eviction_reason") or run.startd.first("startd_stopping", "drain_requested")
    vacated, waited = run.starter.first("vacate_reason"), leaving.time - why.time if why else 0
    clues = (Clue("retired", {"retired_for": duration(waited)}),) * (waited > MINUTE)
    # A job that ends, or is held, in these same seconds is known only to the submit side.
    return Ruling(
        "evicted", CERTAIN if run.exit else LIKELY, (why, leaving), vacated.get("reason") if vacated else None, clues
    )


def _starter_died(run: Run) -> Ruling | None:
    death = run.startd.first("starter_died", "starter_exited")
    is_usual = not death or death.number("exit_code") in (StarterExit.NORMAL, StarterExit.LOST_SHADOW_CONNECTION)
    if not death or is_usual or run.startd.has("lease_expired", "claim_released", "deactivated"):
        return None
    sure = run.schedd.has("match_deleted") or death.kind == "starter_died"
    detail = f"the starter exited with status {death.get('exit_code')}"
    return Ruling("starter_failed", CERTAIN if sure and run.exit else LIKELY, (death,), detail)


def _connection_lost(run: Run) -> Ruling | None:
    lost, failed, fatal = run.disconnect, run.shadow.last("reconnect_failed"), run.shadow.first("fatal_error")
    if lost is None and fatal is None and run.exit_code != ShadowExit.RECONNECT_FAILED:
        if gone := run.startd.first("starting_up", "stack_dump", "fatal_error"):
            return Ruling("connection_lost", LIKELY, (gone,), "the startd died under the job")
        deserted = run.starter.first("shadow_never_returned") or run.startd.first("starter_exited")
        if deserted and deserted.number("exit_code") in (None, StarterExit.LOST_SHADOW_CONNECTION):
            return Ruling("connection_lost", LIKELY, (deserted,), clues=(Clue("starter_deserted"),))
        return None
    if lost and lost.kind == "reconnecting" and not failed and not run.shadow.has("locate_failed"):
        return None  # a new schedd is taking its jobs back
    first_sign, ending = lost or fatal or run.exit, failed.phrases if failed else {}
    gone_at_once = first_sign and run.at_once(first_sign) and not run.shadow.has("transfer_completed")
    is_launch = first_sign and run.right_after_input(first_sign) and "starter_not_found" in ending
    if (is_launch or (gone_at_once and ("starter_not_found" in ending or fatal))) and not run.starter.has(
        "job_started"
    ):
        return Ruling("starter_failed", LIKELY, (first_sign, failed), "the starter vanished as soon as it was started")
    how, _ = trouble_in(run.shadow.all("connect_failed", "locate_failed"))
    # "Not found" is also what a starter that died looks like, which only the StartLog can rule out.
    sure = "lease_ran_out" in ending and how and not gone_at_once
    confidence = POSSIBLE if gone_at_once and not failed and not how else CERTAIN if sure else LIKELY
    detail = (failed and failed.get("reason")) or "it is still disconnected when the log ends"
    return Ruling("connection_lost", confidence, (first_sign, failed), detail, trouble(how))


def _ended_unexplained(run: Run) -> Ruling | None:
    """Only the submit side has anything to say."""
    evicted, transferred = run.shadow.first("being_evicted"), run.shadow.has("transfer_completed")
    if run.exit_code not in (None, ShadowExit.CKPTED, ShadowExit.NO_CKPT_FILE, ShadowExit.SHOULD_REQUEUE):
        return Ruling("shadow_exception", LIKELY, (run.exit,), f"the shadow exited with status {run.exit_code}")
    if not evicted and not run.exit:
        return None
    if run.only_stages_files:  # it stays until the files are no longer needed
        return Ruling("ok", POSSIBLE, (evicted, run.exit))
    if evicted and not transferred and run.at_once(evicted) and not run.starter.has("job_started"):
        confidence = POSSIBLE if run.startd else LIKELY
        return Ruling("starter_failed", confidence, (evicted,), "the run ended before any file was sent")
    # When a job ends, its shadow tells the startd first. A starter that is gone before that has left on its own.
    gone = run.startd.first("starter_exited", "deactivated", "claim_released")
    if gone and gone.kind == "starter_exited" and run.at_once(gone) and not (run.shadow or run.starter):
        return Ruling(
            "starter_failed", LIKELY, (gone, run.exit), "the starter exited at once, and only its log says why"
        )
    is_launch = evicted and run.right_after_input(evicted) and not run.attempt.resumed
    if is_launch and not run.starter.has("job_started"):
        return Ruling("starter_failed", POSSIBLE, (evicted,), "the run ended as soon as its input files had arrived")
    # The startd chose no eviction, so a starter that is told to stop before its job ends is told so by the shadow.
    first_sign, asked = run.starter.first("starter_stopping", "job_exited"), run.startd.first("deactivated")
    if evicted and asked and first_sign and first_sign.kind == "starter_stopping":
        return Ruling("evicted", LIKELY, (evicted, asked), clues=(Clue("ended_by_shadow"),))
    if evicted or run.schedd.has("released_by_startd") or run.exit_code != ShadowExit.SHOULD_REQUEUE:
        detail = "no log says why" if run.startd and run.starter else "only the machine's logs say why"
        return Ruling("evicted", POSSIBLE, (evicted, run.exit), detail)
    detail = "the run ended early, and the job went back to the queue"
    return Ruling("unknown", POSSIBLE, (run.exit,), detail, stage="execution" if transferred else "activation")


def _still_well(run: Run) -> Ruling:
    if started := run.starter.first("job_started", "job_exited"):
        return Ruling("ok", LIKELY, (started,))
    accepted = run.startd.first("activated")
    accepted = accepted or run.shadow.first("run_accepted", "reconnected", "reconnecting", "transfer_completed")
    launch_unseen = run.starter and not run.starter.resumed and not run.starter.has("job_launching")
    if accepted and not launch_unseen:
        return Ruling("ok", LIKELY, (accepted,))
    if run.attempt.end is not None and (left := run.starter.first("job_launching", "starter_finished")):
        return Ruling("ok", POSSIBLE, (left,))
    only_the_schedd = run.schedd and not (run.starter or run.startd or run.shadow)
    if only_the_schedd and run.schedd.stream.end - run.schedd.time > MINUTE:
        return Ruling("ok", POSSIBLE, (run.schedd.event(0),))
    detail, lacks_input = "the logs end in the middle of the start", not run.shadow.has("transfer_completed")
    if run.schedd and run.shadow and lacks_input and (waited := run.schedd.stream.end - run.attempt.time) > MINUTE:
        detail = f"its input files had not arrived after {duration(waited)}"
    return Ruling("unknown", POSSIBLE, (run.attempt.events[-1],), detail, (Clue("starting"),), "activation")


_RULES: list[Callable[[Run], Ruling | None]] = [
    _held,
    _finished,
    _not_activated,
    _no_shadow,
    _common_files,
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
