"""What a rule says of one attempt: the cause, and the clues from which the catalogue chooses the reason."""

from collections.abc import Iterator

from condorlog.basics.record import Record
from condorlog.diagnose.results import Verdict
from condorlog.events import Event
from condorlog.model.causes import Confidence
from condorlog.model.clues import Clue


class Ruling(Record, gc=False):
    cause: str
    confidence: Confidence
    evidence: tuple[Event | None, ...] = ()
    """The most telling line first."""
    detail: str | None = None
    """What is said if the catalogue has no reason."""
    clues: tuple[Clue, ...] = ()
    """What the rule has worked out, and no single line says."""
    stage: str | None = None
    """Only for causes that have no stage of their own."""


Revised = Iterator[tuple[Verdict, Ruling]]
"""Verdicts that a later rule overturns, each with its new ruling."""
