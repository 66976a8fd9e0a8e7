"""The page of `diagnose`: one screen with the verdict, the flow, the ranked findings and the stuck jobs."""

import shlex
from collections import Counter
from typing import NamedTuple, Self

from condorlog.basics.words import agreeing, counted
from condorlog.diagnose import Advice, Diagnosis, Finding, Job, Pool
from condorlog.diagnose.outcome import has_fault, stuck_jobs
from condorlog.model.causes import CAUSES
from condorlog.model.identifiers import short_host, user
from condorlog.present.facts import flow_of, headline, what_was_read
from condorlog.present.page import SEVERITY_STYLES, Page, Span
from condorlog.tables.selection import Selection

_MOST_FINDINGS = 6
_MOST_JOBS = 10


def overview(whole: Diagnosis, selection: Selection, paths: list[str] | None = None, everything: bool = False) -> Page:
    """`paths` are the command's own, with its options for reading them, for the commands that the page suggests."""
    diagnosis, page = selection.apply(whole), Page()
    page.add(headline(diagnosis, selection), "bold")
    page.gap()
    page.add(" ".join(what_was_read(diagnosis.pool)), lead=[Span("Read   ", "bold")])
    _add_flow(page, diagnosis)

    shown = diagnosis.findings if everything else _one_screen(diagnosis.findings)
    for finding in shown:
        add_finding(page, diagnosis.pool, finding, paths)
    if rest := [finding for finding in diagnosis.findings if not everything and finding not in shown]:
        page.gap()
        causes = ", ".join(f"{n:,} {cause}" for cause, n in Counter(finding.cause for finding in rest).most_common())
        page.add(f"{counted(len(rest), 'more finding')} ({causes}). --all lists them.")
    _add_stuck(page, diagnosis, everything)
    _add_closing(page, diagnosis)
    if n_secrets := secrets_in(diagnosis.pool):
        page.gap()
        page.add(f"The input holds {counted(n_secrets, 'live-looking secret')}. To share it, use `condorlog redact`.")
    return page


def secrets_in(pool: Pool) -> int:
    return sum(file.n_secrets for file in pool.aligned.files)


def _one_screen(findings: list[Finding]) -> list[Finding]:
    """The worst, but so that twenty machines with one fault do not hide another fault."""
    seen: Counter[str] = Counter()
    shown = []
    for finding in findings:
        seen[finding.cause] += 1
        if seen[finding.cause] <= 2 or len(findings) <= _MOST_FINDINGS:
            shown.append(finding)
    return shown[:_MOST_FINDINGS]


def _add_flow(page: Page, diagnosis: Diagnosis) -> None:
    flow = flow_of(diagnosis)
    steps = [counted(flow.requests, "request"), f"{flow.matched:,} matched"] if flow.requests else []
    if (
        flow.claims
        or flow.claims_failed
        or (flow.matched and any(stream.daemon == "schedd" for stream in diagnosis.pool.aligned.streams))
    ):
        failed = f" ({flow.claims_failed:,} {'more ' if flow.claims else ''}failed)" if flow.claims_failed else ""
        steps += [counted(flow.claims, "claim") + failed, f"{flow.activated:,} activated", f"{flow.ran:,} ran"]
    if steps:
        page.add(" > ".join(steps), lead=[Span("Flow   ", "bold")])
    if flow.claims > flow.matched > 0 or flow.activated > flow.claims:
        page.add("One match can give several claims, and one claim several runs.", "dim", lead=[" " * 7])


def add_finding(page: Page, pool: Pool, finding: Finding, paths: list[str] | None) -> None:
    page.gap()
    severity = finding.severity.name
    lead: list[Span | str] = [f"{finding.id:<2} ", Span(severity, SEVERITY_STYLES[severity]), "  "]
    page.add(finding.summary, "bold", lead=lead, tail=f"{finding.cause}, {finding.confidence.name}")
    page.add(" ".join(finding.story), lead=["   "])
    page.quotes(finding.quotes[:3], indent=5)
    steps = list(finding.steps[:2])
    stuck = [pool.jobs[job] for job in finding.stuck_ids if pool.jobs[job].attempt_ids]
    if paths is not None and stuck and (len(finding.steps) > len(steps) or finding.id == 1):
        schedd = ("--schedd", stuck[0].schedd) if stuck[0].schedd and len(pool.of_schedd.keys() - {None}) > 1 else ()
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
        names = short_host(job.schedd or "?"), user(job.submitter) or "?", "?" if since is None else pool.when(since)
        return cls(job, *names, tally(pool, job), diagnosis.finding_of(job))


def _add_stuck(page: Page, diagnosis: Diagnosis, everything: bool) -> None:
    stuck = [job for job in stuck_jobs(diagnosis) if job.attempt_ids and job.cause != "unknown"]
    if not stuck:
        return
    page.heading(f"{'Stuck' if any(has_fault(diagnosis, job) for job in stuck) else 'Waiting'} when the logs end")
    rows = []
    for job in stuck if everything else stuck[:_MOST_JOBS]:
        _, schedd, owner, since, attempts, finding = StuckJob.of(diagnosis, job)
        where = f" on {short_host(finding.machine)}" if finding and finding.machine else ""
        rows.append(
            [
                job.job_id,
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


def _add_closing(page: Page, diagnosis: Diagnosis) -> None:
    of_jobs_that_ran = (one for job in diagnosis.jobs if job.cause == "ok" for one in job.attempt_ids)
    ordinary = sum(verdict.is_rejection for verdict in diagnosis.pool.attempts(of_jobs_that_ran))
    if ordinary:
        page.gap()
        page.add(
            f"{counted(ordinary, 'rejection')} {agreeing(ordinary, 'was', 'were')} ordinary waiting: "
            f"{agreeing(ordinary, 'that job', 'those jobs')} ran."
        )
