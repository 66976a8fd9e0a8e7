"""A running job is made to leave its machine."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, Reason

_RETIREMENT = "MAXJOBRETIREMENTTIME"
_BECAUSE = "slot1: State change:"

REASONS = [
    Reason("preempt_policy", "evicted", ADMIN,
        when=said("by_policy"),
        says="the machine's PREEMPT expression became true",
        steps=[Step("This is the machine's policy at work. If it is not meant, change PREEMPT or give jobs retirement "
                    "time.", c.settings("startd", "PREEMPT", _RETIREMENT))],
        sample=s.evicted(f"{_BECAUSE} PREEMPT is TRUE")),
    Reason("preempted_by_rank", "evicted", ADMIN,
        when=said("by_rank"),
        says="another job has a higher machine rank",
        steps=[Step("To let running jobs finish first, give them retirement time.", c.settings("startd", "RANK", _RETIREMENT))],
        sample=s.evicted(f"{_BECAUSE} preempting claim based on machine rank")),
    Reason("preempted_by_priority", "evicted", ADMIN,
        when=said("by_priority"),
        says="a user with better priority took the slot",
        steps=[Step("If that is not meant, tighten this:", c.settings("negotiator", "PREEMPTION_REQUIREMENTS"))],
        sample=s.evicted(f"{_BECAUSE} preempting claim based on user priority")),
    Reason("retirement_used_up", "evicted", ADMIN, priority=FIRST,
        when=said("retired"),
        says="the job was asked to leave, and used up its retirement time",
        more="[It was given {retired_for}.]",
        steps=[Step("If such jobs should finish, lengthen it.", c.settings("startd", _RETIREMENT, "PREEMPT"))],
        sample=s.evicted(f"{_BECAUSE} PREEMPT is TRUE", after=600)),
    Reason("evicted_by_drain", "evicted", ADMIN,
        when=said("drain_requested"),
        says="the machine is being drained",
        steps=[Step("Someone asked for this, with condor_drain or the defrag daemon. To let jobs finish first, give "
                    "them retirement time.", c.settings("startd", _RETIREMENT))],
        sample=s.evicted("Processing drain request from <192.0.2.10:40219>")),
    Reason("evicted_by_shutdown", "evicted", ADMIN,
        when=said("startd_stopping"),
        says="the startd was told to stop",
        steps=[Step("Someone asked for this. To let jobs finish first, give them retirement time, or use "
                    "condor_off -peaceful.", c.settings("master", _RETIREMENT))],
        sample=s.evicted("shutdown graceful")),
    Reason("vacated_on_request", "evicted", ADMIN,
        when=said("by_command", "vacate_sent", "vacated_from_submit_host"),
        says="someone vacated it, with condor_vacate or condor_vacate_job",
        steps=[Step("Nothing needs mending. The job goes back to the queue by itself.")],
        sample=s.evicted(f"{_BECAUSE} received VACATE_CLAIM command")),
    Reason("machine_out_of_memory", "evicted", ADMIN,
        when=said("machine_out_of_memory"),
        says="the machine ran out of memory",
        steps=[Step("It offers more memory than it can give. Reserve some for the system.",
                    c.settings("startd", "MEMORY", "RESERVED_MEMORY"))],
        sample=s.starter("Evicting job because system is out of memory, even though the job is below requested memory")),
]  # fmt: skip
