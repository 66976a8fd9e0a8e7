"""Follows each daemon's state, joins the daemons, and records what each side said. It decides no cause."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from condorlog.align import Aligned, Stream
from condorlog.basics.columns import Integers
from condorlog.correlate.accounts import MATCH, Account, Attempt, Claim, Phase
from condorlog.correlate.crashes import Crash, find_crashes
from condorlog.correlate.cycles import Cycle
from condorlog.correlate.dagman import find_dags
from condorlog.correlate.dags import Dag
from condorlog.correlate.following import Followed, follow
from condorlog.correlate.join import join
from condorlog.correlate.ordinary import ordinary_runs
from condorlog.correlate.rows import Rows
from condorlog.correlate.runs import SIDES, Runs
from condorlog.events import Event

__all__ = ["Account", "Attempt", "Claim", "Correlated", "Crash", "Cycle", "Phase", "correlate"]


@dataclass(frozen=True)
class Correlated:
    attempts: list[Attempt]
    """All but the ordinary runs, in order of time."""
    runs: Runs
    n_runs_before: Integers
    """For each of `attempts`, how many of `runs` come before it."""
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

    def with_objects_for(self, jobs: Iterable[str | None]) -> Self:
        """Moves the runs of these jobs to `attempts`."""
        moved = self.runs.of_jobs(jobs)
        if not len(moved):
            return self
        attempts, n_before = [*self.attempts, *self.runs.attempts(moved)], np.append(self.n_runs_before, moved)
        order = np.argsort(n_before, kind="stable")
        return replace(
            self,
            attempts=[attempts[at] for at in order.tolist()],
            runs=self.runs.without(moved),
            n_runs_before=(n_before - moved.searchsorted(n_before))[order],
        )


def correlate(aligned: Aligned, followed: dict[Stream, Followed]) -> Correlated:
    notes = [one.notes for one in followed.values()]
    cycles = sorted((cycle for own in notes for cycle in own.cycles), key=lambda cycle: cycle.start)
    for number, cycle in enumerate(cycles):
        cycle.number = number
    told = [account for stream in aligned.event_streams for account in follow(stream, aligned.names).accounts]
    accounts: dict[Stream, list[Account]] = {stream: one.accounts for stream, one in followed.items()}
    matches = [account for own in accounts.values() for account in own if account.phase is MATCH]
    tables = {
        daemon: Rows.together(
            [rows for stream, one in followed.items() if stream.daemon == daemon for rows in one.tables]
        )
        for daemon in SIDES
    }
    others = (account for own in (told, *accounts.values()) for account in own if account.phase is not MATCH)
    runs = ordinary_runs(tables, others, aligned)
    for daemon, table in tables.items():
        for account in table.accounts(runs.rows_left(daemon)):
            accounts[account.stream].append(account)
    for own in (own for stream, own in accounts.items() if stream.daemon in SIDES):
        own.sort(key=lambda account: account.ids[0])  # the order must not depend on which were rows
    attempts, n_runs_before = join(accounts, list(map(Attempt.of, told)), runs, aligned.streams)
    return Correlated(
        attempts=attempts,
        runs=runs,
        n_runs_before=n_runs_before,
        cycles=cycles,
        matches=matches,
        claims=[claim for own in notes for claim in own.claims],
        slots_seen={slot: time for own in notes for slot, time in own.slots_seen.items()},
        queue_changes=[change for own in notes for change in own.queue_changes],
        crashes=find_crashes(aligned.streams),
        dags=find_dags(aligned),
    )
