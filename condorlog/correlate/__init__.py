"""Follows each daemon's state, joins the daemons, and records what each side said. It decides no cause."""

from dataclasses import dataclass

from condorlog.align import Aligned
from condorlog.correlate.accounts import MATCH, Account, Attempt, Claim, Phase
from condorlog.correlate.join import join
from condorlog.correlate.lives import Crash, find_crashes
from condorlog.correlate.negotiator import Cycle
from condorlog.correlate.testimony import Testimony, hear_all
from condorlog.events import Event

__all__ = ["Account", "Attempt", "Claim", "Correlated", "Crash", "Cycle", "Phase", "correlate", "hear_all"]


@dataclass
class Correlated:
    attempts: list[Attempt]
    """In order of time."""
    cycles: list[Cycle]
    matches: list[Account]
    claims: list[Claim]
    """As schedds and startds saw them, so that one claim can be here twice."""
    slots_seen: dict[tuple[str, str | None], int]
    """When a StartLog first showed the state of each machine's slots."""
    queue_changes: list[tuple[str | None, Event]]
    """Releases and removals of jobs, each with its schedd."""
    crashes: list[Crash]


def correlate(aligned: Aligned, hosts: list[Testimony]) -> Correlated:
    cycles = sorted((cycle for host in hosts for cycle in host.heard.cycles), key=lambda cycle: cycle.start)
    for number, cycle in enumerate(cycles):
        cycle.number = number
    submit_side = [attempt for host in hosts for attempt in host.submit_side]
    execute_side = [attempt for host in hosts for attempt in host.execute_side]
    slotless = [attempt for host in hosts for attempt in host.slotless]
    return Correlated(
        attempts=join(submit_side, execute_side, slotless, aligned.streams),
        cycles=cycles,
        matches=[attempt.by_negotiator for attempt in slotless if attempt.phase is MATCH],
        claims=[claim for host in hosts for claim in host.heard.claims],
        slots_seen={slot: time for host in hosts for slot, time in host.heard.slots_seen.items()},
        queue_changes=[change for host in hosts for change in host.heard.queue_changes],
        crashes=find_crashes(aligned.streams),
    )
