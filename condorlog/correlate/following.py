"""Follows one daemon's log. Each can be followed without the others."""

from itertools import filterfalse
from typing import NamedTuple

from condorlog.align import Names, Stream
from condorlog.basics.record import Records
from condorlog.correlate.accounts import Account, finished
from condorlog.correlate.follower import Notes, follower_of
from condorlog.correlate.plain import plain_runs
from condorlog.correlate.rows import Rows
from condorlog.correlate.runs import SIDES
from condorlog.model.daemons import DAEMONS

_WORTH_A_TABLE = 10  # accounts


class Followed(NamedTuple):
    """What one daemon says, in a form that is quick to send from a worker."""

    tables: list[Rows]
    accounts: Records[Account]
    """Those that are in no table."""
    notes: Notes


def to_follow(streams: list[Stream]) -> list[Stream]:
    followed = [name for name, daemon in DAEMONS.items() if daemon.is_followed]
    return [stream for name in followed for stream in streams if stream.daemon == name]


def follow(stream: Stream, names: Names) -> Followed:
    notes = Notes()
    follower = follower_of(stream.daemon or "")(stream, names, notes)
    tables, rows = plain_runs(stream, names, list(map(follower.rows, stream.logs)))
    notes.claims += (claim for table in tables for claim in table.coded["claim"].values if claim)
    follower.run(rows)
    accounts = finished(follower.accounts, stream)
    whole = list(filter(Rows.can_hold, accounts)) if stream.daemon in SIDES else []
    if len(whole) >= _WORTH_A_TABLE:
        tables.append(Rows.of(whole))
        accounts = list(filterfalse(set(whole).__contains__, accounts))
    return Followed(tables, Records(accounts), notes)
