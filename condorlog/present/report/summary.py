"""The parts of the report that are plain HTML, and need no script."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from condorlog.basics.times import to_datetime
from condorlog.diagnose import Diagnosis
from condorlog.diagnose.outcome import has_fault, stuck_jobs
from condorlog.present.caveats import caveats
from condorlog.present.facts import headline, what_was_read
from condorlog.present.flow import job_flow
from condorlog.present.report import limits
from condorlog.present.report.columns import tones
from condorlog.present.report.dags import dag_rows
from condorlog.present.report.findings import finding_groups, stuck_rows
from condorlog.present.report.reading import hosts_and_files
from condorlog.present.report.sampling import (
    example_of_finding,
    example_of_job,
    listed_findings,
    listed_jobs,
)
from condorlog.present.report.spending import time_section
from condorlog.tables.selection import Selection


def summary_of(diagnosis: Diagnosis, selection: Selection) -> dict[str, Any]:
    """The templates' variables."""
    stuck, dags = stuck_jobs(diagnosis), dag_rows(diagnosis)
    hosts, files = hosts_and_files(diagnosis)
    tables = {
        "findings": (len(diagnosis.findings), limits.MOST_FINDINGS),
        "jobs that are not running": (len(stuck), limits.MOST_STUCK_JOBS),
        "DAGs": (len(dags), limits.MOST_DAGS),
        "hosts": (len(hosts), limits.MOST_HOSTS),
        "files": (len(files), limits.MOST_FILES),
    }
    return {
        "pool": diagnosis.pool,
        "verdict": headline(diagnosis, selection),
        "filters": " ".join(_options(selection)),
        "read": " ".join(what_was_read(diagnosis.pool)),
        "caveats": caveats(diagnosis.pool),
        "finding_groups": finding_groups(diagnosis),
        "listed": set(listed_findings(diagnosis)),
        "linked_jobs": set(listed_jobs(diagnosis)),
        "most_nodes": limits.MOST_NODES,
        "example_of": example_of_finding,
        "example_of_job": example_of_job,
        "stuck": stuck_rows(diagnosis),
        "dags": dags[: limits.MOST_DAGS],
        "any_blocked": any(has_fault(diagnosis, job) for job in stuck),
        "flow": job_flow(diagnosis),
        "time": time_section(diagnosis),
        "tones": tones(diagnosis.verdicts),
        "hosts": hosts[: limits.MOST_HOSTS],
        "files": files[: limits.MOST_FILES],
        "left_out": [f"{most:,} of {n:,} {name} are listed." for name, (n, most) in tables.items() if n > most],
    }


def _options(selection: Selection) -> Iterator[str]:
    for field in fields(selection):
        value = getattr(selection, field.name)
        if value is not None:
            shown = f"'{to_datetime(value):%Y-%m-%d %H:%M:%S}'" if isinstance(value, int) else value
            yield f"--{field.name} {shown}"
