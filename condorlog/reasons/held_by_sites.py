"""A job is put on hold in a site's own words, or by the gridmanager. Such a reason mostly comes without its code."""

from condorlog.model import commands as c
from condorlog.model.clues import Condition, said
from condorlog.model.codes import Hold
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.hold_conditions import with_fields_of, worded
from condorlog.reasons.reason import FIRST, LAST, Reason

_POLICIES = Hold.JOB_POLICY, Hold.SYSTEM_POLICY, Hold.STARTD_HELD_JOB
_GRIDMANAGER_LOG = Step(
    "The GridmanagerLog on {schedd} has more. Run there as the job's owner, this names the file:",
    c.local_settings("GRIDMANAGER_LOG"),
)


def _by_policy(kind: str) -> Condition:
    return with_fields_of(worded(said(kind), *_POLICIES), "own_words")


def _held(reason: str) -> s.Sample:
    return {"held.txt": f"1.0  alice  3/7  10:00 {reason}\n"}


REASONS = [
    Reason("hold_reason_not_shown", "job_held", OWNER, priority=LAST,
        when=said("hold_reason_not_shown"),
        says="this output does not give the reason",
        steps=[Step("Print why your jobs are held. Save that, and run condorlog on it too:",
                    c.Command("condor_q {name} -hold", "schedd"))],
        sample={"queue.txt": "1.0  alice  3/7  10:00  0+00:00:00 H  0  0.0 run.sh\n"}),
    Reason("hold_reason_cut", "job_held", OWNER, priority=LAST,
        when=with_fields_of(said("reason_cut"), "own_words"),
        says='the reason is cut short[ ("{words}")]',
        steps=[Step("Print the whole reason. Save that, and run condorlog on it too:", c.SHOW_HOLD)],
        sample=_held("Error from slot1@ep1.example.org: Failed to")),
    Reason("over_time_limit", "job_held", OWNER,
        when=_by_policy("over_time"),
        says='it ran longer than a policy allows[ ("{words}")]',
        steps=[Step("Ask for more time in the way that the site documents, or split the work into shorter jobs. Released "
                    "unchanged, the job starts again and meets the same limit.")],
        sample=_held("Job failed to complete in 72 hrs")),
    Reason("over_cpus", "job_held", OWNER,
        when=_by_policy("over_cpus"),
        says="it used more CPUs than it asked for",
        steps=[Step("Limit the program's threads, or raise its RequestCpus. Then release the job.",
                    c.edit_job("RequestCpus", "<CPUS>"), c.RELEASE)],
        sample=_held("Excessive CPU usage. Please verify that the code is configured to use a limited number of cpus")),
    Reason("started_too_often", "job_held", OWNER,
        when=_by_policy("over_starts"),
        says="a policy allows it no more tries[ ({expression})]",
        more="The hold only ended a loop. The fault is whatever ended each try.",
        steps=[Step("The job's event log says how each try ended. Before you release the job, run condorlog on the file "
                    "that this names:", c.job_attributes("UserLog"))],
        sample=_held("The system macro SYSTEM_PERIODIC_HOLD expression 'NumShadowExceptions > 20' evaluated to TRUE")),
    Reason("held_after_signal", "job_held", OWNER, priority=FIRST,
        when=worded(said("ended_by_signal"), *_POLICIES, Hold.JOB_OUT_OF_RESOURCES),
        says="its program was killed by signal {signal}",
        more="Signal 9 often means that it ran out of memory. Signals 6, 7 and 11 are mostly a crash of the program itself.",
        steps=[Step("Read the job's error output, and compare the memory that it used with its request:",
                    c.job_attributes("Err", "MemoryUsage", "RequestMemory")),
               Step("If it needs more memory, raise its RequestMemory, in MB. Then release the job.",
                    c.edit_job("RequestMemory", "<MB>"), c.RELEASE)],
        sample=_held("Job raised a signal 11. Handling signal as if job has gone over memory limit.")),
    Reason("not_routed", "job_held", ADMIN,
        when=_by_policy("not_routed"),
        says="the CE's job router did not take it: no route fits it, or its route is full",
        steps=[Step("On the CE, read the JobRouterLog, and compare the job with each route's requirements and limits.")],
        sample=_held("HTCondor-CE held job due to no matching routes, route job limit, or route failure threshold")),
    Reason("grid_submission_failed", "job_held", OWNER,
        when=with_fields_of(worded(said("not_submitted_to_grid")), "own_words"),
        says="the gridmanager could not hand it to its grid resource[ ({words})]",
        steps=[Step("Check its grid_resource, and that your token or proxy is valid there. Then release the job.",
                    c.job_attributes("GridResource"), c.RELEASE), _GRIDMANAGER_LOG],
        sample=_held("Error connecting to schedd ce.example.org: AUTHENTICATE:1003:Failed to authenticate with any method")),
]  # fmt: skip
