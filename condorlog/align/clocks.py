"""Finds each host's clock offset from the reference clock: the negotiator's, or else the first schedd's."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from condorlog.align.comparison import Comparison, period_of
from condorlog.align.names import Names
from condorlog.align.observations import LogObservations, ObservationKind, Observations, labeller, logs_to_compare
from condorlog.align.streams import Stream
from condorlog.align.zones import startd_start_times, zone_of
from condorlog.basics.columns import Integers
from condorlog.basics.errors import InputError
from condorlog.basics.numbering import Numbering
from condorlog.basics.times import HOUR, MINUTE, SECOND
from condorlog.events import Log
from condorlog.events.stamps import steps_back
from condorlog.model.daemons import DAEMONS, Host, daemon_of
from condorlog.model.identifiers import short_host
from condorlog.model.manifest import HostClock

_RANK: dict[str | None, int] = {name: rank for rank, name in enumerate(DAEMONS) if DAEMONS[name].is_followed}
_SUBMIT_RANK = max(rank for name, rank in _RANK.items() if daemon_of(name).host is Host.SUBMIT)
_HOURS_OF_CHANGE = (23, 0, 1, 2, 3)
_MOST_PARTS = 16  # beyond this, searching each part costs more than sorting them into one


@dataclass(eq=False)
class Clock:
    """The clock that stamped some logs. `offset` is how far it runs ahead of the reference; None if unknown."""

    origin: str
    streams: list[Stream] = field(default_factory=list)
    logs: list[Log] = field(default_factory=list)
    offset: int | None = None
    steps: list[tuple[int, int]] = field(default_factory=list)
    """Daylight saving: the first logged time after each change, and what the offset changes by."""

    @property
    def host(self) -> str | None:
        return self.streams[0].host

    @property
    def rank(self) -> int:
        return min(_RANK.get(stream.daemon, len(DAEMONS)) for stream in self.streams)

    def apply(self, offset: int) -> None:
        turning = [log.messages.logged for log in self.logs if self.steps and len(_falls_back(log.messages.logged))]
        began = min((int(logged[0]) for logged in turning), default=0)
        for log in self.logs:
            log.shift = offset
            for at, change in self.steps:
                log.shift = log.shift + change * _after_step(log.messages.logged, at, change, began)
            first = log.shift if isinstance(log.shift, int) else int(log.shift[0])
            log.clock_offset = None if self.offset is None else first


def set_clocks(
    streams: list[Stream], names: Names, given: Mapping[str, int], recorded: Mapping[str, HostClock]
) -> list[Clock]:
    """Shifts every log's times to the reference clock, which is the first of those returned."""
    clocks = _clocks_of(streams)
    for clock in clocks:
        clock.steps = _steps_back(clock)
        clock.apply(0)
    if clocks:
        _Aligner(clocks, names).run(_given_offsets(clocks, given), _recorded_zones(clocks, recorded))
    return clocks


def _clocks_of(streams: list[Stream]) -> list[Clock]:
    """Epoch stamps are UTC whatever the host's zone, so a host can have two clocks. Sorted by rank."""
    clocks: dict[tuple[str, bool], Clock] = {}
    for stream in streams:
        for log in stream.logs:
            clock = clocks.setdefault((stream.origin, log.has_epoch_stamps), Clock(stream.origin))
            clock.logs.append(log)
            if stream not in clock.streams[-1:]:
                clock.streams.append(stream)
    return sorted(clocks.values(), key=lambda clock: (clock.rank, clock.origin))


def _given_offsets(clocks: list[Clock], given: Mapping[str, int]) -> dict[Clock, int]:
    offsets: dict[Clock, int] = {}
    for name, offset in given.items():
        named = [clock for clock in clocks if clock.host and name in (clock.host, short_host(clock.host))]
        if not named:
            hosts = ", ".join(sorted({clock.host for clock in clocks if clock.host})[:10]) or "none has a name"
            raise InputError(f"An offset was given for {name}, but no log is from that host ({hosts}).")
        offsets |= dict.fromkeys(named, offset)
    return offsets


def _recorded_zones(clocks: list[Clock], recorded: Mapping[str, HostClock]) -> dict[Clock, int]:
    """How far each clock was ahead of UTC when `collect` asked."""
    local = (clock for clock in clocks if clock.host in recorded and not clock.logs[0].has_epoch_stamps)
    return {clock: lead * SECOND for clock in local if (lead := recorded[clock.host or ""].lead) is not None}


def _falls_back(logged: Integers) -> Integers:
    rows = steps_back(logged, beyond=30 * MINUTE)
    return rows[logged[rows - 1] - logged[rows] <= HOUR + MINUTE]


def _steps_back(clock: Clock) -> list[tuple[int, int]]:
    """Stamps that jump back into the hour just ended show the end of daylight saving."""
    starts = set()
    for log in (log for log in clock.logs if not log.is_excerpt):
        logged = log.messages.logged
        for row in _falls_back(logged):
            if logged[row - 1] // HOUR == logged[row] // HOUR and logged[row] // HOUR % 24 in _HOURS_OF_CHANGE:
                starts.add(int(logged[row]) // HOUR * HOUR)
    return [(start, -HOUR) for start in sorted(starts)]


def _after_step(logged: Integers, at: int, change: int, began: int) -> Integers:
    """1 for each line written after the step. The repeated hour is told apart by the order of the lines.

    When daylight saving ends, an hour occurs twice. A log that begins in it and never steps back is in the second
    one if it runs past the hour, or seems to begin before the logs that do step back (at `began`).
    """
    after = logged >= at - min(change, 0)
    if change < 0:
        jumps = [row for row in _falls_back(logged) if at <= logged[row] < at + HOUR]
        of_second_pass = logged[0] >= at and (after[-1] or logged[0] < began - MINUTE)
        after[jumps[0] if jumps else 0 if of_second_pass else len(logged) :] = True
    return after.astype(np.int64)


class _Aligner:
    """Aligns each clock with those already aligned, starting from the reference."""

    def __init__(self, clocks: list[Clock], names: Names) -> None:
        self._clocks, self._names = clocks, names
        self._settled: list[Observations] = []
        self._newly_settled: list[Clock] = []
        """Their observations are gathered only if another clock is still to be compared."""
        self._numbers = Numbering[Hashable]()
        self._observations_in = cache(partial(LogObservations, labels_of=labeller(names)))
        period = period_of(clocks[0].logs)
        self._start = period.first if period and period.from_start else 0
        """When the reference daemon started; 0 unless its log and each aligned submit host's begin at start-up."""

    def run(self, given: dict[Clock, int], recorded: dict[Clock, int]) -> None:
        reference = self._clocks[0]
        for clock, offset in ({reference: 0} | given).items():
            self._settle(clock, offset)
        waiting = self._spread([clock for clock in self._clocks if clock.offset is None], known=True)
        if waiting:
            starts = startd_start_times((log for clock in self._clocks for log in clock.logs), self._names)
            zones = {one: zone for one in self._clocks if (zone := zone_of(one.logs, starts[one.host])) is not None}
            zones |= recorded
            home = next((zone - clock.offset for clock, zone in zones.items() if clock.offset is not None), None)
            for clock in waiting:
                if home is not None and clock in zones:
                    self._settle(clock, zones[clock] - home)
            waiting = self._spread([clock for clock in waiting if clock.offset is None], known=True)
        while waiting:  # hosts that share nothing with the reference can still be aligned with each other
            self._settle(waiting[0], 0, known=False)
            waiting = self._spread(waiting[1:], known=False) if waiting[0].rank <= _SUBMIT_RANK else waiting[1:]

    def _spread(self, waiting: list[Clock], known: bool) -> list[Clock]:
        while True:
            left = [clock for clock in waiting if not self._compare(clock, known)]
            if len(left) == len(waiting):
                return left
            waiting = left

    def _compare(self, clock: Clock, known: bool) -> bool:
        comparison = Comparison(self._observations_of(clock, as_the_other_side=True), self._of_the_settled())
        found = comparison.best(period_of(clock.logs), self._start)
        if found:
            offset = _with_step(clock, comparison, found.offset)
            self._settle(clock, offset, known=known or offset != 0)
        return found is not None

    def _settle(self, clock: Clock, offset: int, known: bool = True) -> None:
        clock.offset = offset if known else None
        clock.apply(offset)
        if clock.rank <= _SUBMIT_RANK and not ((period := period_of(clock.logs)) and period.from_start):
            self._start = 0
        if clock.rank <= _SUBMIT_RANK or len(self._clocks) < 50:  # one execute host says nothing about another
            self._newly_settled.append(clock)

    def _of_the_settled(self) -> list[Observations]:
        self._settled += (self._observations_of(one, as_the_other_side=False).by_key() for one in self._newly_settled)
        self._newly_settled.clear()
        if len(self._settled) > _MOST_PARTS:
            self._settled = [Observations.together(self._settled).by_key()]
        return self._settled

    def _observations_of(self, clock: Clock, as_the_other_side: bool) -> Observations:
        @cache
        def number(subject: str | None, what: ObservationKind) -> int:
            return self._numbers[subject or clock.origin, (subject is None) != as_the_other_side, what]

        return Observations.together(self._observations_in(log).seen(number) for log in logs_to_compare(clock.logs))


def _with_step(clock: Clock, comparison: Comparison, offset: int) -> int:
    """If the offset changes by an hour part-way (daylight saving), records that step. Gives the first offset."""
    agreeing = comparison.agreeing(offset)
    for change in (HOUR, -HOUR):
        others = comparison.agreeing(offset + change)
        ours, theirs = comparison.times[agreeing & ~others], comparison.times[others & ~agreeing]
        if len(ours) < 2 or len(theirs) < 2:
            continue
        at_night = max(ours.min(), theirs.min()) // HOUR % 24 in _HOURS_OF_CHANGE
        if comparison.count_jobs(others & ~agreeing) < 2 and not at_night:
            continue
        if ours.max() < theirs.min():
            clock.steps.append((_step_time(int(ours.max()), int(theirs.min()), change), change))
            return offset
        if theirs.max() < ours.min():
            clock.steps.append((_step_time(int(theirs.max()), int(ours.min()), -change), -change))
            return offset + change
    return offset


def _step_time(last_before: int, first_after: int, change: int) -> int:
    whole_hour = first_after // HOUR * HOUR
    return (whole_hour if whole_hour > last_before else first_after) + min(change, 0)
