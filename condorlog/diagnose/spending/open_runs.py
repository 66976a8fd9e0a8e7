"""How long a run lasted whose end is not logged."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, cached_property

from condorlog.align import Stream
from condorlog.correlate import Attempt
from condorlog.correlate.pairing import SLACK
from condorlog.diagnose.pool import Pool
from condorlog.model.identifiers import parent_slot_id, slot_id

_SILENT = ("negotiator", "shadow")
"""Their logs can go on with no line for a run's end: a shadow that is killed writes none."""


class OpenRuns:
    def __init__(self, pool: Pool) -> None:
        self._pool, self._last_start = pool, cache(_last_start)

    def last_known(self, attempt: Attempt) -> int:
        """The end of the logs that would show its end. If it must have ended before that, its own last line."""
        if self._lost_its_place(attempt) or self._lost_its_shadow(attempt):
            return attempt.latest
        streams = [account.stream for daemon, account in attempt.accounts.items() if daemon not in _SILENT]
        return max([attempt.latest, *(stream.end for stream in streams if stream.is_whole)])

    def _lost_its_place(self, attempt: Attempt) -> bool:
        return any(self._last_taken[place] > attempt.latest + SLACK for place in self._places(attempt))

    def _lost_its_shadow(self, attempt: Attempt) -> bool:
        """A shadow ends with its schedd. One that took over would have added a line."""
        schedd = attempt.by("schedd")
        return bool(schedd) and not attempt.by("startd") and self._last_start(schedd.stream) > attempt.latest

    @cached_property
    def _runs(self) -> list[Attempt]:
        return self._pool.runs_around_open_ones()

    @cached_property
    def _last_taken(self) -> dict[Hashable, int]:
        taken: defaultdict[Hashable, int] = defaultdict(int)
        for run in self._runs:
            for place in self._places(run) if not run.resumed else ():
                taken[place] = max(taken[place], run.time)
        return taken

    @cached_property
    def _partitionable(self) -> set[tuple[str | None, str | None]]:
        slots = {(run.machine, run.slot) for run in self._runs}
        return {(machine, parent_slot_id(slot)) for machine, slot in slots if parent_slot_id(slot) != slot_id(slot)}

    def _places(self, run: Attempt) -> Iterator[Hashable]:
        """What has one run at a time. The schedd and the negotiator name a partitionable slot, which has many."""
        if run.claim:
            yield run.claim
        is_exact = any(
            account.slot and daemon not in ("schedd", "negotiator") for daemon, account in run.accounts.items()
        )
        if is_exact and not run.is_local and (run.machine, slot_id(run.slot)) not in self._partitionable:
            yield run.machine, run.slot


def _last_start(stream: Stream) -> int:
    return max((event.time for event in stream.events({"starting_up"})), default=0)
