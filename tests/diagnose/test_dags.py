"""DAGs and the local universes: from recordings, and from excerpts in the shapes that people post."""

import random

import pytest

from condorlog.basics.errors import InputError
from condorlog_parsers.catalog import RULES
from pools import files_of, load, log, recorded, rows, written

START = "0 ** condor_scheduniv_exec.1.0 (CONDOR_DAGMAN) STARTING UP\n0 DAG Input file is flow.dag\n"
TABLE = "1 Of 3 nodes total:\n1     0       0        1       0       2          0        0        0\n"
FIT = "1 Submitting HTCondor Node fit job(s)...\n1 \tassigned HTCondor ID (2.0.0)\n"
FAILS = "9 Node fit job proc (2.0.0) failed with status 3.\n"


def event(second, name, job="2.0", node="fit"):
    return f"{second} Event: ULOG_{name} for HTCondor Node {node} ({job}.0) {{03/07/26 10:00:00}}\n"


def exits(status, job="1.0"):
    return f"20 **** condor_scheduniv_exec.{job} (condor_DAGMAN) pid 31 EXITING WITH STATUS {status}\n"


def dag(*parts):
    return load({"flow.dag.dagman.out": log("".join(parts))})


def found(logs):
    return rows(logs.findings, "severity", "reason")


def said(logs, job=None):
    return " ".join((str(logs.explain(job)) if job else repr(logs)).split())


def test_a_running_dag_is_no_fault():
    logs = dag(START, FIT, TABLE, event(5, "EXECUTE"))
    assert found(logs) == []
    assert said(logs).startswith("No fault shows. Job 1.0 (DAG flow.dag) is running, and waits for node fit")
    assert rows(logs.jobs, "job_id", "state", "dag", "node", "node_of") == [
        ("1.0", "running", "flow.dag", None, None),
        ("2.0", "running", None, "fit", "flow.dag"),
    ]


def test_an_excerpt_cannot_show_that_there_is_no_fault():
    assert "No fault" not in said(dag(event(5, "EXECUTE")))


def test_a_post_script_has_the_last_word():
    post = START, FIT, event(9, "JOB_TERMINATED"), FAILS, "9 Running POST script of Node fit...\n"
    assert found(dag(*post)) == []
    assert found(dag(*post, "12 POST Script of node fit completed successfully.\n")) == []
    assert found(dag(*post, "12 POST Script of node fit failed with status 1\n")) == [("error", "node_job_failed")]


def test_a_node_fails_only_when_its_retries_are_used_up():
    retried = START, FIT, event(9, "JOB_TERMINATED"), FAILS, "9 Retrying node fit (retry #1 of 1)...\n"
    assert found(dag(*retried)) == [("note", "node_job_failed")]
    logs = dag(*retried, event(15, "JOB_TERMINATED", "3.0"), FAILS.replace("2.0", "3.0").replace("9 ", "15 "))
    assert found(logs) == [("error", "node_job_failed")]
    assert "It failed 2 times, and its retries are used up" in said(logs)
    assert "Its node failed: the job of node fit exited with status 3" in said(logs, "3.0")


def test_the_jobs_that_dagman_removes_after_a_failure_are_not_its_reason():
    logs = dag(START, FIT, event(2, "SUBMIT", "2.1"), FAILS, event(12, "JOB_ABORTED", "2.1"))
    assert rows(logs.findings.query("cause == 'dag_failed'"), "reason") == [("node_job_failed",)]


@pytest.mark.parametrize(
    ("error", "reason", "words"),
    [
        ("Job proc (2.0.0) failed with status 7 (after 2 node retries)", "node_job_failed", "failed 3 times"),
        ("Job proc (2.0.0) failed with signal 9", "node_job_killed", "RequestMemory"),
        ("Job exited with status 147 and POST Script failed with status 2", "node_job_failed", "status 147"),
        ("Job failed due to DAGMAN error 0 and POST Script died on signal 11", "post_script_failed", "signal 11"),
        ("Job failed due to DAGMAN error -1001 and POST Script failed with status 1", "node_not_submitted", "above"),
        ("PRE Script failed with status 9", "pre_script_failed", "status 9"),
        ("Condor reported ULOG_JOB_ABORTED event for job proc (2.0.0)", "node_job_removed", "RemoveReason"),
    ],
)
def test_the_last_report_alone_gives_the_reason(error, reason, words):
    logs = dag(f"0       Node Name: fit\n0     Node Status: STATUS_ERROR\n0           Error: {error}\n")
    assert found(logs) == [("error", reason)]
    assert "node fit" in said(logs)
    assert words in said(logs)


def test_the_error_of_an_old_condor_submit_is_joined_from_its_lines():
    logs = dag(
        "0 submitting: condor_submit -a dag_node_name' '=' 'fit -a +DAGManJobId' '=' '1 fit.sub\n",
        "0 From submit: Submitting job(s)\n0 From submit: ERROR: you asked for one thing, \n0 From submit: and its opposite.\n",
        "0 failed while reading from pipe.\n0 ERROR: submit attempt failed\n",
    )
    assert "node fit cannot be submitted: you asked for one thing, and its opposite" in said(logs)


def test_a_submit_that_works_at_the_second_try_is_no_fault():
    refused = "1 Submitting HTCondor Node fit job(s)...\n1 Job submit try 1/6 failed, will try again in >= 1 second.\n"
    assert found(dag(START, refused, FIT, event(5, "EXECUTE"))) == []


def test_nodes_that_fail_alike_make_one_finding():
    logs = dag(START, *(f"9 Node n{n} job proc ({n + 2}.0.0) failed with status 1.\n" for n in range(30)))
    assert found(logs) == [("error", "node_job_failed")]
    assert "29 more nodes failed like it" in said(logs)


def test_a_throttle_counts_only_while_it_defers_nodes():
    note = "1 Note: 2 total job deferrals because of -MaxJobs limit (1)\n"
    running = START, FIT, event(1, "EXECUTE"), TABLE, note
    assert found(dag(*running)) == [("note", "dag_throttled")]
    assert found(dag(*running, TABLE, note)) == []


def test_a_held_node_gets_the_catalogues_reason():
    hold = "5   Hold reason: Failed to execute '/home/a/run': (errno=13: 'Permission denied')\n"
    logs = dag(START, FIT, event(5, "JOB_HELD"), hold)
    assert found(logs) == [("error", "program_not_executable")]
    assert "chmod +x" in said(logs, "1.0")


def test_a_restart_is_the_same_dag():
    stopped = "10 Got SIGTERM. Performing graceful shutdown.\n", exits(3)
    running = START, FIT, event(5, "EXECUTE")
    assert found(dag(*running, *stopped)) == [("warning", "dagman_stopped")]
    again = (
        START.replace("0 **", "30 **").replace("\n0 ", "\n30 "),
        TABLE.replace("1 Of", "30 Of").replace("\n1 ", "\n30 "),
    )
    assert found(dag(*running, *stopped, *again)) == []
    assert found(dag(*running, *again)) == [("warning", "dagman_crashed")]


def test_a_second_dagman_that_meets_the_lock_leaves_the_first_running():
    second = "8 ** condor_scheduniv_exec.7.0 (CONDOR_DAGMAN) STARTING UP\n"
    locked = "8 Duplicate DAGMan PID 31 is alive; this DAGMan should abort.\n"
    logs = dag(START, FIT, second, locked, exits(1, "7.0"), event(25, "EXECUTE"))
    assert rows(logs.jobs, "job_id", "state", "reason") == [
        ("1.0", "running", None),
        ("2.0", "running", None),
        ("7.0", "finished", "dag_locked"),
    ]


def test_a_rescue_run_that_succeeds_ends_the_fault():
    logs = load(files_of("dag_rescued", "dagman.out"))
    assert found(logs) == []
    assert rows(logs.jobs.dropna(subset="dag"), "cause") == [("dag_failed",), ("ok",)]


@pytest.mark.parametrize("is_one_file", [False, True])
def test_dags_that_run_side_by_side_stay_apart(is_one_file):
    files = files_of("dag_nodes_fail", "dagman.out")
    logs = load({"all.txt": b"".join(files.values())} if is_one_file else files)
    assert rows(logs.jobs.dropna(subset="dag"), "dag", "reason", "node_of") == [
        ("outer.dag", "pre_script_failed", None),
        ("inner.dag", "node_job_failed", "outer.dag"),
        ("stalled.dag", None, None),
    ]
    inner = logs.findings[logs.findings["summary"].str.startswith("The DAG inner.dag")]
    assert "-update_submit outer.dag" in inner["advice"].item()


def test_a_job_in_both_of_a_dags_logs_counts_once():
    views = [load(files_of("dag_nodes_fail", names)) for names in ("dagman.out", "dagman.out|nodes.log", ".")]
    jobs, findings = {tuple(rows(one.jobs, "job_id", "node", "cause")) for one in views}, set()
    for one in views:
        findings.add(frozenset(rows(one.findings.query("severity == 'error'"), "cause", "reason")))
    assert len(jobs) == len(findings) == 1


def test_a_nodes_log_alone_names_the_failed_nodes():
    logs = load(files_of("dag_nodes_fail", "outer.dag.nodes.log"))
    assert sorted(rows(logs.findings, "reason", "confidence")) == [
        ("node_job_failed", "likely"),
        ("post_script_failed", "likely"),
    ]
    assert "POST script of node check" in said(logs)


def test_local_and_scheduler_jobs_run_on_the_submit_host():
    attempts = recorded("dag_rescued").attempts
    assert rows(attempts[attempts["job_id"].isin(["2.0", "3.0"])], "machine", "cause", "confidence") == 2 * [
        ("ap1.example.org", "ok", "certain")
    ]


def test_jobs_on_the_submit_host_do_not_show_that_the_pool_works():
    logs = written(SchedLog="0 Successfully created sched universe process\n0 Starting add_shadow_birthdate(1.0)")
    assert rows(logs.jobs, "job_id", "state") == [("1.0", "running")]
    assert "No fault" not in said(logs)
    assert "START_SCHEDULER_UNIVERSE" in said(logs, "2.0")


def test_a_local_job_that_condor_hold_stops_is_not_removed():
    logs = written(
        SchedLog="""
        0 Spawned local starter (pid 24) for job 1.0
        9 Job 1.0 put on hold: via condor_hold (by user alice)
        9 Local starter pid 24 for job 1.0 exited with status 113
        9 Removing job 1.0"""
    )
    assert rows(logs.jobs, "state", "cause") == [("held", "job_held")]


def test_a_grid_job_is_sent_to_the_gridmanagers_log():
    logs = written(GridmanagerLog="0 [31] Found job 5.0 --- inserting")
    assert "grid universe job, so matchmaking does not apply" in said(logs, "5.0")


@pytest.mark.parametrize("seed", range(40))
def test_dagmans_lines_in_any_order_give_jobs_that_can_be_explained(seed):
    own = [rule.example for rule in RULES if rule.daemons == ("dagman",) and not rule.kind.startswith("dagman_")]
    names = ("SUBMIT", "EXECUTE", "JOB_HELD", "JOB_EVICTED", "JOB_ABORTED", "JOB_TERMINATED", "POST_SCRIPT_TERMINATED")
    frames = [START.split("\n")[0], exits(0), exits(1), '0 ERROR "x" at line 1', *(event(0, name) for name in names)]
    choose = random.Random(seed)
    lines = choose.choices(own + 4 * [line.partition(" ")[2].strip() for line in frames], k=choose.randint(1, 40))
    try:
        logs = dag(*(f"{second} {line}\n" for second, line in enumerate(lines)))
    except InputError:
        return
    assert logs.jobs["job_id"].is_unique
    for text in (said(logs), *(said(logs, job) for job in logs.jobs["job_id"])):
        assert "None" not in text
        assert " ? " not in text


def test_a_post_that_quotes_two_dags_keeps_them_apart():
    inner = "5 Submitting Condor Node x job(s)...\n5 From submit: ERROR: No such directory: /data\n" + exits(1, "2.0")
    post = f"My outer.dag.dagman.out says:\n\n{log(FIT + FAILS)}\nand in inner.dag.dagman.out:\n\n{log(inner)}"
    assert sorted(load({"post.txt": post}).findings["summary"]) == [
        "The DAG inner.dag failed: node x cannot be submitted: No such directory: /data",
        "The DAG outer.dag cannot finish: node fit runs the sub-DAG inner.dag, which failed",
    ]


def test_a_rescue_file_is_no_log():
    rescue = "# Rescue DAG file, created after running\n#   the flow.dag DAG file\n# Created 03/07/2026 10:00:20 UTC\n"
    logs = load({"flow.dag.dagman.out": log(START + exits(0)), "flow.dag.rescue001": rescue})
    assert logs.files["daemon"].dropna().tolist() == ["dagman"]
