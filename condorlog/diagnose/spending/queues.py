"""What the input shows of the queues: submissions, releases and removals, and the periods in which it would."""

from collections import defaultdict
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from condorlog.align import Stream
from condorlog.basics.times import MINUTE
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Job, JobKey
from condorlog.diagnose.sources import job_sources
from condorlog.events import Event
from condorlog.model.daemons import JOB_EVENTS
from condorlog.model.identifiers import job_id

SUBMITTED, RELEASED = "submitted", "job_released"
_QUIET = 10 * MINUTE
"""A log that ends this shortly before the others had nothing to say. One that ends earlier may have been cut."""
_CHANGES = {SUBMITTED, RELEASED, "being_removed", "job_removed"}


class Queued(NamedTuple):
    """One job."""

    changes: list[Event]
    """In order of time."""
    watched: list[tuple[int, int]]
    """The periods in which a start of the job would be logged."""
    has_entries: bool


UNWATCHED = Queued([], [], False)


class Queues:
    def __init__(self, pool: Pool) -> None:
        self._pool, self._watched = pool, cache(self._periods)
        sources = job_sources(pool.aligned, pool.correlated) if pool.aligned.event_streams else {}
        self._entries = {key: source.events for key, source in sources.items() if source.events}
        self._event_stream = {log: stream for stream in pool.aligned.event_streams for log in stream.logs}
        self._logged: defaultdict[JobKey, list[Event]] = defaultdict(list)
        for schedd, event in pool.correlated.queue_changes:
            self._logged[schedd, job_id(event.get("job_id")) or ""].append(event)

    def of(self, job: Job) -> Queued:
        entries = self._entries.get(job.id, [])
        stream = self._event_stream[entries[0].log] if entries else self._stream_of_runs(job)
        changes = [one for one in entries if one.kind in _CHANGES] or self._logged.get(job.id, [])
        return Queued(sorted(changes, key=attrgetter("time")), self._watched(job.schedd, stream), stream is not None)

    def _stream_of_runs(self, job: Job) -> Stream | None:
        attempts = self._pool.attempts(job.attempt_ids) if self._event_stream else []
        return next((told.stream for one in attempts if (told := one.attempt.by(JOB_EVENTS))), None)

    def _periods(self, schedd: str | None, event_log: Stream | None) -> list[tuple[int, int]]:
        streams = [*self._pool.streams("schedd", schedd), *self._pool.streams("shadow", schedd), event_log]
        periods = [(stream.start, stream.end) for stream in streams if stream and stream.is_whole]
        last = self._pool.end or 0
        return [(start, last if end < last <= end + _QUIET else end) for start, end in periods]
