"""Finds the deaths of long-lived daemons, from their own logs and from their master's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from condorlog.align import Stream
from condorlog.basics.times import MINUTE, SECOND
from condorlog.events import Event
from condorlog.model.codes import DaemonExit
from condorlog.model.daemons import daemon_of

_FATAL = {"fatal_error", "caught_signal", "stack_dump", "unhandled_exception", "startd_aborting"}
_SHUTDOWN = {"exiting", "stop_requested", "all_children_gone", "startd_stopping"}
_AT_WORK = {
    "own_address",
    "state_changed",
    "cycle_started",
    "negotiating",
    "shadow_started",
    "shadow_exited",
    "child_started",
    "claim_established",
    "activity_changed",
}
_SAME_DEATH = 30 * SECOND


@dataclass(eq=False)
class Crash:
    daemon: str
    host: str | None
    time: int
    events: list[Event]
    back_at: int | None = None
    silent: bool = False
    """Shown only by a restart without a shutdown: the daemon was killed, or the host lost power."""


def find_crashes(streams: list[Stream]) -> list[Crash]:
    by_daemon: defaultdict[tuple[str, str], list[Crash]] = defaultdict(list)
    for stream in streams:
        if stream.daemon is None or daemon_of(stream.daemon).is_long_lived:
            for crash in (*_in_own_log(stream), *(_in_master_log(stream) if stream.daemon == "master" else ())):
                by_daemon[stream.host or stream.logs[0].file, crash.daemon].append(crash)
    _place_nameless_masters(by_daemon)
    return sorted((crash for group in by_daemon.values() for crash in _merged(group)), key=attrgetter("time"))


def _place_nameless_masters(by_daemon: dict[tuple[str, str], list[Crash]]) -> None:
    """Gives crashes from a MasterLog of unknown host to the one daemon whose log shows a death then."""
    for key, told in list(by_daemon.items()):
        if told[0].host is not None or told[0].daemon == "master" or told[0].events[0].log.daemon != "master":
            continue
        fitting = [own for own in by_daemon.values() if own is not told and _tell_of_one_death(own, told)]
        if len(fitting) == 1:
            for crash in told:
                crash.host = fitting[0][0].host
            fitting[0].extend(by_daemon.pop(key))


def _tell_of_one_death(own: list[Crash], by_master: list[Crash]) -> bool:
    return all(crash.events[0].log.daemon == by_master[0].daemon for crash in own) and any(
        abs(ours.time - theirs.time) <= _SAME_DEATH for ours in own for theirs in by_master
    )


def _in_own_log(stream: Stream) -> Iterator[Crash]:
    crash: Crash | None = None
    leaving = False
    started: Event | None = None
    for event in stream.events({"starting_up", *_FATAL, *_SHUTDOWN}):
        if event.kind in _SHUTDOWN:
            leaving = True
        elif event.kind in _FATAL:
            if crash and event.time - crash.events[-1].time <= _SAME_DEATH:
                crash.events.append(event)
            elif not _is_forked_child(event, started):
                yield (crash := Crash(stream.daemon or "daemon", stream.host, event.time, [event]))
        else:
            if crash:
                crash.back_at = event.time
            elif stream.daemon and not leaving and (last := _last_sign_of_life(event)):
                yield Crash(stream.daemon, stream.host, last.time, [last, event], event.time, silent=True)
            crash, leaving, started = None, False, event


def _is_forked_child(event: Event, banner: Event | None) -> bool:
    """The schedd forks to answer queries, and such a child's death is not the schedd's."""
    pids = {event.get("pid"), banner and banner.get("pid")}
    return len(pids) == 2 and None not in pids


def _last_sign_of_life(banner: Event) -> Event | None:
    """The former process's last line, if this file has one. A new process writes some lines before its banner."""
    log = banner.log
    at_work = log.rows(_AT_WORK)
    if not len(at_work) or at_work[0] > banner.row:
        return None
    last_at_work = at_work[at_work.searchsorted(banner.row) - 1]
    for row in range(banner.row - 1, max(last_at_work, banner.row - 200), -1):
        event = log.event(row)
        if event.get("pid") not in (None, banner.get("pid")) or banner.time - event.time > 2 * SECOND:
            return event
    return log.event(last_at_work)


def _in_master_log(stream: Stream) -> Iterator[Crash]:
    told_to_stop: set[int | None] = set()
    down: dict[str, Crash] = {}
    kinds = {"child_died", "child_exited", "child_killed", "child_signalled", "child_started", "child_not_started"}
    for event in stream.events(kinds):
        program = (event.get("path") or "").replace("\\", "/").rpartition("/condor_")[2]
        daemon = (event.get("child") or program.split(" ")[0].removesuffix(".exe")).lower()
        if event.kind == "child_signalled":
            if "HUP" not in (event.get("signal") or ""):
                told_to_stop.add(event.number("child_pid"))
        elif event.kind == "child_started":
            told_to_stop.discard(event.number("child_pid"))
            if crash := down.pop(daemon, None):
                crash.back_at = event.time
        elif event.number("exit_code") not in (DaemonExit.NORMAL, DaemonExit.NO_RESTART) and not _obeyed(
            event, told_to_stop
        ):
            down[daemon] = Crash(daemon, stream.host, event.time, [event])
            yield down[daemon]


def _obeyed(death: Event, told_to_stop: set[int | None]) -> bool:
    return death.number("child_pid") in told_to_stop and "own_fault" not in death.phrases


def _merged(crashes: list[Crash]) -> list[Crash]:
    """Merges the master's and the daemon's own record of the same death."""
    merged: list[Crash] = []
    for crash in sorted(crashes, key=lambda crash: crash.back_at if crash.silent and crash.back_at else crash.time):
        earlier = merged[-1] if merged else None
        if (
            earlier is None
            or earlier.events[0].log.daemon == crash.events[0].log.daemon
            or not _same_death(earlier, crash)
        ):
            merged.append(crash)
        else:
            earlier.events += [] if crash.silent else crash.events
            if not crash.silent and crash.events[0].log.daemon == "master":  # a stack dump has no stamp
                earlier.time = crash.time
            earlier.back_at = earlier.back_at or crash.back_at
    return merged


def _same_death(earlier: Crash, later: Crash) -> bool:
    if len({event.log.daemon for event in earlier.events}) > 1:
        return False
    if later.silent:
        return (
            later.time - _SAME_DEATH <= earlier.time
            and (later.back_at or 0) - (earlier.back_at or earlier.time) <= MINUTE
        )
    unstamped = earlier.events[0].kind in ("caught_signal", "stack_dump")  # so it can have died much later
    return (unstamped or later.time - earlier.time <= _SAME_DEATH) and later.time <= (earlier.back_at or later.time)
