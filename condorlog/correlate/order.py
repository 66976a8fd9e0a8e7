"""The one order of events. Most stamps are whole seconds, so within a second the protocol decides."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate, repeat

import numpy as np

from condorlog.basics.columns import Integers
from condorlog.basics.times import SECOND
from condorlog.correlate.accounts import Account, Attempt
from condorlog.events import Event, Log

# A daemon's name stands for its first line in an attempt. Other lines go with the line before them in their log.
_STEPS = (
    "negotiator",
    "startd",
    "schedd",
    "shadow",
    "activation_requested remote_job",
    "run_accepted run_refused job_events",
    "starter eviction_reason state_changed",
    "starter_stopping transfer_completed transfer_error job_exited",
    "deactivated starter_exited starter_died",
    "starter_lost",
    "being_evicted job_terminated starter_not_located",
    "locate_failed",
    "shadow_exited",
    "claim_released",
)
_STEP_OF: dict[str | None, int] = {name: step for step, names in enumerate(_STEPS) for name in names.split()}
_MOST_ROUNDS = 200  # wrong clocks can make the order circular


def in_protocol_order(attempt: Attempt) -> list[Event]:
    events = {event.id: event for event in attempt.events}
    unit = 1 if all(event.time % SECOND for event in events.values()) else SECOND
    keys: dict[int, tuple[int, int, int]] = {}
    for account in attempt.accounts.values():
        ids, steps = _steps(account)
        moments = accumulate((events[one].time // unit for one in ids), max)
        keys |= dict(zip(ids, zip(moments, steps, ids, strict=True), strict=True))
    return [events[one] for one in sorted(keys, key=keys.__getitem__)]


def _steps(account: Account) -> tuple[Sequence[int], Iterable[int]]:
    """Its event IDs in the order of its log, and the step of each."""
    ids, kinds = zip(*sorted(zip(account.ids, account.kinds, strict=True)), strict=True)
    first = _STEP_OF.get(account.stream.daemon, 0)
    return ids, accumulate(map(_STEP_OF.get, kinds, repeat(first)), max)


def places_in_time(logs: list[Log], attempts: Iterable[Attempt]) -> Integers:
    """A sort key for each event ID, which keeps each log's own order and each attempt's `in_protocol_order`."""
    times = np.concatenate([np.minimum.accumulate(log.times[::-1])[::-1] for log in logs] or [np.zeros(0, np.int64)])
    earlier, later = _neighbours(times, attempts)
    first_ids = np.array([log.first_id for log in logs])
    for _ in range(_MOST_ROUNDS):
        if not (is_early := times[later] <= times[earlier]).any():
            break
        np.maximum.at(times, later[is_early], times[earlier[is_early]] + 1)
        for at in np.unique(first_ids.searchsorted(later[is_early], "right") - 1).tolist():
            own = times[first_ids[at] :][: len(logs[at])]
            np.maximum.accumulate(own, out=own)
    return times


def _neighbours(times: Integers, attempts: Iterable[Attempt]) -> tuple[Integers, Integers]:
    """The pairs of lines that follow each other in an attempt, and whose stamps do not show that."""
    columns = owners, ids, steps = array("q"), array("q"), array("q")
    for number, attempt in enumerate(attempts):
        for own_ids, own_steps in map(_steps, attempt.accounts.values()):
            owners.extend([number] * len(own_ids))
            ids.extend(own_ids)
            steps.extend(own_steps)
    owner, line, step = (np.array(column, np.int64) for column in columns)
    order = np.lexsort([line, step, times[line] // SECOND, owner])
    owner, line = owner[order], line[order]
    second, fraction = np.divmod(times[line], SECOND)
    is_open = (np.diff(owner) == 0) & (np.diff(second) == 0) & (np.diff(line) != 0)
    is_open &= (fraction[1:] == 0) | (fraction[:-1] == 0)
    return line[:-1][is_open], line[1:][is_open]
