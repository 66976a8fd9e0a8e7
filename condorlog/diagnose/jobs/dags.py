"""How far a DAG has come, and the nodes that it waits for."""

from collections.abc import Iterator

from condorlog.basics.words import agreeing, counted, listed
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import DagState, Job, JudgedDag

_ORDER = ("held", "waiting", "removed", "running")
_WORDS = {"held": "on hold", "waiting": "idle", "running": "running"}


def open_jobs(pool: Pool, judged: JudgedDag) -> list[Job]:
    """The jobs that the DAG waits for, or that it removed as it ended. The worst off come first."""
    dag = judged.dag
    keys = ((judged.schedd, job) for node in dag.nodes.values() if not node.trouble for job in node.jobs)
    jobs = filter(None, map(pool.jobs.get, keys))
    unfinished = (job for job in jobs if job.state != "finished" and judged.state is not DagState.succeeded)
    return sorted(unfinished, key=lambda job: _ORDER.index(job.state))


def awaited(pool: Pool, judged: JudgedDag) -> str | None:
    """Such as `node fit (job 3.0 is idle)`."""
    jobs = {job.node: job for job in reversed(open_jobs(pool, judged)) if job.state in _WORDS}
    names = [f"{name} (job {job.job_id}{_doing(job)})" for name, job in reversed(jobs.items())]
    names += [f"{name} (its script is running)" for name, node in judged.dag.nodes.items() if node.script]
    return f"{agreeing(len(names), 'node', 'nodes')} {listed(names, 3)}" if names else None


def _doing(job: Job) -> str:
    return "" if job.has_gone_quiet and job.cause == "unknown" else f" is {_WORDS[job.state]}"


def progress(pool: Pool, judged: JudgedDag) -> Iterator[str]:
    dag = judged.dag
    if (n_nodes := dag.said("dag_size", "n_nodes")) and (table := dag.latest.get("dag_progress")):
        n_done, n_failed, n_futile = (table.number(name) or 0 for name in ("n_done", "n_failed", "n_futile"))
        parts = [
            f"{n_done or 'none'} {agreeing(n_done or 1, 'is', 'are')} done",
            *[f"{n_failed:,} failed"] * bool(n_failed),
        ]
        parts += [f"{n_futile:,} cannot run because of that"] * bool(n_futile)
        yield f"Of its {counted(int(n_nodes), 'node')}, {listed(parts)}."
    if judged.state is DagState.running and not judged.successor and (nodes := awaited(pool, judged)):
        yield f"When its log ends, at {pool.when(dag.last.time)}, it waits for {nodes}."
    if rescue_file := dag.said("rescue_written", "rescue_file"):
        yield f"It wrote the rescue file {rescue_file}."
    if later := judged.successor:
        as_job = f", as job {later.job_id}" if later.job_id else ""
        yield f"It was submitted again at {pool.when(later.first.time)}{as_job}."


def dag_predicate(pool: Pool, job: Job) -> str:
    """What follows the name of a DAG's own job."""
    judged = pool.dag_of[job.id]
    if job.cause == "dag_failed":
        what = "cannot finish" if job.state == "running" else "failed"
        return f"{what}{', since DAGMan crashed' * (job.reason == 'dagman_crashed')}: {job.detail}"
    if job.state == "running":
        nodes = awaited(pool, judged)
        return f"is running, and waits for {nodes}" if nodes else "has not ended when its log ends"
    endings = {DagState.succeeded: "succeeded", DagState.removed: "was removed", DagState.stopped: "was stopped"}
    return endings.get(judged.state, "has ended, and its log does not show how")
