"""Things that two hosts both saw. They tell how far two clocks differ, and whose a nameless log is."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from condorlog.align.names import Names
from condorlog.events import Event, Log
from condorlog.events.stamps import Integers
from condorlog.identifiers import job_id, user
from condorlog.times import HOUR, MINUTE, SECOND

QUARTER_HOUR = 15 * MINUTE
_TOLERANCE = 2 * SECOND
_ZONE_RANGE = 26 * HOUR
_MOST_PROBES = 2000
_BANNER_LINES = 5


class Topic(NamedTuple):
    """What was seen. Only a job's ID makes it specific: cycles and claims come again and again."""

    role: str
    what: str
    job: str | None = None


class Sighting(NamedTuple):
    subject: str | None
    """The host of the schedd or startd that it is about; None if that daemon saw it itself."""
    topic: Topic
    time: int


_CLAIM = Topic("startd", "claim")
_DENIED = Topic("schedd", "denied")
_KINDS = {
    "negotiator": {"matched", "submitter_started", "negotiate_not_sent"},
    "schedd": {
        "negotiating",
        "shadow_started",
        "claim_reused",
        "claim_not_accepted",
        "claim_not_sent",
        "permission_denied",
    },
    "shadow": {"run_accepted", "run_refused"},
    "startd": {"remote_job", "claim_accepted", "claim_failed", "permission_denied"},
    "starter": {"job_launching"},
}


def sightings_in(log: Log, names: Names) -> Iterator[Sighting]:
    for event in log.events(_KINDS.get(log.daemon or "", ())):
        for subject, topic in _topics(event, names):
            yield Sighting(subject, topic, event.time)


class Span(NamedTuple):
    first: int
    last: int
    from_birth: bool
    """Each log begins with its daemon's start, so that nothing happened before."""


def span_of(logs: list[Log]) -> Span | None:
    """The time that these logs vouch for. Excerpts vouch for none."""
    if any(log.is_excerpt for log in logs):
        return None
    from_birth = all((log.rows({"starting_up"}) < _BANNER_LINES).any() for log in logs if log.daemon in _KINDS)
    return Span(min(int(log.times.min()) for log in logs), max(int(log.times.max()) for log in logs), from_birth)


def _topics(event: Event, names: Names) -> Iterator[tuple[str | None, Topic]]:
    job = job_id(event.get("job_id"))
    match event.kind:
        case "remote_job" | "job_launching":
            yield None, Topic("startd", "run", job)
        case "claim_accepted" | "claim_failed":
            yield None, _CLAIM
        case "permission_denied":
            if topic := {"REQUEST_CLAIM": _CLAIM, "NEGOTIATE": _DENIED}.get(event.get("command") or ""):
                yield None, topic
        case "negotiating":
            yield None, Topic("schedd", f"session {user(event.get('submitter'))}")
        case "submitter_started" | "negotiate_not_sent":
            session = Topic("schedd", f"session {user(event.get('submitter'))}")
            if schedd := names.host(event.get("schedd_addr")):
                yield schedd, session if event.kind == "submitter_started" else _DENIED
        case _ if machine := names.machine(event.get("slot"), event.get("startd_addr")):
            started = event.kind in ("shadow_started", "claim_reused", "run_accepted")
            yield machine, Topic("startd", "run", job) if started else _CLAIM
            if event.kind == "matched" and (schedd := names.host(event.get("schedd_addr"))):
                yield schedd, Topic("schedd", f"match {machine}", job)
            elif event.kind in ("shadow_started", "claim_not_accepted"):
                yield None, Topic("schedd", f"match {machine}", job)


Key = tuple[object, Topic]


class Agreement(NamedTuple):
    offset: int
    n_agreeing: int
    n_jobs: int


class Comparison:
    """One host's sightings, set against the other side's sightings of the same topics."""

    def __init__(self, ours: Iterable[tuple[Key, int]], theirs: dict[Key, list[int]]) -> None:
        shared = [(key, time) for key, time in ours if key in theirs]
        shared = shared[:: len(shared) // _MOST_PROBES + 1]
        self._keys = [key for key, _ in shared]
        self.times = np.array([time for _, time in shared], np.int64)
        self._theirs = {key: sorted(theirs[key]) for key in self._keys}
        # One sorted array serves all topics: each gets a stretch of the number line to itself.
        every = [time for times in self._theirs.values() for time in (times[0], times[-1])]
        self._first, self._last = min(every, default=0), max(every, default=0)
        self._stretch = (self._last - self._first) // 1000 + 10_000
        ranks = {key: rank for rank, key in enumerate(self._theirs)}
        self._ranks = np.array([ranks[key] for key in self._keys], np.int64)
        line = [ranks[key] * self._stretch + (t - self._first) // 1000 for key, ts in self._theirs.items() for t in ts]
        self._line = np.array([-(2**60), *line, 2**60], np.int64)

    def _residues(self, offset: int) -> Integers:
        """How far each of our sightings lies from the nearest of theirs, once the offset is taken off."""
        moved = (self.times - offset - self._first) // 1000
        inside = np.clip(moved, -3000, self._stretch - 7000)
        points = self._ranks * self._stretch + inside
        after = np.searchsorted(self._line, points)
        early, late = points - self._line[after - 1], points - self._line[after]
        residues: Integers = (np.where(early <= -late, early, late) + moved - inside).clip(-(2**40), 2**40) * 1000
        return residues

    def agreeing(self, offset: int) -> NDArray[np.bool_]:
        return np.abs(self._residues(offset)) <= _TOLERANCE

    def count_jobs(self, rows: NDArray[np.bool_]) -> int:
        """How many different jobs these sightings are about."""
        return len({self._keys[row][1].job for row in np.flatnonzero(rows)} - {None})

    def best(self, span: Span | None, their_birth: int = 0) -> Agreement | None:
        """The offset that the sightings bear out, if any. Logs with no `span` must prove it with job IDs."""
        if not self._keys:
            return None
        as_logged, sparse = self._agreement(0), span is None
        if as_logged.n_agreeing >= 0.9 * len(self._keys) and as_logged.n_jobs >= 0.8 * self.count_jobs(self.times > 0):
            return as_logged
        scores = {offset: int(self.agreeing(offset).sum()) for offset in self._candidates()}
        if span and (skewed := self._skew(scores, as_logged, span, their_birth)):
            return skewed
        top = max(scores.values())
        # Periodic events fit many offsets nearly as well, so a time zone is preferred to a wrong clock.
        zones = [offset for offset, score in scores.items() if offset % QUARTER_HOUR == 0 and score >= 0.8 * top > 0]
        if 0 in zones:
            return as_logged
        offset = max(zones or scores, key=lambda candidate: (scores[candidate], -abs(candidate)))
        if not zones and top:
            offset = self._centred(offset)
        found = self._agreement(0 if abs(offset) <= _TOLERANCE else offset)
        # Logs that overlap only in part agree more often when slid along, so agreement where they do overlap wins.
        outweighed = found.n_jobs >= as_logged.n_jobs + 2 and found.n_agreeing >= 2 * as_logged.n_agreeing
        if as_logged.n_agreeing >= max(0.8 * self._n_overlapping(0), 1) and not outweighed:
            return as_logged
        return found if self._convincing(found, sparse) else as_logged if as_logged.n_agreeing else None

    def _skew(self, scores: dict[int, int], as_logged: Agreement, span: Span, their_birth: int) -> Agreement | None:
        """Retries agree by chance. But if one side vouches for the time of a job and lacks it, a clock is off."""
        offset = max(scores, key=lambda candidate: (scores[candidate], -abs(candidate)))
        nearly_all = scores[offset] >= max(3, 0.9 * len(self._keys), scores[0] + 1)
        by_far = scores[offset] >= max(3, 0.5 * len(self._keys), 3 * scores[0])
        if abs(offset) >= QUARTER_HOUR - MINUTE or not (nearly_all or by_far):
            return None
        found = self._agreement(self._centred(offset))
        theirs = self.times - found.offset
        vouched = ((theirs > span.first + _TOLERANCE) | span.from_birth) & (theirs < span.last - _TOLERANCE)
        lacking = vouched & ~self._seen_by_us(theirs) | (self.times < their_birth - _TOLERANCE)
        missed = self.count_jobs(self.agreeing(found.offset) & ~self.agreeing(0) & lacking)
        return found if missed and abs(found.offset) > 2 * _TOLERANCE and found.n_jobs >= as_logged.n_jobs else None

    def _seen_by_us(self, times: Integers) -> NDArray[np.bool_]:
        """For each sighting, whether we have its topic at that other time too."""
        same_topic = self._ranks[:, None] == self._ranks
        return np.asarray((same_topic & (np.abs(times[:, None] - self.times) <= _TOLERANCE)).any(axis=1))

    def _centred(self, offset: int) -> int:
        return offset + round(float(np.median(self._residues(offset)[self.agreeing(offset)])) / SECOND) * SECOND

    def _candidates(self) -> set[int]:
        differences: Counter[int] = Counter()
        rarest_first = sorted(range(len(self._keys)), key=lambda at: len(self._theirs[self._keys[at]]))
        for at in rarest_first:
            ours = int(self.times[at])
            differences.update(round((ours - time) / SECOND) * SECOND for time in self._theirs[self._keys[at]])
            if differences.total() > 20_000:
                break
        zones = {round(difference / QUARTER_HOUR) * QUARTER_HOUR for difference in differences}
        commonest = {difference for difference, _ in differences.most_common(100)}
        return {0} | commonest | {zone for zone in zones if abs(zone) <= _ZONE_RANGE}

    def _agreement(self, offset: int) -> Agreement:
        rows = self.agreeing(offset)
        return Agreement(offset, int(rows.sum()), self.count_jobs(rows))

    def _n_overlapping(self, offset: int) -> int:
        moved = self.times - offset
        return int(((moved >= self._first - _TOLERANCE) & (moved <= self._last + _TOLERANCE)).sum())

    def _convincing(self, found: Agreement, sparse: bool) -> bool:
        """Logs of different hours must not be slid over each other just because their events recur."""
        if found.n_agreeing < 0.4 * self._n_overlapping(found.offset):
            return False
        if abs(found.offset) > _ZONE_RANGE:
            return found.n_jobs >= 3
        if found.offset % QUARTER_HOUR == 0:
            return found.n_jobs >= 1 or (found.n_agreeing >= 3 and not sparse)
        ends = np.array([self.times.min(), self.times.max()]) - found.offset
        from_end_to_end = bool((np.abs(ends - [self._first, self._last]) <= _TOLERANCE).all())
        recurs_alike = from_end_to_end and found.n_agreeing >= max(4, 0.9 * len(self.times)) and not sparse
        return found.n_jobs >= 2 or (recurs_alike and abs(found.offset) < QUARTER_HOUR)
