"""A host's addresses and ports, CCB, the shared port and the collector."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.tokens import optional, text

_OF_ANY_DAEMON = [
    *says("no_collector_set", "25.14", "Warning: Collector information was not found in the configuration file.{}"),
    Rule(
        "collector_update_lost",
        ["Failed to send update to", optional("collector"), text("collector")],
        "8.5",
        "Failed to send update to collector cm.example.org.",
    ),
    *says("collector_update_failed", "25.14", "Failed to send non-blocking update to {collector=cm.example.org.}"),
    *says(
        "collector_unresolved",
        "25.14",
        "Failing attempt to update or invalidate collector ad because of missing daemon address (probably an "
        "unresolved hostname; daemon name is '{collector=cm.example.org}').",
    ),
    *says(
        "collector_avoided",
        "25.14",
        "Skipping update to collector {collector=cm.example.org} which has timed out in the past",
    ),
    *says(
        "host_setting_invalid",
        "25.14",
        "Warning: Configuration file sets '{setting=COLLECTOR_HOST}={:9618}'. This does not look like a valid host name{}",
    ),
    *says(
        "no_common_protocol",
        "25.14",
        "Sock::do_connect() unable to locate address of a compatible protocol in Sinful string '{peer=ep1.example.org}'.",
    ),
    *says("interface_not_found", "25.14", "Failed to convert {setting=NETWORK_INTERFACE}={eth9} to an IP address."),
    *says("port_range_full", "25.14", "Sock::bindWithin - failed to bind any port within (9600 ~ 9700)"),
    *says("port_not_bound", "25.14", "Sock::bind failed: errno = {errno=98} {reason=Address already in use}"),
    *says("no_command_socket", "25.14", "Failed to bind to command ReliSock"),
    *says(
        "own_name_unresolved",
        "25.14",
        "init_local_hostname_impl: ipv6_getaddrinfo() could not look up '{ep1.example.org}': {reason=Name or service not known} (-2). Error is not recoverable{}",
    ),
    *says("forwarding_host_unresolved", "25.14", "Failed to resolve address of TCP_FORWARDING_HOST={gw.example.org}"),
    *says("accept_failed", "25.14", "DaemonCore: accept() failed!"),
    *says(
        "process_not_forked",
        "25.14",
        "Create Process: fork() for '{path=/usr/sbin/condor_shadow}' failed: {reason=Cannot allocate memory (12)}",
    ),
]

_CCB = [
    *says("ccb_failed", "25.14", "Failed to reverse connect to {peer=startd slot1@ep1.example.org} via CCB."),
    *says(
        "ccb_both_private",
        "25.14",
        "CCBClient: WARNING: trying to connect to {peer=startd slot1@ep1.example.org} via CCB, but this appears to be a "
        "connection from one private network to another{}",
    ),
    *says(
        "ccb_cannot_relay",
        "25.14",
        "CCBClient: broker {broker=cm.example.org} does not support CCB streaming mode{}",
        "CCB: rejecting request from {SCHEDD <192.0.2.11:9618> for ccbid 1}: it requires CCB streaming mode{}",
    ),
    *says(
        "ccb_target_gone",
        "8.8",
        "CCB: rejecting request from {SCHEDD <192.0.2.11:9618> for ccbid 1} because no daemon is currently registered{}",
    ),
    *says(
        "ccb_not_forwarded",
        "25.14",
        "CCB: failed to forward request id 4 from {SCHEDD <192.0.2.11:9618>} to target daemon {STARTD <192.0.2.12:9618> with ccbid 1}",
    ),
    *says(
        "ccb_relays_used_up",
        "25.14",
        "CCB: refusing streaming request from {<192.0.2.11:40112>}: at the streaming session limit{}",
    ),
    *says(
        "ccb_address_changed",
        "25.14",
        "CCB: reconnect request from target daemon {<192.0.2.12:40511>} with ccbid 1 has wrong IP! (expected IP={192.0.2.13}) - request denied",
    ),
]

_SHARED_PORT = [
    *says(
        "shared_port_failed",
        "25.14",
        "SharedPortClient: failed to pass socket to {reason=schedd_10_7009: Broken pipe}",
    ),
    *says(
        "socket_path_too_long",
        "25.14",
        "ERROR: SharedPortEndpoint: full listener socket name is too long. Consider changing DAEMON_SOCKET_DIR{}",
    ),
    *says(
        "socket_not_made",
        "25.14",
        "ERROR: SharedPortEndpoint: failed to bind to {path=/var/lock/condor/daemon_sock/collector}: {reason=Permission denied}",
    ),
    *says(
        "shared_port_not_found",
        "23.9",
        "SharedPortEndpoint: did not successfully find SharedPortServer address.{ Will retry in 60s.}",
    ),
    *says("socket_vanished", "25.14", "SharedPortEndpoint: attempting to recreate vanished socket!"),
]

_OF_THE_COLLECTOR = written_by(
    "collector",
    *says("ad_test_undefined", "25.14", "WARNING: COLLECTOR_REQUIREMENTS did not evaluate to a boolean result."),
    *says(
        "ad_addresses_differ",
        "25.14",
        "COLLECTOR_REQUIREMENTS VIOLATION: ClassAd from {peer=<192.0.2.12:40511>} advertises inconsistent IP addresses{}",
    ),
    *says("ad_without_address", "23.9", "StartAd Error: Neither 'MyAddress' nor 'StartdIpAddr' found in ad"),
    *says("private_ads_denied", "25.14", "{QUERY_|Query of }STARTD_PVT_ADS not authorized."),
    *says(
        "query_dropped",
        "25.14",
        "QueryWorker: dropping {high priority|low priority|stale} query request {because client gone}",
    ),
    *says("query_cut_off", "25.14", "QueryWorker: max_worktime expired while sending query result to client{}"),
    *says(
        "update_socket_refused",
        "25.14",
        "WARNING: cannot register TCP update socket from {peer=<192.0.2.12:40511>}: {reason=file descriptor safety level exceeded}",
    ),
)

RULES = _OF_ANY_DAEMON + _CCB + _SHARED_PORT + _OF_THE_COLLECTOR
