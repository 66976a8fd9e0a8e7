"""The event loop that all daemons share: commands, timers, children, signals and updates to the collector."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import Rule
from condorlog_parsers.samples import OLD_AP
from condorlog_parsers.tokens import REST, address, text, word

RULES = [
    *says(
        "other_address",
        "23.9",
        "DaemonCore: {private|non-shared|super} command socket at {<192.0.2.11:9618>}",
        "Daemoncore: Listening at {<0.0.0.0:9618>} on {TCP (ReliSock).}",
        "DaemonCore: UDP Command socket not created.",
    ),
    *says(
        "command_trace",
        "8.3",
        "DAEMONCORE: {Authenticate|AuthenticateContinue|EnableCrypto|ReadCommand|ReadHeader|VerifyCommand|SendResponse}()",
        "DAEMONCORE: SendResponse() : {NOT |}m_new_session",
        "DAEMONCORE: {AuthenticateFinish|ExecCommand}({1, FS)}",
    ),
    *says(
        "command_trace",
        "8.2",
        "Received {TCP|UDP} command {command_number=421} ({command=RESCHEDULE}) from {alice@example.org <192.0.2.11:40112>, access level WRITE}",
    ),
    *says(
        "command_unreadable",
        "23.9",
        "DaemonCore: Can't receive command request from {peer=ep1.example.org} (perhaps a timeout?)",
    ),
    *says("command_unreadable", "7.4", "DaemonCore: Can't receive command request (perhaps a timeout?)"),
    *says(
        "command_unreadable",
        "8.8",
        "Received {TCP|UDP} command (999) (UNREGISTERED COMMAND!) from {alice@example.org <192.0.2.11:40112>}",
    ),
    *says("handler_called", "23.9", "Calling {HandleReq|Handler} <{handler=command_handler}> (0){}"),
    *says("handler_called", "8.1", "Calling Timer handler 7 ({check_parent})"),
    *says("handler_returned", "23.9", "Return from {HandleReq|Handler} <{handler=command_handler}>{ 0.002s}"),
    *says("handler_returned", "8.1", "Return from Timer handler 7 ({check_parent})"),
    *says(
        "timer_changed",
        "8.5",
        "Changing period of timer 10 ({UpdateIOStats}) from 10 to 10{}",
        "Started timer to call main_shutdown_fast in 1800 seconds",
    ),
    *says("timer_changed", "7.4", "Timer -1 not found"),
    *says(
        "command_sent",
        "23.9",
        "Daemon::startCommand({command=DC_CHILDALIVE},...) making connection to {<192.0.2.11:9618>}",
        "DCMessenger::startCommand({command=DC_SET_READY},...) making non-blocking connection to {<192.0.2.11:9618>}",
        "Completed {DC_CHILDALIVE|DC_SET_READY|DC_INVALIDATE_KEY|DC_RAISESIGNAL|RESCHEDULE} to {daemon at <192.0.2.11:9618>}",
    ),
    *says(
        "command_not_sent",
        "8.5",
        "Failed to send {DC_INVALIDATE_KEY|DC_RAISESIGNAL|DC_SET_READY|RESCHEDULE} to {daemon at <192.0.2.11:9618>: timed out}",
        "Can't find address for {negotiator cm.example.org}",
    ),
    *says("parent_alive", "8.5", "DaemonCore: in SendAliveToParent()"),
    *says(
        "parent_alive",
        "23.9",
        "DaemonKeepAlive: in SendAliveToParent()",
        "DaemonKeepAlive: Leaving SendAliveToParent() - {success|pending}",
    ),
    *says("parent_alive", "8.3", "DaemonCore: Leaving SendAliveToParent() - {success|pending}"),
    *says(
        "parent_alive_failed",
        "8.5",
        "ChildAliveMsg: failed to send DC_CHILDALIVE to parent {daemon at <192.0.2.11:9618> (try 1 of 3)}",
    ),
    *says(
        "parent_alive_failed",
        "8.8",
        "ChildAliveMsg: giving up because deadline expired{ for sending DC_CHILDALIVE to parent.}",
    ),
    *says("parent_alive_failed", "7.4", "Failed to send alive to {<192.0.2.11:9618>}, will try again..."),
    *says("parent_gone", "8.8", "Our parent process (pid 10) went away; shutting down{}"),
    *says("child_reaped", "8.5", "DaemonCore: No more children processes to reap."),
    *says(
        "child_reaped",
        "23.9",
        "DaemonCore: pid {child_pid=24} exited with status {wait_status=0}, invoking reaper {6 <reaper>}",
        "DaemonCore: return from reaper for pid {child_pid=24}",
    ),
    *says("child_left_behind", "23.9", "Daemon exiting before all child processes gone; killing {child_pid=33}"),
    *says(
        "child_spawning",
        "23.9",
        "Create_Process: using fast clone() to create child process.",
        "Forking Mailer process...",
    ),
    *says("child_spawning", "7.4", 'Executable is a batch {file|script}, {running: "cmd.exe" /Q /C "run.bat"}'),
    *says("helper_program_failed", "7.3", '"{condor_starter.std} -classad" did not produce any output, ignoring'),
    *says(
        "helper_program_failed",
        "23.9",
        "my_popenv: Failed to exec{ /usr/bin/java, errno=2 (No such file or directory)}",
    ),
    *says(
        "helper_program_failed",
        "8.5",
        "my_popenv failed",
        "Failed to execute {path=/usr/sbin/condor_shadow.std}, ignoring",
    ),
    *says(
        "helper_program_failed",
        "7.4",
        "my_popen: CreateProcess failed{}",
        "DaemonCore::PidEntry::pipeFullWrite: Unable to write to fd {65537 (errno = 22).}",
    ),
    *says("worker_forked", "23.9", "ForkWorker::Fork: New child of 14 = {child_pid=18}", "Number of Active Workers 0"),
    *says("worker_forked", "8.5", "ForkWork: Child 18 done, status 0"),
    *says("worker_forked", "8.8", "ForkWork: not forking because reached max workers 8"),
    *says("signal_sent", "23.9", "Send_Signal(): Doing kill({child_pid=24},{signal=3}) [{SIGQUIT}]"),
    *says(
        "signal_not_sent",
        "7.4",
        "Send_Signal: {Warning|ERROR}: could not send signal {100 (DC_SIGSUSPEND) to pid 24 (still alive)}",
    ),
    *says(
        "signal_noted",
        "23.9",
        "Caught SIG{TERM|QUIT|HUP|USR1}: si_pid=14 si_uid=0",
        "Got SIGTERM, but we've already {started|done} graceful shutdown. Ignoring.",
    ),
    *says("signal_noted", "8.8", "Got SIGQUIT, but we've already done fast shutdown. Ignoring."),
    *says("self_monitoring", "23.9", "Getting monitoring info for pid 10"),
    *says("self_monitoring", "8.5", "DaemonCore::Wake_up_select called from an unknown thread.{ windows tid = 1200}"),
    *says(
        "collector_contacted",
        "23.9",
        "Trying to {update|query} collector {<192.0.2.10:9618>}",
        "Attempting to send update via {TCP|UDP} to collector {cm.example.org <192.0.2.10:9618>}",
    ),
    *says(
        "collector_contacted",
        "8.5",
        "Will use {TCP|UDP} to update collector {cm.example.org <192.0.2.10:9618>}",
        "Couldn't reuse TCP socket to update collector, starting new connection",
    ),
    *says(
        "shared_port_endpoint",
        "23.9",
        "SharedPortEndpoint: waiting for connections to named socket {socket=schedd_10_7009}",
        "SharedPortEndpoint: failed to open {/var/lock/condor/shared_port_ad: No such file or directory}",
        "SharedPortClient: sent connection request to {daemon at <192.0.2.11:9618>} for shared port id {schedd_10_7009}",
        "Not using shared port because {this daemon requires its own port}",
        "Bypassing connection to shared port server{, because its address is not yet established}",
    ),
    *says("shared_port_endpoint", "8.5", "SharedPortEndpoint: Destructor: Problem in thread shutdown notification: 0"),
    *says("shared_port_endpoint", "8.8", "SharedPortEndpoint: received command 76 SHARED_PORT_PASS_SOCK{}"),
    *says(
        "shared_port_accept_failed", "8.5", "SharedPortEndpoint: failed to accept connection on {socket=a1b2/collector}"
    ),
    *says("socket_error", "23.9", "Buf::{write(): condor_write|read(): condor_read}() failed"),
    *says("socket_error", "8.5", "IO: {EOF reading|Failed to read} packet header"),
    *says(
        "socket_error",
        "8.3",
        "IO: Incoming packet {header unrecognized|improperly sized}{}",
        "IO: Message Digest/MAC verification failed!",
    ),
    *says(
        "socket_error",
        "7.4",
        "condor_{read|write}() failed: {reason=returned -1, errno = 104 Connection reset by peer}",
    ),
    *says("socket_error", "6.8", "condor_read(): recv() returned -1, errno = {104, assuming failure.}"),
    *says(
        "socket_error",
        "8.8",
        "condor_write(): timed out writing {45 bytes to <192.0.2.11:9618>}",
        "Stream::get(int) failed to read padding",
    ),
    *says("ccb_heartbeat", "8.8", "CCBListener: {sent heartbeat to|received heartbeat from} server."),
    *says(
        "ccb_heartbeat_lost", "8.3", "CCBListener: failed to receive message from CCB server {broker=cm.example.org}"
    ),
    *says(
        "ccb_heartbeat_lost", "8.8", "CCBListener: no activity from CCB server in 3600s; assuming connection is dead."
    ),
    Rule(
        "command_sender",
        [
            "DaemonCore: Command received via",
            word("transport"),
            text("identity", until="from host"),
            "from host",
            address("peer"),
            REST,
        ],
        "6.8",
        f"DaemonCore: Command received via TCP from condor from host {OLD_AP}",
    ),
]
