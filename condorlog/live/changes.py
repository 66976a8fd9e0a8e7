"""Sets a diagnosis against what `watch` has already told. Each look reads all the logs again, however they rotated."""

import time
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from condorlog.align import Stream
from condorlog.basics.times import HOUR, MINUTE, SECOND, to_datetime
from condorlog.diagnose import Diagnosis, Finding, Pool
from condorlog.diagnose.findings.episodes import LEAST_FAILURES, has_worked
from condorlog.diagnose.outcome import fates
from condorlog.diagnose.results import Status
from condorlog.live.state import FORMAT, SETTLING, State, Told
from condorlog.model.causes import Severity
from condorlog.model.steps import ADMIN
from condorlog.present.exports import exportable, records
from condorlog.tables.selection import Selection, is_host

_MOST_JOBS = 20
_QUIET = 5 * MINUTE  # a daemon may repeat an error only that often
_REMEMBERED = 7 * 24 * 3600  # seconds, after the logs last showed it


class Change(NamedTuple):
    change: Literal["new", "resolved", "returned"]
    row: dict[str, Any]


class Comparison:
    """One look. `changes` must be read before `state`."""

    def __init__(self, before: State, diagnosis: Diagnosis, level: Severity, fresh: set[str]) -> None:
        """`fresh` are the files that may be in the middle of a try."""
        self._before, self._diagnosis, self._pool, self._level = before, diagnosis, diagnosis.pool, level
        self._read_until = {
            _name(stream): _settled(stream, fresh, before.read_until.get(_name(stream), 0))
            for stream in self._pool.aligned.all_streams
        }
        self._told = {key: told for key, told in before.told.items() if time.time() - told.seen_at < _REMEMBERED}

    def state(self) -> State:
        n_stuck, end = fates(self._diagnosis)["stuck"], self._pool.end or 0
        return State(format=FORMAT, logs_end=end, read_until=self._read_until, told=self._told, n_stuck=n_stuck)

    def changes(self, is_whole: bool) -> Iterator[Change]:
        """`is_whole` is false if a log rotated while it was read, so that a finding may be missing by accident."""
        findings = self._diagnosis.findings
        faults = [one for one in findings if one.blocks and one.severity >= self._level]
        explained = {job for fault in faults for job in set(fault.job_ids).difference(fault.stuck_ids)}
        rows = records(exportable("findings", self._diagnosis, Selection())) if findings else []
        for finding, row in sorted(zip(findings, rows, strict=True), key=lambda pair: pair[0].last_seen or 0):
            is_consequence = finding.stage == "match" and finding.stuck_ids and explained.issuperset(finding.stuck_ids)
            if not is_consequence or finding.key in self._told:  # idle jobs are told with the fault that keeps them so
                yield from self._of_finding(finding, row)
        present = {finding.key for finding in findings}
        for key, told in self._told.items() if is_whole else ():
            if key in present or told.row["status"] == Status.resolved:
                continue
            told.row = told.row | {"status": Status.untested}
            if at := self._end_of(told):
                told.row = told.row | {
                    "summary": f"This no longer holds: {told.row['summary']}",
                    "status": Status.resolved,
                    "resolved_at": to_datetime(at).isoformat(timespec="milliseconds"),
                    "ongoing": False,
                    "advice": "",
                }
                yield Change("resolved", told.row)

    def _of_finding(self, finding: Finding, row: dict[str, Any]) -> Iterator[Change]:
        told, is_resolved = self._told.get(finding.key), finding.status is Status.resolved
        was_open = told is not None and told.row["status"] != Status.resolved
        has_failures = any(verdict.is_failure for verdict in self._pool.attempts(finding.attempt_ids))
        is_news = self._has_new_failure(finding) if has_failures else self._is_newer(finding, told)
        silence = (finding.last_seen or 0) - (told.last_seen or 0) if told else 0
        if is_resolved and self._may_recur(finding) and (was_open or is_news):
            row, is_resolved = row | {"status": Status.untested, "resolved_at": None}, False
        if was_open and told:
            if is_resolved and silence < 0:  # an earlier episode
                return
            if is_news and told.row["status"] == Status.untested and silence > HOUR:
                yield Change("returned", row)
        elif not is_news or finding.severity < self._level or (is_resolved and not self._before.read_until):
            return
        else:
            yield Change("returned" if told else "new", row)
        if is_resolved:
            yield Change("resolved", row)
        stops_jobs = finding.blocks is not None or (has_failures and finding.audience is ADMIN)
        jobs = list(finding.stuck_ids[:_MOST_JOBS])
        self._told[finding.key] = Told(row, finding.last_seen, has_failures, stops_jobs, jobs, time.time())

    def _may_recur(self, finding: Finding) -> bool:
        """A host's stray failure is followed by successes at once, and would be resolved and return again and again."""
        is_stray = 0 < len(finding.attempt_ids) < LEAST_FAILURES and finding.audience is ADMIN
        return is_stray and bool(self._before.read_until) and (self._pool.end or 0) - (finding.last_seen or 0) < _QUIET

    def _has_new_failure(self, finding: Finding) -> bool:
        """An old failure is no news, even if it reads differently now that one of its logs has rotated away."""
        for verdict in reversed(self._pool.attempts(finding.attempt_ids)):
            lines = [(_name(one.stream), one.event(-1)) for one in verdict.attempt.accounts.values()]
            stamps = [(name, int(line.log.messages.logged[line.row])) for name, line in lines]
            is_settled = all(stamp <= self._read_until[name] for name, stamp in stamps)
            if is_settled and any(stamp > self._before.read_until.get(name, 0) for name, stamp in stamps):
                return True
        return False

    def _is_newer(self, finding: Finding, told: Told | None) -> bool:
        known = (told.last_seen or 0) if told else self._before.logs_end - SETTLING * SECOND
        return finding.status is Status.ongoing or (finding.last_seen or 0) > known

    def _end_of(self, told: Told) -> int | None:
        """A finding that is gone has ended, or has another key now, or its lines have only rotated away."""
        jobs = [self._pool.jobs.get(job) for job in told.jobs]
        if any(job and job.is_blocked for job in jobs):
            return None
        if jobs and not told.stops_jobs and all(job and job.cause == "ok" for job in jobs):
            return self._pool.end
        machine, schedd, since = told.row["machine"], told.row["schedd"], told.last_seen or 0
        for verdict in self._pool.verdicts if told.stops_jobs else ():
            attempt = verdict.attempt
            is_there = is_host(machine, attempt.machine) if machine else is_host(schedd, attempt.schedd)
            if attempt.time > since and is_there and has_worked(verdict):
                return attempt.time
        is_quiet = (self._pool.end or 0) - since >= _QUIET and not told.has_failures
        return self._pool.end if is_quiet and _covers(self._pool, told.row["evidence"], since) else None


def _covers(pool: Pool, evidence: list[str], moment: int) -> bool:
    """Whether the logs that it was quoted from still reach back to that moment."""
    files = {quoted.rpartition(":")[0] for quoted in evidence}
    streams = [stream for stream in pool.aligned.all_streams if any(log.file in files for log in stream.logs)]
    return all(stream.start <= moment for stream in streams) and bool(streams or not files)


def _name(stream: Stream) -> str:
    """By its folder, since the host's name can be lost with the start of a log."""
    return f"{stream.logs[-1].file.rpartition('/')[0]} {stream.daemon} {stream.slot or ''}"


def _settled(stream: Stream, fresh: set[str], before: int) -> int:
    """As it was stamped, since a host's offset can differ from one look to the next."""
    last = max(int(log.messages.logged[-1]) for log in stream.logs)
    is_fresh = any(log.file in fresh for log in stream.logs)
    return min(last, max(before, last - SETTLING * SECOND)) if is_fresh else last
