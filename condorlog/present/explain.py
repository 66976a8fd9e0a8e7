"""The page of `explain`: one job's or one machine's story, with the reason, the evidence and the next steps."""

from collections import Counter
from dataclasses import replace

from condorlog.basics.errors import InputError
from condorlog.basics.words import counted, duration, listed
from condorlog.diagnose import Diagnosis, Job, Scene, Step
from condorlog.diagnose.advice import advise
from condorlog.diagnose.commands import for_job
from condorlog.diagnose.finding import OWNER
from condorlog.diagnose.missing import fetch
from condorlog.diagnose.summaries import job_predicate
from condorlog.model.causes import Severity
from condorlog.model.identifiers import job_id, short_host, user
from condorlog.present.overview import add_finding, tally
from condorlog.present.page import Page, Span
from condorlog.present.reasons import add_reasons
from condorlog.present.story import add_story
from condorlog.tables.selection import Selection, is_host

_MOST_STORIES = 4


def explanation(diagnosis: Diagnosis, selection: Selection) -> Page:
    page = Page()
    if selection.job is not None:
        jobs = list(filter(Selection(selection.job, selection.user, selection.schedd).has_job, diagnosis.jobs))
        if not jobs:
            _add_unnamed_job(page, diagnosis, selection)
        elif "." not in selection.job and len(jobs) > 1:
            jobs = _add_cluster(page, jobs)
        for job in jobs:
            _add_job(page, diagnosis.scene, job, selection)
    elif selection.machine is not None:
        _add_machine(page, diagnosis, selection)
    else:
        raise InputError("Say which job or which machine to explain.")
    return page


def _add_job(page: Page, scene: Scene, job: Job, selection: Selection) -> None:
    page.gap()
    whose = _whose(job)
    page.add(f"Job {job.job_id}{f' ({whose})' if whose else ''} {job_predicate(job).rstrip('.')}.", "bold")
    page.add(_standing(scene, job))
    add_reasons(page, job)
    shown = list(filter(replace(selection, job=None, user=None).has_verdict, job.verdicts))
    add_story(page, scene, shown, job.deciding)
    add_steps(page, _steps(scene, job))


def _whose(job: Job) -> str:
    return ", ".join(filter(None, [user(job.submitter), job.schedd]))


def _standing(scene: Scene, job: Job) -> str:
    text = f"{job.cause}, {job.confidence.name}."
    alike = [verdict for verdict in job.verdicts if verdict.cause == job.cause]
    if alike and job.cause != "ok":
        text += (
            f" {len(alike):,} of {counted(len(job.verdicts), 'attempt')}, {scene.span(alike[0].time, alike[-1].time)}."
        )
    elif len(job.verdicts) > 1:
        text += f" Attempts: {tally(job)}."
    if job.submitted_at is not None:
        waited = f", and started {duration(job.queue_wait)} later" if job.queue_wait is not None else ""
        text += f" Submitted at {scene.when(job.submitted_at)}{waited}."
    return text


def _steps(scene: Scene, job: Job) -> list[Step]:
    verdict = job.telling
    if job.cause == "ok" or job.state == "removed":
        return []
    if verdict and verdict.is_failure and not verdict.crash:
        is_black_hole = job.finding and job.cause == "starter_failed" and job.finding.machine
        return job.finding.steps if job.finding and is_black_hole else advise(scene, verdict)
    if job.finding and len(job.finding.jobs) > 1:  # its commands name another of its jobs
        others = {other.job_id for other in job.finding.jobs}
        return [
            step._replace(
                commands=tuple(
                    " ".join(job.job_id if word in others else word for word in line.split(" "))
                    for line in step.commands
                )
            )
            for step in job.finding.steps
        ]
    return job.finding.steps if job.finding else []


def add_steps(page: Page, steps: list[Step]) -> None:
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
        f"Cluster {jobs[0].job_id.partition('.')[0]} has {counted(len(jobs), 'job')} in these logs: "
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
    scene, wanted = diagnosis.scene, job_id(selection.job) or selection.job
    namesakes = sorted(
        {f"({_whose(job) or 'no known owner'})" for job in filter(Selection(selection.job).has_job, diagnosis.jobs)}
    )
    if namesakes:  # so the filter may hold a typo
        asked = ", ".join(filter(None, [selection.user, selection.schedd]))
        page.add(f"Job {wanted} ({asked}) is not named in these logs.", "bold")
        page.add(f"They have that ID only for {listed(namesakes)}.")
    else:
        page.add(f"Job {wanted} is not named in these logs.", "bold")
    page.add("An idle job is often in no log: the negotiator names only one of each group of like jobs.")
    cluster = Selection(job=(wanted or "").partition(".")[0], schedd=selection.schedd)
    siblings = list(filter(cluster.has_job, diagnosis.jobs))
    if siblings:
        page.heading("Its cluster")
        page.add(
            f"{_fates(Counter((job.state, job.cause) for job in siblings))}. It probably fares as these do:",
            lead=["  "],
        )
        for job in sorted(siblings, key=lambda job: not job.is_stuck)[:3]:
            page.add(f"Job {job.job_id} {job_predicate(job)}.", lead=["  "])
    related = {job.finding for job in siblings}
    blocking = [
        finding
        for finding in diagnosis.findings
        if finding in related
        or (
            finding.severity is Severity.error
            and (finding.stage == "negotiation" or finding.machine or finding.cause == "daemon_crashed")
        )
    ]
    if blocking:
        page.heading("What blocks its cluster or the pool")
        for finding in blocking[:3]:
            add_finding(page, scene, finding, None)
    else:
        page.gap()
        page.add("Nothing in these logs blocks the pool as a whole.")
    schedds = {job.schedd for job in siblings or diagnosis.jobs if is_host(selection.schedd, job.schedd)}
    ask = for_job("condor_q", schedds.pop() if len(schedds) == 1 else selection.schedd, wanted, "-better-analyze")
    add_steps(
        page,
        [
            Step("Ask the schedd about it, and give that output to condorlog with the logs.", (ask,), OWNER),
            *fetch(scene, "negotiator", None),
        ],
    )


def _add_machine(page: Page, whole: Diagnosis, selection: Selection) -> None:
    scene, diagnosis = whole.scene, selection.apply(whole)
    known = {stream.name for stream in scene.aligned.streams if stream.daemon == "startd"} | {
        verdict.attempt.machine for verdict in whole.verdicts
    }
    machines = sorted(name for name in known if name and is_host(selection.machine, name))
    if not machines:
        others = listed(sorted(short_host(name) for name in known if name), 8)
        raise InputError(
            f"No machine called {selection.machine} is in these logs{f'; they have {others}' if others else ''}."
        )
    tries = diagnosis.verdicts
    if tries:
        failed = Counter(verdict.cause for verdict in tries if verdict.is_failure)
        how = f" ({', '.join(f'{n:,} {cause}' for cause, n in failed.most_common())})" if failed else ""
        page.add(
            f"{listed(machines)}: {counted(len(tries), 'try', 'tries')}, "
            f"{sum(verdict.ran for verdict in tries):,} ran, {failed.total():,} failed{how}.",
            "bold",
        )
        jobs = scene.jobs_of(tries)
        whom = f", for {counted(len(jobs), 'job')}" if jobs else ""
        page.add(f"Tried {scene.span(tries[0].attempt.time, tries[-1].attempt.time)}{whom}.")
    else:
        page.add(f"{listed(machines)}: no job was matched to it or tried there in these logs.", "bold")
    for finding in diagnosis.findings:
        add_finding(page, scene, finding, None)
    add_story(page, scene, [verdict for verdict in tries if verdict.cause != "ok"] or tries, name_jobs=True)
