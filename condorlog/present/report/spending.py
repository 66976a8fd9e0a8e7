"""The section "Where the time went": the spans of all jobs, and the users, machines and findings that lost most."""

import re
from collections import Counter
from typing import Generic, NamedTuple, TypeVar

from condorlog.basics.words import abridged, duration
from condorlog.diagnose import Diagnosis, Finding
from condorlog.diagnose.spending import SPANS, Cost, Ledger, User, counted_jobs, users_in
from condorlog.diagnose.spending.spans import HELD, WAITING, known_sum
from condorlog.present.spending import event_log_hint

T = TypeVar("T")

_MOST_ROWS = 10
_LOOKS = {
    "waiting": ("Waiting", "rejected"),
    "failed_tries": ("Failed tries", "error"),
    "starting": ("Starting", "ran"),
    "transfer_in": ("Input transfer", "ran"),
    "running": ("Running", "ran"),
    "transfer_out": ("Output transfer", "ran"),
    "held": ("On hold", "warning"),
}
"""Each span's name on the page, and the class that colours its bar."""


class SpanRow(NamedTuple):
    name: str
    tone: str
    total: int | None
    n_known: int


class Top(NamedTuple, Generic[T]):
    rows: list[T]
    n_more: int


class TimeSection(NamedTuple):
    n_jobs: int
    spans: list[SpanRow]
    is_partial: bool
    hint: str | None
    users: Top[User]
    machines: Top[tuple[str, int, Cost]]
    """Each with its name and the number of its failed tries."""
    findings: Top[tuple[Finding, Cost]]

    @staticmethod
    def length(span: int | None) -> str:
        return "not shown" if span is None else duration(span).replace(" ", "\N{NO-BREAK SPACE}")

    @staticmethod
    def pieces(text: str) -> list[str]:
        return re.split(r"(?<=[./@_])(?=[^\W\d])", abridged(text))

    @staticmethod
    def core_hours(cost: Cost) -> str:
        if not (hours := round(cost.core_hours_lost or 0, 2)):
            return ""
        return f"{'at least ' if cost.time_unsized else ''}{hours:,.{0 if hours >= 10 else 2}f} core-hours"


def time_section(diagnosis: Diagnosis) -> TimeSection | None:
    ledger = Ledger(diagnosis.pool)
    jobs, spans = counted_jobs(diagnosis, ledger), []
    for span in SPANS:
        lengths = [alike.spent.length(span) for alike in jobs]
        n_known = sum(alike.n_jobs for alike, length in zip(jobs, lengths, strict=True) if length is not None)
        spans.append(SpanRow(*_LOOKS[span], known_sum(lengths or [None]), n_known))
    users = [user for user in users_in(diagnosis, ledger, jobs) if _not_running(user)]
    n_failed = Counter(verdict.attempt.machine for verdict in diagnosis.verdicts.unusual if ledger.loss(verdict))
    costs = ledger.costs_of_machines(diagnosis.verdicts)
    machines = [(diagnosis.pool.short(name), n_failed[name], cost) for name, cost in costs.items() if cost.delay]
    findings = [(one, ledger.cost_of_finding(one)) for one in diagnosis.findings]
    findings = [(one, cost) for one, cost in findings if one.time_lost or cost.lost_in_tries]
    if not (machines or any(row.total for row in spans)):
        return None
    return TimeSection(
        sum(alike.n_jobs for alike in jobs),
        spans,
        not all(alike.spent.is_complete for alike in jobs),
        event_log_hint(jobs),
        _top(sorted(users, key=_not_running, reverse=True) if any(user.submitter for user in users) else []),
        _top(sorted(machines, key=lambda row: -row[2].delay)),
        _top(sorted(findings, key=lambda row: -(row[0].time_lost or row[1].delay))),
    )


def _not_running(user: User) -> int:
    return (user.spans[WAITING] or 0) + (user.spans[HELD] or 0) + (user.cost.lost_in_tries or 0)


def _top(rows: list[T]) -> Top[T]:
    return Top(rows[:_MOST_ROWS], max(0, len(rows) - _MOST_ROWS))
