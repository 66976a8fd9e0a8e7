"""What a job event log adds: when a job was submitted, why it was held, and that it was removed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from condorlog.align import Aligned
from condorlog.basics.times import MINUTE, from_datetime, to_datetime
from condorlog.diagnose.jobs import Job, Jobs
from condorlog.diagnose.verdict import CERTAIN, LIKELY, POSSIBLE, Quote, Verdict
from condorlog.events import File
from condorlog.model.causes import CAUSES
from condorlog.model.identifiers import sole
from condorlog_parsers.job_events import JobEvent

_SUBMITTED, _EXECUTING, _TERMINATED, _ABORTED, _HELD = 0, 1, 5, 9, 12
_STATE_AFTER = {
    0: "waiting",
    1: "running",
    4: "waiting",
    5: "finished",
    7: "waiting",
    9: "removed",
    12: "held",
    13: "waiting",
    14: "running",
    24: "waiting",
}
_CAUSE_OF = {1: "ok", 4: "evicted", 5: "ok", 7: "shadow_exception", 12: "job_held", 14: "ok", 24: "connection_lost"}


class _Entry(NamedTuple):
    time: int
    event: JobEvent
    file: str

    @property
    def quote(self) -> Quote:
        return Quote(self.file, self.event.line, " ".join(filter(None, [self.event.headline, self.event.reason])))


def apply_histories(aligned: Aligned, jobs: Jobs) -> None:
    histories: defaultdict[Job, list[_Entry]] = defaultdict(list)
    for file in (file for file in aligned.files if file.job_events):
        for job, entry in _entries(aligned, jobs, file):
            histories[job].append(entry)
    for job, entries in histories.items():
        _apply(job, sorted(entries, key=lambda entry: entry.time))


def _entries(aligned: Aligned, jobs: Jobs, file: File) -> Iterator[tuple[Job, _Entry]]:
    """Only a submit event names the schedd, and its stamps are on that schedd's clock."""
    submissions = {
        event.job_id: aligned.names.schedd(event.address) for event in file.job_events if event.code == _SUBMITTED
    }
    usual = sole(set(submissions.values()))
    offsets = {clock.host: clock.offset or 0 for clock in aligned.clocks}
    logs_end = max((stream.end for stream in aligned.streams), default=int((file.modified or 0) * 1e6))
    for event in file.job_events:
        if event.code in _STATE_AFTER:
            job = jobs.find(submissions.get(event.job_id, usual), event.job_id)
            yield job, _Entry(_time(event, logs_end) - offsets.get(job.schedd, 0), event, file.name)


def _time(event: JobEvent, near: int) -> int:
    if event.has_year:
        return from_datetime(event.time)
    year = to_datetime(near).year
    day = event.time.replace(day=28) if (event.time.month, event.time.day) == (2, 29) else event.time
    return min((from_datetime(day.replace(year=year + step)) for step in (-1, 0, 1)), key=lambda time: abs(time - near))


def _apply(job: Job, entries: list[_Entry]) -> None:
    job.submitted_at = next((entry.time for entry in entries if entry.event.code == _SUBMITTED), None)
    job.started_at = next((entry.time for entry in entries if entry.event.code == _EXECUTING), None)
    for entry in entries:
        if entry.event.code == _HELD and (verdict := _ended_by(job, entry)):
            verdict.cause, verdict.confidence, verdict.variant = "job_held", CERTAIN, ""
            verdict.stage, verdict.detail = verdict.stage or "execution", entry.event.reason or verdict.detail
            if verdict is job.deciding:
                job.adopt(verdict)

    last = entries[-1]
    is_final = last.event.code in (_TERMINATED, _ABORTED)
    job.first_seen, logs_last_saw = job.first_seen or entries[0].time, job.last_seen
    job.last_seen = max(last.time, job.last_seen or 0)
    # There is no event for a match or a claim, so the daemons' logs know better unless this one is later.
    if (
        not is_final
        and logs_last_saw is not None
        and (last.time + MINUTE // 6 < logs_last_saw or last.event.code == _SUBMITTED)
    ):
        return
    job.state = _STATE_AFTER[last.event.code]
    telling = next((entry for entry in reversed(entries) if entry.event.code in _CAUSE_OF), None)
    if last.event.code in (_ABORTED, _HELD) or not job.verdicts:
        job.quotes.append(last.quote)
    if telling is None:
        job.detail = job.detail or "it was submitted, and no log here names it"
    elif job.cause != _CAUSE_OF[telling.event.code] and (
        job.cause == "unknown" or telling.event.code in (_TERMINATED, _HELD)
    ):
        job.cause, job.detail, job.deciding = _CAUSE_OF[telling.event.code], telling.event.reason, None
        job.stage = CAUSES[job.cause].stage
        job.confidence = (
            CERTAIN if telling.event.code in (_TERMINATED, _HELD) else LIKELY if job.cause == "ok" else POSSIBLE
        )


def _ended_by(job: Job, hold: _Entry) -> Verdict | None:
    """The attempt that the hold put an end to."""
    for verdict in job.verdicts:
        could_be = verdict.cause in ("job_held", "unknown") or verdict.variant in ("stopped", "untold")
        if could_be and verdict.stage != "match" and abs(verdict.attempt.last_moment - hold.time) <= MINUTE // 4:
            return verdict
    return None
