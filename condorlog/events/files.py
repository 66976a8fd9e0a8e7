"""Turns one input file into the logs that it holds."""

from dataclasses import dataclass, field, replace

from condorlog.events.daemons import split_by_daemon
from condorlog.events.log import Log
from condorlog.events.scan import scan
from condorlog.read import Source


@dataclass(eq=False)
class File:
    name: str
    modified: float | None
    notes: list[str]
    damaged: bool
    n_secrets: int
    logs: list[Log] = field(default_factory=list)
    year_hint: int | None = None
    """A full date that stands in the file, outside its logs."""


def parse_source(source: Source) -> File:
    file = File(source.name, source.modified, list(source.notes), source.damaged, source.n_secrets)
    if source.text:
        file.logs = _logs_in(Log(source.name, None, source.text, *scan(source.text)))
        if not file.logs:
            file.notes.append("skipped: not an HTCondor daemon log")
    return file


def _logs_in(whole: Log) -> list[Log]:
    if not len(whole):
        return []
    parts = [
        replace(
            whole, daemon=daemon, messages=whole.messages if len(rows) == len(whole) else whole.messages.select(rows)
        )
        for daemon, rows in split_by_daemon(whole)
    ]
    return [log for log in parts if log.daemon or log.n_recognised]
