"""StartLog: match notices, claims, activations, starters and each slot's state."""

from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.samples import AP, CLAIM_ID, OLD_EP, USER
from condorlog_parsers.tokens import (
    CLAIM,
    JOB,
    NUMBER,
    REST,
    Part,
    address,
    either,
    field,
    integer,
    optional,
    sequence,
    text,
    token,
    word,
)

_COMMAND = sequence([integer("command_number"), "(", word("command"), ")"])
_NOT_FOUND = "Error: can't find resource with ClaimId ("
_ANY_CLAIM = either(CLAIM, text("masked_claim", until=")"))
_STOP = optional(".")  # reasons for a change of state have one since 24.9


def _change(*reason: Part) -> list[Part]:
    return ["State change:", *reason, _STOP]


def _because(kind: str, reason: str, version: str = "23.9") -> Rule:
    return Rule(kind, _change(reason), version, f"State change: {reason}")


_MATCHES = [
    Rule("match_notice", ["Received match", CLAIM], "7.4", f"Received match {CLAIM_ID}"),
    _because("match_timed_out", "match timed out", "7.4"),
    Rule(
        "claim_id_invalid",
        ["Invalid ClaimId from negotiator (", _ANY_CLAIM, ")"],
        "7.4",
        f"Invalid ClaimId from negotiator ({CLAIM_ID})",
    ),
    Rule(
        "claim_id_invalid",
        ["ClaimId from schedd (", _ANY_CLAIM, ") doesn't match", REST],
        "23.9",
        f"ClaimId from schedd ({CLAIM_ID}) doesn't match ({OLD_EP}#1798195259#8#...)",
    ),
    Rule(
        "claim_not_found",
        [_NOT_FOUND, _ANY_CLAIM, ")", optional("for", _COMMAND)],
        "23.9",
        f"{_NOT_FOUND}{CLAIM_ID}) for 442 (REQUEST_CLAIM)",
    ),
    Rule(
        "claim_already_gone",
        [_NOT_FOUND, _ANY_CLAIM, ")", optional("for", _COMMAND), either(";", "--"), "perhaps this claim was", REST],
        "23.9",
        f"{_NOT_FOUND}{CLAIM_ID}) -- perhaps this claim was already removed?",
    ),
    Rule(
        "claim_already_gone",
        ["Warning: can't find resource with ClaimId (", _ANY_CLAIM, ")"],
        "6.8",
        f"Warning: can't find resource with ClaimId ({OLD_EP}#1163786034#5)",
    ),
    Rule(
        "claim_already_gone",
        ["Error: problem finding resource for", _COMMAND],
        "23.9",
        "Error: problem finding resource for 404 (DEACTIVATE_CLAIM_FORCIBLY)",
    ),
]

_CLAIMS = [
    Rule(
        "claim_offered",
        ["Received ClaimId from schedd (", _ANY_CLAIM, ")"],
        "23.9",
        f"Received ClaimId from schedd ({CLAIM_ID})",
    ),
    Rule("claimant", ["Schedd addr =", address("schedd_addr")], "23.9", f"Schedd addr = {AP}"),
    Rule("claim_accepted", "Request accepted.", "23.9"),
    Rule("claim_owner", ["Remote owner is", text("submitter")], "23.9", f"Remote owner is {USER}"),
    _because("claim_established", "claiming protocol successful"),
    _because("claim_failed", "claiming protocol failed"),
    Rule("claim_failed", "Claiming protocol failed", "23.9"),
    Rule(
        "slot_deleted",
        [either("Resource", ["Slot", token("name")]), "no longer needed, deleting"],
        "23.9",
        "Slot slot1_1 no longer needed, deleting",
    ),
    Rule("claim_refused", "Request to claim resource refused.", "8.8"),
    Rule("claim_refused", "Request to create dslot resource refused.", "23.9"),
    Rule(
        "slot_requirements_false",
        [
            either("Machine requirements", "Slot requirements", "Slot Requirements"),
            "not satisfied.",
            optional("Analysis:"),
        ],
        "23.9",
        "Slot Requirements not satisfied. Analysis:",
    ),
    Rule(
        "job_requirements_false",
        ["Job", either("requirements", "Requirements"), "not satisfied.", optional("Analysis:")],
        "23.9",
        "Job requirements not satisfied.",
    ),
    Rule(
        "pslot_analysis",
        ["STARTD Requirements do not match,", token("edits"), "MODIFY_REQUEST_EXPR_ edits. Analysis:"],
        "23.9",
        "STARTD Requirements do not match, w/o MODIFY_REQUEST_EXPR_ edits. Analysis:",
    ),
    Rule(
        "pslot_requirements_undefined",
        ["STARTD Requirements expression no longer evaluates to a boolean", REST],
        "23.9",
        "STARTD Requirements expression no longer evaluates to a boolean with MODIFY_REQUEST_EXPR_ edits",
    ),
    Rule(
        "pslot_retrying",
        "Job no longer matches partitionable slot after MODIFY_REQUEST_EXPR_ edits, retrying w/o edits",
        "23.9",
    ),
    Rule(
        "pslot_not_split",
        "Partitionable slot can't be split to allocate a dynamic slot large enough for the claim",
        "23.9",
    ),
    Rule("claim_refusal_reason", "No memory request in incoming ad, aborting...", "23.9"),
    Rule("claim_refusal_reason", "Failed to parse attributes for request, aborting", "23.9"),
    Rule("claim_refusal_reason", "Failed to build new resource for request, aborting", "23.9"),
    Rule("claim_refusal_reason", "Refusing claim of pslot that's already claimed", "23.9"),
    Rule(
        "claim_refusal_reason",
        ["Refusing request from schedd", token("schedd_name"), "for claimed pslot", REST],
        "23.9",
        "Refusing request from schedd ap1.example.org for claimed pslot (claimed by schedd ap2.example.org)",
    ),
    Rule(
        "claim_refusal_reason",
        ["Error: slot", token("name"), "still has retirement time, can't preempt immediately"],
        "23.9",
        "Error: slot slot1_2 still has retirement time, can't preempt immediately",
    ),
    Rule("claim_refusal_reason", "Preempting claim doesn't have sufficient rank, refusing.", "23.9"),
    _because("claim_refusal_reason", "preempting claim refused - START is false"),
    Rule(
        "command_ignored",
        [
            "Got",
            field("command", r"[A-Z_]+"),
            field("circumstance", r"while in \S+ state|while shutting down|near end of draining"),
            ", ignoring.",
        ],
        "23.9",
        "Got DEACTIVATE_CLAIM while in Preempting state, ignoring.",
    ),
    Rule("claimant_hung_up", "Can't receive classad from schedd", "23.9"),
    Rule("claimant_hung_up", "Can't to send eom to schedd.", "23.9"),
    Rule(
        "claimant_hung_up",
        ["Failed to send cmd", NUMBER, "to schedd as claim request reply."],
        "23.9",
        "Failed to send cmd 1 to schedd as claim request reply.",
    ),
    Rule(
        "claimant_hung_up",
        ["Request claim socket closed prematurely for claim", CLAIM, REST],
        "23.9",
        f"Request claim socket closed prematurely for claim {CLAIM_ID}. This probably means the schedd gave up.",
    ),
    Rule("preempting_claim_waiting", "New claim has sufficient rank, preempting current claim.", "23.9"),
    _because("work_fetched", "Finished fetching work successfully", "7.4"),
    _because("claim_over", "No preempting claim, returning to owner"),
    _because("claim_released", "received RELEASE_CLAIM command"),
    _because("withdrawn_by_policy", "START is false"),
    _because("withdrawn_by_policy", "IS_OWNER is TRUE"),
    _because("withdrawn_by_policy", "IS_OWNER is true", "24.9"),
    _because("slot_drained", "entering Drained state"),
    Rule(
        "drain_requested",
        ["Processing drain request from", text("peer")],
        "23.9",
        "Processing drain request from <192.0.2.10:40219>",
    ),
    Rule(
        "lease_expired",
        _change("claim lease expired (condor_schedd gone?)", optional(", evicting claim")),
        "23.9",
        "State change: claim lease expired (condor_schedd gone?), evicting claim",
    ),
    _because("claim_disowned", "claim no longer recognized by the schedd - removing claim"),
    Rule(
        "keepalive_failed",
        ["Failed to connect to schedd", either(address("schedd_addr"), "(unknown)")],
        "23.9",
        f"Failed to connect to schedd {AP}",
    ),
    Rule(
        "keepalive_failed",
        ["Response problem from schedd", address("schedd_addr"), "on ALIVE job", JOB, "."],
        "23.9",
        f"Response problem from schedd {AP} on ALIVE job 1.0.",
    ),
    Rule(
        "schedd_not_told",
        ["Can't connect to schedd (", text("schedd_addr", until=")"), ")"],
        "23.9",
        f"Can't connect to schedd ({AP})",
    ),
]

_ACTIVATIONS = [
    Rule(
        "activation_requested",
        ["Got activate_claim request from shadow (", text("shadow_addr", until=")"), ")"],
        "23.9",
        "Got activate_claim request from shadow (192.0.2.11)",
    ),
    Rule("remote_job", ["Remote job ID is", JOB], "23.9", "Remote job ID is 1.2"),
    Rule(
        "remote_global_job",
        ["Remote global job ID is", token("global_job_id")],
        "23.9",
        "Remote global job ID is ap1.example.org#1.0#1798195352",
    ),
    Rule(
        "remote_universe",
        ['Got universe "', word("universe"), '" (', NUMBER, ") from request classad"],
        "23.9",
        'Got universe "VANILLA" (5) from request classad',
    ),
    Rule(
        "activated",
        _change("claim-activation protocol successful", optional(", Starter", integer("starter_pid"))),
        "25.13",
        "State change: claim-activation protocol successful, Starter 25",
    ),
    Rule(
        "activation_check_failed",
        [field("whose", "Machine|Job"), "Requirements check", optional("(", text("state", until=")"), ")"), "failed!"],
        "23.9",
        "Machine Requirements check failed!",
    ),
    Rule(
        "activation_refused",
        ["activate_claim refused:", text("reason")],
        "25.14",
        "activate_claim refused: Slot is broken",
    ),
    Rule("activation_refused", "Not in claimed state, aborting.", "23.9"),
    Rule("activation_refused", "got ACTIVATE while not in claimed state, refusing.", "25.14"),
    Rule("activation_refused", "Got ACTIVATE_CLAIM while shutting down, refusing.", "25.14"),
    Rule("shadow_hung_up", "Can't receive request classad from shadow.", "23.9"),
    Rule(
        "shadow_hung_up",
        ["Incomplete ACTIVATE command.", text("reason")],
        "25.14",
        "Incomplete ACTIVATE command. Can't receive request classad. From 192.0.2.11",
    ),
    Rule(
        "activation_delayed",
        ["Got activate claim while", text("reason")],
        "23.9",
        "Got activate claim while starter is still alive.",
    ),
    Rule(
        "starter_not_spawned",
        ["No", optional("valid"), "starter found to run this job!", REST],
        "8.8",
        "No valid starter found to run this job!  Is something wrong with your Condor installation?",
    ),
    Rule(
        "starter_not_spawned",
        ["ERROR: exec_starter", either("failed!", ["returned", NUMBER])],
        "23.9",
        "ERROR: exec_starter failed!",
    ),
]

_RUNS = [
    Rule(
        "starter_exited",
        ["Starter pid", integer("starter_pid"), "exited with status", integer("exit_code")],
        "23.9",
        "Starter pid 24 exited with status 0",
    ),
    Rule(
        "starter_died",
        ["Starter pid", integer("starter_pid"), "died on signal", integer("signal"), REST],
        "23.9",
        "Starter pid 24 died on signal 9 (signal 9 (Killed))",
    ),
    Rule(
        "slot_broken",
        ["Starter exit code:", integer("exit_code"), "which is SlotBrokenCode=", NUMBER, "Reason=", text("reason")],
        "25.14",
        "Starter exit code: 15 which is SlotBrokenCode=1 Reason=Could not clean up",
    ),
    Rule("starter_gone", _change("starter exited", optional(":", REST)), "23.9", "State change: starter exited"),
    Rule(
        "starter_hard_killed",
        ["starter (pid", integer("starter_pid"), ") is not responding to the request to hardkill its job.", REST],
        "23.9",
        "starter (pid 24) is not responding to the request to hardkill its job.  The startd will now directly hard kill the starter and all its decendents.",
    ),
    Rule(
        "deactivated",
        ["Called", field("manner", r"deactivate_claim\w*"), "()"],
        "23.9",
        "Called deactivate_claim_forcibly()",
    ),
    _because("eviction_reason", "PREEMPT is TRUE"),
    _because("eviction_reason", "preempting claim based on machine rank"),
    _because("eviction_reason", "preempting claim based on user priority"),
    Rule(
        "eviction_reason",
        _change("received", field("command", r"VACATE\w+"), "command"),
        "23.9",
        "State change: received VACATE_CLAIM command",
    ),
    Rule("want_hold", _change("WANT_HOLD is", word("value")), "23.9", "State change: WANT_HOLD is FALSE"),
    Rule(
        "state_changed",
        ["Changing state:", word("old_state"), "->", word("state")],
        "23.9",
        "Changing state: Unclaimed -> Claimed",
    ),
    Rule(
        "state_changed",
        [
            "Changing state and activity:",
            word("old_state"),
            "/",
            word("old_activity"),
            "->",
            word("state"),
            "/",
            word("activity"),
        ],
        "23.9",
        "Changing state and activity: Claimed/Idle -> Preempting/Vacating",
    ),
    Rule(
        "activity_changed",
        ["Changing activity:", word("old_activity"), "->", word("activity")],
        "23.9",
        "Changing activity: Idle -> Busy",
    ),
    Rule(
        "starter_not_located",
        ["ClaimId (", _ANY_CLAIM, ") and GlobalJobId (", token("global_job_id"), ") not found"],
        "23.9",
        f"ClaimId ({CLAIM_ID}) and GlobalJobId ( ap1.example.org#1.0#1798195309 ) not found",
    ),
    Rule("startd_stopping", ["shutdown", field("manner", "fast|graceful|peaceful")], "23.9", "shutdown graceful"),
    Rule("startd_aborting", "startd exiting because of fatal exception.", "23.9"),
]

RULES = written_by("startd", *_MATCHES, *_CLAIMS, *_ACTIVATIONS, *_RUNS)
