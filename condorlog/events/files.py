"""Turns one input file into its daemon logs, condor_q analyses, job events and ClassAds."""

from collections.abc import Sized
from dataclasses import dataclass, field, replace

import numpy as np

from condorlog.basics.times import from_datetime
from condorlog.basics.words import counted
from condorlog.events.daemons import split_by_daemon, split_by_writer
from condorlog.events.job_events import event_log
from condorlog.events.labels import path_of
from condorlog.events.log import Log
from condorlog.events.printouts import Ad, name_for, printouts_in, why_unread
from condorlog.events.scan import Scan, scan
from condorlog.model.manifest import Manifest
from condorlog.read import Source
from condorlog.read.pages import Text
from condorlog.read.paste import Paste
from condorlog_parsers.ads.attributes import is_cut_short
from condorlog_parsers.analyze import Analysis
from condorlog_parsers.job_events import JobEvent, count_entries, parse_job_events


@dataclass(eq=False)
class File:
    name: str
    modified: float | None
    notes: list[str]
    damaged: bool
    n_secrets: int
    label: str = ""
    """A file whose lines have labels gives one of these for each."""
    logs: list[Log] = field(default_factory=list)
    analyses: list[Analysis] = field(default_factory=list)
    job_events: list[JobEvent] = field(default_factory=list)
    event_logs: list[Log] = field(default_factory=list)
    """The job events as one log, until alignment splits it by schedd."""
    ads: list[Ad] = field(default_factory=list)
    manifest: Manifest | None = None
    history: Text | None = field(default=None, repr=False)
    """Set for a history file, and empty once `read_histories` has taken its ads."""
    prose: list[str] = field(default_factory=list, repr=False)
    """The lines that the analyses, job events and ads were read from, kept for quoting."""

    @property
    def path(self) -> str:
        return path_of(self.name, self.label)

    @property
    def is_understood(self) -> bool:
        return bool(self.analyses or self.job_events or self.ads) or any(log.n_recognised for log in self.logs)

    @property
    def other_content(self) -> list[str]:
        kinds: dict[str, Sized] = {"condor_q analysis": self.analyses, "job event log": self.job_events}
        kinds[name_for(self.ads, self.history is not None)] = self.ads
        return [f"read as {kind}" for kind, found in kinds.items() if found]

    @property
    def year_hint(self) -> int | None:
        """A full date that stands in the file, outside its logs."""
        dates = [date for analysis in self.analyses for date in (analysis.last_match, analysis.last_failure) if date]
        dates += [event.time for event in self.job_events[-1:] if event.time and event.has_year]
        return from_datetime(max(dates)) if dates else None


def parse_source(source: Source, scanned: Scan | None = None) -> File:
    """`scanned` is given if workers have already scanned the source's text."""
    file = File(source.name, source.modified, list(source.notes), source.damaged, source.n_secrets, source.label)
    file.manifest, file.history = source.manifest, source.history
    if source.paste:
        _take_paste(file, source.paste)
    elif source.text or scanned:
        scanned = scanned or scan(source.text)
        file.n_secrets += scanned.n_secrets
        whole = replace(_whole(file, scanned), is_excerpt=source.is_excerpt, given_lines=source.given_lines)
        file.logs = _logs_in(whole)
    if (source.paste or scanned) and not (file.logs or file.is_understood):
        why = source.paste and why_unread(source.paste.prose)
        file.notes.append(f"skipped: {why or 'not an HTCondor daemon log'}")
    return file


def _take_paste(file: File, paste: Paste) -> None:
    for excerpt in paste.excerpts:
        whole = _whole(file, scan(Text.of(excerpt.text)))
        whole.is_excerpt, whole.label, whole.given_lines = True, excerpt.label, np.array(excerpt.lines, np.int64)
        file.logs += _logs_in(whole)
    _take_job_events(file, paste.prose)
    file.analyses, file.ads = printouts_in(paste.prose)
    file.ads = [ad for ad in file.ads if not _repeats_an_entry(ad, file.job_events)]
    if file.ads and is_cut_short(paste.prose):
        file.notes.append("its last ad is cut short")
        file.damaged = True
    if file.analyses or file.job_events or file.ads:
        file.prose = paste.prose.split("\n")


def _take_job_events(file: File, text: str) -> None:
    file.job_events = list(parse_job_events(text))
    file.event_logs = [event_log(file.name, file.job_events)] if file.job_events else []
    if (n_unread := count_entries(text) - len(file.job_events)) > 0:
        file.notes.append(f"{counted(n_unread, 'job event')} left out: cut short, or with no valid date and time")
        file.damaged = True


def _repeats_an_entry(ad: Ad, entries: list[JobEvent]) -> bool:
    """The reason in an entry that lacks its closing dots also reads as a reason by itself."""
    if not entries or "ClusterId" in ad or (stated := ad.get("HoldReason") or ad.get("RemoveReason")) is None:
        return False
    opening = " ".join(stated.value.strip('"').split())[:40]
    return any(opening in f"{entry.headline} {entry.reason}" for entry in entries)


def _whole(file: File, scanned: Scan) -> Log:
    text, messages = Text(scanned.pages), scanned.messages
    return Log(file.name, None, text, messages, scanned.shapes, messages.starts, source=file.label)


def _logs_in(whole: Log) -> list[Log]:
    logs = [
        replace(part, daemon=daemon, messages=part.messages if len(rows) == len(part) else part.messages.select(rows))
        for part in split_by_writer(whole)
        if len(part)
        for daemon, rows in split_by_daemon(part)
    ]
    return [log for log in logs if log.daemon or log.n_recognised]
