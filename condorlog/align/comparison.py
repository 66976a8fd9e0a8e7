"""Finds the offset at which two hosts' observations agree."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from condorlog.align.observations import Observations, logs_to_compare
from condorlog.basics.columns import Integers
from condorlog.basics.times import HOUR, MINUTE, SECOND
from condorlog.events import Log

QUARTER_HOUR = 15 * MINUTE
_TOLERANCE = 2 * SECOND
_ZONE_RANGE = 26 * HOUR
_MOST_PROBES = 2000
_BANNER_LINES = 5


class LoggedPeriod(NamedTuple):
    first: int
    last: int
    from_start: bool
    """Each log begins with its daemon's start-up banner, so no earlier event can be missing."""


def period_of(logs: list[Log]) -> LoggedPeriod | None:
    """The period that these logs record in full. None for excerpts, which may skip lines."""
    if any(log.is_excerpt for log in logs):
        return None
    from_start = all(map(_opens_with_banner, logs_to_compare(logs)))
    firsts, lasts = zip(*(log.span for log in logs), strict=True)
    return LoggedPeriod(min(firsts), max(lasts), from_start)


def _opens_with_banner(log: Log) -> bool:
    return any(log.shapes[shape].kind == "starting_up" for shape in log.messages.shape_ids[:_BANNER_LINES].tolist())


class Agreement(NamedTuple):
    offset: int
    n_agreeing: int
    n_jobs: int


class Comparison:
    """Compares one host's observations with other hosts' observations of the same things."""

    def __init__(self, ours: Observations, theirs: Sequence[Observations]) -> None:
        """Each part of `theirs` is sorted by key."""
        is_shared = np.zeros(len(ours.keys), bool)
        for part in theirs:
            is_shared |= np.less(*part.ranges(ours.keys))
        ours = ours.select(is_shared)
        ours = ours.select(slice(None, None, len(ours.keys) // _MOST_PROBES + 1))
        self.times, self._jobs = ours.times, ours.jobs
        keys, self._ranks = np.unique(ours.keys, return_inverse=True)
        shared = Observations.together(part.with_keys(keys) for part in theirs)
        self._theirs = shared.select(np.lexsort((shared.times, shared.keys)))
        self._ranges = self._theirs.ranges(ours.keys)
        # So that one binary search serves all keys, each key's times get their own range of one sorted array.
        self._first, self._last = (int(shared.times.min()), int(shared.times.max())) if len(keys) else (0, 0)
        self._stretch = (self._last - self._first) // 1000 + 10_000
        line = keys.searchsorted(self._theirs.keys) * self._stretch + (self._theirs.times - self._first) // 1000
        self._line = np.concatenate([[-(2**60)], line, [2**60]])

    def _residues(self, offset: int) -> Integers:
        """How far each of our observations lies from the nearest of theirs, once the offset is taken off."""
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
        """How many different jobs these observations are about."""
        return len(set(self._jobs[rows].tolist()) - {0})

    def best(self, period: LoggedPeriod | None, their_start: int = 0) -> Agreement | None:
        """The best supported offset, if any. Without a `period`, it needs matching job IDs."""
        if not len(self.times):
            return None
        as_logged = self._agreement(0)
        if as_logged.n_agreeing >= 0.9 * len(self.times) and as_logged.n_jobs >= 0.8 * self.count_jobs(self.times > 0):
            return as_logged
        whole = self._from_end_to_end(as_logged) if period and period.from_start and their_start else None
        if whole and whole.n_jobs:
            return whole
        scores = {offset: int(self.agreeing(offset).sum()) for offset in self._candidates()}
        found = whole or self._likeliest(scores, as_logged, period, their_start)
        is_apart = not self._n_overlapping(0)
        return None if found and is_apart and self._has_rival(found, scores) else found

    def _has_rival(self, found: Agreement, scores: dict[int, int]) -> bool:
        """Periodic events agree nearly as well one period earlier or later, so they prove no offset."""
        return any(
            self._agreement(offset).n_jobs >= found.n_jobs
            for offset, score in scores.items()
            if abs(offset - found.offset) > 2 * _TOLERANCE and 3 * score >= 2 * found.n_agreeing
        )

    def _likeliest(
        self, scores: dict[int, int], as_logged: Agreement, period: LoggedPeriod | None, their_start: int
    ) -> Agreement | None:
        if period and (skewed := self._skew(scores, as_logged, period, their_start)):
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
        # A false offset can win by making the logs overlap more, so keep 0 if they agree where they overlap now.
        outweighed = found.n_jobs >= as_logged.n_jobs + 2 and found.n_agreeing >= 2 * as_logged.n_agreeing
        if as_logged.n_agreeing >= max(0.8 * self._n_overlapping(0), 1) and not outweighed:
            return as_logged
        return found if self._convincing(found, period is None) else as_logged if as_logged.n_agreeing else None

    def _from_end_to_end(self, as_logged: Agreement) -> Agreement | None:
        """If both logs begin at start-up, one job is enough: the first and last times must differ by one offset."""
        ours, theirs = self.times, self._theirs.times
        if self._jobs.any():  # one side logs the events without a job more often than the other
            ours, theirs = ours[self._jobs != 0], theirs[self._theirs.jobs != 0]
        offset, at_the_end = int(ours.min() - theirs.min()), int(ours.max() - theirs.max())
        if abs(offset - at_the_end) > _TOLERANCE or not _TOLERANCE < abs(offset) <= _ZONE_RANGE:
            return None
        zone = round(offset / QUARTER_HOUR) * QUARTER_HOUR
        found = self._agreement(zone if abs(offset - zone) <= _TOLERANCE else offset)
        enough = max(2 if found.n_jobs else 4, 0.9 * len(ours), as_logged.n_agreeing + 1)
        return found if found.n_agreeing >= enough else None

    def _skew(
        self, scores: dict[int, int], as_logged: Agreement, period: LoggedPeriod, their_start: int
    ) -> Agreement | None:
        """Detects a clock that is minutes off: at offset 0, one log covers a job's time but lacks the job."""
        offset = max(scores, key=lambda candidate: (scores[candidate], -abs(candidate)))
        nearly_all = scores[offset] >= max(3, 0.9 * len(self.times), scores[0] + 1)
        by_far = scores[offset] >= max(3, 0.5 * len(self.times), 3 * scores[0])
        if abs(offset) >= QUARTER_HOUR - MINUTE or not (nearly_all or by_far):
            return None
        found = self._agreement(self._centred(offset))
        theirs = self.times - found.offset
        covered = ((theirs > period.first + _TOLERANCE) | period.from_start) & (theirs < period.last - _TOLERANCE)
        lacking = covered & ~self._seen_by_us(theirs) | (self.times < their_start - _TOLERANCE)
        missed = self.count_jobs(self.agreeing(found.offset) & ~self.agreeing(0) & lacking)
        return found if missed and abs(found.offset) > 2 * _TOLERANCE and found.n_jobs >= as_logged.n_jobs else None

    def _seen_by_us(self, times: Integers) -> NDArray[np.bool_]:
        """For each of our observations, whether we also logged the same thing at the given time."""
        same_topic = self._ranks[:, None] == self._ranks
        return np.asarray((same_topic & (np.abs(times[:, None] - self.times) <= _TOLERANCE)).any(axis=1))

    def _centred(self, offset: int) -> int:
        return offset + round(float(np.median(self._residues(offset)[self.agreeing(offset)])) / SECOND) * SECOND

    def _candidates(self) -> set[int]:
        differences: Counter[int] = Counter()
        begins, ends = self._ranges
        n_differences = 0
        for at in np.argsort(ends - begins, kind="stable").tolist():  # the rarest first
            seconds = np.rint((self.times[at] - self._theirs.times[begins[at] : ends[at]]) / SECOND).astype(np.int64)
            differences.update((seconds * SECOND).tolist())
            n_differences += len(seconds)
            if n_differences > 20_000:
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
        """Whether the agreement is more than periodic events would give by chance."""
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
