"""The whole result, or the part of it that a filter has kept."""

from dataclasses import dataclass
from typing import Self

from condorlog.diagnose.ordinary import Jobs, Verdicts, place_of_job
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Finding, Job, JobKey, Status, Verdict


@dataclass(frozen=True)
class Diagnosis:
    pool: Pool
    """Every attempt and job, whatever the filter."""
    verdicts: Verdicts
    jobs: Jobs
    findings: list[Finding]
    """Worst first."""
    all_findings: list[Finding]
    finding_ids: dict[int | JobKey, int]
    """For each attempt that belongs to a finding, and each job that is stuck on one."""

    @classmethod
    def of(cls, pool: Pool, findings: list[Finding]) -> Self:
        jobs = Jobs(sorted(pool.jobs.unusual.values(), key=place_of_job), pool.verdicts.rows, pool.ordinary)
        finding_ids = {one: finding.id for finding in findings for one in finding.attempt_ids + finding.stuck_ids}
        return cls(pool, pool.verdicts, jobs, findings, findings, finding_ids)

    @property
    def unresolved(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.status is not Status.resolved]

    def finding_of(self, subject: Verdict | Job) -> Finding | None:
        found = self.finding_ids.get(subject.id)
        return None if found is None else self.all_findings[found - 1]
