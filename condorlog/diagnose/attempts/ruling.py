"""What a rule says of one attempt."""

from condorlog.basics.record import Record
from condorlog.events import Event
from condorlog.model.causes import Confidence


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
