"""A daemon does not let another in."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, LAST, Reason

_ANY = "negotiation_denied claim_denied activation_refused collector_unreachable"
_LISTS = c.settings("{callee}", "ALLOW_{level}", "DENY_{level}")
_METHODS = (
    "SEC_DEFAULT_AUTHENTICATION_METHODS",
    "SEC_{level}_AUTHENTICATION_METHODS",
    "SEC_CLIENT_AUTHENTICATION_METHODS",
)
_RECONFIG = "Then run condor_reconfig on {callee_host}."


def _denied(identity: str, why: str) -> s.Sample:
    return s.startd(
        "slot1: Changing state: Owner -> Unclaimed",
        f"PERMISSION DENIED to {identity} from host 192.0.2.11 for command 442 (REQUEST_CLAIM), access level DAEMON: "
        f"reason: DAEMON authorization policy {why}",
    )


REASONS = [
    Reason("anonymous_peer", _ANY, ADMIN, priority=FIRST,
        when=said("permission_denied") & said("anonymous"),
        says="the {caller} arrives with no identity of its own",
        steps=[Step("Give {caller_host} a credential that {callee_host} accepts. Do not add that identity to "
                    "ALLOW_{level}: it would open the pool to anyone.")],
        sample=_denied("unauthenticated@unmapped", "contains no matching ALLOW entry for this request")),
    Reason("in_deny_list", _ANY, ADMIN,
        when=said("permission_denied") & said("in_deny_list"),
        says="{identity} from {peer} was denied {level} access by DENY_{level}",
        steps=[Step(f"If that host belongs to the pool, take it out of DENY_{{level}}. {_RECONFIG}", _LISTS)],
        sample=_denied("condor@example.org", "denies IP address 192.0.2.11")),
    Reason("not_in_allow_list", _ANY, ADMIN,
        when=said("permission_denied") & said("not_in_allow_list"),
        says="{identity} from {peer} is not in ALLOW_{level}",
        steps=[Step(f"If that host belongs to the pool, add its identity to ALLOW_{{level}}. {_RECONFIG}", _LISTS)],
        sample=_denied("condor@example.org", "contains no matching ALLOW entry for this request")),
    Reason("not_authorized", _ANY, ADMIN, priority=LAST,
        when=said("trouble", how="not_authorized"),
        says="the {callee} does not authorize the {caller}",
        steps=[Step("If {caller_host} belongs to the pool, its identity must be in ALLOW_{level} and not in "
                    f"DENY_{{level}}. {_RECONFIG}", _LISTS)],
        sample=s.claim_not_sent('SECMAN:2010:Received "DENIED" from server for user condor@example.org using method FS.')),
    Reason("authentication_failed", _ANY, ADMIN,
        when=said("trouble", how="not_authenticated"),
        says="the {caller} could not authenticate to the {callee}",
        steps=[Step("The two hosts need a method in common, and its credential (token or pool password). ALLOW "
                    "settings will not help. Compare:", c.settings("{callee}", *_METHODS), c.settings("{caller}", *_METHODS))],
        sample=s.claim_not_sent("AUTHENTICATE:1003:Failed to authenticate with any method")),
    Reason("negotiator_unknown", "negotiation_denied", ADMIN,
        when=said("negotiator_refused"),
        says="it does not know that negotiator",
        steps=[Step("A schedd serves only its own pool's negotiator and those that it flocks to. Check these:",
                    c.settings("schedd", "COLLECTOR_HOST", "FLOCK_TO"))],
        sample=s.schedd("Unknown negotiator (192.0.2.10).  Aborting negotiation.")),
]  # fmt: skip
