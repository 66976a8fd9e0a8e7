"""No slot fits the job now, and the input shows what would: an empty machine, a smaller request or another spelling."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, CLAUSE_TESTS, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Reason

_REQUESTS = "RequestCpus", "RequestMemory", "RequestDisk", "RequestGPUs"
_SLOT = (
    'Name = "slot1@ep1.example.org"\nMachine = "ep1.example.org"\nRequirements = true\nState = "Unclaimed"\n'
    "PartitionableSlot = true\nMemory = 1024\nTotalSlotMemory = 8192\nHasMatlab = true\n"
)


def _ads(memory: int, clause: str = "true") -> s.Sample:
    job = f"ClusterId = 1\nProcId = 0\nJobStatus = 1\nRequestMemory = {memory}\n"
    return {"job.ad": f"{job}Requirements = {clause} && TARGET.Memory >= RequestMemory\n", "slots.ad": _SLOT}


REASONS = [
    Reason("waits_for_room", "no_match", OWNER,
        when=said("slots_busy") & said("if_drained"),
        says="it fits a machine, but must wait until enough of that is free",
        steps=[Step("Wait: nothing is wrong with the job. If it can do with less, a smaller request starts sooner."),
               Step("Smaller jobs can keep those machines split for long. Draining one makes room, and may evict its "
                    "jobs.", who=ADMIN)],
        sample=_ads(4096)),
    Reason("request_too_large", "no_match", OWNER,
        when=said("requests_too_large") & said("request_too_large"),
        says="it asks for {asked}, and the most that would fit is {most}",
        steps=[*(Step(f"If the job can do with that, lower its {name}, here and in the submit file:",
                      c.edit_job(name, "{amount}"), only_if=said("request_too_large", request=name.lower()))
                 for name in _REQUESTS),
               Step("If it needs more, it cannot run on these machines. Ask an administrator for larger ones.")],
        sample=_ads(9000)),
    Reason("requirements_clash", "no_match", OWNER,
        when=said("clauses_clash"),
        says="no slot meets {clauses} together, though some slot meets each",
        steps=[Step("Loosen one of the two in the submit file, and submit again."), CLAUSE_TESTS],
        sample=s.analysis("The Requirements expression for job 1.000 reduces to these conditions:\n\n"
                          "[0]  1  TARGET.HasMatlab\n[1]  3  TARGET.HasDocker\n[2]  0  [0] && [1]\n\n"
                          "1.000:  Run analysis summary ignoring user priority.  Of 4 machines,\n"
                          "      4 are rejected by your job's requirements")),
    Reason("requirement_misspelt", "no_match", OWNER,
        when=said("misspelt") & said("clause_unmet"),
        says="its requirements ask for {written}, which no slot has; {meant} was probably meant",
        steps=[Step("If so, write {meant} in the submit file's requirements. Then remove the job, and submit it again.")],
        sample=_ads(512, "TARGET.HasMatlabb")),
]  # fmt: skip
