"""Decides every cause and confidence, and finds the patterns across the pool."""

from dataclasses import dataclass

from condorlog.align import Aligned
from condorlog.correlate import Correlated
from condorlog.diagnose.ads import ad_findings, apply_job_ads
from condorlog.diagnose.analyses import analysis_findings
from condorlog.diagnose.attempts import judge_attempts
from condorlog.diagnose.crashes import crash_findings
from condorlog.diagnose.failures import failure_findings
from condorlog.diagnose.finding import Finding, Step
from condorlog.diagnose.histories import apply_histories
from condorlog.diagnose.idleness import Idleness
from condorlog.diagnose.jobs import Job, in_order, judge_jobs
from condorlog.diagnose.scene import Scene
from condorlog.diagnose.unexplained import unexplained_findings
from condorlog.diagnose.upkeep import upkeep_findings
from condorlog.diagnose.verdict import Quote, Verdict
from condorlog.diagnose.waiting import waiting_findings
from condorlog.model.causes import Severity

__all__ = ["Diagnosis", "Finding", "Job", "Quote", "Scene", "Step", "Verdict", "diagnose"]


@dataclass
class Diagnosis:
    scene: Scene
    verdicts: list[Verdict]
    jobs: list[Job]
    findings: list[Finding]
    """Worst first."""


def diagnose(aligned: Aligned, correlated: Correlated) -> Diagnosis:
    idleness = Idleness(correlated)
    verdicts = judge_attempts(correlated, idleness)
    jobs = judge_jobs(verdicts, correlated)
    apply_histories(aligned, jobs)
    apply_job_ads(aligned, jobs)
    scene = Scene(aligned, correlated, idleness, verdicts, jobs)

    # In this order: each source adds to what those before it said, and the last takes the jobs that are left.
    sources = (analysis_findings, failure_findings, crash_findings, waiting_findings, ad_findings, unexplained_findings)
    findings = [finding for source in sources for finding in source(scene)]
    findings += upkeep_findings(scene, explained=any(finding.severity > Severity.note for finding in findings))
    findings = sorted((finding for finding in findings if not finding.is_superseded), key=_gravity, reverse=True)
    for number, finding in enumerate(findings, start=1):
        finding.number = number
        for verdict in finding.verdicts:
            verdict.finding = finding
    return Diagnosis(scene, verdicts, in_order(scene.jobs), findings)


def _gravity(finding: Finding) -> tuple[int, ...]:
    """What stops the whole pool comes before what stops some jobs, and a fault before mere rejection."""
    pool_wide = finding.stage == "negotiation" or finding.cause == "daemon_crashed"
    is_fault = finding.stage != "match" and finding.cause != "unknown"
    return finding.severity, pool_wide, is_fault, len(finding.jobs), len(finding.verdicts), -(finding.first_seen or 0)
