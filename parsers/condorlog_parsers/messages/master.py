"""MasterLog: daemons that are started, stopped or die."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.tokens import REST, field, integer, optional, sequence, text, token

_CHILD = sequence([token("child"), "(pid", integer("child_pid"), ")"])

RULES = written_by(
    "master",
    Rule(
        "child_started",
        [
            "Started",
            optional("DaemonCore"),
            'process "',
            text("path", until='", pid'),
            '", pid and pgroup =',
            integer("child_pid"),
        ],
        "23.9",
        'Started DaemonCore process "/usr/sbin/condor_startd", pid and pgroup = 14',
    ),
    Rule(
        "child_not_started",
        ["ERROR: Create_Process failed trying to start", text("path")],
        "23.9",
        "ERROR: Create_Process failed trying to start /usr/sbin/condor_startd",
    ),
    Rule(
        "child_died",
        ["The", _CHILD, "died due to", text("reason")],
        "23.9",
        "The STARTD (pid 14) died due to signal 11 (Segmentation fault)",
    ),
    Rule(
        "child_exited",
        ["The", _CHILD, "exited with status", integer("exit_code"), REST],
        "23.9",
        "The SCHEDD (pid 14) exited with status 4",
    ),
    Rule(
        "child_killed",
        ["The", _CHILD, "was killed because it was no longer responding"],
        "23.9",
        "The SCHEDD (pid 14) was killed because it was no longer responding",
    ),
    Rule(
        "child_signalled",
        ["Sent", text("signal", until=" to"), "to", _CHILD],
        "23.9",
        "Sent SIGTERM to STARTD (pid 14)",
    ),
    Rule("all_children_gone", ["All daemons are gone.", REST], "23.9", "All daemons are gone.  Exiting."),
    Rule(
        "child_not_executable",
        [field("path", r"\S+(?=:)"), ": Cannot execute (errno=", integer("errno"), ",", text("reason", until=")"), ")"],
        "25.14",
        "/usr/sbin/condor_startd: Cannot execute (errno=2, No such file or directory)",
    ),
    *says(
        "child_has_no_program",
        "25.14",
        "{child=STARTD} is in the DAEMON_LIST parameter, but there is no executable path{}",
    ),
    *says("children_not_wanted", "25.14", "START_DAEMONS flag was set to FALSE. Not starting daemons."),
)
