"""Follows the daemons of one host and joins what they say. Hosts need nothing of each other, so workers share them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from condorlog.align import Aligned, Names, Stream
from condorlog.correlate.accounts import CLAIMED, REQUEST, RUN, Account, Attempt, Claim
from condorlog.correlate.follower import Follower
from condorlog.correlate.join import on_execute_host, on_submit_host
from condorlog.correlate.negotiator import Cycle, NegotiatorFollower
from condorlog.correlate.schedd import ScheddFollower
from condorlog.correlate.shadow import ShadowFollower
from condorlog.correlate.startd import StartdFollower
from condorlog.correlate.starter import StarterFollower
from condorlog.events import Event
from condorlog.workers import Workers, packed_without, unpacked_with

_FOLLOWERS: dict[str | None, type[Follower]] = {
    "negotiator": NegotiatorFollower,
    "schedd": ScheddFollower,
    "shadow": ShadowFollower,
    "startd": StartdFollower,
    "starter": StarterFollower,
}
_ON_A_SLOT = (REQUEST, CLAIMED, RUN)


@dataclass
class Testimony:
    """What the daemons say, before any two hosts are compared."""

    submit_side: list[Attempt] = field(default_factory=list)
    execute_side: list[Attempt] = field(default_factory=list)
    slotless: list[Attempt] = field(default_factory=list)
    """Matches, rejections, failed sessions and holds in the queue."""
    claims: list[Claim] = field(default_factory=list)
    cycles: list[Cycle] = field(default_factory=list)
    slots_seen: list[tuple[tuple[str, str | None], int]] = field(default_factory=list)
    queue_changes: list[tuple[str | None, Event]] = field(default_factory=list)

    def add(self, other: "Testimony") -> None:
        for name, items in vars(other).items():
            getattr(self, name).extend(items)


def hear_all(aligned: Aligned, workers: Workers) -> Testimony:
    hosts = _by_host(aligned.streams)
    if not workers.executor:
        return _hear(hosts, aligned.names)
    batches = workers.batches(hosts, _size)
    largest_first = sorted(range(len(batches)), key=lambda at: -sum(map(_size, batches[at])))
    futures = {at: workers.submit(_hear_elsewhere, batches[at], aligned.names) for at in largest_first}
    heard = {at: unpacked_with(list(_parts(batches[at])), futures.pop(at).result()) for at in largest_first}
    testimony = Testimony()
    for at in sorted(heard):
        testimony.add(heard[at])
    return testimony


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


def _hear_elsewhere(hosts: list[list[Stream]], names: Names) -> bytes:
    return packed_without(list(_parts(hosts)), _hear(hosts, names))


def _hear(hosts: list[list[Stream]], names: Names) -> Testimony:
    testimony = Testimony()
    for host in hosts:
        sides: defaultdict[str | None, list[Account]] = defaultdict(list)
        for stream in host:
            accounts = _follow(stream, names, testimony)
            sides[stream.daemon] += [account for account in accounts if account.phase in _ON_A_SLOT]
            testimony.slotless += [Attempt.of(account) for account in accounts if account.phase not in _ON_A_SLOT]
        testimony.submit_side += on_submit_host(sides["schedd"], sides["shadow"])
        testimony.execute_side += on_execute_host(sides["startd"], sides["starter"])
    return testimony


def _follow(stream: Stream, names: Names, testimony: Testimony) -> list[Account]:
    """The daemon's accounts. All else that it tells goes into the testimony."""
    follower = _FOLLOWERS[stream.daemon](stream, names).run()
    testimony.claims += follower.claims
    match follower:
        case NegotiatorFollower():
            testimony.cycles += follower.cycles
        case ScheddFollower():
            testimony.queue_changes += [(stream.name, event) for event in follower.queue_changes]
        case StartdFollower():
            testimony.slots_seen += follower.slots_seen.items()
    return [draft.finished(stream) for draft in follower.accounts]
