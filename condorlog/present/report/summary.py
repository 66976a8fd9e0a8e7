"""The parts of the report that are plain HTML, and need no script."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any, NamedTuple

from condorlog.basics.times import to_datetime
from condorlog.basics.words import listed
from condorlog.diagnose import Diagnosis, Finding
from condorlog.diagnose.outcome import has_fault, stuck_jobs
from condorlog.model.identifiers import short_host
from condorlog.present.caveats import caveats
from condorlog.present.facts import headline, what_was_read
from condorlog.present.overview import StuckJob
from condorlog.present.report import limits
from condorlog.present.report.columns import tones
from condorlog.present.report.flow import flow_steps
from condorlog.present.report.reading import hosts_and_files
from condorlog.present.report.sampling import (
    example_of_finding,
    example_of_job,
    grouped,
    kind_of,
    listed_findings,
    listed_jobs,
)
from condorlog.present.report.spending import time_section
from condorlog.tables.selection import Selection

_FEW_FINDINGS = 6


class FindingGroup(NamedTuple):
    first: Finding
    alike: list[Finding]

    @property
    def other_hosts(self) -> str:
        hosts = (finding.machine or finding.schedd for finding in self.alike)
        return listed(dict.fromkeys(short_host(host) for host in hosts if host), 8)


def summary_of(diagnosis: Diagnosis, selection: Selection) -> dict[str, Any]:
    """The templates' variables."""
    stuck = stuck_jobs(diagnosis)
    hosts, files = hosts_and_files(diagnosis)
    tables = {
        "findings": (len(diagnosis.findings), limits.MOST_FINDINGS),
        "jobs that are not running": (len(stuck), limits.MOST_STUCK_JOBS),
        "hosts": (len(hosts), limits.MOST_HOSTS),
        "files": (len(files), limits.MOST_FILES),
    }
    return {
        "pool": diagnosis.pool,
        "verdict": headline(diagnosis, selection),
        "filters": " ".join(_options(selection)),
        "read": " ".join(what_was_read(diagnosis.pool)),
        "caveats": caveats(diagnosis.pool),
        "finding_groups": _finding_groups(listed_findings(diagnosis)),
        "example_of": example_of_finding,
        "example_of_job": example_of_job,
        "stuck": [StuckJob.of(diagnosis, job) for job in listed_jobs(diagnosis)],
        "any_blocked": any(has_fault(diagnosis, job) for job in stuck),
        "flow": flow_steps(diagnosis),
        "time": time_section(diagnosis),
        "tones": tones(diagnosis.verdicts),
        "hosts": hosts[: limits.MOST_HOSTS],
        "files": files[: limits.MOST_FILES],
        "left_out": [f"{most:,} of {n:,} {name} are listed." for name, (n, most) in tables.items() if n > most],
    }


def _finding_groups(findings: list[Finding]) -> list[FindingGroup]:
    """Twenty machines with one fault must not push a second fault off the screen."""
    groups = grouped(findings, kind_of) if len(findings) > _FEW_FINDINGS else [[finding] for finding in findings]
    return [FindingGroup(first, alike) for first, *alike in groups]


def _options(selection: Selection) -> Iterator[str]:
    for field in fields(selection):
        value = getattr(selection, field.name)
        if value is not None:
            shown = f"'{to_datetime(value):%Y-%m-%d %H:%M:%S}'" if isinstance(value, int) else value
            yield f"--{field.name} {shown}"
