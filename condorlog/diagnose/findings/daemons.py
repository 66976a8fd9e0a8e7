"""Findings about the pool's own housekeeping, which fail no attempt and still keep jobs waiting."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from condorlog.align import Stream
from condorlog.basics.times import MINUTE, SECOND
from condorlog.basics.words import counted, duration, listed, sentence, times
from condorlog.diagnose.advice.commands import settings
from condorlog.diagnose.attempts.network import denial, trouble_in
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import CERTAIN, LIKELY, Finding, Quote, Step
from condorlog.events import Event
from condorlog.model.causes import Severity

_SLOW = 5 * MINUTE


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
    summary = (
        f"The negotiator runs out of time before it has served {listed(starved, 3)}"
        if starved
        else "Negotiation cycles are slow"
    )
    story = [f"{len(slow):,} of {counted(len(cycles), 'cycle')}, {pool.span(slow[0].start, slow[-1].start)}."]
    if lengths:
        story.append(f"They took {duration(sum(lengths))} in all, the longest {duration(max(lengths))}.")
    if skipped:
        cut_short = listed((f"{name} {times(n)}" for name, n in skipped.most_common()), 3)
        story.append(f"A time limit cut short {cut_short}.")
    limits = ("NEGOTIATOR_MAX_TIME_PER_CYCLE", "NEGOTIATOR_MAX_TIME_PER_SUBMITTER", "NEGOTIATOR_MAX_TIME_PER_SCHEDD")
    text = "Look for a slow schedd, or a submitter with very many different requests, and review the time limits."
    yield Finding(
        cause="slow_negotiation",
        stage="negotiation",
        severity=Severity.warning if starved else Severity.note,
        confidence=CERTAIN,
        summary=summary,
        first_seen=slow[0].start,
        last_seen=slow[-1].start,
        ongoing=slow[-1] in cycles[-2:],
        time_lost=sum(lengths) or None,
        story=tuple(story),
        quotes=(Quote.of(slow[-1].out_of_time[0][1] if slow[-1].out_of_time else slow[-1].opening),),
        steps=(Step(text, (settings("negotiator", pool.central_manager, *limits),)),),
    )


def _withheld_requests(pool: Pool, schedd: Stream) -> Iterator[Finding]:
    events = list(schedd.events({"requests_withheld"}))
    if events:
        finding = _of_events(
            pool, "schedd_limit", Severity.note, f"{schedd.name or 'The schedd'} holds its own jobs back", events
        )
        text = "Wait for its running jobs to end, or review the limit that the line names."
        yield replace(
            finding,
            schedd=schedd.name,
            confidence=CERTAIN,
            story=(*finding.story, "It offers the negotiator no more jobs, whatever slots are free."),
            steps=(
                Step(text, (settings("schedd", schedd.name, "MAX_JOBS_RUNNING", "CURB_MATCHMAKING", "RESERVED_SWAP"),)),
            ),
        )


def _failed_updates(pool: Pool, stream: Stream, explained: bool) -> Iterator[Finding]:
    """A few failures are usual while a pool starts, so only those that go on to the end of the log count."""
    events = list(stream.events({"collector_update_failed", "collector_unresolved"}))
    if len(events) < 3 or events[-1].time - events[0].time < MINUTE or not _lasts(events, stream):
        return
    last = events[-1]
    trouble = trouble_in([last.log.event(row) for row in range(max(last.row - 3, 0), last.row + 1)])
    finding = _of_events(
        pool,
        "collector_unreachable",
        Severity.note if explained else Severity.error,
        f"The {stream.daemon}{f' on {stream.name}' if stream.name else ''} cannot report to the collector",
        events,
    )
    machine, schedd = (stream.name, None) if stream.daemon == "startd" else (None, stream.name)
    loss = "offers its slots" if schedd is None else "reaches its submitters"
    how = [f"It {trouble.phrase}."] if trouble else []
    text = "Check that this names the central manager, that the collector runs there, and the firewall between."
    yield replace(
        finding,
        machine=machine,
        schedd=schedd,
        story=(*finding.story, *how, f"Once its ad has expired, the negotiator no longer {loss}."),
        steps=(Step(text, (settings(stream.daemon or "", stream.name, "COLLECTOR_HOST"),)),),
    )


def _denied_updates(pool: Pool, collector: Stream, explained: bool) -> Iterator[Finding]:
    by_level: defaultdict[str | None, list[Event]] = defaultdict(list)
    for event in collector.events({"permission_denied"}):
        if event.get("command") in ("UPDATE_STARTD_AD", "UPDATE_SCHEDD_AD", "UPDATE_SUBMITTOR_AD"):
            by_level[event.get("level")].append(event)
    for level, events in by_level.items():
        if _lasts(events, collector):
            peers = listed(dict.fromkeys(pool.aligned.names.host(event.get("peer")) or "a host" for event in events), 3)
            finding = _of_events(
                pool,
                "collector_unreachable",
                Severity.note if explained else Severity.warning,
                f"The collector turns away the ads of {peers}",
                events,
            )
            names = [
                f"{rule}_{name}" for name in dict.fromkeys([level or "DAEMON", "DAEMON"]) for rule in ("ALLOW", "DENY")
            ]
            text = "If that host belongs to the pool, allow it, then run condor_reconfig on the central manager."
            step = Step(text, (settings("collector", collector.host, *names),))
            yield replace(finding, story=(*finding.story, sentence(denial(events[0]))), steps=(step,))


def _lasts(events: list[Event], stream: Stream) -> bool:
    pace = (events[-1].time - events[0].time) // max(len(events) - 1, 1)
    return stream.end - events[-1].time <= 2 * pace + 5 * SECOND


def _of_events(pool: Pool, cause: str, severity: Severity, summary: str, events: list[Event]) -> Finding:
    first, last = events[0].time, events[-1].time
    story = [f"{times(len(events)).capitalize()}, {pool.span(first, last)}."]
    return Finding(
        cause=cause,
        stage="negotiation",
        severity=severity,
        confidence=LIKELY,
        summary=summary,
        first_seen=first,
        last_seen=last,
        ongoing=pool.is_recent([first, last]),
        story=tuple(story),
        quotes=(Quote.of(events[0]),),
    )
