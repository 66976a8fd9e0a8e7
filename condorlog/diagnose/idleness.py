"""When slots stood idle. "No match found" beside idle slots means something else than in a full pool."""

from collections import defaultdict
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from condorlog.align import Aligned
from condorlog.basics.columns import Flags, Integers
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


class _Spans(NamedTuple):
    """Stretches of cycles, each on one slot. A slot and a cycle are numbers."""

    slots: Integers
    begins: Integers
    ends: Integers

    def of(self, is_chosen: Flags) -> "_Spans":
        return _Spans(*(column[is_chosen[self.slots]] for column in self))

    def within(self, begins: Integers, ends: Integers) -> "_Spans":
        """Cut to one stretch for each slot."""
        return _Spans(self.slots, np.maximum(self.begins, begins[self.slots]), np.minimum(self.ends, ends[self.slots]))

    def counts(self, n_cycles: int) -> Integers:
        """How many of them hold each cycle."""
        begun, over = (np.bincount(edges[self.begins < self.ends], minlength=n_cycles + 1) for edges in self[1:])
        return (begun - over).cumsum()[:n_cycles]

    def gaps(self, firsts: Integers, n_cycles: int) -> "_Spans":
        """The cycles that are in none of a slot's stretches, from its first."""
        every, width = np.arange(len(firsts)), n_cycles + 1
        # With the slots laid end to end, each has one more stretch before its first cycle.
        taken = self.begins < self.ends
        begins = np.append(every * width - 1, (self.slots * width + self.begins)[taken])
        ends = np.append(every * width + firsts, (self.slots * width + self.ends)[taken])
        order = np.argsort(begins)
        begins, ends = np.maximum.accumulate(ends[order]), np.append(begins[order], len(firsts) * width - 1)[1:]
        slots = (begins // width)[begins < ends]
        return _Spans(slots, begins[begins < ends] - slots * width, ends[begins < ends] - slots * width)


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
        slots, n_cycles = self._slots, len(cycles)
        known = times.searchsorted([min(seen[slot]) + _AD_LAG for slot in slots])
        last_seen = times.searchsorted([max(*seen[slot], logged_until.get(slot.machine, 0)) for slot in slots], "right")
        is_glidein = np.array([slot.machine in glideins for slot in slots], bool)
        claims = _claims([busy.get(slot, []) for slot in slots], times)
        free = claims.gaps(known, n_cycles)
        unseen = free.within(last_seen, np.where(is_glidein, 0, n_cycles))
        # With flocking there are two pools, and a machine belongs to the one whose negotiator matches it, if any does.
        managers = np.array([cycle.manager or "" for cycle in cycles], str)
        manager_of = {match.machine: match.stream.host or "" for match in correlated.matches}
        is_flocking = len(set(managers)) > 1
        pools = np.array([manager_of.get(slot.machine, _NO_POOL) if is_flocking else "" for slot in slots], str)
        there = _Spans(np.arange(len(slots)), known * is_glidein, np.where(is_glidein, last_seen, n_cycles))

        self._idle: list[tuple[_Spans, Flags]] = []
        """Each with the cycles in which it counts."""
        self._n_slots, self._n_claims = np.zeros(n_cycles, np.int64), claims.counts(n_cycles)
        for pool in set(managers.tolist()) if is_flocking else [""]:
            is_ours, is_its_cycle = pools == pool, (managers == pool) | (not is_flocking)
            sure, assumed = free.within(known, last_seen).of(is_ours), unseen.of(is_ours)
            # If more seem idle than the negotiator has, some have left, and only a later mention shows which have not.
            n_assumed = assumed.counts(n_cycles)
            have_left = sure.counts(n_cycles) + n_assumed > [cycle.n_slots or _FOR_EVER for cycle in cycles]
            self._idle += (sure, is_its_cycle), (assumed, is_its_cycle & ~have_left)
            self._n_slots += (there.of(is_ours).counts(n_cycles) - n_assumed * have_left) * is_its_cycle
        self._n_idle = np.sum([spans.counts(n_cycles) * counts for spans, counts in self._idle], axis=0)

    def any_idle(self, cycle: Cycle | None) -> bool:
        return cycle is not None and bool(cycle.n_slots) and bool(self._n_idle[cycle.number])

    def idle_machines(self, cycles: list[Cycle]) -> set[str]:
        """The machines on which some slot had no job at all, in the last of these cycles that had any such slot."""
        last = [cycle for cycle in cycles if self._n_idle[cycle.number]][-1:]
        return {self._slots[row].machine for row in self._during(last)}

    def every_slot_was_tried(self, cycles: list[Cycle]) -> bool:
        """Whether each slot of the pool was empty during at least one of these cycles. Glideins are never all there."""
        return not self._has_glideins and self._is_whole_pool(len(self._during(cycles)), cycles)

    def pool_was_empty(self, cycle: Cycle) -> bool:
        return not self._n_claims[cycle.number] and self._is_whole_pool(int(self._n_idle[cycle.number]), [cycle])

    def is_full(self, cycle: Cycle) -> bool:
        """No slot is idle, and the logs show enough claims to account for half of the pool's slots."""
        return not self.any_idle(cycle) and 0 < (cycle.n_slots or 0) <= 2 * max(
            int(self._n_slots[cycle.number]), int(self._n_claims[cycle.number])
        )

    def _during(self, cycles: list[Cycle]) -> set[int]:
        """The slots that were idle in one of these cycles."""
        numbers, found = np.sort(np.array([cycle.number for cycle in cycles], np.int64)), set[int]()
        for spans, counts in self._idle:
            own = numbers[counts[numbers]]
            found.update(spans.slots[own.searchsorted(spans.begins) < own.searchsorted(spans.ends)].tolist())
        return found

    def _is_whole_pool(self, n_idle: int, cycles: list[Cycle]) -> bool:
        """The negotiator's count also has the slots that these logs never mention."""
        sizes = [cycle.n_slots for cycle in cycles if cycle.n_slots]
        return bool(sizes) and n_idle >= min(sizes) and n_idle == int(self._n_slots[cycles[-1].number])


def _stays(correlated: Correlated) -> list[tuple[str | None, str | None, int, int | None]]:
    """When each machine's slot was taken, and when it came free."""
    stays = [(claim.machine, claim.slot, claim.start, claim.end) for claim in correlated.claims]
    # A slot is gone for the rest of the cycle that matched it, however late the claim follows.
    used = {attempt.by("negotiator") for attempt in correlated.attempts if attempt.phase in (RUN, MATCH)}
    used.update(filter(None, correlated.runs.matches.values()))
    for match in filter(used.__contains__, correlated.matches):
        stays.append((match.machine, match.slot, match.cycle.start if match.cycle else match.time, match.time))
    for attempt in correlated.attempts:
        if attempt.phase is MATCH:
            stays.append((attempt.machine, attempt.slot, attempt.time, None))
        elif attempt.phase is RUN and attempt.claim is None:
            stays.append((attempt.machine, attempt.slot, 0 if attempt.resumed else attempt.time, attempt.end))
    return stays


def _claims(busy: list[list[tuple[int, int]]], times: Integers) -> _Spans:
    """The cycles that found each slot taken."""
    starts, ends = np.array(list(chain(*busy)), np.int64).reshape(-1, 2).T
    slots = np.arange(len(busy)).repeat(np.array(list(map(len, busy)), np.int64))
    return _Spans(slots, times.searchsorted(starts - 2 * SECOND), times.searchsorted(ends))
