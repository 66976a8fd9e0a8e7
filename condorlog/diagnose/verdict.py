"""What is decided about one attempt, and the lines that are quoted for it."""

from typing import TYPE_CHECKING, NamedTuple, Self

from condorlog.basics.record import Record
from condorlog.correlate import Attempt, Crash
from condorlog.events import Event
from condorlog.model.causes import Confidence

if TYPE_CHECKING:
    from condorlog.diagnose.finding import Finding

POSSIBLE, LIKELY, CERTAIN = Confidence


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


class Ruling(Record, gc=False):
    cause: str
    confidence: Confidence
    detail: str | None = None
    evidence: tuple[Event | None, ...] = ()
    """The most telling line first."""
    variant: str = ""
    """Which form of the cause it is, where the advice depends on that: `timeout` or `refused`, say."""
    stage: str | None = None
    """Only for causes that have no stage of their own."""


class Verdict(Record):
    number: int
    attempt: Attempt
    cause: str
    stage: str | None
    confidence: Confidence
    detail: str | None
    cited: tuple[Event, ...]
    variant: str
    ran: bool
    crash: Crash | None = None
    """The crash of which this failure is only a consequence."""
    finding: "Finding | None" = None

    @property
    def evidence(self) -> tuple[Event, ...]:
        """The most telling line first. That of a plain success is looked up only for those who ask."""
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
        """A rejection is none: it is how jobs wait."""
        return self.cause not in ("ok", "unknown") and not self.is_rejection


def shadow_exit(attempt: Attempt) -> Event | None:
    return attempt.by("schedd").last("shadow_exited") or attempt.by("shadow").last("run_reported", "exiting")


def without_prefix(event: Event) -> str:
    """The message's own words, for use in a sentence."""
    return event.words.removeprefix("State change: ").rstrip(".")
