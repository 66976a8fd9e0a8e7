"""How severe a finding is, and so where it ranks. A cause or a reason can cap this with `worst`."""

from condorlog.basics.times import SECOND
from condorlog.diagnose.daemons import Fault
from condorlog.diagnose.findings.pattern import Pattern
from condorlog.diagnose.results import POSSIBLE, Finding, Job, Outlook, Status
from condorlog.model.causes import Blame, Severity
from condorlog.model.clues import has
from condorlog.reasons.reason import Reason

_AMISS = "tries_end_early", "tries_repeat", "last_try_ended_early", "grid_resource_down", "clause_unmet"
"""What makes an idle job more than a note, though its cause is a wait or is unknown."""


def severity_of_failures(pattern: Pattern) -> Severity:
    pool, n = pattern.pool, len(pattern.verdicts)
    repeats = n >= 10 or n >= len(pattern.jobs) + 2 > 2
    if (pattern.typical.confidence is POSSIBLE or pattern.needs_no_repair) and not repeats:
        return Severity.note
    if pattern.cause == "evicted":  # policy at work, unless it keeps one job from finishing
        evictions = (sum(one.cause == "evicted" for one in pool.attempts(job.attempt_ids)) for job in pattern.stuck)
        return Severity.error if max(evictions, default=0) >= 3 else Severity.warning
    # A whole site is tried whenever jobs are matched, so it falls silent only because no job is left to fail.
    last_match = max((match.time for match in pool.correlated.matches), default=None) if pattern.factor else None
    keeps_failing = (
        pattern.recovered_at is None
        and pool.is_recent(sorted(verdict.time for verdict in pattern.verdicts), last_match)
        and pattern.last - pattern.first > 5 * SECOND
        and pattern.blame is not Blame.JOB
    )
    return Severity.error if pattern.stuck or keeps_failing else Severity.warning


def severity_of_waiting(job: Job, reason: Reason | None = None, n_rejections: int = 0) -> Severity:
    """A reason that is a fault by itself stays one when a job waits for it."""
    if job.outlook is Outlook.HOPELESS:
        return Severity.error
    alone = reason.alone if reason else None
    return alone.severity if alone and n_rejections >= alone.at_least else Severity.note


def severity_of_printed(job: Job) -> Severity:
    """For a verdict that comes from an ad, a table or an analysis."""
    if job.state == "held":
        return Severity.error
    is_waiting = job.stage in ("negotiation", "match") or job.cause == "unknown"
    is_amiss = has(job.clues, *_AMISS)
    has_fault = not is_waiting or (is_amiss and not has(job.clues, "slots_busy"))
    return max(severity_of_waiting(job), Severity.warning if has_fault else Severity.note)


def severity_of_fault(fault: Fault, waiting: list[Job]) -> Severity:
    """`waiting` are the jobs that it may explain. One machine less is as bad as what it does to them."""
    if not fault.ongoing:
        return min(fault.severity, Severity.warning)
    if fault.only_for:
        return min(max([fault.severity, *map(severity_of_waiting, waiting)]), Severity.warning)
    if waiting and fault.blocks is Blame.MACHINE:
        return max(fault.severity, Severity.warning, *map(severity_of_waiting, waiting))
    return fault.severity


def gravity(finding: Finding) -> tuple[int, ...]:
    """What stops the whole pool comes before what stops some jobs, and a fault before mere rejection."""
    pool_wide = finding.stage == "negotiation" or finding.blocks is Blame.POOL or finding.cause == "daemon_crashed"
    is_fault = finding.stage != "match" and finding.cause not in ("unknown", "unexplained_error")
    size = len(finding.job_ids), len(finding.attempt_ids)
    return (
        finding.severity,
        finding.status is not Status.resolved,
        pool_wide,
        is_fault,
        *size,
        -(finding.first_seen or 0),
    )
