"""What `watch` remembers between two looks, and the file that keeps it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from condorlog.basics.errors import InputError

FORMAT = 1
SETTLING = 5
"""Seconds. A try that is read while its lines are still being written can seem to have another cause."""
_PATIENCE = 120  # seconds


class Told(msgspec.Struct):
    """A finding that has been reported."""

    row: dict[str, Any]
    """Its latest row of the findings table, as JSON."""
    last_seen: int | None
    has_failures: bool
    """It rests on failed attempts, and not on the state of a daemon or of idle jobs."""
    stops_jobs: bool
    """While it lasts, its culprit starts no job."""
    jobs: list[tuple[str | None, str]]
    """Some of the jobs that are stuck on it."""
    seen_at: float
    """When a look last found it, in seconds since 1970."""


class State(msgspec.Struct, kw_only=True):
    format: int
    files: str = ""
    """A digest of the files' names and sizes."""
    unsettled_at: float | None = None
    """When they were read, if some had only just been written to."""
    logs_end: int = 0
    read_until: dict[str, int] = {}
    """For each daemon's log, the stamp up to which its failures have been considered."""
    told: dict[str, Told] = {}
    """By the finding's key."""
    n_stuck: int = 0
    unreadable: list[str] = []


class _Versioned(msgspec.Struct):
    format: int


def files_of(path: Path) -> list[Path]:
    """The state's file, and those that are made beside it."""
    return [Path(f"{path}{suffix}") for suffix in ("", ".lock", ".part", ".damaged")]


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """A second run waits for the first, and so finds nothing new. The system frees the lock of one that is killed."""
    try:
        lock = FileLock(f"{path}.lock").acquire(_PATIENCE)
    except Timeout:
        raise InputError(f"Another condorlog watch has been using {path} for {_PATIENCE} seconds.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    with lock:
        yield


def load(path: Path) -> State:
    try:
        content = path.read_bytes()
        if (version := msgspec.json.decode(content, type=_Versioned).format) > FORMAT:
            raise InputError(f"{path} has format {version}, of a later condorlog. Upgrade, or name another file.")
        return msgspec.json.decode(content, type=State)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError):
        aside = path.replace(f"{path}.damaged")
        logging.getLogger("condorlog").warning(
            "%s is damaged, and was moved to %s. Open findings are reported again.", path, aside
        )
    return State(format=FORMAT)


def save(state: State, path: Path) -> None:
    """Call it under the lock, which makes one fixed name safe for the draft."""
    draft = Path(f"{path}.part")
    try:
        draft.touch(0o600)
        draft.write_bytes(msgspec.json.encode(state))
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
