"""StarterLog: setting up, launching the job, and how it stopped."""

from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.samples import AP
from condorlog_parsers.tokens import JOB, REST, address, either, field, integer, optional, text, word

_SETUP = [
    Rule(
        "shadow_contacted",
        ["Communicating with shadow", address("shadow_addr")],
        "23.9",
        f"Communicating with shadow {AP}",
    ),
    Rule(
        "submit_host",
        ['Submitting machine is "', text("submit_host", until='"'), '"'],
        "23.9",
        'Submitting machine is "ap1.example.org"',
    ),
    Rule("setup_problem", "Failed to get job info from Shadow!", "23.9"),
    Rule(
        "setup_problem",
        ["couldn't create dir", text("reason")],
        "23.9",
        "couldn't create dir /var/lib/condor/execute/dir_27: Not a directory",
    ),
    Rule(
        "setup_problem",
        ["ERROR: Uid for", text("owner", until=" not found"), "not found in passwd file and SOFT_UID_DOMAIN is False"],
        "23.9",
        'ERROR: Uid for "alice" not found in passwd file and SOFT_UID_DOMAIN is False',
    ),
    Rule("setup_problem", "ERROR: Failed to determine what user to run this job as, aborting", "23.9"),
    Rule("setup_problem", "Singularity enabled but setup failed; failing job.", "23.9"),
    Rule(
        "uid_domain_mismatch",
        ["ERROR: the submitting host claims to be in our UidDomain", text("reason")],
        "23.9",
        "ERROR: the submitting host claims to be in our UidDomain (example.org), yet its hostname (192.0.2.11) does not match.",
    ),
    Rule("setup_failed", "Failed to initialize JobInfoCommunicator, aborting", "23.9"),
    Rule("setup_failed", "Unable to start job.", "23.9"),
    Rule(
        "setup_failed",
        ["Skipping execution of Job", JOB, "because of", optional("job"), "setup failure."],
        "23.9",
        "Skipping execution of Job 1.0 because of setup failure.",
    ),
    Rule(
        "input_not_transferred",
        ["Failed to transfer files", optional(":"), text("reason")],
        "23.9",
        "Failed to transfer files: reading from file in.dat: (errno 2) No such file or directory",
    ),
]

_LAUNCH = [
    Rule("job_scheduled", ["Job", JOB, "set to execute immediately"], "23.9", "Job 1.2 set to execute immediately"),
    Rule(
        "job_launching",
        ["Starting a", word("universe"), "universe job with ID:", JOB],
        "23.9",
        "Starting a VANILLA universe job with ID: 1.2",
    ),
    Rule(
        "job_started",
        ["Create_Process succeeded, pid=", integer("job_pid")],
        "23.9",
        "Create_Process succeeded, pid=30",
    ),
    Rule(
        "job_file_problem",
        ["Failed to open '", text("path", until="' as"), "' as", text("reason")],
        "23.9",
        "Failed to open '/home/alice/out' as standard output: Permission denied (errno 13)",
    ),
    Rule("job_file_problem", "Failed to open some/all of the std files...", "23.9"),
    Rule("job_file_problem", "Pre script failed, putting job on hold.", "23.9"),
    Rule(
        "launch_failed",
        ["Failed to start", optional("main"), "job, exiting", optional(".")],
        "23.9",
        "Failed to start job, exiting",
    ),
    Rule(
        "exec_failed",
        ["Create_Process(", text("command", until=", ...) failed"), ", ...) failed", optional(":"), text("reason")],
        "23.9",
        "Create_Process(/no/such/program,2, ...) failed: (errno=2: 'No such file or directory')",
    ),
]

_ENDING = [
    Rule(
        "job_exited",
        [
            "Process exited, pid=",
            integer("job_pid"),
            ",",
            either(["status=", integer("status")], ["signal=", integer("signal")]),
        ],
        "23.9",
        "Process exited, pid=30, status=0",
    ),
    Rule(
        "memory_exceeded",
        ["Job was held due to OOM event:", text("reason")],
        "23.9",
        "Job was held due to OOM event: Job has gone over memory limit of 128 megabytes.",
    ),
    Rule(
        "memory_exceeded",
        [field("reason", r"Docker job has gone over memory limit of \d+ Mb"), ", going on hold"],
        "23.9",
        "Docker job has gone over memory limit of 128 Mb, going on hold",
    ),
    Rule(
        "machine_out_of_memory",
        ["Evicting job because system is out of memory", REST],
        "23.9",
        "Evicting job because system is out of memory, even though the job is below requested memory: Usage is 90 Mb limit is 128",
    ),
    Rule("starter_holding", "Hold all jobs", "23.9"),
    Rule("starter_removing", "Remove all jobs", "23.9"),
    Rule(
        "starter_stopping", ["Shutdown", either("Graceful", "Fast"), "all jobs."], "23.9", "ShutdownGraceful all jobs."
    ),
    Rule(
        "vacate_reason",
        ["Got vacate code=", integer("code"), "subcode=", integer("subcode"), "reason=", text("reason")],
        "25.13",
        "Got vacate code=1011 subcode=0 reason=PREEMPT expression evaluated to True",
    ),
    Rule(
        "shadow_lost",
        ["Lost connection to shadow,", REST],
        "23.9",
        "Lost connection to shadow, last activity was 3 secs ago, waiting 2397 secs for reconnect",
    ),
    Rule(
        "shadow_never_returned",
        ["No reconnect from shadow for", integer("seconds"), "seconds, aborting job execution!"],
        "23.9",
        "No reconnect from shadow for 2400 seconds, aborting job execution!",
    ),
    Rule(
        "shadow_recovered",
        ["Recovered connection to shadow after", integer("seconds"), "seconds"],
        "23.9",
        "Recovered connection to shadow after 11 seconds",
    ),
    Rule(
        "shadow_recovered",
        ["Accepted request to reconnect from", text("peer")],
        "23.9",
        "Accepted request to reconnect from <192.0.2.11:0>",
    ),
    Rule("starter_finished", "All jobs have exited... starter exiting", "23.9"),
    Rule("starter_finished", "Last process exited, now Starter is exiting", "23.9"),
]

RULES = written_by("starter", *_SETUP, *_LAUNCH, *_ENDING)
