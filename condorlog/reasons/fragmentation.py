"""A large job waits while smaller ones take each part of a machine as it comes free."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, LAST, Reason
from condorlog_parsers.samples import AP, EP, USER

_DRAIN = Step(
    "Draining a machine makes room, and condor_defrag does so on a schedule. A drain evicts the jobs that outlast "
    "their retirement time, so check MaxJobRetirementTime first:",
    c.slots("Cpus", "Memory", "MaxJobRetirementTime"),
    who=ADMIN,
)
_PASSED_OVER = s.cycles(
    f"Rejected 1.0 {USER} {AP}: no match found",
    f"Matched 2.0 {USER} {AP} preempting none {EP} slot1@ep1.example.org",
    times=4,
) | s.schedd(
    *(
        f"+{60 * n} Started shadow for job 2.{n} on slot1_{n}@ep1.example.org {EP} for alice, (shadow pid = 3{n})"
        for n in range(1, 5)
    ),
    *(f"+250 Shadow pid 3{n} for job 2.{n} exited with status 100" for n in range(1, 5)),
)

REASONS = [
    Reason("passed_over", "no_match", OWNER, priority=LAST,
        when=said("passed_over"),
        says="it probably needs more than is free on any one machine, and smaller jobs take each core that frees up",
        more="In {n_cycles} of them, another job got a free part of a machine. The pool may be too fragmented for it, or "
             "it may fit no machine at all.",
        steps=[Step("To find out, look here for slots that would match if drained:", c.ANALYZE), _DRAIN],
        sample=_PASSED_OVER),
    Reason("needs_an_empty_machine", "slots_fragmented", ADMIN, instead_of="no_match", priority=FIRST,
        when=said("passed_over") & said("if_drained"),
        says="it would fit an empty machine, but smaller jobs take each part of one as it comes free",
        steps=[Step("If the job can do with less, ask for less.", who=OWNER), _DRAIN],
        sample=_PASSED_OVER | s.analysis(
            "1.000:  Run analysis summary ignoring user priority.  Of 2 slots on 1 machines,\n"
            "      0 slots are rejected by your job's requirements\n      0 slots reject your job because of their own requirements\n"
            "      0 slots match and are willing to run your job\n      2 slots would match if drained")),
]  # fmt: skip
