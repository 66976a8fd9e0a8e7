"""Lines that are a fault by themselves, because their reason says `alone`."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from condorlog.align import Stream
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import clues_in
from condorlog.diagnose.daemons.fault import Fault, goes_on
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN
from condorlog.events import Event
from condorlog.reasons import ALONE, reason_alone
from condorlog.reasons.reason import Lasts, Reason
from condorlog_parsers.phrases import all_phrases


def standing_faults(coverage: Coverage, explained: set[int | None]) -> Iterator[Fault]:
    """`explained` are the lines that already gave an attempt or another fault its reason."""
    crashes = coverage.correlated.crashes
    last_words = {(event.log, event.row - back) for crash in crashes for event in crash.events for back in range(10)}
    died = {(crash.daemon, crash.host) for crash in crashes}
    for stream in coverage.aligned.streams:
        for reason, events in lines_alone(stream):
            alone, last = reason.alone, events[-1]
            is_told = last.id in explained or (last.log, last.row) in last_words
            if not alone or is_told or len(events) < alone.at_least or (alone.follows_crash_of, stream.host) in died:
                continue
            ongoing = (
                goes_on(events, stream.end)
                if alone.lasts is Lasts.WHILE_REPEATED
                else not _is_over(stream, last, alone.ended_by)
            )
            if ongoing or alone.matters_afterwards:
                case = case_of(coverage, stream, reason, last)
                yield Fault(case, events, alone.severity, alone.headline, ongoing, CERTAIN, alone.blocks_jobs)


def lines_alone(stream: Stream) -> Iterator[tuple[Reason, list[Event]]]:
    by_reason: defaultdict[str, list[Event]] = defaultdict(list)
    for event in stream.events(_kinds_alone()):
        if reason := reason_alone(tuple(clues_in([event]))):
            by_reason[reason.name].append(event)
    for reason in (reason for reason in ALONE if reason.name in by_reason):
        if reason.alone and (not reason.alone.only_in or stream.daemon in reason.alone.only_in.split()):
            yield reason, by_reason[reason.name]


def case_of(coverage: Coverage, stream: Stream, reason: Reason, line: Event) -> Case:
    return Case(coverage, reason.causes.split()[0], tuple(clues_in([line])), daemon=stream.daemon, host=stream.name)


@cache
def _kinds_alone() -> set[str]:
    asked = {kind for reason in ALONE for kind in reason.when.kinds}
    return asked | {kind or "" for kind, own in all_phrases().items() if any(one.kind in asked for one in own)}


def _is_over(stream: Stream, line: Event, ended_by: str) -> bool:
    """A daemon that has read its configuration again would have said the same."""
    if any(event.time > line.time for event in stream.events({"starting_up", "reconfigured"})):
        return True
    return any((event.time, event.id) > (line.time, line.id) for event in stream.events(set(ended_by.split())))
