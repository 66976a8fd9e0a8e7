"""What a job event log adds to a job's attempts: its wait, its release or removal, and what it used."""

from collections.abc import Iterator

from msgspec.structs import replace

from condorlog.basics.times import SECOND
from condorlog.diagnose.results import Job, Quote, Verdict
from condorlog.events import Event
from condorlog.model.daemons import JOB_EVENTS
from condorlog_parsers.dag_names import dag_of_file

_STATE_AFTER = {"job_released": "waiting", "being_removed": "removed", "job_terminated": "finished"}
_WHILE_WAITING = {
    "submitted": "the event log shows no start since the submission",
    "job_released": "the event log shows no start since the release",
    "sent_to_grid": "it was handed to a grid resource, and has not started there",
    "grid_resource_down": "its grid resource is down",
}
_REQUESTS = {"memory": "MB", "disk": "KB"}


def with_events(job: Job, attempts: list[Verdict], events: list[Event]) -> Job:
    submitted_at = next((event.time for event in events if event.kind == "submitted"), None)
    starts = (one.attempt.by(JOB_EVENTS).first("executing") or one.attempt for one in attempts if one.ran)
    start, logs_last_saw = next(starts, None), job.last_seen or 0
    job = replace(
        job,
        submitted_at=submitted_at,
        node=(node := events[0].get("dag_node")),
        node_of=node and dag_of_file(events[0].log.file),
        queue_wait=max(0, start.time - submitted_at) if start and submitted_at is not None else None,
        first_seen=job.first_seen or events[0].time,
        last_seen=max(events[-1].time, logs_last_saw),
        remarks=(*job.remarks, *_overuse(events)),
    )
    last = next(
        (event for event in reversed(events) if event.kind in _STATE_AFTER or event.kind in _WHILE_WAITING), None
    )
    if last is None:
        return job
    if not attempts:
        state, detail = _STATE_AFTER.get(last.kind or "", "waiting"), _WHILE_WAITING.get(last.kind or "")
        return replace(job, state=state, detail=detail, quotes=(Quote.of(last),))
    if last.kind == "job_released" and job.cause == "ok":
        return replace(job, remarks=(f"It was released ({Quote.of(last).source}), and started again.", *job.remarks))
    # There is no entry for a match or a claim, so the daemons' logs know better if they go on.
    if last.kind not in _STATE_AFTER or (last.kind == "job_released" and not _is_latest(last, attempts, logs_last_saw)):
        return job
    is_quoted = last.kind != "job_terminated" and last not in attempts[-1].evidence
    return replace(job, state=_STATE_AFTER[last.kind], quotes=job.quotes + (Quote.of(last),) * is_quoted)


def _is_latest(event: Event, attempts: list[Verdict], logs_last_saw: int) -> bool:
    told = attempts[-1].attempt.by(JOB_EVENTS)
    return (told.latest, told.ids[-1]) < (event.time, event.id) if told else event.time + 10 * SECOND >= logs_last_saw


def _overuse(events: list[Event]) -> Iterator[str]:
    """HTCondor fills in a request that the job did not make, and a small excess over that harms nothing."""
    for resource, unit in _REQUESTS.items():
        last = next((event for event in reversed(events) if event.get(f"{resource}_asked")), None)
        used, asked = (last and last.number(f"{resource}_{which}") for which in ("used", "asked"))
        if last and used and asked and used > max(asked, 100_000 if unit == "KB" else 0):
            yield (
                f"It used {used:,} {unit} of {resource}, and asked for {asked:,} {unit} ({Quote.of(last).source}). "
                f"A machine may stop a job for that, so raise request_{resource}."
            )
