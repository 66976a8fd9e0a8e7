"""The timeline's lanes: the negotiator, each schedd and each machine, with the time that its log covers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from condorlog.align import Stream
from condorlog.basics.numbering import Numbering
from condorlog.basics.times import SECOND
from condorlog.correlate import Attempt, Crash
from condorlog.diagnose import Pool, Verdict
from condorlog.model.daemons import MAIN_LOGS
from condorlog.present.report.text import displayable, milliseconds
from condorlog.tables.selection import Selection, is_host

_BANNER_TAKES = 2 * SECOND


class Lane(NamedTuple):
    daemon: str
    name: str | None


class Mark(NamedTuple):
    """A time when a daemon was down, or the moment when it came back."""

    lane: Lane
    kind: str
    time: int
    back_at: int | None
    text: str


def lane_of(attempt: Attempt) -> Lane:
    if attempt.machine or attempt.by("startd") or attempt.by("starter"):
        return Lane("startd", attempt.machine)
    if attempt.schedd or attempt.by("schedd") or attempt.by("shadow"):
        return Lane("schedd", attempt.schedd)
    return Lane("negotiator", None)


def _lane_of_stream(stream: Stream) -> Lane:
    return Lane(stream.daemon or "", None if stream.daemon == "negotiator" else stream.name)


def _streams_by_lane(pool: Pool) -> dict[Lane, list[Stream]]:
    streams: defaultdict[Lane, list[Stream]] = defaultdict(list)
    for stream in pool.aligned.streams:
        if stream.daemon in MAIN_LOGS:
            streams[_lane_of_stream(stream)].append(stream)
    return streams


def lanes_of(pool: Pool, verdicts: list[Verdict], selection: Selection) -> Numbering[Lane]:
    """A machine on which nothing happened has a lane too, unless the filters rule it out."""
    wanted = {"negotiator": None, "schedd": selection.schedd, "startd": selection.machine}
    logged = (lane for lane in _streams_by_lane(pool) if is_host(wanted[lane.daemon], lane.name))
    lanes = dict.fromkeys([*logged, *(lane_of(verdict.attempt) for verdict in verdicts)])
    for crash in pool.correlated.crashes:
        if crash.daemon in MAIN_LOGS and is_host(wanted[crash.daemon], crash.host):
            lanes[Lane(crash.daemon, None if crash.daemon == "negotiator" else crash.host)] = None
    return Numbering({lane: number for number, lane in enumerate(lanes)})


def described(pool: Pool, lanes: Numbering[Lane]) -> list[dict[str, Any]]:
    streams = _streams_by_lane(pool)
    return [
        {
            "daemon": lane.daemon,
            "name": displayable(lane.name or ""),
            "label": displayable(pool.short(lane.name)) if lane.name else "",
            "log": MAIN_LOGS[lane.daemon],
            "covered": sorted(span for stream in streams.get(lane, []) for span in _covered(stream)),
        }
        for lane in lanes
    ]


def _covered(stream: Stream) -> list[tuple[int, int]]:
    return [(milliseconds(first), milliseconds(last)) for first, last in stream.covered]


def marks_of(pool: Pool, lanes: Numbering[Lane]) -> list[Mark]:
    """Crashes come first."""
    on_host: defaultdict[str | None, list[Lane]] = defaultdict(list)
    for lane in lanes:
        on_host[pool.negotiator.host if lane.daemon == "negotiator" and pool.negotiator else lane.name].append(lane)
    crashes = [
        Mark(lane, "crash", crash.time, crash.back_at, _what_befell(crash))
        for crash in pool.correlated.crashes
        for lane in _lanes_hit(crash, on_host[crash.host])
        if lane in lanes
    ]
    restarts = [
        mark
        for lane, streams in _streams_by_lane(pool).items()
        if lane in lanes
        for stream in streams
        for mark in _restarts(lane, stream)
    ]
    return crashes + restarts


def _lanes_hit(crash: Crash, on_its_host: list[Lane]) -> list[Lane]:
    """A daemon with no lane, such as the master, is marked on the lanes of its host."""
    if crash.daemon in ("negotiator", "collector"):
        return [Lane("negotiator", None)]
    return [Lane(crash.daemon, crash.host)] if crash.daemon in MAIN_LOGS else on_its_host


def _what_befell(crash: Crash) -> str:
    return f"The {crash.daemon} {'was killed, or its host went down' if crash.silent else 'crashed or was killed'}"


def _restarts(lane: Lane, stream: Stream) -> Iterator[Mark]:
    stopped_at: int | None = None
    for event in stream.events({"starting_up", "exiting"}):
        if event.kind == "exiting":
            stopped_at = event.time
            continue
        if stopped_at is not None:
            yield Mark(lane, "stop", stopped_at, event.time, f"The {lane.daemon} was stopped")
        if event.time - stream.start > _BANNER_TAKES:  # a log's opening banner is no restart
            yield Mark(lane, "restart", event.time, event.time, f"The {lane.daemon} started again")
        stopped_at = None
