"""Runs the stages in order: read, events, align, correlate, diagnose."""

import gc
import logging
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from condorlog.align import align
from condorlog.basics.errors import InputError
from condorlog.basics.times import SECOND
from condorlog.correlate import correlate
from condorlog.diagnose import Diagnosis, diagnose
from condorlog.events import File
from condorlog.events.history import read_histories
from condorlog.events.parts import drop_undated, without_other_programs
from condorlog.execution.cache import Cache, can_be_cached, is_cache_file
from condorlog.execution.following import follow_streams
from condorlog.execution.parsing import parse_entries
from condorlog.execution.workers import count_for, release_memory, started
from condorlog.read import Entry, Input, Meter, list_inputs

if TYPE_CHECKING:
    from distributed import Client

Progress = Callable[[int, int], None]


def analyse(
    inputs: Sequence[Input],
    year: int | None = None,
    offsets: Mapping[str, str | timedelta] | None = None,
    limits: bool = True,
    progress: Progress | None = None,
    *,
    workers: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    client: "Client | None" = None,
) -> Diagnosis:
    if year is not None and not 1990 <= year <= 2090:
        raise InputError(f"{year} is not a year such as 2009.")
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers must be 1 or more, not {workers}.")
    given = {host: _microseconds(offset) for host, offset in (offsets or {}).items()}
    entries = [entry for entry in list_inputs(inputs) if not is_cache_file(entry)]
    meter = Meter(sum(entry.size for entry in entries), limits=limits, progress=progress)
    with no_garbage_collection():
        if cache is None or not can_be_cached(entries):
            return _run_stages(entries, meter, year, given, workers, client)
        with _stage("look in the cache"):
            kept = Cache(Path(cache), [list(map(str, inputs)), year, sorted(given.items()), limits], entries)
            diagnosis = kept.load()
        if diagnosis is None:
            diagnosis = _run_stages(entries, meter, year, given, workers, client)
            with _stage("write the cache"):
                kept.store(diagnosis)
        return diagnosis


def _run_stages(
    entries: list[Entry],
    meter: Meter,
    year: int | None,
    offsets: Mapping[str, int],
    n_workers: int | None,
    client: "Client | None",
) -> Diagnosis:
    with started(n_workers or count_for(sum(map(_likely_size, entries)))) as workers:
        with _stage("read and parse"):
            files = without_other_programs(parse_entries(entries, meter, workers, client))
        drop_undated(files)
        read_histories(files)
        if not any(file.is_understood for file in files):
            raise InputError(_nothing_recognised(files))
        with _stage("align"):
            aligned = align(files, year, offsets)
        with _stage("follow each daemon"):
            followed = follow_streams(aligned, workers)
    with _stage("join the daemons"):
        correlated = correlate(aligned, followed)
        del followed
    with _stage("diagnose"):
        return diagnose(aligned, correlated)


def _likely_size(entry: Entry) -> int:
    """A guess from the name will do, since it only decides how many workers start."""
    return entry.size * (25 if entry.source.name.endswith(("gz", "xz", "bz2", "zst", "zip")) else 1)


@contextmanager
def _stage(name: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    release_memory()
    logging.getLogger("condorlog").debug("%s took %.2f s", name, time.perf_counter() - began)


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """The stages make millions of objects that all stay alive, and the collector would walk them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _microseconds(offset: str | timedelta) -> int:
    if isinstance(offset, timedelta):
        return offset // timedelta(microseconds=1)
    found = re.fullmatch(r"([-+]?)(\d{1,3}):([0-5]\d)(?::([0-5]\d))?", offset, re.ASCII)
    if found is None:
        raise InputError(f"{offset!r} is not an offset such as +09:00 or -00:01:37.")
    hours, minutes, seconds = (int(part or 0) for part in found.groups()[1:])
    return (-1 if found[1] == "-" else 1) * ((hours * 60 + minutes) * 60 + seconds) * SECOND


def _nothing_recognised(files: list[File]) -> str:
    telling = next((file for file in files if file.damaged), files[0] if len(files) == 1 else None)
    if telling is None:
        return f"None of the {len(files):,} files is an HTCondor daemon log."
    why = "; ".join(note.removeprefix("skipped: ") for note in telling.notes if "no line end" not in note)
    return f"Nothing was recognised in {telling.name}: {why or 'no message in it is one of HTCondor'}."
