"""Keeps a whole diagnosis on disk, for the next question about the same logs."""

import logging
import os
import re
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from hashlib import file_digest
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import numpy as np
from xxhash import xxh3_128

import condorlog_parsers
from condorlog import __version__
from condorlog.basics.errors import InputError
from condorlog.diagnose import Diagnosis
from condorlog.execution.cache.pickling import dump, load
from condorlog.read import Entry
from condorlog.read.skips import reason_to_skip_name

_DIGEST_SIZE = 16
_ANY_DATES = bytes(_DIGEST_SIZE)
_SUFFIX = ".condorlog"
_OWN_NAME = re.compile(rf"(?:^|/)(?:[0-9a-f]{{{2 * _DIGEST_SIZE}}}|\.\w+)\{_SUFFIX}$")  # finished, or a draft


class Cache:
    """One file for each set of paths and options: a checksum, the keys of contents and dates, and the diagnosis."""

    def __init__(self, folder: Path, asked: object, entries: list[Entry]) -> None:
        """`asked` is everything besides the files that affects the result: paths and options."""
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"The cache folder {folder} cannot be made: {error.strerror}.") from None
        self._path = folder / f"{_digest([os.getcwd(), asked]).hex()}{_SUFFIX}"
        self._entries, self._stamps = entries, list(map(_stamp, entries))
        with ThreadPoolExecutor() as threads:
            contents = list(threads.map(_content, entries))
        self._key = _digest([_product(), [(entry.source.name, entry.source.notes) for entry in entries], contents])
        self._dates = _digest(entry.source.modified for entry in entries)

    def load(self) -> Diagnosis | None:
        """None if it is missing, stale or damaged."""
        with suppress(Exception), self._path.open("rb") as file:  # unpickling can raise anything
            checksum, key, dates = (file.read(_DIGEST_SIZE) for _ in range(3))
            if key == self._key and dates in (_ANY_DATES, self._dates) and _hashed(file) == checksum:
                file.seek(3 * _DIGEST_SIZE)
                return load(file)
        return None

    def store(self, diagnosis: Diagnosis) -> None:
        if list(map(_stamp, self._entries)) != self._stamps:  # a file changed while it was read
            return
        aligned = diagnosis.pool.aligned
        if aligned.year_note and not all(file.modified for file in aligned.files if file.logs or file.event_logs):
            return  # the year may rest on today's date
        try:
            self._write(self._key + (self._dates if aligned.year_note else _ANY_DATES), diagnosis)
        except OSError as error:
            logging.getLogger("condorlog").warning(
                "The cache in %s was not written: %s.", self._path.parent, error.strerror
            )

    def _write(self, keys: bytes, diagnosis: Diagnosis) -> None:
        descriptor, draft = tempfile.mkstemp(_SUFFIX, ".", self._path.parent)
        try:
            with open(descriptor, "w+b") as file:
                file.write(bytes(_DIGEST_SIZE) + keys)
                dump(diagnosis, file)
                file.seek(3 * _DIGEST_SIZE)
                checksum = _hashed(file)
                file.seek(0)
                file.write(checksum)
            os.replace(draft, self._path)
        finally:
            Path(draft).unlink(missing_ok=True)


def can_be_cached(entries: list[Entry]) -> bool:
    """A pipe or an open file can be read only once, so its content cannot be checked."""
    return all(entry.origin is None or entry.is_on_disk for entry in entries)


def is_cache_file(entry: Entry) -> bool:
    """The cache folder may be inside the input, and its files are no logs."""
    return entry.source.name.endswith(_SUFFIX) and _OWN_NAME.search(entry.source.name) is not None


def _hashed(file: Any) -> bytes:
    return bytes(file_digest(file, cast(Any, xxh3_128)).digest())


def _digest(parts: Iterable[object]) -> bytes:
    return xxh3_128(ascii(list(parts)).encode()).digest()


def _content(entry: Entry) -> bytes | int | None:
    if entry.origin is None or reason_to_skip_name(entry.source.name):
        return None
    try:
        with open(str(entry.origin), "rb", buffering=0) as file:
            return _hashed(file)
    except OSError as error:
        return error.errno


def _stamp(entry: Entry) -> tuple[int, ...] | None:
    """Shows whether a file has changed. It includes ctime, since a copy can keep the old mtime."""
    with suppress(OSError):
        status = os.stat(str(entry.origin))
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def _product() -> list[object]:
    """Identifies this build. It hashes the source, which changes between releases while the version does not."""
    roots = Path(__file__).parents[2], Path(condorlog_parsers.__file__).parent
    source = [xxh3_128(path.read_bytes()).digest() for root in roots for path in sorted(root.rglob("*.py"))]
    return [__version__, source, sys.version, np.__version__, find_spec("classad2") is not None]
