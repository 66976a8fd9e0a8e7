"""The messages that show one daemon handing something to another: the arrows of the sequence diagram."""

from typing import NamedTuple


class Handoff(NamedTuple):
    sender: str
    receiver: str
    label: str


_CLAIM_REQUEST = Handoff("schedd", "startd", "request claim")
_FAILED_REQUEST = Handoff("schedd", "startd", "request fails")
_STARTER_END = Handoff("starter", "startd", "starter ends")
_SHADOW_END = Handoff("shadow", "schedd", "shadow ends")

# By the daemon that logged the message, and its kind. Only an attempt's first message for each gets the arrow.
HANDOFFS: dict[tuple[str | None, str | None], Handoff] = {
    ("negotiator", "matched"): Handoff("negotiator", "schedd", "match"),
    ("negotiator", "rejected"): Handoff("negotiator", "schedd", "reject"),
    ("negotiator", "schedd_connect_failed"): Handoff("negotiator", "schedd", "no answer"),
    ("negotiator", "schedd_silent"): Handoff("negotiator", "schedd", "no answer"),
    ("schedd", "job_rejected"): Handoff("negotiator", "schedd", "reject"),
    ("startd", "match_notice"): Handoff("negotiator", "startd", "notice of match"),
    ("schedd", "claim_requested"): _CLAIM_REQUEST,
    ("startd", "claim_accepted"): _CLAIM_REQUEST,
    ("startd", "claim_refused"): _CLAIM_REQUEST,
    ("startd", "pslot_analysis"): _CLAIM_REQUEST,
    ("schedd", "claim_not_sent"): _FAILED_REQUEST,
    ("schedd", "startd_connect_failed"): _FAILED_REQUEST,
    ("schedd", "claim_timed_out"): _FAILED_REQUEST,
    ("startd", "claim_established"): Handoff("startd", "schedd", "grant claim"),
    ("schedd", "claim_not_accepted"): Handoff("startd", "schedd", "refuse claim"),
    ("schedd", "shadow_started"): Handoff("schedd", "shadow", "start shadow"),
    ("schedd", "shadow_reused"): Handoff("schedd", "shadow", "next job"),
    ("startd", "activation_requested"): Handoff("shadow", "startd", "activate"),
    ("startd", "activated"): Handoff("startd", "starter", "start starter"),
    ("shadow", "run_accepted"): Handoff("startd", "shadow", "accept"),
    ("shadow", "run_refused"): Handoff("startd", "shadow", "refuse"),
    ("starter", "shadow_contacted"): Handoff("starter", "shadow", "fetch job"),
    ("shadow", "job_terminated"): Handoff("starter", "shadow", "job ends"),
    ("startd", "starter_not_located"): Handoff("shadow", "startd", "seek starter"),
    ("startd", "starter_exited"): _STARTER_END,
    ("startd", "starter_died"): _STARTER_END,
    ("schedd", "shadow_exited"): _SHADOW_END,
    ("schedd", "shadow_died"): _SHADOW_END,
    ("schedd", "released_by_startd"): Handoff("startd", "schedd", "release claim"),
}
