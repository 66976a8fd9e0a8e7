"""What the logs of the other side show of an attempt's time, beyond the attempt's own lines."""

from collections.abc import Iterable, Iterator

from condorlog.align import Stream
from condorlog.basics.times import SECOND
from condorlog.correlate import Account, Attempt
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.host_state import lost_ccb_server, own_shutdown
from condorlog.diagnose.pool import Coverage
from condorlog.events import Event
from condorlog.model.clues import Clue
from condorlog.model.codes import DaemonExit
from condorlog.model.identifiers import are_two_hosts, slot_id

_AT_START = 2 * SECOND


def background(coverage: Coverage, attempt: Attempt, ruling: Ruling) -> list[Event]:
    """Lines that can explain the failure and do not date it: they can be long before, or in another daemon's log."""
    if failed := _failed_creation(attempt.by("starter")):
        return [failed]
    startd = attempt.by("startd")
    if ruling.cause == "startd_unreachable":
        return lost_ccb_server(coverage, attempt.machine, attempt.time)
    stopping = startd.first("startd_stopping") if ruling.cause == "evicted" else None
    return own_shutdown(coverage, startd.stream, stopping.time) if stopping else []


def circumstances(coverage: Coverage, attempt: Attempt, ruling: Ruling) -> Iterator[Clue]:
    startds = coverage.streams("startd", attempt.machine)
    if attempt.end is None:
        yield Clue("still_open")
    if failed := _failed_creation(attempt.by("starter")):
        yield from (Clue("container_never_made", event_id=failed.id), Clue("not_launched"))
    if ruling.cause == "startd_unreachable":
        if any(stream.covers(attempt.time) for stream in startds):
            yield Clue("startd_was_running")
        if are_two_hosts(attempt.schedd, attempt.machine):
            yield Clue("two_hosts")
    elif ruling.cause == "connection_lost":
        own, lost = startds + coverage.streams("master", attempt.machine), next(filter(None, ruling.evidence))
        if own and all(stream.end <= lost.time for stream in own):
            yield Clue("logs_stopped")
    elif ruling.cause == "schedd_unreachable":
        logs = (log for stream in coverage.streams("schedd", attempt.schedd) for log in stream.logs)
        if any("negotiator_command_unexpected" in log.kinds for log in logs):
            yield Clue("command_was_unexpected")
        if are_two_hosts(attempt.schedd, coverage.central_manager):
            yield Clue("two_hosts")
    elif ruling.cause == "shadow_exception":
        yield from _silent_shadow(coverage, attempt)
    elif ruling.cause == "starter_failed":
        yield from _silent_starter(coverage, attempt)


def _failed_creation(starter: Account) -> Event | None:
    """The one process whose start is logged is `docker create`. If that fails, there is no container to inspect."""
    if not starter.has("container_lost"):
        return None
    started, exited = starter.first("job_started"), starter.first("job_exited")
    has_failed = started and exited and started.get("job_pid") == exited.get("job_pid") and exited.number("status")
    return exited if has_failed else None


def _silent_shadow(coverage: Coverage, attempt: Attempt) -> Iterator[Clue]:
    schedd = attempt.by("schedd")
    died_at_start = schedd.exit_code == DaemonExit.EXCEPTION and schedd.latest - schedd.time <= _AT_START
    if not died_at_start or schedd.resumed or attempt.by("shadow") or attempt.by("startd").has("activated"):
        return
    if _began_before(coverage.streams("shadow", attempt.schedd), attempt):
        yield Clue("logged_nothing")
    elif any(stream.covers(attempt.time) for stream in coverage.streams("startd", attempt.machine)):
        yield Clue("machine_not_asked")


def _silent_starter(coverage: Coverage, attempt: Attempt) -> Iterator[Clue]:
    began, died = attempt.by("startd").first("activated"), attempt.by("startd").first("starter_exited")
    if not began or not died or attempt.by("starter"):
        return
    own = (one for one in coverage.streams("starter", attempt.machine) if slot_id(one.slot) == slot_id(attempt.slot))
    died_at_start = died.number("exit_code") == DaemonExit.EXCEPTION and died.time - began.time <= _AT_START
    if died_at_start and _began_before(own, attempt):
        yield Clue("logged_nothing")


def _began_before(streams: Iterable[Stream], attempt: Attempt) -> bool:
    """So the attempt's lines have not just rotated away."""
    return any(stream.start < attempt.time for stream in streams)
