"""A daemon dies, or is not started."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.codes import DaemonExit
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import LAST, Alone, Lasts, Reason
from condorlog_parsers.samples import USER

_NOT_STARTED = "The master[ on {its_host}] cannot start a daemon"
_SYSTEM_LOG = Step("On {daemon_host}, look for a reboot or the OOM killer in the system's log.")


def _master_says(what: str) -> s.Sample:
    return s.log("MasterLog", f"The SCHEDD (pid 14) {what}")


REASONS = [
    Reason("died_silently", "daemon_crashed", ADMIN,
        when=said("no_last_words"),
        says="its log breaks off, and goes on with a fresh start",
        steps=[_SYSTEM_LOG, Fetch("master")],
        sample=s.schedd(f"Negotiating for owner: {USER}", "+90 ** condor_schedd (CONDOR_SCHEDD) STARTING UP")),
    Reason("queue_file_corrupt", "daemon_crashed", ADMIN,
        when=said("corrupt_record"),
        says="record {record} of its transaction log is damaged",
        more="For a schedd that is job_queue.log, and for a negotiator Accountantnew.log.",
        steps=[Step("On {daemon_host}, first copy that file, and check that its disk is sound and not full. Then restore it "
                    "from a backup, or repair the record by hand. Deleting it loses every job in the queue, or all "
                    "users' priorities.", c.local_settings("SPOOL", "JOB_QUEUE_LOG"))],
        sample=s.schedd('ERROR "Error: corrupt log record 2 (byte offset 39) occurred inside closed transaction, recovery failed" at line 1143 in file classad_log.cpp')),
    Reason("spool_full", "daemon_crashed", ADMIN,
        when=said("state_not_written") & said("ENOSPC", "EDQUOT"),
        says="its SPOOL directory has no space left for {path}",
        more="Until there is space, it dies again whenever that file has to grow.",
        steps=[Step("On {daemon_host}, free space or quota on that disk, as by moving old history files away. Do not "
                    "delete that file, or the directories of jobs that are in the queue.", c.Command("df -h {path}"),
                    c.local_settings("SPOOL"))],
        sample=s.schedd('ERROR "write to /var/lib/condor/spool/job_queue.log failed, errno = 28" at line 66 in file log_transaction.cpp')),
    Reason("setting_not_valid", "daemon_crashed", ADMIN,
        when=said("setting_not_valid"),
        says="{setting} in its configuration is not valid",
        steps=[Step("On {daemon_host}, correct {setting}. The master then starts the {daemon} again by itself, within an "
                    "hour. This shows the file and the line:", c.local_settings("{setting}"))],
        sample=s.startd("ERROR \"Syntax error in START expression: '(Cpus > 1'\" at line 611 in file util.cpp")),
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
        steps=[Step("On {daemon_host}, run the daemon's program with -v, to see what is missing.", c.local_settings("{DAEMON}"))],
        sample=_master_says("exited with status 127")),
    Reason("daemon_log_unwritable", "daemon_crashed", ADMIN,
        when=said("child_exited", exit_code=DaemonExit.DPRINTF_ERROR),
        says="its log cannot be written",
        steps=[Step("Check the space and the permissions of this directory on {daemon_host}:", c.local_settings("LOG"))],
        sample=_master_says("exited with status 44")),
    Reason("daemon_not_executable", "daemon_fault daemon_crashed", ADMIN,
        alone=Alone(Severity.error, headline=_NOT_STARTED, matters_afterwards=True),
        when=said("child_not_executable"),
        says="{path} cannot be run ({reason})",
        steps=[Step("On {daemon_host}, install that program, or correct the setting that is named after the daemon. The "
                    "master tries again by itself.", c.local_settings("DAEMON_LIST", "SBIN"))],
        sample=s.log("MasterLog", "/usr/sbin/condor_startd: Cannot execute (errno=2, No such file or directory)")),
    Reason("daemon_list_unknown_name", "daemon_fault daemon_crashed", ADMIN,
        alone=Alone(Severity.error, Lasts.UNTIL_RESTART, _NOT_STARTED),
        when=said("child_has_no_program"),
        says="DAEMON_LIST names {child}, and no setting of that name gives its program",
        steps=[Step("On {daemon_host}, look for a typing error in this list. Then start HTCondor.",
                    c.local_settings("DAEMON_LIST"))],
        sample=s.log("MasterLog", "STARD is in the DAEMON_LIST parameter, but there is no executable path for it defined in the config files!",
                     'ERROR "Must have the path to STARD defined." at line 1688 in file masterDaemon.cpp')),
    Reason("daemons_not_wanted", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, Lasts.UNTIL_RESTART, "The master[ on {its_host}] starts no daemons"),
        when=said("children_not_wanted"),
        says="START_DAEMONS is false",
        steps=[Step("If {daemon_host} should be in service, remove that setting, and restart the HTCondor service "
                    "there. condor_reconfig cannot reach this master.",
                    c.local_settings("START_DAEMONS"))],
        sample=s.log("MasterLog", "START_DAEMONS flag was set to FALSE.  Not starting daemons.")),
    Reason("no_new_processes", "daemon_fault daemon_crashed shadow_failed starter_failed", ADMIN,
        alone=Alone(Severity.warning, headline="The {daemon}[ on {its_host}] cannot start programs"),
        when=said("process_not_forked"),
        says="the host is out of memory or of processes",
        steps=[Step("Check its free memory, and the limit on the processes of HTCondor's service. On a submit host, a "
                    "lower MAX_JOBS_RUNNING needs fewer. Lower it in steps: jobs above the new limit are evicted.",
                    c.Command("free -m"), c.Command("systemctl show condor -p TasksMax"))],
        sample=s.schedd("Create Process: fork() for '/usr/sbin/condor_shadow' failed: Cannot allocate memory (12)")),
    Reason("child_hung", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline="The {daemon}[ on {its_host}] killed one of its processes", blocks_jobs=False),
        when=said("child_hung"),
        says="pid {child_pid} hung",
        steps=[Step("That process's last lines show what it was doing. Look for a stalled disk or name server.")],
        sample=s.schedd("ERROR: Child pid 77 appears hung! Killing it hard.")),
    Reason("daemon_bug", "daemon_crashed", ADMIN, priority=LAST,
        when=said("signal", "caught_signal") | said("assertion", "stack_dump"),
        says="it looks like a bug in HTCondor[ (signal {signal})]",
        steps=[Step("Report it with the lines before the crash, and try the latest release. Keep any core file in "
                    "LOG, but do not post it: it can hold keys."),
               Fetch("{daemon}")],
        sample=_master_says("died due to signal 11 (Segmentation fault)")),
]  # fmt: skip
