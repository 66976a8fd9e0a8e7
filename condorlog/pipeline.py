"""Runs the stages in order: read, events, align, correlate, diagnose."""

import gc
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import IO

from condorlog.align import align
from condorlog.correlate import correlate
from condorlog.diagnose import Diagnosis, diagnose
from condorlog.errors import InputError
from condorlog.events import File, parse_source
from condorlog.read import read_sources
from condorlog.times import SECOND

Input = str | os.PathLike[str] | IO[bytes] | IO[str]
Progress = Callable[[int, int], None]


def analyse(
    inputs: Sequence[Input],
    year: int | None = None,
    offsets: Mapping[str, str | timedelta] | None = None,
    limits: bool = True,
    progress: Progress | None = None,
) -> Diagnosis:
    if year is not None and not 1990 <= year <= 2090:
        raise InputError(f"{year} is not a year such as 2009.")
    given = {host: _microseconds(offset) for host, offset in (offsets or {}).items()}
    with _no_garbage_collection():
        files = [parse_source(source) for source in read_sources(inputs, limits=limits, progress=progress)]
        if not any(file.is_understood for file in files):
            raise InputError(_nothing_recognised(files))
        aligned = align(files, year, given)
        return diagnose(aligned, correlate(aligned))


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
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
