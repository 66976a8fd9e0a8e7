"""The page of `diagnose`: one screen with the verdict, the flow, the ranked findings and the stuck jobs."""

import shlex
from collections import Counter
from copy import deepcopy
from typing import NamedTuple, Self

from condorlog.basics.words import agreeing, counted, listed
from condorlog.diagnose import Advice, Diagnosis, Finding, Job, Pool
from condorlog.diagnose.outcome import fates, has_fault, stuck_jobs
from condorlog.model.causes import CAUSES
from condorlog.model.identifiers import user
from condorlog.present.facts import headline, what_was_read
from condorlog.present.page import SEVERITY_STYLES, Page, Span
from condorlog.tables.selection import Selection

_MOST_FINDINGS = 6
_MOST_JOBS = 5
_SCREEN = 50  # lines


def overview(whole: Diagnosis, selection: Selection, paths: list[str] | None = None, everything: bool = False) -> Page:
    """`paths` are the command's own, with its options for reading them, for the commands that the page suggests."""
    diagnosis, top = selection.apply(whole), Page()
    top.add(headline(diagnosis, selection), "bold")
    top.gap()
    top.add(" ".join(what_was_read(diagnosis.pool)), lead=[Span("Read   ", "bold")])
    if counts := _counts(diagnosis):
        top.add(counts, lead=[Span("Jobs   ", "bold")])
    shown = diagnosis.findings if everything else _one_screen(diagnosis.findings)
    stuck = [job for job in stuck_jobs(diagnosis) if job.attempt_ids and job.cause != "unknown"]
    n_jobs = len(stuck) if everything else _MOST_JOBS
    # The findings that do not fit on the screen keep only their headline, and at last the table goes too.
    for n_whole, n_rows in [*((n, n_jobs) for n in range(len(shown), 0, -1)), (1, 0)]:
        page = deepcopy(top)
        for number, finding in enumerate(shown):
            add_finding(page, diagnosis.pool, finding, paths, is_brief=number >= n_whole)
        _add_left_out(page, diagnosis.findings, shown, n_whole)
        _add_stuck(page, diagnosis, stuck, n_rows)
        if n_secrets := secrets_in(diagnosis.pool):
            page.gap()
            page.add(
                f"The input holds {counted(n_secrets, 'live-looking secret')}. To share it, use `condorlog redact`."
            )
        if everything or sum(1 for _ in page.lines()) <= _SCREEN:
            break
    return page


def secrets_in(pool: Pool) -> int:
    return sum(file.n_secrets for file in pool.aligned.files)


def _one_screen(findings: list[Finding]) -> list[Finding]:
    """The worst, but so that twenty machines with one fault do not hide another fault."""
    seen: Counter[tuple[str, str | None]] = Counter()
    shown = []
    for finding in findings:
        seen[finding.cause, finding.reason] += 1
        if seen[finding.cause, finding.reason] <= 2 or len(findings) <= _MOST_FINDINGS:
            shown.append(finding)
    return shown[:_MOST_FINDINGS]


def _counts(diagnosis: Diagnosis) -> str:
    words = {
        "ran": ("ran", "ran"),
        "failed": ("failed at once", "failed at once"),
        "failed DAG": ("is a DAG with a failure", "are DAGs with a failure"),
        "stuck": ("is stuck", "are stuck"),
        "waiting": ("is waiting", "are waiting"),
        "removed": ("was removed", "were removed"),
        "unknown": ("has no known outcome", "have no known outcome"),
    }
    n_jobs = fates(diagnosis)
    parts = [f"{n_jobs[fate]:,} {agreeing(n_jobs[fate], *verbs)}" for fate, verbs in words.items() if n_jobs[fate]]
    failures = (one for one in diagnosis.verdicts.unusual if one.is_failure and not CAUSES[one.cause].is_wait)
    failed = Counter(verdict.stage for verdict in failures if verdict.cause != "black_hole")  # counted above
    steps = {"claim": "claim", "activation": "start", "execution": "run"}
    losses = ", ".join(counted(failed[stage], noun) for stage, noun in steps.items() if failed[stage])
    sentences = [f"{n_jobs.total():,} in these logs: {', '.join(parts)}."] * bool(parts)
    return " ".join(sentences + [f"Failed on the way: {losses}."] * bool(losses and parts))


def _add_left_out(page: Page, findings: list[Finding], shown: list[Finding], n_whole: int) -> None:
    if len(findings) > len(shown):
        rest = Counter(finding.cause for finding in findings) - Counter(finding.cause for finding in shown)
        page.gap()
        causes = listed((f"{n:,} {cause}" for cause, n in rest.most_common()), 3)
        page.add(f"{counted(rest.total(), 'more finding')} ({causes}). --all shows everything.")
    elif n_whole < len(shown):
        page.add("--all shows the evidence and advice for each.", "dim", lead=["   "])


def add_finding(page: Page, pool: Pool, finding: Finding, paths: list[str] | None, is_brief: bool = False) -> None:
    page.gap()
    severity = finding.severity.name
    label = Span("resolved", "green") if finding.resolved_at else Span(severity, SEVERITY_STYLES[severity])
    lead: list[Span | str] = [f"{finding.id:<2} ", label, "  "]
    page.add(finding.summary, "bold", lead=lead, tail=f"{finding.cause}, {finding.confidence.name}")
    if is_brief:
        return
    if finding.story:
        page.add(" ".join(finding.story), lead=["   "])
    page.quotes(finding.quotes[:3], indent=5)
    steps = list(finding.steps[:2])
    stuck = [pool.jobs[job] for job in finding.stuck_ids if pool.jobs[job].attempt_ids]
    if paths is not None and stuck and (len(finding.steps) > len(steps) or finding.id == 1):
        schedd = ("--schedd", stuck[0].schedd) if stuck[0].schedd and pool.n_schedds > 1 else ()
        steps = [
            *steps,
            Advice(
                "The whole story:", (shlex.join(["condorlog", "explain", *paths, "--job", stuck[0].job_id, *schedd]),)
            ),
        ]
    for number, step in enumerate(steps):
        page.step(step, ["   ", Span(" " * 6 if number else "Next: ", "bold")])


def tally(pool: Pool, job: Job) -> str:
    verbs = Counter(CAUSES[verdict.cause].verb for verdict in pool.attempts(job.attempt_ids))
    return (
        ", ".join(f"{n:,} {verb}" for verb, n in sorted(verbs.items(), key=lambda item: item[0] == "rejected"))
        or "none logged"
    )


class StuckJob(NamedTuple):
    """A row of the table of stuck jobs."""

    job: Job
    schedd: str
    user: str
    since: str
    attempts: str
    finding: Finding | None

    @classmethod
    def of(cls, diagnosis: Diagnosis, job: Job) -> Self:
        pool = diagnosis.pool
        since = next((one.time for one in pool.attempts(job.attempt_ids) if one.cause == job.cause), job.first_seen)
        names = pool.short(job.schedd or "?"), user(job.submitter) or "?", "?" if since is None else pool.when(since)
        return cls(job, *names, tally(pool, job), diagnosis.finding_of(job))


def _add_stuck(page: Page, diagnosis: Diagnosis, stuck: list[Job], n_rows: int) -> None:
    if not stuck[:n_rows]:
        return
    page.heading(f"{'Stuck' if any(has_fault(diagnosis, job) for job in stuck) else 'Waiting'} when the logs end")
    rows = []
    for job in stuck[:n_rows]:
        _, schedd, owner, since, attempts, finding = StuckJob.of(diagnosis, job)
        where = f" on {diagnosis.pool.short(finding.machine)}" if finding and finding.machine else ""
        rows.append(
            [
                job.label,
                schedd,
                owner[:24],
                since,
                attempts,
                job.cause + where + (f" ({finding.id})" if finding else ""),
            ]
        )
    page.table(["Job", "Schedd", "User", "Since", "Attempts", "Cause"], rows, indent=3)
    if len(stuck) > len(rows):
        page.add(f"... and {len(stuck) - len(rows):,} more. --all lists them.", lead=["   "])
