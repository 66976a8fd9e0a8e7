"""The ways in which one daemon fails to reach another, or is turned away. `error_stacks.py` reads the error codes."""

from condorlog_parsers.phrase import Phrase

_ERRORS = (
    "ads_not_fetched activation_failed authentication_failed ccb_failed claim_not_sent claim_timed_out "
    "collector_unresolved connect_failed denied_by_peer error_stack handshake_failed locate_failed negotiate_not_sent "
    "peer_unauthenticated permission_denied read_timed_out schedd_connect_failed schedd_silent session_rejected "
    "socket_closed startd_connect_failed token_request_failed"
)
WITH_ERRORS = frozenset(_ERRORS.split())
"""The kinds of message that can hold an error stack or the system's words for a network error."""

_NETWORK = {
    "session_stale": r"rejected our session|invalid session",
    "ccb": r"CCBClient|reversed? connect",
    "refused": r"(?i)connection refused|connect errno = (?:111|10061|61)\b",
    "no_route": r"(?i)no route to host|network is unreachable",
    "name_unresolved": r"Can't resolve|unknown host|unresolved hostname",
    "timed_out": r"attempt to connect.*(?i:timed out)",
    "no_answer": r"timeout reading|Timeout when|still waiting on response|deadline|timed out",
    "hung_up": r"Socket closed|reset by peer|Failed to read resume",
    "not_connected": r"TCP connection to|Failed to connect|attempt to connect",
}
_ANONYMOUS = r"(?i)(?:DENIED to|from server for user) (?:anonymous|unauthenticated|condor_anon|\S+@unmapped )"

PHRASES = [
    *(Phrase(kind, _ERRORS, pattern) for kind, pattern in _NETWORK.items()),
    Phrase("collector_unaddressed", "collector_update_failed", r"update to unknown\.?$"),
    Phrase("never_connected", "claim_not_sent", r"SECMAN:2003"),
    Phrase("anonymous", _ERRORS, _ANONYMOUS),
    Phrase("all_denied", "permission_denied", r"policy denies all access"),
    Phrase("in_deny_list", "permission_denied", r"policy denies (?!all access)"),
    Phrase("not_in_allow_list", "permission_denied", r"no matching ALLOW"),
    Phrase("peer_has_no_name", "permission_denied", r"hostname size = 0\b"),
    Phrase(
        "submitter_not_advertised", "negotiator_refused", r"submitter (?P<submitter>[^\s;]+); that submitter was not"
    ),
    Phrase("loopback", _ERRORS, r"<(?P<address>127\.\d+\.\d+\.\d+|\[::1\]):"),
    Phrase("denied_as_before", "permission_denied", r"cached result for"),
    Phrase("outside_scope", "permission_denied", r"level (?P<level>\w+):.* authentication bounding set"),
    Phrase(
        "session_too_weak",
        "permission_denied",
        r"level (?P<level>\w+):.* (?:is required for this authorization|is not valid for permission level)",
    ),
]
