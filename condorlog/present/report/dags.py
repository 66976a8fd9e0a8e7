"""Each DAG with the nodes that are not done, as the templates take it."""

from collections.abc import Iterator
from typing import NamedTuple

from condorlog.basics.words import capitalised, sentence
from condorlog.diagnose import Diagnosis, Job, Pool
from condorlog.diagnose.case import Case
from condorlog.diagnose.jobs.dags import open_jobs, progress
from condorlog.diagnose.results import DagState, JudgedDag
from condorlog.present.report.findings import fate

_STATES = {
    DagState.running: "still runs when its log ends",
    DagState.succeeded: "succeeded",
    DagState.failed: "failed",
    DagState.removed: "was removed",
    DagState.stopped: "was stopped",
    DagState.crashed: "stopped when DAGMan crashed",
}


class NodeRow(NamedTuple):
    name: str
    job: Job | None
    fate: str


class DagRows(NamedTuple):
    title: str
    progress: str
    nodes: list[NodeRow]


def dag_rows(diagnosis: Diagnosis) -> list[DagRows]:
    """Those with nodes to show come first. Under a filter, a DAG is kept with its own job or a node's."""
    pool, kept = diagnosis.pool, {job.id for job in diagnosis.jobs.unusual}
    chosen = (
        judged
        for judged in pool.dags
        if len(diagnosis.jobs) == len(pool.jobs)
        or any((judged.schedd, job) in kept for job in (judged.dag.job_id, *judged.dag.jobs))
    )
    rows = [DagRows(_title(one), " ".join(progress(pool, one)), list(_nodes(pool, one))) for one in chosen]
    return sorted(rows, key=lambda row: not row.nodes)


def _title(judged: JudgedDag) -> str:
    dag = judged.dag
    name = " ".join(filter(None, [dag.name or "A DAG", dag.job_id and f"(job {dag.job_id})"]))
    return name if dag.has_only_its_node_log else f"{name} {_STATES[judged.state]}"


def _nodes(pool: Pool, judged: JudgedDag) -> Iterator[NodeRow]:
    if judged.successor:
        return
    for obstacle in judged.obstacles:
        if node := obstacle.node and judged.dag.nodes.get(obstacle.node):
            job = pool.jobs.get((judged.schedd, node.jobs[-1])) if node.jobs else None
            why = capitalised(Case(pool, obstacle.cause, obstacle.clues).says or "it failed")
            yield NodeRow(node.name or "?", job, " ".join(filter(None, [sentence(why), obstacle.remark])))
    for job in open_jobs(pool, judged):
        yield NodeRow(job.node or "?", job, f"{fate(pool, job)}.")
