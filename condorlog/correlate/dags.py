"""What a dagman.out or a nodes.log says of one submission of a DAG: its nodes, their jobs, and how it ended."""

from dataclasses import dataclass, field

from condorlog.align import Stream
from condorlog.events import Event


@dataclass(eq=False)
class Node:
    name: str | None
    """None if an excerpt begins after the line that names it."""
    trouble: list[Event] = field(default_factory=list)
    """What went wrong in its latest try."""
    jobs: list[str] = field(default_factory=list)
    """Those of its latest try."""
    script: Event | None = None
    """The start of a script that has not ended."""
    retry: Event | None = None
    """The latest decision to try it again."""
    will_retry: bool = False
    details: dict[str, str] = field(default_factory=dict)
    """Its submit file and its scripts, where the log names them."""


@dataclass(eq=False)
class NodeJob:
    node: Node
    events: list[Event] = field(default_factory=list)
    """Its submission, and DAGMan's line for each event in its job event log."""
    hold_reason: Event | None = None


@dataclass(eq=False)
class Dag:
    """A DAGMan that restarts is still the same job. A rescue run is a new one."""

    stream: Stream
    first: Event
    last: Event
    job_id: str | None = None
    name: str | None = None
    nodes: dict[str | None, Node] = field(default_factory=dict)
    jobs: dict[str, NodeJob] = field(default_factory=dict)
    latest: dict[str, Event] = field(default_factory=dict)
    """The last line of each kind that is about the whole DAG, since DAGMan last started."""
    stops: list[Event] = field(default_factory=list)
    """The lines that say why it cannot go on, apart from failed nodes."""
    throttles: list[Event] = field(default_factory=list)
    """The limits that held nodes back since the status table before the last."""
    crashes: list[Event] = field(default_factory=list)
    """DAGMan's last words. If it left none, the banner of its next start."""
    is_down: bool = False
    """It has not started again since its last crash."""

    def said(self, kind: str, name: str) -> str | None:
        return self.latest[kind].get(name) if kind in self.latest else None

    @property
    def has_only_its_node_log(self) -> bool:
        return self.stream.daemon != "dagman"

    @property
    def is_whole(self) -> bool:
        """The log has it from DAGMan's start, and as far as a status table."""
        return self.stream.is_whole and self.first.kind == "starting_up" and "dag_progress" in self.latest

    @property
    def exit_code(self) -> int | None:
        return self.latest["exiting"].number("exit_code") if "exiting" in self.latest else None
