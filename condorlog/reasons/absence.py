"""A daemon or a machine that jobs need is not there."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, LAST, Reason
from condorlog_parsers.samples import AP, EP, SLOT1, USER

SHUTDOWN_POLICY = c.Command("condor_config_val -dump DAEMON_SHUTDOWN")
DEFRAG_POLICY = c.local_settings("DEFRAG_DRAINING_MACHINES_PER_HOUR", "DEFRAG_REQUIREMENTS")
SHUTS_ITSELF_DOWN = 'The DaemonShutdown expression "time() > ToDie" evaluated to TRUE: starting graceful shutdown'
DEFRAG_REQUEST = 'Processing drain request from <192.0.2.10:40219>\nDrainReason = "Defrag DEFRAG@cm.example.org"'
_DRAINED = s.startd("slot1: State change: entering Drained state")


def _stopped(name: str, daemon: str, *before: str) -> s.Sample:
    last = f"**** condor_{daemon} (condor_{daemon.upper()}) pid 15 EXITING WITH STATUS 0"
    return s.log(name, f"DaemonCore: command socket at {EP}", *before, last) | s.log(
        "MasterLog", "+900 Sent SIGHUP to SCHEDD (pid 14)"
    )


REASONS = [
    Reason("negotiator_switched_off", "negotiator_down", ADMIN,
        when=said("switched_off"),
        says="it was shut down, and not started again",
        steps=[Step("If that was not meant, start it again on {daemon_host}. If this finds no master, start the HTCondor "
                    "service there.", c.Command("condor_on -negotiator"))],
        sample=_stopped("NegotiatorLog", "negotiator")),
    Reason("negotiator_silent", "negotiator_down", ADMIN,
        when=said("fell_silent"),
        says="its log stops, so it hangs or was killed",
        steps=[Step("On {daemon_host}, see whether it runs, and whether its log's disk is full.", c.RUNNING_DAEMONS),
               Fetch("master")],
        sample=s.cycles(times=3) | s.log("CollectorLog", "+900 Got QUERY_STARTD_ADS")),
    Reason("collector_switched_off", "collector_unreachable", ADMIN, priority=FIRST,
        when=said("collector_switched_off"),
        says="the collector was shut down, and not started again",
        steps=[Step("If that was not meant, start it again on {manager}. If this finds no master, start the HTCondor "
                    "service there.", c.Command("condor_on -collector"))],
        sample=s.log("CollectorLog", "DaemonCore: command socket at <192.0.2.10:9618>", "**** condor_collector (condor_COLLECTOR) pid 15 EXITING WITH STATUS 0")
        | s.startd(*s.every_minute("Failed to send non-blocking update to <192.0.2.10:9618>."))),
    Reason("startd_switched_off", "machine_drained", ADMIN,
        when=said("switched_off"),
        says="its startd was shut down, and not started again",
        steps=[Step("If the machine should be in service, start it again. If this finds no master, start the HTCondor "
                    "service on {machine}.", c.START_STARTD)],
        sample=_stopped("StartLog", "startd")),
    Reason("startd_shut_itself_down", "machine_drained", ADMIN,
        when=said("switched_off") & said("shutdown_expression_true"),
        says="it shut itself down, as its DAEMON_SHUTDOWN expression asks",
        more="The expression is {expression}.",
        steps=[Step("That is how a glidein ends. If the machine should stay, change the expression there, and only then "
                    "start HTCondor again.", SHUTDOWN_POLICY)],
        sample=_stopped("StartLog", "startd", SHUTS_ITSELF_DOWN)),
    Reason("draining_for_defrag", "machine_drained", ADMIN,
        when=said("still_drained") & said("drain_reason") & said("by_defrag"),
        says="the defrag daemon is draining it, to make room for large jobs",
        steps=[Step("The drain ends by itself when the machine's jobs have left. If too many machines drain, check these "
                    "on the host of the defrag daemon:", DEFRAG_POLICY)],
        sample=s.startd(DEFRAG_REQUEST, "slot1: State change: entering Drained state")),
    Reason("left_drained", "machine_drained", ADMIN,
        when=(said("still_drained") & said("drain_reason")) | said("still_drained"),
        says="it is drained[ ({purpose})], and the drain has not been cancelled",
        steps=[Step("If the work on the machine is done, put it back into service.", c.CANCEL_DRAIN)],
        sample=_DRAINED),
    Reason("machine_missing", "no_match", ADMIN,
        when=said("machine_out"),
        says="it may need {missing}, which {state}",
        more="No other machine matches it.",
        steps=[Step("This shows what the job needs, and what the other machines lack:", c.ANALYZE, who=OWNER)],
        sample=_DRAINED | s.rejected("no match found")),
    Reason("job_left_suspended", "daemon_fault", ADMIN,
        when=said("still_suspended"),
        says="its SUSPEND expression became true, and the job makes no progress",
        steps=[Step("The job goes on when CONTINUE is true, and leaves when PREEMPT is. Check that one of them can happen:",
                    c.settings("startd", "SUSPEND", "CONTINUE", "PREEMPT")),
               Step("Or move the job. It then starts again from the beginning, unless it takes checkpoints.",
                    c.Command("condor_vacate_job {name} {job}", "schedd"), who=OWNER)],
        sample=s.while_running("+5 slot1: State change: SUSPEND is TRUE", "+5 slot1: Changing activity: Busy -> Suspended")),
    Reason("claims_not_used", "schedd_limit", ADMIN,
        when=said("claims_unused"),
        says="it has claimed {slots}, and starts no job on them",
        steps=[Step("It probably spaces out its job starts. Check these, and whether the schedd is overloaded:",
                    c.settings("schedd", "JOB_START_DELAY", "JOB_START_COUNT"))],
        sample=s.startd(*(f"+60 slot{n}: {line}" for n in (1, 2) for line in (f"Remote owner is {USER}", "State change: claiming protocol successful")))
        | s.cycles(f"Matched 1.0 {USER} {AP} preempting none {EP} {SLOT1}") | s.schedd(f"+200 Negotiating for owner: {USER}")),
    Reason("claim_never_arrived", "unknown", ADMIN, priority=LAST,
        when=said("no_sequel"),
        says="it was matched[ with {machine}], but the startd logs no request for the claim",
        more="The schedd logs nothing until its request fails, which can take minutes.",
        steps=[Step("On {machine}, see whether the shared port daemon or the startd hangs, and whether a firewall drops "
                    "packets from {schedd}. Then, as root on {schedd}, test the connection:", c.Command("condor_ping "
                    "-verbose -type STARTD {name} READ", "startd"))],
        sample=s.cycles(f"Matched 1.0 {USER} {AP} preempting none {EP} {SLOT1}") | s.schedd(f"+200 Negotiating for owner: {USER}") | s.startd("slot1: Changing state: Owner -> Unclaimed")),
]  # fmt: skip
