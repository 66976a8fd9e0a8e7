"""What any daemon writes: start and stop, crashes, connections and security."""

from condorlog_parsers.rule import Rule
from condorlog_parsers.samples import EP, OLD_AP, OLD_EP
from condorlog_parsers.tokens import (
    NUMBER,
    REST,
    address,
    either,
    field,
    integer,
    optional,
    sequence,
    text,
    token,
    word,
)

_COMMAND = sequence([integer("command_number"), "(", text("command", until=")"), ")"])
_PROGRAM = sequence([token("program"), "(", either("CONDOR_", "condor_"), field("subsystem", r"[^\s)]+"), ")"])

_LIFE = [
    Rule("starting_up", ["**", _PROGRAM, "STARTING UP"], "23.9", "** condor_schedd (CONDOR_SCHEDD) STARTING UP"),
    Rule("banner_pid", ["** PID =", integer("pid"), optional("RealUID =", NUMBER)], "23.9", "** PID = 14 RealUID = 0"),
    Rule(
        "version",
        ["** $CondorVersion:", token("version"), text("build")],
        "23.9",
        "** $CondorVersion: 23.9.6 2024-08-08 $",
    ),
    Rule(
        "own_address",
        ["DaemonCore:", either("command socket at", "Command Socket at"), address("own_addr")],
        "23.9",
        f"DaemonCore: command socket at {EP}",
    ),
    Rule(
        "exiting",
        [
            "****",
            _PROGRAM,
            optional("pid", integer("pid")),
            "EXITING",
            either(["WITH STATUS", integer("exit_code")], ["BY EXECING", REST]),
        ],
        "23.9",
        "**** condor_shadow (condor_SHADOW) pid 24 EXITING WITH STATUS 100",
    ),
    Rule(
        "stop_requested",
        ["Got", field("signal", "SIGTERM|SIGQUIT"), ". Performing", word("manner"), "shutdown."],
        "23.9",
        "Got SIGQUIT.  Performing fast shutdown.",
    ),
    Rule(
        "job_log_not_opened",
        [
            'WriteUserLog::initialize: safe_open_wrapper("',
            text("path", until='") failed'),
            '") failed -',
            text("reason"),
        ],
        "8.2",
        'WriteUserLog::initialize: safe_open_wrapper("/home/alice/job.log") failed - errno 13 (Permission denied)',
    ),
    Rule("reconfigured", "Got SIGHUP. Re-reading config files.", "23.9"),
    Rule(
        "fatal_error",
        [
            'ERROR "',
            either(
                [
                    text("reason", until='" at line'),
                    '" at line',
                    integer("source_line"),
                    optional("in file", text("source_file")),
                ],
                text("reason"),
            ),
        ],
        "23.9",
        'ERROR "Assertion ERROR on (rip)" at line 412 in file ./src/condor_startd.V6/command.cpp',
    ),
    Rule(
        "caught_signal",
        [
            "Caught signal",
            integer("signal"),
            ":",
            optional("si_code=", integer("si_code"), ", si_pid=", integer("sender_pid")),
            REST,
        ],
        "23.9",
        "Caught signal 11: si_code=128, si_pid=0, si_uid=0, si_addr=0x0",
    ),
    Rule(
        "stack_dump",
        ["Stack dump for process", integer("pid"), "at timestamp", integer("epoch"), REST],
        "23.9",
        "Stack dump for process 14 at timestamp 1798195258 (22 frames)",
    ),
    Rule(
        "unhandled_exception",
        ["Intercepting an unhandled exception", REST],
        "8.8",
        "Intercepting an unhandled exception.",
    ),
    Rule(
        "child_hung",
        ["ERROR: Child pid", integer("child_pid"), "appears hung!", REST],
        "23.9",
        "ERROR: Child pid 77 appears hung! Killing it hard.",
    ),
    Rule(
        "program_missing",
        ["Create_Process: Cannot access specified executable", text("reason")],
        "23.9",
        'Create_Process: Cannot access specified executable "/no/such/program": errno = 2 (No such file or directory)',
    ),
    Rule(
        "log_rotated", ["Saving log file to", text("path")], "23.9", 'Saving log file to "/var/log/condor/SchedLog.old"'
    ),
    Rule(
        "log_continued", ["Now in new log file", text("path")], "23.9", "Now in new log file /var/log/condor/SchedLog"
    ),
]

_NETWORK = [
    Rule(
        "connect_failed",
        ["attempt to connect to", text("peer", until=" failed"), "failed", optional(":"), text("reason")],
        "23.9",
        "attempt to connect to <192.0.2.12:9618> failed: Connection refused (connect errno = 111).",
    ),
    Rule(
        "read_timed_out",
        ["condor_read(): timeout reading", optional(NUMBER, "bytes from"), text("peer")],
        "23.9",
        "condor_read(): timeout reading 5 bytes from schedd alice@example.org.",
    ),
    Rule(
        "socket_closed",
        [
            "condor_read(): Socket closed",
            optional("abnormally"),
            "when trying to read",
            optional(NUMBER, "bytes from"),
            text("peer"),
        ],
        "23.9",
        f"condor_read(): Socket closed abnormally when trying to read 5 bytes from {OLD_AP}, errno=104 Connection reset by peer",
    ),
    Rule(
        "socket_closed",
        ["condor_write(): Socket closed when trying to write", optional(NUMBER, "bytes to"), text("peer")],
        "23.9",
        f"condor_write(): Socket closed when trying to write 45 bytes to {OLD_AP}, fd is 11",
    ),
    Rule(
        "collector_unresolved",
        ["Can't resolve collector", text("collector", until=";"), "; skipping", REST],
        "23.9",
        "Can't resolve collector cm.example.org; skipping update",
    ),
    Rule(
        "collector_avoided",
        ["Will avoid querying collector", token("collector"), REST],
        "23.9",
        "Will avoid querying collector cm.example.org <192.0.2.10:9618> for 60s if an alternative succeeds.",
    ),
    Rule(
        "collector_update_failed",
        ["Failed to start non-blocking update to", text("collector")],
        "23.9",
        "Failed to start non-blocking update to <192.0.2.10:9618>.",
    ),
    Rule("collector_update_failed", "Error sending update to collector(s)", "23.9"),
    Rule(
        "command_received",
        ["DaemonCore: received command", _COMMAND, REST],
        "6.8",
        "DaemonCore: received command 442 (REQUEST_CLAIM), calling handler (command_request_claim)",
    ),
    Rule(
        "ccb_failed",
        ["CCBClient:", "no more CCB servers to try for requesting reversed connection to", text("peer")],
        "23.9",
        f"CCBClient: no more CCB servers to try for requesting reversed connection to {OLD_EP}; giving up.",
    ),
    Rule(
        "ccb_failed",
        ["CCBClient:", "received failure message from CCB server", text("reason")],
        "23.9",
        f"CCBClient: received failure message from CCB server collector 192.0.2.10:9618 in response to (non-blocking) request for reversed connection to {OLD_EP}: no daemon is registered",
    ),
    Rule(
        "ccb_failed",
        ["CCBClient:", "deadline expired for reverse connection to", text("peer")],
        "23.9",
        f"CCBClient: deadline expired for reverse connection to {OLD_EP}.",
    ),
    Rule(
        "ccb_disconnected",
        ["CCBListener: connection to CCB server", token("broker"), "failed;", REST],
        "23.9",
        "CCBListener: connection to CCB server cm.example.org failed; will try to reconnect in 60 seconds.",
    ),
    Rule(
        "ccb_registered",
        ["CCBListener: registered with CCB server", token("broker"), "as ccbid", text("ccb_id")],
        "23.9",
        "CCBListener: registered with CCB server cm.example.org as ccbid 192.0.2.10:9618#17",
    ),
    Rule(
        "ccb_callback_failed",
        ["CCBListener: failed to create reversed connection for request id", text("reason")],
        "23.9",
        f"CCBListener: failed to create reversed connection for request id 4 to {OLD_AP}: failed to connect",
    ),
    Rule(
        "shared_port_failed",
        ["SharedPortServer:", optional("server was busy,"), "failed to connect", text("reason")],
        "23.9",
        "SharedPortServer: server was busy, failed to connect startd_10_7009 as requested by SCHEDD: primary (a/startd_10_7009): Connection refused (111)",
    ),
]

_SECURITY = [
    Rule(
        "permission_denied",
        [
            optional("DaemonCore:"),
            "PERMISSION DENIED to",
            text("identity", until="from host"),
            "from host",
            token("peer"),
            "for command",
            _COMMAND,
            optional(", access level", word("level"), optional(": reason:", text("reason"))),
            REST,
        ],
        "23.9",
        "PERMISSION DENIED to condor@example.org from host 192.0.2.11 for command 442 (REQUEST_CLAIM), access level DAEMON: reason: DAEMON authorization policy denies IP address 192.0.2.11",
    ),
    Rule(
        "permission_denied",
        [
            "DaemonCore: PERMISSION DENIED for",
            _COMMAND,
            "via",
            text("transport", until="from host"),
            "from host",
            token("peer"),
            "(access level",
            word("level"),
            REST,
        ],
        "8.8",
        f"DaemonCore: PERMISSION DENIED for 442 (REQUEST_CLAIM) via TCP from host {OLD_AP} (access level DAEMON)",
    ),
    Rule(
        "peer_unauthenticated",
        ["DC_AUTHENTICATE: required authentication of", token("peer"), "failed:", text("reason")],
        "23.9",
        "DC_AUTHENTICATE: required authentication of 192.0.2.11 failed: AUTHENTICATE:1003:Failed to authenticate with any method",
    ),
    Rule(
        "peer_unauthenticated",
        ["DC_AUTHENTICATE: authenticate failed:", text("reason")],
        "7.4",
        "DC_AUTHENTICATE: authenticate failed: AUTHENTICATE:1003:Failed to authenticate with any method",
    ),
    Rule(
        "peer_unmapped",
        [
            "DC_AUTHENTICATE: authentication of",
            token("peer"),
            "did not result in a valid mapped user name, which is required for this command (",
            integer("command_number"),
            word("command"),
            REST,
        ],
        "23.9",
        f"DC_AUTHENTICATE: authentication of {OLD_AP} did not result in a valid mapped user name, which is required for this command (442 REQUEST_CLAIM), so aborting.",
    ),
    Rule(
        "session_unknown",
        ["DC_AUTHENTICATE: attempt to open invalid session", text("session", until=", failing"), ", failing", REST],
        "23.9",
        f"DC_AUTHENTICATE: attempt to open invalid session ep1:14:1798195259:3, failing; this session was requested by {OLD_AP} with return address {OLD_AP}",
    ),
    Rule(
        "denied_by_peer",
        [
            'SECMAN: FAILED: Received "DENIED" from server for user',
            text("identity", until="using method"),
            "using method",
            text("method"),
        ],
        "23.9",
        'SECMAN: FAILED: Received "DENIED" from server for user condor@example.org using method FS.',
    ),
    Rule(
        "denied_by_peer",
        [
            'SECMAN: FAILED: Received "DENIED" from server for user',
            text("identity", until="using no"),
            "using no authentication method",
            REST,
        ],
        "25.14",
        'SECMAN: FAILED: Received "DENIED" from server for user unauthenticated@unmapped using no authentication method, which may imply host-based security.',
    ),
    Rule(
        "authentication_failed",
        [
            "SECMAN: required authentication with",
            text("peer", until="failed, so"),
            "failed, so aborting command",
            word("command"),
            REST,
        ],
        "23.9",
        "SECMAN: required authentication with schedd alice@example.org failed, so aborting command NEGOTIATE.",
    ),
    Rule("session_rejected", "SECMAN: Server rejected our session id", "23.9"),
    Rule("handshake_failed", "SECMAN: Failed to read resume session response classad from server.", "23.9"),
    Rule(
        "error_stack",
        ["ERROR:", field("reason", r"(?:[A-Z_]+|CCBClient):\d+:.*")],
        "23.9",
        f"ERROR: SECMAN:2003:TCP connection to {OLD_EP} failed.",
    ),
]

RULES = _LIFE + _NETWORK + _SECURITY
