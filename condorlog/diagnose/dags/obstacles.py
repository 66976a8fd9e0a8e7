"""Gathers the clues to what stands in one DAG's way: DAGMan's own end, failed nodes, a halt or a throttle."""

from collections.abc import Iterator, Mapping

from condorlog.basics.words import abridged, agreeing, counted, listed
from condorlog.correlate.dags import Dag, Node
from condorlog.correlate.follower import SAME_MOMENT
from condorlog.diagnose.clues import clues_in
from condorlog.diagnose.dags.nodes import failure_of, is_failing
from condorlog.diagnose.results import CERTAIN, LIKELY, DagState, Job, JobKey, Obstacle, Quote
from condorlog.events import Event
from condorlog.model.causes import Severity
from condorlog.model.clues import Clue
from condorlog.model.codes import DagmanExit
from condorlog_parsers.unknown import reads_as_error

_LOOK_BACK = 12  # lines


def state_of(dag: Dag) -> DagState:
    stops = {line.kind for line in dag.stops}
    if dag.is_down:
        return DagState.crashed
    if "dag_removed" in stops or dag.said("dag_status", "status") == "DAG_STATUS_RM":
        return DagState.removed
    if dag.exit_code == DagmanExit.OKAY or (dag.exit_code is None and "dag_completed" in dag.latest):
        return DagState.succeeded
    if stops == {"stop_requested"} or (dag.exit_code == DagmanExit.RESTART and not stops):
        return DagState.stopped
    has_ended = stops - {"dag_file_error"} or dag.latest.keys() & {"exiting", "dag_leaving", "nodes_failed"}
    is_reported = any("status" in node.details for node in dag.nodes.values())
    return DagState.failed if has_ended or is_reported or (stops and not dag.jobs) else DagState.running


def obstacles_of(
    dag: Dag, schedd: str | None, jobs: Mapping[JobKey, Job], dags: Mapping[JobKey, Dag], outermost: Dag
) -> list[Obstacle]:
    """`outermost` is the DAG to submit again: a sub-DAG is run by its parent."""
    state = state_of(dag)
    failing = [node for node in dag.nodes.values() if is_failing(node)]
    whole = list(_of_whole(dag, state, failing))
    if any(line.kind == "dag_aborted" for line in dag.stops):
        failing = failing[:0] if state is DagState.succeeded else [one for one in failing if one is not _last(failing)]
    found = [*whole, *(failure_of(dag, node, schedd, jobs, dags) for node in failing), *_unnamed_nodes(dag, failing)]
    if state is DagState.failed and not found:
        gave_up = Clue("dagman_gave_up", _present(exit_code=dag.said("exiting", "exit_code")))
        found = [_at([dag.last], gave_up, errors_before=dag.latest.get("dag_leaving", dag.last))]
    if state is DagState.succeeded:
        found = [one._replace(severity=min(one.severity, Severity.note)) for one in found]
    names = _present(
        dag=dag.name,
        state=state.name,
        rescue_file=dag.said("rescue_written", "rescue_file"),
        dag_to_submit="the DAG" if outermost is dag else "the outermost DAG",
        dag_files=_files(outermost) or "DAG_FILE",
    )
    shared = Clue("dag", {"dag": "NAME", "the_node": "a node"} | names), *[Clue("rescued")] * ("rescue_file" in names)
    worst_first = sorted((*_crashes(dag, state), *found), key=lambda one: (-one.severity, one.time))
    return [one._replace(clues=(*shared, *one.clues)) for one in worst_first]


def _files(dag: Dag) -> str | None:
    """With commas, as commands take a list. One name can hold spaces, so only `files are` parts them."""
    return (dag.said("dag_named", "dag_files") or "").replace(",", " ").strip().replace(" ", ",") or (
        dag.said("dag_named", "dag_file") or dag.name
    )


def _of_whole(dag: Dag, state: DagState, failing: list[Node]) -> Iterator[Obstacle]:
    stops = [line for line in dag.stops if line.kind != "stop_requested"]
    if state is DagState.removed:
        yield _at(stops[-1:] or [dag.latest["dag_status"]], Clue("dag_removed"))._replace(severity=Severity.note)
    elif state is DagState.stopped:
        yield _at(dag.stops or [dag.last], Clue("dagman_stopped"))._replace(severity=Severity.warning)
    elif state is DagState.failed and stops:
        yield _stopped(dag, stops, failing)
    elif state is not DagState.succeeded and (halt := dag.latest.get("dag_halted")):
        yield _at([halt])._replace(severity=Severity.warning)
    elif state is DagState.running:
        n_ready = int(dag.said("dag_progress", "n_ready") or 0)
        ready = Clue("dag", {"ready_nodes": counted(n_ready, "node")})
        pending = [job.events[-1] for job in dag.jobs.values() if job.events[-1].kind == "node_pending"]
        lines = [*(dag.throttles if n_ready else ()), *pending[:1]]
        yield from (_at([line], ready)._replace(severity=Severity.note) for line in lines)


def _stopped(dag: Dag, stops: list[Event], failing: list[Node]) -> Obstacle:
    kinds = {line.kind: line for line in reversed(stops)}
    if "dag_aborted" in kinds and (node := _last(failing)):
        fields = _present(the_node=node.name and f"node {node.name}", exit_code=node.trouble[-1].get("exit_code"))
        found = _at([kinds["dag_aborted"]], Clue("dag", fields))
        return found._replace(quotes=(Quote.of(node.trouble[-1]), *found.quotes))
    if "dag_cycle" in kinds:
        unrun = [name for name, node in dag.nodes.items() if name and node.details.get("status") == "STATUS_READY"]
        return _at([kinds["dag_cycle"]], Clue("dag", _present(unrun=listed(unrun, 8))))
    if fault := kinds.get("dag_file_error"):
        if len(kinds) == 1 or kinds.keys() & {"dag_not_parsed", "warning_made_fatal"}:
            error = f"{fault.get('path')}, line {fault.get('dag_line')}: {abridged(fault.get('error') or '', 120)}"
            return _at(list(reversed(kinds.values())), Clue("dag", {"why": error}))
        stops = [line for line in stops if line.kind != "dag_file_error"]
    return _at(stops[-3:], errors_before=stops[0])


def _last(failing: list[Node]) -> Node | None:
    return max(failing, key=lambda node: node.trouble[-1].id, default=None)


def _unnamed_nodes(dag: Dag, failing: list[Node]) -> Iterator[Obstacle]:
    """An excerpt may have only the status table."""
    n_held = int(dag.said("node_jobs_held", "n_held") or 0)
    if n_held > 0 and state_of(dag) is DagState.running and not _names_a_hold(dag):
        held = Clue("unnamed_holds", {"held_jobs": f"{n_held:,} of its jobs {agreeing(n_held, 'is', 'are')}"})
        yield _at([dag.latest["node_jobs_held"]], held)._replace(severity=Severity.warning)
    n_failed = int(dag.said("dag_progress", "n_failed") or 0)
    if failing or any(line.kind == "dag_aborted" for line in dag.stops):
        return
    if n_failed > 0 or dag.said("dag_status", "status") == "DAG_STATUS_NODE_FAILED":
        line = dag.latest["dag_progress" if n_failed else "dag_status"]
        yield _at([line], Clue("failed_node", {"the_node": counted(n_failed, "node") if n_failed else "a node"}))


def _names_a_hold(dag: Dag) -> bool:
    return any(line.get("event_name") == "JOB_HELD" for job in dag.jobs.values() for line in job.events)


def _crashes(dag: Dag, state: DagState) -> Iterator[Obstacle]:
    if not dag.crashes:
        return
    telling = next((line for line in reversed(dag.crashes) if line.kind != "starting_up"), None)
    words = "its log breaks off, and goes on with a fresh start"
    if telling:
        signal = telling.get("signal")
        words = telling.get("reason") or (f"it got signal {signal}" if signal else "it wrote a stack dump")
    bad = [line for line in _before(telling) if line.kind == "bad_event"][-1:] if telling else []
    fields = _present(last_words=words, bad_event=bad[0].get("error") if bad else None)
    is_loop = len(dag.crashes) >= 3 and state is DagState.running and dag.last.time - dag.crashes[-1].time <= _pace(dag)
    severity = Severity.note if state is DagState.succeeded else Severity.warning
    yield _at([*bad, telling or dag.crashes[-1]], Clue("dagman_crashed", fields))._replace(
        cause="daemon_crashed",
        severity=Severity.error if dag.is_down or is_loop else severity,
        confidence=CERTAIN if telling else LIKELY,
    )


def _pace(dag: Dag) -> int:
    return dag.crashes[-1].time - dag.crashes[-3].time


def _at(lines: list[Event], clue: Clue | None = None, errors_before: Event | None = None) -> Obstacle:
    """DAGMan has hundreds of errors, and the line that ends it follows the one that names the fault."""
    near = _before(errors_before) if errors_before else []
    errors = [line for line in near if line.kind is None and reads_as_error(line.words)][-2:]
    errors = errors or [line for line in near[-1:] if line.kind in (None, "bad_event")]
    said = Clue("dag", _present(why=" ".join(line.words for line in errors)))
    clues = *clues_in(lines), said, *filter(None, [clue])
    return Obstacle(clues, tuple(map(Quote.of, [*errors, *lines])), lines[-1].time)


def _before(event: Event) -> list[Event]:
    lines = map(event.log.event, range(max(event.row - _LOOK_BACK, 0), event.row))
    return [line for line in lines if event.time - line.time <= SAME_MOMENT]


def _present(**fields: str | None) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value}
