"""Errors that no rule or reason explains. HTCondor can log thousands, so an unknown one must not count as nothing."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from condorlog.align import Stream
from condorlog.basics.columns import Integers
from condorlog.basics.times import MINUTE, SECOND
from condorlog.basics.words import times
from condorlog.correlate.runs import SIDES
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import system_errors_in
from condorlog.diagnose.daemons.fault import goes_on
from condorlog.diagnose.findings.telling import finding
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import POSSIBLE, Finding, Quote
from condorlog.events import Event, Log, strings
from condorlog.model.causes import Severity
from condorlog.model.clues import has
from condorlog.model.daemons import Host, daemon_of
from condorlog_parsers.unknown import LONGEST, ONLY_COUNTS, READS_AS_ERROR, VARYING, masked, reads_as_error

_REPEATS, _OFTEN, _FLOOD = 3, 10, 1000
_MOST_FINDINGS = 5
_BURST = 3  # lines each way

Lines = list[tuple[Log, Integers]]


def unexplained_errors(pool: Pool, findings: list[Finding]) -> Iterator[Finding]:
    quoted = {quote.event.id for one in findings for quote in one.quotes if quote.event}
    quoted |= {event.id for verdict in pool.verdicts.unusual if verdict.clues for event in verdict.cited}
    at_fault = {host for one in findings if one.severity > Severity.note for host in (one.machine, one.schedd) if host}
    shared = (verdict for one in findings if has(one.clues, "shared") for verdict in pool.attempts(one.attempt_ids))
    at_fault |= {verdict.attempt.machine for verdict in shared if verdict.attempt.machine}
    at_fault |= {pool.central_manager for one in findings if one.stage == "negotiation" and pool.central_manager}
    has_run = {daemon for one in pool.verdicts.unusual if one.cause == "ok" for daemon in one.attempt.accounts}
    has_run.update(daemon for daemon in SIDES if pool.ordinary.runs.has(daemon).any())
    alike: defaultdict[tuple[str | None, str], list[tuple[Stream, Lines]]] = defaultdict(list)
    for stream in pool.aligned.streams:
        # What a shadow or a starter says in runs that go well does no harm, and what it says in others is theirs.
        is_of_jobs = daemon_of(stream.daemon).parent and (stream.daemon in has_run or findings)
        is_all_there_is = not (findings or stream.is_whole)  # someone picked these lines, and nothing else is wrong
        for shape, lines in _errors(stream, is_all_there_is and not has_run).items():
            n, is_quoted = (
                _count(lines),
                any(quoted.intersection((rows[:50] + log.first_id).tolist()) for log, rows in lines),
            )
            if (n >= _FLOOD and not is_of_jobs) or (
                not (is_quoted or is_of_jobs or stream.name in at_fault)
                and (is_all_there_is or _stands_out(stream, lines))
            ):
                alike[stream.daemon, shape].append((stream, lines))
    told: set[int] = set()
    for group in sorted(alike.values(), key=lambda group: -sum(_count(lines) for _, lines in group))[:_MOST_FINDINGS]:
        stream, lines = max(group, key=lambda one: _count(one[1]))
        burst = _burst(lines[0][0].event(lines[0][1][0]))
        if told.isdisjoint(event.id for event in burst):
            yield _finding(pool, stream, lines, burst, len(group))
        told.update(event.id for event in burst)


def _errors(stream: Stream, is_picked: bool) -> dict[str, Lines]:
    """The lines that read as errors, by their shape. A known one counts in a flood, or if someone picked it."""
    found: defaultdict[str, Lines] = defaultdict(list)
    for log in stream.logs:
        sizes = np.bincount(log.messages.shape_ids, minlength=len(log.shapes)).tolist()
        counts: defaultdict[str | None, int] = defaultdict(int)
        for shape, size in zip(log.shapes, sizes, strict=True):
            counts[shape.kind] += size
        for kind, n in counts.items():
            is_wanted = n >= max(_FLOOD, len(log) // 2) or (n and is_picked)
            if kind and is_wanted and reads_as_error(log.event((rows := log.rows({kind}))[0]).words):
                found[kind].append((log, rows))
        if len(rows := log.rows({None})):
            words = pc.utf8_slice_codeunits(strings.first_lines(log.message_column(rows)), 0, LONGEST)
            errors = np.flatnonzero(strings.matching(words, READS_AS_ERROR) & ~strings.matching(words, ONLY_COUNTS))
            words, rows = words.take(strings.of_integers(errors)), rows[errors]
            numbers, shapes = strings.numbered(pc.replace_substring_regex(words, VARYING, "*"))
            sizes_of_shapes = np.bincount(numbers)
            for number in {*np.argsort(-sizes_of_shapes, kind="stable")[:20].tolist(), *numbers[-1:].tolist()}:
                found[shapes[number].as_py()].append((log, rows[numbers == number]))
    return found


def _count(lines: Lines) -> int:
    return sum(len(rows) for _, rows in lines)


def _latest(lines: Lines) -> list[Event]:
    return [event for log, rows in lines for event in log.events_at(rows[-10:])]


def _stands_out(stream: Stream, lines: Lines) -> bool:
    """It repeats, and not only as the daemon starts. Or it is the daemon's last line."""
    first, last = lines[0][0].event(lines[0][1][0]), _latest(lines)[-1]
    is_last = last.log is stream.logs[-1] and last.row == len(last.log) - 1
    n_starts = sum(len(log.rows({"starting_up", "reconfigured"})) for log in stream.logs)
    return is_last or (
        _count(lines) >= _REPEATS and _count(lines) > 2 * n_starts and last.time - first.time >= MINUTE // 6
    )


def _burst(line: Event) -> list[Event]:
    """The line, with the unknown errors logged around it at the same moment. One failure often takes several lines."""
    near = map(line.log.event, range(max(line.row - _BURST, 0), min(line.row + _BURST + 1, len(line.log))))
    at_once = (event for event in near if abs(event.time - line.time) <= SECOND)
    return [event for event in at_once if event.id == line.id or (event.kind is None and reads_as_error(event.words))]


def _finding(pool: Pool, stream: Stream, lines: Lines, burst: list[Event], n_logs: int) -> Finding:
    first, latest, n = lines[0][0].event(lines[0][1][0]), _latest(lines), _count(lines)
    ongoing, is_flood = goes_on(latest, stream.end), n >= _FLOOD
    starts = pool.verdicts.starts(lambda one: one.ran and not one.attempt.is_local)
    has_run_since = bool(starts) and starts[-1] > first.time
    story = [f"{times(n).capitalize()}, {pool.span(first.time, latest[-1].time)}."]
    story += ["Such a flood also pushes older lines out of the logs."] * is_flood
    story += [f"{n_logs - 1:,} more logs of a {stream.daemon} have it too."] * (n_logs > 1)
    story.append(
        "Jobs have started since, so it may be harmless." if has_run_since else "No job is seen to start since."
    )
    host = daemon_of(stream.daemon).host if n_logs == 1 else None
    return finding(
        pool,
        Case(pool, "unexplained_error", system_errors_in(burst), daemon=stream.daemon or "daemon", host=stream.name),
        detail=f'"{burst[0].words}"',
        story=story,
        severity=Severity.warning if is_flood or (ongoing and n >= _OFTEN and not has_run_since) else Severity.note,
        confidence=POSSIBLE,
        machine=stream.name if host is Host.EXECUTE else None,
        schedd=stream.name if host is Host.SUBMIT else None,
        first_seen=first.time,
        last_seen=latest[-1].time,
        ongoing=ongoing,
        quotes=tuple(map(Quote.of, {masked(event.words): event for event in burst}.values())),
    )
