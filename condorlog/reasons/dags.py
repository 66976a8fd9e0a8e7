"""A DAG has failed, or does not go on. The clue `dag` has the names of the DAG, the node and their files."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, LAST, Reason

_BANNER = "** condor_scheduniv_exec.1.0 (CONDOR_DAGMAN) STARTING UP"
_SUBMITTING = "Submitting node fit from file fit.sub using direct job submission"
_SUBMITTED = _SUBMITTING, "assigned HTCondor ID (2.0.0)"
_EXIT_1 = "Node fit job proc (2.0.0) failed with status 1."

_NOT_SUBMITTED = said("submit_failed", "submit_given_up")
_JOB_FAILED = said("node_job_failed", "node_job_killed", "node_job_removed")
_HOW = "[exited with status {exit_code}][died on signal {signal}]"
_TEST_SUBMIT_FILE = Step(
    "Correct the submit file of {the_node}. A dry run tests it, though without the DAG's VARS.",
    c.Command("condor_submit -dry-run /dev/null {submit_file}"),
)
_READ_OUTPUT = Step(
    "Read the error and output files of {the_node}, and fix what made it fail. This shows where they are.",
    c.Command("condor_history {name} {node_job} -limit 1 -af:l Iwd Err Out", "schedd"),
)
_WHY_REMOVED = c.Command("condor_history {name} {node_job} -limit 1 -af RemoveReason", "schedd")


def _dag(*lines: str) -> s.Sample:
    return s.log("flow.dag.dagman.out", _BANNER, "DAG Input file is flow.dag", *lines)


def _failed(*lines: str) -> s.Sample:
    exiting = "**** condor_scheduniv_exec.1.0 (condor_DAGMAN) pid 31 EXITING WITH STATUS 1"
    return _dag(*lines, "Aborting DAG...", "Writing Rescue DAG to flow.dag.rescue001...", exiting)


def _event(name: str) -> str:
    return f"Event: ULOG_{name} for HTCondor Node fit (2.0.0) {{03/07/26 10:00:00}}"


def _refused(error: str) -> s.Sample:
    return _failed(_SUBMITTING, error, "Job submit failed after 6 tries.")


def _throttled(limit: str) -> s.Sample:
    return _dag(*_SUBMITTED, _event("EXECUTE"), "0 0 1 0 2 0 0 0", f"Note: 2 total job deferrals because of {limit}")


_SUBMISSION = [
    Reason("submit_file_missing", "dag_failed", OWNER, priority=FIRST,
        when=_NOT_SUBMITTED & said("no_submit_file"),
        says="the submit file[ {submit_file}] of {the_node} cannot be opened",
        steps=[Step("Create the submit file, or correct its name on the JOB line of {the_node}. It is relative to the folder "
                    "that the DAG was submitted from, or to the node's DIR.")],
        sample=_refused("could not open submit file : fit.sub - can't open file")),
    Reason("node_lacks_proxy", "dag_failed", OWNER, priority=FIRST,
        when=_NOT_SUBMITTED & said("no_proxy"),
        says="{the_node} cannot be submitted without a valid X.509 proxy[: {why}]",
        steps=[Step("Make a new proxy that lasts as long as the DAG, or take x509userproxy out of the submit file.")],
        sample=_refused('submit error: Can\'t open "/tmp/x509up_u550" with flags 00 (No such file or directory)')),
    Reason("dagman_cannot_reach_schedd", "dag_failed", ADMIN, priority=FIRST,
        when=_NOT_SUBMITTED & said("schedd_not_reached"),
        says="DAGMan cannot connect to the schedd to submit {the_node}[: {why}]",
        steps=[Step("See whether the schedd answers you now:", c.TOTALS, who=OWNER),
               Step("Look in the SchedLog for a restart, an overload or a failed authentication at that time.")],
        sample=_refused("ERROR: Failed to connect to local queue manager: SECMAN:2007:Failed to end classad message.")),
    Reason("node_over_queue_limit", "dag_failed", OWNER, priority=FIRST,
        when=_NOT_SUBMITTED & said("queue_limit_met"),
        says="the schedd refuses the job of {the_node} because of its limit {setting}",
        steps=[Step("Keep fewer jobs in the queue at once: give condor_submit_dag the option -maxjobs, or queue fewer "
                    "jobs in each node. This shows the limit:", c.settings("schedd", "{setting}"))],
        sample=_refused("submit error: Number of submitted jobs would exceed MAX_JOBS_PER_OWNER")),
    Reason("node_not_submitted", "dag_failed", OWNER, priority=FIRST,
        when=_NOT_SUBMITTED,
        says="{the_node} cannot be submitted[ from {submit_file}][: {why}]",
        steps=[Step("The error stands in the dagman.out, above the node's first `Job submit try` line.",
                    only_if=~said("submit_error")), _TEST_SUBMIT_FILE],
        sample=_refused("ERROR: on Line 1 of submit file: no QUEUE statement")),
]  # fmt: skip

_NODES = [
    Reason("script_not_started", "dag_failed", OWNER,
        when=said("script_not_started") & ~_JOB_FAILED,
        says="the {script} script of {the_node} cannot be started",
        steps=[Step("Check that the {script} script of {the_node} exists, is executable and begins with a #! line. "
                    "DAGMan does not search the PATH for it.")],
        sample=_failed("Error: Failed to execute PRE for Node fit", "PRE Script of Job fit failed with status 1")),
    Reason("pre_script_failed", "dag_failed", OWNER,
        when=said("pre_script_failed"),
        says=f"the PRE script of {{the_node}} {_HOW}, so its job was not submitted",
        more="[The script is `{pre_script}`.]",
        steps=[Step("Run the PRE script of {the_node} by hand, in the node's folder, to see its error. DAGMan discards "
                    "what it prints.")],
        sample=_failed("PRE Script of Job fit failed with status 1")),
    Reason("sub_dag_failed", "dag_failed", OWNER,
        when=said("node_job_failed") & said("sub_dag"),
        says="{the_node} runs the sub-DAG {sub_dag}, which failed",
        steps=[Step("Add {sub_dag}.dagman.out, which says why, and run condorlog again.", only_if=said("sub_dag", is_read="no"))],
        sample=_failed("Submitting node fit from file inner.dag.condor.sub using direct job submission", _EXIT_1)),
    Reason("node_job_failed", "dag_failed", OWNER,
        when=said("node_job_failed"),
        says="the job of {the_node} exited with status {exit_code}",
        more="The status is that of the job's own program.",
        steps=[_READ_OUTPUT],
        sample=_failed(*_SUBMITTED, _EXIT_1)),
    Reason("node_job_killed", "dag_failed", OWNER,
        when=said("node_job_killed"),
        says="the job of {the_node} died on signal {signal}",
        steps=[Step("Signal 9 often means that it ran out of memory. Compare its use with its request.",
                    c.Command("condor_history {name} {node_job} -limit 1 -af:l MemoryUsage RequestMemory", "schedd"),
                    only_if=said("node_job_killed", signal=9)), _READ_OUTPUT],
        sample=_failed(*_SUBMITTED, "Node fit job proc (2.0.0) failed with signal 11.")),
    Reason("node_job_removed", "dag_failed", OWNER,
        when=said("node_job_removed"),
        says="the job of {the_node} was removed[ after a hold: {hold}]",
        steps=[Step("Fix the reason for the hold.", only_if=said("node_job_was_held")),
               Step("See who or what removed the job.", _WHY_REMOVED)],
        sample=_failed(*_SUBMITTED, _event("JOB_ABORTED"))),
    Reason("post_script_failed", "dag_failed", OWNER,
        when=said("post_script_failed"),
        says=f"the POST script of {{the_node}} {_HOW}",
        more="A POST script decides whether its node succeeds, whatever the job did.[ The script is `{post_script}`.]",
        steps=[Step("Run the POST script of {the_node} by hand, in the node's folder, to see its error. If it checks "
                    "the job's results, read the job's output too.")],
        sample=_failed(*_SUBMITTED, "POST Script of node fit failed with status 1")),
    Reason("node_failed", "dag_failed", OWNER, priority=LAST,
        when=said("failed_node"),
        says="{the_node} failed, and these lines do not say why",
        steps=[Step("Run condorlog on the whole dagman.out.")],
        sample=_failed("Of 3 nodes total:", "1 0 0 0 0 1 1 0")),
]  # fmt: skip

_WHOLE = [
    Reason("dag_file_invalid", "dag_failed", OWNER,
        when=said("dag_not_parsed", "dag_file_error"),
        says="DAGMan cannot parse it[: {why}]",
        more="No node was run.",
        steps=[Step("Correct the file."),
               Step("That is only a warning, which DAGMAN_USE_STRICT makes fatal.", only_if=said("warning_made_fatal"))],
        sample=_failed("ERROR: flow.dag (line 2): Unknown Job fit", "Failed to parse flow.dag")),
    Reason("dag_warning_fatal", "dag_failed", OWNER,
        when=said("warning_made_fatal"),
        says="DAGMAN_USE_STRICT makes a warning fatal[: {why}]",
        steps=[Step("Fix what the warning names. If it is harmless, set DAGMAN_USE_STRICT = 0 in a file that a CONFIG "
                    "line of the DAG names.")],
        sample=_failed("Warning: default node log file /tmp/flow.dag.nodes.log is in /tmp",
                       "ERROR: Warning is fatal error because of DAGMAN_USE_STRICT setting")),
    Reason("dag_has_cycle", "dag_failed", OWNER,
        when=said("dag_cycle"),
        says="its PARENT and CHILD lines form a cycle",
        more="[The cycle is among the nodes that never ran: {unrun}.]",
        steps=[Step("Take out the dependency that makes a node wait for itself.")],
        sample=_failed("... ERROR: a cycle exists in the dag, please check input")),
    Reason("dag_locked", "dag_failed", OWNER,
        when=said("dag_locked"),
        says="its lock file[ {lock_file}] shows that another DAGMan is running it",
        steps=[Step("Look for the other one in the queue, and let it finish.", c.DAGS),
               Step("Only if there is none, on any submit host, delete the lock file. Two DAGMans on one DAG spoil each "
                    "other's work.")],
        sample=_failed("Duplicate DAGMan PID 31 is alive; this DAGMan should abort.")),
    Reason("dag_aborted", "dag_failed", OWNER,
        when=said("dag_aborted"),
        says="the {part} of {the_node} returned the value[ {exit_code}] that ABORT-DAG-ON names",
        more="That ends the whole DAG at once, and removes its other jobs.",
        steps=[Step("Read the output of that {part}, and fix what made it return this value.")],
        sample=_failed(*_SUBMITTED, _EXIT_1, "Aborting DAG because we got the ABORT exit value from a job")),
    Reason("node_log_on_nfs", "dag_failed", OWNER,
        when=said("node_log_on_nfs"),
        says="its log {node_log} is on NFS, which DAGMAN_LOG_ON_NFS_IS_ERROR forbids",
        steps=[Step("Move the DAG to a local disk of the submit host. Or set DAGMAN_LOG_ON_NFS_IS_ERROR = False in a file "
                    "that a CONFIG line of the DAG names, at the risk that DAGMan misses events and hangs.")],
        sample=_failed("Error: log file /nfs/alice/flow.dag.nodes.log on NFS")),
    Reason("node_log_unreadable", "dag_failed", OWNER,
        when=said("node_log_unreadable"),
        says="DAGMan cannot rely on its nodes.log[: {why}]",
        steps=[Step("Check that its disk is not full, and that nothing else writes to that file or deletes it. If it is "
                    "on a network file system, run the DAG from a local folder.")],
        sample=_failed("ERROR: failure to read job log", "ERROR: repeated (3) failures to read job log; quitting...")),
    Reason("node_job_lost", "dag_failed", OWNER,
        when=said("node_job_lost"),
        says="DAGMan lost track of node {node}: it does not find job {cluster} among its own in the queue",
        steps=[Step("If that job is still in the queue, another DAGMan may be running this DAG. Let that one finish.",
                    c.DAGS)],
        sample=_failed("ERROR: DAGMan lost track of node fit (ClusterId=2). Please resubmit DAG from produced rescue file.")),
    Reason("dagman_gave_up", "dag_failed", OWNER, priority=LAST,
        when=said("dagman_gave_up"),
        says="DAGMan gave up[ with status {exit_code}][: {why}]",
        steps=[Step("Read the lines before its exit in the dagman.out, and the file {dag}.lib.err beside it.")],
        sample=_failed("ERROR: Can't read DAGMan config file: flow.config")),
    Reason("dagman_crashed", "daemon_crashed dag_failed", OWNER, priority=FIRST,
        when=said("dagman_crashed"),
        says="{last_words}",
        more="[Just before, it met an event that it did not expect: {bad_event}.]",
        steps=[Step("Such events come from a node whose jobs are not one cluster, from macros such as $(Cluster) in a "
                    "node's name, or from two DAGs that share a nodes.log. Check for those.", only_if=said("bad_event")),
               Step("The schedd starts DAGMan again after most crashes, and the DAG goes on. See whether it is in the queue:",
                    c.DAGS),
               Step("If it is not, submit it again from its folder. It skips the nodes that are done.", c.SUBMIT_DAG,
                    only_if=said("dag", state="crashed")),
               Step("If it crashes again, report that as a bug, with the dagman.out.")],
        sample=_dag('ERROR "Assertion ERROR on (node)" at line 4261 in file dag.cpp')),
]  # fmt: skip

_ON_PURPOSE = [
    Reason("dag_removed", "dag_failed", OWNER, worst=Severity.note,
        when=said("dag_removed"),
        says="it was removed from the queue, as by condor_rm",
        steps=[Step("If you did not remove it, see who or what did:", c.REMOVE_REASON)],
        sample=_failed("Received SIGUSR1")),
    Reason("dag_halted", "dag_failed", OWNER, worst=Severity.warning,
        when=said("dag_halted"),
        says="it was halted[ by the file {halt_file}]",
        more="A halted DAG submits no more nodes, and exits when its jobs have ended.",
        steps=[Step("To let it go on, delete its .halt file. In releases that have `htcondor dag resume`, run that too.",
                    only_if=said("dag", state="running"))],
        sample=_dag("DAG is halted because halt file flow.dag.halt exists")),
    Reason("dagman_stopped", "dag_failed", OWNER, worst=Severity.warning,
        when=said("dagman_stopped"),
        says="DAGMan was told to stop, as by condor_hold or a shutdown of the schedd",
        more="Its jobs run on, but no further node is submitted until it starts again.",
        steps=[Step("It starts again with the schedd. If its job is on hold, read why, and release it.", c.SHOW_HOLD, c.RELEASE)],
        sample=_dag("Got SIGTERM. Performing graceful shutdown.")),
    Reason("node_jobs_held", "dag_failed", OWNER, worst=Severity.warning,
        when=said("unnamed_holds"),
        says="{held_jobs} on hold, and these lines do not say which or why",
        steps=[Step("Run condorlog on the whole dagman.out, or on the output of this:", c.Command("condor_q {name} -hold", "schedd"))],
        sample=_dag("2 job proc(s) currently held")),
    Reason("node_pending", "dag_failed", OWNER, worst=Severity.note,
        when=said("node_pending"),
        says="it waits for job {cluster} of node {node}, and these lines do not show whether that has started",
        steps=[Step("See whether that job is idle, held or running, and why:",
                    c.Command("condor_q {name} {cluster} -better-analyze", "schedd")),
               Step("If it has left the queue, DAGMan has missed its end. Check that the nodes.log could be written.")],
        sample=_dag("Pending DAG nodes:", "Node fit, HTCondor ID 2, status STATUS_SUBMITTED")),
    Reason("dag_throttled", "dag_failed", OWNER, worst=Severity.note,
        when=said("nodes_deferred", throttle=("MaxJobs", "MaxIdle")),
        says="its limit {throttle} = {limit} holds back {ready_nodes}",
        steps=[Step("Wait: it submits more as its jobs start or end. Or raise the limit, which takes up to five minutes "
                    "to act:", c.edit_job("DAGMan_{throttle}", "<NUMBER>"))],
        sample=_throttled("-MaxJobs limit (1)")),
    Reason("dag_category_throttled", "dag_failed", OWNER, worst=Severity.note,
        when=said("nodes_deferred"),
        says="the MAXJOBS of a category holds back {ready_nodes}",
        steps=[Step("Wait: it submits more as that category's jobs end. For the next run, raise MAXJOBS in the DAG's file.")],
        sample=_throttled("node category throttles")),
]  # fmt: skip

_NODE_JOBS = [
    Reason("node_job_idle", "unknown", OWNER,
        when=said("only_dagman_saw"),
        says="DAGMan's log does not say why",
        steps=[Step("Ask the schedd why. Save the output beside the logs, and run condorlog again:", c.ANALYZE)],
        sample=_dag(*_SUBMITTED, _event("SUBMIT"))),
    Reason("node_job_in_grid", "unknown", OWNER,
        when=said("only_dagman_saw") & said("in_grid"),
        says="it was handed to a grid resource, so matchmaking does not apply, and the GridmanagerLog does",
        steps=[Step("See its state there. For more, ask an administrator for your GridmanagerLog.",
                    c.job_attributes("GridResource", "GridJobStatus"))],
        sample=_dag(*_SUBMITTED, _event("GRID_SUBMIT"))),
    Reason("node_job_interrupted", "evicted shadow_exception", OWNER,
        when=said("only_dagman_saw"),
        says="DAGMan's log does not say where or why",
        steps=[Step("Add the DAG's nodes.log, which names the machine and the reason, and run condorlog again.")],
        sample=_dag(*_SUBMITTED, _event("EXECUTE"), _event("SHADOW_EXCEPTION"))),
]  # fmt: skip

REASONS = [*_SUBMISSION, *_NODES, *_WHOLE, *_ON_PURPOSE, *_NODE_JOBS]
