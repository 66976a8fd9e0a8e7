"""Failures on many machines that are no one machine's fault."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter

import numpy as np

from condorlog.basics.columns import Coded
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Verdict

_MANY_MACHINES = 8


def not_singled_out(pool: Pool, failures: list[Verdict]) -> set[tuple[str, str | None]]:
    """Each cause and machine whose failures belong to one finding for the pool."""
    return _scattered(failures) | _in_outages(pool, failures)


def _scattered(failures: list[Verdict]) -> set[tuple[str, str | None]]:
    """A cause that strikes a few times on each of many machines is the pool's, and one finding."""
    counts = Counter((verdict.cause, verdict.attempt.machine) for verdict in failures if verdict.attempt.machine)
    n_machines = Counter(cause for (cause, _), n in counts.items() if n < 10)
    return {
        (cause, machine) for (cause, machine), n in counts.items() if n < 10 and n_machines[cause] >= _MANY_MACHINES
    }


def _in_outages(pool: Pool, failures: list[Verdict]) -> set[tuple[str, str | None]]:
    """A machine is not singled out for failing while nine in ten of the newly claimed machines fail alike."""
    times: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for verdict in failures:
        if verdict.attempt.machine and verdict.stage in ("claim", "activation"):
            times[verdict.cause][verdict.attempt.machine].append(verdict.attempt.time)
    widespread = {cause: own for cause, own in times.items() if len(own) >= _MANY_MACHINES}
    found: set[tuple[str, str | None]] = set()
    working = _Visits(_claims_that_ran(pool)) if widespread else _Visits([])
    for cause, own in widespread.items():
        failing = _Visits((time, machine) for machine, moments in own.items() for time in moments)
        for machine, moments in own.items():
            span = min(moments), max(moments)
            if failing.n_machines(*span) >= max(_MANY_MACHINES, 9 * working.n_machines(*span)):
                found.add((cause, machine))
    return found


def _claims_that_ran(pool: Pool) -> Iterator[tuple[int, str | None]]:
    runs, firsts = pool.ordinary.runs, pool.ordinary.runs.openers
    yield from zip(runs.time[firsts].tolist(), runs.machine[firsts].tolist(), strict=True)
    openers = {one.attempt.claim or one: one.attempt for one in reversed(pool.verdicts.unusual) if one.ran}
    yield from ((attempt.time, attempt.machine) for attempt in openers.values())


class _Visits:
    def __init__(self, visits: Iterable[tuple[int, str | None]]) -> None:
        ordered = sorted(visits, key=itemgetter(0))
        self._times, self._machines = [time for time, _ in ordered], Coded.of(name for _, name in ordered).codes

    def n_machines(self, first: int, last: int) -> int:
        return len(np.unique(self._machines[bisect_left(self._times, first) : bisect_right(self._times, last)]))
