"""A daemon's own address, name or port is wrong, or it does not know where its collector is."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.codes import Errno
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.connections import UNREACHED
from condorlog.reasons.reason import FIRST, Alone, Lasts, Reason

_AT_LOOPBACK = "slot1@ep1.example.org <127.0.1.1:9618> for alice"
_OR_DIES = "daemon_fault daemon_crashed"
_WHO = "The {daemon}[ on {its_host}]"
_NO_ADDRESS = Alone(Severity.error, Lasts.UNTIL_RESTART, f"{_WHO} has no address to listen on")
_MAY_BE_UNREACHABLE = Alone(Severity.warning, Lasts.UNTIL_RESTART, f"{_WHO} may advertise a wrong address", blocks_jobs=False)  # fmt: skip
_NO_SOCKETS = Alone(Severity.warning, headline=f"{_WHO} cannot open connections", blocks_jobs=False)

REASONS = [
    Reason("no_collector_set", "collector_unreachable", ADMIN, priority=FIRST,
        alone=Alone(Severity.warning, Lasts.UNTIL_RESTART, f"{_WHO} joins no pool"),
        when=said("no_collector_set"),
        says="COLLECTOR_HOST is not set",
        steps=[Step("On {daemon_host}, set CONDOR_HOST to the central manager's name, and run condor_reconfig.")],
        sample=s.startd("Warning: Collector information was not found in the configuration file. ClassAds will not be sent to the collector and this daemon will not join a larger Condor pool.")),
    Reason("host_setting_invalid", "daemon_fault collector_unreachable", ADMIN, priority=FIRST,
        alone=Alone(Severity.warning, Lasts.UNTIL_RESTART, f"{_WHO} cannot find another daemon"),
        when=said("host_setting_invalid"),
        says="{setting} has a port, but no host name",
        steps=[Step("It probably uses a macro that is not set. On {daemon_host}:", c.local_settings("{setting}", "CONDOR_HOST"))],
        sample=s.startd("Warning: Configuration file sets 'COLLECTOR_HOST=:9618'.  This does not look like a valid host name with optional port.")),
    Reason("no_common_protocol", f"daemon_fault {UNREACHED}", ADMIN, priority=FIRST,
        alone=Alone(Severity.warning, headline=f"{_WHO} cannot reach another daemon", blocks_jobs=False),
        when=said("no_common_protocol"),
        says="one host uses only IPv4, and the other only IPv6",
        steps=[Step("Give the two an IP version in common. Compare on both:", c.local_settings("ENABLE_IPV4", "ENABLE_IPV6"))],
        sample=s.schedd("Sock::do_connect() unable to locate address of a compatible protocol in Sinful string '<[2001:db8::12]:9618?addrs=[2001-db8--12]-9618>'.")),
    Reason("interface_not_found", _OR_DIES, ADMIN, alone=_NO_ADDRESS,
        when=said("interface_not_found"),
        says="{setting} fits no network interface of that host",
        steps=[Step("On {daemon_host}, compare the setting with the addresses that the host has:",
                    c.local_settings("{setting}"), c.Command("ip address"))],
        sample=s.startd("Failed to convert NETWORK_INTERFACE=eth9 to an IP address.")),
    Reason("port_range_full", _OR_DIES, ADMIN, alone=_NO_SOCKETS,
        when=said("port_range_full"),
        says="every port of its allowed range is taken",
        steps=[Step("On {daemon_host}, widen the range, in the firewall too, or use the shared port.",
                    c.Command("condor_config_val -dump LOWPORT HIGHPORT USE_SHARED_PORT"))],
        sample=s.schedd("Sock::bindWithin - failed to bind any port within (9600 ~ 9700)")),
    Reason("port_taken", _OR_DIES, ADMIN, alone=_NO_SOCKETS._replace(headline=f"{_WHO} cannot use its port"),
        when=said("port_not_bound", errno=Errno.EADDRINUSE),
        says="another program already has its port",
        steps=[Step("On {daemon_host}, as root, see what listens on that port (9618 by default). It is often a second "
                    "HTCondor. Stop that, or give one of the two another port.", c.Command("ss -ltnp"),
                    c.local_settings("SHARED_PORT_PORT"))],
        sample=s.log("SharedPortLog", "Sock::bind failed: errno = 98 Address already in use")),
    Reason("port_not_bound", _OR_DIES, ADMIN, alone=_NO_SOCKETS._replace(headline=f"{_WHO} cannot use its port"),
        when=said("port_not_bound"),
        says='the system says "{reason}"',
        steps=[Step("On {daemon_host}, check that the address is the host's own, and that the daemon may use the port:",
                    c.local_settings("SHARED_PORT_PORT", "NETWORK_INTERFACE"))],
        sample=s.log("SharedPortLog", "Sock::bind failed: errno = 99 Cannot assign requested address")),
    Reason("shared_port_absent", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, headline=f"{_WHO} has no address", only_in="startd schedd negotiator",
                    follows_crash_of="shared_port"),
        when=said("shared_port_not_found"),
        says="it cannot find the shared port daemon, so nothing can call it",
        steps=[Step("The MasterLog on {daemon_host} says why that daemon does not start. Often another program has its "
                    "port (9618 by default). There, as root:", c.Command("ss -ltnp")), Fetch("master")],
        sample=s.startd("SharedPortEndpoint: did not successfully find SharedPortServer address. Will retry in 60s.")),
    Reason("loopback_address", "startd_unreachable schedd_unreachable", ADMIN, priority=FIRST,
        when=said("loopback") & said("two_hosts") & said("trouble"),
        says="the {callee} advertises the loopback address {address}, so {caller_host} calls itself",
        steps=[Step("On {callee_host}, make these settings give an address that other hosts can reach, and check that "
                    "/etc/hosts does not give {address} for the host's own name. Then restart HTCondor there, which "
                    "evicts any jobs.", c.local_settings("NETWORK_INTERFACE", "TCP_FORWARDING_HOST"))],
        sample=s.schedd(f"Failed to send REQUEST_CLAIM to startd {_AT_LOOPBACK}: SECMAN:2007:Failed to end classad message.",
                        f"Match record ({_AT_LOOPBACK}, 1.0) deleted")),
    Reason("no_command_socket", _OR_DIES, ADMIN, alone=_NO_ADDRESS,
        when=said("no_command_socket"),
        says="it could not bind its command socket",
        steps=[Step("On {daemon_host}, check that this setting and /etc/hosts give an address that the host has:",
                    c.local_settings("NETWORK_INTERFACE"))],
        sample=s.startd("Failed to bind to command ReliSock")),
    Reason("own_name_unresolved", _OR_DIES, ADMIN, alone=_MAY_BE_UNREACHABLE._replace(severity=Severity.note),
        when=said("own_name_unresolved"),
        says="it cannot resolve the name of its own host",
        steps=[Step("Add the name to DNS or to /etc/hosts on {daemon_host}, or set NETWORK_HOSTNAME there.")],
        sample=s.startd("init_local_hostname_impl: ipv6_getaddrinfo() could not look up 'ep1': Name or service not known (-2).  Error is not recoverable; giving up.  Problems are likely.")),
    Reason("forwarding_host_unresolved", "daemon_fault", ADMIN, alone=_MAY_BE_UNREACHABLE,
        when=said("forwarding_host_unresolved"),
        says="the name in TCP_FORWARDING_HOST cannot be resolved",
        steps=[Step("On {daemon_host}, check that name, and that DNS works:", c.local_settings("TCP_FORWARDING_HOST"))],
        sample=s.startd("Failed to resolve address of TCP_FORWARDING_HOST=gw.example.org")),
    Reason("connections_not_accepted", _OR_DIES, ADMIN,
        alone=Alone(Severity.warning, headline=f"{_WHO} cannot take connections", at_least=3, blocks_jobs=False),
        when=said("accept_failed", "update_socket_refused"),
        says="it has probably run out of file descriptors",
        steps=[Step("On {daemon_host}, raise {DAEMON}_MAX_FILE_DESCRIPTORS. It takes effect when the daemon next starts.",
                    c.Command("condor_config_val -dump MAX_FILE_DESCRIPTORS"))],
        sample=s.schedd(*s.every_minute("DaemonCore: accept() failed!"))),
]  # fmt: skip
