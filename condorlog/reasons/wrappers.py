"""A site's own programs fail: the job wrapper, or a hook that prepares the job."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, LAST, Reason
from condorlog.reasons.starters import NOT_RUN, THEN_RELEASE, UNTOLD
from condorlog_parsers.samples import EP

_WRAPPER = c.settings("startd", "USER_JOB_WRAPPER")
_HOOKS = c.settings("startd", "STARTER_JOB_HOOK_KEYWORD", "STARTER_DEFAULT_JOB_HOOK_KEYWORD")
_SHADOW_HOOKS = c.settings("schedd", "SHADOW_JOB_HOOK_KEYWORD")
_EXITED, _SAID = said("hook_exited"), said("hook_said")
_OF_SHADOW = said("of_shadow_hook")


def _five_fail_on_ep1() -> s.Sample:
    lines = []
    for job in range(7):
        machine, address, status = ("ep1", EP, 1) if job < 5 else ("ep2", "<192.0.2.13:9618>", 0)
        prefix = f"(1.{job}) ({20 + job}):"
        lines += [f"+{10 * job} {prefix} Request to run on slot1@{machine}.example.org {address} was ACCEPTED",
                  f"+{10 * job + 1} {prefix} Job 1.{job} terminated: exited with status {status}"]  # fmt: skip
    return s.log("ShadowLog", *lines)


def _wrapped() -> s.Sample:
    run = ("** condor_starter (CONDOR_STARTER) STARTING UP", f"DaemonCore: command socket at {EP}",
           "Job 1.JOB set to execute immediately", "Using wrapper /opt/site/wrapper to exec /bin/sleep 20",
           "Process exited, pid=30, status=1", "**** condor_starter (condor_STARTER) pid 27 EXITING WITH STATUS 0")  # fmt: skip
    lines = (f"+{10 * job} {line.replace('JOB', str(job))}" for job in range(5) for line in run)
    return s.log("StarterLog.slot1", *lines)


REASONS = [
    Reason("wrapper_missing", NOT_RUN, ADMIN,
        when=said("wrapper_unusable"),
        says="the machine's job wrapper {path} is missing or not executable",
        steps=[Step("Put the wrapper back, and make it executable for all users. Or correct the setting, and run "
                    "condor_reconfig on {machine}.", _WRAPPER), THEN_RELEASE],
        sample=s.starter("Cannot find/execute USER_JOB_WRAPPER file /opt/site/wrapper", "Failed to start job, exiting")),
    Reason("wrapper_reported_error", NOT_RUN, ADMIN, instead_of=UNTOLD,
        when=said("wrapper_reported"),
        says="the machine's job wrapper reported an error: {output}",
        steps=[Step("Fix what it names on {machine}. This is the wrapper:", _WRAPPER), THEN_RELEASE],
        sample=s.starter('ERROR "The job wrapper failed to execute the job: no /cvmfs" at line 153 in file user_proc.cpp')),
    Reason("wrapper_fails_jobs", "black_hole", ADMIN,
        when=said("exits_at_once") & said("wrapper_used"),
        more="[Each job {how}.]",
        says="the machine's job wrapper {path} is the likely cause",
        steps=[Step("Read the error output of one of these jobs, and run the wrapper by hand on {machine}. Its last "
                    "step must be to exec the job.", _WRAPPER)],
        sample=_five_fail_on_ep1() | _wrapped()),
    Reason("jobs_exit_at_once", "black_hole", ADMIN, priority=LAST,
        when=said("exits_at_once"),
        says="they end within seconds[ ({how})], and do well on other machines",
        steps=[Step("Read the error output of one of these jobs. Look on {machine} for a failing job wrapper, a missing "
                    "mount or missing software.", _WRAPPER), Fetch("starter", True)],
        sample=_five_fail_on_ep1()),
    Reason("prepare_hook_not_run", NOT_RUN, ADMIN, instead_of=UNTOLD,
        when=said("hook_not_run") & ~_OF_SHADOW,
        says="the machine's prepare hook {hook} could not be run",
        steps=[Step("Check that it exists on {machine}, and that the job's user may run it.", _HOOKS), THEN_RELEASE],
        sample=s.starter("ERROR in StarterHookMgr::tryHookPrepareJob_implementation: failed to execute PREPARE_JOB (/opt/hook)")),
    Reason("prepare_hook_failed", NOT_RUN, ADMIN, instead_of=UNTOLD, priority=FIRST,
        when=((_EXITED & _SAID) | _EXITED) & ~_OF_SHADOW,
        says="the machine's prepare hook[ {hook}] failed[ ({how})][: {output}]",
        steps=[Step("Run the hook by hand on {machine}, as the job's user, and fix what it reports. Its path is in "
                    "KEYWORD_HOOK_PREPARE_JOB, with this keyword:", _HOOKS), THEN_RELEASE],
        sample=s.starter("(PREPARE_JOB Failure): cannot mount /data", "ERROR in HookPrepareJobClient::hookExited: "
                         "PREPARE_JOB (mounts) failed (exited with status 1): <no message>")),
    Reason("shadow_hook_failed", "shadow_failed job_held", ADMIN, instead_of=f"activation_refused starter_failed {UNTOLD}",
        when=(_OF_SHADOW & said("hook_exited", "hook_not_run")) | _OF_SHADOW,
        says="the submit host's prepare hook[ {hook}] failed[: {output}]",
        steps=[Step("Check that the hook exists on {schedd}, and run it by hand as the job's owner.", _SHADOW_HOOKS),
               THEN_RELEASE],
        sample=s.shadow("ERROR in ShadowHookMgr::tryHookPrepareJob: failed to execute SHADOW_PREPARE_JOB (/opt/hook)")),
    Reason("shadow_hook_hung", "shadow_failed job_held", ADMIN,
        when=said("shadow_hook_timed_out"),
        says="the submit host's prepare hook did not finish in time",
        steps=[Step("Run the hook by hand on {schedd}, and see what it waits for.", _SHADOW_HOOKS), THEN_RELEASE],
        sample=s.shadow("Timed out waiting for a hook to exit")),
]  # fmt: skip
