"""The spans that a job's time is divided into, and what is known of each."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

SPANS = ("waiting", "failed_tries", "starting", "transfer_in", "running", "transfer_out", "held")
WAITING, FAILED_TRIES, STARTING, TRANSFER_IN, RUNNING, TRANSFER_OUT, HELD = SPANS
OF_A_RUN = (STARTING, TRANSFER_IN, RUNNING, TRANSFER_OUT)


class Loss(Struct, gc=False):
    """What one failed try cost. None is for what the input does not show."""

    in_try: int | None
    on_slot: int = 0
    """The part of the try that had a slot."""
    cores: float | None = None
    """For a parallel job, of all its nodes."""
    waiting: int | None = 0
    """From its end to the job's next try."""
    on_hold: int | None = 0


class Spent(Struct, gc=False):
    """One job's time."""

    totals: dict[str, int] = {}
    inexact: set[str] = set()
    """The spans of which the input does not show every beginning and end."""
    losses: dict[int | None, Loss] = {}
    """By the attempt's ID. Under None are the tries that only the job's ad tells of."""
    is_watched: bool = False
    """The input would show each run, so a span that it does not show did not happen."""
    has_submission: bool = False
    has_entries: bool = False
    """A job event log tells of the job."""
    n_whole_runs: int = 0
    """The runs, failed or not, whose beginning the logs show."""
    cores: float | None = None

    def add(self, span: str, length: int | None) -> None:
        if length is None:
            self.inexact.add(span)
        else:
            self.totals[span] = self.totals.get(span, 0) + length

    def length(self, span: str) -> int | None:
        total = self.totals.get(span, 0 if self.is_watched else None)
        return None if not total and span in self.inexact else total

    @property
    def is_complete(self) -> bool:
        return self.has_submission and not self.inexact

    @property
    def event_log_would_fill(self) -> list[str]:
        if self.has_entries:
            return []
        return [span for span in SPANS if span in self.inexact or not (self.is_watched or span in self.totals)]


class Alike(NamedTuple):
    """Some jobs of one user with their time added up. Each span is known for all of them, or for none."""

    submitter: str | None
    n_jobs: int
    spent: Spent


class Moments(NamedTuple):
    """The steps of one run, in order. None is for a step that the input does not show."""

    begin: int
    activated: int
    input_began: int | None
    input_ended: int | None
    launched: int | None
    output_began: int | None
    end: int


def divided(run: Moments, has_launched: bool = True) -> Iterator[tuple[str, int]]:
    """The run's spans, which add up to its length. A step that is not shown leaves its time in the span around it."""
    span, since = STARTING, run.begin
    ready = next(one for one in (run.launched, run.input_ended, run.input_began, run.activated) if one is not None)
    steps = (
        (TRANSFER_IN, run.input_began),
        (STARTING, run.input_ended),
        (RUNNING, ready if has_launched else None),
        (TRANSFER_OUT, run.output_began),
    )
    for following, moment in steps:
        if moment is not None:
            moment = min(max(moment, since), run.end)  # two hosts' clocks can differ by a second
            yield span, moment - since
            span, since = following, moment
    yield span, run.end - since


def known_sum(lengths: Iterable[int | None]) -> int | None:
    """The sum of those that are known. It is 0 only if all are known."""
    total, is_all = 0, True
    for length in lengths:
        total, is_all = total + (length or 0), is_all and length is not None
    return total if total or is_all else None
