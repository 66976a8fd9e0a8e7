"""Adds up the time of ordinary runs without making objects of them. `Course` defines the result."""

from collections.abc import Callable, Iterator

import numpy as np
from msgspec.structs import replace

from condorlog.basics.columns import Coded, Flags, Integers, each
from condorlog.correlate.beginnings import Beginnings
from condorlog.correlate.runs import SIDES
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Job
from condorlog.diagnose.spending.spans import OF_A_RUN, Alike, Spent


def summed(pool: Pool, rows: Integers, beginnings: Beginnings, spent: Callable[[Job], Spent]) -> Iterator[Alike]:
    """Runs whose logs show the same steps are added up for each user. One of them tells what is known of each span."""
    runs = pool.ordinary.runs
    arrived, launched, exited = (
        _times(pool, daemon, kind, is_last)[rows]
        for daemon, kind, is_last in (
            ("shadow", "transfer_completed", False),
            ("starter", "job_started", False),
            ("starter", "job_exited", True),
        )
    )
    arrived *= _times(pool, "shadow", "run_accepted")[rows] > 0  # without it, that may be the output's transfer
    needs_a_search = (arrived == 0) & runs.has("starter")[rows]  # for the starter's own line on the transfer
    yield from (Alike(job.submitter, 1, spent(job)) for job in pool.ordinary.jobs(rows[needs_a_search]))
    rows, arrived, launched, exited = (one[~needs_a_search] for one in (rows, arrived, launched, exited))

    activated, since = runs.time[rows], _beginnings(pool, beginnings)[rows]
    end = np.maximum(since, runs.end[rows])
    ready = np.select([launched > 0, arrived > 0], [launched, arrived], activated)
    lengths = []
    for moment in (activated * (arrived > 0), arrived, ready, np.where(exited > 0, exited, end), end):
        moment = np.clip(moment, since, end)
        lengths.append(moment - since)
        since = moment
    lengths[0] += lengths.pop(2)  # a run is starting both before and after its input comes

    schedds = runs.schedd[rows]
    is_watched = _is_watched(pool, schedds, activated)
    shown = sum(flags << at for at, flags in enumerate([is_watched, *(one > 0 for one in (arrived, launched, exited))]))
    is_nought = sum((length == 0) << at for at, length in enumerate(lengths))
    patterns = each(lambda *_: None, schedds, *(Coded(np.asarray(one), [None] * 16) for one in (shown, is_nought)))
    examples = list(map(spent, pool.ordinary.jobs(rows[np.unique(patterns.codes, return_index=True)[1]])))
    groups = each(lambda *both: both, runs.submitter[rows], Coded(patterns.codes, examples))
    totals = np.zeros((len(groups.values), len(OF_A_RUN)), np.int64)
    np.add.at(totals, groups.codes, np.column_stack(lengths))
    sizes = np.bincount(groups.codes).tolist()
    for (submitter, example), size, own in zip(groups.values, sizes, totals.tolist(), strict=True):
        sums = {span: total for span, total in zip(OF_A_RUN, own, strict=True) if span in example.totals}
        yield Alike(submitter, size, replace(example, totals=example.totals | sums))


def _times(pool: Pool, daemon: str, kind: str | None, is_last: bool = False) -> Integers:
    """For every run, when that daemon logged its first or last line of a kind, or its first of all. 0 for never."""

    def place(kinds: tuple[str | None, ...]) -> int:
        places = [at for at, own in enumerate(kinds) if kind in (None, own)]
        return places[-1 if is_last else 0] if places else -1

    runs = pool.ordinary.runs
    table, places = runs.tables[daemon], runs.coded(daemon, "kinds").map(place).array()
    having, times = np.flatnonzero(runs.has(daemon))[places >= 0], np.zeros(len(runs), np.int64)
    times[having] = pool.aligned.times_of(table.ids[table.bounds[runs.rows[daemon][having]] + places[places >= 0]])
    return times


def _beginnings(pool: Pool, beginnings: Beginnings) -> Integers:
    runs, begin = pool.ordinary.runs, pool.ordinary.runs.time.copy()
    for daemon in SIDES:
        begin = np.where(runs.has(daemon), np.minimum(begin, _times(pool, daemon, None)), begin)
    openers = runs.openers
    own = [beginnings.of(verdict.attempt) for verdict in pool.ordinary.verdicts(openers)]
    begin[openers] = np.minimum(begin[openers], np.array(own, np.int64))
    return begin


def _is_watched(pool: Pool, schedds: Coded, times: Integers) -> Flags:
    """An excerpt would not show the job's other runs."""
    is_watched = np.zeros(len(times), bool)
    for stream in pool.all_streams("schedd", "shadow"):
        is_watched |= schedds.equals(stream.name) & stream.is_whole & (stream.start <= times) & (times <= stream.end)
    return is_watched
