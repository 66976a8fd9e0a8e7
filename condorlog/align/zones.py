"""Time zones, from lines that hold both a local stamp and an epoch."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from condorlog.align.comparison import QUARTER_HOUR
from condorlog.align.names import Names
from condorlog.basics.times import HOUR, SECOND
from condorlog.events import Log

if TYPE_CHECKING:
    from condorlog.align.clocks import Clock

_CLAIM_ID = re.compile(rb"(<[^<>\s]{1,500}>)#(\d{10})#")
_SLACK = 60 * SECOND


def zones_of(clocks: list["Clock"], names: Names) -> dict["Clock", int]:
    """How far each clock runs ahead of UTC, for those that show it."""
    births: defaultdict[str | None, set[int]] = defaultdict(set)
    for log in (log for clock in clocks for log in clock.logs if log.daemon in ("schedd", "startd")):
        for address, epoch in {found.groups() for found in log.text.finditer(_CLAIM_ID)}:
            births[names.host(address.decode())].add(int(epoch) * SECOND)
    zones = {}
    for clock in clocks:
        for lead in (lead for log in clock.logs for lead in _leads(log, births[clock.host])):
            zone = round(lead / QUARTER_HOUR) * QUARTER_HOUR
            if abs(lead - zone) <= _SLACK and abs(zone) <= 14 * HOUR:
                zones[clock] = zone
                break
    return zones


def _leads(log: Log, births: set[int]) -> Iterator[int]:
    if log.has_epoch_stamps:
        yield 0
    for event in log.events({"stack_dump", "lease_renewed", "starting_up"}):
        logged = int(log.messages.logged[event.row])
        if epoch := event.number("epoch"):
            yield logged - epoch * SECOND
        elif log.daemon == "startd":  # a claim ID holds the time at which its startd started
            yield from (logged - birth for birth in sorted(births))
