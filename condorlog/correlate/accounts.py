"""An account is what one daemon said about one try. An attempt holds the accounts that belong together."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from condorlog.align import Stream
from condorlog.events import Event
from condorlog.identifiers import parent_slot_id, slot_id

if TYPE_CHECKING:
    from condorlog.correlate.negotiator import Cycle


class Phase(Enum):
    """How far the try came, as one daemon saw it."""

    NEGOTIATION = auto()
    """The negotiator could not get as far as a request."""
    REJECTION = auto()
    MATCH = auto()
    REQUEST = auto()
    """A claim was asked for and never came about."""
    CLAIMED = auto()
    """A claim came about and was never activated."""
    RUN = auto()
    """A shadow set out to run a job on the claim."""
    QUEUE = auto()
    """The schedd held a job that was not running."""


@dataclass(slots=True, eq=False)
class Claim:
    machine: str | None
    slot: str | None
    start: int
    end: int | None = None
    claim_id: str | None = None
    submitter: str | None = None
    resumed: bool = False
    """It is older than the log."""


@dataclass(slots=True, eq=False)
class Account:
    stream: Stream
    phase: Phase
    time: int
    """The moment that other daemons' accounts are compared with: for a run, when it was activated."""
    events: list[Event]
    schedd: str | None = None
    job_id: str | None = None
    submitter: str | None = None
    machine: str | None = None
    slot: str | None = None
    claim_id: str | None = None
    pid: int | None = None
    claim: Claim | None = None
    cycle: "Cycle | None" = None
    end: int | None = None
    """None while the log has not shown the end."""
    resumed: bool = False
    """The try began before the log does."""
    incidental: bool = False
    """It means nothing by itself, and counts only as the other side of a failure."""

    def __bool__(self) -> bool:
        return bool(self.events)

    def first(self, *kinds: str) -> Event | None:
        for event in self.events:
            if event.kind in kinds:
                return event
        return None

    def last(self, *kinds: str) -> Event | None:
        for event in reversed(self.events):
            if event.kind in kinds:
                return event
        return None


SILENT = Account(Stream(None, None, "", None, []), Phase.QUEUE, 0, [])
"""Stands for a daemon that said nothing, or whose log is missing."""


@dataclass(slots=True, eq=False)
class Attempt:
    by_negotiator: Account = field(default_factory=lambda: SILENT)
    by_schedd: Account = field(default_factory=lambda: SILENT)
    by_shadow: Account = field(default_factory=lambda: SILENT)
    by_startd: Account = field(default_factory=lambda: SILENT)
    by_starter: Account = field(default_factory=lambda: SILENT)
    # What the accounts agree on; see settle().
    phase: Phase = Phase.MATCH
    time: int = 0
    end: int | None = None
    resumed: bool = False
    schedd: str | None = None
    job_id: str | None = None
    submitter: str | None = None
    machine: str | None = None
    slot: str | None = None
    claim_id: str | None = None
    claim: Claim | None = None

    @property
    def accounts(self) -> list[Account]:
        """Those that said something, the best informed first."""
        sides = (self.by_shadow, self.by_schedd, self.by_startd, self.by_starter, self.by_negotiator)
        return [account for account in sides if account.events]

    @property
    def events(self) -> list[Event]:
        return [event for account in self.accounts for event in account.events]

    @property
    def latest(self) -> int:
        return max(account.events[-1].time for account in self.accounts)

    @property
    def last_moment(self) -> int:
        """Its end, or its latest line if the logs do not show the end."""
        return self.latest if self.end is None else self.end

    def settle(self) -> "Attempt":
        """Takes each fact from the best informed account that has it."""
        lead, *others = accounts = self.accounts
        self.phase, self.time, self.end, self.resumed = lead.phase, lead.time, lead.end, lead.resumed
        self.schedd, self.job_id, self.machine, self.slot = lead.schedd, lead.job_id, lead.machine, lead.slot
        self.submitter, self.claim_id, self.claim = lead.submitter, lead.claim_id, lead.claim
        for account in others:
            self.schedd = self.schedd or account.schedd
            self.machine = self.machine or account.machine
            self.claim_id = self.claim_id or account.claim_id
            self.claim = self.claim or account.claim
            if account.submitter and "@" not in (self.submitter or ""):
                self.submitter = account.submitter
            if account.slot and (not self.slot or slot_id(account.slot) != parent_slot_id(account.slot)):
                self.slot = _fuller(self.slot, account.slot)
            self.job_id = self.job_id or account.job_id
            self.end = account.end if self.end is None and account.stream.daemon != "starter" else self.end
            if self.resumed and not account.resumed:
                self.time, self.resumed = account.time, False
        if any(account.phase is Phase.RUN for account in accounts):
            self.phase = Phase.RUN
        return self


def _fuller(known: str | None, other: str) -> str:
    """The dynamic slot's name, keeping the tail that the submit side knows."""
    return f"{slot_id(other)}@{known.partition('@')[2]}" if known and "@" in known else other
