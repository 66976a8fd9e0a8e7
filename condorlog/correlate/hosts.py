"""Follows the daemons of one host and joins what they say. Each host can be followed without the others."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from condorlog.align import Names, Stream
from condorlog.basics.record import Records
from condorlog.correlate.accounts import ON_A_SLOT, Account, Attempt, finished
from condorlog.correlate.follower import Notes, follower_of
from condorlog.correlate.join import Side, on_execute_host, on_submit_host
from condorlog.correlate.plain import plain_runs
from condorlog.model.daemons import DAEMONS, Host


class HostAccounts(NamedTuple):
    """What one host's daemons say, in a form that is quick to send from a worker."""

    submit_side: Side
    execute_side: Side
    others: Records[Account]
    """Matches, rejections, failed sessions, holds in the queue, and the tries of any further daemon."""
    notes: Notes


class HostAttempts:
    def __init__(self, host: HostAccounts) -> None:
        self.notes = host.notes
        self.submit_side, self.execute_side = host.submit_side.attempts(), host.execute_side.attempts()
        self.others = list(map(Attempt.of, host.others))


def by_host(streams: list[Stream]) -> list[list[Stream]]:
    """Groups streams by host. If a submit host has no name it could be any of them, so all form one group."""
    followed = [
        (daemon.host, stream)
        for daemon in DAEMONS.values()
        for stream in streams
        if daemon.is_followed and stream.daemon == daemon.name
    ]
    all_are_named = all(stream.name for host, stream in followed if host is Host.SUBMIT)
    hosts: defaultdict[Hashable, list[Stream]] = defaultdict(list)
    for host, stream in followed:
        hosts[host, (all_are_named and stream.name) if host is Host.SUBMIT else stream.origin].append(stream)
    return list(hosts.values())


def follow_host(streams: list[Stream], names: Names) -> HostAccounts:
    notes, others = Notes(), Records[Account]()
    tries: defaultdict[str | None, list[Account]] = defaultdict(list)
    for stream in streams:
        for account in _follow(stream, names, notes):
            (tries[stream.daemon] if account.phase in ON_A_SLOT else others).append(account)
    submit_side = on_submit_host(tries.pop("schedd", []), tries.pop("shadow", []))
    execute_side = on_execute_host(tries.pop("startd", []), tries.pop("starter", []))
    others += (account for accounts in tries.values() for account in accounts)
    return HostAccounts(submit_side, execute_side, others, notes)


def follow_job_events(streams: list[Stream], names: Names) -> list[Attempt]:
    return [Attempt.of(account) for stream in streams for account in _follow(stream, names, Notes())]


def _follow(stream: Stream, names: Names, notes: Notes) -> list[Account]:
    follower = follower_of(stream.daemon or "")(stream, names, notes)
    plain, rows = plain_runs(stream, names, list(map(follower.rows, stream.logs)))
    notes.claims += dict.fromkeys(account.claim for account in plain or () if account.claim)
    follower.run(rows)
    accounts = finished(follower.accounts, stream)
    # The order must not depend on which runs were taken in bulk.
    return accounts if plain is None else sorted(plain + accounts, key=lambda account: account.ids[0])
