"""When slots stood idle. "No match found" beside idle slots means something else than in a full pool."""

from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from condorlog.basics.times import SECOND
from condorlog.correlate import Correlated, Cycle
from condorlog.correlate.accounts import MATCH, RUN
from condorlog.model.identifiers import parent_slot_id, slot_id

_AD_LAG = 5 * SECOND  # a slot that has just come free is still busy in the collector
_NO_POOL = "?"
_FOR_EVER = 2**62


class Idleness:
    """Knows only what the logs show: a slot counts from its first mention, and a claim lasts until its end is seen."""

    def __init__(self, correlated: Correlated) -> None:
        busy: defaultdict[tuple[str, str | None], list[tuple[int, int]]] = defaultdict(list)
        known_since = dict(correlated.slots_seen)
        stays = [(claim.machine, claim.slot, claim.start, claim.end) for claim in correlated.claims]
        # A slot is gone for the rest of the cycle that matched it, however late the claim follows.
        used = {attempt.by("negotiator") for attempt in correlated.attempts if attempt.phase in (RUN, MATCH)}
        for match in correlated.matches:
            if match in used:
                stays.append((match.machine, match.slot, match.cycle.start if match.cycle else match.time, match.time))
            elif match.machine:
                known_since.setdefault((match.machine, parent_slot_id(match.slot)), match.time)
        for attempt in correlated.attempts:
            if attempt.phase is MATCH:
                stays.append((attempt.machine, attempt.slot, attempt.time, None))
            elif attempt.phase is RUN and attempt.claim is None:
                stays.append((attempt.machine, attempt.slot, 0 if attempt.resumed else attempt.time, attempt.end))
        for machine, slot, start, end in stays:
            if machine:
                key = machine, parent_slot_id(slot)
                busy[key].append((start, _FOR_EVER if end is None else end + _AD_LAG))
                known_since[key] = min(start, known_since.get(key, start))

        self.has_parts = any(slot_id(slot) != parent_slot_id(slot) for _, slot, _, _ in stays)
        """Some machine is partitionable, and can have a job and free cores at once."""
        self._slots = list(known_since)
        times = np.array([cycle.start for cycle in correlated.cycles], np.int64)
        self._idle = np.zeros((len(self._slots), len(times)), bool)
        self._n_claims = np.zeros(len(times), np.int64)
        for row, key in enumerate(self._slots):
            spans = np.array(busy.get(key, []), np.int64).reshape(-1, 2)
            begun = np.searchsorted(np.sort(spans[:, 0]), times + 2 * SECOND, "right")
            over = np.searchsorted(np.sort(spans[:, 1]), times, "right")
            self._n_claims += begun - over
            self._idle[row] = (begun == over) & (times >= known_since[key] + _AD_LAG)
        # With flocking there are two pools, and a machine belongs to the one whose negotiator matches it, if any does.
        managers = np.array([cycle.manager or "" for cycle in correlated.cycles], str)
        manager_of = {match.machine: match.stream.host or "" for match in correlated.matches}
        is_flocking = len(set(managers)) > 1
        pools = [manager_of.get(machine, _NO_POOL) if is_flocking else None for machine, _ in self._slots]
        self._sizes = Counter(pools)
        for row, manager in enumerate(pools):
            self._idle[row] &= manager is None or managers == manager
        self._n_idle = self._idle.sum(axis=0)

    def any_idle(self, cycle: Cycle | None) -> bool:
        return cycle is not None and bool(cycle.n_slots) and bool(self._n_idle[cycle.number])

    def idle_machines(self, cycles: list[Cycle]) -> set[str]:
        """The machines on which some slot had no job at all during one of these cycles."""
        return {self._slots[row][0] for row in np.flatnonzero(self._during(cycles).any(axis=1))}

    def every_slot_was_tried(self, cycles: list[Cycle]) -> bool:
        """Whether each slot of the pool was empty during at least one of these cycles."""
        return self._is_whole_pool(int(self._during(cycles).any(axis=1).sum()), cycles)

    def pool_was_empty(self, cycle: Cycle) -> bool:
        return not self._n_claims[cycle.number] and self._is_whole_pool(int(self._during([cycle]).sum()), [cycle])

    def is_full(self, cycle: Cycle) -> bool:
        """No slot is idle, and the logs show enough claims to account for half of the pool's slots."""
        return not self.any_idle(cycle) and 0 < (cycle.n_slots or 0) <= 2 * max(
            self._n_slots(cycle), int(self._n_claims[cycle.number])
        )

    def _n_slots(self, cycle: Cycle) -> int:
        return sum(self._sizes[manager] for manager in {None, cycle.manager})

    def _during(self, cycles: list[Cycle]) -> NDArray[np.bool_]:
        return self._idle[:, [cycle.number for cycle in cycles]]

    def _is_whole_pool(self, n_idle: int, cycles: list[Cycle]) -> bool:
        """The negotiator's count also has the slots that these logs never mention."""
        sizes = [cycle.n_slots for cycle in cycles if cycle.n_slots]
        return bool(sizes) and n_idle >= min(sizes) and n_idle == self._n_slots(cycles[-1])
