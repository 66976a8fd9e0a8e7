"""Puts job event logs together: one stream for each schedd, on that schedd's clock, with every entry once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from condorlog.align.clocks import Clock
from condorlog.align.names import Names
from condorlog.align.streams import Stream
from condorlog.basics.times import HOUR, MINUTE, SECOND
from condorlog.basics.words import signed
from condorlog.events import File, Log
from condorlog.events.labels import host_in
from condorlog.model.daemons import JOB_EVENTS
from condorlog.model.identifiers import job_id, sole

_STARTS = {"shadow_started", "claim_reused", "run_accepted", "remote_job", "job_launching"}
_ZONE_STEP, _ABOUT = 15 * MINUTE, 10 * SECOND


def event_streams(files: list[File], names: Names, clocks: list[Clock]) -> list[Stream]:
    """A job's own log, its DAG's and the EVENT_LOG can all hold the same entry. It counts in the longest."""
    logs: defaultdict[str | None, list[Log]] = defaultdict(list)
    seen = Counter[Hashable]()
    hosts = {host_in(file.label) for file in files if file.event_logs} - {None}
    for file in sorted((file for file in files if file.event_logs), key=lambda file: -len(file.job_events)):
        [whole] = file.event_logs
        schedds = list(_schedds(file, names, names.host(host_in(file.label)) if len(hosts) > 1 else None))
        is_new = np.fromiter(_are_new(file, schedds, seen), bool)
        if not is_new.all():
            file.notes.append(f"{(~is_new).sum():,} of its entries stand elsewhere too, and count once")
        file.event_logs = []
        for schedd in dict.fromkeys(schedds):
            if (rows := is_new & (np.array(schedds, object) == schedd)).any():
                log = replace(whole, host=schedd, messages=whole.messages.select(rows))
                _set_clock(file, log, clocks)
                file.event_logs.append(log)
                logs[schedd].append(log)
    return [
        Stream(JOB_EVENTS, schedd, schedd or "", None, sorted(own, key=lambda log: log.span), schedd)
        for schedd, own in logs.items()
    ]


def _schedds(file: File, names: Names, labelled: str | None) -> Iterator[str | None]:
    """For each entry. Only a submit event names one, and a user's log can have the jobs of several.

    Failing that, the logs of several hosts in one file are told apart by their labels.
    """
    named = {names.schedd(entry.address) for entry in file.job_events if entry.kind == "submitted"} - {None}
    usual, of_job = sole(named or ({labelled} if labelled else set(names.schedds))), dict[str, str | None]()
    for entry in file.job_events:
        if entry.kind == "submitted" and entry.address:
            of_job[entry.job_id] = names.schedd(entry.address)
        yield None if names.has_nameless_schedd and len(named) < 2 else of_job.get(entry.job_id, usual)


def _are_new(file: File, schedds: list[str | None], seen: Counter[Hashable]) -> Iterator[bool]:
    """Within a file, equal entries are different events, unless the job's time steps back: a reply quotes them."""
    own, latest, is_quoted = Counter[Hashable](), dict[str, int](), False
    seconds = (file.event_logs[0].messages.logged // SECOND).tolist()
    for entry, schedd, second in zip(file.job_events, schedds, seconds, strict=True):
        key = schedd, entry.job_id, entry.code, entry.kind, second
        is_quoted = key in own and (is_quoted or second < latest[entry.job_id])
        latest[entry.job_id] = max(second, latest.get(entry.job_id, 0))
        own[key] += not is_quoted
        yield not is_quoted and own[key] > seen[key]
    seen |= own


def _set_clock(file: File, log: Log, clocks: list[Clock]) -> None:
    submit_side = (one for one in clocks if any(stream.daemon in ("schedd", "shadow") for stream in one.streams))
    clock = next((one for one in submit_side if log.host in (one.host, None) or one.host is None), None)
    if clock and not file.job_events[-1].is_utc and not clock.logs[0].has_epoch_stamps:
        replace(clock, logs=[log]).apply(clock.offset or 0)
    elif offset := _zone_offset(log, [other for one in clocks for other in one.logs]):
        log.shift = log.clock_offset = offset
        file.notes.append(f"its stamps were corrected for an offset of {signed(offset)}")


def _zone_offset(log: Log, others: list[Log]) -> int | None:
    """The one difference of time zones by which every start of its jobs that the daemons log is one of its own."""
    ours: defaultdict[str | None, list[int]] = defaultdict(list)
    for event in log.events({"input_queued", "input_started", "executing", "fatal_error"}) if others else ():
        ours[event.get("job_id")].append(event.time)
    offsets: set[int] | None = None
    for start in (event for other in others for event in other.events(_STARTS)):
        if (job := job_id(start.get("job_id"))) and job in ours:
            leads = (time - start.time + _ABOUT for time in ours[job])
            fitting = {lead - lead % _ZONE_STEP for lead in leads if lead % _ZONE_STEP <= 2 * _ABOUT}
            if 0 in fitting:
                return None
            offsets = fitting if offsets is None else offsets & fitting
    return offsets.pop() if offsets and len(offsets) == 1 and abs(min(offsets)) <= 14 * HOUR else None
