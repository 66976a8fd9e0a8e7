"""Findings for jobs whose story breaks off. They say what is ruled out, and what would tell the rest."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from condorlog.basics.words import agreeing, capitalised, listed, sentence
from condorlog.diagnose.advice.holds import hold_steps
from condorlog.diagnose.commands import for_job
from condorlog.diagnose.finding import OWNER, Finding, Step
from condorlog.diagnose.jobs import Job
from condorlog.diagnose.missing import fetch, missing_for
from condorlog.diagnose.scene import Scene
from condorlog.diagnose.verdict import POSSIBLE
from condorlog.model.causes import Severity
from condorlog.model.identifiers import sole

RULED_OUT = {
    "match": (
        "It was matched, which rules out negotiation, priority, quotas, and both sides' requirements as the "
        "collector has them."
    ),
    "claim": "It was matched and the schedd asked for the claim, which rules out negotiation and matchmaking.",
    "activation": "It was matched and the claim was granted, which rules out both of those steps.",
    "execution": "It was matched, claimed and started, which rules out all of those steps.",
}


def unexplained_findings(scene: Scene) -> Iterator[Finding]:
    groups: defaultdict[Hashable, list[Job]] = defaultdict(list)
    for job in scene.jobs.values():
        if job.is_blocked and job.finding is None and (job.cause == "unknown" or not job.deciding):
            groups[job.cause, job.stage, job.detail, job.deciding is None].append(job)
    for jobs in groups.values():
        finding = _broken_off(scene, jobs) if jobs[0].deciding else _not_in_the_logs(scene, jobs)
        finding.schedd = sole({job.schedd for job in jobs})
        finding.story += [f"The jobs are {listed((job.job_id for job in jobs), 6)}."] if len(jobs) > 1 else []
        for job in jobs:
            job.finding = finding
        yield finding


def _broken_off(scene: Scene, jobs: list[Job]) -> Finding:
    verdicts = [job.deciding for job in jobs if job.deciding]
    verdict = max(verdicts, key=lambda verdict: verdict.time)
    finding = Finding(
        "unknown",
        Severity.note,
        POSSIBLE,
        f"These logs cannot tell what became of {scene.name(jobs)}",
        verdicts,
        jobs,
        stage=verdict.stage,
        quotes=verdict.quotes,
    )
    finding.story = [sentence(f"{scene.span(finding.first_seen or 0, finding.last_seen or 0)}: {verdict.detail}")]
    finding.story += [] if verdict.attempt.by("negotiator").first("rejected") else [RULED_OUT[verdict.stage or "match"]]
    finding.steps = missing_for(scene, verdict)
    return finding


def _not_in_the_logs(scene: Scene, jobs: list[Job]) -> Finding:
    """Jobs that are known from a job event log or from their ads."""
    job, name = jobs[0], scene.name(jobs)
    finding = Finding(
        job.cause,
        Severity.note,
        job.confidence,
        "",
        [],
        jobs,
        first_seen=job.first_seen,
        last_seen=job.last_seen,
        ongoing=True,
        quotes=job.quotes,
    )
    if job.cause == "job_held":
        finding.severity = Severity.error if job.state == "held" else Severity.note
        finding.summary = capitalised(f"{name} {agreeing(len(jobs), 'was', 'were')} put on hold")
        finding.story, finding.steps = (
            [sentence(job.detail or "no reason is given")],
            hold_steps(job.schedd, job.job_id, job.detail),
        )
        return finding
    finding.summary = capitalised(f"{name} {agreeing(len(jobs), 'waits', 'wait')}, and no daemon's log here says why")
    earlier = [sentence(f"its last run ended in {job.cause}" + (f": {job.detail}" if job.detail else ""))] * (
        job.cause != "unknown"
    )
    finding.story = [
        *earlier,
        *job.remarks[:1],
        "The negotiator names only one of each group of like jobs, so what holds for others of the cluster "
        "probably holds here.",
    ]
    ask = Step("Ask the schedd about it.", (for_job("condor_q", job.schedd, job.job_id, "-better-analyze"),), OWNER)
    finding.steps = [*fetch(scene, "negotiator", None), ask]
    return finding
