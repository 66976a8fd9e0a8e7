"""What is decided about attempts, jobs and problems. None of it changes later, and each names the others by ID."""

from collections.abc import Iterable
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple, Self

from msgspec import Struct

from condorlog.correlate import Attempt
from condorlog.correlate.dags import Dag
from condorlog.events import Event, File
from condorlog.events.printouts import Ad
from condorlog.model.causes import Blame, Confidence, Severity
from condorlog.model.clues import Clue
from condorlog.model.steps import Audience
from condorlog_parsers.analyze import Analysis

POSSIBLE, LIKELY, CERTAIN = Confidence

JobKey = tuple[str | None, str]
"""The schedd and the job ID."""


class Quote(NamedTuple):
    """One line of the input."""

    file: str
    line: int
    text: str
    event: Event | None = None

    @classmethod
    def of(cls, event: Event, continuation: int = 0) -> Self:
        """An event's first line, or one that continues it."""
        text = event.message.split("\n")[continuation].strip()
        return cls(event.log.file, event.log.line_of(event.row, continuation), text, event)

    @property
    def source(self) -> str:
        """Such as `ep1 StartLog:119`."""
        host = self.event.log.short_host if self.event and not self.event.log.is_excerpt else None
        return f"{host + ' ' if host else ''}{self.file.rpartition('/')[2]}:{self.line}"


class Advice(NamedTuple):
    """A step for a person to take, with the real names filled in."""

    text: str
    commands: tuple[str, ...] = ()
    audience: Audience = Audience.admin

    @property
    def who(self) -> str:
        return "Administrator" if self.audience is Audience.admin else "Job's owner"


class Result(Struct, frozen=True, eq=False):
    """Equal only to itself."""

    __hash__ = object.__hash__


class Verdict(Result, frozen=True, gc=False):
    """An attempt, with what was decided about it."""

    id: int
    attempt: Attempt
    cause: str
    stage: str | None
    confidence: Confidence
    ran: bool
    cited: tuple[Event, ...] = ()
    reason: str | None = None
    detail: str | None = None
    """The reason in words, or else the log's own."""
    clues: tuple[Clue, ...] = ()
    crash_id: int | None = None
    """The crash of which this failure is only a consequence."""

    @property
    def evidence(self) -> tuple[Event, ...]:
        """The most telling line first. That of a plain success is looked up only when asked for."""
        if self.cited or self.cause != "ok":
            return self.cited
        return tuple(filter(None, [shadow_exit(self.attempt)]))

    @property
    def time(self) -> int:
        """When it went wrong, or else when it began."""
        if not (self.is_failure and self.evidence):
            return self.attempt.time
        return self.evidence[-1 if self.cause == "evicted" else 0].time  # a job may retire long after the reason

    @property
    def quotes(self) -> list[Quote]:
        return [Quote.of(event) for event in self.evidence]

    @property
    def is_rejection(self) -> bool:
        return self.stage == "match" and self.cause not in ("unknown", "job_held")

    @property
    def is_failure(self) -> bool:
        """A rejection is no failure: it is how jobs wait."""
        return self.cause not in ("ok", "unknown") and not self.is_rejection

    @property
    def follows_crash(self) -> bool:
        return self.crash_id is not None


class Outlook(Enum):
    """What a job that the negotiator rejects can hope for."""

    HOPELESS = auto()
    """Waiting will not help."""
    BESIDE_IDLE_SLOTS = auto()
    POOL_BUSY = auto()
    UNKNOWN = auto()
    """The logs do not show whether slots were free."""
    WITHDRAWN = auto()
    """The job stopped asking: it was removed or held, or the negotiator now names a similar job instead."""


class Basis(Enum):
    """The kind of input that gave a job its verdict."""

    LOGS = auto()
    ANALYSIS = auto()
    AD = auto()
    """The job's own, or a row of a table."""
    SLOT_ADS = auto()


class Job(Result, frozen=True, gc=False):
    schedd: str | None
    job_id: str
    attempt_ids: tuple[int, ...] = ()
    submitter: str | None = None
    first_seen: int | None = None
    last_seen: int | None = None
    state: str = "waiting"
    deciding_id: int | None = None
    """The attempt whose verdict is the job's."""
    cause: str = "unknown"
    stage: str | None = None
    confidence: Confidence = POSSIBLE
    reason: str | None = None
    detail: str | None = None
    clues: tuple[Clue, ...] = ()
    """Only where the verdict is not simply that of a failed attempt."""
    basis: Basis = Basis.LOGS
    rejection_ids: tuple[int, ...] = ()
    """The rejections since its last match."""
    outlook: Outlook | None = None
    quotes: tuple[Quote, ...] = ()
    """Evidence from outside its attempts."""
    submitted_at: int | None = None
    queue_wait: int | None = None
    analysis: tuple[File, Analysis] | None = None
    ad: tuple[str, Ad] | None = None
    """With the file that it is from."""
    remarks: tuple[str, ...] = ()
    """What explain adds to its story."""
    has_gone_quiet: bool = False
    """The logs stop mentioning it long before they end, so it may have been removed, or have run elsewhere."""
    dag: str | None = None
    """For a DAG's own job, the DAG's name. Empty if the input does not give it."""
    node: str | None = None
    node_of: str | None = None
    """The name of the DAG that has this node."""

    @property
    def role(self) -> str | None:
        """Its part in a DAG, such as `node fit`."""
        if self.dag is not None:
            return f"{'sub-' * bool(self.node)}DAG {self.dag}".strip()
        return self.node and f"node {self.node}"

    @property
    def label(self) -> str:
        return f"{self.job_id} ({self.role})" if self.role else self.job_id

    @property
    def id(self) -> JobKey:
        return self.schedd, self.job_id

    @property
    def is_stuck(self) -> bool:
        return self.state in ("waiting", "held") and self.cause != "ok"

    @property
    def is_blocked(self) -> bool:
        return self.is_stuck and not self.has_gone_quiet


class DagState(Enum):
    """When its log ends."""

    running = auto()
    succeeded = auto()
    failed = auto()
    removed = auto()
    stopped = auto()
    """DAGMan was shut down, and its job is still in the queue."""
    crashed = auto()


class Obstacle(NamedTuple):
    """One thing in a DAG's way."""

    clues: tuple[Clue, ...]
    quotes: tuple[Quote, ...]
    time: int
    severity: Severity = Severity.error
    confidence: Confidence = CERTAIN
    cause: str = "dag_failed"
    node: str | None = None
    remark: str | None = None


class JudgedDag(NamedTuple):
    dag: Dag
    schedd: str | None
    state: DagState
    obstacles: tuple[Obstacle, ...]
    """Worst first."""
    successor: Dag | None
    """Its latest submission, if that is a later one."""


class Status(StrEnum):
    ongoing = "ongoing"
    resolved = "resolved"
    """The failing step has since worked there."""
    untested = "untested"
    """It has stopped showing, and nothing proves that it is fixed."""


class Finding(Result, frozen=True):
    """One problem, however many attempts it hit."""

    cause: str
    stage: str | None
    severity: Severity
    confidence: Confidence
    reason: str | None
    audience: Audience
    summary: str
    why: str | None
    """The reason in words, which the summary may abridge."""
    key: str
    """The same in every run. The episodes of one fault share it."""
    status: Status
    resolved_at: int | None = None
    id: int = 0
    """Its rank, from 1."""
    attempt_ids: tuple[int, ...] = ()
    job_ids: tuple[JobKey, ...] = ()
    """The jobs that it hit."""
    stuck_ids: tuple[JobKey, ...] = ()
    """Those of them whose verdict it explains."""
    machine: str | None = None
    machines: tuple[str | None, ...] = ()
    """For a fault of daemons, each execute host that has it. None is for a log that names no host."""
    site: str | None = None
    schedd: str | None = None
    first_seen: int | None = None
    last_seen: int | None = None
    last_success: int | None = None
    ongoing: bool | None = None
    """Whether it still goes on when the logs end."""
    time_lost: int | None = None
    story: tuple[str, ...] = ()
    """Sentences that bear the summary out."""
    context: tuple[str, ...] = ()
    """Those of them that a single job's own story does not already tell."""
    quotes: tuple[Quote, ...] = ()
    steps: tuple[Advice, ...] = ()
    blocks: Blame | None = None
    """Whose jobs it can keep waiting without a trace in their attempts."""
    only_for: str = ""
    """What a job must need for this to bear on it, such as Docker."""
    clues: tuple[Clue, ...] = ()
    """What only its attempts together show."""


def ids_of(results: Iterable[Verdict] | Iterable[Job]) -> tuple[Any, ...]:
    return tuple(result.id for result in results)


def shadow_exit(attempt: Attempt) -> Event | None:
    return attempt.by("schedd").last("shadow_exited") or attempt.by("shadow").last("run_reported", "exiting")


def without_prefix(event: Event) -> str:
    """The message's own words, for use in a sentence."""
    return event.words.removeprefix("State change: ").rstrip(".")
