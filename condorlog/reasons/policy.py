"""The job's own policy, or the system's, holds, removes, requeues or defers it."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.codes import Hold, ShadowExit
from condorlog.model.steps import ADMIN, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.held_by_machines import ASK_FOR_MORE
from condorlog.reasons.hold_conditions import coded, hold, with_fields_of, worded
from condorlog.reasons.reason import FIRST, LAST, Reason

_WHY = '[ ({expression})][, saying "{words}"]'
_UNDEFINED = Hold.JOB_POLICY_UNDEFINED, Hold.SYSTEM_POLICY_UNDEFINED
_RELEASE = Step("Change the job or the expression before you release it. Otherwise it will be held again.", c.RELEASE)

_REMOVED = "Job 1.0 is being removed: "


def _fired(policy: str, expression: str, value: str = "TRUE") -> str:
    source = "system macro" if policy.isupper() else "job attribute"
    return f"The {source} {policy} expression '{expression}' evaluated to {value}"


def _requeued_twice(expression: str) -> s.Sample:
    line = f"Job 1.0 is being put back in the job queue: {_fired('OnExitRemove', expression, 'FALSE')}"
    return s.shadow(line, "**** condor_shadow (condor_SHADOW) pid 23 EXITING WITH STATUS 107", *s.shadow_lines(line))


_HOLDS = [
    Reason("held_on_exit", "job_held", OWNER,
        when=worded(said("job_policy", policy="OnExitHold"), Hold.JOB_POLICY),
        says="it exited, and its own OnExitHold expression was true[ ({expression})]",
        steps=[Step("The job's own output says why it ended as it did. Fix that, or change its OnExitHold with "
                    "condor_qedit. Then release the job, which runs it again.",
                    c.job_attributes("ExitCode", "ExitSignal", "Err"), c.RELEASE)],
        sample=s.held(3, 0, _fired("OnExitHold", "ExitCode != 0"))),
    Reason("held_by_job_policy", "job_held", OWNER,
        when=with_fields_of(hold(Hold.JOB_POLICY, "job_policy"), "own_words"),
        says=f"its own[ {{policy}}] policy held it{_WHY}",
        steps=[Step("This comes from periodic_hold or on_exit_hold in its submit file, or from a job transform:",
                    c.job_expressions("PeriodicHold", "OnExitHold")), *ASK_FOR_MORE, _RELEASE],
        sample=s.held(3, 0, _fired("PeriodicHold", "time() - EnteredCurrentStatus > 3600"))),
    Reason("held_by_system_policy", "job_held", OWNER,
        when=with_fields_of(hold(Hold.SYSTEM_POLICY, "system_policy"), "own_words"),
        says=f"the schedd's[ {{policy}}] policy held it{_WHY}",
        steps=[Step("The administrator of {schedd} sets this policy. Change the job to keep within it, or ask them.",
                    c.settings("schedd", "SYSTEM_PERIODIC_HOLD", "SYSTEM_PERIODIC_HOLD_NAMES")), *ASK_FOR_MORE, _RELEASE],
        sample=s.held(26, 0, _fired("SYSTEM_PERIODIC_HOLD", "ImageSize > 8000000"))),
    Reason("policy_undefined", "job_held", OWNER,
        when=worded(said("undefined_policy"), *_UNDEFINED) | coded(*_UNDEFINED),
        says="the policy expression[ {policy}] is undefined for it[ ({expression})]",
        steps=[Step("The expression uses an attribute that the job lacks. With condor_qedit, correct its name, or "
                    "compare it with =?=. Then "
                    "release the job.", c.RELEASE),
               Step("This is a setting of the schedd:", c.settings("schedd", "{policy}"), who=ADMIN,
                    only_if=coded(Hold.SYSTEM_POLICY_UNDEFINED))],
        sample=s.held(5, 0, _fired("OnExitRemove", "ExitCod == 0", "UNDEFINED"))),
    Reason("over_job_duration", "job_held", OWNER,
        when=hold(Hold.JOB_DURATION_EXCEEDED, "over_job_duration"),
        says="it took longer than its allowed_job_duration[ of {limit}]",
        steps=[Step("Raise the limit, in seconds. It includes file transfer. Then release the job, which runs it again.",
                    c.edit_job("AllowedJobDuration", "<SECONDS>"), c.RELEASE)],
        sample=s.held(46, 0, "The job exceeded allowed job duration of 1+00:00:00")),
    Reason("over_execute_duration", "job_held", OWNER,
        when=hold(Hold.JOB_EXECUTE_EXCEEDED, "over_execute_duration"),
        says="it ran longer than its allowed_execute_duration[ of {limit}]",
        steps=[Step("Raise the limit, in seconds. Then release the job, which runs it again.",
                    c.edit_job("AllowedExecuteDuration", "<SECONDS>"), c.RELEASE)],
        sample=s.held(47, 0, "The job exceeded allowed execute duration of 00:10")),
]  # fmt: skip

_REMOVALS = [
    Reason("removed_by_job_policy", "removed_by_policy", OWNER,
        when=said("job_policy"),
        says="its own {policy} expression became true[ ({expression})]",
        steps=[Step("If that was not meant, change periodic_remove in the submit file, and submit again.", c.HISTORY)],
        sample=s.shadow(_REMOVED + _fired("PeriodicRemove", "NumJobStarts > 3"))),
    Reason("removed_by_system_policy", "removed_by_policy", OWNER,
        when=said("system_policy"),
        says="the schedd's {policy} expression became true[ ({expression})]",
        steps=[Step("The administrator of {schedd} sets this policy. Change the job to keep within it, or ask them. Then "
                    "submit again.", c.settings("schedd", "{policy}"))],
        sample=s.shadow(_REMOVED + _fired("SYSTEM_PERIODIC_REMOVE", "DiskUsage > 10000000"))),
    Reason("removed_by_unnamed_policy", "removed_by_policy", OWNER, priority=LAST,
        when=said("own_words") | said("shadow_exit", code=ShadowExit.SHOULD_REMOVE),
        says="its periodic_remove or the schedd's SYSTEM_PERIODIC_REMOVE became true[, saying \"{words}\"]",
        steps=[Step("The job's history says which:", c.REMOVE_REASON), Fetch("shadow")],
        sample=s.shadow_exits(113, "Removing job 1.0")),
]  # fmt: skip

_REQUEUES = [
    Reason("requeued_by_transform", "job_requeued", OWNER, instead_of="job_held evicted unknown", priority=FIRST,
        worst=Severity.note,
        when=said("eviction_transform_applied") | said("hold_averted"),
        says="its eviction transform[ {name}] changed its request for another try, in place of a hold",
        steps=[Step("Nothing needs repair: this is what retry_request_memory and retry_request_disk do. To save the "
                    "first run next time, ask for this much from the start:", c.job_attributes("RequestMemory", "RequestDisk"))],
        sample=s.shadow_exits(112, "TransformOnEvict=RequestMemory applied to job 1.0, skipping other transforms",
                              "not holding job 1.0 because of successful eviction transform")),
    Reason("retried_on_failure", "job_requeued", OWNER, worst=Severity.warning,
        when=said("counts_retries"),
        says="it keeps failing, and its max_retries (OnExitRemove) runs it again",
        steps=[Step("The job's own output says why it fails. It stops when it succeeds, or has used up its retries:",
                    c.job_attributes("ExitCode", "NumJobCompletions", "JobMaxRetries"))],
        sample=_requeued_twice("NumJobCompletions > JobMaxRetries || ExitCode =?= 0")),
    Reason("requeued_on_exit", "job_requeued", OWNER,
        when=with_fields_of(said("being_requeued"), "job_policy"),
        says="its on_exit_remove[ ({expression})] is false each time that it exits",
        steps=[Step("The job's own output says why it exits as it does. Fix that, or the expression:",
                    c.job_expressions("ExitCode", "OnExitRemove"))],
        sample=_requeued_twice("ExitCode == 0")),
]  # fmt: skip

_DEFERRAL = [
    Reason("waits_for_deferral_time", "job_deferred", OWNER, instead_of="unknown ok",
        when=said("job_deferred") & said("still_open") & ~said("job_launching", "job_started", "starter_stopping"),
        says="it was deferred for {seconds} seconds",
        steps=[Step("Nothing needs repair. The job holds the slot unused until it starts. With a lower deferral_prep_time, it "
                    "would claim the slot later.", c.job_attributes("DeferralTime", "DeferralPrepTime"))],
        sample=s.log("StarterLog.slot1", "** condor_starter (CONDOR_STARTER) STARTING UP", "Job 1.0 deferred for 898 seconds")),
    Reason("deferral_time_missed", "job_held", OWNER, instead_of="unknown ok starter_failed",
        when=hold(Hold.MISSED_DEFERRED_EXECUTION_TIME, "too_late", "deferral_missed")
        | said("shadow_exit", code=ShadowExit.MISSED_DEFERRAL_TIME),
        says="it reached the machine after its deferral time had passed",
        steps=[Step("Allow it to start that many seconds late, or submit it again with a later deferral_time. If it was "
                    "not late, check the machine's clock.", c.edit_job("DeferralWindow", "<SECONDS>"), c.RELEASE)],
        sample=s.shadow_exits(114, "Job 1.0 missed its deferred execution time", "Putting job 1.0 on hold")),
    Reason("cron_schedule_invalid", "job_held", OWNER,
        when=hold(Hold.INVALID_CRON_SETTINGS, "bad_schedule"),
        says="its cron schedule is not valid",
        steps=[Step("The hold reason names the value. Correct that cron_ command in the submit file, and submit again.",
                    c.SHOW_HOLD)],
        sample=s.schedd("Job 1.0 put on hold: Invalid cron schedule parameters: Invalid parameter value '61' for CronMinute")),
]  # fmt: skip

REASONS = _HOLDS + _REMOVALS + _REQUEUES + _DEFERRAL
