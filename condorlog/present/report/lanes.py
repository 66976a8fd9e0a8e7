"""The timeline's lanes: the negotiator, each schedd and each machine, with the time that its log covers."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from condorlog.align import Stream
from condorlog.correlate import Attempt
from condorlog.diagnose import Diagnosis, Pool
from condorlog.model.daemons import MAIN_LOGS
from condorlog.tables.selection import Selection, is_host


class Lane(NamedTuple):
    daemon: str
    name: str | None

    @classmethod
    def of(cls, daemon: str, host: str | None) -> "Lane":
        """Cycles and rejections do not say which negotiator they are from, so all negotiators share a lane."""
        return cls(daemon, None if daemon == "negotiator" else host)


def lane_of(attempt: Attempt) -> Lane:
    if (attempt.machine or attempt.by("startd") or attempt.by("starter")) and not attempt.is_local:
        return Lane("startd", attempt.machine)
    if attempt.schedd or attempt.by("schedd") or attempt.by("shadow"):
        return Lane("schedd", attempt.schedd)
    return Lane("negotiator", None)


def streams_by_lane(pool: Pool) -> dict[Lane, list[Stream]]:
    streams: defaultdict[Lane, list[Stream]] = defaultdict(list)
    for stream in pool.aligned.streams:
        if stream.daemon:
            streams[Lane.of(stream.daemon, stream.name)].append(stream)
    return dict(streams)


def lanes_of(diagnosis: Diagnosis, selection: Selection, marked: Iterable[Lane]) -> set[Lane]:
    """Those of the chosen attempts and findings, and any with a log or a mark that the filters leave."""
    pool = diagnosis.pool
    lanes = {lane_of(verdict.attempt) for verdict in diagnosis.verdicts.unusual}
    lanes |= {Lane("startd", machine) for machine in diagnosis.verdicts.machines}
    lanes |= {Lane("startd", finding.machine) for finding in diagnosis.findings if finding.machine}
    logged = (lane for lane in streams_by_lane(pool) if lane.daemon in MAIN_LOGS)
    others = {*logged, *marked}
    # Where the filters hide a machine's attempts, its empty lane would say that nothing happened there.
    shows_idle_machines = selection.machine or not hides_attempts(selection)
    machines = {lane.name for lane in others if lane.daemon == "startd"}
    unwanted = {name for name in machines if not (shows_idle_machines and is_host(selection.machine, name))}
    unwanted -= {lane.name for lane in lanes}

    def is_wanted(lane: Lane) -> bool:
        if lane.daemon == "schedd":
            return is_host(selection.schedd, lane.name)
        return lane.daemon == "negotiator" or lane.name not in unwanted

    return lanes | set(filter(is_wanted, others))


def hides_attempts(selection: Selection) -> bool:
    """Whether a lane that is drawn can lack some of the attempts of its time."""
    return selection != Selection(since=selection.since, until=selection.until)
