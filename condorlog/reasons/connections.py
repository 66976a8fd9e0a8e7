"""A daemon cannot reach another."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.error_stacks import SECURITY, TOO_SLOW, Code, entry
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, LAST, Reason
from condorlog_parsers.samples import CLAIMED, EP

UNREACHED = "schedd_unreachable collector_unreachable startd_unreachable activation_refused connection_lost"
NO_TCP = "SECMAN:2003:TCP connection to startd failed."
_TRIED = "attempt to connect to <192.0.2.12:9618> failed:"

REASONS = [
    Reason("connection_refused", UNREACHED, ADMIN,
        when=said("trouble", how="refused"),
        says="the connection to the {callee} is refused",
        steps=[Step("Either HTCondor is down on {callee_host}, or a firewall there rejects {caller_host}.")],
        sample=s.claim_not_sent(NO_TCP, f"{_TRIED} Connection refused (connect errno = 111).")),
    Reason("connection_timed_out", UNREACHED, ADMIN,
        when=said("trouble", how="timed_out"),
        says="the connection to the {callee} timed out",
        steps=[Step("Either {callee_host} is off, or a firewall drops the packets from {caller_host}.")],
        sample=s.claim_not_sent(NO_TCP, f"{_TRIED} timed out after 20 seconds.")),
    Reason("firewall", "startd_unreachable", ADMIN,
        when=said("trouble", how=("refused", "timed_out", "not_connected")) & said("startd_was_running"),
        says="the startd is running, so a firewall is probably in the way",
        steps=[Step("Open HTCondor's port on {callee_host} (9618 by default) to {caller_host}.")],
        sample=s.claim_not_sent(NO_TCP) | s.startd("+5 slot1: Changing state: Owner -> Unclaimed")),
    Reason("no_route", UNREACHED, ADMIN,
        when=said("trouble", how="no_route"),
        says="{callee_host} is off, behind a firewall or on another network (no route)",
        steps=[Step("If {callee_host} is up, check that its firewall opens HTCondor's port (9618 by default) to "
                    "{caller_host}: a closed port often gives this error. Then check there that it uses an address that "
                    "{caller_host} can reach:", c.local_settings("NETWORK_INTERFACE"))],
        sample=s.claim_not_sent(NO_TCP, f"{_TRIED} No route to host (connect errno = 113).")),
    Reason("name_unresolved", UNREACHED, ADMIN,
        when=said("trouble", how="name_unresolved"),
        says="the name of the {callee}'s host[ ({manager})] cannot be resolved",
        steps=[Step("Check that name in the configuration of {caller_host}, and that DNS works there."),
               Step("Try it there:", c.Command("getent hosts {manager}"), only_if=said("collector_unresolved"))],
        sample=s.startd(*s.every_minute("Can't resolve collector cm.example.org; skipping update",
                                        "slot1: Changing activity: Idle -> Idle"))),
    Reason("no_answer", UNREACHED, ADMIN,
        when=said("trouble", how="no_answer"),
        says="the port is open, but the {callee} does not answer",
        steps=[Step("On {callee_host}, see whether the {callee} or the shared port daemon hangs or is overloaded.")],
        sample=s.cycles("condor_read(): timeout reading 5 bytes from schedd alice.",
                        "Error: Ignoring submitter for this cycle")),
    Reason("hung_up", UNREACHED, ADMIN,
        when=said("trouble", how="hung_up"),
        says="the {callee} hangs up",
        steps=[Step("It died, is restarting, or broke off. Its own log and the MasterLog say which."), Fetch("master")],
        sample=s.claim_not_sent("SECMAN:2007:Failed to end classad message.")),
    Reason("handshake_timed_out", f"{UNREACHED} daemon_fault", ADMIN,
        when=said("trouble", how="no_answer") & (TOO_SLOW | said("handshake_expired")),
        says="the security handshake takes too long, so one side is overloaded or hangs",
        steps=[Step("Credentials and methods are not the cause. Look at the load on {callee_host} and {caller_host}, and "
                    "for slow DNS or lost packets. Only then raise these:",
                    c.local_settings("SEC_DEFAULT_AUTHENTICATION_TIMEOUT", "SEC_TCP_SESSION_DEADLINE"))],
        sample=s.claim_not_sent("AUTHENTICATE:1006:exceeded 1798195259 deadline during authentication|AUTHENTICATE:1004:Failed to authenticate using IDTOKENS")),
    Reason("caller_hung_up", "daemon_fault", ADMIN, priority=LAST,
        when=said("trouble", how="hung_up"),
        says="the caller breaks off while the two choose an authentication method",
        steps=[Step("The log on {caller_host} says why. If that host is not yours, it may only be scanning ports.")],
        sample=s.schedd(*s.every_minute("DC_AUTHENTICATE: required authentication of 192.0.2.99 failed: AUTHENTICATE:1002:Failure performing handshake"))),
    Reason("closed_at_once", f"claim_denied {UNREACHED}", ADMIN,
        when=said("trouble", how="hung_up") & entry(Code.CLOSED_AT_ONCE),
        says="the {callee} hangs up at the first message, perhaps because their SEC_* settings clash",
        steps=[Step("If its log says `Unable to reconcile!`, one side has authentication, encryption or integrity at "
                    "REQUIRED and the other at NEVER. If its log has nothing at that time, see whether the {callee} runs "
                    "behind the shared port."), Fetch("{callee}")],
        sample=s.claim_not_sent("SECMAN:2011:Connection closed during command authorization. Probably due to an unknown command.")),
    Reason("caller_out_of_sockets", UNREACHED, ADMIN, priority=FIRST,
        when=entry(Code.NO_ROOM_FOR_SOCKET),
        says="the {caller} itself has no room for another connection",
        steps=[Step("On {caller_host}, raise {CALLER}_MAX_FILE_DESCRIPTORS. It takes effect when the {caller} next starts.",
                    c.Command("condor_config_val -dump MAX_FILE_DESCRIPTORS"))],
        sample=s.claim_not_sent("CEDAR:6005:failed to register socket (Register_Socket returned -1)")),
    Reason("updates_fail", "collector_unreachable", ADMIN, priority=LAST,
        when=said("collector_update_failed", "collector_update_lost") & ~said("token_wanted", "token_request_failed") & ~said("trouble", how=SECURITY),
        says="its updates do not reach the collector",
        steps=[Fetch("collector")],
        sample=s.startd(*s.every_minute("Failed to send non-blocking update to <192.0.2.10:9618>."))),
    Reason("machine_vanished", "startd_unreachable", ADMIN, priority=FIRST,
        when=said("went_silent") & ~said("startd_was_running"),
        says="the machine went down during a job, but the collector still lists it, so it keeps being matched",
        more="That is usual for a glidein that its batch system has killed.",
        steps=[Step("The matches stop when its ad expires, by default 15 minutes after the machine's last update. If {machine} "
                    "should be up, check there that the startd runs.", c.RUNNING_DAEMONS),
               Step("If machines often go away, shorten the ads' life, but keep it at twice the startds' UPDATE_INTERVAL or more.",
                    c.settings("collector", "CLASSAD_LIFETIME"))],
        sample=s.shadow(f"+30 Can no longer talk to condor_starter {EP}", "+90 Reconnect FAILED: Job disconnected too long: JobLeaseDuration (60 seconds) expired")
        | s.schedd(f"Started shadow for job 1.0 on {CLAIMED}, (shadow pid = 23)", "+90 Shadow pid 23 for job 1.0 exited with status 107",
                   f"+120 Failed to send REQUEST_CLAIM to startd {CLAIMED}: {NO_TCP}", f"Match record ({CLAIMED}, 1.0) deleted")),
    Reason("protocol_mismatch", "schedd_unreachable", ADMIN, priority=FIRST,
        when=said("trouble", how="hung_up") & said("command_was_unexpected"),
        says="the schedd gets a command that it does not expect, and hangs up",
        steps=[Step("Compare the versions of the two, and bring the older up to date.",
                    c.Command("condor_status -any -af MyType Name CondorVersion"))],
        sample=s.cycles("ERROR: SECMAN:2007:Failed to end classad message.", "Error: Ignoring submitter for this cycle")
        | s.schedd("+60 Negotiator command was 425 (not NEGOTIATE_WITH_SIGATTRS or NEGOTIATE) --- aborting")),
    Reason("machine_went_down", "connection_lost", ADMIN, priority=FIRST,
        when=said("trouble") & said("logs_stopped"),
        says="the machine went down, for its logs stop with no shutdown",
        steps=[Step("Look on {machine} for a power cut, a reboot or a kill. The job is matched again once its lease "
                    "has run out.")],
        sample=s.while_running() | s.shadow(f"+90 Can no longer talk to condor_starter {EP}", f"{_TRIED} timed out.")),
]  # fmt: skip
