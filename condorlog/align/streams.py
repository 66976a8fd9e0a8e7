"""Puts each daemon's files together: rotations in order, and every message once."""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

import numpy as np
import pyarrow as pa

from condorlog.align.names import Names
from condorlog.align.places import ROLES, place_of, slot_in_name
from condorlog.basics.columns import Integers
from condorlog.basics.times import HOUR, SECOND
from condorlog.events import Event, File, Log, strings
from condorlog.events.log import KeyedEvent, keyed_events
from condorlog.events.stamps import run_starts
from condorlog.model.daemons import daemon_of

E = TypeVar("E", bound=Event)

_FIRST_ID = attrgetter("first_id")


@dataclass(eq=False)
class Stream:
    """All that one daemon wrote; for starters, all that the starters of one slot wrote."""

    daemon: str | None
    host: str | None
    origin: str
    """The host's name or, if that is unknown, where its files lie. Streams of one origin share a clock."""
    slot: str | None
    logs: list[Log]
    name: str | None = None
    """The schedd's or machine's name, which is the host's unless that has two schedds."""

    def events(self, kinds: Collection[str]) -> Iterator[Event]:
        return _merged([log.events(kinds) for log in self.logs])

    def keyed_events(self, rows: list[Integers]) -> Iterator[KeyedEvent]:
        return _merged(list(map(keyed_events, self.logs, rows)))

    def event(self, event_id: int) -> Event:
        log = self.logs[bisect_right(self.logs, event_id, key=_FIRST_ID) - 1]
        return log.event(event_id - log.first_id)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """The first and last time of each log. Valid once the clocks are set."""
        return [log.span for log in self.logs]

    @cached_property
    def start(self) -> int:
        return min(first for first, _ in self.spans)

    @cached_property
    def end(self) -> int:
        return max(last for _, last in self.spans)

    @cached_property
    def covered(self) -> list[tuple[int, int]]:
        """The periods in which a missing line means that nothing happened. Gaps between excerpts are left out."""
        spans = [(self.start, self.end)] if self.is_whole else self.spans
        return [(first - 2 * SECOND, last + 2 * SECOND) for first, last in spans]

    def covers(self, time: int) -> bool:
        return any(first <= time <= last for first, last in self.covered)

    @cached_property
    def is_whole(self) -> bool:
        return not any(log.is_excerpt for log in self.logs)


def _merged(logs: list[Iterator[E]]) -> Iterator[E]:
    return logs[0] if len(logs) == 1 else iter(heapq.merge(*logs, key=attrgetter("time")))


def drop_copies(files: list[File]) -> None:
    """A file that was given twice counts once."""
    seen: defaultdict[tuple[str, int, bytes], list[File]] = defaultdict(list)
    for file in (file for file in files if file.logs):
        texts = [log.text for log in file.logs]
        alike = seen[file.label, len(texts[0]), texts[0][-200:]]
        original = next((other for other in alike if [log.text for log in other.logs] == texts), None)
        if original:
            file.logs, file.analyses, file.job_events, file.event_logs = [], [], [], []
            file.notes.append(f"skipped: the same as {original.name}")
        else:
            alike.append(file)


def make_streams(logs: list[Log], names: Names) -> list[Stream]:
    groups: defaultdict[tuple[str, str, str, str], list[Log]] = defaultdict(list)
    for log in logs:
        origin = log.host or f"{ROLES.get(log.daemon, log.daemon)} in {'/'.join(place_of(log.path))}"
        slot = slot_in_name(log.path) if log.daemon == "starter" else None
        own_file = log.file if log.daemon == "dagman" else ""  # each DAG has a DAGMan of its own
        groups[origin, log.daemon or "", slot or "", own_file].append(log)
    streams = [
        Stream(daemon or None, chain[0].host, origin, slot or None, chain, chain[0].host)
        for (origin, daemon, slot, _), group in sorted(groups.items())
        for chain in _chains(group)
    ]
    _name_second_schedds(streams, names)
    return streams


def _span(log: Log) -> tuple[int, int]:
    """The earliest and the latest stamp, which are not the first and last if the clock stepped back."""
    return int(log.messages.logged.min()), int(log.messages.logged.max())


def _age(log: Log) -> tuple[int, bool]:
    """Of two files that begin in one second, the one that was rotated away is the older."""
    return int(log.messages.logged[0]), not len(log.rows({"log_rotated"}))


def _chains(logs: list[Log]) -> list[list[Log]]:
    """Groups logs by process. Two that cover the same time with different messages are from different ones."""
    logs = sorted(logs, key=len, reverse=True)  # the fuller log keeps a shared line: NegotiatorLog, not MatchLog
    begins, ends = np.array([_span(log) for log in logs]).T
    chain_of = np.full(len(logs), -1)
    chains: list[list[Log]] = []
    for at, log in enumerate(logs):
        overlaps = (begins <= ends[at]) & (ends >= begins[at])  # a paste can have thousands of excerpts
        rivals = ([logs[other] for other in np.flatnonzero(overlaps & (chain_of == n))] for n in range(len(chains)))
        number = next((n for n, others in enumerate(rivals) if _absorb(others, log)), len(chains))
        if number == len(chains):
            chains.append([])
        if len(log):
            chains[number].append(log)
            chain_of[at] = number
    return [sorted(chain, key=_age) if len(chain) > 1 else chain for chain in chains]


def _absorb(chain: list[Log], log: Log) -> bool:
    """Removes from the log the messages that the chain already has. False if it is another process's log."""
    first, last = _span(log)
    repeated = np.zeros(len(log), bool)
    clashes = False
    for other in chain:
        begin, end = _span(other)
        begin, end = max(first, begin), min(last, end)
        if begin > end or (begin == end and _is_rotation(log, other)):
            continue
        shared = _shared_rows(log, other)
        repeated[shared] = True
        inside = ((log.messages.logged >= begin) & (log.messages.logged <= end)).sum()
        near = place_of(log.path) == place_of(other.path) and (end - begin <= HOUR and _is_rotation(log, other))
        clashes |= end - begin > 2 * SECOND and len(shared) < inside / 2 and not (near or log.is_excerpt)
    if not clashes and repeated.any():
        log.keep(~repeated)
        log.notes += (f"{repeated.sum():,} messages are also in another file, and count there",)
    return not clashes


def _is_rotation(log: Log, other: Log) -> bool:
    """Whether one file continues the other. Then equal lines on both sides are different events."""
    older, newer = sorted((log, other), key=_age)
    return newer.event(0).kind == "log_continued" and older.event(len(older) - 1).kind == "log_rotated"


def _shared_rows(log: Log, other: Log) -> Integers:
    """Equal lines in one second can be distinct events, so a line is shared only as often as both logs have it."""
    like = other.rows(log.kinds)
    theirs = like[np.isin(other.messages.logged[like], _moments(log))]
    ours = np.flatnonzero(np.isin(log.messages.logged, _moments(other)))
    columns = zip(_identities(log, ours), _identities(other, theirs), strict=True)
    lines = strings.row_numbers([pa.concat_arrays(both) for both in columns])
    available = np.bincount(lines[len(ours) :], minlength=len(lines))
    order = np.argsort(lines[: len(ours)], kind="stable")
    n_before = np.arange(len(ours)) - lines[order].searchsorted(lines[order])
    return np.sort(ours[order[n_before < available[lines[order]]]])


def _moments(log: Log) -> Integers:
    return log.messages.logged[run_starts(log.messages.logged)]


def _identities(log: Log, rows: Integers) -> list[pa.Array]:
    """The columns that identify a line. Concurrent starters and shadows differ only in their pids."""
    pids = [log.column("pid", rows)] if daemon_of(log.daemon).parent else []
    return [strings.of_integers(log.messages.logged[rows]), strings.first_lines(log.message_column(rows)), *pids]


def _name_second_schedds(streams: list[Stream], names: Names) -> None:
    """The schedd that starts most shadows keeps the host's name; another is named after its folder too."""
    schedds: defaultdict[str, list[Stream]] = defaultdict(list)
    for stream in streams:
        if stream.daemon == "schedd" and stream.host:
            schedds[stream.host].append(stream)
    for host, group in schedds.items():
        group.sort(key=lambda stream: -sum(len(log.rows({"shadow_started"})) for log in stream.logs))
        for second in group[1:]:
            place = place_of(second.logs[0].path)
            second.name = f"{place.tag or place.folder.rpartition('/')[2]}@{host}"
            for event in second.events({"own_address"}):
                names.add_second_schedd(event.get("own_addr") or "", second.name)
            for shadows in streams:
                if shadows.daemon == "shadow" and place_of(shadows.logs[0].path) == place:
                    shadows.name = second.name
