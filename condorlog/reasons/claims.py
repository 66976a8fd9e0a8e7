"""A machine that was matched does not take the job."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import ALWAYS, said
from condorlog.model.steps import ADMIN, CLAUSE_TESTS, MISSING_LOGS, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import LAST, Alone, Reason
from condorlog_parsers.samples import AP, CLAIM_ID, CLAIMED

_REFUSED = "claim_refused activation_refused"
_START = c.settings("startd", "START")
_DROP_FLAG = Step(
    "If the job does not need {flag}:", c.edit_job("{flag}", "false"), who=OWNER, only_if=said("job_flag")
)
_BY_SLOT = said("refusal", whose=("start", "slot"))
_FAILED = "slot1: State change: claiming protocol failed"
_GRANTED = "slot1: State change: claiming protocol successful"
_NOT_FOUND = f"Error: can't find resource with ClaimId ({CLAIM_ID}) for 442 (REQUEST_CLAIM)"


def _analysed(attribute: str, clause: str) -> s.Sample:
    table = f"Step    Matched  Condition\n-----  --------  ---------\n[0]           0  {clause}\n{'-' * 26}"
    values = f"  Slot slot1 has the following attributes:\n    {attribute} = {clause}"
    return s.startd(f"slot1: Slot Requirements not satisfied. Analysis:\n{table}\n{values}", _FAILED)


REASONS = [
    Reason("start_false", "claim_refused", ADMIN,
        when=_BY_SLOT,
        says="the slot's START is false for this job[, at {clauses}]",
        steps=[Step("Find the clause of START that is false on the machine, although it is true in the collector's "
                    "copy of the slot.", _START), _DROP_FLAG],
        sample=s.startd("slot1: Machine requirements not satisfied.", _FAILED)),
    Reason("start_needs_collector", _REFUSED, ADMIN,
        when=said("collector_attribute") & _BY_SLOT,
        says="the slot's START is false for this job, at {clauses}",
        more="The negotiator likely keeps matching it because the collector adds {attribute}: START is true in the "
             "collector's copy of the slot, and false on the machine. condor_q -better-analyze reads that copy too, "
             "so it will probably show a match.",
        steps=[Step("Find where START is set, and take {attribute} out of it. The job will then stop being matched "
                    "to {machine}; to let it run there, drop the other false clauses too. Then run condor_reconfig "
                    "there.", _START), _DROP_FLAG],
        sample=_analysed("Start", "MY.LastHeardFrom isnt undefined")),
    Reason("start_changed", "activation_refused", ADMIN,
        when=_BY_SLOT,
        says="the slot's START was true at the claim, and false a moment later[, at {clauses}]",
        steps=[Step("Take out of START what changes in between, such as JobStatus, time or load. Then run "
                    "condor_reconfig there.", _START), _DROP_FLAG],
        sample=s.startd("slot1: Remote job ID is 1.0", "slot1: Machine Requirements check failed!")),
    Reason("slot_too_small", _REFUSED, ADMIN,
        when=said("refusal", whose="size"),
        says="the slot has too little left for this job[, at {clauses}]",
        steps=[Step("The collector's ad showed more than the slot had left. Once is harmless. If it goes on, check "
                    "how often the machine reports.", c.settings("startd", "UPDATE_INTERVAL"))],
        sample=_analysed("WithinResourceLimits", "TARGET.RequestCpus <= MY.Cpus")),
    Reason("slot_not_split", _REFUSED, ADMIN,
        when=said("refusal", whose="split"),
        says="the slot's START is false for this job, or the slot has too little left",
        more="The line blames size, but the startd writes it for any refusal by a partitionable slot.",
        steps=[Step("If it happened once, the slot had just filled up. If it goes on, find the clause of START that "
                    "is false on the machine and true in the collector's copy. The startd also rounds each request "
                    "up, which can push it over what is left.",
                    c.settings("startd", "START", "MODIFY_REQUEST_EXPR_REQUESTCPUS", "MODIFY_REQUEST_EXPR_REQUESTMEMORY"))],
        sample=s.startd("slot1: Partitionable slot can't be split to allocate a dynamic slot large enough for the claim")),
    Reason("job_requirements_false", _REFUSED, OWNER,
        when=said("refusal", whose="job"),
        says="the machine does not meet the job's Requirements[, at {clauses}][, probably because of {suspect}]",
        more="The collector's copy of the slot does meet them.",
        steps=[Step("Look for a clause on an attribute that changes often, or that only the collector's copy has.",
                    c.ANALYZE_ON_SLOT), CLAUSE_TESTS],
        sample=s.startd("slot1: Job requirements not satisfied.", _FAILED)),
    Reason("slot_not_ready", _REFUSED, ADMIN, priority=LAST,
        when=said("refusal", whose="other"),
        says='the startd says "{words}"',
        steps=[Step("If the slot was only changing state, the schedd tries again by itself. If this goes on, check "
                    "that the machine's ads reach the collector.", c.settings("startd", "UPDATE_INTERVAL"))],
        sample=s.startd("slot1: Got REQUEST_CLAIM while in Preempting state, ignoring.")),
    Reason("claim_came_late", "match_timed_out", ADMIN,
        when=said("match_timed_out"),
        says="the slot was told of the match, and no claim came in time",
        steps=[Step("The schedd was too slow, or could not get through. Check its load and its path to this machine, "
                    "or allow it more time.", c.settings("startd", "MATCH_TIMEOUT")), Fetch("schedd", True)],
        sample=s.startd(f"slot1: Received match {CLAIM_ID}", "+120 slot1: State change: match timed out")),
    Reason("claim_handshake_failed", "match_timed_out", ADMIN,
        when=said("match_timed_out") & said("session_unknown", "peer_unauthenticated"),
        says="a connection failed its security handshake meanwhile, and was probably the claim",
        steps=[Step("A peer that offers an old security session is turned away once, and then makes a new one. If it "
                    "goes on, the schedd's log has the error."), Fetch("schedd", True)],
        sample=s.startd(f"slot1: Received match {CLAIM_ID}",
                        "DC_AUTHENTICATE: attempt to open invalid session ep1:14:3, failing.",
                        "+120 slot1: State change: match timed out")),
    Reason("claim_unanswered", "match_timed_out", ADMIN, priority=LAST,
        when=said("claim_timed_out"),
        says="the startd did not answer the request in time",
        steps=[Step("A claim waits while the job that it preempts retires. Check how long that may take.",
                    c.settings("startd", "MAXJOBRETIREMENTTIME")), MISSING_LOGS],
        sample=s.schedd(f"Timed out requesting claim {CLAIMED} after REQUEST_CLAIM_TIMEOUT=1800 seconds.")),
    Reason("stale_ad", "claim_unknown", ADMIN,
        when=ALWAYS,
        says="the startd does not know the claim, so the match was made on an old ad",
        steps=[Step("Once, after a restart or a race for the slot, is harmless. If it goes on, the updates of "
                    "{machine} do not reach the collector. See how old its ad is:",
                    c.Command("condor_status {host} -af Name DaemonStartTime LastHeardFrom", "startd"),
                    c.settings("startd", "COLLECTOR_HOST", "UPDATE_INTERVAL"))],
        sample=s.startd(_NOT_FOUND)),
    Reason("fetch_hook_took_slot", "claim_unknown", ADMIN,
        when=said("work_fetched"),
        says="work from a fetch hook had probably just taken the slot",
        steps=[Step("The job is simply matched again. To avoid that, give the hook slots of its own.",
                    c.settings("startd", "STARTD_JOB_HOOK_KEYWORD"))],
        sample=s.startd("slot1: State change: Finished fetching work successfully", _NOT_FOUND)),
    Reason("lease_expired", "claim_lost", ADMIN,
        when=said("lease_expired", "claim_disowned"),
        says="the claim's lease ran out, or the schedd no longer knew the claim",
        steps=[Step("Check whether {schedd} was down, and the network between the two hosts.",
                    c.Command("condor_status -schedd {host}", "schedd")), Fetch("schedd", True)],
        sample=s.while_running("+1200 slot1: State change: claim lease expired (condor_schedd gone?)")),
    Reason("keepalives_fail", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, headline="The {daemon}[ on {its_host}] cannot renew a claim", at_least=2,
                    blocks_jobs=False),
        when=said("keepalive_failed", "keepalive_not_sent"),
        says="its keep-alive messages do not get through",
        more="If the claim's lease runs out, the job is evicted.",
        steps=[Step("Check that the daemon at the address in the quoted line runs, and that {daemon_host} can connect to it.")],
        sample=s.startd(*s.every_minute(f"slot1: Failed to connect to schedd {AP}"))),
    Reason("schedd_not_told", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline="{machine} could not tell a schedd that a claim has ended", blocks_jobs=False),
        when=said("schedd_not_told"),
        says="it cannot connect to that schedd",
        steps=[Step("That is harmless if the schedd was being stopped. Otherwise check the path from {machine} to it.")],
        sample=s.startd(f"slot1: Can't connect to schedd ({AP})")),
    Reason("claim_answer_broke_off", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline="The schedd on {schedd} dropped a claim", blocks_jobs=False),
        when=said("leftovers_unreadable"),
        says="the startd's answer broke off",
        steps=[Step("The job is matched again. If this goes on, read the StartLog of the machine in the quoted line.")],
        sample=s.schedd(f"Failed to read paritionable slot leftover from startd - claim {CLAIMED} 1.0.")),
    Reason("claim_withdrawn", "claim_lost", ADMIN,
        when=said("withdrawn_by_policy"),
        says="the startd accepted the claim, and then its policy turned against the job",
        steps=[Step("START is true in the collector's copy of the slot, and false on the machine. Find the clause "
                    "that differs.", c.settings("startd", "START", "IS_OWNER"))],
        sample=s.startd(_GRANTED, "slot1: State change: START is false")),
]  # fmt: skip
