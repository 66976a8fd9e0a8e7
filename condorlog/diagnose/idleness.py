"""When slots stood idle. "No match found" beside idle slots means something else than in a full pool."""

from collections import defaultdict
from functools import cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from condorlog.align import Aligned
from condorlog.basics.times import SECOND
from condorlog.correlate import Correlated, Cycle
from condorlog.correlate.accounts import MATCH, RUN
from condorlog.model.identifiers import parent_slot_id, slot_id, startd_name

_AD_LAG = 5 * SECOND  # a slot that has just come free is still busy in the collector
_NO_POOL = "?"
_FOR_EVER = 2**62
_END = attrgetter("end")


class _Slot(NamedTuple):
    machine: str
    name: str | None
    glidein: str = ""
    """One host has many in turn. A StartLog does not name its own, so it is left out for a host that has one."""


class Idleness:
    """Knows only what the logs show: a slot counts from its first mention, and a claim lasts until its end is seen."""

    def __init__(self, aligned: Aligned, correlated: Correlated) -> None:
        glideins = aligned.names.glideins
        logged_until = {one.name: one.end for one in sorted(aligned.streams, key=_END) if one.daemon == "startd"}

        @cache
        def slot_of(machine: str, slot: str | None) -> _Slot:
            is_apart = machine in glideins and machine not in logged_until
            return _Slot(machine, parent_slot_id(slot), startd_name(slot) if is_apart else "")

        busy: defaultdict[_Slot, list[tuple[int, int]]] = defaultdict(list)
        seen: defaultdict[_Slot, list[int]] = defaultdict(list)
        for (machine, name), time in correlated.slots_seen.items():
            seen[_Slot(machine, name)].append(time)
        stays = _stays(correlated)
        for host, slot, start, end in stays:
            if host:
                busy[slot_of(host, slot)].append((start, _FOR_EVER if end is None else end + _AD_LAG))
                seen[slot_of(host, slot)] += start, start if end is None else end
        for match in correlated.matches:
            if match.machine:
                seen[slot_of(match.machine, match.slot)].append(match.time)

        self.has_parts = any(slot_id(slot) != parent_slot_id(slot) for _, slot, _, _ in stays)
        """Some machine is partitionable, and can have a job and free cores at once."""
        self._slots, self._has_glideins = list(seen), bool(glideins)
        cycles = correlated.cycles
        times = np.array([cycle.start for cycle in cycles], np.int64)
        n_claims = _n_claims([busy.get(slot, []) for slot in self._slots], times)
        firsts = np.array([min(seen[slot]) for slot in self._slots], np.int64)[:, None]
        lasts = np.array([max(*seen[slot], logged_until.get(slot.machine, 0)) for slot in self._slots])[:, None]
        is_glidein = np.array([slot.machine in glideins for slot in self._slots], bool)[:, None]
        # With flocking there are two pools, and a machine belongs to the one whose negotiator matches it, if any does.
        managers = np.array([cycle.manager or "" for cycle in cycles], str)
        manager_of = {match.machine: match.stream.host or "" for match in correlated.matches}
        pools = np.array([manager_of.get(slot.machine, _NO_POOL) for slot in self._slots], str)[:, None]
        is_there = pools == managers if len(set(managers)) > 1 else np.ones(n_claims.shape, bool)

        is_known, is_seen_later = times >= firsts + _AD_LAG, times <= lasts
        is_there &= ~is_glidein | (is_known & is_seen_later) | (n_claims > 0)
        idle = is_there & is_known & (n_claims == 0)
        # If more seem idle than the negotiator has, some have left, and only a later mention shows which have not.
        have_left = idle.sum(axis=0) > np.array([cycle.n_slots or _FOR_EVER for cycle in cycles])
        is_there &= ~(have_left & idle & ~is_seen_later)
        self._idle = idle & is_there
        self._n_slots, self._n_idle, self._n_claims = (one.sum(axis=0) for one in (is_there, self._idle, n_claims))

    def any_idle(self, cycle: Cycle | None) -> bool:
        return cycle is not None and bool(cycle.n_slots) and bool(self._n_idle[cycle.number])

    def idle_machines(self, cycles: list[Cycle]) -> set[str]:
        """The machines on which some slot had no job at all, in the last of these cycles that had any such slot."""
        last = [cycle for cycle in cycles if self._n_idle[cycle.number]][-1:]
        return {self._slots[row].machine for row in np.flatnonzero(self._during(last))}

    def every_slot_was_tried(self, cycles: list[Cycle]) -> bool:
        """Whether each slot of the pool was empty during at least one of these cycles. Glideins are never all there."""
        return not self._has_glideins and self._is_whole_pool(int(self._during(cycles).any(axis=1).sum()), cycles)

    def pool_was_empty(self, cycle: Cycle) -> bool:
        return not self._n_claims[cycle.number] and self._is_whole_pool(int(self._during([cycle]).sum()), [cycle])

    def is_full(self, cycle: Cycle) -> bool:
        """No slot is idle, and the logs show enough claims to account for half of the pool's slots."""
        return not self.any_idle(cycle) and 0 < (cycle.n_slots or 0) <= 2 * max(
            int(self._n_slots[cycle.number]), int(self._n_claims[cycle.number])
        )

    def _during(self, cycles: list[Cycle]) -> NDArray[np.bool_]:
        return np.asarray(self._idle[:, [cycle.number for cycle in cycles]])

    def _is_whole_pool(self, n_idle: int, cycles: list[Cycle]) -> bool:
        """The negotiator's count also has the slots that these logs never mention."""
        sizes = [cycle.n_slots for cycle in cycles if cycle.n_slots]
        return bool(sizes) and n_idle >= min(sizes) and n_idle == int(self._n_slots[cycles[-1].number])


def _stays(correlated: Correlated) -> list[tuple[str | None, str | None, int, int | None]]:
    """When each machine's slot was taken, and when it came free."""
    stays = [(claim.machine, claim.slot, claim.start, claim.end) for claim in correlated.claims]
    # A slot is gone for the rest of the cycle that matched it, however late the claim follows.
    used = {attempt.by("negotiator") for attempt in correlated.attempts if attempt.phase in (RUN, MATCH)}
    for match in filter(used.__contains__, correlated.matches):
        stays.append((match.machine, match.slot, match.cycle.start if match.cycle else match.time, match.time))
    for attempt in correlated.attempts:
        if attempt.phase is MATCH:
            stays.append((attempt.machine, attempt.slot, attempt.time, None))
        elif attempt.phase is RUN and attempt.claim is None:
            stays.append((attempt.machine, attempt.slot, 0 if attempt.resumed else attempt.time, attempt.end))
    return stays


def _n_claims(busy: list[list[tuple[int, int]]], times: NDArray[np.int64]) -> NDArray[np.int16]:
    """For each slot and each cycle."""
    n_claims = np.zeros((len(busy), len(times)), np.int16)
    for row, own in enumerate(busy):
        starts, ends = np.sort(np.array(own, np.int64).reshape(-1, 2), axis=0).T
        n_claims[row] = np.searchsorted(starts, times + 2 * SECOND, "right") - np.searchsorted(ends, times, "right")
    return n_claims
