"""Syslog and the journal mix the lines of many hosts and programs. This takes them apart again."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from condorlog.events.log import Log
from condorlog_parsers.patterns import SYSLOG_PROGRAM


def split_by_writer(log: Log) -> list[Log]:
    """One log for each host and HTCondor program. Other programs' lines are left out."""
    if not any("syslog_tag" in shape.fields for shape in log.shapes):
        return [log]
    rows = np.arange(len(log))
    columns = (column.to_pylist() for column in log.columns(("syslog_host", "syslog_tag", "pid"), rows))
    writers: defaultdict[tuple[str | None, str, str | None], list[int]] = defaultdict(list)
    for row, (host, program, pid) in enumerate(zip(*columns, strict=True)):
        if found := SYSLOG_PROGRAM.fullmatch(program or "condor"):
            # Under one tag for all daemons, as systemd gives them, only the pid tells them apart.
            writers[host, (found[1] or "").lower(), None if found[1] else pid].append(row)
    return [
        replace(log, messages=log.messages.select(np.array(own)), host=host, daemon=daemon or None)
        for (host, daemon, _), own in writers.items()
    ]
