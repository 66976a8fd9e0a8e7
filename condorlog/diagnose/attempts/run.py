"""An attempt in which a shadow set out to run the job, and whether the job then started."""

from condorlog.basics.times import MINUTE, SECOND
from condorlog.correlate import Account, Attempt
from condorlog.correlate.followers.job_events import LAUNCHES
from condorlog.correlate.followers.starter import NO_LAUNCH
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.results import shadow_exit
from condorlog.events import Event
from condorlog.model.clues import has
from condorlog.model.codes import AFTER_THE_LAUNCH
from condorlog.model.daemons import JOB_EVENTS
from condorlog.model.identifiers import is_transfer_shadow

AT_ONCE = 5 * SECOND
_AFTER_A_START = {"ok", "job_requeued", "removed_by_policy", "black_hole", "evicted", "connection_lost", "claim_lost"}
_BEFORE_A_START = {"activation_refused", "claim_unknown", "shadow_failed", "transfer_queued", "job_deferred"}


class Run:
    """An attempt, with the facts that several rules ask for."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.exit = attempt, shadow_exit(attempt)
        self.schedd, self.shadow, self.startd, self.starter = map(attempt.by, ("schedd", "shadow", "startd", "starter"))
        self.exit_code = self.exit and self.exit.number("exit_code")

    def at_once(self, event: Event) -> bool:
        return not self.attempt.resumed and event.time - self.attempt.time <= AT_ONCE

    def right_after_input(self, event: Event) -> bool:
        """The job is launched once its input is there, so what ends the run at that moment is mostly the launch."""
        arrived = self.shadow.first("transfer_completed")
        return arrived is not None and event.time - arrived.time <= 2 * SECOND

    @property
    def only_stages_files(self) -> bool:
        own = self.schedd or self.shadow
        return not self.attempt.job_id and bool(own) and is_transfer_shadow(own.event(0).get("job_id"))

    @property
    def disconnect(self) -> Event | None:
        """The loss of the starter, if no reconnect made it good."""
        latest = self.shadow.last("starter_lost", "reconnecting", "reconnect_failed", "reconnected")
        if latest is None or latest.kind == "reconnected":
            return None
        return self.shadow.last("starter_lost") or latest


def job_ran(run: Run, ruling: Ruling) -> bool:
    """Whether the job's program started, as far as the logs show."""
    told = run.attempt.by(JOB_EVENTS)
    if told and (run.attempt.is_only_in_event_log or told.has("job_terminated")):
        return _ran_by_its_entries(told, ruling)
    # With Docker, the starter also logs the start of the process that only creates the container.
    not_launched = run.starter.has(*NO_LAUNCH) or has(ruling.clues, "not_launched")
    if run.only_stages_files or (not_launched and ruling.cause != "ok"):
        return False
    if run.starter.has("job_started", "job_exited") or run.shadow.has("job_terminated", "job_ended_without_output"):
        return True
    if run.starter.has("setup_problem", "setup_failed", "launch_failed", "exec_failed", "input_not_transferred"):
        return False
    if ruling.cause in _AFTER_A_START:
        is_seen_whole = run.starter and run.starter.end is not None and not run.starter.resumed
        return not is_seen_whole or run.starter.has("job_launching")
    if ruling.cause in _BEFORE_A_START or has(ruling.clues, "starting"):
        return False
    if ruling.cause == "starter_failed" and not run.startd.has("starter_died") and run.attempt.duration <= MINUTE:
        return False
    got_going = run.shadow.has("run_accepted") or run.startd.has("activated") or not (run.shadow or run.startd)
    if ruling.cause == "job_held":
        return bool(got_going) and not run.shadow.has("transfer_error") and run.attempt.duration > AT_ONCE
    return bool(got_going) and (bool(run.shadow.has("transfer_completed")) or run.attempt.duration > SECOND)


def _ran_by_its_entries(told: Account, ruling: Ruling) -> bool:
    """The entry "Job executing" is written before the launch, so it is there for a launch that fails too."""
    if told.has("job_terminated", "being_requeued", "output_started", "output_arrived"):
        return True
    launch, hold = told.first(*LAUNCHES), told.first("going_on_hold")
    if ruling.cause in _AFTER_A_START or ruling.cause == "unknown":
        return bool(launch) or told.resumed or told.has("usage_updated", "reconnected")
    if told.has("usage_updated") or (hold and hold.number("hold_code") in AFTER_THE_LAUNCH):
        return True
    return launch is not None and told.latest - launch.time > AT_ONCE
