"""Findings for jobs whose story breaks off. They say what is ruled out, and what would tell the rest."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from condorlog.causes import Severity
from condorlog.diagnose.finding import Finding
from condorlog.diagnose.jobs import Job
from condorlog.diagnose.missing import missing_for
from condorlog.diagnose.scene import Scene
from condorlog.diagnose.verdict import POSSIBLE
from condorlog.words import sentence

RULED_OUT = {
    "match": "It was matched, which rules out negotiation, priority, quotas, and both sides' requirements as the collector has them.",
    "claim": "It was matched and the schedd asked for the claim, which rules out negotiation and matchmaking.",
    "activation": "It was matched and the claim was granted, which rules out both of those steps.",
    "execution": "It was matched, claimed and started, which rules out all of those steps.",
}


def unexplained_findings(scene: Scene) -> Iterator[Finding]:
    groups: defaultdict[Hashable, list[Job]] = defaultdict(list)
    for job in scene.jobs.values():
        if job.is_stuck and job.cause == "unknown" and job.deciding:
            groups[job.stage, job.schedd, job.detail].append(job)
    for jobs in groups.values():
        verdicts = [job.deciding for job in jobs if job.deciding]
        verdict = max(verdicts, key=lambda verdict: verdict.time)
        finding = Finding(
            "unknown",
            Severity.note,
            POSSIBLE,
            f"These logs cannot tell what became of {scene.name(jobs)}",
            verdicts,
            jobs,
            schedd=jobs[0].schedd,
            stage=verdict.stage,
            quotes=verdict.quotes,
        )
        finding.story = [sentence(f"{scene.span(finding.first_seen or 0, finding.last_seen or 0)}: {verdict.detail}")]
        finding.story += (
            [] if verdict.attempt.by_negotiator.first("rejected") else [RULED_OUT[verdict.stage or "match"]]
        )
        finding.steps = missing_for(scene, verdict)
        for job in jobs:
            job.finding = finding
        yield finding
