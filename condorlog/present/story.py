"""Tells a series of attempts line by line across the daemons, with repeats folded."""

from collections import defaultdict
from collections.abc import Hashable

from condorlog.basics.words import counted, listed, times
from condorlog.correlate.order import in_protocol_order
from condorlog.diagnose import Pool, Quote, Verdict
from condorlog.present.page import Page, Span

_MOST_EPISODES = 5
_MOST_LINES = 16
_FILLER = {
    "claim_accepted",
    "claim_owner",
    "claimant",
    "shadow_initializing",
    "shadow_contacted",
    "submit_host",
    "remote_global_job",
    "deactivated",
    "starter_finished",
    "claim_unneeded",
    "run_reported",
    "exiting",
    "job_launching",
    "transfer_completed",
    "want_hold",
    "starter_stopping",
}


def add_story(
    page: Page, pool: Pool, verdicts: list[Verdict], last: Verdict | None = None, name_jobs: bool = False
) -> None:
    """`last` is the attempt that decides, and is never left out."""
    if not verdicts:
        return
    waiting = [verdict for verdict in verdicts if verdict.is_rejection and last and not last.is_rejection]
    episodes: defaultdict[Hashable, list[Verdict]] = defaultdict(list)
    for verdict in (verdict for verdict in verdicts if not (waiting and verdict.is_rejection)):
        episodes[verdict.cause, verdict.attempt.machine, verdict.reason].append(verdict)
    ordered = sorted(episodes.values(), key=lambda alike: (last in alike, alike[0].attempt.time))
    shown = sorted(ordered[-_MOST_EPISODES:], key=lambda alike: alike[0].attempt.time)
    page.heading("What happened")
    if left_out := ordered[:-_MOST_EPISODES]:
        page.add(
            f"{counted(sum(map(len, left_out)), 'earlier attempt')} left out; `condorlog timeline` has every line.",
            "dim",
            lead=["  "],
        )
    for number, alike in enumerate(shown):
        if number:
            page.gap()
        page.add(_title(pool, alike, name_jobs), "bold", lead=["  "])
        _add_lines(page, pool, alike[0])
    if waiting:
        page.gap()
        latest = waiting[-1].quotes[-1]
        span = pool.span(waiting[0].time, waiting[-1].time)
        page.add(
            f"It was also rejected {times(len(waiting))}, {span}, while it or a similar job waited for a slot "
            f"({latest.source}).",
            "dim",
            lead=["  "],
        )


def _title(pool: Pool, alike: list[Verdict], name_jobs: bool) -> str:
    first, attempt = alike[0], alike[0].attempt
    title = "ran" if first.cause == "ok" else first.cause
    title += f", job {attempt.job_id}" if name_jobs and attempt.job_id else ""
    title += f" on {pool.short(attempt.machine)}" if attempt.machine and not name_jobs else ""
    repeats = [pool.when(verdict.attempt.time) for verdict in alike[1:]]
    if len(repeats) > 3:
        return f"{title} ({len(repeats):,} more like it, until {repeats[-1]})"
    return f"{title} (repeated at {listed(repeats)})" if repeats else title


def _add_lines(page: Page, pool: Pool, verdict: Verdict) -> None:
    events = [
        event for event in in_protocol_order(verdict.attempt) if event.kind not in _FILLER or event in verdict.evidence
    ]
    firsts = {(event.log, event.kind): event for event in reversed(events)}
    events = [event for event in events if firsts[event.log, event.kind] is event or event in verdict.evidence]
    if len(events) > _MOST_LINES:
        kept = {*events[: _MOST_LINES // 2], *events[-_MOST_LINES // 2 :], *verdict.evidence}
        events = [event for event in events if event in kept]
    quotes = [Quote.of(event) for event in events]
    width = max((len(quote.source) for quote in quotes), default=0)
    for event, quote in zip(events, quotes, strict=True):
        failing = verdict.cause != "ok" and event in verdict.evidence[:1]
        lead: list[Span | str] = [
            Span("> " if failing else "  ", "red"),
            "" if pool.is_undated else f"{pool.when(event.time)[-8:]}  ",
            Span(quote.source.ljust(width + 2), "dim"),
        ]
        page.logged(quote.text, "bold" if failing else "", lead=lead)
