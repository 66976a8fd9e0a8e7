"""A daemon cannot reach another."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, Reason
from condorlog_parsers.samples import EP

_ANY = "schedd_unreachable collector_unreachable startd_unreachable activation_refused connection_lost"
_NO_TCP = "SECMAN:2003:TCP connection to startd failed."
_TRIED = "attempt to connect to <192.0.2.12:9618> failed:"

REASONS = [
    Reason("connection_refused", _ANY, ADMIN,
        when=said("trouble", how="refused"),
        says="the connection to the {callee} is refused",
        steps=[Step("Either HTCondor is down on {callee_host}, or a firewall there rejects {caller_host}.")],
        sample=s.claim_not_sent(_NO_TCP, f"{_TRIED} Connection refused (connect errno = 111).")),
    Reason("connection_timed_out", _ANY, ADMIN,
        when=said("trouble", how="timed_out"),
        says="the connection to the {callee} timed out",
        steps=[Step("Either {callee_host} is off, or a firewall drops the packets from {caller_host}.")],
        sample=s.claim_not_sent(_NO_TCP, f"{_TRIED} timed out after 20 seconds.")),
    Reason("firewall", "startd_unreachable", ADMIN,
        when=said("trouble", how=("refused", "timed_out", "not_connected")) & said("startd_was_running"),
        says="the startd is running, so a firewall is probably in the way",
        steps=[Step("Open HTCondor's port on {callee_host} (9618 by default) to {caller_host}.")],
        sample=s.claim_not_sent(_NO_TCP) | s.startd("+5 slot1: Changing state: Owner -> Unclaimed")),
    Reason("no_route", _ANY, ADMIN,
        when=said("trouble", how="no_route"),
        says="the network has no route to {callee_host}",
        steps=[Step("Either {callee_host} is off, or it advertises an address that {caller_host} cannot reach. "
                    "If it is up, check this there:", c.local_settings("NETWORK_INTERFACE"))],
        sample=s.claim_not_sent(_NO_TCP, f"{_TRIED} No route to host (connect errno = 113).")),
    Reason("name_unresolved", _ANY, ADMIN,
        when=said("trouble", how="name_unresolved"),
        says="the name of the {callee}'s host cannot be resolved",
        steps=[Step("Check that name in the configuration of {caller_host}, and that DNS works there.")],
        sample=s.startd(*s.every_minute("Can't resolve collector cm.example.org; skipping update",
                                        "slot1: Changing activity: Idle -> Idle"))),
    Reason("no_answer", _ANY, ADMIN,
        when=said("trouble", how="no_answer"),
        says="the port is open, but the {callee} does not answer",
        steps=[Step("On {callee_host}, see whether the {callee} or the shared port daemon hangs or is overloaded.")],
        sample=s.cycles("condor_read(): timeout reading 5 bytes from schedd alice.",
                        "Error: Ignoring submitter for this cycle")),
    Reason("hung_up", _ANY, ADMIN,
        when=said("trouble", how="hung_up"),
        says="the {callee} hangs up",
        steps=[Step("It died, is restarting, or broke off. Its own log and the MasterLog say which."), Fetch("master")],
        sample=s.claim_not_sent("SECMAN:2007:Failed to end classad message.")),
    Reason("protocol_mismatch", "schedd_unreachable", ADMIN,
        when=said("trouble", how="hung_up") & said("command_was_unexpected"),
        says="the schedd gets a command that it does not expect, and hangs up",
        steps=[Step("Compare the versions of the two, and bring the older up to date.",
                    c.Command("condor_status -any -af MyType Name CondorVersion"))],
        sample=s.cycles("ERROR: SECMAN:2007:Failed to end classad message.", "Error: Ignoring submitter for this cycle")
        | s.schedd("+60 Negotiator command was 425 (not NEGOTIATE_WITH_SIGATTRS or NEGOTIATE) --- aborting")),
    Reason("ccb_failed", _ANY, ADMIN,
        when=said("trouble", how="ccb"),
        says="the {callee} is reached through CCB, and did not connect back",
        steps=[Step("Check that {callee_host} can open connections to {caller_host}, and this setting there:",
                    c.local_settings("CCB_ADDRESS"))],
        sample=s.claim_not_sent(_NO_TCP, f"CCBClient: deadline expired for reverse connection to {EP}.")),
    Reason("machine_went_down", "connection_lost", ADMIN, priority=FIRST,
        when=said("trouble") & said("logs_stopped"),
        says="the machine went down, for its logs stop with no shutdown",
        steps=[Step("Look on {machine} for a power cut, a reboot or a kill. The job is matched again once its lease "
                    "has run out.")],
        sample=s.while_running() | s.shadow(f"+90 Can no longer talk to condor_starter {EP}", f"{_TRIED} timed out.")),
]  # fmt: skip
