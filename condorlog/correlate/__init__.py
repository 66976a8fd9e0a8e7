"""Follows each daemon's state, joins the daemons, and records what each side said. It decides no cause."""

from dataclasses import dataclass
from typing import TypeVar

from condorlog.align import Aligned
from condorlog.correlate.accounts import Account, Attempt, Claim, Phase
from condorlog.correlate.follower import Follower
from condorlog.correlate.join import join
from condorlog.correlate.lives import Crash, find_crashes
from condorlog.correlate.negotiator import Cycle, NegotiatorFollower
from condorlog.correlate.schedd import ScheddFollower
from condorlog.correlate.shadow import ShadowFollower
from condorlog.correlate.startd import StartdFollower
from condorlog.correlate.starter import StarterFollower
from condorlog.events import Event

__all__ = ["Account", "Attempt", "Claim", "Correlated", "Crash", "Cycle", "Phase", "correlate"]

F = TypeVar("F", bound=Follower)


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


def correlate(aligned: Aligned) -> Correlated:
    def follow(follower: type[F], daemon: str) -> list[F]:
        return [follower(stream, aligned.names).run() for stream in aligned.streams if stream.daemon == daemon]

    negotiators = follow(NegotiatorFollower, "negotiator")
    schedds = follow(ScheddFollower, "schedd")
    startds = follow(StartdFollower, "startd")
    followers = [
        *negotiators,
        *schedds,
        *follow(ShadowFollower, "shadow"),
        *startds,
        *follow(StarterFollower, "starter"),
    ]
    accounts = [account for follower in followers for account in follower.accounts]

    cycles = sorted((cycle for follower in negotiators for cycle in follower.cycles), key=lambda cycle: cycle.start)
    for number, cycle in enumerate(cycles):
        cycle.number = number
    return Correlated(
        attempts=join(accounts, aligned.streams),
        cycles=cycles,
        matches=[account for account in accounts if account.phase is Phase.MATCH],
        claims=[claim for follower in followers for claim in follower.claims],
        slots_seen={slot: time for follower in startds for slot, time in follower.slots_seen.items()},
        queue_changes=[(follower.stream.name, event) for follower in schedds for event in follower.queue_changes],
        crashes=find_crashes(aligned.streams),
    )
