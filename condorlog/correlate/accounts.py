"""An account is what one daemon said about one try. An attempt holds the accounts that belong together."""

from array import array
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Self

from msgspec.structs import astuple

from condorlog.align import Stream
from condorlog.events import Event
from condorlog.identifiers import parent_slot_id, slot_id
from condorlog.record import Record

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


NEGOTIATION, REJECTION, MATCH, REQUEST, CLAIMED, RUN, QUEUE = Phase  # Python 3.11 is slow to look up `Phase.RUN`


class Claim(Record, gc=False):
    machine: str | None
    slot: str | None
    start: int
    end: int | None = None
    claim_id: str | None = None
    submitter: str | None = None
    resumed: bool = False
    """It is older than the log."""


class Facts(Record, gc=False):
    """What one daemon knows of one try."""

    phase: Phase
    time: int
    """The moment that other daemons' accounts are compared with: for a run, when it was activated."""
    schedd: str | None = None
    job_id: str | None = None
    submitter: str | None = None
    machine: str | None = None
    slot: str | None = None
    claim_id: str | None = None
    end: int | None = None
    """None while the log has not shown the end."""
    claim: Claim | None = None
    resumed: bool = False
    """The try began before the log does."""
    incidental: bool = False
    """It means nothing by itself, and counts only as the other side of a failure."""
    pid: int | None = None
    cycle: "Cycle | None" = None


class Account(Facts, gc=False):
    """There are millions of lines in all, so it holds only their kinds and IDs, and makes events on request."""

    stream: Stream = Stream(None, None, "", None, [])
    kinds: tuple[str | None, ...] = ()
    packed_ids: bytes = b""
    latest: int = 0
    """The time of its last line."""

    @property
    def ids(self) -> Sequence[int]:
        return memoryview(self.packed_ids).cast("q")

    @property
    def events(self) -> list[Event]:
        return list(map(self.stream.event, self.ids))

    def event(self, at: int) -> Event:
        return self.stream.event(self.ids[at])

    def has(self, *kinds: str) -> bool:
        for kind in kinds:  # noqa: SIM110 (a generator would take three times as long)
            if kind in self.kinds:
                return True
        return False

    def all(self, *kinds: str) -> list[Event]:
        return [self.event(at) for at, kind in enumerate(self.kinds) if kind in kinds]

    def first(self, *kinds: str) -> Event | None:
        for kind in self.kinds:
            if kind in kinds:
                return self.event(self.kinds.index(kind))
        return None

    def last(self, *kinds: str) -> Event | None:
        for at in range(len(self.kinds) - 1, -1, -1):
            if self.kinds[at] in kinds:
                return self.event(at)
        return None


class _Silence(Account, gc=False):
    def __bool__(self) -> bool:
        return False

    def __reduce__(self) -> str:
        return "SILENT"


SILENT: Account = _Silence(QUEUE, 0)
"""Stands for a daemon that said nothing, or whose log is missing."""


class Draft(Facts, gc=False):
    """An account that a follower is still adding to."""

    events: list[Event] = []  # noqa: RUF012 (each gets its own)

    def first(self, *kinds: str) -> Event | None:
        for event in self.events:
            if event.kind in kinds:
                return event
        return None

    def finished(self, stream: Stream) -> Account:
        *facts, events = astuple(self)
        kinds, ids = _shared(tuple(map(_KIND, events))), array("q", map(_ID, events)).tobytes()
        return Account(*facts, stream, kinds, ids, events[-1].time)  # type: ignore[call-arg]


_KIND, _ID = attrgetter("kind"), attrgetter("id")
_shared = lru_cache(maxsize=10_000)(lambda kinds: kinds)


class Attempt(Record, gc=False):
    # What the accounts agree on; see settle().
    phase: Phase
    time: int
    schedd: str | None
    job_id: str | None
    submitter: str | None
    machine: str | None
    slot: str | None
    claim_id: str | None
    end: int | None
    claim: Claim | None
    resumed: bool
    by_negotiator: Account
    by_schedd: Account
    by_shadow: Account
    by_startd: Account
    by_starter: Account

    @classmethod
    def of(cls, account: Account) -> Self:
        attempt = cls(*_AGREED(account), SILENT, SILENT, SILENT, SILENT, SILENT)  # type: ignore[call-arg]
        setattr(attempt, _SIDE_OF[account.stream.daemon], account)
        return attempt

    @property
    def accounts(self) -> list[Account]:
        """Those that said something, the best informed first."""
        return list(filter(None, (self.by_shadow, self.by_schedd, self.by_startd, self.by_starter, self.by_negotiator)))

    @property
    def events(self) -> list[Event]:
        return [event for account in self.accounts for event in account.events]

    @property
    def latest(self) -> int:
        return max(
            self.by_shadow.latest,
            self.by_schedd.latest,
            self.by_startd.latest,
            self.by_starter.latest,
            self.by_negotiator.latest,
        )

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
        if any(account.phase is RUN for account in accounts):
            self.phase = RUN
        return self


_AGREED = attrgetter(*(name for name in Attempt.__struct_fields__ if not name.startswith("by_")))
_SIDE_OF: dict[str | None, str] = {
    daemon: f"by_{daemon}" for daemon in ("negotiator", "schedd", "shadow", "startd", "starter")
}


def _fuller(known: str | None, other: str) -> str:
    """The dynamic slot's name, keeping the tail that the submit side knows."""
    return f"{slot_id(other)}@{known.partition('@')[2]}" if known and "@" in known else other
