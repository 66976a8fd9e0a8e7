"""Picks the lines that bear on some jobs: the fewest first, and more in case those do not give the same verdict."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from condorlog.basics.times import HOUR, MINUTE, SECOND
from condorlog.diagnose import Diagnosis, Job, Pool, Verdict
from condorlog.events import Event, File, Log
from condorlog.model.daemons import daemon_of
from condorlog.model.identifiers import job_id
from condorlog.redact.documents import Document, document_of, heading_of, raw_blocks
from condorlog.redact.printouts import printouts
from condorlog_parsers.lines import parse_line

_FIRST_ATTEMPTS, _LAST_ATTEMPTS = 5, 25
_MARGINS = (2 * SECOND, MINUTE, HOUR)
_IDENTITY = ("starting_up", "version", "own_address")
_CYCLE_FRAME = ("cycle_started", "pool_size", "cycle_finished")


def widening_evidence(diagnosis: Diagnosis, jobs: Sequence[Job]) -> Iterator[list[Document]]:
    files = diagnosis.pool.aligned.files
    verdicts = [verdict for job in jobs for verdict in _telling_attempts(diagnosis.pool, job)]
    events = [event for verdict in verdicts for event in _events_of(verdict)]
    events += [quote.event for job in jobs for quote in job.quotes if quote.event]
    keys, changes = {(job.schedd, job.job_id) for job in jobs}, diagnosis.pool.correlated.queue_changes
    events += [event for schedd, event in changes if (schedd, job_id(event.get("job_id"))) in keys]
    events += list(_context(events))
    yield _documents(files, events, jobs)

    if not events:
        return
    logs = {event.log for event in events}
    hosts = {log.host for log in logs}
    logs |= {log for log in diagnosis.pool.aligned.logs if log.host in hosts and daemon_of(log.daemon).has_rules}
    deciding = [event.time for one in map(diagnosis.pool.deciding, jobs) if one for event in _events_of(one)]
    moments = sorted(set(deciding or [event.time for event in events]))
    for margin in _MARGINS:
        yield _documents(files, [*events, *(event for log in logs for event in _near(log, moments, margin))], jobs)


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
    for event in log.events_at(np.arange(len(log))):
        following = bisect_left(moments, event.time - margin)
        if following < len(moments) and moments[following] <= event.time + margin:
            yield event


def _documents(files: list[File], events: Iterable[Event], jobs: Sequence[Job]) -> list[Document]:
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
        documents.append(document_of(file, excerpts, printouts(file, ids, with_slots=has_ad)))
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
