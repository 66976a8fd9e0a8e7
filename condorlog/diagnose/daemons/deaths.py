"""What the deaths of one daemon show: why it died, and whether it is still down."""

from collections import defaultdict
from collections.abc import Iterator

from condorlog.basics.times import SECOND
from condorlog.correlate import Crash
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import clues_in
from condorlog.diagnose.daemons.fault import Fault
from condorlog.diagnose.pool import Coverage
from condorlog.events import Event
from condorlog.model.causes import Severity
from condorlog.model.clues import Clue
from condorlog.model.codes import DaemonExit

AT_ONCE = 2 * SECOND
_NEEDED_FOR_MATCHES = ("negotiator", "startd")


def dead_daemons(coverage: Coverage) -> Iterator[Fault]:
    """Those that are still down. Their crashes are findings already, and this links them to idle jobs."""
    deaths: defaultdict[tuple[str, str | None], list[Crash]] = defaultdict(list)
    for crash in coverage.correlated.crashes:
        deaths[crash.daemon, crash.host].append(crash)
    for (daemon, host), crashes in deaths.items():
        if daemon == "shared_port":  # without it, nothing can call the host's other daemons
            daemon = next((one for one in _NEEDED_FOR_MATCHES if coverage.streams(one, host)), daemon)
        if daemon in _NEEDED_FOR_MATCHES and (outage := last_outage(coverage, crashes)):
            events = [event for crash in outage for event in crash.events]
            yield Fault(Case(coverage, "daemon_crashed", daemon=daemon, host=host), events, Severity.error)


def last_outage(coverage: Coverage, crashes: list[Crash]) -> list[Crash]:
    """The deaths since which the daemon is down. In a crash loop it is, even if it has just been started again."""
    first, last = crashes[0], crashes[-1]
    end = max(last.events[0].log.times.max(), last.time) if coverage.end is None else coverage.end
    if len(crashes) >= 3 and end - last.time <= 3 * (last.time - first.time) / (len(crashes) - 1):
        return crashes
    return [last] if last.back_at is None else []


def clues_to(coverage: Coverage, crash: Crash) -> tuple[Clue, ...]:
    told = crash.events[0]
    is_untold = len(crash.events) == 1 and told.number("exit_code") == DaemonExit.EXCEPTION
    own_logs = coverage.streams(crash.daemon, crash.host) if is_untold and _had_just_started(told) else []
    is_silent = any(one.start < crash.time and one.end < crash.time - AT_ONCE for one in own_logs)
    return *clues_in([*crash.events, *lines_before(crash)]), *[Clue("logged_nothing")] * is_silent


def lines_before(crash: Crash) -> list[Event]:
    """A daemon often names the fault just before it gives up. So does a master that cannot start it."""
    own = (event for event in crash.events if event.log.daemon == crash.daemon or event.kind == "child_not_started")
    last = next(own, None)
    lines = [last.log.event(row) for row in range(max(last.row - 9, 0), last.row)] if last else []
    return [line for line in lines if last and last.time - line.time <= AT_ONCE]


def _had_just_started(death: Event) -> bool:
    starts = (one for one in death.log.events({"child_started"}) if one.get("child_pid") == death.get("child_pid"))
    return any(0 <= death.time - start.time <= AT_ONCE for start in starts)
