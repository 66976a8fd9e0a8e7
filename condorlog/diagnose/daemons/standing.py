"""Lines that are a fault by themselves, because their reason says `alone`."""

from collections import defaultdict
from collections.abc import Iterator

from condorlog.align import Stream
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import clues_in
from condorlog.diagnose.daemons.fault import Fault, goes_on
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN
from condorlog.events import Event
from condorlog.reasons import ALONE, reason_alone
from condorlog.reasons.reason import Lasts
from condorlog_parsers.phrases import all_phrases

_ASKED = {kind for reason in ALONE for kind in reason.when.kinds}


def standing_faults(coverage: Coverage, explained: set[int | None]) -> Iterator[Fault]:
    """`explained` are the lines that already gave an attempt or another fault its reason."""
    kinds = _ASKED | {kind or "" for kind, own in all_phrases().items() if any(one.kind in _ASKED for one in own)}
    deaths = (event for crash in coverage.correlated.crashes for event in crash.events)
    last_words = {(event.log, event.row - back) for event in deaths for back in range(10)}
    for stream in coverage.aligned.streams:
        by_reason: defaultdict[str, list[Event]] = defaultdict(list)
        for event in stream.events(kinds):
            if reason := reason_alone(tuple(clues_in([event]))):
                by_reason[reason.name].append(event)
        for reason in (reason for reason in ALONE if reason.name in by_reason):
            events, alone, cause = by_reason[reason.name], reason.alone, reason.causes.split()[0]
            is_told = events[-1].id in explained or (events[-1].log, events[-1].row) in last_words
            if alone and len(events) >= alone.at_least and not is_told:
                ongoing = (
                    goes_on(events, stream.end)
                    if alone.lasts is Lasts.WHILE_REPEATED
                    else not _is_over(stream, events[-1], alone.ended_by)
                )
                case = Case(coverage, cause, tuple(clues_in(events[-1:])), daemon=stream.daemon, host=stream.name)
                if ongoing or alone.matters_afterwards:
                    yield Fault(case, events, alone.severity, alone.headline, ongoing, CERTAIN, alone.blocks_jobs)


def _is_over(stream: Stream, line: Event, ended_by: str) -> bool:
    """A daemon that has read its configuration again would have said the same."""
    return any(event.time > line.time for event in stream.events({"starting_up", "reconfigured", *ended_by.split()}))
