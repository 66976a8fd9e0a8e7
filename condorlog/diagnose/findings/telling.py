"""Makes a finding of a case: the catalogue gives its reason, headline and advice."""

from collections.abc import Sequence
from typing import Any

from condorlog.basics.words import abridged, agreeing, capitalised, counted
from condorlog.diagnose.advice import advise
from condorlog.diagnose.case import Case
from condorlog.diagnose.findings.keys import digest, key_of
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Finding, Job, Status, Verdict, ids_of
from condorlog.model.causes import CAUSES


def finding(
    pool: Pool,
    case: Case,
    *,
    jobs: Sequence[Job] = (),
    verdicts: Sequence[Verdict] = (),
    headline: str | None = None,
    detail: str | None = None,
    story: Sequence[str] = (),
    key: str | None = None,
    resolved_at: int | None = None,
    n_jobs: int = 0,
    **fields: Any,
) -> Finding:
    """`detail` stands in for the reason if the catalogue has none. `fields` are the finding's own.

    `n_jobs` also counts jobs whose IDs are not known.
    """
    cause, n, name = CAUSES[case.cause], len(jobs or verdicts), pool.name(list(jobs))
    name = "jobs" if n > 1 and not jobs else name
    n, name = (n_jobs, counted(n_jobs, "job")) if n_jobs > 1 else (n, name)
    words = {
        "the_jobs": name,
        "jobs_are": f"{name} {agreeing(n or 1, 'is', 'are')}",
        "jobs_were": f"{name} {agreeing(n or 1, 'was', 'were')}",
        "them": agreeing(n or 1, "it", "them"),
        "machine": pool.full(case.host_of("startd")) or "a machine",
        "schedd": pool.full(case.host_of("schedd")) or "a submit host",
    }
    template, why = headline or (resolved_at and cause.past) or cause.headline, case.says or detail
    summary = case.text(template, **words) + _because(why, n > 1 and template.startswith("{jobs_"), bool(resolved_at))
    starts_with_a_host = (template.startswith("{machine}") and case.host_of("startd")) or (
        template.startswith("{schedd}") and case.schedd
    )
    times = [verdict.time for verdict in verdicts]
    usual: dict[str, Any] = {
        "stage": cause.stage,
        "job_ids": ids_of(jobs),
        "stuck_ids": ids_of(jobs),
        "first_seen": min(times, default=None),
        "last_seen": max(times, default=None),
        "schedd": case.schedd,
        "steps": advise(pool, case),
    }
    if resolved_at:
        fields |= {"ongoing": False, "steps": ()}
    worst = min(cause.worst, case.reason.worst) if case.reason else cause.worst
    fields["severity"] = min(fields["severity"], worst)
    return Finding(
        cause=case.cause,
        reason=case.reason_name,
        audience=case.audience,
        summary=summary if starts_with_a_host else capitalised(summary),
        why=why,
        attempt_ids=ids_of(verdicts),
        key=key or key_of(pool, case.reason_name or case.cause, case.host, case.daemon, digest(why or "")),
        status=Status.resolved if resolved_at else Status.ongoing if fields.get("ongoing") else Status.untested,
        resolved_at=resolved_at,
        story=(*story[:1], *case.more * (not resolved_at), *story[1:]),
        **usual | fields,
    )


def _because(why: str | None, is_plural: bool, is_past: bool) -> str:
    """A reason is worded for one job, and in the present tense."""
    if not why:
        return ""
    if is_past:
        return f" (at the time: {abridged(why)})"
    return f"{', each because' if is_plural and why.startswith(('it ', 'its ')) else ':'} {abridged(why)}"
