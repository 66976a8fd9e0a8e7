"""The state of `watch` as a file for node_exporter's textfile collector."""

from pathlib import Path

from prometheus_client import CollectorRegistry, Gauge, write_to_textfile

from condorlog.basics.errors import InputError
from condorlog.live.state import State

_LABELS = ("cause", "severity", "audience", "status")  # each has a fixed set of values, which hosts and jobs have not


def write_metrics(state: State, path: Path) -> None:
    registry = CollectorRegistry()
    findings = Gauge("condorlog_findings", "Findings that are not resolved.", _LABELS, registry=registry)
    for row in (told.row for told in state.told.values() if told.row["status"] != "resolved"):
        findings.labels(*(row[label] for label in _LABELS)).inc()
    Gauge("condorlog_stuck_jobs", "Jobs that are stuck on a fault.", registry=registry).set(state.n_stuck)
    looked = Gauge("condorlog_last_look_timestamp_seconds", "When the logs were last looked at.", registry=registry)
    looked.set_to_current_time()
    try:
        write_to_textfile(str(path), registry)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
