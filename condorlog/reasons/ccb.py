"""A connection that goes through a CCB server or the shared port daemon does not arrive."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.error_stacks import Code, entry
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.connections import NO_TCP, UNREACHED
from condorlog.reasons.reason import FIRST, Alone, Lasts, Reason
from condorlog_parsers.samples import EP, OLD_AP, OLD_EP

_BY_CCB = said("trouble", how="ccb")
_CALLS_FAIL = "The {daemon}[ on {its_host}] may not reach hosts behind CCB"
_SERVER_REFUSES = Alone(Severity.warning, headline="The CCB server[ on {its_host}] refuses requests", at_least=3, blocks_jobs=False)  # fmt: skip
_UNREACHABLE = Alone(Severity.error, Lasts.UNTIL_RESTART, "The {daemon}[ on {its_host}] cannot take connections")
_SOCKET_DIRECTORY = c.local_settings("DAEMON_SOCKET_DIR", "LOCK")._replace(
    warning="The value auto means daemon_sock in LOCK."
)

_CCB = [
    Reason("ccb_failed", UNREACHED, ADMIN,
        when=_BY_CCB,
        says="the {callee} is reached through CCB, and did not connect back",
        steps=[Step("Check that firewalls let {callee_host} open connections to {caller_host}. On {callee_host}, also check "
                    "that this names the right CCB server:", c.local_settings("CCB_ADDRESS"))],
        sample=s.claim_not_sent(NO_TCP, f"CCBClient: deadline expired for reverse connection to {EP}.")),
    Reason("ccb_not_registered", "startd_unreachable", ADMIN, priority=FIRST,
        when=said("trouble", how=("refused", "timed_out", "no_route", "not_connected", "ccb")) & said("ccb_disconnected"),
        says="the machine cannot reach its CCB server {broker}, through which it takes connections",
        steps=[Step("On {machine}, check that this names the CCB server and its port. Then check that the server runs, "
                    "and that {machine} may connect to it.", c.local_settings("CCB_ADDRESS"))],
        sample=s.claim_not_sent(NO_TCP) | s.startd("CCBListener: connection to CCB server cm.example.org:9620 failed; will try to reconnect in 60 seconds.")),
    Reason("ccb_calls_fail", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline=_CALLS_FAIL, at_least=3, blocks_jobs=False),
        when=said("ccb_failed"),
        says="they do not connect back",
        steps=[Step("Check that those hosts are up, and that a firewall lets them open connections to {daemon_host}.")],
        sample=s.schedd(*s.every_minute(f"Failed to reverse connect to startd {OLD_EP} via CCB."))),
    Reason("ccb_both_private", f"daemon_fault {UNREACHED}", ADMIN, priority=FIRST,
        alone=Alone(Severity.note, headline=_CALLS_FAIL, blocks_jobs=False),
        when=said("ccb_both_private", "ccb_cannot_relay"),
        says="both ends are on private networks, so neither can connect to the other",
        steps=[Step("If they are on the same network, give both the same PRIVATE_NETWORK_NAME. If not, one end must "
                    "take incoming connections, or the CCB server must relay them (CCB_SERVER_STREAMING, in new versions).",
                    c.local_settings("PRIVATE_NETWORK_NAME", "CCB_ADDRESS"))],
        sample=s.schedd(f"CCBClient: WARNING: trying to connect to startd {OLD_EP} via CCB, but this appears to be a connection from one private network to another, which is not supported by CCB.")),
    Reason("ccb_without_shared_port", UNREACHED, ADMIN,
        when=_BY_CCB & entry(Code.CCB_WITHOUT_SHARED_PORT),
        says="the {caller} cannot take the connection that CCB sends back, because its own shared port fails",
        steps=[Step("On {caller_host}, check these settings, and that the directory is writable:",
                    c.local_settings("USE_SHARED_PORT", "DAEMON_SOCKET_DIR"))],
        sample=s.claim_not_sent("CCBClient:6009:Failed to create shared port endpoint for reversed connection")),
    Reason("ccb_callback_failed", "daemon_fault", ADMIN,
        when=said("ccb_callback_failed"),
        says="it cannot connect back to the host that asks for it",
        steps=[Step("Check that firewalls let {daemon_host} open connections to the address in the quoted line.")],
        sample=s.log("SharedPortLog", *s.every_minute(f"CCBListener: failed to create reversed connection for request id 4 to {OLD_AP}: failed to connect"))),
    Reason("ccb_server_lost", "daemon_fault", ADMIN,
        when=said("ccb_disconnected"),
        says="it keeps losing, or cannot make, its connection to the CCB server {broker}",
        steps=[Step("Check that the collector there runs and gives {daemon_host} DAEMON access. If a firewall cuts idle "
                    "connections, lower the heartbeat interval.", c.local_settings("CCB_ADDRESS", "CCB_HEARTBEAT_INTERVAL"))],
        sample=s.startd(*s.every_minute("CCBListener: connection to CCB server cm.example.org failed; will try to reconnect in 60 seconds."))),
    Reason("ccb_target_gone", "daemon_fault", ADMIN,
        when=said("ccb_target_gone", "ccb_not_forwarded"),
        says="the daemons that are asked for are no longer connected to it",
        steps=[Step("This is usual for glideins that have ended. If those hosts are up, a firewall may cut their idle "
                    "connections. Then lower this there:", c.local_settings("CCB_HEARTBEAT_INTERVAL"))],
        sample=s.log("CollectorLog", *s.every_minute(f"CCB: rejecting request from SCHEDD {OLD_AP} for ccbid 7 because no daemon is currently registered with that id (perhaps it recently disconnected)."))),
    Reason("ccb_relays_used_up", "daemon_fault", ADMIN, alone=_SERVER_REFUSES,
        when=said("ccb_relays_used_up"),
        says="it already relays as many connections as it may",
        steps=[Step("If the host can take more, raise this:", c.settings("collector", "CCB_SERVER_MAX_STREAMING_SESSIONS"))],
        sample=s.log("CollectorLog", *s.every_minute(f"CCB: refusing streaming request from {OLD_AP}: at the streaming session limit (CCB_SERVER_MAX_STREAMING_SESSIONS=100)."))),
    Reason("ccb_address_changed", "daemon_fault", ADMIN, alone=_SERVER_REFUSES._replace(severity=Severity.note),
        when=said("ccb_address_changed"),
        says="daemons come back from another IP address, and lose their CCB ID",
        steps=[Step("They get a new one by themselves. If they are behind NAT with several addresses, this setting lets "
                    "them keep it, at the cost of one security check:",
                    c.settings("collector", "CCB_RECONNECT_ALLOWED_FROM_ANY_IP"))],
        sample=s.log("CollectorLog", *s.every_minute(f"CCB: reconnect request from target daemon {OLD_EP} with ccbid 7 has wrong IP! (expected IP=192.0.2.13) - request denied"))),
]  # fmt: skip

_SHARED_PORT = [
    Reason("shared_port_target_down", "daemon_fault", ADMIN,
        when=said("shared_port_failed"),
        says="the daemon that they are for is gone, hangs, or its socket may not be used",
        steps=[Step("The quoted line names its socket. On {daemon_host}, see whether that daemon runs, and check the "
                    "owner and mode of this directory:", c.Command("condor_who -quick"), _SOCKET_DIRECTORY), Fetch("master")],
        sample=s.log("SharedPortLog", *s.every_minute(f"SharedPortClient: failed to pass socket to schedd_10_7009 as requested by {OLD_EP}: Broken pipe"))),
    Reason("socket_path_too_long", "daemon_fault daemon_crashed", ADMIN, alone=_UNREACHABLE,
        when=said("socket_path_too_long"),
        says="the path of its socket is too long",
        steps=[Step("On {daemon_host}, set this to auto or to a shorter path. It takes effect when HTCondor next starts.",
                    _SOCKET_DIRECTORY)],
        sample=s.schedd("ERROR: SharedPortEndpoint: full listener socket name is too long. Consider changing DAEMON_SOCKET_DIR to avoid this: /a/long/path/schedd_10_7009")),
    Reason("socket_not_made", "daemon_fault daemon_crashed", ADMIN, alone=_UNREACHABLE,
        when=said("socket_not_made"),
        says="it cannot create its socket {path} ({reason})",
        steps=[Step("On {daemon_host}, check that this directory exists and belongs to the user condor:", _SOCKET_DIRECTORY)],
        sample=s.schedd("ERROR: SharedPortEndpoint: failed to bind to /var/lock/condor/daemon_sock/schedd_10_7009: Permission denied")),
    Reason("socket_deleted", "daemon_fault daemon_crashed", ADMIN,
        alone=Alone(Severity.note, headline="The {daemon}[ on {its_host}] was out of reach for a while", blocks_jobs=False, matters_afterwards=True),
        when=said("socket_vanished"),
        says="something deleted its socket",
        steps=[Step("On {daemon_host}, keep cleaners of temporary files away from this directory:", _SOCKET_DIRECTORY)],
        sample=s.schedd("SharedPortEndpoint: attempting to recreate vanished socket!")),
]  # fmt: skip

REASONS = _CCB + _SHARED_PORT
