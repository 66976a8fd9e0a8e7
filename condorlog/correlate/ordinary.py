"""Ordinary runs, which are nearly all of a busy pool's. They stay rows, and only the other tries become objects.

A run is ordinary if the schedd and the shadow both have all of it, its program exited with status 0, the machine's
logs agree or do not cover it, and no other try or rejection names its job. The joins in `join.py` would give it the
same accounts. A test checks that.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from condorlog.align import Aligned
from condorlog.basics.columns import Coded, Flags, Integers, each, lookup
from condorlog.basics.mapped import mapped_if_long
from condorlog.correlate.accounts import Account
from condorlog.correlate.pairing import SLACK, WINDOW, slots_agree
from condorlog.correlate.rows import Rows
from condorlog.correlate.runs import ABSENT, SIDES, Runs
from condorlog.events import Log, strings
from condorlog.events.job_keys import N_KEYS, job_key, job_keys
from condorlog.events.log import cached_in_log
from condorlog.model.codes import JOB_FINISHED

HELD_BY_SHADOW = "going_on_hold", "directory_missing"
HELD_BY_SCHEDD = "held_after_run", "job_held"
_HOW_IT_ENDED = ("schedd", "exit_code"), ("schedd", "kinds"), ("shadow", "kinds")


@lru_cache(maxsize=1000)
def ended_well(exit_code: int | None, by_schedd: tuple[str | None, ...], by_shadow: tuple[str | None, ...]) -> bool:
    """By the shadow's exit code, and the kinds of the submit host's lines."""
    doubts = {*HELD_BY_SHADOW, *HELD_BY_SCHEDD, "result_lost", "being_requeued"}
    return exit_code in JOB_FINISHED and "job_terminated" in by_shadow and doubts.isdisjoint((*by_schedd, *by_shadow))


@cached_in_log
def failing_exits(log: Log) -> Integers:
    """The rows on which a job's program ends with another status than 0."""
    rows = log.rows({"job_terminated", "job_exited"})
    is_zero = [strings.matching(status, "^0$") for [status] in log.in_parts(["status"], rows)]
    return rows[~np.concatenate(is_zero)] if is_zero else rows


def ordinary_runs(tables: dict[str, Rows], others: Iterable[Account], aligned: Aligned) -> Runs:
    """`others` are the accounts that are no rows, but for matches."""
    schedd, shadow = tables["schedd"], tables["shadow"]
    keys = _keys("schedd", schedd, shadow)
    partner = lookup(keys[1], keys[0])
    own = mapped_if_long(np.flatnonzero((partner >= 0) & (lookup(keys[0], keys[0]) >= 0)))
    runs = Runs(tables, {"schedd": own, "shadow": mapped_if_long(partner[own])})
    del keys, partner
    is_ordinary = each(ended_well, *(runs.coded(*one) for one in _HOW_IT_ENDED)).array(bool)
    is_ordinary &= _fit(runs, "shadow", "schedd") & (runs.number("schedd", "pid") == runs.number("shadow", "pid"))
    is_ordinary &= runs.machine.where(bool) & runs.schedd.where(bool) & runs.claim.where(bool)
    is_ordinary &= runs.coded("schedd", "submitter").where(lambda name: name != "DedicatedScheduler")
    for daemon in SIDES[2:]:
        keys = _keys("machine", schedd, tables[daemon])
        found = lookup(keys[1], keys[0][own])
        runs.rows[daemon] = mapped_if_long(np.maximum(found, ABSENT))
        is_ordinary &= (found >= ABSENT) & (lookup(keys[0], keys[0][own]) >= 0) & _fit(runs, "shadow", daemon)
        is_ordinary &= (found != ABSENT) | ~_is_covered(runs, daemon, aligned)
    is_ordinary &= _fit(runs, "startd", "starter")
    both = np.flatnonzero((runs.rows["startd"] != ABSENT) & (runs.rows["starter"] != ABSENT))
    is_ordinary[both] &= np.equal(*(tables[one].numbers["pid"][runs.rows[one][both]] for one in SIDES[2:]))
    is_ordinary &= ~_is_named_elsewhere(runs, is_ordinary, others, aligned)
    chosen = np.flatnonzero(is_ordinary)
    chosen = chosen[np.lexsort([runs.first_line[chosen], runs.time[chosen]])]
    return Runs(tables, {daemon: mapped_if_long(rows[chosen]) for daemon, rows in runs.rows.items()})


def _keys(host: str, *tables: Rows) -> list[Integers]:
    """For each table, a number for each row's job and host together."""
    if not all(tables):
        return [np.arange(len(table)) for table in tables]
    hosts = Coded.together([table.coded[host] for table in tables])
    jobs = np.concatenate([table.job for table in tables])
    if len(hosts.values) >= 2**63 // N_KEYS:
        jobs = np.unique(jobs, return_inverse=True)[1]
    return np.split(jobs * len(hosts.values) + hosts.codes, [len(tables[0])])


def _fit(runs: Runs, lead: str, other: str) -> Flags:
    """Whether two daemons' accounts began together and name the same hosts and slot. True if either is absent."""
    fits = np.ones(len(runs), bool)
    both = np.flatnonzero((runs.rows[lead] != ABSENT) & (runs.rows[other] != ABSENT))
    sides = [(runs.tables[daemon], runs.rows[daemon][both]) for daemon in (lead, other)]
    ours, theirs = (mapped_if_long(table.numbers["time"][rows]) for table, rows in sides)
    streams = sides[0][0].coded["stream"][sides[0][1]]
    starts, ends = streams.map(lambda stream: stream.covered[0]).array().reshape(-1, 2).T
    agreed = (abs(ours - theirs) <= SLACK) | ((abs(ours - theirs) <= WINDOW) & (starts <= theirs) & (theirs <= ends))
    for name, agree in (("schedd", _are_one), ("machine", _are_one), ("slot", slots_agree)):
        agreed &= each(agree, *(table.coded[name][rows] for table, rows in sides)).array(bool)
    fits[both] = agreed
    return fits


def _are_one(ours: str | None, theirs: str | None) -> bool:
    return ours == theirs or None in (ours, theirs)


def _is_covered(runs: Runs, daemon: str, aligned: Aligned) -> Flags:
    """Whether some log of that daemon may have lines of the run, perhaps without its job's ID."""
    streams = [stream for stream in aligned.streams if stream.daemon == daemon]
    spans: dict[str | None, tuple[int, int]] = {}
    for stream in streams:
        start, end = spans.get(stream.name, (stream.start, stream.end))
        spans[stream.name] = min(start, stream.start), max(end, stream.end)
    is_covered = np.zeros(len(runs), bool)
    for machine in (runs.machine, Coded.constant(None, len(runs))) if spans else ():
        starts, ends = machine.map(lambda name: spans.get(name, (0, 0))).array().reshape(-1, 2).T
        is_covered |= (starts - WINDOW <= runs.end) & (runs.time <= ends + WINDOW)
    return is_covered


def _is_named_elsewhere(runs: Runs, is_ordinary: Flags, others: Iterable[Account], aligned: Aligned) -> Flags:
    """By another account, or by an exit status other than 0. What names no schedd counts for every schedd."""
    named = {(account.schedd, account.job_id) for account in others}
    schedds = [Coded.of(schedd for schedd, _ in named)]
    jobs = [np.array([job_key(job) for _, job in named], np.int64)]
    for daemon, table in runs.tables.items():
        left = runs.rows_left(daemon, is_ordinary)
        schedds.append(table.coded["schedd"][left])
        jobs.append(table.job[left])
    for stream in (stream for stream in aligned.streams if stream.daemon == "shadow"):
        for log in stream.logs:
            jobs.append(job_keys(log.column("job_id", failing_exits(log))))
            schedds.append(Coded.constant(stream.name, len(jobs[-1])))
    whose, keys = Coded.together(schedds), np.concatenate(jobs)
    is_named = np.zeros(len(runs), bool)
    for code, schedd in enumerate(runs.schedd.values):
        own = np.flatnonzero(runs.schedd.codes == code)
        is_named[own] = np.isin(runs.job[own], keys[whose.where({None, schedd}.__contains__)])
    return is_named
