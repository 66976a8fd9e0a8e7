"""The rows and columns that say where the time went."""

from collections.abc import Iterator

from condorlog.diagnose import Diagnosis
from condorlog.diagnose.spending import SPANS, Cost, Ledger, users_in
from condorlog.tables.rows import Row


def time_spent(diagnosis: Diagnosis, ledger: Ledger) -> Iterator[Row]:
    for job in diagnosis.jobs:
        spent = ledger.spent(job)
        yield {span: spent.length(span) for span in SPANS} | {
            "schedd": job.schedd,
            "job_id": job.job_id,
            "submitter": job.submitter,
            "cores": spent.cores,
            "complete": spent.is_complete,
            "event_log_would_fill": ", ".join(spent.event_log_would_fill) or None,
        }


def users(diagnosis: Diagnosis, ledger: Ledger) -> Iterator[Row]:
    for user in users_in(diagnosis, ledger):
        yield user._asdict() | user.spans | user.cost._asdict()


def findings(rows: Iterator[Row], diagnosis: Diagnosis, ledger: Ledger) -> Iterator[Row]:
    for row, finding in zip(rows, diagnosis.findings, strict=True):
        yield row | ledger.cost_of_finding(finding)._asdict()


def machines(rows: Iterator[Row], diagnosis: Diagnosis, ledger: Ledger) -> Iterator[Row]:
    costs = ledger.costs_of_machines(diagnosis.verdicts)
    for row in rows:
        yield row | costs.get(row["machine"], Cost())._asdict()
