"""Rules for the local and scheduler universes, whose jobs run on the submit host with no claim and no shadow."""

from condorlog.correlate import Attempt
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.attempts.run import Run
from condorlog.diagnose.attempts.run_rules import ruling_on_run
from condorlog.diagnose.results import CERTAIN, LIKELY
from condorlog.model.clues import Clue
from condorlog.model.codes import JOB_FINISHED, ShadowExit


def ruling_on_local_run(attempt: Attempt) -> Ruling:
    """The local starter exits with a shadow's codes."""
    schedd, starter = attempt.by("schedd"), attempt.by("starter")
    if schedd.has("job_held", "held_after_run"):
        return ruling_on_run(Run(attempt))
    if failed := schedd.first("local_starter_not_spawned", "shadow_died"):
        return Ruling("starter_failed", CERTAIN, (failed,), failed.words)
    end = schedd.first("local_job_exited", "scheduler_job_ended")
    if end is None:
        return Ruling("ok", LIKELY, (schedd.event(0),))
    code = end.number("exit_code")
    if code is None or code in JOB_FINISHED:
        return Ruling("ok", CERTAIN, (end,))
    if code in (ShadowExit.KILLED, ShadowExit.SHOULD_REMOVE):
        return Ruling("ok", LIKELY, (end,), "stopped, as by condor_rm", (Clue("stopped"),))
    if code == ShadowExit.SHOULD_REQUEUE and (starter.has("job_started") or not starter):
        return Ruling("job_requeued", LIKELY, (end,), "its starter put it back into the queue")
    problem = starter.first("setup_problem", "fatal_error", "exec_failed", "launch_failed")
    return Ruling("starter_failed", LIKELY, (problem, end), f"the local starter exited with status {code}")
