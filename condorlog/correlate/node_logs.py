"""A DAG's nodes.log shows how each node's latest try ended, though not whether DAGMan will try again."""

from collections.abc import Iterator

from condorlog.align import Stream
from condorlog.correlate.dags import Dag, Node
from condorlog.events import Log
from condorlog.model.identifiers import cluster_of
from condorlog_parsers.dag_names import dag_of_file

_KINDS = {"submitted", "job_terminated", "being_removed", "post_script_ended"}


def dags_in_node_logs(streams: list[Stream], told: list[Dag]) -> Iterator[Dag]:
    """Those whose dagman.out is missing. Other event logs mix DAGs, or lack the POST scripts that decide."""
    known = {(job, one.node.name) for dag in told for job, one in dag.jobs.items()}
    for stream in streams:
        for log in (log for log in stream.logs if dag_of_file(log.file) or "post_script_ended" in log.kinds):
            jobs = set(log.distinct({"submitted", "post_script_ended"}, "job_id", "dag_node"))
            is_beside_its_log = any(dag.name and log.file == _node_log_of(dag) for dag in told)
            if any(node for _, node in jobs) and known.isdisjoint(jobs) and not is_beside_its_log:
                yield _walk(stream, log)


def _node_log_of(dag: Dag) -> str:
    folder, slash, _ = dag.first.log.file.rpartition("/")
    return f"{folder}{slash}{dag.name}.nodes.log"


def _walk(stream: Stream, log: Log) -> Dag:
    dag = Dag(stream, log.event(0), log.event(len(log) - 1), name=dag_of_file(log.file))
    node_of: dict[str | None, Node] = {}
    for event in log.events(_KINDS):
        job, name = event.get("job_id"), event.get("dag_node")
        node = dag.nodes.setdefault(name, Node(name)) if name else node_of.get(job)
        if node is None:
            continue
        if event.kind == "submitted":
            if not node.jobs or cluster_of(node.jobs[0]) != cluster_of(job):
                node.jobs, node.trouble = [], []
            node_of[job] = node
            node.jobs += filter(None, [job])
        elif event.number("status") or (event.kind == "being_removed" and "with_its_dag" not in event.phrases):
            node.trouble.append(event)
        elif event.kind == "post_script_ended":
            node.trouble = []
    return dag
