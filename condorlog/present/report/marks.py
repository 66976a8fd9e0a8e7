"""What befell the daemon of each lane: crashes, stops and restarts, and the time that it was out of the pool."""

from collections.abc import Iterator
from typing import NamedTuple

from condorlog.align import Stream
from condorlog.basics.times import MINUTE, SECOND
from condorlog.correlate import Crash
from condorlog.diagnose import Finding, Pool
from condorlog.diagnose.ordinary import is_ok
from condorlog.model.daemons import MAIN_LOGS
from condorlog.present.report.lanes import Lane, streams_by_lane

_BANNER_TAKES = 2 * SECOND
_DYING_TAKES = MINUTE
_ABSENCES = {
    "collector_unreachable": "not in the pool",
    "machine_drained": "out of service",
    "negotiator_down": "not running",
}


class Mark(NamedTuple):
    lane: Lane
    kind: str
    time: int
    until: int | None
    """None if it lasts until the logs end."""
    text: str


def marks_of(pool: Pool, findings: list[Finding]) -> list[Mark]:
    """The most telling first."""
    streams = streams_by_lane(pool)
    restarts = (
        mark
        for lane, own in streams.items()
        if lane.daemon in MAIN_LOGS
        for one in own
        for mark in _restarts(lane, one)
    )
    return [*_absences(pool, findings), *_crashes(pool, streams), *restarts]


def _absences(pool: Pool, findings: list[Finding]) -> Iterator[Mark]:
    for finding in findings:
        if finding.cause not in _ABSENCES or finding.attempt_ids or finding.first_seen is None:
            continue
        until = None if finding.ongoing else finding.last_seen
        for lane in _absent_lanes(finding):
            # A machine that starts jobs is in some pool, though one of its collectors fails.
            starts = pool.on_machine(lane.name).starts(is_ok) if lane.daemon == "startd" else []
            if not any(finding.first_seen < time <= (until or time) for time in starts):
                yield Mark(lane, "absent", finding.first_seen, until, _ABSENCES[finding.cause])


def _absent_lanes(finding: Finding) -> list[Lane]:
    if finding.cause == "negotiator_down":
        return [Lane("negotiator", None)]
    return [Lane("startd", machine) for machine in finding.machines]


def _crashes(pool: Pool, streams: dict[Lane, list[Stream]]) -> Iterator[Mark]:
    """Each is on the lane of the daemon that died, and on no other."""
    lane_of_log = {log: lane for lane, own in streams.items() for stream in own for log in stream.logs}
    # A master or the like logs so seldom that its last line does not tell when it died.
    crashes = [crash for crash in pool.correlated.crashes if crash.daemon in MAIN_LOGS or not crash.silent]

    def lane_of(crash: Crash) -> Lane:
        own = (lane_of_log[event.log] for event in crash.events if event.log.daemon == crash.daemon)
        return next(own, Lane.of(crash.daemon, crash.host))

    latest = {lane_of(crash): crash for crash in crashes}
    for crash in crashes:
        lane = lane_of(crash)
        goes_on = latest[lane] is not crash or any(one.end > crash.time + _DYING_TAKES for one in streams.get(lane, []))
        what = "was killed, or its host went down" if crash.silent else "crashed or was killed"
        until = crash.back_at or (crash.time if goes_on else None)
        yield Mark(lane, "crash", crash.time, until, f"The {crash.daemon} {what}")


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
