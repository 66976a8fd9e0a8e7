"""The entry point: finds the files behind the inputs, opens each in turn, and hands it on to be unpacked."""

import io
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

from condorlog.basics.errors import InputError
from condorlog.read.folders import Entry, list_path, unreadable
from condorlog.read.limits import LimitError, Meter
from condorlog.read.skips import reason_to_skip_name
from condorlog.read.source import Source, valid_unicode
from condorlog.read.stream import CHUNK, ByteStream
from condorlog.read.unpack import unpack

Input = str | os.PathLike[str] | IO[bytes] | IO[str] | Entry


def list_inputs(inputs: Sequence[Input]) -> list[Entry]:
    """The files behind paths, "-" and open files. A missing path or an empty folder raises InputError."""
    return [entry for given in inputs for entry in _list_input(given)]


def read_sources(entries: list[Entry], meter: Meter) -> Iterator[Source]:
    """A source for each file, and for each member of an archive. All trouble becomes a note on a source."""
    for entry in entries:
        meter.start_file(entry.size)
        yield from _read_entry(entry, meter)
        meter.finish_file()


def _list_input(given: Input) -> list[Entry]:
    if isinstance(given, Entry):
        return [given]
    if given == "-":
        if sys.stdin is None:
            raise InputError("Standard input is closed, so - cannot be read.")
        # The bytes beneath, since the locale's encoding says nothing about a log's or an archive's.
        return [_open_entry(getattr(sys.stdin, "buffer", sys.stdin), "stdin")]
    if isinstance(given, str | os.PathLike):
        return list_path(os.fspath(given))
    name = getattr(given, "name", None)
    name = name if isinstance(name, str) and name else "stream"
    return [_open_entry(given, "stdin" if name == "<stdin>" else name)]


def _open_entry(file: IO[Any], name: str) -> Entry:
    if getattr(file, "closed", False):
        raise InputError(valid_unicode(f"{name} is closed, so it cannot be read."))
    if isinstance(file, io.TextIOWrapper) and file.encoding.lower() in ("utf-8", "utf8"):
        with suppress(OSError):
            file.reconfigure(errors=file.errors)  # changes nothing, but fails if the decoder has read ahead
            file = file.buffer  # so that bad bytes and archives do not meet that decoder
    return Entry(Source(name, modified=_modified(file)), file, _size_left(file))


def _modified(file: IO[Any]) -> float | None:
    with suppress(OSError, AttributeError):
        if stat.S_ISREG((status := os.fstat(file.fileno())).st_mode):
            return status.st_mtime
    return None


def _size_left(file: IO[Any]) -> int:
    """Zero unless it is cheap to find: a pipe cannot seek, and a gzip.open() would unpack everything."""
    if not isinstance(getattr(file, "raw", file), io.FileIO | io.BytesIO):
        return 0
    with suppress(OSError, ValueError):
        start, end = file.tell(), file.seek(0, os.SEEK_END)
        file.seek(start)
        return max(0, end - start)
    return 0


def _read_entry(entry: Entry, meter: Meter) -> Iterator[Source]:
    source = replace(entry.source, notes=[*entry.source.notes])  # a copy, or the entry would keep the text alive
    origin = entry.origin
    if origin is None:
        yield source
    elif reason := reason_to_skip_name(source.name):
        yield source.note(reason)
    elif not isinstance(origin, str):
        yield from _read_file(source, origin, meter)
    elif os.path.islink(origin) and (reason := reason_to_skip_name(os.path.realpath(origin))):
        yield source.note(reason)
    else:
        try:
            file = open(origin, "rb", buffering=0)  # noqa: SIM115 (only a failure to open is to be caught)
        except OSError as error:
            yield unreadable(source, error)
            return
        with file:
            if entry.inode not in (0, os.fstat(file.fileno()).st_ino):
                source.note("was rotated while the logs were read, so its earlier lines may be missing", damaged=True)
            yield from _read_file(source, file, meter)


def _read_file(source: Source, file: IO[Any], meter: Meter) -> Iterator[Source]:
    size = _size_left(file)  # a live log may have grown or been rotated since it was listed
    start, text_size = meter.packed, 0
    stream = ByteStream(_chunks(source, file, size, meter))
    try:
        for found in unpack(source, stream, meter, seekable=file if size else None):
            text_size += len(found.text)
            yield found
            if found is not source:  # many members, each within the limit, can pass it together
                meter.check(text_size, meter.packed - start)
    except LimitError as refusal:
        yield source.note(f"rest {refusal}", damaged=True)


def _chunks(source: Source, file: IO[Any], size: int, meter: Meter) -> Iterator[bytes]:
    """Reads to the end, but does not chase a file that a daemon keeps writing to."""
    done = 0
    while chunk := file.read(CHUNK):
        chunk = chunk.encode(errors="replace") if isinstance(chunk, str) else chunk
        meter.count_packed(len(chunk))
        done += len(chunk)
        yield chunk
        if 0 < size < done:
            source.note("grew while being read; its newest lines may be left out")
            return
    if done < size:
        source.note(f"shrank while being read, from {size:,} bytes to {done:,}", damaged=True)
