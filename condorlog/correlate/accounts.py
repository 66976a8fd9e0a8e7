"""An account is what one daemon said about one try. An attempt holds the accounts that belong together."""

from array import array
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import accumulate, repeat
from operator import attrgetter
from typing import Self

from msgspec.structs import astuple

from condorlog.align import Stream
from condorlog.basics.record import Record
from condorlog.correlate.cycles import Cycle
from condorlog.events import Event, KeyedEvent
from condorlog.model.daemons import JOB_EVENTS
from condorlog.model.identifiers import parent_slot_id, slot_id


class Phase(Enum):
    """How far the try came, as one daemon saw it."""

    NEGOTIATION = auto()
    """The negotiator could not get as far as a request."""
    REJECTION = auto()
    MATCH = auto()
    REQUEST = auto()
    """A claim was requested, but not granted."""
    CLAIMED = auto()
    """A claim was granted, but never activated."""
    RUN = auto()
    """A shadow set out to run a job on the claim."""
    QUEUE = auto()
    """The schedd held a job that was not running."""


NEGOTIATION, REJECTION, MATCH, REQUEST, CLAIMED, RUN, QUEUE = Phase  # Python 3.11 is slow to look up `Phase.RUN`
ON_A_SLOT = (REQUEST, CLAIMED, RUN)
LOCAL_RUN = (
    "local_job_starting",
    "local_starter_not_spawned",
    "local_job_exited",
    "scheduler_job_starting",
    "scheduler_job_ended",
)


class Claim(Record, gc=False):
    machine: str | None
    slot: str | None
    start: int
    end: int | None = None
    claim_id: str | None = None
    submitter: str | None = None
    resumed: bool = False
    """The claim began before the log does."""


class Facts(Record, gc=False):
    """What is known of one try."""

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
    """Not an attempt by itself: it is kept only if it joins another daemon's account of a failure."""
    latest: int = 0
    """The time of its last line."""

    @property
    def last_moment(self) -> int:
        """Its end, or its latest line if the logs do not show the end."""
        return self.latest if self.end is None else self.end

    @property
    def duration(self) -> int:
        return self.last_moment - self.time


class _OwnFacts(Facts, gc=False):
    """The facts that an account has and an attempt does not."""

    pid: int | None = None
    cycle: Cycle | None = None
    exit_code: int | None = None
    """The shadow's, as the schedd gives it."""


class Account(_OwnFacts, gc=False):
    """What one daemon logged about one try. To save memory, it holds only its lines' kinds and IDs."""

    stream: Stream = Stream(None, None, "", None, [])
    kinds: tuple[str | None, ...] = ()
    packed_ids: bytes = b""

    @property
    def ids(self) -> Sequence[int]:
        return memoryview(self.packed_ids).cast("q")

    @property
    def events(self) -> list[Event]:
        return list(map(self.stream.event, self.ids))

    def event(self, at: int) -> Event:
        return self.stream.event(self.ids[at])

    def has(self, *kinds: str) -> bool:
        for kind in kinds:  # noqa: SIM110 (every attempt comes here, and a generator is slower)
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


class _NoAccount(Account, gc=False):
    def __bool__(self) -> bool:
        return False

    def __reduce__(self) -> str:
        return "SILENT"


SILENT: Account = _NoAccount(QUEUE, 0)
"""Stands for a daemon that said nothing, or whose log is missing."""


class Draft(_OwnFacts, gc=False):
    """An account that a follower is still adding to."""

    events: list[KeyedEvent] = []  # noqa: RUF012 (each gets its own)

    def first(self, *kinds: str) -> KeyedEvent | None:
        for event in self.events:
            if event.kind in kinds:
                return event
        return None


def finished(drafts: list[Draft], stream: Stream) -> list[Account]:
    """Turns drafts into accounts, column by column for speed."""
    if not drafts:
        return []
    columns = dict(zip(Draft.__struct_fields__, zip(*map(astuple, drafts), strict=True), strict=True))
    events = columns["events"]
    ids = array("q", [event.id for own in events for event in own]).tobytes()
    bounds = list(accumulate((8 * len(own) for own in events), initial=0))
    shared = cache(lambda kinds: kinds)
    own_columns = {
        "latest": [own[-1].time for own in events],
        "stream": repeat(stream),
        "kinds": [shared(tuple(map(_KIND, own))) for own in events],
        "packed_ids": map(ids.__getitem__, map(slice, bounds, bounds[1:])),
    }
    return list(map(Account, *(own_columns.get(name) or columns[name] for name in Account.__struct_fields__)))


_KIND = attrgetter("kind")


class Attempt(Facts, gc=False):
    """All daemons' accounts of one try. Each fact comes from the first account that has it."""

    accounts: dict[str | None, Account] = {}  # noqa: RUF012 (each gets its own)
    """By daemon, the most reliable first."""

    @classmethod
    def of(cls, lead: Account) -> Self:
        return cls(*astuple(lead)[:_N_FACTS], {lead.stream.daemon: lead})  # type: ignore[call-arg]

    def by(self, daemon: str) -> Account:
        return self.accounts.get(daemon, SILENT)

    @property
    def course(self) -> Account:
        """How the run went, as the submit host saw it. The shadow writes that into both logs, with the same kinds."""
        return self.by("shadow") or self.by(JOB_EVENTS)

    @property
    def is_only_in_event_log(self) -> bool:
        return JOB_EVENTS in self.accounts and self.accounts.keys() <= {JOB_EVENTS, "negotiator"}

    def add(self, account: Account) -> Self:
        """Adds an account, which only fills in the facts that are still missing."""
        daemon = account.stream.daemon
        self.accounts[daemon] = account
        self.schedd = self.schedd or account.schedd
        self.job_id = self.job_id or account.job_id
        self.machine = self.machine or account.machine
        self.claim_id = self.claim_id or account.claim_id
        self.claim = self.claim or account.claim
        self.incidental = self.incidental and account.incidental
        if account.submitter and "@" not in (self.submitter or ""):
            self.submitter = account.submitter
        if account.slot != self.slot:
            self.slot = fuller_slot(self.slot, account.slot)
        if self.end is None and daemon != "starter":
            self.end = account.end
        if self.resumed and not account.resumed:
            self.time, self.resumed = account.time, False
        if account.phase is RUN:
            self.phase = RUN
        if account.latest > self.latest:
            self.latest = account.latest
        return self

    def add_match(self, match: Account) -> None:
        self.accounts["negotiator"] = match
        self.schedd = self.schedd or match.schedd
        self.slot = self.slot or match.slot
        if not self.job_id and (self.phase is not RUN or self.by("startd").has("claim_established")):
            self.job_id = match.job_id  # a match is for a group of similar jobs, so this is a best guess
        if "@" not in (self.submitter or ""):
            self.submitter = match.submitter
        if match.latest > self.latest:
            self.latest = match.latest

    def merge(self, other: "Attempt") -> Self:
        for account in other.accounts.values():
            self.add(account)
        return self

    @property
    def is_local(self) -> bool:
        """A run of the local or scheduler universe, which shows nothing of the pool."""
        return self.claim is None and self.by("schedd").has(*LOCAL_RUN)

    @property
    def stream(self) -> Stream:
        return next(iter(self.accounts.values())).stream

    @property
    def events(self) -> list[Event]:
        return [event for account in self.accounts.values() for event in account.events]


_N_FACTS = len(Facts.__struct_fields__)


@lru_cache(maxsize=100_000)
def fuller_slot(known: str | None, other: str | None) -> str | None:
    """The more specific of two slot names (`slot1_3` over `slot1`), with the `@host` of `known`."""
    if not other or (known and slot_id(other) == parent_slot_id(other)):
        return known
    return f"{slot_id(other)}@{known.partition('@')[2]}" if known and "@" in known else other
