"""Picks the lines that bear on some jobs: the fewest first, and more in case those do not give the same verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import partial

import numpy as np

from condorlog.basics.times import HOUR, MINUTE, SECOND
from condorlog.diagnose import Diagnosis, Job, Pool, Quote, Verdict
from condorlog.diagnose.explanation import bearing_on, why
from condorlog.events import Event, File, Log
from condorlog.model.daemons import daemon_of
from condorlog.model.identifiers import job_id
from condorlog.redact.documents import Document, document_of, heading_of, raw_blocks, stretch_of
from condorlog.redact.printouts import Printouts
from condorlog_parsers.lines import parse_line

_FIRST_ATTEMPTS, _LAST_ATTEMPTS = 5, 25
_MARGINS = (2 * SECOND, MINUTE)
_IDENTITY = ("starting_up", "version", "own_address")
_CYCLE_FRAME = ("cycle_started", "pool_size", "cycle_finished")


class Extent(Enum):
    OWN_LINES = auto()
    LINES_AROUND = auto()
    WHOLE_STRETCH = auto()


def widening_evidence(
    diagnosis: Diagnosis, jobs: Sequence[Job], printouts: Printouts
) -> Iterator[tuple[Extent, list[Document]]]:
    aligned = diagnosis.pool.aligned
    documents = partial(_documents, aligned.files, jobs, printouts)
    verdicts = [verdict for job in jobs for verdict in _telling_attempts(diagnosis.pool, job)]
    events = [event for verdict in verdicts for event in _events_of(verdict)]
    events += [quote.event for job in jobs for quote in _quotes_of(diagnosis, job) if quote.event]
    events += _of_clues(diagnosis, [*jobs, *verdicts])
    keys, changes = {(job.schedd, job.job_id) for job in jobs}, diagnosis.pool.correlated.queue_changes
    events += [event for schedd, event in changes if (schedd, job_id(event.get("job_id"))) in keys]
    times = [event.time for event in events]
    events += list(_context(events))
    yield Extent.OWN_LINES, documents(events)

    if not events:
        return
    logs = {event.log for event in events}
    hosts = {log.host for log in logs} | {verdict.attempt.machine for verdict in verdicts}
    logs |= {log for log in aligned.logs if log.host in hosts and daemon_of(log.daemon).has_rules}
    deciding = [event.time for one in map(diagnosis.pool.deciding, jobs) if one for event in _events_of(one)]
    moments = sorted(set(deciding or times))
    for margin in _MARGINS:
        yield Extent.LINES_AROUND, documents([*events, *(one for log in logs for one in _near(log, moments, margin))])

    # Some reasons rest on what a log does not say, and an excerpt cannot show that.
    for wanted in (logs, aligned.logs):
        whole = {log for log in wanted if not log.is_excerpt and len(log)}
        files = (file for file in aligned.files if not whole.isdisjoint(file.logs))
        stretches = filter(None, (stretch_of(file, min(times) - HOUR, max(times) + HOUR) for file in files))
        yield Extent.WHOLE_STRETCH, [*stretches, *documents(one for one in events if one.log not in whole)]


def _quotes_of(diagnosis: Diagnosis, job: Job) -> list[Quote]:
    """All that `explain` shows of the job."""
    quotes = [quote for point in why(diagnosis, job) for quote in (*point.quotes, point.source) if quote]
    return [*job.quotes, *quotes, *(quote for one in bearing_on(diagnosis, job) for quote in one.quotes)]


def _of_clues(diagnosis: Diagnosis, results: Iterable[Job | Verdict]) -> list[Event]:
    """The lines that chose a reason, which need not be the attempt's own."""
    ids = np.array([clue.event_id for one in results for clue in one.clues if clue.event_id is not None], np.int64)
    return [
        event
        for log in (diagnosis.pool.aligned.logs if len(ids) else ())
        for event in log.events_at(
            np.unique(ids[(ids >= log.first_id) & (ids < log.first_id + len(log))]) - log.first_id
        )
    ]


def _telling_attempts(pool: Pool, job: Job) -> list[Verdict]:
    ends = pool.attempts(job.attempt_ids[:_FIRST_ATTEMPTS] + job.attempt_ids[-_LAST_ATTEMPTS:])
    chosen = [*ends, pool.deciding(job), pool.telling(job)]
    return [verdict for verdict in dict.fromkeys(chosen) if verdict]


def _events_of(verdict: Verdict) -> list[Event]:
    return [*verdict.attempt.events, *verdict.evidence]


def _context(events: Iterable[Event]) -> Iterator[Event]:
    """Who wrote each log, and the cycle that a negotiator's line belongs to."""
    rows_of: defaultdict[Log, list[int]] = defaultdict(list)
    for event in events:
        rows_of[event.log].append(event.row)
    for log, rows in rows_of.items():
        kinds = (*_IDENTITY, *_CYCLE_FRAME) if log.daemon == "negotiator" else _IDENTITY
        for kind in kinds:
            candidates = log.rows({kind})
            places = np.searchsorted(candidates, [min(rows)] if log.daemon == "shadow" else rows, "right")
            places = np.unique(places - (kind != "cycle_finished"))
            yield from log.events_at(candidates[places[(places >= 0) & (places < len(candidates))]])


def _near(log: Log, moments: list[int], margin: int) -> Iterator[Event]:
    times = log.times
    is_near = np.searchsorted(moments, times - margin) < np.searchsorted(moments, times + margin, "right")
    return log.events_at(np.flatnonzero(is_near))


def _documents(files: list[File], jobs: Sequence[Job], printouts: Printouts, events: Iterable[Event]) -> list[Document]:
    """All are excerpts, so that the reader takes no missing line for proof."""
    of_log: defaultdict[Log, list[Event]] = defaultdict(list)
    for event in events:
        of_log[event.log].append(event)
    ids, has_ad = {job.job_id for job in jobs}, any(job.ad for job in jobs)
    documents = []
    for file in files:
        excerpts = [
            (heading_of(log), (_pasted_lines if log.is_excerpt else _numbered_lines)(log, of_log[log]))
            for log in file.logs
            if log in of_log
        ]
        documents.append(document_of(file, excerpts, printouts.of(file, ids, with_slots=has_ad)))
    return [document for document in documents if document.sections]


def _numbered_lines(log: Log, events: list[Event]) -> bytes:
    firsts = [log.text.line_at(log.messages.starts.item(event.row)) for event in events]
    wanted = {n + more for n, one in zip(firsts, events, strict=True) for more in range(one.message.count("\n") + 1)}
    lines = (line for block in raw_blocks(log) for line in block.splitlines(keepends=True))
    return b"".join(line for number, line in enumerate(lines, 1) if number in wanted)


def _pasted_lines(log: Log, events: list[Event]) -> bytes:
    """An excerpt's line numbers are those of the mail, so its messages are found by their words."""
    wanted = {event.message.partition("\n")[0].strip() for event in events}
    kept, is_wanted = [], False
    for line in b"".join(raw_blocks(log)).splitlines(keepends=True):
        if parsed := parse_line(text := line.decode().rstrip()):
            is_wanted = text[parsed.message_start :].strip() in wanted
        if is_wanted:
            kept.append(line)
    return b"".join(kept)
