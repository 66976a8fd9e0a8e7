"""ProcLog: families of processes. The procd ends its stamp with a colon, so that begins each message."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

RULES = written_by(
    "procd",
    *says(
        "procd_banner",
        "23.9",
        ": * condor_procd STARTING UP",
        ": * {PID|UID|GID} = 12",
        ": ***********************************",
        ": Procd has a watcher pid and will die if pid 10 dies.",
        ": /proc was mounted {without hidepid, assuming default of 0.}",
    ),
    *says(
        "procd_command",
        "23.9",
        ": PROC_FAMILY_GET_USAGE{ for pid 24}",
        ": PROC_FAMILY_{KILL|SUSPEND|CONTINUE}_FAMILY",
        ": PROC_FAMILY_TRACK_FAMILY_VIA_{ENVIRONMENT}",
    ),
    *says(
        "procd_command",
        "25.13",
        ": PROC_FAMILY_{REGISTER_SUBFAMILY|UNREGISTER_FAMILY|TAKESNAPSHOT|TAKE_SNAPSHOT|SIGNAL_PROCESS|QUIT}",
    ),
    *says(
        "procd_snapshot",
        "23.9",
        ": taking a snapshot...",
        ": ...snapshot complete",
        ": ProcAPI: read 20 pid entries out of 80 total entries in /proc",
        ": ProcAPI: new boottime = {1798190000; old_boottime = 1798190000}",
        ": ProcAPI::getProcInfo() pid 24 does not exist.",
        ": PROCAPI_RETRY_FRACTION = 0.9 means that {the current read of 10 is too much smaller}",
    ),
    *says("procd_snapshot", "8.8", ": gathering usage data for family with root pid 24"),
    *says(
        "family_tracked",
        "23.9",
        ": method {PARENT}: found family 24 for process 25{}",
        ": new subfamily registered: root = 24, watcher = 14",
        ": moving process 24 into new subfamily 24",
        ": As expected, we saw root of subfamily pid of 24",
        ": Register_subfamily {pid has NOT|root pid has} been seen before!",
    ),
    *says(
        "family_tracked",
        "8.8",
        ": no methods have determined process 25 to be in a monitored family",
        ": adding process 25 to family 24",
        ": process 25 (of family 24) has exited",
        ": process 25 (not in monitored family) has exited",
    ),
    *says(
        "family_ended",
        "23.9",
        ": sending signal {signal=9} to family with root 24",
        ": unregistering family with root pid 24",
        ": unregister_subfamily failure: family with root 24 not found",
    ),
)
