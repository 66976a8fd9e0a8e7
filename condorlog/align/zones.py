"""Time zones, from lines that hold both a local stamp and an epoch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from condorlog.align.comparison import QUARTER_HOUR
from condorlog.align.names import Names
from condorlog.basics.times import HOUR, SECOND
from condorlog.events import Log
from condorlog_parsers.patterns import CLAIM_ID

_SLACK = 60 * SECOND


def startd_start_times(logs: Iterable[Log], names: Names) -> defaultdict[str | None, set[int]]:
    """When each machine's startd started, in UTC, as its claim IDs state."""
    times: defaultdict[str | None, set[int]] = defaultdict(set)
    for log in (log for log in logs if log.daemon in ("schedd", "startd")):
        for address, epoch in {found.groups() for found in log.text.finditer(CLAIM_ID)}:
            times[names.host(address.decode())].add(int(epoch) * SECOND)
    return times


def zone_of(logs: list[Log], start_times: set[int]) -> int | None:
    """How far the clock of one host's logs runs ahead of UTC, if they show it."""
    for lead in (lead for log in logs for lead in _leads(log, start_times)):
        zone = round(lead / QUARTER_HOUR) * QUARTER_HOUR
        if abs(lead - zone) <= _SLACK and abs(zone) <= 14 * HOUR:
            return zone
    return None


def _leads(log: Log, start_times: set[int]) -> Iterator[int]:
    if log.has_epoch_stamps:
        yield 0
    for event in log.events({"stack_dump", "lease_renewed", "starting_up"}):
        logged = int(log.messages.logged[event.row])
        if epoch := event.number("epoch"):
            yield logged - epoch * SECOND
        elif log.daemon == "startd":  # a claim ID holds the time at which its startd started
            yield from (logged - start for start in sorted(start_times))
