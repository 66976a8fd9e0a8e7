"""What DAGMan writes to a dagman.out about its nodes, and about the DAG as a whole.

Old releases say `Condor` for `HTCondor`, and `Job` for `Node`.
"""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.tokens import (
    JOB,
    NUMBER,
    REST,
    either,
    field,
    integer,
    optional,
    sequence,
    text,
    token,
    unnamed,
    word,
)

_PROC = "({job_id=2.0}.{0})"
_COLUMNS = ("n_done", "n_pre", "n_queued", "n_post", "n_ready", "n_unready", "n_failed")
_LINE = sequence(["(line", integer("dag_line"), ")", optional(":")])


def _script_ends(script: str) -> list[Rule]:
    opening = f"{script} Script of {{Job|Node|node}} {{node=fit}}"
    return [
        *says(f"{script.lower()}_script_failed", "23.9", f"{opening} failed with status {{exit_code=1}}"),
        *says(f"{script.lower()}_script_failed", "23.9", f"{opening} died on signal {{signal=9}}{{}}"),
        *says(f"{script.lower()}_script_succeeded", "23.9", f"{opening} completed successfully."),
        *says(f"{script.lower()}_script_started", "23.9", f"Running {script} script of {{Job|Node}} {{node=fit}}..."),
    ]


_SUBMISSION = [
    *says(
        "node_submitting",
        "23.9",
        "Submitting {HTCondor|Condor} Node {node=fit} job(s)...",
        "Submitting node {node=fit} from file {submit_file=fit.sub} using direct job submission",
        "Submitting node {node=fit} from inline description using direct job submission",
    ),
    *says("node_submitting", "6.6", "Submitting Condor Job {node=fit} ..."),
    Rule(
        "submit_command",
        [either("submitting:", "Submitting:"), unnamed(r".*?condor_submit\b"), REST],
        "8.8",
        "submitting: /usr/bin/condor_submit -a dag_node_name' '=' 'fit fit.sub",
    ),
    *says("node_submitted", "23.9", f"assigned {{HTCondor|Condor}} ID {_PROC}"),
    Rule(
        "submit_output",
        ["From submit:", optional("Submitting job(s)", unnamed(r"\.*")), text("error")],
        "8.8",
        "From submit: ERROR: Executable file fit.sh does not exist",
    ),
    Rule(
        "submit_output",
        ["Read so far:", optional("Submitting job(s)", unnamed(r"\.*")), text("all_output")],
        "8.8",
        "Read so far: Submitting job(s)ERROR: Executable file fit.sh does not exist",
    ),
    *says(
        "submit_failed",
        "23.9",
        "could not open submit file : {submit_file=fit.sub} - {error=can't open file}",
        "ERROR: on Line {submit_line=2} of submit file: {line_error=no QUEUE statement}",
        "ERROR: submit attempt failed{}",
        "Failed to submit job {node=fit}: {error=Submit requirement not met}",
        "ERROR: Failed to run condor_submit for node {node=fit}:",
        "ERROR: Failed to connect to local queue manager: {error=AUTHENTICATE:1003:Failed to authenticate}",
        "Could not change to node directory {fit}: {error=Unable to chdir to fit}",
        "ERROR: condor_submit_dag -no_submit failed for node {node=inner}.",
        "Job submit try {n_tries=1}/{most_tries=6} failed, will try again in >= 1 second{}",
    ),
    Rule(
        "submit_failed",
        ["submit error:", optional(unnamed(r"Submit:-?\d+:")), text("error")],
        "23.9",
        "submit error: Submit:-1:No such directory: /data",
    ),
    *says("submit_failed", "25.14", "ERROR: Failed to run condor_submit for node {node=fit} with status 1"),
    *says("submit_failed", "8.8", "failed while reading from pipe.", "condor_submit try failed"),
    *says(
        "submit_given_up",
        "23.9",
        "{Job|Node} submit failed after {n_tries=6} {tries|try}.",
        "Shortcutting node {node=fit} retries because of submit failure(s)",
    ),
]

_NODES = [
    Rule(
        "node_event",
        [
            "Event: ULOG_",
            word("event_name"),
            "for",
            either("HTCondor", "Condor"),
            either("Node", "Job"),
            token("node"),
            "(",
            JOB,
            ".",
            NUMBER,
            ")",
            optional(unnamed(r"\{[^{}]*\}")),
            optional(field("replayed", r"\[recovery mode\]", is_fixed=True)),
            REST,
        ],
        "23.9",
        "Event: ULOG_SUBMIT for HTCondor Node fit (2.0.0) {03/07/26 10:00:00}",
    ),
    *says("node_hold_reason", "23.9", "Hold reason: {reason=via condor_hold (by user alice)}"),
    *says("node_job_succeeded", "23.9", f"Node {{node=fit}} job proc {_PROC} completed successfully."),
    *says("node_job_failed", "23.9", f"Node {{node=fit}} job proc {_PROC} failed with status {{exit_code=1}}."),
    *says("node_job_killed", "23.9", f"Node {{node=fit}} job proc {_PROC} failed with signal {{signal=9}}."),
    *_script_ends("PRE"),
    *_script_ends("POST"),
    *says("script_not_started", "23.9", "Error: Failed to execute {script=PRE} for Node {node=fit}"),
    *says(
        "node_skipped",
        "23.9",
        "PRE_SKIP return value 1 indicates we are done (successfully) with node {node=fit}",
    ),
    *says("node_retried", "23.9", "Retrying node {node=fit} (retry #{retry=1} of {n_retries=2})..."),
    *says("node_retried", "23.9", "Looking for retry of node {node=fit} (retry #{retry=1} of {n_retries=2})..."),
    *says("retries_cut_short", "23.9", "Aborting further retries of node {node=fit} ({last attempt returned 1})"),
    *says(
        "node_pending",
        "23.9",
        "Node {node=fit}, {HTCondor|Condor} ID {cluster=2}, status {status=STATUS_SUBMITTED}",
    ),
]

_REPORT = [
    *says("node_reported", "23.9", "Node Name: {node=fit}"),
    *says("node_status", "23.9", "Node Status: {status=STATUS_ERROR}"),
    Rule(
        "node_error",
        [
            "Error:",
            field(
                "error",
                r"(?:Job (?:proc \(|submit failed|exited with|died on|failed due)|(?:PRE|POST) [Ss]cript "
                r"|(?:HT)?Condor reported ULOG_)(?:.*\S)?",
            ),
        ],
        "23.9",
        "Error: Job proc (2.0.0) failed with status 1 (after 2 node retries)",
    ),
    *says(
        "node_detail",
        "23.9",
        "Job Submit File: {submit_file=fit 1.sub}",
        f"{{HTCondor|Condor}} Job ID: {_PROC}",
        "PRE Script: {pre_script=check.sh fit}",
        "POST Script: {post_script=check.sh fit}",
    ),
]

_DAG = [
    *says(
        "dag_named", "23.9", "DAG Input file is {dag_file=my flow.dag}", "DAG Input files are {dag_files=a.dag b.dag}"
    ),
    *says("node_log_named", "23.9", "Default node log file is: <{node_log=/home/alice/./flow.dag.nodes.log}>"),
    *says("dag_size", "23.9", "Of {n_nodes=5} nodes total:"),
    Rule("dag_progress", [*map(integer, _COLUMNS), optional(integer("n_futile"))], "23.9", "1  0  2  0  1  1  0  0"),
    *says("node_jobs_held", "23.9", "{n_held=2} job proc(s) currently held"),
    *says("dag_status", "23.9", "DAG status: 0 ({status=DAG_STATUS_OK})"),
    *says(
        "nodes_deferred",
        "23.9",
        "Note: {n=3} total {job|node} deferrals because of -{throttle=MaxJobs} limit ({limit=1})",
        "Note: {n=3} total {job|node} deferrals because of node category throttles",
    ),
    *says("dag_completed", "23.9", "All jobs Completed!"),
    *says("nodes_failed", "23.9", "ERROR: the following {job|Node}(s) failed:"),
    *says("dag_leaving", "23.9", "Aborting DAG..."),
    *says("node_jobs_removed", "23.9", "Removing submitted jobs..."),
    *says("rescue_written", "23.9", "Writing Rescue DAG to {rescue_file=flow.dag.rescue001}..."),
    *says("dag_removed", "23.9", "Received SIGUSR1"),
    *says("dag_aborted", "23.9", "Aborting DAG because we got the ABORT exit value from a {part=POST script}"),
    *says("dag_halted", "23.9", "DAG is halted because halt file {halt_file=flow.dag.halt} exists"),
    *says(
        "dag_halted",
        "25.14",
        "Halting DAGMan prog{}",
        "Restoring halted state.",
        "Exiting because DAG is halted and no jobs or scripts are running",
    ),
    *says("dag_resumed", "23.9", "DAG going from halted to running state", "Resuming DAG progress..."),
    *says("dag_cycle", "23.9", "{|... }ERROR: a cycle exists in the {dag|DAG}{}"),
    *says(
        "dag_locked",
        "23.9",
        "Aborting because it looks like another instance of DAGMan is currently running on this DAG; if that is not the"
        " case, delete the lock file ({lock_file=flow.dag.lock}){}",
    ),
    *says("dag_locked", "8.8", "Duplicate DAGMan PID {other_pid=31} is alive; this DAGMan should abort."),
    Rule(
        "dag_file_error",
        [
            optional(either("ERROR:", "Warning:")),
            field("path", r"(?=\S*(?:dag|DAG|rescue))\S+"),
            _LINE,
            optional("ERROR:"),
            text("error"),
        ],
        "23.9",
        "ERROR: flow.dag (line 2): Unknown Job fit",
    ),
    Rule(
        "dag_not_parsed",
        ["Failed to parse", either("dag file", "save file", field("dag_file", r"\S*\.(?:dag|rescue)\S*|\S*dag"))],
        "23.9",
        "Failed to parse flow.dag",
    ),
    *says("warning_made_fatal", "23.9", "ERROR: Warning is fatal error because of DAGMAN_USE_STRICT setting"),
    *says(
        "node_log_unreadable",
        "23.9",
        "ERROR: repeated (3) {failures to read job log|unknown log errors}; quitting...",
        "DAGMan exiting due to error in log file",
        "ERROR: aborting DAG because of bad event ({BAD EVENT: job executing})",
    ),
    Rule(
        "node_log_on_nfs",
        [either("Error:", "ERROR:"), "log file", token("node_log"), optional("is"), "on NFS", REST],
        "8.4",
        "Error: log file /nfs/alice/flow.dag.nodes.log on NFS",
    ),
    *says("node_job_lost", "23.9", "ERROR: DAGMan lost track of node {node=fit} (ClusterId={cluster=2}){}"),
    *says("bad_event", "8.8", "BAD EVENT: {error=job (2.0.0) executing, submit count < 1 (0)}"),
]

RULES = written_by("dagman", *_SUBMISSION, *_NODES, *_REPORT, *_DAG)
