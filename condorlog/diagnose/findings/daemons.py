"""Findings about the pool's own housekeeping, which fail no attempt and still keep jobs waiting."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from condorlog.align import Stream
from condorlog.basics.times import MINUTE, SECOND
from condorlog.basics.words import counted, duration, listed, times
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import clues_in, trouble, trouble_in
from condorlog.diagnose.findings.telling import finding
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import CERTAIN, LIKELY, Finding, Quote
from condorlog.events import Event
from condorlog.model.causes import Severity

_SLOW = 5 * MINUTE
_SENDER_OF: dict[str | None, str] = {
    "UPDATE_STARTD_AD": "startd",
    "UPDATE_SCHEDD_AD": "schedd",
    "UPDATE_SUBMITTOR_AD": "schedd",
}


def daemon_findings(pool: Pool, explained: bool) -> Iterator[Finding]:
    """`explained` says that other findings already account for the trouble, so that these only add to them."""
    yield from _slow_cycles(pool)
    for stream in pool.aligned.streams:
        if stream.daemon == "schedd":
            yield from _withheld_requests(pool, stream)
        if stream.daemon in ("schedd", "startd"):
            yield from _failed_updates(pool, stream, explained)
        # Only a collector gets these commands, but a few pasted lines do not tell whose they are.
        yield from _denied_updates(pool, stream, explained)


def _slow_cycles(pool: Pool) -> Iterator[Finding]:
    cycles = pool.correlated.cycles
    slow = [
        cycle
        for cycle in cycles
        if not cycle.unreached and (cycle.out_of_time or (cycle.end or 0) - cycle.start >= _SLOW)
    ]
    if not slow:
        return
    skipped = Counter(submitter for cycle in slow for submitter in {name for name, _ in cycle.out_of_time if name})
    starved = [
        name
        for name in skipped
        if len(cycles) >= 3 and all(any(name == who for who, _ in cycle.out_of_time) for cycle in cycles[-3:])
    ]
    lengths = [cycle.end - cycle.start for cycle in slow if cycle.end]
    story = [f"{len(slow):,} of {counted(len(cycles), 'cycle')}, {pool.span(slow[0].start, slow[-1].start)}."]
    if lengths:
        story.append(f"They took {duration(sum(lengths))} in all, the longest {duration(max(lengths))}.")
    if skipped:
        cut_short = listed((f"{name} {times(n)}" for name, n in skipped.most_common()), 3)
        story.append(f"A time limit cut short {cut_short}.")
    yield finding(
        pool,
        Case(pool, "slow_negotiation"),
        detail=f"the negotiator runs out of time before it has served {listed(starved, 3)}" if starved else None,
        severity=Severity.warning if starved else Severity.note,
        confidence=CERTAIN,
        first_seen=slow[0].start,
        last_seen=slow[-1].start,
        ongoing=slow[-1] in cycles[-2:],
        time_lost=sum(lengths) or None,
        story=tuple(story),
        quotes=(Quote.of(slow[-1].out_of_time[0][1] if slow[-1].out_of_time else slow[-1].opening),),
    )


def _withheld_requests(pool: Pool, schedd: Stream) -> Iterator[Finding]:
    if events := list(schedd.events({"requests_withheld"})):
        case = Case(pool, "schedd_limit", schedd=schedd.name)
        effect = "It offers the negotiator no more jobs, whatever slots are free."
        yield _of_events(pool, case, events, effect, severity=Severity.note, confidence=CERTAIN)


def _failed_updates(pool: Pool, stream: Stream, explained: bool) -> Iterator[Finding]:
    """A few failures are usual while a pool starts, so only those that go on to the end of the log count."""
    events = list(stream.events({"collector_update_failed", "collector_unresolved"}))
    if len(events) < 3 or events[-1].time - events[0].time < MINUTE or not _lasts(events, stream):
        return
    last = events[-1]
    how, _ = trouble_in([last.log.event(row) for row in range(max(last.row - 3, 0), last.row + 1)])
    machine, schedd = (stream.name, None) if stream.daemon == "startd" else (None, stream.name)
    loss = "offers its slots" if stream.daemon == "startd" else "reaches its submitters"
    yield _of_events(
        pool,
        Case(pool, "collector_unreachable", trouble(how), schedd, daemon=stream.daemon, host=stream.name),
        events,
        f"Once its ad has expired, the negotiator no longer {loss}.",
        headline="The {daemon}[ on {its_host}] cannot report to the collector",
        severity=Severity.note if explained else Severity.error,
        confidence=LIKELY,
        machine=machine,
    )


def _denied_updates(pool: Pool, collector: Stream, explained: bool) -> Iterator[Finding]:
    by_sender: defaultdict[tuple[str, str | None], list[Event]] = defaultdict(list)
    for event in collector.events({"permission_denied"}):
        if daemon := _SENDER_OF.get(event.get("command")):
            by_sender[daemon, pool.aligned.names.host(event.get("peer"))].append(event)
    for (daemon, host), events in by_sender.items():
        if _lasts(events, collector):
            clues = *trouble("not_authorized"), *clues_in(events[:1])
            yield _of_events(
                pool,
                Case(pool, "collector_unreachable", clues, daemon=daemon, host=host),
                events,
                headline="The collector turns away the {daemon}[ on {its_host}]",
                severity=Severity.note if explained else Severity.warning,
                confidence=LIKELY,
            )


def _lasts(events: list[Event], stream: Stream) -> bool:
    pace = (events[-1].time - events[0].time) // max(len(events) - 1, 1)
    return stream.end - events[-1].time <= 2 * pace + 5 * SECOND


def _of_events(pool: Pool, case: Case, events: list[Event], *more: str, **fields: Any) -> Finding:
    first, last = events[0].time, events[-1].time
    story = f"{times(len(events)).capitalize()}, {pool.span(first, last)}.", *more
    ongoing, quotes = pool.is_recent([first, last]), (Quote.of(events[0]),)
    return finding(pool, case, story=story, first_seen=first, last_seen=last, ongoing=ongoing, quotes=quotes, **fields)
