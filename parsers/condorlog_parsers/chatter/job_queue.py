"""SchedLog: submission, queries, spooling and the upkeep of the queue."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

RULES = written_by(
    "schedd",
    *says(
        "job_submitted",
        "23.9",
        "New job: {job_id=1.0}",
        "New job: {job_id=1.0}, Duplicate Keys: 2, Total Keys: 3",
        "schedd: New{Cluster|Proc} rval 1 errno 0",
    ),
    *says("job_transformed", "25.13", "job_transforms for {job_id=1.0}: 1 considered, 0 applied{ (<none>)}"),
    *says(
        "job_factories", "23.9", "Reloading job factories", "Loaded 0 job factories, 0 were paused, 0 failed to load"
    ),
    *says("job_factories", "25.14", "Attempted to Resume job factory 1 {job.digest} code=1 resumed=1"),
    *says(
        "dependent_jobs_removed",
        "23.9",
        "Constraint <{OtherJobRemoveRequirements = DAGManJobId =?= 17}> fired because job (17.0) was removed",
    ),
    *says(
        "queue_owner",
        "23.9",
        "QmgmtPeer::setEffectiveOwner({0x1000,1) result is user=alice@example.org owner=alice}",
        "Creating pending JobQueueUserRec for {owner alice@example.org}",
        "Owner {alice@example.org} has no JobQueueUserRec",
        "OwnerCheck {retval 1 (success)|success},{no ad}",
        "Received a superuser command",
    ),
    *says(
        "queue_access_refused",
        "8.8",
        "QMGT command failed: {anonymous user not permitted}",
        "OwnerCheck({alice}) failed in SetAttribute for job {job_id=1.0}",
        'SetEffectiveOwner security violation: {setting owner to bob when active owner is "alice"}',
    ),
    *says(
        "queue_connection",
        "8.5",
        "QMGR {Connection closed|forked query|forked query done}",
        "QUERY_JOB_ADS 0 {effective requirements|formal requirements without excess parens}: {ClusterId == 1}",
        "QUERY_JOB_ADS detected owner = {alice ...}",
    ),
    *says(
        "queue_upkeep",
        "23.9",
        "JobQueue hash(2) table stats: {Items=1, TotalBuckets=7}",
        "Cleared dirty attributes for job {job_id=1.0}",
        "Registering PeriodicExprHandler(), next callback in 60 seconds",
    ),
    *says(
        "queue_upkeep",
        "8.5",
        "Clearing userlog file cache",
        "Inserting new attribute {JobPrio} into {non-active cluster cid=2 acid=-1}",
        "No HoldReasonSubCode found for job {job_id=1.0}",
        "Evaluated periodic expressions in 0.001s, scheduling next run in 60s",
    ),
    *says(
        "deferred_work",
        "23.9",
        "Added data to SelfDrainingQueue {job_is_finished_queue}, now has 1 element(s)",
        "{Canceling timer|Registered timer|Reset timer|Timer|Period|Count per interval} for SelfDrainingQueue {job_is_finished_queue (id: 34)}",
        "Inside SelfDrainingQueue::timerHandler() for {job_is_finished_queue}",
        "SelfDrainingQueue {job_is_finished_queue} {is empty, not|still has 1 element(s),} resetting timer",
    ),
    *says(
        "job_spooling",
        "8.3",
        "proxy {expiration|identity|subject}: {/O=Example Org/CN=alice}",
        "Attribute StageInStart not set in {job_id=5.0}. Set it.",
    ),
    *says(
        "job_spooling",
        "8.5",
        "Job {job_id=1.0} held for spooling.{ Checking how long...}",
        "Job {job_id=1.0} on hold for 0 seconds.",
        "Looking at spooling: mode is 488",
        "Scheduler::{generalJobFilesWorkerThread|spoolJobFiles}: {TRANSFER_DATA/WITH_PERMS: 1 jobs to be sent}",
        "Scheduler::spoolJobFilesWorkerThread(void *arg, Stream* s) NAP TIME",
        "spoolJobFiles(): {read JobAdsArrayLen - 1|started worker process}",
        "{spool|transfer}JobFilesReaper tid=30 status=256",
        "generalJobFilesWorkerThread(): transfer files for job {job_id=1.0}",
        "The submitting job ad as the FileTransferObject sees it",
        "Transferring files for jobs {1.0, 1.1}",
        "Transfer completed",
        "Received proxy for job {job_id=1.0}",
        "proxy path: {/var/lib/condor/spool/1/0/x509up_u1000}",
        "job_status is 5",
    ),
    *says(
        "transfer_queue_upkeep",
        "23.9",
        "TransferQueueManager {upload|download} 1m I/O load: {0 bytes/s 0.000 disk load 0.000 net load}",
        "TransferQueueManager: adjusted concurrency limit by {+1} based on disk load: {new limit 1, load 1m 0.0 5m 0.0}",
    ),
)
