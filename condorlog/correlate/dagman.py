"""Follows DAGMan through a dagman.out. It names no machine and makes no attempt, so it gives DAGs and not accounts."""

from collections import defaultdict
from collections.abc import Callable

from condorlog.align import Aligned, Stream
from condorlog.correlate.dags import Dag, Node, NodeJob
from condorlog.correlate.follower import SAME_MOMENT
from condorlog.correlate.node_logs import dags_in_node_logs
from condorlog.events import Event, Log
from condorlog.model.identifiers import cluster_of, job_id
from condorlog_parsers.dag_names import dag_of_file, job_of_program

_STOPS = (
    "dag_aborted",
    "dag_cycle",
    "dag_file_error",
    "dag_locked",
    "dag_not_parsed",
    "dag_removed",
    "node_job_lost",
    "node_log_on_nfs",
    "node_log_unreadable",
    "stop_requested",
    "warning_made_fatal",
)
_OF_THE_DAG = (
    "bad_event",
    "dag_completed",
    "dag_halted",
    "dag_leaving",
    "dag_size",
    "dag_status",
    "node_jobs_held",
    "node_jobs_removed",
    "node_log_named",
    "nodes_failed",
    "rescue_written",
)
_FAILURES = ("node_job_failed", "node_job_killed", "script_not_started", "retries_cut_short", "submit_given_up")


def find_dags(aligned: Aligned) -> list[Dag]:
    dags = []
    for stream in (stream for stream in aligned.streams if stream.daemon == "dagman"):
        # One post can quote the logs of a DAG and of its sub-DAG, each under its name.
        by_name: defaultdict[str | None, list[Log]] = defaultdict(list)
        name = dag_of_file(stream.logs[0].file)
        for log in sorted(stream.logs, key=lambda log: log.line_of(0)):
            by_name[name := dag_of_file(log.label) or name].append(log)
        dags += [dag for name, logs in by_name.items() for dag in _Walk(stream, name).through(logs)]
    dags += list(dags_in_node_logs(aligned.event_streams, dags))
    return sorted(dags, key=lambda dag: dag.first.time)


class _Walk:
    def __init__(self, stream: Stream, name: str | None) -> None:
        self._stream, self._name = stream, name
        self._dags: list[Dag] = []
        self._open: list[Dag] = []
        """A DAG that is submitted twice has two DAGMans, which write to one file. The last here is the writer."""
        self._node: Node | None = None
        self._is_new_try = False
        self._held: NodeJob | None = None
        self._deferrals: dict[str | None, int] = {}
        self._handlers: dict[str | None, Callable[[Event], object]] = {
            **dict.fromkeys(_STOPS, self._stopped),
            **dict.fromkeys(_OF_THE_DAG, self._noted),
            **dict.fromkeys(_FAILURES, self._failed),
            **dict.fromkeys(("fatal_error", "caught_signal", "stack_dump"), self._crashed),
            **dict.fromkeys(("submit_output", "submit_failed"), self._not_submitted),
            **dict.fromkeys(("pre_script_started", "post_script_started"), self._script_started),
            **dict.fromkeys(("pre_script_failed", "post_script_failed", "node_error"), self._try_failed),
            **dict.fromkeys(("pre_script_succeeded", "post_script_succeeded", "node_skipped"), self._script_succeeded),
            **dict.fromkeys(("node_reported", "node_job_succeeded"), self._named),
            **dict.fromkeys(("node_submitting", "submit_command"), self._submitting),
            "starting_up": self._started,
            "exiting": self._exited,
            "dag_named": self._dag_named,
            "dag_progress": self._progress,
            "nodes_deferred": self._deferred,
            "dag_resumed": lambda _: self._dag.latest.pop("dag_halted", None),
            "node_submitted": self._submitted,
            "node_event": self._job_event,
            "node_hold_reason": self._hold_reason,
            "node_pending": self._pending,
            "node_retried": self._retried,
            "node_status": self._status,
            "node_detail": lambda event: self._named(event).details.update(event.fields),
        }

    def through(self, logs: list[Log]) -> list[Dag]:
        for log in logs:
            for event in log.events(self._handlers):
                if not self._open and event.kind != "starting_up":
                    self._begin(event)
                self._handlers[event.kind](event)
                if self._open:
                    self._dag.last = event
            if self._open and not self._dag.is_down:
                self._dag.last = log.event(len(log) - 1)
        return self._dags

    @property
    def _dag(self) -> Dag:
        return self._open[-1]

    # The DAG

    def _begin(self, event: Event, job: str | None = None) -> None:
        self._dags.append(Dag(self._stream, event, event, job, self._name))
        self._open.append(self._dags[-1])
        self._node, self._held, self._deferrals = None, None, {}

    def _started(self, event: Event) -> None:
        job = job_of_program(event.get("program"))
        # Lines before the first banner are of the same job if it crashed, since the schedd then starts it again.
        dag = next((one for one in self._dags[::-1] if (one.job_id == job if one.job_id else one.is_down)), None)
        if dag is None:
            self._open = [one for one in self._open[-1:] if one.job_id and not one.is_down]
            self._begin(event, job)
            return
        if not (dag.is_down or "exiting" in dag.latest or event.log.is_excerpt):
            dag.crashes.append(event)
        dag.job_id, dag.is_down, dag.stops, self._open = job, False, [], [dag]
        dag.latest = {kind: line for kind, line in dag.latest.items() if kind in ("node_log_named", "dag_size")}

    def _exited(self, event: Event) -> None:
        dag = self._open.pop()
        dag.job_id = dag.job_id or job_of_program(event.get("program"))
        dag.latest["exiting"] = dag.last = event

    def _crashed(self, event: Event) -> None:
        if not self._dag.is_down:
            self._dag.crashes.append(event)
        self._dag.is_down = True

    def _dag_named(self, event: Event) -> None:
        self._noted(event)
        self._dag.name = (event.get("dag_file") or "").rpartition("/")[2] or self._dag.name

    def _noted(self, event: Event) -> None:
        self._dag.latest[event.kind or ""] = event
        self._dag.name = self._dag.name or dag_of_file(event.get("rescue_file") or event.get("halt_file"))

    def _stopped(self, event: Event) -> None:
        self._dag.stops.append(event)
        self._dag.name = self._dag.name or event.get("dag_file")

    def _progress(self, event: Event) -> None:
        self._noted(event)
        self._dag.throttles = []

    def _deferred(self, event: Event) -> None:
        """The counts only ever grow, so a limit is at work while its count does."""
        n, throttle = event.number("n") or 0, event.get("throttle")
        if n > self._deferrals.get(throttle, 0):
            self._dag.throttles.append(event)
        self._deferrals[throttle] = n

    # Nodes

    def _named(self, event: Event, name: str | None = None) -> Node:
        """The node that the line names, or else the one that the lines before it were about."""
        if (name := name or event.get("node")) or self._node is None:
            if name not in self._dag.nodes:
                unnamed = self._dag.nodes.pop(None, None) if event.kind == "submit_given_up" else None
                self._dag.nodes[name] = unnamed or Node(name)
            self._node = self._dag.nodes[name]
            self._node.name = name
        return self._node

    def _submitting(self, event: Event) -> None:
        if name := event.get("node") or event.phrases.get("node_in_command", {}).get("node"):
            self._named(event, name).details.update(event.fields)
        self._is_new_try = True

    def _not_submitted(self, event: Event) -> None:
        """What the last try said is kept until the next says something."""
        node = self._named(event)
        node.trouble = [*(() if self._is_new_try else node.trouble), event]
        if submit_file := event.get("submit_file"):
            node.details["submit_file"] = submit_file
        node.will_retry, node.jobs, self._is_new_try = False, [], False

    def _submitted(self, event: Event) -> None:
        self._job(self._named(event), job_id(event.get("job_id")), event)

    def _job(self, node: Node, job: str | None, event: Event) -> NodeJob | None:
        """A NOOP node has the cluster 0, and one that was never submitted has -1."""
        if job is None or cluster_of(job) == "0":
            return None
        if job not in self._dag.jobs:
            if not node.jobs or cluster_of(node.jobs[0]) != cluster_of(job):
                node.jobs, node.trouble, node.will_retry, node.script = [], [], False, None
            node.jobs.append(job)
        known = self._dag.jobs.setdefault(job, NodeJob(node))
        known.node = node
        known.events.append(event)
        return known

    def _job_event(self, event: Event) -> None:
        node, name = self._named(event), event.get("event_name")
        job = self._job(node, job_id(event.get("job_id")), event)
        self._held = job if name == "JOB_HELD" else None
        if name == "JOB_ABORTED" and event.get("job_id") in node.jobs and "dag_leaving" not in self._dag.latest:
            node.trouble.append(event)

    def _hold_reason(self, event: Event) -> None:
        if self._held and event.time - self._held.events[-1].time <= SAME_MOMENT:
            self._held.hold_reason = event

    def _pending(self, event: Event) -> None:
        node, job, status = self._named(event), job_id(f"{event.get('cluster')}.0"), event.get("status")
        if status != "STATUS_SUBMITTED":
            node.script = node.script or event
        elif not node.jobs:
            self._job(node, job, event)

    def _script_started(self, event: Event) -> None:
        node = self._named(event)
        node.script = event
        if event.kind == "pre_script_started":
            node.trouble, node.will_retry = [], False

    def _script_succeeded(self, event: Event) -> None:
        """A POST script decides for its node, whatever became of the job."""
        node = self._named(event)
        node.trouble, node.script = [], None

    def _failed(self, event: Event) -> None:
        self._named(event).trouble.append(event)

    def _try_failed(self, event: Event) -> None:
        node = self._named(event)
        node.trouble.append(event)
        node.script, node.will_retry = None, False

    def _retried(self, event: Event) -> None:
        node = self._named(event)
        node.retry, node.will_retry = event, True

    def _status(self, event: Event) -> None:
        if event.get("status") == "STATUS_ERROR":
            self._try_failed(event)
        self._named(event).details.update(event.fields)
