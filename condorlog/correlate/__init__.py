"""Follows each daemon's state, joins the daemons, and records what each side said. It decides no cause."""

from dataclasses import dataclass

from condorlog.align import Aligned
from condorlog.correlate.accounts import MATCH, Account, Attempt, Claim, Phase
from condorlog.correlate.crashes import Crash, find_crashes
from condorlog.correlate.cycles import Cycle
from condorlog.correlate.dagman import find_dags
from condorlog.correlate.dags import Dag
from condorlog.correlate.hosts import HostAttempts, follow_job_events
from condorlog.correlate.join import join
from condorlog.events import Event

__all__ = ["Account", "Attempt", "Claim", "Correlated", "Crash", "Cycle", "Phase", "correlate"]


@dataclass(frozen=True)
class Correlated:
    attempts: list[Attempt]
    """In order of time."""
    cycles: list[Cycle]
    matches: list[Account]
    claims: list[Claim]
    """From both SchedLogs and StartLogs, so one claim can appear twice."""
    slots_seen: dict[tuple[str, str | None], int]
    """When a StartLog first showed the state of each machine's slots."""
    queue_changes: list[tuple[str | None, Event]]
    """Releases and removals of jobs, each with its schedd."""
    crashes: list[Crash]
    dags: list[Dag]


def correlate(aligned: Aligned, hosts: list[HostAttempts]) -> Correlated:
    cycles = sorted((cycle for host in hosts for cycle in host.notes.cycles), key=lambda cycle: cycle.start)
    for number, cycle in enumerate(cycles):
        cycle.number = number
    submit_side = [attempt for host in hosts for attempt in host.submit_side]
    execute_side = [attempt for host in hosts for attempt in host.execute_side]
    others = [attempt for host in hosts for attempt in host.others]
    told = follow_job_events(aligned.event_streams, aligned.names)
    return Correlated(
        attempts=join(submit_side, execute_side, others, told, aligned.streams),
        cycles=cycles,
        matches=[attempt.by("negotiator") for attempt in others if attempt.phase is MATCH],
        claims=[claim for host in hosts for claim in host.notes.claims],
        slots_seen={slot: time for host in hosts for slot, time in host.notes.slots_seen.items()},
        queue_changes=[change for host in hosts for change in host.notes.queue_changes],
        crashes=find_crashes(aligned.streams),
        dags=find_dags(aligned),
    )
