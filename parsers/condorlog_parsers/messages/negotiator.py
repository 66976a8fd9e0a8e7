"""NegotiatorLog and MatchLog: cycles, requests, matches, rejections and group quotas."""

from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.samples import AP, EP, OLD_AP, SLOT1, USER
from condorlog_parsers.tokens import (
    JOB,
    NUMBER,
    REST,
    SLOT,
    address,
    either,
    field,
    integer,
    masked_address,
    optional,
    real,
    sequence,
    text,
    token,
)

_SUBMITTER = either(text("submitter", until=" <"), token("submitter"))
_SCHEDD = masked_address("schedd_addr")
_SUBMITTER_AT = sequence([text("submitter", until="(<"), "(", address("schedd_addr"), ")"])
_OFFLINE = optional(field("offline", r"\(offline\)"))
_GROUP = token("group")
_REASONS = r"no match found|concurrency limit .*reached|PREEMPTION_(?:REQUIREMENTS == False|RANK == False)|insufficient (?:priority|bandwidth)|(?:submitter limit|group quota|fair share|network share) exceeded"

_CYCLE = [
    Rule("cycle_started", "---------- Started Negotiation Cycle ----------", "23.9"),
    Rule("cycle_finished", "---------- Finished Negotiation Cycle ----------", "23.9"),
    Rule("ads_not_fetched", ["Couldn't fetch ads:", text("reason")], "23.9", "Couldn't fetch ads: communication error"),
    Rule("cycle_aborted", "Aborting negotiation cycle", "23.9"),
    Rule(
        "pool_size",
        ["Public ads include", integer("n_submitters"), "submitter,", integer("n_slots"), "startd"],
        "23.9",
        "Public ads include 1 submitter, 3 startd",
    ),
    Rule(
        "pool_size_zero",
        ["WARNING: 0 out of", integer("n_slots"), "slots match NEGOTIATOR_SLOT_POOLSIZE_CONSTRAINT"],
        "23.9",
        "WARNING: 0 out of 3 slots match NEGOTIATOR_SLOT_POOLSIZE_CONSTRAINT",
    ),
    Rule(
        "no_free_slots",
        ["Halting negotiation: no slots available to match", REST],
        "23.9",
        "Halting negotiation: no slots available to match (preemption disabled,4 trimmed slots,pieLeft=0.000)",
    ),
]

_SESSION = [
    Rule(
        "submitter_started",
        ["Negotiating with", text("submitter", until=" at <"), "at", address("schedd_addr")],
        "23.9",
        f"Negotiating with {USER} at {AP}",
    ),
    Rule(
        "prefetch_started",
        ["Starting prefetch negotiation for", field("submitter", r".*[^.]"), "."],
        "23.9",
        f"Starting prefetch negotiation for {USER}.",
    ),
    Rule(
        "schedd_socket",
        ["Socket to", _SUBMITTER_AT, either("already in cache", "not in cache"), REST],
        "7.4",
        f"Socket to {USER} ({OLD_AP}) not in cache, creating one",
    ),
    Rule(
        "submitter_opted_out",
        ["Skipping submitter", token("submitter"), "for this negotiation cycle", REST],
        "25.14",
        f"Skipping submitter {USER} for this negotiation cycle (SkipMatchmaking=true)",
    ),
    Rule(
        "submitter_out_of_time",
        [
            "Negotiation with",
            token("submitter"),
            "skipped because",
            either("of time limits", "MAX_TIME_PER_CYCLE"),
            REST,
        ],
        "23.9",
        f"Negotiation with {USER} skipped because of time limits:",
    ),
    Rule(
        "submitter_out_of_time",
        ["Reached deadline for", _SUBMITTER_AT, "after", integer("seconds"), "sec", REST],
        "23.9",
        f"Reached deadline for {USER} ({AP}) after 61 sec... stopping",
    ),
    Rule(
        "submitter_out_of_time",
        ["Reached max time per spin:", integer("seconds"), "... stopping"],
        "7.4",
        "Reached max time per spin: 120 ... stopping",
    ),
    Rule(
        "ceiling_reached",
        [
            "Negotiation with",
            token("submitter"),
            "skipped because submitterCeiling remaining is",
            integer("ceiling_left"),
        ],
        "23.9",
        f"Negotiation with {USER} skipped because submitterCeiling remaining is 0",
    ),
    Rule(
        "ceiling_reached",
        ["This submitter has hit the ceiling", REST],
        "23.9",
        "This submitter has hit the ceiling (got 2.000000 new slots this cycle), stopping negotiation",
    ),
    Rule(
        "over_share",
        ["Over submitter resource limit (", real("limit"), optional(", used", real("used")), REST],
        "7.4",
        "Over submitter resource limit (0.000000, used 0.000000) ... only consider startd ranks",
    ),
    Rule(
        "schedd_silent",
        [either("Timeout", "Error"), "when prefetching from", address("schedd_addr"), REST],
        "23.9",
        f"Timeout when prefetching from {AP}; will skip this schedd for the remainder of prefetch cycle.",
    ),
    Rule(
        "schedd_silent",
        ["At end of the prefetch cycle, still waiting on response from", address("schedd_addr"), REST],
        "23.9",
        f"At end of the prefetch cycle, still waiting on response from {AP}; giving up and invalidating socket.",
    ),
    Rule("schedd_silent", "Failed to get reply from schedd", "23.9"),
    Rule(
        "schedd_connect_failed", ["Failed to connect to", _SUBMITTER_AT], "23.9", f"Failed to connect to {USER} ({AP})"
    ),
    Rule(
        "negotiate_not_sent",
        ["Failed to send NEGOTIATE", optional("command"), "to", _SUBMITTER_AT],
        "23.9",
        f"Failed to send NEGOTIATE command to {USER} ({AP})",
    ),
    Rule(
        "schedd_socket_stale",
        [
            "Failed to send",
            either("submitterName/eom", "scheddName/eom", "negotiation header"),
            optional("to", _SUBMITTER_AT),
        ],
        "23.9",
        f"Failed to send submitterName/eom to {USER} ({AP})",
    ),
    Rule(
        "schedd_hung_up",
        ["Failed to send", either("SEND_JOB_INFO", "SEND_RESOURCE_REQUEST_LIST"), REST],
        "23.9",
        "Failed to send SEND_RESOURCE_REQUEST_LIST/200/eom",
    ),
    Rule("schedd_hung_up", ["Got illegal command", NUMBER, "from schedd"], "23.9", "Got illegal command 7 from schedd"),
    Rule("schedd_hung_up", "JOB_INFO command not followed by ad/eom", "23.9"),
    Rule("schedd_hung_up", ["Could not send", either("rejection", "PERMISSION")], "23.9", "Could not send PERMISSION"),
    Rule(
        "submitter_ignored",
        ["Error: Ignoring", either("submitter", "schedd"), "for this cycle"],
        "23.9",
        "Error: Ignoring submitter for this cycle",
    ),
]

_MATCHING = [
    Rule(
        "request",
        [
            "Request",
            JOB,
            ":",
            optional("autocluster", integer("autocluster")),
            optional("(request count", integer("request_no"), "of", integer("n_requested"), ")"),
        ],
        "23.9",
        "Request 00001.00000: autocluster 1 (request count 1 of 5)",
    ),
    Rule(
        "matched",
        [
            "Matched",
            JOB,
            _SUBMITTER,
            _SCHEDD,
            "preempting",
            either(text("preempted", until=" <"), token("preempted")),
            masked_address("startd_addr"),
            optional(SLOT),
            _OFFLINE,
        ],
        "23.9",
        f"Matched 1.0 {USER} {AP} preempting none {EP} {SLOT1}",
    ),
    Rule(
        "share_left",
        ["matchmakingAlgorithm: limit", real("limit"), "used", real("used"), REST],
        "7.8",
        "matchmakingAlgorithm: limit 4.000000 used 0.000000 pieLeft 4.000000",
    ),
    Rule(
        "rejected",
        ["Rejected", JOB, _SUBMITTER, _SCHEDD, ":", text("reason")],
        "23.9",
        f"Rejected 1.0 {USER} {AP}: no match found",
    ),
    Rule(
        "rejection_reason", [field("reason", _REASONS)], "23.9", "no match found"
    ),  # syslog gives it a record of its own
    Rule(
        "concurrency_usage",
        [
            "Concurrency Limit",
            token("limit_name"),
            "is",
            real("in_use"),
            ", requesting",
            real("wanted"),
            ", but cannot exceed",
            real("maximum"),
        ],
        "23.9",
        "Concurrency Limit matlab is 1.000000, requesting 1.000000, but cannot exceed 1.000000",
    ),
    Rule(
        "slot_has_no_claim_id", [SLOT, "has no", either("claim id", "capability")], "23.9", f"{SLOT1} has no claim id"
    ),
    Rule(
        "match_notice_failed",
        ["Could not send MATCH_INFO/", either("claim id", "capability"), "to", SLOT],
        "7.4",
        f"Could not send MATCH_INFO/claim id to {SLOT1}",
    ),
    Rule(
        "match_notice_failed",
        ["Failed to initiate socket to send MATCH_INFO to", SLOT, REST],
        "7.4",
        f"Failed to initiate socket to send MATCH_INFO to {SLOT1}",
    ),
]

_GROUPS = [
    Rule(
        "quota_row",
        [
            _GROUP,
            real("quota"),
            real("config_quota"),
            field("is_static", "[YN]"),
            field("accepts_surplus", "[YN]"),
            field("autoregroup", "[YN]"),
            real("used"),
            real("requested"),
            integer("n_submitters"),
            real("allocated"),
        ],
        "23.9",
        "group_a                     2        2        Y        N        N        2        5        1       2",
    ),
    Rule(
        "group_started",
        [
            "Group",
            _GROUP,
            either("- BEGIN NEGOTIATION", "- negotiating"),
            optional("with a quota limit of", real("quota")),
        ],
        "23.9",
        "Group group_a - BEGIN NEGOTIATION with a quota limit of 2",
    ),
    Rule(
        "group_idle",
        ["Group", _GROUP, "- skipping,", either("zero slots allocated", "no submitters"), REST],
        "23.9",
        "Group group_a - skipping, zero slots allocated",
    ),
    Rule(
        "group_at_quota",
        [
            "Group",
            _GROUP,
            "- skipping, at or over quota",
            optional("(quota=", real("quota"), ")"),
            "(usage=",
            real("used"),
            REST,
        ],
        "23.9",
        "Group group_a - skipping, at or over quota (quota=2) (usage=2) (allocation=2)",
    ),
    Rule(
        "group_at_quota",
        ["Group", _GROUP, "is using its quota", real("quota"), "- halting negotiation"],
        "23.9",
        "Group group_a is using its quota 2 - halting negotiation",
    ),
    Rule(
        "group_undefined",
        ["group quotas: WARNING: defaulting undefined group name", _GROUP, "to group", token("fallback_group")],
        "23.9",
        "group quotas: WARNING: defaulting undefined group name group_z to group <none>",
    ),
]

RULES = written_by("negotiator", *_CYCLE, *_SESSION, *_MATCHING, *_GROUPS)
