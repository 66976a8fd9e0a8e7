"""What was read, by host and by file."""

import re
from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

from condorlog.basics.words import listed, signed
from condorlog.diagnose import Diagnosis
from condorlog.model.daemons import MAIN_LOGS
from condorlog.tables import rows
from condorlog.tables.selection import Selection


class Reading(NamedTuple):
    """One host's logs, or one file."""

    name: str
    daemons: str
    versions: str
    first: int | None
    last: int | None
    offset: str
    n_lines: int
    n_recognised: int
    note: str

    @property
    def share(self) -> str:
        """Rounded down, so that 100% means all."""
        return f"{100 * self.n_recognised // self.n_lines}%" if self.n_lines else ""


def hosts_and_files(diagnosis: Diagnosis) -> tuple[list[Reading], list[Reading]]:
    """Every file, whatever the filters: all of them bear on the verdicts."""
    files = sorted(rows.files(diagnosis, Selection()), key=lambda row: _naturally(row["file"]))
    by_host: defaultdict[str, list[rows.Row]] = defaultdict(list)
    for row in files:
        if row["n_lines"]:
            by_host[diagnosis.pool.full(row["host"]) or "unnamed host"].append(row)
    hosts = [_reading(host, by_host[host], "") for host in sorted(by_host, key=_naturally)]
    folder = _shared_folder([row["file"] for row in files])
    return hosts, [_reading(row["file"].removeprefix(folder), [row], row["note"] or "") for row in files]


def _shared_folder(names: list[str]) -> str:
    """It says nothing of the files, and may name the account of whoever made the report."""
    levels = zip(*(name.split("/")[:-1] for name in names), strict=False)
    return "".join(f"{level[0]}/" for level in takewhile(lambda level: len(set(level)) == 1, levels))


def _reading(name: str, files: list[rows.Row], note: str) -> Reading:
    def values(column: str) -> list[str]:
        return sorted({row[column] for row in files if row[column]})

    # A host is described by the logs that verdicts rest on, if it has any.
    main = [row for row in files if row["daemon"] in MAIN_LOGS] or files
    offset = main[0]["clock_offset"]
    n_lines = sum(row["n_lines"] for row in files)
    return Reading(
        name,
        ", ".join(sorted({row["daemon"] for row in main if row["daemon"]})),
        listed(values("version")),
        min((row["first_seen"] for row in main if row["first_seen"] is not None), default=None),
        max((row["last_seen"] for row in main if row["last_seen"] is not None), default=None),
        "" if not n_lines else "unknown" if offset is None else signed(offset) if offset else "none",
        n_lines,
        sum(row["n_recognised"] for row in files),
        note,
    )


def _naturally(name: str) -> str:
    """Sorts ep2 before ep10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)
