"""ShadowLog: the shadow's dealings with its startd and starter."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.tokens import field, text

RULES = written_by(
    "shadow",
    *says("shadow_setting", "23.9", "LIMIT_DIRECTORY_ACCESS = {/home/alice, /data}", "JobLeaseDuration: 2400 seconds"),
    *says(
        "remote_resource_trace", "7.9", "In handleJobRemoval(), sig 10", "In handleUpdateJobAd, sig 71005", "Update ad:"
    ),
    *says(
        "remote_resource_trace",
        "23.9",
        "{Entering DCStartd::activateClaim|in RemoteResource::initStartdInfo|Inside RemoteResource::resourceExit}()",
        "Entering DCStartd::deactivateClaim({forceful})",
        "DCStartd::deactivateClaim: successfully sent command",
        "Inside RemoteResource::updateFromStarter(){}",
        "RemoteResource::transferStatusUpdateCallback(in_progress=0)",
        "Resource {slot1@ep1.example.org} changing state from {STARTUP} to {EXECUTING}",
        "setting exit reason on {slot1@ep1.example.org} to 100",
        "Killed starter ({fast}) at {<192.0.2.12:9618>}",
        "Set NumJobStarts to 1",
    ),
    *says("remote_resource_trace", "25.13", "Internal error: BaseShadow::pseudo_request_guidance() called."),
    *says(
        "execute_host_parsed",
        "7.9",
        "{start|executeHost} = <{192.0.2.12:9618}>",
        "end = :9618{>}",
        "{tmpaddr|scheddname} = {ap1.example.org}",
        "Executehost name = {ep1.example.org} (hp->h_name)",
    ),
    *says("activation_sent", "7.9", "DCStartd::activateClaim: successfully sent command, reply is: {reply=1}"),
    *says("shadow_switching", "23.9", "Switching to new job {job_id=2.2}"),
    *says("eviction_not_logged", "23.9", "logEvictEvent with unknown reason ({exit_code=108}){, not logging.}"),
    *says("deactivation_failed", "23.9", "RemoteResource::killStarter(): {reason=Could not send command to startd}"),
    Rule(
        "deactivation_sent",
        ["Sending", field("command", r"DEACTIVATE_\w+"), "to startd"],
        "25.13",
        "Sending DEACTIVATE_CLAIM_JOB_DONE to startd",
    ),
    *says(
        "node_update_ignored",
        "23.9",
        "ERROR in ParallelShadow::updateFromStarter: no {attribute=Node} defined in update ad, can't process!",
    ),
    *says(
        "lease_remaining", "23.9", "JobLeaseDuration remaining: {seconds=2400}", "JobLeaseDuration remaining: EXPIRED!"
    ),
    *says("locating_starter", "23.9", "Attempting to locate disconnected starter"),
    Rule("starter_located", ["Found starter:", text("starter_addr")], "23.9", "Found starter: <192.0.2.12:9618>"),
    *says("activation_retry", "7.9", "activateClaim(): will try again in 1 seconds"),
    *says(
        "reconnect_trace",
        "23.9",
        "Attempting to reconnect to starter {<192.0.2.12:9618>}",
        "Scheduling another attempt to reconnect in {seconds=8} seconds",
    ),
    *says(
        "reconnect_trace",
        "7.9",
        "Trying to reconnect job {ap1.example.org#1.0#1798195352}",
        "gjid is {ap1.example.org#1.0#1798195352} claimid is {<192.0.2.12:9618>#1798195259#7#... ...}",
    ),
    *says("shadow_lingering", "25.13", "Claim deactivated but starter is still cleaning up"),
    *says(
        "shadow_lingering",
        "23.9",
        "Delaying shutdown of shadow, because file transfer is still active.",
        "No new job found to run under this shadow.",
    ),
    *says(
        "proxy_renewal",
        "7.9",
        "Proxy timestamps: remote estimated {1798195352, local 1798195352 (0 difference)}",
        "Remote short-lived proxy remaining lifetime 86400s, to be redelegated in 21600s",
    ),
    *says(
        "standard_universe_trace",
        "7.5",
        "******* Standard Shadow starting up *******",
        "Entering pseudo_{get|put}_file_stream",
        'Hostname = "{<192.0.2.12:9618>}", Job = 1.0',
        'My_{Filesystem|UID}_Domain = "{example.org}"',
        "Requesting Primary Starter",
        "Shadow: {CLIENT_LOG|RSC_SOCK} connected, fd = 17",
        "Read: {About to|Done|Wrote|Checkpoint} {saving file state}",
        "Read: CondorFileTable::{checkpoint|resume}",
        "Read: OPEN FILE TABLE:",
        "Read: {fd 0|dups: 1|offset: 0|opens: 1|size: 0|not currently bound to a url.}",
        "Read: {logical name:|open flags:|url:|working dir =} {/home/alice ...}",
        "Shadow: DoCleanup: unlinking TmpCkpt '{cluster1.proc0.subproc0.tmp}'",
        "Trying to unlink {/var/lib/condor/spool/cluster1.proc0.subproc0.tmp}",
        'file = "{/var/lib/condor/spool/cluster1}.tmp"',
    ),
)
