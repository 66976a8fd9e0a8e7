"""Requests for tokens, and security settings that do not fit together, in any daemon."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import Rule
from condorlog_parsers.tokens import field, optional, text

RULES = [
    Rule(
        "token_requested",
        [
            "Token requested",
            optional("not yet approved"),
            "; please ask collector",
            text("collector", until="admin to"),
            "admin to approve request ID",
            field("request_id", r"\d+"),
            ".",
        ],
        "23.9",
        "Token requested; please ask collector cm.example.org admin to approve request ID 0499429.",
    ),
    *says(
        "token_wanted",
        "23.9",
        "Collector update failed; will try to get a token request for trust domain {cm.example.org}, identity {(default).}",
    ),
    *says(
        "credential_file_unsafe",
        "25.14",
        "{ERROR: |}read_secure_file({path=/etc/condor/tokens.d/pool}): file must be owned by uid {uid=0}{}",
        "{ERROR: |}read_secure_file({path=/etc/condor/tokens.d/pool}): file must not be readable by others{}",
    ),
    *says("token_request_failed", "23.9", "Failed to request a new token: {reason=DAEMON:1:failed to start command}"),
    *says("token_not_fetched", "25.14", "Failed to retrieve a new token: {reason=DAEMON:5:Request has expired.}"),
    *says("token_approved", "25.14", "Token request {auto-|}approved."),
    *says(
        "signing_key_not_made",
        "25.14",
        "WARNING: Failed to create {POOL} token signing key in file {path=/etc/condor/passwords.d/POOL}",
    ),
    *says(
        "scope_too_narrow",
        "23.9",
        "DC_AUTHENTICATE: authentication of {peer=<192.0.2.11:40112>} was successful but resulted in a limited "
        "authorization which did not include this command ({command_number=1} {command=UPDATE_SCHEDD_AD}), so aborting.",
    ),
    *says(
        "scitoken_unmapped",
        "25.14",
        "Failed to map SCITOKENS authenticated identity '{identity=https://example.org,alice}', failing authentication{}",
    ),
    *says(
        "address_not_proven",
        "25.14",
        "AUTHENTICATE: ERROR: authenticated remote host does not match connection address {(192.0.2.11 vs 192.0.2.12)}",
    ),
    *says(
        "proxy_not_renewed",
        "23.9",
        "updateGSICred(499): failed to read expiration time of updated proxy for job {job_id=1.0}: {error=unable to read proxy file}",
        "Refresh GSI cred for job {job_id=1.0} failed",
    ),
    *says("proxy_unreadable", "8.5", "Failed to read job proxy: {error=unable to read proxy file}"),
    *says(
        "proxy_unreadable",
        "7.5",
        "setRemoteProxyRenewTime: failed to get proxy expiration time for {path=x509up_u1000}: {error=unable to read proxy file}",
    ),
    *says(
        "password_not_read",
        "23.9",
        "read_password_from_filename(): read_secure_file({path=/etc/condor/pool_password}) failed!",
    ),
    *says("security_clash", "23.9", "DC_AUTHENTICATE: Unable to reconcile!"),
    *says(
        "own_security_invalid",
        "25.14",
        "DC_AUTHENTICATE: Our security policy is invalid!",
        "SECMAN: ERROR: The security policy is invalid.",
    ),
    *says(
        "no_common_cipher",
        "25.14",
        "DC_AUTHENTICATE: tried to enable encryption for request from {peer=<192.0.2.11:40112>}, but we have none!",
        "SECMAN: Remote server requires encryption but provided no crypto method to use.",
        "SECMAN: Remote server suggested a crypto method ({AES}) we don't support.",
    ),
    *says("no_method_left", "25.14", "SECMAN: no auth method!, failing."),
    *says(
        "handshake_expired",
        "25.14",
        "DaemonCommandProtocol: deadline for security handshake with {peer=<192.0.2.11:40112>} has expired.",
    ),
    *says(
        "udp_session_unknown",
        "25.14",
        "DC_AUTHENTICATE: session {ep1:14:1798195259:3} NOT FOUND; this session was requested by {peer=<192.0.2.11:40112>} with{}",
    ),
    *says(
        "allow_entry_ignored",
        "25.14",
        "WARNING: Not attempting to resolve '{cm.example.org:9618}' from the security list: it looks like a Sinful{}",
    ),
]
