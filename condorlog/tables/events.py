"""The `events` table, and the typed fields of one kind. Both are cut from the text column by column."""

from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from condorlog.align import Names, Stream
from condorlog.basics.columns import Integers
from condorlog.basics.errors import InputError
from condorlog.correlate.order import places_in_time
from condorlog.diagnose import Diagnosis
from condorlog.diagnose.ordinary import Verdicts
from condorlog.events import Log
from condorlog.model.daemons import JOB_EVENTS
from condorlog.model.identifiers import job_id
from condorlog.model.schema import TABLES
from condorlog.tables.frames import frame, without_times
from condorlog.tables.selection import Selection, is_host
from condorlog_parsers.catalog import RULES
from condorlog_parsers.job_events import KINDS as ENTRY_KINDS

_TEXT = pa.large_string()


def event_table(diagnosis: Diagnosis, selection: Selection) -> pd.DataFrame:
    aligned = diagnosis.pool.aligned
    pieces = [
        _columns(aligned.names, stream, log, np.arange(len(log)))
        for stream in aligned.all_streams
        for log in stream.logs
    ]
    events = _in_order(diagnosis, pieces)
    return _select(events, diagnosis, selection).reset_index(drop=True) if selection else events


def own_fields(kind: str) -> dict[str, type]:
    fields = {name: type_ for rule in RULES if rule.kind == kind for name, type_ in rule.field_types.items()}
    return {name: type_ for name, type_ in fields.items() if name not in TABLES["events"].columns}


def field_table(diagnosis: Diagnosis, kind: str) -> pd.DataFrame:
    if kind not in (kinds := {rule.kind for rule in RULES} | ENTRY_KINDS):
        near = get_close_matches(kind, kinds, 3)
        raise InputError(f"{kind!r} is not a kind of message{'; the nearest are ' + ', '.join(near) if near else ''}.")
    aligned, types = diagnosis.pool.aligned, own_fields(kind)
    pieces = []
    for stream in aligned.all_streams:
        for log in stream.logs:
            if len(rows := log.rows({kind})):
                pieces.append(
                    _columns(aligned.names, stream, log, rows) | {name: log.column(name, rows) for name in types}
                )
    events = _in_order(diagnosis, pieces)
    for name, type_ in types.items():
        column = events[name] if name in events else pd.Series([], dtype="str")
        events[name] = column if type_ is str else column.astype("Int64" if type_ is int else "float64")
    return events


def _in_order(diagnosis: Diagnosis, pieces: list[dict[str, pa.Array]]) -> pd.DataFrame:
    if not pieces:
        return frame("events", [])
    table = pa.concat_tables(map(pa.table, pieces))
    ids, pool = table["event_id"].to_numpy(), diagnosis.pool
    attempts = chain(pool.correlated.attempts, (one.attempt for one in Verdicts([], pool.verdicts.rows, pool.ordinary)))
    order = np.lexsort([ids, places_in_time(pool.aligned.logs, attempts)[ids]])
    events: pd.DataFrame = table.take(order).to_pandas()
    return without_times(events) if pool.is_undated else events


def _columns(names: Names, stream: Stream, log: Log, rows: Integers) -> dict[str, pa.Array]:
    def constant(value: str | None) -> pa.Array:
        return pa.repeat(pa.scalar(value, _TEXT), len(rows))

    def mapped(name: str, convert: Callable[[str], str | None]) -> pa.Array:
        if not any(name in shape.fields for shape in log.shapes):
            return constant(None)
        encoded = log.column(name, rows).dictionary_encode()
        return pa.array(map(convert, encoded.dictionary.to_pylist()), _TEXT).take(encoded.indices)

    if log.daemon in ("startd", "starter"):
        machine = constant(stream.name)
        slot = pc.coalesce(
            mapped("slot", lambda prefix: names.slot(prefix, stream.name)),
            constant(names.slot(stream.slot, stream.name)),
        )
    else:
        machine = pc.coalesce(mapped("slot", lambda slot: names.machine(slot, None)), mapped("startd_addr", names.host))
        slot = mapped("slot", str)
    return {
        "event_id": pa.array(rows + log.first_id),
        "time": pa.array(log.times_at(rows), pa.timestamp("us")),
        "logged_time": pa.array(log.messages.logged[rows], pa.timestamp("us")),
        "host": constant(log.host),
        "daemon": constant(log.daemon),
        "kind": pa.array([shape.kind for shape in log.shapes], _TEXT).take(log.messages.shape_ids[rows]),
        "schedd": constant(stream.name)
        if log.daemon in ("schedd", "shadow", JOB_EVENTS)
        else mapped("schedd_addr", names.schedd),
        "job_id": mapped("job_id", job_id),
        "machine": machine,
        "slot": slot,
        "claim_id": mapped("claim_id", str),
        "message": log.message_column(rows),
        "file": constant(log.file),
        "line": pa.array(log.lines_of(rows)),
    }


def _select(events: pd.DataFrame, diagnosis: Diagnosis, selection: Selection) -> pd.DataFrame:
    """The lines that name what was asked for, and those that the correlator tied to it."""
    keep = pd.Series(True, events.index)
    if selection.since is not None:
        keep &= events["time"] >= np.datetime64(selection.since, "us")
    if selection.until is not None:
        keep &= events["time"] <= np.datetime64(selection.until, "us")
    subject = replace(selection, since=None, until=None)
    if not subject:
        return events[keep]

    def where(column: str, test: Callable[[str], bool]) -> "pd.Series[bool]":
        return events[column].isin([value for value in events[column].dropna().unique() if test(value)])

    named = pd.Series(subject.user is None and subject.cause is None, events.index)
    if subject.job:
        named &= where("job_id", subject.is_job)
    for column, wanted in (("schedd", subject.schedd), ("machine", subject.machine)):
        if wanted:
            named &= where(column, partial(is_host, wanted)) | where("host", partial(is_host, wanted))
    selected = subject.apply(diagnosis)
    linked = [
        one for verdict in selected.verdicts for account in verdict.attempt.accounts.values() for one in account.ids
    ]
    linked += [
        quote.event.id
        for finding in selected.findings
        if not finding.attempt_ids
        for quote in finding.quotes
        if quote.event
    ]
    return events[keep & (named | events["event_id"].isin(linked))]
