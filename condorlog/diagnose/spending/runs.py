"""When each step of a run came, from whichever log shows it best."""

from bisect import bisect_left
from functools import cache

from condorlog.align import Stream
from condorlog.correlate import Account, Attempt
from condorlog.correlate.followers.job_events import LAUNCHES
from condorlog.diagnose.spending.spans import Moments
from condorlog.events import Event
from condorlog.model.daemons import JOB_EVENTS


class RunSteps:
    def __init__(self) -> None:
        self._transfers_in = cache(_transfers_in)

    def of(self, attempt: Attempt, begin: int, end: int) -> Moments:
        told, shadow, starter = attempt.by(JOB_EVENTS), attempt.by("shadow"), attempt.by("starter")
        launch = starter.first("job_started") or told.first(*LAUNCHES)
        if attempt.is_local:
            return Moments(begin, attempt.time, None, None, _time(launch), None, end)
        # A shadow words the end of both transfers alike, so its first is the input's only if the log has the start.
        arrival = (
            told.first("input_arrived")
            or (shadow.first("transfer_completed") if shadow.has("run_accepted") else None)
            or self._arrival(starter)
        )
        sending = _time(told.first("input_queued", "input_started"))
        if sending is None and arrival:
            sending = attempt.time
        # Before its end, a starter's exits may be those of other processes, such as condor_ssh_to_job's.
        has_ended = logged_end(attempt) is not None
        output = _output_start(told, has_ended) or (starter.last("job_exited") if has_ended else None)
        return Moments(begin, attempt.time, sending, _time(arrival), _time(launch), _time(output), end)

    def _arrival(self, starter: Account) -> Event | None:
        """A starter's account leaves this line out, as no verdict needs it."""
        if starter.resumed or not (launching := starter.first("job_launching")):
            return None
        ids = self._transfers_in(starter.stream)
        at = bisect_left(ids, starter.ids[0])
        return starter.stream.event(ids[at]) if at < len(ids) and ids[at] < launching.id else None


def logged_end(attempt: Attempt) -> int | None:
    return attempt.by("starter").end if attempt.end is None else attempt.end


def _output_start(told: Account, has_ended: bool) -> Event | None:
    """Of the last transfer. One after which the job ran on was a checkpoint."""
    entries = told.all("output_queued", "output_started", "output_arrived")
    if has_ended and entries and entries[-1].kind == "output_arrived":
        entries.pop()
    began = None
    while entries and entries[-1].kind != "output_arrived":
        began = entries.pop()
    return began


def _transfers_in(stream: Stream) -> list[int]:
    return [row + log.first_id for log in stream.logs for row in log.rows({"transfer_completed"}).tolist()]


def _time(event: Event | None) -> int | None:
    return None if event is None else event.time


def are_nodes_of_one_run(one: Attempt, other: Attempt) -> bool:
    """The submit host logs some lines once for all nodes of a parallel job."""
    return any(
        not set(one.by(daemon).ids).isdisjoint(other.by(daemon).ids)
        and one.by(daemon).stream is other.by(daemon).stream
        and one.slot != other.slot
        for daemon in ("schedd", "shadow", JOB_EVENTS)
    )
