"""Findings about the pool's own housekeeping, which fail no attempt and still keep jobs waiting."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from condorlog.align import Stream
from condorlog.basics.times import MINUTE, SECOND
from condorlog.basics.words import counted, duration, listed, sentence, times
from condorlog.diagnose.commands import settings
from condorlog.diagnose.finding import Finding, Step
from condorlog.diagnose.network import denial, trouble_in
from condorlog.diagnose.scene import Scene
from condorlog.diagnose.verdict import CERTAIN, LIKELY, Quote
from condorlog.events import Event
from condorlog.model.causes import Severity

_SLOW = 5 * MINUTE


def upkeep_findings(scene: Scene, explained: bool) -> Iterator[Finding]:
    """`explained` says that other findings already account for the trouble, so that these only add to them."""
    yield from _slow_cycles(scene)
    for stream in scene.aligned.streams:
        if stream.daemon == "schedd":
            yield from _withheld_requests(scene, stream)
        if stream.daemon in ("schedd", "startd"):
            yield from _failed_updates(scene, stream, explained)
        # Only a collector gets these commands, but a few pasted lines do not tell whose they are.
        yield from _denied_updates(scene, stream, explained)


def _slow_cycles(scene: Scene) -> Iterator[Finding]:
    cycles = scene.correlated.cycles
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
    finding = Finding(
        "slow_negotiation",
        Severity.warning if starved else Severity.note,
        CERTAIN,
        summary,
        first_seen=slow[0].start,
        last_seen=slow[-1].start,
        ongoing=slow[-1] in cycles[-2:],
        time_lost=sum(lengths) or None,
    )
    finding.story = [f"{len(slow):,} of {counted(len(cycles), 'cycle')}, {scene.span(slow[0].start, slow[-1].start)}."]
    finding.story += (
        [f"They took {duration(sum(lengths))} in all, the longest {duration(max(lengths))}."] if lengths else []
    )
    finding.story += (
        [f"A time limit cut short {listed((f'{name} {times(n)}' for name, n in skipped.most_common()), 3)}."]
        if skipped
        else []
    )
    finding.quotes = [Quote.of(slow[-1].out_of_time[0][1] if slow[-1].out_of_time else slow[-1].opening)]
    limits = ("NEGOTIATOR_MAX_TIME_PER_CYCLE", "NEGOTIATOR_MAX_TIME_PER_SUBMITTER", "NEGOTIATOR_MAX_TIME_PER_SCHEDD")
    finding.steps = [
        Step(
            "Look for a slow schedd, or a submitter with very many different requests, and review the time limits.",
            (settings("negotiator", scene.central_manager, *limits),),
        )
    ]
    yield finding


def _withheld_requests(scene: Scene, schedd: Stream) -> Iterator[Finding]:
    events = list(schedd.events({"requests_withheld"}))
    if events:
        finding = _of_events(
            scene, "schedd_limit", Severity.note, f"{schedd.name or 'The schedd'} holds its own jobs back", events
        )
        finding.schedd, finding.confidence = schedd.name, CERTAIN
        finding.story.append("It offers the negotiator no more jobs, whatever slots are free.")
        finding.steps = [
            Step(
                "Wait for its running jobs to end, or review the limit that the line names.",
                (settings("schedd", schedd.name, "MAX_JOBS_RUNNING", "CURB_MATCHMAKING", "RESERVED_SWAP"),),
            )
        ]
        yield finding


def _failed_updates(scene: Scene, stream: Stream, explained: bool) -> Iterator[Finding]:
    """A few failures are usual while a pool starts, so only those that go on to the end of the log count."""
    events = list(stream.events({"collector_update_failed", "collector_unresolved"}))
    if len(events) < 3 or events[-1].time - events[0].time < MINUTE or not _lasts(events, stream):
        return
    last = events[-1]
    trouble = trouble_in([last.log.event(row) for row in range(max(last.row - 3, 0), last.row + 1)])
    finding = _of_events(
        scene,
        "collector_unreachable",
        Severity.note if explained else Severity.error,
        f"The {stream.daemon}{f' on {stream.name}' if stream.name else ''} cannot report to the collector",
        events,
    )
    finding.machine, finding.schedd = (stream.name, None) if stream.daemon == "startd" else (None, stream.name)
    finding.story += [f"It {trouble.phrase}."] if trouble else []
    finding.story.append(
        "Once its ad has expired, the negotiator no longer "
        f"{'offers its slots' if finding.schedd is None else 'reaches its submitters'}."
    )
    finding.steps = [
        Step(
            "Check that this names the central manager, that the collector runs there, and the firewall between.",
            (settings(stream.daemon or "", stream.name, "COLLECTOR_HOST"),),
        )
    ]
    yield finding


def _denied_updates(scene: Scene, collector: Stream, explained: bool) -> Iterator[Finding]:
    by_level: defaultdict[str | None, list[Event]] = defaultdict(list)
    for event in collector.events({"permission_denied"}):
        if event.get("command") in ("UPDATE_STARTD_AD", "UPDATE_SCHEDD_AD", "UPDATE_SUBMITTOR_AD"):
            by_level[event.get("level")].append(event)
    for level, events in by_level.items():
        if _lasts(events, collector):
            peers = listed(
                dict.fromkeys(scene.aligned.names.host(event.get("peer")) or "a host" for event in events), 3
            )
            finding = _of_events(
                scene,
                "collector_unreachable",
                Severity.note if explained else Severity.warning,
                f"The collector turns away the ads of {peers}",
                events,
            )
            finding.story.append(sentence(denial(events[0])))
            names = [
                f"{rule}_{name}" for name in dict.fromkeys([level or "DAEMON", "DAEMON"]) for rule in ("ALLOW", "DENY")
            ]
            finding.steps = [
                Step(
                    "If that host belongs to the pool, allow it, then run condor_reconfig on the central manager.",
                    (settings("collector", collector.host, *names),),
                )
            ]
            yield finding


def _lasts(events: list[Event], stream: Stream) -> bool:
    pace = (events[-1].time - events[0].time) // max(len(events) - 1, 1)
    return stream.end - events[-1].time <= 2 * pace + 5 * SECOND


def _of_events(scene: Scene, cause: str, severity: Severity, summary: str, events: list[Event]) -> Finding:
    first, last = events[0].time, events[-1].time
    story = [f"{times(len(events)).capitalize()}, {scene.span(first, last)}."]
    return Finding(
        cause,
        severity,
        LIKELY,
        summary,
        first_seen=first,
        last_seen=last,
        ongoing=scene.is_recent([first, last]),
        story=story,
        quotes=[Quote.of(events[0])],
    )
