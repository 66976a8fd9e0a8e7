"""SharedPortLog: connections handed on to the daemons behind the port."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

RULES = written_by(
    "shared_port",
    *says(
        "connection_requested",
        "23.9",
        "SharedPortServer: request from {SUBMIT on <192.0.2.11:40112>} to connect to {schedd_10_7009. (CurPending=0 PeakPending=1)}",
    ),
    *says(
        "connection_requested",
        "8.5",
        "SharedPortServer: Passing a request from {<192.0.2.11:40112>} for command 60010 to ID {collector.}",
    ),
    *says(
        "connection_passed",
        "23.9",
        "SharedPortClient: passed socket to {socket=schedd_10_7009} as requested by {SUBMIT on <192.0.2.11:40112>}",
    ),
    *says(
        "connection_not_passed",
        "8.3",
        "SharedPortClient: failed to receive result for SHARED_PORT_PASS_FD to {collector: Connection reset by peer}",
    ),
    *says(
        "shared_port_statistics",
        "23.9",
        "About to update statistics in shared_port daemon ad file at {/var/lock/condor/shared_port_ad} :{}",
    ),
)
