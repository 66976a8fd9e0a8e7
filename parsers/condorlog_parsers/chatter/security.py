"""Authentication, authorisation and sessions, in any daemon."""

from condorlog_parsers.chatter.wording import says

RULES = [
    *says(
        "host_verified",
        "8.5",
        "IPVERIFY: checking {ap1.example.org} against {192.0.2.11}",
        "IPVERIFY: {matched|comparing} {192.0.2.11} to {192.0.2.11}",
        "IPVERIFY: ip found is 1",
        "GSI host check: using host alias {cm.example.org for 192.0.2.10}",
    ),
    *says("host_verified", "8.8", "IPVERIFY: for {ap1.example.org} matched {192.0.2.11 to 192.0.2.11}"),
    *says("host_unresolved", "7.3", "IPVERIFY: unable to resolve IP address of {name=ep1.example.org}"),
    *says("host_unresolved", "8.8", "WARNING: forward resolution of {ep1.example.org} doesn't match {192.0.2.12!}"),
    *says(
        "authorization_table",
        "7.6",
        "Initialized the following authorization table:",
        "Authorizations yet to be resolved:",
        "{allow|deny} {READ|WRITE|ADMINISTRATOR|OWNER|CONFIG|DAEMON|NEGOTIATOR}: {*/ap1.example.org */192.0.2.11}",
        "allow ADVERTISE_{MASTER|SCHEDD|STARTD}: {*/ap1.example.org */192.0.2.11}",
    ),
    *says(
        "permission_granted",
        "8.9",
        "PERMISSION GRANTED to {identity=alice@example.org} from host {192.0.2.11} for command {1112 (QMGMT_WRITE_CMD), access level WRITE}",
    ),
    *says("permission_granted", "8.2", "Authorizing server '{condor@example.org/192.0.2.11}'."),
    *says(
        "identity_mapped",
        "8.5",
        "ZKM: successful mapping to {identity=alice}",
        "MapFile: Canonicalization File: method={'fs' principal='(.*)'}",
    ),
    *says("identity_mapped", "8.2", "Getting authenticated user from cached session: {identity=alice@example.org}"),
    *says(
        "certificate_checked",
        "8.5",
        "This process has a valid certificate & key",
        "Finishing authenticate_server_gss_post with status=1",
    ),
    *says("certificate_checked", "23.9", "Will generate a {bootstrap|new certificate} file."),
    *says(
        "session_trace",
        "7.4",
        "SECMAN: reconnected to {<192.0.2.12:9618>} from port 40112 to send unauthenticated command {444 ACTIVATE_CLAIM}",
    ),
    *says(
        "session_trace",
        "8.2",
        "SECMAN: Security Policy:",
        "SECMAN: command 60008 {DC_CHILDALIVE} to {daemon at <192.0.2.11:9618>} from {TCP port 40112 (blocking).}",
        "SECMAN: {found cached session id|added session|using session} {ap1:14:1798195259:3 for 3600 seconds}",
        "SECMAN: negotiating security for command 60008.",
        "SECMAN: {sending DC_AUTHENTICATE command|sending following classad:|startCommand succeeded.}",
        "Using requested session {ap1:14:1798195259:3.}",
    ),
    *says("session_trace", "8.5", "SECMAN: Succesfully sent DC_SEC_QUERY classad to {<192.0.2.11:40112>}!"),
    *says(
        "session_trace",
        "23.9",
        "SECMAN: removing lingering non-negotiated security session {ap1:14:3 because it conflicts with new request}",
        "SECMAN: SetSessionExpiration failed to find session {ap1:14:1798195259:3}",
    ),
    *says(
        "session_trace",
        "7.5",
        "SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION: failed to create security session {from claim id}",
    ),
    *says(
        "session_expired",
        "8.8",
        "DC_INVALIDATE_KEY: {security session|removed key id|ignoring request to invalidate} {ap1:14:1798195259:3 expired.}",
        "KEYCACHE: Session {ap1:14:1798195259:3 lifetime} expired{}",
    ),
    *says(
        "security_exchange_broke",
        "8.3",
        "SECMAN: {no classad from server, failing|failed to end classad message}",
        "SECMAN: Error sending response classad{ to <192.0.2.11:40112>!}",
        "AUTHENTICATE: {handshake failed!|no available authentication methods succeeded, failing!}",
    ),
    *says("security_exchange_broke", "8.8", "DC_AUTHENTICATE: reason for authentication failure:{}"),
    *says(
        "privilege_switched", "8.2", "PRIV_{CONDOR|ROOT|USER|UNKNOWN|FILE_OWNER} --> PRIV_{ROOT} at {uids.cpp:1135 ...}"
    ),
    *says("privilege_switched", "8.8", 'Initialized user_priv as "{alice}"'),
    *says(
        "user_lookup_failed",
        "7.6",
        'passwd_cache::cache_uid(): getpwnam("{user=alice}") failed: {user not found}',
        "{user=alice} not in passwd file",
    ),
    *says(
        "user_lookup_failed",
        "8.2",
        "passwd_cache: setgroups( {user=alice} ) failed.",
        "set_user_egid - ERROR: initgroups({alice, 1000}) failed, errno: {Operation not permitted}",
    ),
    *says("user_lookup_failed", "8.3", "set_user_e{gid|uid}() called when UserIds not inited!"),
    *says("not_authorized", "23.9", "DC_AUTHENTICATE: Command not authorized, done!"),
]
