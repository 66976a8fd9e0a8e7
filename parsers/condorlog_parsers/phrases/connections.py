"""The ways in which one daemon fails to reach another, or is turned away."""

from condorlog_parsers.phrase import Phrase

_ERRORS = (
    "ads_not_fetched activation_failed authentication_failed ccb_failed claim_not_sent claim_timed_out "
    "collector_unresolved connect_failed denied_by_peer error_stack handshake_failed locate_failed negotiate_not_sent "
    "permission_denied read_timed_out schedd_connect_failed schedd_silent session_rejected socket_closed "
    "startd_connect_failed"
)
_TROUBLES = {
    "not_authorized": r'PERMISSION DENIED|Received "DENIED"',
    "not_authenticated": r"AUTHENTICATE:\d|required authentication|authenticate failed|valid mapped user",
    "session_stale": r"rejected our session|invalid session",
    "ccb": r"CCBClient|reversed? connection",
    "refused": r"(?i)connection refused|connect errno = (?:111|10061|61)\b",
    "no_route": r"(?i)no route to host|network is unreachable",
    "name_unresolved": r"Can't resolve|unknown host",
    "timed_out": r"attempt to connect.*(?i:timed out)",
    "no_answer": r"timeout reading|Timeout when|still waiting on response|deadline|timed out",
    "hung_up": r"Socket closed|reset by peer|SECMAN:2007|Failed to read resume",
    "not_connected": r"TCP connection to|Failed to connect|attempt to connect",
}
TROUBLES = list(_TROUBLES)
"""The most specific first."""

PHRASES = [
    *(Phrase(kind, _ERRORS, pattern) for kind, pattern in _TROUBLES.items()),
    Phrase("never_connected", "claim_not_sent", r"SECMAN:2003"),
    Phrase("anonymous", "permission_denied", r"(?i)DENIED to (?:anonymous|unauthenticated|condor_anon|\S+@unmapped )"),
    Phrase("in_deny_list", "permission_denied", r"policy denies"),
    Phrase("not_in_allow_list", "permission_denied", r"no matching ALLOW"),
]
