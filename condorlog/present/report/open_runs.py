"""For how long a run with no logged end can have gone on."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator

from condorlog.correlate import Attempt, Phase
from condorlog.diagnose import Pool, Verdict
from condorlog.model.identifiers import slot_id


def latest_ends(pool: Pool) -> dict[int, int]:
    """By attempt: when its slot or its job next began a run, or its startd died, or else when the logs end."""
    open_runs = list(filter(_is_open, pool.verdicts.unusual))
    if not open_runs:
        return {}
    endings: defaultdict[Hashable, list[int]] = defaultdict(list)
    for attempt in pool.runs_around_open_ones():
        for held in _held_by(attempt):
            endings[held].append(attempt.time)
    for crash in pool.correlated.crashes:
        endings[crash.daemon, crash.host].append(crash.time)
    for times in endings.values():
        times.sort()

    def latest_end(attempt: Attempt) -> int:
        own = (endings.get(key, []) for key in (*_held_by(attempt), ("startd", attempt.machine)))
        later = (times[at] for times in own if (at := bisect_right(times, attempt.time)) < len(times))
        return max(min(later, default=pool.end or 0), attempt.latest)

    return {verdict.id: latest_end(verdict.attempt) for verdict in open_runs}


def _is_open(verdict: Verdict) -> bool:
    attempt = verdict.attempt
    is_run = attempt.end is None and attempt.phase is Phase.RUN and verdict.cause == "ok"
    return is_run and not attempt.by("starter").has("starter_finished")


def _held_by(attempt: Attempt) -> Iterator[Hashable]:
    """What can have only one run at a time."""
    if attempt.slot:
        yield "slot", attempt.machine, slot_id(attempt.slot)
    if attempt.job_id:
        yield "job", attempt.schedd, attempt.job_id
