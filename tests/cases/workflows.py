"""Scenarios for record.py with DAGs, and with jobs of the local and scheduler universes."""

import re
import time

from at_sites import Case, never_says, says
from capture import finding, scenario, until, verdict
from pool import PARTITIONABLE, Host
from sites import Site

QUICK = "DAGMAN_MAX_SUBMIT_ATTEMPTS = 2\nDAGMAN_USER_LOG_SCAN_INTERVAL = 2\n"


def write_job(pool: Site, name: str, program: str, more: str = "") -> None:
    common = "transfer_executable = false\nshould_transfer_files = yes\nrequest_memory = 64"
    pool.write("ap1", f"home/{name}.sub", f"executable = {program}\n{common}\n{more}\nqueue\n")


def submit_dag(pool: Site, name: str, text: str | None = None) -> list[str]:
    if text:
        pool.write("ap1", f"home/{name}", text)
    said = pool.run("ap1", f"condor_submit_dag {name}", "alice")
    return [re.findall(r"cluster (\d+)", said)[0] + ".0"]


@scenario(Host("ep1", PARTITIONABLE), config=QUICK)
def dag_nodes_fail(pool: Site) -> Case:
    """A DAG's nodes fail in a PRE script, a POST script, a sub-DAG and a submit file. In another, a job is held."""
    write_job(pool, "good", "/bin/true")
    write_job(pool, "bad", "/bin/false")
    write_job(pool, "lost", "/bin/true", "initialdir = /nowhere")
    write_job(pool, "held", "/bin/true", "transfer_input_files = absent.dat")
    pool.write("ap1", "home/inner.dag", "JOB fit bad.sub\nRETRY fit 1\n")
    nodes = "JOB fetch good.sub\nJOB check good.sub\nJOB plot lost.sub\nSUBDAG EXTERNAL part inner.dag\n"
    outer = submit_dag(pool, "outer.dag", nodes + "SCRIPT PRE fetch /bin/false\nSCRIPT POST check /bin/false\n")
    until(pool, outer)
    stalled = submit_dag(pool, "stalled.dag", "JOB fit held.sub\nJOB plot good.sub\nPARENT fit CHILD plot\n")
    held = [f"{int(float(stalled[0])) + 1}.0"]
    until(pool, held, "012")
    time.sleep(6)
    return Case(
        verdict(outer, "dag_failed") + verdict(stalled, "ok") + verdict(held, "job_held") + finding("dag_failed"),
        says(outer, r"(?=.*PRE script of node fetch)(?=.*POST script of node check)(?=.*/nowhere)(?=.*inner\.dag)")
        + says(outer, r"outer\.dag\.rescue001")
        + says(stalled, r"node fit.*absent\.dat")
        + says(held, r"node fit of stalled\.dag"),
    )


@scenario(Host("ep1", PARTITIONABLE), config=QUICK)
def dag_rescued(pool: Site) -> Case:
    """A DAG fails, is repaired, and succeeds from its rescue file. A local and a scheduler universe job run too."""
    write_job(pool, "good", "/bin/true")
    write_job(pool, "fit", "/bin/false")
    first = submit_dag(pool, "flow.dag", "JOB fetch good.sub\nJOB fit fit.sub\nPARENT fetch CHILD fit\n")
    others = pool.submit("universe = local") + pool.submit("universe = scheduler")
    until(pool, first + others)
    write_job(pool, "fit", "/bin/true")
    second = submit_dag(pool, "flow.dag")
    until(pool, second)
    return Case(
        verdict(first, "dag_failed") + verdict(second + others, "ok"),
        says(first, rf"node fit.*submitted again.*{second[0]}") + says(second, "succeeded") + never_says("failed:"),
        quiet=True,
    )
