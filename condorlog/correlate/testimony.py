"""Follows the daemons of one host and joins what they say. Hosts need nothing of each other, so workers share them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from condorlog.align import Aligned, Names, Stream
from condorlog.correlate.accounts import CLAIMED, REQUEST, RUN, Account, Attempt, Claim, finished
from condorlog.correlate.follower import Follower
from condorlog.correlate.join import Side, on_execute_host, on_submit_host
from condorlog.correlate.negotiator import Cycle, NegotiatorFollower
from condorlog.correlate.plain import plain_runs
from condorlog.correlate.schedd import ScheddFollower
from condorlog.correlate.shadow import ShadowFollower
from condorlog.correlate.startd import StartdFollower
from condorlog.correlate.starter import StarterFollower
from condorlog.events import Event
from condorlog.packing import packed_without, unpacked_with
from condorlog.record import Records
from condorlog.workers import Workers, release_memory

_FOLLOWERS: dict[str | None, type[Follower]] = {
    "negotiator": NegotiatorFollower,
    "schedd": ScheddFollower,
    "shadow": ShadowFollower,
    "startd": StartdFollower,
    "starter": StarterFollower,
}
_MANY_MESSAGES = 500_000
_ON_A_SLOT = (REQUEST, CLAIMED, RUN)


@dataclass
class Heard:
    """What one host's daemons say."""

    submit_side: Side = field(default_factory=lambda: Side.of([], []))
    execute_side: Side = field(default_factory=lambda: Side.of([], []))
    slotless: Records[Account] = field(default_factory=Records)
    """Matches, rejections, failed sessions and holds in the queue."""
    claims: list[Claim] = field(default_factory=list)
    cycles: list[Cycle] = field(default_factory=list)
    slots_seen: dict[tuple[str, str | None], int] = field(default_factory=dict)
    queue_changes: list[tuple[str | None, Event]] = field(default_factory=list)


class Testimony:
    """One host's part, with its accounts made into attempts."""

    def __init__(self, heard: Heard) -> None:
        self.heard = heard
        self.submit_side, self.execute_side = heard.submit_side.attempts(), heard.execute_side.attempts()
        self.slotless = list(map(Attempt.of, heard.slotless))


def hear_all(aligned: Aligned, workers: Workers) -> list[Testimony]:
    def here(hosts: list[list[Stream]]) -> list[Testimony]:
        return list(map(Testimony, _hear_each(hosts, aligned.names)))

    def elsewhere(hosts: list[list[Stream]]) -> list[Testimony]:
        packed = workers.submit(_hear_and_pack, hosts, aligned.names).result()
        return list(map(Testimony, unpacked_with(list(_parts(hosts)), packed)))

    return workers.share(_by_host(aligned.streams), _size, here, elsewhere)


def _by_host(streams: list[Stream]) -> list[list[Stream]]:
    """A nameless schedd or shadow may belong with any other, so then all submit hosts are taken as one."""
    all_are_named = all(stream.name for stream in streams if stream.daemon in ("schedd", "shadow"))
    hosts: defaultdict[Hashable, list[Stream]] = defaultdict(list)
    for daemon in _FOLLOWERS:
        for stream in (stream for stream in streams if stream.daemon == daemon):
            if daemon in ("schedd", "shadow"):
                hosts["submit", all_are_named and stream.name].append(stream)
            else:
                hosts["manager" if daemon == "negotiator" else "execute", stream.origin].append(stream)
    return list(hosts.values())


def _size(host: list[Stream]) -> int:
    return sum(len(log) for stream in host for log in stream.logs)


def _parts(hosts: list[list[Stream]]) -> Iterator[object]:
    return (part for host in hosts for stream in host for part in (stream, *stream.logs))


def _hear_and_pack(hosts: list[list[Stream]], names: Names) -> bytes:
    return packed_without(list(_parts(hosts)), _hear_each(hosts, names))


def _hear_each(hosts: list[list[Stream]], names: Names) -> list[Heard]:
    heard = [_hear(host, names) for host in hosts]
    if sum(map(_size, hosts)) > _MANY_MESSAGES:
        release_memory()
    return heard


def _hear(host: list[Stream], names: Names) -> Heard:
    heard = Heard()
    sides: defaultdict[str | None, list[Account]] = defaultdict(list)
    for stream in host:
        for account in _follow(stream, names, heard):
            (sides[stream.daemon] if account.phase in _ON_A_SLOT else heard.slotless).append(account)
    heard.submit_side = on_submit_host(sides["schedd"], sides["shadow"])
    heard.execute_side = on_execute_host(sides["startd"], sides["starter"])
    return heard


def _follow(stream: Stream, names: Names, heard: Heard) -> list[Account]:
    """The daemon's accounts. All else that it tells goes into `heard`."""
    follower = _FOLLOWERS[stream.daemon](stream, names)
    plain, rows = plain_runs(stream, names, list(map(follower.rows, stream.logs)))
    follower.run(rows)
    heard.claims += dict.fromkeys(account.claim for account in plain if account.claim)
    heard.claims += follower.claims
    match follower:
        case NegotiatorFollower():
            heard.cycles += follower.cycles
        case ScheddFollower():
            heard.queue_changes += [(stream.name, event) for event in follower.queue_changes]
        case StartdFollower():
            heard.slots_seen |= follower.slots_seen
    accounts = finished(follower.accounts, stream)
    # In one order, whichever way they were made. The negotiator's and the schedd's are all made one way.
    return sorted(plain + accounts, key=_first_line) if stream.daemon not in ("negotiator", "schedd") else accounts


def _first_line(account: Account) -> int:
    return account.ids[0]
