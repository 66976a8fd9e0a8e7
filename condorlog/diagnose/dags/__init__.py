"""Says of each DAG what keeps it from finishing, and gives its own job and its nodes' jobs their verdicts."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from msgspec.structs import replace

from condorlog.correlate.dags import Dag
from condorlog.diagnose.case import Case
from condorlog.diagnose.dags.node_jobs import with_node
from condorlog.diagnose.dags.obstacles import obstacles_of, state_of
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN, LIKELY, DagState, Job, JobKey, JudgedDag
from condorlog.model.causes import Severity
from condorlog.model.identifiers import is_ip, short_host, sole

_JOB_STATE = {DagState.running: "running", DagState.stopped: "waiting", DagState.removed: "removed"}


def judge_dags(coverage: Coverage, jobs: dict[JobKey, Job]) -> tuple[dict[JobKey, Job], list[JudgedDag]]:
    dags = coverage.correlated.dags
    if not dags:
        return jobs, []
    jobs, schedds = dict(jobs), {schedd for schedd, _ in jobs}.union(coverage.correlated.runs.schedd.distinct())
    schedd_of = {dag: _schedd(dag, jobs, schedds) for dag in dags}
    by_job = {(schedd_of[dag], dag.job_id): dag for dag in dags if dag.job_id}
    parents: dict[Dag, Dag] = {}
    for dag, schedd in schedd_of.items():
        for job_id, told in dag.jobs.items():
            jobs[schedd, job_id] = with_node(coverage, jobs.get((schedd, job_id)) or Job(schedd, job_id), dag, told)
            if (inner := by_job.get((schedd, job_id))) and inner is not dag:
                parents[inner] = dag
    successors = _successors(schedd_of)
    judged = []
    for dag, schedd in schedd_of.items():
        obstacles = obstacles_of(dag, schedd, jobs, by_job, _outermost(dag, parents))
        judged.append(JudgedDag(dag, schedd, state_of(dag), tuple(obstacles), successors.get(dag)))
        jobs |= dict(_failed_node_jobs(coverage, jobs, judged[-1]))
        if dag.job_id:
            key = schedd, dag.job_id
            jobs[key] = _own_job(coverage, jobs.get(key) or Job(*key), judged[-1])
    return jobs, judged


def _schedd(dag: Dag, jobs: dict[JobKey, Job], schedds: set[str | None]) -> str | None:
    """A dagman.out seldom names its host. It is the schedd that has most of its jobs."""
    host = dag.stream.name
    if host and not is_ip(host):
        schedds = {name for name in schedds if not name or is_ip(name) or short_host(name) == short_host(host)}
    own = [*filter(None, [dag.job_id]), *dag.jobs]
    n_shared = {name: sum((name, job) in jobs for job in own) for name in sorted(schedds, key=str)}
    return max(n_shared, key=n_shared.__getitem__) if any(n_shared.values()) else host or sole(schedds)


def _successors(schedd_of: dict[Dag, str | None]) -> dict[Dag, Dag]:
    """For a DAG that was submitted again after its log fell silent, the latest such submission."""
    runs: defaultdict[Hashable, list[Dag]] = defaultdict(list)
    paths = {(dag.stream, dag.name): path for dag in schedd_of if (path := dag.said("node_log_named", "node_log"))}
    for dag, schedd in schedd_of.items():
        if not any(line.kind == "dag_locked" for line in dag.stops):
            place = dag.stream, dag.name
            runs[schedd, dag.said("node_log_named", "node_log") or paths.get(place) or place].append(dag)
    return {dag: latest for *earlier, latest in runs.values() for dag in earlier if dag.last.time <= latest.first.time}


def _outermost(dag: Dag, parents: dict[Dag, Dag]) -> Dag:
    seen = {dag}
    while dag in parents and parents[dag] not in seen:
        seen.add(dag := parents[dag])
    return dag


def _failed_node_jobs(coverage: Coverage, jobs: dict[JobKey, Job], judged: JudgedDag) -> Iterator[tuple[JobKey, Job]]:
    """A job that ran is `ok` whatever its exit status, so its story has to say that its node failed."""
    for obstacle in judged.obstacles:
        case = Case(coverage, obstacle.cause, obstacle.clues)
        if (job := jobs.get((judged.schedd, case.values.get("node_job") or ""))) and job.dag is None:
            yield job.id, replace(job, remarks=(f"Its node failed: {case.says}.", *job.remarks))


def _own_job(coverage: Coverage, job: Job, judged: JudgedDag) -> Job:
    dag = judged.dag
    job = replace(
        job,
        dag=dag.name or "",
        first_seen=min(job.first_seen or dag.first.time, dag.first.time),
        last_seen=max(job.last_seen or 0, dag.last.time),
    )
    if job.state == "held" and judged.state in (DagState.running, DagState.stopped):
        return job
    state = _JOB_STATE.get(judged.state, "finished")
    if judged.state in (DagState.running, DagState.crashed) and job.state in ("finished", "removed"):
        state = job.state  # another log saw its end
    elif judged.successor and state in ("running", "waiting"):
        state = "finished"
    confidence = LIKELY if dag.exit_code is None else CERTAIN
    job = replace(job, state=state, cause="ok", stage=None, confidence=confidence, reason=None, detail=None, clues=())
    worst = next(iter(judged.obstacles), None)
    if worst is None or (worst.severity < Severity.error and judged.state is not DagState.failed):
        return job
    case = Case(coverage, "dag_failed", worst.clues, *job.id)
    return replace(job, cause=case.cause, reason=case.reason_name, detail=case.says, confidence=worst.confidence)
