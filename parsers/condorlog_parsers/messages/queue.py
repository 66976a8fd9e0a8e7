"""SchedLog: the schedd's throttles, its job factories, and what keeps a job from being submitted or offered."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

RULES = written_by(
    "schedd",
    *says(
        "transfer_queue_load", "23.9", "TransferQueueManager stats: active up={0/100 down=0/100; waiting up=0 down=0}"
    ),
    *says(
        "transfer_too_old",
        "23.9",
        "TransferQueueManager: forcibly dequeueing ancient (7300s old) entry for {job 1.0 (initial file in.dat)}, because it is older than MAX_TRANSFER_QUEUE_AGE={seconds=7200}s.",
    ),
    *says(
        "start_rate_limited",
        "25.14",
        "StartupLimit summary name={limit_name=slow-site} uuid={5b1f} ignored_delta={n_ignored=12} block_seconds_delta={30 window_start=1}",
    ),
    *says("job_materialized", "23.9", "Trying to Materializing new job {job_id=1.0} step=0 row=0"),
    *says("factory_paused", "23.9", "Pausing job factory {cluster=1} {job.digest} code={code=1}"),
    *says(
        "factory_failed",
        "23.9",
        "failed to load job factory {cluster=1} submit digest {path=/var/lib/condor/spool/1/condor_submit.1.digest} : {error=No such file}",
        "failed to parse submit digest for factory {cluster=1} : {error=syntax error}",
        "ERROR: failed to create ClassAd for Job {cluster=1}.{5} : {error=invalid request_memory}",
    ),
    *says(
        "request_not_a_number",
        "23.9",
        "No {resource=memory} request in job {job_id=1.0}, skipping match to partitionable slot {slot=slot1@ep1.example.org}",
    ),
    *says(
        "local_start_undefined",
        "23.9",
        "The schedd's {attribute=StartLocalUniverse} attribute could not be evaluated for job {job_id=1.0}. Unable to start job",
    ),
    *says(
        "flock_lists_differ",
        "23.9",
        "FLOCK_COLLECTOR_HOSTS and FLOCK_NEGOTIATOR_HOSTS lists are not the same size.Flocking disabled.",
    ),
    *says(
        "preparation_failed", "25.14", "Preparing task '{task=credentials}' (res=-1) error: {error=no token was stored}"
    ),
    *says(
        "spool_not_created",
        "23.9",
        "Failed to create spool directory for job {job_id=1.0}: mkdir({path=/var/lib/condor/spool/1/0}): {error=No space left on device} (errno {errno=28})",
    ),
    *says(
        "shadow_pipe_failed", "23.9", "ERROR: Can't create DC pipe for writing job ClassAd to the {shadow}, aborting"
    ),
    *says(
        "queue_limit_reached",
        "23.9",
        "NewProc(): {setting=MAX_JOBS_PER_SUBMISSION} exceeded, submit failed{. Current total is 20000}",
        "NewCluster(): {setting=MAX_JOBS_SUBMITTED} exceeded, submit failed{. Current total is 20000}",
    ),
    *says(
        "queue_limit_reached",
        "25.14",
        "NewProc(): {setting=MAX_JOBS_PER_OWNER} exceeded for {user=alice@example.org}, submit failed{. Current total is 20000}",
    ),
    *says(
        "user_disabled",
        "25.14",
        "NewCluster(): rejecting attempt by disabled user {user=alice@example.org} to submit a job.{}",
    ),
    *says(
        "dedicated_claim_unused",
        "23.9",
        "Resource {slot=slot1@ep1.example.org} has been unused for 610 seconds, limit is {seconds=600}, releasing",
    ),
    *says("dedicated_query_failed", "23.9", "ERROR: Can't get resources, aborting handleDedicatedJobs"),
)
# The credd and the starter wait for credentials too.
RULES += says(
    "credentials_awaited", "23.9", "{OAuth} User credentials not up-to-date. Will wait up to {seconds=20} more seconds."
)
