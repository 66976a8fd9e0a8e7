"""CollectorLog: ads coming and going, and queries."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

RULES = written_by(
    "collector",
    *says(
        "ad_inserted",
        "23.9",
        '{MachineSlotAd|StartDaemonAd}: Inserting ** "{ad=slot1@ep1.example.org}"',
        '{MachinePvtAd|MasterAd|ScheddAd|SubmittorAd|NegotiatorAd|CollectorAd|AccountingAd} : Inserting ** "{ad=slot1@ep1.example.org}"',
    ),
    *says(
        "ad_inserted",
        "8.5",
        '{StartdAd |StartdPvtAd |Job_Router|GridAd }: Inserting ** "{ad=slot1@ep1.example.org}"',
        "stats: Inserting new hashent for {'Start':'slot1@ep1.example.org':'192.0.2.12' ...}",
        "creating new table for type {Job_Router}",
    ),
    *says(
        "ad_updated",
        "23.9",
        '{MachineSlotAd|StartDaemonAd}: Updating ... "{ad=slot1@ep1.example.org}"',
        '{MachinePvtAd|MasterAd|ScheddAd|SubmittorAd|NegotiatorAd|CollectorAd|AccountingAd} : Updating ... "{ad=slot1@ep1.example.org}"',
    ),
    *says(
        "ad_updated", "8.3", '{StartdAd |StartdPvtAd |Job_Router|GridAd }: Updating ... "{ad=slot1@ep1.example.org}"'
    ),
    *says("ad_updated", "8.5", "Registered TCP socket from {<192.0.2.12:40511>} for updates."),
    *says(
        "ad_removed",
        "23.9",
        "Got INVALIDATE_{STARTD_ADS}",
        "(Invalidated 1 ads){}",
        '**** Removed(1) {Machine ad(s): "< slot1@ep1.example.org >"}',
    ),
    *says("ad_removed", "8.3", '**** Removing stale ad: {"< slot1@ep1.example.org >"}'),
    *says("ad_malformed", "8.8", "Could not make hashkey --- ignoring ad"),
    *says(
        "ad_malformed",
        "8.3",
        "Received malformed ad from command (58). Ignoring.",
        "Command 58 on Sock not {follwed|followed} by ClassAd{ (or timeout occured)}",
    ),
    *says(
        "ads_queried",
        "23.9",
        "Got QUERY_{STARTD_ADS}",
        "Query info: matched={matched=4}; skipped={skipped=0}; {query_time=0.0001; type=Machine}",
        "QueryWorker: forked new {high priority |}worker with id {16 ( max 4 active 1 pending 0 )}",
    ),
    *says("ads_queried", "8.5", "(Sending 1 ads in response to query)"),
    *says(
        "collector_housekeeping",
        "8.3",
        "Housekeeper: {Ready to clean old ads|Done cleaning}",
        "Cleaning {Startd}Ads ...",
    ),
    *says(
        "collector_setup",
        "23.9",
        "In {CollectorDaemon|ViewServer}::{Init|Config}()",
        "OfflineCollectorPlugin::configure: {no persistent store was defined for off-line ads.}",
        "ABSENT_REQUIREMENTS = {MY.Offline =?= true}",
        "COLLECTOR_GETAD_OPTIONS set to {fast lazy-parse (0x30)}",
        "enable: Creating stats hash table",
    ),
    *says("collector_setup", "8.5", "In OfflineCollectorPlugin::{update ( 2 )}"),
    *says(
        "ads_forwarded",
        "8.5",
        "CONDOR_VIEW_CLASSAD_TYPES configured, will forward ad types: {Scheduler, Machine}",
        "{Connecting to CONDOR_VIEW_HOST|Will forward ads on to View Server} {view.example.org:9618}",
        "Forwarding ad: type={Scheduler} command={UPDATE_SCHEDD_AD}",
        "Skipping sending update to myself{ via my shared port daemon.}",
        "checking for self: {'collector', '<192.0.2.10:9618>'}",
    ),
    *says("ads_forwarded", "8.3", "Unable to send UPDATE_COLLECTOR_AD to all configured collectors"),
    *says(
        "ccb_serving",
        "8.8",
        "CCB: {request from|received request id} {SCHEDD <192.0.2.11:9618> for ccbid 1}",
    ),
    *says("ccb_serving", "23.9", "Enabling CCB Server."),
    *says("ccb_serving", "8.3", "CCB: {registered|unregistered} target daemon {STARTD <192.0.2.12:9618>} with ccbid 1"),
    *says("ccb_serving", "8.5", "m_reconnect_fname = {/var/lib/condor/spool/192.0.2.10-9618.ccb_reconnect}"),
)
