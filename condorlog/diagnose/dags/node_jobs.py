"""DAGMan repeats each event of a node's job, without its details. That decides only where no other input knows more."""

from msgspec.structs import replace

from condorlog.basics.times import SECOND
from condorlog.correlate.dags import Dag, NodeJob
from condorlog.diagnose.clues import stated_hold
from condorlog.diagnose.jobs import with_reason
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, Job, Quote
from condorlog.events import Event
from condorlog.model.causes import CAUSES
from condorlog.model.clues import Clue
from condorlog.reasons import is_specific

_LAG = 30 * SECOND  # until DAGMan has read an event
_STATES = {
    **dict.fromkeys(("SUBMIT", "JOB_EVICTED", "SHADOW_EXCEPTION", "JOB_RELEASED", "JOB_RECONNECT_FAILED"), "waiting"),
    **dict.fromkeys(("EXECUTE", "JOB_SUSPENDED", "JOB_UNSUSPENDED"), "running"),
    "JOB_TERMINATED": "finished",
    "JOB_ABORTED": "removed",
    "JOB_HELD": "held",
}
_CAUSES = {
    **dict.fromkeys(("EXECUTE", "JOB_TERMINATED"), "ok"),
    "JOB_EVICTED": "evicted",
    "SHADOW_EXCEPTION": "shadow_exception",
    "JOB_RECONNECT_FAILED": "connection_lost",
    "JOB_HELD": "job_held",
}


def with_node(coverage: Coverage, job: Job, dag: Dag, told: NodeJob) -> Job:
    lines = [line for line in told.events if _name(line) in _STATES]
    if lines and _knows_more(job, lines[-1], told):
        job = with_reason(coverage, _as_dagman_saw(job, lines, told))
    elif job.last_seen is None and not job.quotes:  # it is only seen to be pending, or to have run its POST script
        is_over = any(_name(line) == "POST_SCRIPT_TERMINATED" for line in told.events)
        quotes, detail = (Quote.of(told.events[-1]),), "or else it is running, which these lines do not show"
        job = replace(
            job, state="finished" if is_over else "waiting", detail=detail, quotes=quotes, has_gone_quiet=True
        )
    is_own = not told.events[0].get("replayed")  # DAGMan does not remove the jobs of another DAGMan
    if "node_jobs_removed" in dag.latest and is_own and job.state not in ("finished", "removed"):
        job = replace(job, state="removed", quotes=(*job.quotes, Quote.of(dag.latest["node_jobs_removed"])))
    submission = told.events[0].time if told.events[0].kind == "node_submitted" else None
    return replace(
        job,
        node=told.node.name or job.node,
        node_of=dag.name or job.node_of,
        submitted_at=job.submitted_at or submission,
        first_seen=job.first_seen or told.events[0].time,
        last_seen=job.last_seen or told.events[-1].time,
    )


def _name(line: Event) -> str | None:
    return "SUBMIT" if line.kind == "node_submitted" else line.get("event_name")


def _knows_more(job: Job, last: Event, told: NodeJob) -> bool:
    if job.last_seen is None:
        return not (job.analysis or job.ad or job.quotes)
    if job.state == _STATES[_name(last) or ""]:
        return job.state == "held" and told.hold_reason is not None and not (is_specific(job.reason) or job.detail)
    is_later = last.time > job.last_seen + _LAG and not last.get("replayed") and _name(last) != "SUBMIT"
    is_final = _name(last) in ("JOB_TERMINATED", "JOB_ABORTED") and job.state not in ("finished", "removed")
    return is_final or (is_later and job.state not in ("finished", "removed"))


def _as_dagman_saw(job: Job, lines: list[Event], told: NodeJob) -> Job:
    last, state = lines[-1], _STATES[_name(lines[-1]) or ""]
    job = replace(job, state=state, last_seen=max(last.time, job.last_seen or 0))
    if state == "removed" and job.cause != "unknown":
        return replace(job, quotes=(*job.quotes, Quote.of(last)))
    # condor_rm also evicts a job that runs, which is then no failure.
    causes = [(line, _CAUSES[name]) for line in lines if (name := _name(line) or "") in _CAUSES]
    causes = causes[:-1] if state == "removed" and causes and causes[-1][1] == "evicted" else causes
    telling, cause = causes[-1] if causes else (last, "unknown")
    hold = told.hold_reason if cause == "job_held" else None
    detail = hold.get("reason") if hold else None
    clues = stated_hold(detail) if detail else [Clue("only_dagman_saw")] * (state == "waiting")
    clues += [Clue("in_grid")] * any(_name(line) in ("GRID_SUBMIT", "GLOBUS_SUBMIT") for line in told.events)
    is_sure = state == "finished" or cause == "job_held"
    return replace(
        job,
        cause=cause,
        stage=CAUSES[cause].stage or ("execution" if cause in ("job_held", "shadow_exception") else None),
        confidence=CERTAIN if is_sure else POSSIBLE if cause == "unknown" else LIKELY,
        detail=detail,
        clues=tuple(clues),
        deciding_id=None,
        outlook=None,
        has_gone_quiet=False,
        quotes=tuple(map(Quote.of, dict.fromkeys(filter(None, [telling, hold, last])))),
    )
