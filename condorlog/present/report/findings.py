"""The findings and the stuck jobs, as the templates take them."""

from typing import NamedTuple

from condorlog.basics.words import listed
from condorlog.diagnose import Diagnosis, Finding, Job, Pool
from condorlog.diagnose.explanation import bearing_on
from condorlog.diagnose.jobs.summary import job_predicate
from condorlog.present.overview import StuckJob
from condorlog.present.report.sampling import grouped, listed_findings, listed_jobs

_FEW_FINDINGS = 6
_MOST_SUSPECTS = 3


class FindingGroup(NamedTuple):
    first: Finding
    alike: list[Finding]
    other_hosts: str


class StuckRow(NamedTuple):
    columns: StuckJob
    why: str
    suspects: list[Finding]
    """The faults of daemons that can be why it waits, such as a machine that is missing from the pool."""


def finding_groups(diagnosis: Diagnosis) -> list[FindingGroup]:
    """Twenty machines with one fault must not push a second fault off the screen."""
    findings = listed_findings(diagnosis)
    groups = [[finding] for finding in findings]
    if len(findings) > _FEW_FINDINGS:
        groups = grouped(findings, lambda one: (one.severity, one.resolved_at is None, one.cause, one.reason))
    return [FindingGroup(first, alike, _hosts(diagnosis.pool, alike)) for first, *alike in groups]


def _hosts(pool: Pool, findings: list[Finding]) -> str:
    hosts = ((finding.site, finding.machine or finding.schedd) for finding in findings)
    return listed(filter(None, dict.fromkeys(site or (host and pool.short(host)) for site, host in hosts)), 8)


def stuck_rows(diagnosis: Diagnosis) -> list[StuckRow]:
    shown = set(listed_findings(diagnosis))
    return [
        StuckRow(
            StuckJob.of(diagnosis, job),
            fate(diagnosis.pool, job),
            [finding for finding in bearing_on(diagnosis, job) if finding in shown][:_MOST_SUSPECTS],
        )
        for job in listed_jobs(diagnosis)
    ]


def fate(pool: Pool, job: Job) -> str:
    return f"It {job_predicate(pool, job).rstrip('.')}"
