"""An error stack gives the same reason wherever it stands, and a daemon that cannot join is told once."""

import pytest

from condorlog.reasons import samples as s
from condorlog_parsers.samples import AP, EP, SLOT1
from pools import load

NONE_LEFT = "AUTHENTICATE:1003:Failed to authenticate with any method"
USING = "|AUTHENTICATE:1004:Failed to authenticate using "
FS = f"{USING}FS|FS:1004:Unable to lstat(/tmp/FS_XXXa1)"
DENIED = 'SECMAN:2010:Received "DENIED" from server for user'
FAILED = "Failed to start non-blocking update to <192.0.2.10:9618>."
REFUSED = "attempt to connect to <192.0.2.10:9618> failed: Connection refused (connect errno = 111)."
ASKED = "Token requested; please ask collector cm.example.org admin to approve request ID 0012345."
CLOSED = "SECMAN:2011:Connection closed during command authorization. Probably due to an unknown command."

OF_AUTHENTICATION = {
    NONE_LEFT: "no_common_method",
    NONE_LEFT + FS: "token_missing",
    f"{NONE_LEFT}{USING}SSL{USING}KERBEROS{FS}": "token_missing",
    f"{NONE_LEFT}{USING}IDTOKENS{FS}": "token_rejected",
    f"{NONE_LEFT}{USING}PASSWORD{FS}": "pool_passwords_differ",
    f"{NONE_LEFT}{USING}KERBEROS": "method_failed",
    f"{NONE_LEFT}{USING}FS|FS:1005:Bad attributes on (/tmp/FS_XXXa1)": "fs_authentication_broken",
    f"{NONE_LEFT}{USING}MUNGE|MUNGE:1003:Server error: 14: Invalid credential": "munge_failed",
    f"{NONE_LEFT}{FS}|SCITOKENS:1:Failed to open SciTokens library.": "scitoken_rejected",
    f"{NONE_LEFT}|TOKEN_UTILS:4:Server does not have a signing key configured.": "signing_key_unusable",
    "AUTHENTICATE:1005:Failed to securely exchange session key": "no_common_cipher",
    f"AUTHENTICATE:1006:exceeded 1798195259 deadline during authentication{USING}IDTOKENS": "handshake_timed_out",
}
STACKS = OF_AUTHENTICATION | {
    "AUTHENTICATE:1002:Failure performing handshake": "hung_up",
    "SECMAN:2002:Configuration Problem: The security policy is invalid.": "security_settings_invalid",
    "SECMAN:2003:deadline for security handshake with <192.0.2.12:9618> has expired.": "handshake_timed_out",
    f"SECMAN:2004:Failed to create security session with TCP.|{NONE_LEFT}{FS}": "token_missing",
    "SECMAN:2005:Protocol Error: No auth methods.": "no_common_method",
    "SECMAN:2007:Read failure during security negotiation.": "no_answer",
    "SECMAN:2009:DENIED authorization of server 'condor@example.org/192.0.2.12' (I am acting": "server_not_trusted",
    f"{DENIED} condor@example.org using method IDTOKENS.": "not_authorized",
    f"{DENIED} unauthenticated@unmapped using no authentication method, which may imply": "anonymous_peer",
    CLOSED: "closed_at_once",
    "SECMAN:77:Encryption is required for this authorization but it is not enabled": "session_too_weak",
    "SECMAN:79:The DAEMON permission is not included in the authentication bounding set": "token_scope_too_narrow",
    "CEDAR:6004:failed reading from socket": "hung_up",
    "CEDAR:6005:failed to register socket (Register_Socket returned -1)": "caller_out_of_sockets",
    "CEDAR:6008:deadline for delivery of this message expired": "no_answer",
    "CCBClient:6001:Failed to write request to CCB server cm.example.org.": "ccb_failed",
}
PLACES = {
    "claim": s.claim_not_sent,
    "negotiation": lambda stack: s.cycles(f"ERROR: {stack}", "Error: Ignoring submitter for this cycle"),
    "activation": lambda stack: s.log(
        "ShadowLog",
        "Initializing a VANILLA shadow for job 1.0",
        f"ERROR: {stack}",
        f"{SLOT1}: DCStartd::activateClaim: Failed to send command ACTIVATE_CLAIM to the startd",
        prefix="(1.0) (23): ",
    ),
    "update": lambda stack: s.startd(*s.every_minute(f"ERROR: {stack}", FAILED)),
}


def reasons(files):
    return list(load(files).findings["reason"].dropna())


def failing(host, *lines):
    address = EP.replace("ep1", host).replace("2.12", f"2.2{host[-1]}")
    return s.log(f"{host}/StartLog", f"DaemonCore: command socket at {address}", *s.every_minute(*lines))


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("stack", "reason"), STACKS.items(), ids=STACKS.values())
def test_a_callers_stack(place, stack, reason):
    assert reasons(PLACES[place](stack)) == [reason]


@pytest.mark.parametrize("log", ["CollectorLog", "SchedLog", "StartLog"])
@pytest.mark.parametrize(("stack", "reason"), OF_AUTHENTICATION.items(), ids=OF_AUTHENTICATION.values())
def test_a_servers_stack(log, stack, reason):
    line = f"DC_AUTHENTICATE: required authentication of 192.0.2.99 failed: {stack}"
    assert reasons(s.log(log, *s.every_minute(line))) == [reason]


def test_the_other_sides_log_shows_a_clash_of_settings():
    clash = s.every_minute("DC_AUTHENTICATE: Unable to reconcile!")
    assert reasons(PLACES["update"](CLOSED) | s.log("CollectorLog", *clash)) == ["security_settings_clash"]
    findings = load(PLACES["negotiation"](CLOSED) | s.schedd(clash[0])).findings
    assert findings[["cause", "reason"]].to_numpy().tolist() == [["negotiation_denied", "security_settings_clash"]]


def test_a_denied_identity_is_not_mended_by_a_token_request():
    lines = s.every_minute(f"ERROR: {DENIED} condor@example.org using method FS.", FAILED, ASKED)
    assert reasons(s.startd(*lines)) == ["not_authorized"]


def test_a_request_id_keeps_its_zeros():
    assert "-reqid 0012345" in load(s.startd(FAILED, ASKED)).findings["advice"].iloc[0]


@pytest.mark.parametrize(
    "files",
    [
        s.startd(REFUSED, FAILED, f"+5 {REFUSED}", FAILED),
        s.startd(f"ERROR: {NONE_LEFT}{FS}", FAILED, "Token request auto-approved."),
        s.startd(*s.every_minute(REFUSED, FAILED), "+900 slot1: Changing activity: Idle -> Idle"),
        failing("ep1", REFUSED, FAILED)
        | s.log("CollectorLog", '+300 MachineSlotAd: Inserting ** "< slot1@ep1.example.org , 192.0.2.21 >"'),
    ],
    ids=["pool starts", "token granted", "log goes on", "collector has its ad"],
)
def test_failures_that_have_ended_raise_no_alarm(files):
    assert load(files).findings.empty


def test_a_collector_that_nobody_reaches_is_one_finding():
    findings = load(failing("ep1", REFUSED, FAILED) | failing("ep2", REFUSED, FAILED)).findings
    assert [summary[:7] for summary in findings["summary"]] == ["No host"]


def test_updates_that_fail_after_a_collectors_crash_are_no_finding_of_their_own():
    crash = s.log("cm/MasterLog", "+30 The COLLECTOR (pid 14) died due to signal 9 (Killed)")
    assert reasons(crash | failing("ep1", REFUSED, FAILED)) == ["daemon_killed"]


def test_a_schedd_that_is_served_all_the_while_fails_to_flock():
    opening = "** condor_schedd (CONDOR_SCHEDD) STARTING UP", f"DaemonCore: command socket at {AP}"
    denied = f"ERROR: {DENIED} condor@example.org using method FS."
    lines = s.every_minute("Negotiating for owner: alice@example.org", denied, FAILED, ASKED)
    summary = load(s.log("SchedLog", *opening, *lines)).findings["summary"].iloc[0]
    assert "cannot flock to the pool of cm.example.org" in summary
