"""A daemon dies."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.codes import DaemonExit
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import LAST, Reason
from condorlog_parsers.samples import USER

_SYSTEM_LOG = Step("On {daemon_host}, look for a reboot or the OOM killer in the system's log.")


def _master_says(what: str) -> s.Sample:
    return s.log("MasterLog", f"The SCHEDD (pid 14) {what}")


REASONS = [
    Reason("died_silently", "daemon_crashed", ADMIN,
        when=said("no_last_words"),
        says="its log breaks off, and goes on with a fresh start",
        steps=[_SYSTEM_LOG, Fetch("master")],
        sample=s.schedd(f"Negotiating for owner: {USER}", "+90 ** condor_schedd (CONDOR_SCHEDD) STARTING UP")),
    Reason("daemon_killed", "daemon_crashed", ADMIN,
        when=said("signal", signal=9),
        says="it was killed with signal 9",
        steps=[_SYSTEM_LOG],
        sample=_master_says("died due to signal 9 (Killed)")),
    Reason("daemon_hung", "daemon_crashed", ADMIN,
        when=said("child_killed"),
        says="it hung, and the master killed it",
        steps=[Step("Its last lines show what it was doing. Look for a stalled disk or name server."), Fetch("{daemon}")],
        sample=_master_says("was killed because it was no longer responding")),
    Reason("signal_from_outside", "daemon_crashed", ADMIN,
        when=said("caught_signal", si_code=0),
        says="another process sent it signal {signal}",
        steps=[Step("Find out what pid {sender_pid} on {daemon_host} was.")],
        sample=s.schedd(f"Negotiating for owner: {USER}", "Caught signal 11: si_code=0, si_pid=77, si_uid=0, si_addr=0x0")),
    Reason("daemon_program_missing", "daemon_crashed", ADMIN,
        when=said("child_exited", exit_code=DaemonExit.NOT_FOUND),
        says="it exits with status 127, so its program or a library is missing",
        steps=[Step("Run the daemon's program by hand on {daemon_host}, to see what is missing.", c.local_settings("{DAEMON}"))],
        sample=_master_says("exited with status 127")),
    Reason("daemon_log_unwritable", "daemon_crashed", ADMIN,
        when=said("child_exited", exit_code=DaemonExit.DPRINTF_ERROR),
        says="its log cannot be written",
        steps=[Step("Check the space and the permissions of this directory on {daemon_host}:", c.local_settings("LOG"))],
        sample=_master_says("exited with status 44")),
    Reason("daemon_bug", "daemon_crashed", ADMIN, priority=LAST,
        when=said("signal", "caught_signal") | said("assertion", "stack_dump"),
        says="it looks like a bug in HTCondor[ (signal {signal})]",
        steps=[Step("Keep any core file in LOG, report it with the lines before the crash, and try the latest release."),
               Fetch("{daemon}")],
        sample=_master_says("died due to signal 11 (Segmentation fault)")),
]  # fmt: skip
