"""The negotiator finds no slot for the job, or may not give it one."""

from condorlog.model import commands as c
from condorlog.model.clues import ALWAYS, said
from condorlog.model.steps import ADMIN, CLAUSE_TESTS, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, LAST, Reason
from condorlog_parsers.samples import AP, USER

_ANY = "no_match concurrency_limit quota_exceeded insufficient_priority preemption_refused"
_BY_START = Step(
    "This shows which clause of each slot's START refuses the job:", c.ANALYZE_SLOTS, only_if=said("rejected_by_slot")
)
_DEDICATED = [
    Step("A parallel job runs only on slots whose DedicatedScheduler is DedicatedScheduler@ followed by the "
         "schedd's name. List them:", c.slots("DedicatedScheduler", "State")),
    Step("If enough of them are Unclaimed, check that the negotiator sees them and that the job fits them.",
         c.settings("negotiator", "NEGOTIATOR_SLOT_CONSTRAINT"), c.ANALYZE),
]  # fmt: skip


def _counts(by_job: int, by_slot: int, busy: int, before: str = "") -> s.Sample:
    return s.analysis(
        f"{before}1.000:  Run analysis summary ignoring user priority.  Of {by_job + by_slot + busy} machines,\n"
        f"      {by_job} are rejected by your job's requirements\n"
        f"      {by_slot} reject your job because of their own requirements\n"
        f"      {busy} match but are serving other users\n      0 are able to run your job"
    )


REASONS = [
    Reason("request_withdrawn", _ANY, OWNER, priority=FIRST,
        when=said("outlook", outlook="WITHDRAWN"),
        says="later cycles no longer have the request",
        steps=[Step("It may have been held or removed, by hand or by a policy such as periodic_remove. The schedd does not "
                    "log the removal of an idle job, but the job's event log and its history say why:", c.QUEUE, c.REMOVE_REASON)],
        sample=s.cycles(f"Rejected 1.0 {USER} {AP}: no match found", then_without=3)),
    Reason("fair_share_used", "insufficient_priority", OWNER,
        when=ALWAYS,
        says="a slot would fit, but the submitter has had its fair share for now",
        more="[Its share of the pool is {limit}, of which {used} is used.]",
        steps=[Step("{wait_or}compare the submitters' priorities. A share smaller than a whole partitionable slot can "
                    "also keep a job out.", c.PRIORITIES)],
        sample=s.rejected("submitter limit exceeded")),
    Reason("share_smaller_than_slot", "insufficient_priority", ADMIN,
        when=said("share_unused"),
        says="the submitter's whole share, {limit}, is probably less than the slot weighs",
        steps=[Step("Compare the slots' weights with the submitter's share. Smaller slots, or a better priority, let "
                    "it in.", c.slots("SlotWeight", "Cpus"), c.PRIORITIES)],
        sample=s.rejected("submitter limit exceeded", "matchmakingAlgorithm: limit 4.000000 used 0.000000 pieLeft 4.0")),
    Reason("slots_serve_others", "preemption_refused", OWNER,
        when=ALWAYS,
        says="the slots that fit run other users' jobs, and policy does not preempt them",
        more="If cores stand idle, the job needs something else that those jobs hold, such as a GPU, memory or a custom "
             "resource.",
        steps=[Step("Wait. This shows which of the job's requests the free slots lack:", c.ANALYZE),
               Step("To pass slots to other users as soon as a job ends, shorten CLAIM_WORKLIFE on the machines. Allowing "
                    "preemption would evict running jobs.", c.settings("negotiator", "PREEMPTION_REQUIREMENTS"), who=ADMIN)],
        sample=s.rejected("PREEMPTION_REQUIREMENTS == False")),
    Reason("only_rank_considered", "no_match", OWNER,
        when=said("no_share_left"),
        says="the submitter has no share of the pool left, so only slots whose RANK prefers the job were tried",
        steps=[Step("{wait_or}compare the submitters' priorities and usage.", c.PRIORITIES)],
        sample=s.rejected("no match found", "Over submitter resource limit (0.000000, used 0.000000) ... only consider startd ranks")),
    Reason("pool_full", "no_match", OWNER,
        when=said("no_free_slots"),
        says="the pool is full, and no slot is free",
        more="The negotiator is set not to preempt jobs, so it ends such a cycle at once.",
        steps=[Step("Wait for running jobs to end. This shows how many slots are claimed, and by whom:", c.POOL_TOTALS,
                    c.PRIORITIES)],
        sample=s.cycles("Halting negotiation: no slots available to match (preemption disabled,0 trimmed slots,pieLeft=0.000)")),
    Reason("too_few_dedicated_slots", "no_match", ADMIN,
        when=said("parallel_job"),
        says="too few dedicated slots are free for this parallel job",
        steps=_DEDICATED,
        sample=s.schedd("Skipping job 1.0 because it requests more nodes (8) than exist in the pool (4)")),
    Reason("no_dedicated_slots", "no_match", ADMIN,
        when=said("parallel_job", n_slots=0),
        says="no slot names this schedd as its dedicated scheduler, which a parallel job needs",
        steps=_DEDICATED,
        sample=s.schedd("Found 0 potential dedicated resources in 0 seconds",
                        "Skipping job 1.0 because it requests more nodes (8) than exist in the pool (0)")),
    Reason("requirement_unmet", "no_match", OWNER,
        when=said("clause_unmet") & ~said("slots_busy"),
        says="no slot meets {clauses}",
        steps=[CLAUSE_TESTS, _BY_START],
        sample=_counts(4, 0, 0, "The Requirements expression for job 1.000 reduces to these conditions:\n\n"
                       "         Slots\nStep    Matched  Condition\n-----  --------  ---------\n"
                       "[0]           0  TARGET.HasMatlab\n\n")),
    Reason("requirements_rule_out_slots", "no_match", OWNER, priority=LAST,
        when=said("rejected_by_job") & ~said("slots_busy"),
        says="the job's requirements rule out {slots}[, probably because of {suspect}]",
        steps=[CLAUSE_TESTS, Step("To see how many slots each clause excludes:", c.ANALYZE), _BY_START],
        sample=_counts(4, 0, 0)),
    Reason("start_refuses_job", "no_match", OWNER, priority=LAST,
        when=said("rejected_by_slot") & ~said("slots_busy"),
        says="the job is refused by the START of {slots}[, at {clause}]",
        steps=[_BY_START],
        sample=_counts(0, 4, 0)),
    Reason("slots_busy", "no_match", OWNER,
        when=said("slots_busy"),
        says="the slots that may fit are busy or offline",
        steps=[Step("Wait for a machine to have room, or ask for less."),
               Step("Smaller jobs can keep those machines split for long. Draining one makes room, and may evict its "
                    "jobs.", who=ADMIN, only_if=said("if_drained"))],
        sample=_counts(2, 0, 2)),
]  # fmt: skip
