"""Verdicts from `condor_q -analyze` text. It sees one moment, so a daemon's log outranks it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlog.basics.times import from_datetime
from condorlog.basics.words import agreeing, capitalised, counted, listed, sentence
from condorlog.diagnose.advice.holds import hold_steps
from condorlog.diagnose.advice.negotiation import NO_STARTD_REPORTS
from condorlog.diagnose.advice.rejections import rejection_steps
from condorlog.diagnose.commands import for_job
from condorlog.diagnose.finding import OWNER, Finding, Step
from condorlog.diagnose.jobs import Job
from condorlog.diagnose.missing import fetch
from condorlog.diagnose.negotiation import cause_of_reason, limit_in
from condorlog.diagnose.requirements import clause_steps
from condorlog.diagnose.scene import Scene
from condorlog.diagnose.verdict import CERTAIN, LIKELY, POSSIBLE, Quote
from condorlog.events import File
from condorlog.model.causes import CAUSES, Confidence, Severity
from condorlog_parsers.analyze import Analysis, Condition
from condorlog_parsers.expressions import clauses

_MASKED = "JOB_ID"
_STATES = {"held": "held", "running": "running", "completed": "finished", "removed": "removed"}
_WAITS_FOR = {
    "concurrency_limit": "a concurrency limit is used up",
    "quota_exceeded": "its group is at its quota",
    "insufficient_priority": "its submitter's fair share is too small for now",
    "preemption_refused": "the slots that fit are busy",
    "no_machines": "the pool has no slots",
}
_UNITS = {"RequestMemory": " MB", "RequestDisk": " KB"}
_UNFIT = ("rejected_by_job", "rejected_by_slot")
_FIT_LATER = ("exhausted", "if_drained", "offline", "running_yours", "serving_others")


class _Reading(NamedTuple):
    cause: str
    confidence: Confidence
    detail: str
    lines: list[int]
    hopeless: bool = False


def analysis_findings(scene: Scene) -> Iterator[Finding]:
    latest: dict[Job, tuple[File, Analysis]] = {}
    for file in scene.aligned.files:
        for analysis in file.analyses:
            names = scene.aligned.names
            schedd = names.host(analysis.schedd or analysis.schedd_addr)
            job = scene.jobs.find(schedd, analysis.job_id) if analysis.job_id else Job(schedd, _MASKED)
            if job not in latest or _fullness(analysis) >= _fullness(latest[job][1]):
                latest[job] = file, analysis
    for job, (file, analysis) in latest.items():
        job.analysis = file, analysis
        if job.cause == "unknown" and (finding := _judge(scene, job, file, analysis)):
            yield finding


def _fullness(analysis: Analysis) -> tuple[bool, bool]:
    return analysis.slot is None, bool(analysis.counts or analysis.status)


def quotes_from(file: File, lines: list[int]) -> list[Quote]:
    return [Quote(file.name, line, " ".join(file.prose[line - 1].split())) for line in dict.fromkeys(lines)]


def _judge(scene: Scene, job: Job, file: File, analysis: Analysis) -> Finding | None:
    reading = _read(analysis)
    if reading.cause == "unknown" and job.deciding:
        return None
    job.cause, job.confidence, job.detail, job.deciding = reading.cause, reading.confidence, reading.detail, None
    job.stage = CAUSES[job.cause].stage
    job.state = _STATES.get(analysis.status.value if analysis.status else "", "waiting")
    job.quotes += quotes_from(file, reading.lines)
    seen = [from_datetime(date) for date in (analysis.last_match, analysis.last_failure) if date]
    job.first_seen, job.last_seen = job.first_seen or min(seen, default=None), job.last_seen or max(seen, default=None)
    if not job.is_stuck:
        return None
    jobs = [job] if analysis.job_id else []
    name = scene.name(jobs)
    summary = {
        "job_held": f"{name} is on hold",
        "unknown": f"condor_q cannot tell why {name} waits",
        "no_match": f"No machine was found for {name}",
    }.get(job.cause, f"{name} waits: {_WAITS_FOR.get(job.cause, job.cause)}")
    severity = Severity.error if reading.hopeless else Severity.note
    job.finding = Finding(
        job.cause,
        severity,
        job.confidence,
        capitalised(summary),
        [],
        jobs,
        schedd=job.schedd,
        first_seen=job.first_seen,
        last_seen=job.last_seen,
        ongoing=True,
    )
    job.finding.story, job.finding.quotes, job.finding.steps = (
        [sentence(reading.detail)],
        job.quotes,
        _steps(scene, job, analysis),
    )
    return job.finding


def _read(analysis: Analysis) -> _Reading:
    """Held or completed decides first, then the reason for the last match failure, then the counts."""
    status, reason = analysis.status, analysis.failure_reason
    if analysis.hold_reason:
        return _Reading("job_held", CERTAIN, analysis.hold_reason.value, [analysis.hold_reason.line], True)
    if status and status.value in _STATES:
        cause: str | None = {"held": "job_held", "removed": "unknown"}.get(status.value)
        return _Reading(
            cause or "ok",
            CERTAIN if status.value in ("held", "completed") else LIKELY,
            f"condor_q says that it is {status.value}",
            [status.line],
            cause == "job_held",
        )
    by_counts = _by_counts(analysis)
    outdated = analysis.last_match and analysis.last_failure and analysis.last_match > analysis.last_failure
    cause = cause_of_reason(reason.value) if reason and not outdated else None
    if reason is None or cause is None:
        return by_counts
    if cause == by_counts.cause == "no_match":
        return by_counts._replace(lines=[*by_counts.lines, reason.line])
    willing = _count(analysis, "available", "unknown_reasons")
    anyway = f"; {counted(willing, 'slot')} would take it, so it is not the requirements" if willing else ""
    return _Reading(cause, LIKELY, f'the negotiator last said "{reason.value}"{anyway}', [reason.line])


def _count(analysis: Analysis, *keys: str) -> int:
    return sum(analysis.counts[key].n for key in keys if key in analysis.counts)


def false_conditions(analysis: Analysis) -> list[Condition]:
    """A row that matches nothing does no harm inside an "or" that matches something."""
    rows = analysis.conditions or analysis.slot_conditions
    rows = [row for row in rows if row.step is not None] or rows
    excused = [row.text for row in rows if row.is_combination and row.n_matched]
    return [
        row
        for row in rows
        if not row.n_matched and not row.is_combination and not any(f"[{row.step}]" in text for text in excused)
    ]


def _by_counts(analysis: Analysis) -> _Reading:
    def lines(*keys: str) -> list[int]:
        return [analysis.counts[key].line for key in keys if _count(analysis, key)]

    if n := _count(analysis, "unknown_reasons", "available"):
        detail = (
            f"{counted(n, 'slot')} would take it, which rules out both sides' requirements. The cause lies in "
            "negotiation, claiming or activation, which condor_q cannot see"
        )
        if _count(analysis, "unknown_reasons"):
            detail += '. "Unknown reasons" is no rejection: it counts idle, willing slots'
        return _Reading("unknown", POSSIBLE, detail, lines("unknown_reasons", "available"))
    for key, cause, why in (
        ("better_priority", "insufficient_priority", "serve users with better priority"),
        ("will_not_preempt", "preemption_refused", "will not preempt their jobs"),
    ):
        if n := _count(analysis, key):
            return _Reading(cause, LIKELY, f"the slots that fit ({n:,}) {why}", lines(key))
    if n := _count(analysis, *_FIT_LATER):
        how = "offline" if _count(analysis, "offline") == n else "busy with other jobs"
        return _Reading(
            "no_match",
            LIKELY,
            f"{counted(n, 'slot')} may fit but {agreeing(n, 'is', 'are')} {how}, so waiting may help",
            lines(*_FIT_LATER, *_UNFIT),
        )

    by_job, by_slot = (_count(analysis, key) for key in _UNFIT)
    failing = false_conditions(analysis)
    parts = [f"the job's requirements rule out {counted(by_job, 'slot')}"] * bool(by_job)
    parts += [f"{counted(by_slot, 'slot')} {agreeing(by_slot, 'refuses', 'refuse')} it by START"] * bool(by_slot)
    culprits = f"no slot meets {listed((_with_values(analysis, row) for row in failing), 3)}" if failing else ""
    if analysis.n_slots == 0:
        return _Reading("no_machines", LIKELY, "condor_q saw no slots at all", [analysis.first_line], True)
    if not parts and not failing:
        return _Reading("unknown", POSSIBLE, "the output is cut short before its counts", [analysis.first_line])
    untold = (analysis.n_slots or 0) - by_job - by_slot
    if untold > 0 and not failing and not analysis.counts.keys() & {"available", "unknown_reasons"}:
        detail = f"{' and '.join(parts)}; the output is cut short before it tells of the other {untold:,}"
        return _Reading("unknown", POSSIBLE, detail, lines(*_UNFIT))
    whole = by_job + by_slot == analysis.n_slots and analysis.slot is None
    detail = "; ".join(filter(None, [" and ".join(parts) + (", which is all of them" if whole else ""), culprits]))
    return _Reading(
        "no_match",
        CERTAIN if whole else LIKELY,
        detail + ". Waiting will not help, unless a machine changes" * whole,
        [*(row.line for row in failing[:2]), *lines(*_UNFIT)],
        whole,
    )


def _with_values(analysis: Analysis, row: Condition) -> str:
    values = [
        f"{name} = {stated.value}{_UNITS.get(name, '') * stated.value.isdecimal()}"
        for name, stated in analysis.attributes.items()
        if name in row.text
    ]
    text = " && ".join(clauses(row.text))
    return f"{text} ({', '.join(values)})" if values else text


def _steps(scene: Scene, job: Job, analysis: Analysis) -> list[Step]:
    if job.cause == "job_held":
        return hold_steps(job.schedd, job.job_id, analysis.hold_reason and analysis.hold_reason.value)
    if job.cause == "no_machines":
        return [NO_STARTD_REPORTS]
    if job.cause == "unknown":
        parallel = Step(
            "If it is a parallel job, it must be submitted to the schedd that the slots name as DedicatedScheduler.",
            ("condor_status -af Name DedicatedScheduler",),
            OWNER,
        )
        logs = [*fetch(scene, "negotiator", None), *fetch(scene, "schedd", job.schedd)]
        said_to_be = job.analysis and any(
            re.search(r"(?i)universe *= *(parallel|mpi)", line) for line in job.analysis[0].prose
        )
        return [parallel, *logs] if said_to_be else [*logs, parallel]
    if job.cause != "no_match":
        reason = analysis.failure_reason.value if analysis.failure_reason else ""
        limit = limit_in(reason) if job.cause == "concurrency_limit" else None
        return rejection_steps(scene, job.cause, job.schedd, job.job_id, limit)
    steps = []
    if failing := false_conditions(analysis):
        steps += clause_steps(" && ".join(f"({row.text})" for row in failing), analysis.attributes, known_false=True)
    elif _count(analysis, "rejected_by_job") and analysis.requirements and not _count(analysis, *_FIT_LATER):
        steps += clause_steps(analysis.requirements.value, analysis.attributes, known_false=False)
    elif _count(analysis, "rejected_by_job") and not _count(analysis, *_FIT_LATER):
        steps += rejection_steps(scene, job.cause, job.schedd, job.job_id, None)
    if _count(analysis, "if_drained"):
        steps.append(
            Step(
                "Smaller jobs keep those slots split. Wait, ask for less, or ask an administrator to drain "
                "one, which may evict its jobs.",
                (),
                OWNER,
            )
        )
    if _count(analysis, "rejected_by_slot"):
        steps.append(
            Step(
                "This shows which clause of each slot's START refuses the job:",
                (for_job("condor_q", job.schedd, job.job_id, "-better-analyze", "-reverse"),),
                OWNER,
            )
        )
    return steps or rejection_steps(scene, job.cause, job.schedd, job.job_id, None)
