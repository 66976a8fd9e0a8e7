"""Pairs two sides' tries by a key and by time, without ever searching all of them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter
from typing import Generic, TypeVar

from condorlog.basics.times import DAY, MINUTE, SECOND
from condorlog.correlate.accounts import RUN, Account, Attempt, Facts
from condorlog.model.identifiers import claim_key, parent_slot_id, slot_id

SLACK = 3 * SECOND
"""Stamps are whole seconds, and clocks that agree within two seconds are left as they are."""
LAST_MOMENT = attrgetter("last_moment")
_TIME = attrgetter("time")
WINDOW = 5 * MINUTE
_MOST_CANDIDATES = 64

Try = TypeVar("Try", bound=Account | Attempt)
Key = Callable[[Try], tuple[Hashable, ...]]
"""A key that holds a None pairs with nothing."""
Fits = Callable[[Try, Try], object]


class Joiner(Generic[Try]):
    """Tries one way of pairing after another, each on what the ways before it left over."""

    def __init__(self, lefts: list[Try], rights: list[Try]) -> None:
        self.lefts: list[Try] = lefts
        self.rights: list[Try] = rights
        self.pairs: list[tuple[Try, Try]] = []

    def by(
        self,
        key: Key[Try],
        fits: Fits[Try],
        window: int = WINDOW,
        moment: Callable[[Try], int] = _TIME,
        only_unique: bool = False,
    ) -> None:
        """Pairs each left with the right that is nearest in time, has the same key, and fits."""
        if not (self.lefts and self.rights):
            return
        pairs: list[tuple[Try, Try]] = []
        rights = _grouped(self.rights, key)
        for shared, ours in _grouped(self.lefts, key).items():
            theirs = rights.get(shared)
            if theirs is None or None in shared:
                continue
            if len(ours) > 1 or len(theirs) > 1:
                pairs += () if only_unique else _nearest_pairs(ours, theirs, window, fits, moment)
            elif abs(moment(ours[0]) - moment(theirs[0])) <= window and fits(ours[0], theirs[0]):
                pairs.append((ours[0], theirs[0]))
        if pairs:
            taken = {one for both in pairs for one in both}
            self.lefts = [one for one in self.lefts if one not in taken]
            self.rights = [one for one in self.rights if one not in taken]
            self.pairs += pairs

    def by_start(self, key: Key[Try], fits: Fits[Try], only_unique: bool = False) -> None:
        def start_fits(left: Try, right: Try) -> object:
            if left.resumed or right.resumed:
                return False
            # Tries at different times pair only if one's log covers the other's time.
            together = abs(left.time - right.time) <= SLACK
            covered = together or left.stream.covers(right.time) or right.stream.covers(left.time)
            return covered and agree(left, right) and fits(left, right)

        self.by(key, start_fits, only_unique=only_unique)

    def by_end(self, key: Key[Try], window: int = 30 * DAY) -> None:
        """Pairs by end time, for runs that began before one of the logs does."""

        def end_fits(left: Try, right: Try) -> bool:
            apart = _is_before(left, right) or _is_before(right, left)
            return (left.resumed or right.resumed) and not apart and agree(left, right) and both_run(left, right)

        self.by(key, end_fits, window, LAST_MOMENT)


def both_run(left: Facts, right: Facts) -> bool:
    return left.phase is RUN and right.phase is RUN


def agree(left: Facts, right: Facts) -> bool:
    """Whether the facts that both sides know are equal."""
    if left.job_id != right.job_id and left.job_id and right.job_id:
        return False
    if left.machine != right.machine and left.machine and right.machine:
        return False
    if left.claim_id and right.claim_id and RUN not in (left.phase, right.phase):
        return claim_key(left.claim_id) == claim_key(right.claim_id)
    if left.schedd != right.schedd and left.schedd and right.schedd:
        return False
    return slots_agree(left.slot, right.slot)


def slots_agree(left: str | None, right: str | None) -> bool:
    if left == right:
        return True
    ours, theirs = slot_id(left), slot_id(right)
    return ours is None or theirs in (None, ours, parent_slot_id(left)) or ours == parent_slot_id(right)


def _is_before(early: Try, late: Try) -> bool:
    began = late.stream.start if late.resumed else late.time
    return early.end is not None and early.end + MINUTE < began


def _grouped(tries: list[Try], key: Key[Try]) -> dict[tuple[Hashable, ...], list[Try]]:
    groups = defaultdict(list)
    for one in tries:
        groups[key(one)].append(one)
    return groups


def _nearest_pairs(
    ours: list[Try], theirs: list[Try], window: int, fits: Fits[Try], moment: Callable[[Try], int]
) -> Iterator[tuple[Try, Try]]:
    ours.sort(key=moment)
    theirs.sort(key=moment)
    theirs.reverse()  # so that those taken first lie at the end, where taking them moves no others
    moments = [-moment(one) for one in theirs]
    for left, rival in zip(ours, [*ours[1:], None], strict=True):
        time = moment(left)
        for at in _by_distance(moments, -time, window):
            if fits(left, theirs[at]):
                break
        else:
            continue
        distance = abs(moments[at] + time)
        if distance > SLACK and rival and abs(moments[at] + moment(rival)) < distance and fits(rival, theirs[at]):
            continue
        del moments[at]
        yield left, theirs.pop(at)


def _by_distance(values: list[int], value: int, window: int) -> Iterator[int]:
    """The places of the nearest of these ascending values. Of two as near, the lower comes first."""
    above = bisect_left(values, value + 1)
    below = above - 1
    for _ in range(_MOST_CANDIDATES):
        down = value - values[below] if below >= 0 else window + 1
        up = values[above] - value if above < len(values) else window + 1
        if min(down, up) > window:
            return
        if down <= up:
            yield below
            below -= 1
        else:
            yield above
            above += 1
