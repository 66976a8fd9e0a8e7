"""A daemon knows who calls, and does not let it in."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.error_stacks import WEAK_SESSION, Code, entry
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, LAST, Alone, Lasts, Reason

LIMIT_TOKEN = "Anyone who reads a token can use it: limit its rights (-authz) and life (-lifetime), and use -file."
TURNED_AWAY = "negotiation_denied claim_denied activation_refused collector_unreachable daemon_fault"
_DENIED = said("trouble", how="not_authorized")
_LISTS = c.settings("{callee}", "ALLOW_{level}", "DENY_{level}")
_RECONFIG = "Then run condor_reconfig on {callee_host}."
_NEVER_ALLOW = "Do not add an anonymous identity to ALLOW_{level}: that would open the pool to anyone."
_APPROVE = c.Command(
    "condor_token_request_approve -reqid {request_id}", warning="Whoever made the request then gets into the pool."
)
_UPDATE_FAILED = "Failed to start non-blocking update to <192.0.2.10:9618>."


def _denied(identity: str, why: str) -> s.Sample:
    return s.startd(
        "slot1: Changing state: Owner -> Unclaimed",
        f"PERMISSION DENIED to {identity} from host 192.0.2.11 for command 442 (REQUEST_CLAIM), access level DAEMON: "
        f"reason: {why}",
    )


def _by_policy(why: str) -> s.Sample:
    return _denied("condor@example.org", f"DAEMON authorization policy {why}")


REASONS = [
    Reason("credential_file_unsafe", f"daemon_fault {TURNED_AWAY}", ADMIN, priority=FIRST,
        alone=Alone(Severity.warning, headline="The {daemon}[ on {its_host}] cannot use a credential", blocks_jobs=False),
        when=said("credential_file_unsafe"),
        says="it does not use its token or password file {path}, which has the wrong owner or may be read by others",
        steps=[Step("On the host that logs this, give the file to the user who starts HTCondor, usually root (chown), and "
                    "close it to all others. Then run condor_reconfig there.", c.Command("chmod 600 {path}")),
               Step("If others could read it, they may have a copy. Consider replacing it.")],
        sample=s.startd(*s.every_minute(
            "ERROR: read_secure_file(/etc/condor/tokens.d/pool): file must be owned by uid 0, was uid 1000", _UPDATE_FAILED))),
    Reason("token_request_pending", "collector_unreachable", ADMIN, priority=FIRST,
        when=said("token_requested") & ((said("anonymous") & _DENIED) | ~_DENIED),
        says="it has asked the collector for a token, and request {request_id} awaits approval",
        steps=[Step("On {callee_host}, as root, check that request {request_id} comes from {caller_host}, and which "
                    "identity and access it asks for:", c.Command("condor_token_request_list")),
               Step(f"{_NEVER_ALLOW} If you expect this request, approve it.", _APPROVE),
               Step("If {caller_host} should be known by a certificate and needs no token, the map file lacks its subject:",
                    c.settings("{callee}", "CERTIFICATE_MAPFILE"))],
        sample=s.startd(*s.every_minute(
            'SECMAN: FAILED: Received "DENIED" from server for user CONDOR_ANONYMOUS_USER using method ANONYMOUS.', _UPDATE_FAILED,
            "Token requested not yet approved; please ask collector cm.example.org admin to approve request ID 0499429."))),
    Reason("token_request_lost", "collector_unreachable", ADMIN, priority=FIRST,
        when=said("token_not_fetched") & ((said("anonymous") & _DENIED) | ~_DENIED),
        says="its request for a token expired, or the collector no longer has it",
        steps=[Step("It asks again after its next failed update. On {callee_host}, as root, look for the new request, "
                    "check who made it, and approve it soon.", c.Command("condor_token_request_list"))],
        sample=s.startd(_UPDATE_FAILED, "Failed to retrieve a new token: DAEMON:5:Request has expired.")),
    Reason("token_needed", "collector_unreachable", ADMIN, priority=LAST,
        when=said("token_wanted", "token_request_failed") & ~said("trouble"),
        says="the collector does not accept it, and it tries to get a token",
        steps=[Step("If it has no token, make one on {callee_host} with condor_token_create, and put it into this "
                    "directory on {caller_host}. " + LIMIT_TOKEN, c.local_settings("SEC_TOKEN_SYSTEM_DIRECTORY")), Fetch("collector")],
        sample=s.startd("Collector update failed; will try to get a token request for trust domain example.org, identity (default).")),
    Reason("anonymous_peer", TURNED_AWAY, ADMIN, priority=FIRST,
        when=said("anonymous", "peer_unmapped") & said("trouble"),
        says="the {caller} arrives with no identity of its own",
        steps=[Step(f"Give {{caller_host}} a credential that {{callee_host}} accepts, such as a token. {_NEVER_ALLOW}"),
               Step("If it has asked for a token, the request waits in this list on {callee_host}:",
                    c.Command("condor_token_request_list"), only_if=said("cause", cause="collector_unreachable")),
               Step("If it has a credential, check that authentication is required, and that the map file knows it:",
                    c.settings("{callee}", "SEC_DEFAULT_AUTHENTICATION", "CERTIFICATE_MAPFILE"))],
        sample=_denied("unauthenticated@unmapped", "DAEMON authorization policy contains no matching ALLOW entry for this request")),
    Reason("token_scope_too_narrow", TURNED_AWAY, ADMIN, priority=FIRST,
        when=said("scope_too_narrow", "outside_scope") | entry(Code.OUTSIDE_SCOPE),
        says="the {caller}'s token is valid, but its scope does not authorize this command[ ({command})]",
        steps=[Step("On {caller_host}, as root, see the token's scope:", c.Command("condor_token_list")),
               Step("Replace it with one whose scope includes {level} (condor_token_create -authz). "
                    "ALLOW settings will not help.")],
        sample=s.log("CollectorLog", "DC_AUTHENTICATE: authentication of <192.0.2.11:40112> was successful but resulted in a limited authorization which did not include this command (1 UPDATE_SCHEDD_AD), so aborting.")),
    Reason("server_not_trusted", TURNED_AWAY, ADMIN,
        when=_DENIED & entry(Code.SERVER_NOT_TRUSTED),
        says="the {caller} itself does not trust the {callee}[ ({identity})]",
        steps=[Step("If {callee_host} belongs to the pool, its identity must pass these settings on {caller_host}. "
                    "Then run condor_reconfig there.", c.local_settings("ALLOW_CLIENT", "DENY_CLIENT"))],
        sample=s.claim_not_sent("SECMAN:2009:DENIED authorization of server 'condor@example.org/192.0.2.12' (I am acting as the client): reason: CLIENT authorization policy denies all access.")),
    Reason("session_too_weak", TURNED_AWAY, ADMIN,
        when=_DENIED & (said("session_too_weak") | WEAK_SESSION),
        says="the connection lacks the authentication, encryption or integrity that {level} access requires",
        steps=[Step("Make {caller_host} use what the {callee} requires. Where one of these is not defined, its "
                    "SEC_DEFAULT_ form applies:",
                    c.settings("{callee}", *(f"SEC_{{level}}_{what}" for what in ("AUTHENTICATION", "AUTHENTICATION_METHODS", "ENCRYPTION", "INTEGRITY"))))],
        sample=_denied("condor@example.org", "Encryption is required for this authorization but it is not enabled.")),
    Reason("nobody_allowed", TURNED_AWAY, ADMIN,
        when=said("permission_denied") & said("all_denied"),
        says="the {callee} gives {level} access to nobody",
        steps=[Step("Either ALLOW_{level} is not set, or DENY_{level} is *. If {caller_host} belongs to the pool, allow "
                    f"its identity ({{identity}}) there, and not everyone. {_RECONFIG}", _LISTS)],
        sample=_by_policy("denies all access")),
    Reason("in_deny_list", TURNED_AWAY, ADMIN,
        when=said("permission_denied") & said("in_deny_list"),
        says="{identity} from {peer} was denied {level} access by DENY_{level}",
        steps=[Step("Find out why it is listed. If that host should have access, take it out of DENY_{level}. "
                    f"{_RECONFIG}", _LISTS)],
        sample=_by_policy("denies IP address 192.0.2.11")),
    Reason("not_in_allow_list", TURNED_AWAY, ADMIN,
        when=said("permission_denied") & said("not_in_allow_list"),
        says="{identity} from {peer} is not in ALLOW_{level}",
        steps=[Step(f"If that host belongs to the pool, add its identity to ALLOW_{{level}}, and keep those that are "
                    f"there. An ALLOW_ADVERTISE_ list that is not set takes its entries from ALLOW_DAEMON. {_RECONFIG}", _LISTS)],
        sample=_by_policy("contains no matching ALLOW entry for this request")),
    Reason("peer_has_no_name", TURNED_AWAY, ADMIN,
        when=said("permission_denied") & said("not_in_allow_list") & said("peer_has_no_name"),
        says="{identity} from {peer} is not in ALLOW_{level}, and that address has no host name",
        steps=[Step("An entry such as *.example.org fits only if reverse DNS gives the address a name, and that name gives "
                    "the address back. Check that on {callee_host}:", c.Command("getent hosts {peer}")),
               Step("If that host belongs to the pool, give it such a name, or add its identity or address to "
                    f"ALLOW_{{level}} and keep those that are there. {_RECONFIG}", _LISTS)],
        sample=_by_policy("contains no matching ALLOW entry for this request; identifiers used for this host: 192.0.2.11, "
                          "hostname size = 0, original ip address = 192.0.2.11")),
    Reason("not_authorized", TURNED_AWAY, ADMIN, priority=LAST,
        when=(_DENIED & (said("permission_denied") | entry(Code.DENIED) | said("denied_by_peer"))) | _DENIED,
        says="the {callee} does not authorize the {caller}[ ({identity})]",
        steps=[Step("If {caller_host} belongs to the pool, its identity must be in ALLOW_{level} and not in "
                    f"DENY_{{level}}. {_RECONFIG}", _LISTS),
               Step("If it is allowed, its token's scope may lack {level}. On {caller_host}, as root:",
                    c.Command("condor_token_list"), only_if=entry(Code.DENIED, method=("IDTOKENS", "TOKEN"))),
               Fetch("{callee}")],
        sample=s.claim_not_sent('SECMAN:2010:Received "DENIED" from server for user condor@example.org using method IDTOKENS.')),
    Reason("allow_entry_ignored", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, Lasts.UNTIL_RESTART, "The {daemon}[ on {its_host}] ignores a security setting", blocks_jobs=False),
        when=said("allow_entry_ignored"),
        says="an entry of an ALLOW or DENY list has a port or angle brackets",
        steps=[Step("Write it as a bare host name or IP address. To find it, on {daemon_host}:",
                    c.Command("condor_config_val -dump ALLOW_ DENY_"))],
        sample=s.schedd("WARNING: Not attempting to resolve '<192.0.2.10:9618>' from the security list: it looks like a Sinful string.")),
    Reason("submitter_not_advertised", "negotiation_denied", ADMIN,
        when=said("negotiator_refused") & said("submitter_not_advertised"),
        says="it has not told that negotiator of {submitter}",
        steps=[Step("This is harmless for some minutes after the schedd has restarted. If it goes on, check that these name "
                    "that central manager as it names itself:", c.settings("schedd", "COLLECTOR_HOST", "FLOCK_TO"))],
        sample=s.schedd("Remote negotiator (host=192.0.2.10, pool=) is trying to negotiate with submitter alice@example.org; "
                        "that submitter was not sent to the negotiator, so aborting the negotiation attempt.")),
    Reason("negotiator_unknown", "negotiation_denied", ADMIN,
        when=said("negotiator_refused"),
        says="it does not know that negotiator",
        steps=[Step("A schedd serves only its own pool's negotiator and those that it flocks to. Check these:",
                    c.settings("schedd", "COLLECTOR_HOST", "FLOCK_TO"))],
        sample=s.schedd("Unknown negotiator (192.0.2.10).  Aborting negotiation.")),
]  # fmt: skip
