"""The lines of an attempt's own processes that no follower keeps. A reason can ask for any of them.

Where no reason does, those that attempts which went well do not have are the best evidence there is.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from condorlog.basics.columns import Integers
from condorlog.basics.times import MINUTE, SECOND
from condorlog.correlate import Account, Attempt
from condorlog.correlate.follower import follower_of
from condorlog.diagnose.clues import is_telling
from condorlog.diagnose.ordinary import Ordinary
from condorlog.events import Event, Log
from condorlog.model.daemons import daemon_of
from condorlog.model.identifiers import job_id, parent_slot_id, slot_id
from condorlog_parsers.catalog import ROUTINE_KINDS
from condorlog_parsers.unknown import masked, reads_as_error

_MOST_LINES = 100  # of one log for one attempt, counted back from its end
_MOST_COMPARED = 40


class NearbyLines:
    def __init__(self, good: dict[int, Attempt], ordinary: Ordinary) -> None:
        self._good, self._ordinary = good, ordinary
        self._candidates = cache(_candidates)
        self._usual = cache(self._find_usual)

    def telling(self, attempt: Attempt) -> list[Event]:
        """Those of a kind that the catalogue asks for."""
        return [event for account in attempt.accounts.values() for event in self._of(account, is_known=True)]

    def unusual(self, attempt: Attempt, failure: Event) -> list[Event]:
        """At most two unknown lines from shortly before the failure, the more telling first."""
        ranked = []
        for daemon, account in attempt.accounts.items():
            for event in self._of(account, is_known=False):
                is_before = event.id < failure.id if event.log is failure.log else event.time <= failure.time + SECOND
                if not is_before or failure.time - event.time > MINUTE:
                    continue
                usual, is_error = self._usual(daemon), reads_as_error(event.words)
                is_odd = (is_error or event.id + 1 == failure.id) if usual is None else masked(event.words) not in usual
                if is_odd and (is_error or daemon_of(daemon).parent or event.id + 1 == failure.id):
                    ranked.append(
                        (is_error or event.id + 1 == failure.id, daemon == "starter", event.time, event.id, event)
                    )
        return [event for *_, event in sorted(ranked, key=lambda one: one[:4], reverse=True)[:2]]

    def _find_usual(self, daemon: str) -> set[str] | None:
        """None if no attempt that went well has lines of that daemon."""
        good, ordinary = self._good, self._ordinary
        ids = np.sort(np.append(ordinary.ids[ordinary.runs.has(daemon)], [at for at in good if good[at].by(daemon)]))
        chosen = ids[:: len(ids) // _MOST_COMPARED + 1].astype(int).tolist()
        spread = [(good.get(at) or ordinary.verdict(at).attempt).by(daemon) for at in chosen]
        return {masked(event.words) for one in spread for event in self._of(one, is_known=False)} if spread else None

    def _of(self, account: Account, is_known: bool) -> Iterator[Event]:
        for log in account.stream.logs:
            rows, times = self._candidates(log, is_known)
            if len(rows):
                first = account.event(0).time - 2 * SECOND
                last = (account.latest if account.end is not None else account.stream.end) + 2 * SECOND
                near = rows[times.searchsorted(first) : times.searchsorted(last, "right")]
                near = near[:_MOST_LINES] if account.end is None else near[-_MOST_LINES:]
                yield from (event for event in map(log.event, near.tolist()) if _is_own(account, event))


def _candidates(log: Log, is_known: bool) -> tuple[Integers, Integers]:
    others = {kind for kind in log.kinds if kind and kind not in follower_of(log.daemon or "").handlers}
    telling = set(filter(is_telling, others))
    if is_known:
        rows = log.rows(telling)
    else:  # a known line that bears on no reason counts only if it is an error
        rest = others - telling - ROUTINE_KINDS - {"last_touched"}
        rows = log.rows({None, *(kind for kind in rest if reads_as_error(log.event(log.rows({kind})[0]).words))})
    return rows, np.maximum.accumulate(log.times_at(rows))


def _is_own(account: Account, event: Event) -> bool:
    """By the job, process, slot or machine that it names. A line that names none must be next to the attempt's."""
    ids = account.ids
    if account.stream.daemon == "starter":  # starters take turns in their file, and their children have other pids
        banners = event.log.rows({"starting_up"}) + event.log.first_id
        return bool(
            banners.searchsorted(event.id)
            == banners.searchsorted(min(max(ids[0], event.log.first_id), ids[-1]), "right")
        )
    if (job := job_id(event.get("job_id"))) and account.job_id:
        return job == account.job_id
    if account.stream.daemon == "shadow" and (pid := event.number("pid")):
        return pid == account.pid
    if (slot := slot_id(event.get("slot"))) and account.stream.daemon == "startd" and account.slot:
        return slot in (slot_id(account.slot), parent_slot_id(account.slot))
    if account.machine and account.machine in (event.get("peer") or ""):
        return True
    return any(-2 <= event.id - own <= 1 for own in ids)
