"""Joins the daemons' accounts into attempts: first on each host, then between the hosts, then to the matches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter

from condorlog.align import Stream
from condorlog.correlate.accounts import (
    CLAIMED,
    MATCH,
    REQUEST,
    RUN,
    Account,
    Attempt,
)
from condorlog.correlate.matches import attach_matches, join_negotiation
from condorlog.correlate.pairing import SLACK, Fits, Key, pair
from condorlog.identifiers import claim_key, parent_slot_id, slot_id
from condorlog.times import DAY, MINUTE, SECOND

_SIDES = ("by_negotiator", "by_schedd", "by_shadow", "by_startd", "by_starter")
_WINDOW = 5 * MINUTE
_LAST_MOMENT = attrgetter("last_moment")


def join(submit: list[Attempt], execute: list[Attempt], others: list[Attempt], streams: list[Stream]) -> list[Attempt]:
    tries = [attempt for attempt in _between_hosts(submit, execute) if _matters(attempt)]
    _share_among_nodes(tries)
    unused_matches = attach_matches(tries, [one for one in others if one.phase is MATCH], streams)
    answers = join_negotiation([one for one in others if one.phase is not MATCH and _matters(one)], streams)
    return sorted([*unused_matches, *answers, *tries], key=_place_in_time)


def _place_in_time(attempt: Attempt) -> tuple[int, int, int]:
    """A job can fail and start again within one second, and then the order of the lines decides."""
    submit_side = attempt.by_schedd or attempt.by_shadow
    return attempt.time, submit_side.ids[0] if submit_side else -1, attempt.last_moment


def _matters(attempt: Attempt) -> bool:
    return not all(account.incidental for account in attempt.accounts)


class _Joiner:
    """Tries one way of pairing after another, each on what the ways before it left over."""

    def __init__(self, lefts: list[Attempt], rights: list[Attempt]) -> None:
        self._lefts, self._rights = lefts, rights
        self._joined: list[Attempt] = []

    def by(
        self, key: Key, fits: Fits, window: int = _WINDOW, moment: Callable[[Attempt], int] = attrgetter("time")
    ) -> None:
        pairs = list(pair(self._lefts, self._rights, key, window, fits, moment))
        for left, right in pairs:
            for side in _SIDES:
                if getattr(right, side):
                    setattr(left, side, getattr(right, side))
            self._joined.append(left.settle())
        taken = {attempt for both in pairs for attempt in both}
        self._lefts = [attempt for attempt in self._lefts if attempt not in taken]
        self._rights = [attempt for attempt in self._rights if attempt not in taken]

    def by_start(self, key: Key, fits: Fits) -> None:
        self.by(
            key, lambda a, b: not a.resumed and not b.resumed and _both_logs_cover(a, b) and _agree(a, b) and fits(a, b)
        )

    def by_end(self, key: Key, window: int = 30 * DAY) -> None:
        """For runs whose start one of the logs does not reach back to."""
        self.by(
            key,
            lambda a, b: (a.resumed or b.resumed) and _overlap(a, b) and _agree(a, b) and _both_run(a, b),
            window,
            _LAST_MOMENT,
        )

    def result(self) -> list[Attempt]:
        return [*self._joined, *self._lefts, *self._rights]


def on_submit_host(schedds: list[Attempt], shadows: list[Attempt]) -> list[Attempt]:
    joiner = _Joiner(schedds, shadows)
    joiner.by_start(lambda one: _all(one.job_id, one.accounts[0].pid), _both_run)
    joiner.by_end(lambda one: _all(one.job_id, one.accounts[0].pid))
    joiner.by_start(lambda one: one.job_id, lambda a, b: _both_run(a, b) and not (a.by_schedd.pid and b.by_shadow.pid))
    joiner.by(lambda one: one.accounts[0].pid, lambda a, b: not (a.job_id and b.job_id), SLACK, _LAST_MOMENT)
    return joiner.result()


def on_execute_host(startds: list[Attempt], starters: list[Attempt]) -> list[Attempt]:
    def origin(attempt: Attempt) -> str:
        return attempt.accounts[0].stream.origin

    def same_starter(startd: Attempt, starter: Attempt) -> bool:
        pids = {startd.by_startd.pid, starter.by_starter.pid} - {None}
        refused = startd.by_startd.end is not None and not startd.by_startd.first("activated")
        return _both_run(startd, starter) and len(pids) < 2 and not refused

    joiner = _Joiner(startds, starters)
    joiner.by_start(lambda one: _all(origin(one), one.accounts[0].pid), _both_run)
    joiner.by_end(lambda one: _all(origin(one), one.accounts[0].pid))
    joiner.by_start(lambda one: _all(origin(one), slot_id(one.slot)), same_starter)
    joiner.by_start(origin, same_starter)
    joiner.by_end(lambda one: _all(origin(one), one.job_id))
    joiner.by_end(lambda one: _all(origin(one), slot_id(one.slot)), 10 * SECOND)
    # A piece of a StarterLog may name neither job nor slot, and needs none if the StartLog has just one run.
    n_runs = Counter(origin(startd) for startd in startds if startd.phase is RUN)
    joiner.by(
        lambda one: origin(one) if n_runs[origin(one)] == 1 else None,
        lambda a, b: b.resumed and same_starter(a, b) and _agree(a, b) and a.time <= b.time <= a.last_moment,
        DAY,
    )
    return joiner.result()


def _between_hosts(submit: list[Attempt], execute: list[Attempt]) -> list[Attempt]:
    def neither_runs(left: Attempt, right: Attempt) -> bool:
        return RUN not in (left.phase, right.phase) and _could_answer(left.by_schedd, right.by_startd)

    def machine(attempt: Attempt) -> Hashable:
        return attempt.machine

    joiner = _Joiner(submit, execute)
    joiner.by_start(lambda one: _all(one.machine, one.job_id, slot_id(one.slot)), _both_run)
    joiner.by_start(lambda one: _all(one.machine, one.job_id), _both_run)
    joiner.by_end(lambda one: _all(one.machine, one.job_id))
    joiner.by_start(lambda one: one.job_id, lambda a, b: _both_run(a, b) and not (a.machine and b.machine))
    joiner.by_end(lambda one: one.job_id, MINUTE)
    joiner.by(lambda one: one.claim_id and _all(one.machine, claim_key(one.claim_id)), neither_runs, DAY)
    joiner.by_start(
        machine, lambda a, b: neither_runs(a, b) and not b.by_startd.incidental and not a.by_schedd.incidental
    )
    joiner.by_start(machine, lambda a, b: neither_runs(a, b) and (_matters(a) or _matters(b)))
    # A refused activation or a starter that dies early names no job.
    joiner.by_start(machine, lambda a, b: _both_run(a, b) and not b.job_id and _matters(b) and not _completed(a))
    joiner.by_start(machine, lambda a, b: a.phase is RUN and b.phase is CLAIMED and _never_activated(a))
    joiner.by_end(machine, 10 * SECOND)
    # With no name for the machine, only the very same moment will do.
    joiner.by(
        lambda one: True,
        lambda a, b: not b.machine and _matters(b) and _agree(a, b) and (neither_runs(a, b) or _both_run(a, b)),
        SLACK,
    )
    joiner.by(
        lambda one: True,
        lambda a, b: not (a.machine and b.machine) and b.resumed and _matters(b) and _agree(a, b) and _both_run(a, b),
        SLACK,
        _LAST_MOMENT,
    )
    return joiner.result()


def _share_among_nodes(attempts: list[Attempt]) -> None:
    """The schedd names only the first node of a parallel job, but what it says holds for all."""
    firsts: defaultdict[Hashable, list[Account]] = defaultdict(list)
    for attempt in attempts:
        if attempt.by_schedd.submitter == "DedicatedScheduler" and attempt.phase is RUN:
            firsts[attempt.schedd, attempt.job_id].append(attempt.by_schedd)
    for attempt in attempts if firsts else ():
        if attempt.phase is RUN and not attempt.by_schedd:
            for first in firsts.get((attempt.schedd, attempt.job_id), ()):
                if first.time - SLACK <= attempt.time <= (first.end or attempt.time) + SLACK:
                    attempt.by_schedd, attempt.end = first, attempt.end or first.end
                    attempt.submitter = attempt.submitter or first.submitter


def _all(*parts: Hashable) -> Hashable:
    return None if None in parts else parts


def _both_run(left: Attempt, right: Attempt) -> bool:
    return left.phase is RUN and right.phase is RUN


def _same(ours: object, theirs: object) -> bool:
    return ours is None or theirs is None or ours == theirs


def _agree(left: Attempt, right: Attempt) -> bool:
    """Nothing that both sides know differs."""
    if not (_same(left.job_id, right.job_id) and _same(left.machine, right.machine)):
        return False
    if left.claim_id and right.claim_id and RUN not in (left.phase, right.phase):
        return claim_key(left.claim_id) == claim_key(right.claim_id)
    ours, theirs = slot_id(left.slot), slot_id(right.slot)
    slots_fit = _same(ours, theirs) or ours == parent_slot_id(right.slot) or theirs == parent_slot_id(left.slot)
    return slots_fit and _same(left.schedd, right.schedd)


def _both_logs_cover(left: Attempt, right: Attempt) -> bool:
    """Two tries that lie apart, each outside the other's log, are two tries."""
    if abs(left.time - right.time) <= SLACK:
        return True
    return left.accounts[0].stream.covers(right.time) or right.accounts[0].stream.covers(left.time)


def _overlap(left: Attempt, right: Attempt) -> bool:
    def before(early: Attempt, late: Attempt) -> bool:
        began = late.accounts[0].stream.start if late.resumed else late.time
        return early.end is not None and early.end + MINUTE < began

    return not before(left, right) and not before(right, left)


def _could_answer(schedd: Account, startd: Account) -> bool:
    """Whether the startd's account can be the other side of the schedd's failed request."""
    unsent = schedd.first("claim_not_sent", "startd_connect_failed")
    if unsent and (unsent.kind == "startd_connect_failed" or "SECMAN:2003" in unsent.headline):
        return startd.first("match_timed_out") is not None
    if schedd.first("claim_not_accepted") or (unsent and not schedd.first("claim_unanswered", "claim_canceled")):
        return startd.phase is REQUEST
    return True


def _exit_codes(attempt: Attempt) -> Iterable[int | None]:
    return (event.number("exit_code") for event in attempt.events if event.kind in ("shadow_exited", "run_reported"))


def _completed(attempt: Attempt) -> bool:
    return 100 in _exit_codes(attempt)


def _never_activated(attempt: Attempt) -> bool:
    return attempt.end is not None and not attempt.by_shadow.first("run_accepted") and not _completed(attempt)
