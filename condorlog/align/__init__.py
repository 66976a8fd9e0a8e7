"""The steps that need all files at once: years, host names, rotations, duplicates and clock offsets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from condorlog.align.clocks import Clock, set_clocks
from condorlog.align.event_logs import event_streams
from condorlog.align.hosts import name_hosts
from condorlog.align.names import Names, mentions_in
from condorlog.align.observations import observed_lines
from condorlog.align.streams import Stream, drop_copies, make_streams
from condorlog.align.years import infer_years
from condorlog.basics.columns import Integers
from condorlog.events import File, Log
from condorlog.model.daemons import MAIN_LOGS
from condorlog.model.identifiers import short_host, short_names

__all__ = ["Aligned", "Names", "Stream", "align", "prepare", "share_repeats"]

_LOOPBACK = re.compile(r"127(?:\.\d+){3}|::1")


@dataclass
class Aligned:
    files: list[File]
    streams: list[Stream]
    names: Names
    clocks: list[Clock]
    year_note: str | None
    event_streams: list[Stream]
    """Each schedd's job events."""
    short_names: dict[str, str]

    def short(self, host: str) -> str:
        """The name to show for a host."""
        return self.short_names.get(host) or short_host(host)

    def times_of(self, event_ids: Integers) -> Integers:
        logs, order, times = self.logs, np.argsort(event_ids), np.empty(len(event_ids), np.int64)
        parts = np.split(order, event_ids[order].searchsorted([log.first_id for log in logs[1:]]))
        for log, own in zip(logs, parts, strict=False):
            times[own] = log.times_at(event_ids[own] - log.first_id)
        return times

    @property
    def all_streams(self) -> list[Stream]:
        return self.streams + self.event_streams

    @property
    def logs(self) -> list[Log]:
        """In the order of their event IDs."""
        return [log for stream in self.all_streams for log in stream.logs]


def align(files: list[File], year: int | None, offsets: Mapping[str, int]) -> Aligned:
    files = sorted(files, key=lambda file: file.name)  # so that the order of the inputs decides nothing
    drop_copies(files)
    year_note = infer_years(files, year)
    logs = [log for file in files for log in file.logs]
    names = Names(files)
    manifests = [file.manifest for file in files if file.manifest]
    name_hosts(logs, names, {names.full(host) for manifest in manifests for host in manifest.hosts})
    streams = make_streams(logs, names)
    recorded = {host: clock for manifest in manifests for host, clock in manifest.clocks.items()}
    clocks = set_clocks(streams, names, offsets, recorded)
    shown = short_names(names.machines | names.schedds | {log.host for log in logs if log.host})
    shown |= {host: "localhost" for host in shown if _LOOPBACK.fullmatch(host)}
    aligned = Aligned(files, streams, names, clocks, year_note, event_streams(files, names, clocks), shown)
    next_id = 0
    for log in aligned.logs:
        log.first_id, next_id = next_id, next_id + len(log)
        log.short_host = log.host and aligned.short(log.host)
    for log in logs:
        log.cached.clear()
    return aligned


def prepare(file: File) -> File:
    """Caches the part of `align` that needs only one file, so that a worker can do it."""
    for log in file.logs:
        mentions_in(log)
        if log.daemon in MAIN_LOGS:
            observed_lines(log)
    return file


def share_repeats(log: Log, known: dict[Any, Any]) -> None:
    """Each of a thousand rotations names the same slots. Keeps one copy, in `known`, of what `prepare` found twice."""
    found: list[list[Any]] = [mentions_in(log).slots]
    found += [observed_lines(log).forms] if log.daemon in MAIN_LOGS else []
    for own in found:
        own[:] = map(known.setdefault, own, own)
