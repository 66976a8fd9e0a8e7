"""Jobs that need no match: the schedd runs the local and scheduler universes itself, and hands on the grid universe."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

_SCHEDULER_JOB = "scheduler universe job ({job_id=3.0}) pid {shadow_pid=31}"

RULES = written_by(
    "schedd",
    *says(
        "local_job_starting",
        "8.3",
        "{Found idle|Starting} local universe job {job_id=2.0}",
        "Spawned local starter (pid {shadow_pid=31}) for job {job_id=2.0}",
        "About to spawn {/usr/sbin/condor_starter} condor_starter -f{ -job-cluster 2 -job-proc 0}",
    ),
    *says("local_starter_not_spawned", "23.9", "Can't spawn local starter for job {job_id=2.0}"),
    *says(
        "local_job_exited",
        "23.9",
        "Local starter pid {shadow_pid=31} for job {job_id=2.0} exited with status {exit_code=100}",
    ),
    *says("scheduler_job_starting", "8.8", "Successfully created sched universe process"),
    *says("scheduler_job_ended", "8.8", _SCHEDULER_JOB + " {exited|died} {with status 0}"),
    *says(
        "local_start_false",
        "23.9",
        "{StartLocalUniverse|StartSchedulerUniverse} evaluated to false for job {job_id=3.0}. Unable to start job.",
    ),
    *says(
        "grid_manager",
        "8.8",
        "Started condor_gmanager for {owner|user} {alice} pid=31",
        "condor_gridmanager (PID 31, {owner|user} {alice}) exited {with return code 0.}",
    ),
) + written_by(
    "gridmanager",
    *says(
        "grid_job",
        "23.9",
        "[31] Found job {job_id=5.0} --- inserting",
        "[31] ({job_id=5.0}) doEvaluateState called: gmState {GM_INIT}, {remoteState 0}",
    ),
    *says("grid_resource_down", "23.9", "[31] resource {resource=ep1.example.org} is now down"),
    *says("grid_resource_up", "23.9", "[31] resource {resource=ep1.example.org} is now up"),
)
