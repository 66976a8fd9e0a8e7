"""SchedLog: the usual course of a negotiation, and of the matches and claims that come of it."""

from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.samples import CLAIM_ID, CLAIMED, OLD_EP, SLOT1, USER
from condorlog_parsers.tokens import (
    CLAIM,
    JOB,
    MATCH,
    NUMBER,
    REST,
    SLOT,
    STARTD,
    either,
    field,
    integer,
    optional,
    text,
    token,
)

_DELIVERED = optional("(delivered=", NUMBER, ")")

RULES = written_by(
    "schedd",
    Rule(
        "negotiation_ended",
        ["Negotiation ended", either(":", "-"), integer("n_matched"), "jobs matched"],
        "23.9",
        "Negotiation ended: 3 jobs matched",
    ),
    Rule(
        "negotiation_ended",
        ["Lost priority -", integer("n_matched"), "jobs matched"],
        "7.4",
        "Lost priority - 3 jobs matched",
    ),
    Rule(
        "negotiator_returned",
        ["Activity on stashed negotiator socket", optional(":", text("peer"))],
        "23.9",
        "Activity on stashed negotiator socket: <192.0.2.10:43127>",
    ),
    Rule(
        "negotiator_hung_up",
        [optional("Negotiator"), "Socket activated, but could not read command", REST],
        "23.9",
        "Socket activated, but could not read command",
    ),
    Rule("negotiator_hung_up", "(Negotiator probably invalidated cached socket)", "23.9"),
    Rule("requests_sent", ["Finished sending RRL for", token("submitter")], "23.9", "Finished sending RRL for alice"),
    Rule(
        "flock_level_changed",
        [either("Increasing", "Decreasing"), "flock level for", token("submitter"), text("change")],
        "23.9",
        f"Increasing flock level for {USER} to 1 from 0.",
    ),
    Rule(
        "match_received",
        [optional("DedicatedScheduler:"), "Received match for job", JOB, _DELIVERED, ":", SLOT],
        "23.9",
        f"Received match for job 1.0 (delivered=0): {SLOT1}",
    ),
    Rule(
        "match_received",
        ["Handling match", either(JOB, text("source", until="(delivered")), _DELIVERED, ":", SLOT],
        "25.14",
        f"Handling match 1.0 (delivered=0): {SLOT1}",
    ),
    Rule("match_reassigned", ["Rematched", SLOT, "to job", JOB], "23.9", f"Rematched {SLOT1} to job 1.1"),
    Rule(
        "match_discarded",
        ["Rejecting match to", SLOT, "because", text("reason")],
        "23.9",
        f"Rejecting match to {SLOT1} because no job could be found",
    ),
    Rule(
        "match_offline",
        ["Job", JOB, _DELIVERED, "matched to offline machine", field("slot", r".*[^.]"), "."],
        "23.9",
        f"Job 1.0 (delivered=0) matched to offline machine {SLOT1}.",
    ),
    Rule(
        "match_repeated",
        ['attempt to add pre-existing match "', CLAIM, '" ignored'],
        "23.9",
        f'attempt to add pre-existing match "{CLAIM_ID}" ignored',
    ),
    Rule(
        "leftovers_received",
        ["Received match from startd, leftover slot ad", SLOT, "claim", CLAIM],
        "23.9",
        f"Received match from startd, leftover slot ad {SLOT1} claim {CLAIM_ID}",
    ),
    Rule(
        "claim_granted",
        ["Claiming", MATCH, "returned", token("dynamic_slot")],
        "25.14",
        f"Claiming {CLAIMED} returned slot1_1@ep1.example.org",
    ),
    Rule("claim_requested", ["Requesting claim", MATCH, optional(JOB)], "23.9", f"Requesting claim {CLAIMED} 1.0"),
    Rule(
        "claim_answered",
        ["Completed REQUEST_CLAIM to startd", MATCH],
        "7.4",
        f"Completed REQUEST_CLAIM to startd {CLAIMED}",
    ),
    Rule(
        "release_sent",
        ["Completed RELEASE_CLAIM to startd", either(["at", STARTD], MATCH)],
        "23.9",
        f"Completed RELEASE_CLAIM to startd {CLAIMED}",
    ),
    Rule(
        "release_sent", ["Sent RELEASE_CLAIM to startd on", STARTD], "6.8", f"Sent RELEASE_CLAIM to startd on {OLD_EP}"
    ),
    Rule(
        "release_failed",
        ["Failed to send RELEASE_CLAIM to startd", either(["at", STARTD], MATCH), ":", text("reason")],
        "23.9",
        f"Failed to send RELEASE_CLAIM to startd {CLAIMED}: SECMAN:2003:TCP connection failed.",
    ),
    Rule(
        "keepalive_unknown",
        ["Received startd keepalive for unknown claimid", CLAIM],
        "23.9",
        f"Received startd keepalive for unknown claimid {CLAIM_ID}",
    ),
    Rule(
        "dedicated_match_repeated",
        [
            "DedicatedScheduler: negotiator sent match for",
            text("slot", until=", but"),
            ", but we've already got it",
            REST,
        ],
        "23.9",
        f"DedicatedScheduler: negotiator sent match for {SLOT1}, but we've already got it, ignoring",
    ),
    Rule(
        "dedicated_node_freed",
        ["DedicatedScheduler::deallocMatchRec", optional("(", JOB, ")")],
        "23.9",
        "DedicatedScheduler::deallocMatchRec(1.0)",
    ),
)
