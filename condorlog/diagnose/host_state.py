"""What held for a whole host at some moment, by a line that one of its daemons had logged before."""

from collections.abc import Iterator, Sequence

from condorlog.align import Stream
from condorlog.basics.times import MINUTE, SECOND
from condorlog.diagnose.pool import Coverage
from condorlog.events import Event
from condorlog.model.codes import DaemonExit

_CLOCKS_DIFFER = 2 * SECOND
_CCB_RETRIES_WITHIN = 5 * MINUTE


def own_shutdown(coverage: Coverage, stream: Stream, time: int) -> list[Event]:
    """The line on which DAEMON_SHUTDOWN of this daemon, or of its master, became true."""
    masters = coverage.streams("master", stream.name) if stream.name else []
    return list(_in_force([stream, *masters], "shutdown_expression_true", {"starting_up"}, time))[:1]


def clean_exit(stream: Stream) -> Event | None:
    """The line on which this daemon was shut down, if it has not been started since."""
    last = next(reversed(list(stream.events({"starting_up", "exiting"}))), None)
    is_clean = (
        last and last.kind == "exiting" and last.number("exit_code") in (DaemonExit.NORMAL, DaemonExit.NO_RESTART)
    )
    return last if is_clean else None


def lost_ccb_server(coverage: Coverage, machine: str | None, time: int) -> list[Event]:
    """The shared port daemon registers for the whole machine. A failure that lasts is logged again and again."""
    streams = [*coverage.streams("shared_port", machine), *coverage.streams("startd", machine)] if machine else []
    lost = _in_force(streams, "ccb_disconnected", {"ccb_registered", "starting_up"}, time + _CLOCKS_DIFFER)
    return [line for line in lost if time - line.time <= _CCB_RETRIES_WITHIN][:1]


def _in_force(streams: Sequence[Stream], kind: str, ended_by: set[str], time: int) -> Iterator[Event]:
    for stream in (stream for stream in streams if any(kind in log.kinds for log in stream.logs)):
        for log in reversed(stream.logs):
            rows = log.rows({kind, *ended_by})
            if len(before := rows[log.times_at(rows) <= time]):
                latest = log.event(int(before[-1]))
                yield from [latest] * (latest.kind == kind)
                break
