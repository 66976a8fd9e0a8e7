"""Pairs two sides' accounts by a key and by time, without ever searching all of them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from operator import attrgetter

from condorlog.correlate.accounts import Attempt
from condorlog.times import SECOND

SLACK = 3 * SECOND
"""Stamps are whole seconds, and clocks that agree within two seconds are left as they are."""
_MOST_CANDIDATES = 64

Key = Callable[[Attempt], Hashable | None]
Fits = Callable[[Attempt, Attempt], object]


def pair(
    lefts: Iterable[Attempt],
    rights: Iterable[Attempt],
    key: Key,
    window: int,
    fits: Fits,
    moment: Callable[[Attempt], int] = attrgetter("time"),
) -> Iterator[tuple[Attempt, Attempt]]:
    """Each left with the nearest right that has its key and fits it. A key of None pairs with nothing."""
    groups: defaultdict[Hashable, tuple[list[Attempt], list[Attempt]]] = defaultdict(lambda: ([], []))
    for right in rights:
        if (shared := key(right)) is not None:
            groups[shared][1].append(right)
    for left in lefts if groups else ():
        if (shared := key(left)) in groups:
            groups[shared][0].append(left)

    for ours, theirs in groups.values():
        ours.sort(key=moment)
        theirs.sort(key=moment)
        for position, left in enumerate(ours):
            at = _nearest(left, theirs, window, fits, moment)
            if at is None:
                continue
            distance = abs(moment(theirs[at]) - moment(left))
            rival = ours[position + 1] if position + 1 < len(ours) else None
            if (
                distance > SLACK
                and rival
                and abs(moment(theirs[at]) - moment(rival)) < distance
                and fits(rival, theirs[at])
            ):
                continue
            yield left, theirs.pop(at)


def _nearest(
    left: Attempt, rights: list[Attempt], window: int, fits: Fits, moment: Callable[[Attempt], int]
) -> int | None:
    time = moment(left)
    after = bisect_left(rights, time, key=moment)
    before = after - 1
    for _ in range(_MOST_CANDIDATES):
        early = time - moment(rights[before]) if before >= 0 else window + 1
        late = moment(rights[after]) - time if after < len(rights) else window + 1
        if min(early, late) > window:
            break
        if late <= early:
            at, after = after, after + 1
        else:
            at, before = before, before - 1
        if fits(left, rights[at]):
            return at
    return None
