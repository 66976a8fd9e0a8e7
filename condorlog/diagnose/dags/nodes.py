"""Why one node failed."""

from collections.abc import Mapping

from condorlog.basics.words import abridged
from condorlog.correlate.dags import Dag, Node
from condorlog.diagnose.results import CERTAIN, LIKELY, Job, JobKey, Obstacle, Quote
from condorlog.events import Event
from condorlog.model.causes import Severity
from condorlog.model.clues import Clue, has
from condorlog_parsers.dag_names import dag_of_file
from condorlog_parsers.unknown import reads_as_error

_JOB_ENDS = ("node_job_failed", "node_job_killed", "node_job_removed")
_MEANS: dict[str | None, str] = {
    "node_event": "node_job_removed",
    "submit_output": "submit_failed",
    "job_terminated": "node_job_failed",
    "being_removed": "node_job_removed",
    "post_script_ended": "post_script_failed",
}
_UNSEEN_SEQUEL = "Only the dagman.out shows whether a POST script or a retry has made up for that."


def is_failing(node: Node) -> bool:
    """condor_submit's output is no failure by itself, and a POST script that still runs has the last word."""
    return node.script is None and any(
        line.kind != "submit_output" or reads_as_error(line.words) for line in node.trouble
    )


def failure_of(
    dag: Dag, node: Node, schedd: str | None, jobs: Mapping[JobKey, Job], dags: Mapping[JobKey, Dag]
) -> Obstacle:
    clues = [_clue(line) for line in node.trouble]
    clues += [Clue(kind, fields, line.id) for line in node.trouble for kind, fields in line.phrases.items()]
    # When one job of a node fails, DAGMan removes the others. So only the first end counts.
    end = next((clue for clue in clues if clue.kind in _JOB_ENDS), None)
    clues = [clue for clue in clues if clue.kind not in _JOB_ENDS or clue is end]
    job_id = (end and end.fields.get("job_id")) or next(iter(node.jobs), None) or node.details.get("job_id")
    job, error = jobs.get((schedd, job_id or "")), _submit_error(node.trouble)
    fields = {
        **{name: abridged(value, 120) if "script" in name else value for name, value in node.details.items()},
        "the_node": node.name and f"node {node.name}",
        "node_job": job_id,
        "why": error,
        "hold": job.detail if job and job.cause == "job_held" else None,
    }
    clues.append(Clue("failed_node", {name: value for name, value in fields.items() if value}))
    clues += [Clue("submit_error")] * bool(error) + [Clue("node_job_was_held")] * bool(fields["hold"])
    inner = dags.get((schedd, job_id or ""))
    if name := (inner and inner.name) or dag_of_file(node.details.get("submit_file")):
        clues.append(Clue("sub_dag", {"sub_dag": name, "is_read": "yes" if inner else "no"}))
    # A retry or a POST script may follow where a log is cut, but not after DAGMan has counted the node as failed.
    is_counted = int(dag.said("dag_progress", "n_failed") or 0) > 0
    is_final = is_counted or "exiting" in dag.latest or "status" in node.details or has(clues, "submit_given_up")
    return Obstacle(
        tuple(clues),
        tuple(map(Quote.of, _telling(node, dag, job_id))),
        node.trouble[0].time,
        Severity.note if node.will_retry else Severity.error,
        CERTAIN if is_final else LIKELY,
        node=node.name,
        remark=_UNSEEN_SEQUEL if dag.has_only_its_node_log else _tries(node, clues),
    )


def _clue(line: Event) -> Clue:
    """An entry of the nodes.log gives the same clue as DAGMan's line about it."""
    kind, fields = _MEANS.get(line.kind, line.kind or ""), line.fields
    if line.kind in ("job_terminated", "post_script_ended"):
        is_killed = fields["manner"] == "killed by signal"
        fields["signal" if is_killed else "exit_code"] = fields["status"]
        kind = "node_job_killed" if is_killed and line.kind == "job_terminated" else kind
    return Clue(kind, fields, line.id)


def _submit_error(lines: list[Event]) -> str | None:
    said = [text for line in lines if line.kind in ("submit_output", "submit_failed") and (text := line.get("error"))]
    said = said[next((at for at, text in enumerate(said) if reads_as_error(text)), 0) :]
    for line in lines:
        if number := line.get("submit_line"):
            said = said or [f"line {number}: {line.get('line_error') or 'it cannot be parsed'}"]
        said = said or list(filter(None, [line.get("all_output")]))
    return abridged(" ".join(said).removeprefix("ERROR: ").rstrip(":. "), 160) or None


def _telling(node: Node, dag: Dag, job_id: str | None) -> list[Event]:
    """The lines with an error in them come first, and DAGMan's last report only repeats the others."""
    lines = [line for line in node.trouble if line.kind != "submit_output" or line.get("error")]
    lines = [line for line in lines if line.kind not in ("node_status", "node_error")] or lines[-1:] or node.trouble
    hold = dag.jobs[job_id].hold_reason if job_id in dag.jobs and lines[0].kind == "node_event" else None
    worded = [line for line in lines if line.get("error") or line.get("submit_line")]
    ending = [line for line in lines if line.get("n_tries")][-1:]
    return [*filter(None, [hold]), *([*worded[:2], *ending] if worded else lines)][:3]


def _tries(node: Node, clues: list[Clue]) -> str | None:
    fields = {name: value for clue in clues for name, value in clue.fields.items()}
    if has(clues, "submit_given_up"):
        return f"DAGMan gave up after {fields['n_tries']} tries to submit it." if "n_tries" in fields else None
    if "most_tries" in fields:
        return f"That was try {fields['n_tries']} of {fields['most_tries']} to submit it. The node fails with the last."
    if has(clues, "retries_cut_short"):
        return "It is not retried, because of UNLESS-EXIT."
    retry = node.retry.fields if node.retry else {}
    if node.will_retry:
        return f"DAGMan tries it again: retry {retry['retry']} of {retry['n_retries']}."
    n_retries = retry.get("retry") or fields.get("retry")
    return f"It failed {int(n_retries) + 1:,} times, and its retries are used up." if n_retries else None
