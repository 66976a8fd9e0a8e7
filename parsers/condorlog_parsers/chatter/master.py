"""MasterLog: setting up, watching executables and minding the other daemons."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.tokens import integer, text

RULES = written_by(
    "master",
    *says(
        "master_setup",
        "23.9",
        "Adding {SHARED_PORT} to DAEMON_LIST, because {USE_SHARED_PORT=true (to disable this, change it)}",
        "SHARED_PORT is in front of a COLLECTOR, so it will use the configured collector port",
        "{Attempting to lock|Obtained lock on} {/var/lock/condor/InstanceLock.}",
        "Waiting for {/var/lock/condor/shared_port_ad} to appear.",
        "Found {/var/lock/condor/}shared_port_ad.",
        "Found {/var/log/condor/}.collector_address.",
        "Removed {/var/lock/condor/shared_port_ad} (assuming it is left over from previous run)",
    ),
    *says(
        "master_setup",
        "8.5",
        "Kernel parameters tuned.",
        "Sleeping one second for kernel parameter tuning (pid 12).",
        "WinFirewall: {Add failed|remove trusted app}{: Access Denied}",
    ),
    *says(
        "master_setup",
        "7.4",
        "Authorized application {condor_startd.exe} is now enabled in the firewall.",
        "UnsetEnv({NET_REMAP_ENABLE}): SetEnvironmentVariable failed, errno=203",
    ),
    *says(
        "systemd_integration",
        "23.9",
        "{No sockets passed from systemd|Not setting systemd watchdog timer|Using passed TCP socket from systemd.}",
    ),
    *says(
        "collector_sought",
        "8.5",
        "Looking for matching Collector on '{cm.example.org}' ...",
        "Matching '{cm.example.org:9618}'",
        "Host name matches collector{ <192.0.2.10:9618>.}",
        "Finished looking for Collectors.",
    ),
    *says(
        "daemon_launching",
        "23.9",
        "::RealStart; {child=SCHEDD} on_hold=0",
        "Starting {Collector on port|daemon on TCP port|shared port with port:} 9618",
        "Daemons::StartAllDaemons all daemons were started",
        "Setting ready state '{Ready}' for {child=STARTD}",
    ),
    *says("daemon_launching", "8.5", "Starting {collector|daemon} with shared port id {collector}"),
    *says("daemon_launching", "8.3", "start recover timer (28)", "Canceling timer to re-start {child=SCHEDD}"),
    *says(
        "executable_watched",
        "23.9",
        "Master restart ({GRACEFUL}) is watching {/usr/sbin/condor_master (mtime:1798196056)}",
        "Time stamp of running {/usr/sbin/condor_master}: 1798196056",
        "GetTimeStamp returned: 1798196056",
        "enter Daemons::CheckForNewExecutable",
    ),
    *says("executable_changed", "8.8", "{condor_master} was modified, restarting {/usr/sbin/condor_master.}"),
    *says("master_upkeep", "23.9", "{enter|exit} Daemons::UpdateCollector"),
    *says(
        "master_upkeep",
        "8.5",
        "NumberOfChildren{()|OfType(4)} returning 2",
        "{All|Default}Reaper unexpectedly called on pid 30, status 0.",
        "Preen pid is 30",
        "Reconfiguring all {managed|running} daemons.",
        "All STARTDs are gone. Stopping other daemons{ Gracefully}",
    ),
    *says("master_upkeep", "8.8", "Preen (pid 30) exited with status 0"),
    Rule(
        "child_restarting",
        ["restarting", text("path", until=" in 0"), "in", integer("seconds"), "seconds"],
        "23.9",
        "restarting /usr/sbin/condor_startd in 10 seconds",
    ),
    Rule(
        "obituary_sent",
        ["Sending obituary for", text("path")],
        "23.9",
        'Sending obituary for "/usr/sbin/condor_startd"',
    ),
)
