"""A negotiation cycle, as the negotiator's follower fills it in."""

from dataclasses import dataclass, field

from condorlog.events import KeyedEvent


@dataclass(eq=False)
class Cycle:
    start: int
    opening: KeyedEvent
    number: int = 0
    end: int | None = None
    aborted: bool = False
    warming_up: bool = False
    """The negotiator has just started, and has yet to see a machine."""
    uses_groups: bool = False
    shows_quotas: bool = False
    n_slots: int | None = None
    n_submitters: int | None = None
    n_matched: int = 0
    n_rejected: int = 0
    unreached: set[str | None] = field(default_factory=set)
    """The schedds with which a session failed."""
    found_pool_full: bool = False
    at_ceiling: set[str | None] = field(default_factory=set)
    """The submitters who were not asked for all their requests, because of their ceilings."""
    out_of_time: list[tuple[str | None, KeyedEvent]] = field(default_factory=list)
    """The submitters whom a time limit cut short or skipped."""

    @property
    def manager(self) -> str | None:
        """The host of its negotiator. Flocked pools have one each."""
        return self.opening.log.host
