"""The page of `explain`: one job's or one machine's story, with the reason, the evidence and the next steps."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from condorlog.basics.errors import InputError
from condorlog.basics.words import counted, duration, listed
from condorlog.diagnose import Advice, Diagnosis, Finding, Job, Pool, Quote
from condorlog.diagnose.advice import advise, filled_in
from condorlog.diagnose.case import Case
from condorlog.diagnose.explanation import Point, bearing_on, blocking, next_steps, why
from condorlog.diagnose.jobs.summary import job_predicate
from condorlog.diagnose.jobs.waiting import is_made_late
from condorlog.diagnose.mentions import Mention, mentions_of
from condorlog.diagnose.universes import grid_job, other_universes
from condorlog.model.commands import ANALYZE, QUEUE
from condorlog.model.identifiers import cluster_of, job_id, sole, user
from condorlog.model.steps import AnyStep, Fetch, Step
from condorlog.present.overview import add_finding, tally
from condorlog.present.page import Page, Span
from condorlog.present.story import add_story
from condorlog.tables.selection import Selection, is_host

_MOST_STORIES = 4
_IN_NO_LOG = "Idle jobs often leave no line in any log, so it may still be in the queue. Or it may not exist."
_MAY_BE_IDLE = "Idle jobs often leave no other line in any log, so it may still be in the queue."
_NOT_MADE_YET = (
    "It probably does not exist yet. Its cluster uses late materialization (max_idle or max_materialize), so the "
    "schedd makes the next jobs only when earlier ones have started or ended."
)


def explanation(diagnosis: Diagnosis, selection: Selection) -> Page:
    page = Page()
    if selection.job is not None:
        jobs = list(Selection(selection.job, selection.user, selection.schedd).jobs_in(diagnosis))
        if not jobs:
            _add_unnamed_job(page, diagnosis, selection)
        elif "." not in selection.job and len(jobs) > 1:
            jobs = _add_cluster(page, jobs)
        for job in jobs:
            _add_job(page, diagnosis, job, selection)
    elif selection.machine is not None:
        _add_machine(page, diagnosis, selection)
    else:
        raise InputError("Say which job or which machine to explain.")
    return page


def _add_job(page: Page, diagnosis: Diagnosis, job: Job, selection: Selection) -> None:
    node = job.node and f"node {job.node}{f' of {job.node_of}' * bool(job.node_of)}"
    pool, whose = diagnosis.pool, ", ".join(filter(None, [None if job.dag is None else job.role, node, _whose(job)]))
    page.gap()
    page.add(f"Job {job.job_id}{f' ({whose})' if whose else ''} {job_predicate(pool, job).rstrip('.')}.", "bold")
    page.add(_standing(pool, job))
    for point in why(diagnosis, job):
        _add_point(page, point)
    shown = list(filter(replace(selection, job=None, user=None).has_verdict, pool.attempts(job.attempt_ids)))
    _add_findings(page, pool, "Possible cause", bearing_on(diagnosis, job))
    mentions = mentions_of(pool, job.schedd, job.job_id)
    add_steps(page, [*next_steps(diagnosis, job), *_add_mentions(page, pool, "Also", mentions)])
    add_story(page, pool, shown, pool.deciding(job))


def _add_mentions(page: Page, pool: Pool, heading: str, mentions: list[Mention]) -> list[Advice]:
    """Gives their advice."""
    if mentions:
        page.heading(heading)
    for mention in mentions:
        _add_point(page, Point(mention.text, [Quote.of(mention.line)]))
    return [step for mention in mentions for step in advise(pool, mention.case)]


def _add_findings(page: Page, pool: Pool, heading: str, findings: list[Finding]) -> None:
    if findings:
        page.heading(heading)
    for finding in findings[:3]:
        add_finding(page, pool, finding, None)


def _add_point(page: Page, point: Point) -> None:
    source = point.source.source if point.source else ""
    match point.form:
        case "heading":
            page.heading(point.text)
        case "sentence":
            page.add(point.text, lead=["  "], tail=source)
        case "expression":
            page.add(point.text, lead=["    "], tail=source, most_lines=6)
        case "false clause":
            page.add(point.text, lead=["    ", Span("false", "red"), "  "], tail=source, most_lines=4)
    page.quotes(point.quotes, indent=4)


def _whose(job: Job) -> str:
    return ", ".join(filter(None, [user(job.submitter), job.schedd]))


def _standing(pool: Pool, job: Job) -> str:
    text = f"Verdict: {job.cause}, {job.confidence.name}."
    alike = [verdict for verdict in pool.attempts(job.attempt_ids) if verdict.cause == job.cause]
    if alike and job.cause != "ok":
        span = pool.span(alike[0].time, alike[-1].time)
        text += f" {len(alike):,} of {counted(len(job.attempt_ids), 'attempt')}, {span}."
    elif len(job.attempt_ids) > 1:
        text += f" Attempts: {tally(pool, job)}."
    if job.submitted_at is not None:
        waited = f", and started {duration(job.queue_wait)} later" if job.queue_wait is not None else ""
        text += f" Submitted at {pool.when(job.submitted_at)}{waited}."
    return text


def add_steps(page: Page, steps: Sequence[Advice]) -> None:
    if steps:
        page.heading("Next")
    width = max((len(step.who) for step in steps), default=0)
    for number, step in enumerate(steps):
        who = step.who if number == 0 or step.who != steps[number - 1].who else ""
        page.step(step, ["  ", Span(who.ljust(width + 2), "dim")])


def _add_cluster(page: Page, jobs: list[Job]) -> list[Job]:
    """Gives one job to tell of for each way in which the cluster's jobs fared, the stuck ones first."""
    fates = Counter((job.state, job.cause) for job in jobs)
    page.add(
        f"Cluster {cluster_of(jobs[0].job_id)} has {counted(len(jobs), 'job')} in these logs: "
        f"{_fates(fates)}. One of each follows.",
        "bold",
    )
    examples = {(job.state, job.cause): job for job in reversed(jobs)}
    return sorted(examples.values(), key=lambda job: not job.is_stuck)[:_MOST_STORIES]


def _fates(fates: Counter[tuple[str, str]]) -> str:
    return ", ".join(
        f"{n:,} {state}" + (f" ({cause})" if cause != "ok" else "") for (state, cause), n in fates.most_common()
    )


def _add_unnamed_job(page: Page, diagnosis: Diagnosis, selection: Selection) -> None:
    """The negotiator names one job for each group of like jobs, so most idle jobs are in no log."""
    pool, wanted = diagnosis.pool, job_id(selection.job) or selection.job
    siblings = list(Selection(job=cluster_of(wanted), schedd=selection.schedd).jobs_in(diagnosis))
    namesakes = sorted({f"({_whose(job) or 'no known owner'})" for job in Selection(selection.job).jobs_in(diagnosis)})
    schedd = _schedd_of(diagnosis, selection, siblings)
    mentions = [] if namesakes else mentions_of(pool, schedd, wanted)
    if namesakes:  # so the filter may hold a typo
        asked = ", ".join(filter(None, [selection.user, selection.schedd]))
        page.add(f"Job {wanted} ({asked}) is not named in these logs.", "bold")
        page.add(f"They have that ID only for {listed(namesakes)}.")
    elif grid := grid_job(pool, wanted or ""):
        page.add(f"Job {wanted} is named only in the GridmanagerLog.", "bold")
        _add_point(page, grid[0])
        of_gridmanager = [one for one in diagnosis.findings if one.reason == "grid_resource_down"]
        _add_findings(page, pool, "Possible cause", of_gridmanager)
        case = Case(pool, "unknown", (), selection.schedd or sole(pool.schedds), wanted)
        add_steps(page, [advice for step in grid[1] for advice in filled_in(pool, case, step)])
        return
    elif mentions:
        page.add(f"These logs show no try to start job {wanted}, but a fault names it.", "bold")
    else:
        page.add(f"Job {wanted} is not named in these logs.", "bold")
    is_late = is_made_late(pool, schedd, cluster_of(wanted))
    page.add(_MAY_BE_IDLE if mentions else _NOT_MADE_YET if is_late else _IN_NO_LOG)
    unmatched = [] if siblings else list(other_universes(pool, schedd))
    for point, _ in unmatched:
        page.add(point.text)
    repairs = _add_mentions(page, pool, "The fault", mentions)
    if siblings:
        page.heading("Its cluster")
        fates = _fates(Counter((job.state, job.cause) for job in siblings))
        page.add(f"{fates}." + " It is probably in the same state as these:" * (not is_late), lead=["  "])
        for job in sorted(siblings, key=lambda job: not job.is_stuck)[:3]:
            page.add(f"Job {job.job_id} {job_predicate(pool, job)}.", lead=["  "])
    related = [*blocking(diagnosis, schedd), *filter(None, map(diagnosis.finding_of, siblings))]
    _add_findings(page, pool, "Possible cause", list(dict.fromkeys(related)))
    case = Case(pool, "unknown", (), schedd, wanted)
    ask = Step("Save this command's output beside the logs, and run condorlog again:", ANALYZE)
    steps: list[AnyStep] = [Step("See whether it exists yet:", QUEUE)] if is_late else [ask, Fetch("negotiator")]
    steps += [step for _, own in unmatched for step in own]
    add_steps(page, repairs + [advice for step in steps for advice in filled_in(pool, case, step)])


def _schedd_of(diagnosis: Diagnosis, selection: Selection, siblings: list[Job]) -> str | None:
    schedds = {job.schedd for job in siblings} or set(diagnosis.pool.schedds)
    schedds |= {stream.name for stream in diagnosis.pool.all_streams("schedd") if not siblings}
    return sole({name for name in schedds if is_host(selection.schedd, name)}) or selection.schedd


def _add_machine(page: Page, whole: Diagnosis, selection: Selection) -> None:
    pool, diagnosis = whole.pool, selection.apply(whole)
    known = {stream.name for stream in pool.all_streams("startd")}
    known.update(pool.ordinary.on_machine, (verdict.attempt.machine for verdict in whole.verdicts.unusual))
    machines = sorted(name for name in known if name and is_host(selection.machine, name))
    if not machines:
        others = listed(sorted(pool.short(name) for name in known if name), 8)
        raise InputError(
            f"No machine called {selection.machine} is in these logs{f'; they have {others}' if others else ''}."
        )
    tries = list(diagnosis.verdicts)
    if tries:
        failed = Counter(verdict.cause for verdict in tries if verdict.is_failure)
        how = f" ({', '.join(f'{n:,} {cause}' for cause, n in failed.most_common())})" if failed else ""
        page.add(
            f"{listed(machines)}: {counted(len(tries), 'try', 'tries')}, "
            f"{sum(verdict.ran for verdict in tries):,} ran, {failed.total():,} failed{how}.",
            "bold",
        )
        jobs = pool.jobs_of(tries)
        whom = f", for {counted(len(jobs), 'job')}" if jobs else ""
        page.add(f"Tried {pool.span(tries[0].attempt.time, tries[-1].attempt.time)}{whom}.")
    else:
        page.add(f"{listed(machines)}: no job was matched to it or tried there in these logs.", "bold")
    for finding in diagnosis.findings:
        add_finding(page, pool, finding, None)
    add_story(page, pool, [verdict for verdict in tries if verdict.cause != "ok"] or tries, name_jobs=True)
