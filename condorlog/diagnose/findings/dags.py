"""Findings for DAGs. Nodes that fail alike make one, and a DAG that was submitted again is judged by its last run."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from msgspec.structs import replace

from condorlog.basics.words import counted, listed, times
from condorlog.diagnose.case import Case
from condorlog.diagnose.findings.telling import finding
from condorlog.diagnose.jobs.dags import progress
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import DagState, Finding, JudgedDag, Obstacle
from condorlog.model.causes import Severity
from condorlog_parsers.unknown import masked


def dag_findings(pool: Pool) -> Iterator[Finding]:
    return (told for judged in pool.dags if not judged.successor for told in findings_of(pool, judged))


def findings_of(pool: Pool, judged: JudgedDag) -> Iterator[Finding]:
    groups: defaultdict[Hashable, list[Obstacle]] = defaultdict(list)
    for obstacle in judged.obstacles:
        case = Case(pool, obstacle.cause, obstacle.clues)
        traits = (case.values.get(name) for name in ("exit_code", "signal", "throttle"))
        error = masked((case.values.get("why") or "").replace(obstacle.node or "*", "*"))
        groups[obstacle.severity, case.reason_name, *traits, error].append(obstacle)
    for number, alike in enumerate(groups.values()):
        told = _finding(pool, judged, alike, is_first=number == 0)
        yield told if number else replace(told, story=(*told.story, *progress(pool, judged)))


def _finding(pool: Pool, judged: JudgedDag, alike: list[Obstacle], is_first: bool) -> Finding:
    dag, first = judged.dag, alike[0]
    job = pool.jobs.get((judged.schedd, dag.job_id or ""))
    story = list(filter(None, [first.remark]))
    ongoing = None if judged.state is DagState.succeeded else True
    if first.cause == "daemon_crashed":
        ongoing = first.severity is Severity.error or "dag_progress" not in dag.latest
        span = pool.span(dag.crashes[0].time, dag.crashes[-1].time)
        sequel = "The log does not show it starting again." if dag.is_down else "It started again."
        story = [f"{times(len(dag.crashes)).capitalize()}, {span}. {sequel}"]
    if others := [one.node or "?" for one in alike[1:]]:
        story.append(f"{counted(len(others), 'more node').capitalize()} failed like it: {listed(others, 6)}.")
    return finding(
        pool,
        Case(pool, first.cause, first.clues, judged.schedd, dag.job_id),
        jobs=[job] if job else [],
        headline=_headline(judged, first, has_name=bool(dag.name)),
        story=story,
        severity=first.severity,
        confidence=first.confidence,
        stuck_ids=(job.id,) if job and is_first and job.cause == "dag_failed" else (),
        first_seen=min(one.time for one in alike),
        last_seen=max(one.time for one in alike),
        ongoing=ongoing,
        quotes=first.quotes,
    )


def _headline(judged: JudgedDag, obstacle: Obstacle, has_name: bool) -> str:
    name = "the DAG {dag}" if has_name else "the DAG"
    if obstacle.cause == "daemon_crashed":
        return "DAGMan crashed" + f" while it ran {name}" * has_name
    if judged.state is DagState.succeeded:
        return f"{name} succeeded despite a failure"
    if judged.dag.has_only_its_node_log:
        return f"{name} has a failed node"
    if obstacle.severity is Severity.error:
        return f"{name} {'cannot finish' if judged.state in (DagState.running, DagState.stopped) else 'failed'}"
    return f"{name} {'is held up' if judged.state in (DagState.running, DagState.stopped) else 'did not finish'}"
