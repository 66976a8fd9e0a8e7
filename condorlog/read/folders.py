"""Lists the files under a path without opening any."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from condorlog.basics.errors import InputError
from condorlog.read.source import Source, valid_unicode


class Entry(NamedTuple):
    source: Source
    origin: str | IO[Any] | None = None
    """The path or open file to read, or None if the source already says why not."""
    size: int = 0
    """Zero if unknown, as for a pipe."""
    inode: int = 0

    @property
    def is_on_disk(self) -> bool:
        """Whether it is a regular file, which can be read twice and by another process."""
        is_regular = isinstance(self.origin, str) and self.source.modified is not None
        return is_regular and not str(self.origin).startswith(("/dev/fd/", "/dev/stdin", "/proc/self/"))

    def located(self) -> "Entry":
        """With an absolute path, for a worker that has another working directory."""
        return self._replace(origin=os.path.join(os.getcwd(), self.origin)) if isinstance(self.origin, str) else self


def list_path(path: str) -> list[Entry]:
    try:
        status = os.stat(path)
    except PermissionError as error:
        return [Entry(unreadable(Source(_name(path)), error))]
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(valid_unicode(f"{path or 'An empty path'} does not exist.")) from None
    except OSError as error:
        raise InputError(valid_unicode(f"{path} cannot be opened: {error.strerror}.")) from None
    if not stat.S_ISDIR(status.st_mode):
        # A FIFO that is named directly is meant to be read: that is what <(ssh ep1 cat StartLog) gives.
        return [_file(path, status) if stat.S_ISREG(status.st_mode) else Entry(Source(_name(path)), path)]
    if entries := list(_walk(path)):
        return entries
    raise InputError(valid_unicode(f"The folder {path} holds no files."))


def unreadable(source: Source, error: OSError) -> Source:
    if isinstance(error, FileNotFoundError):
        return source.note("vanished before it could be read, perhaps by log rotation", damaged=True)
    advice = "; run with sudo, or ask its owner for read access" if isinstance(error, PermissionError) else ""
    return source.note(f"cannot be read: {error.strerror}{advice}", damaged=True)


def _walk(top: str) -> Iterator[Entry]:
    """Goes depth first in name order. Links are followed, but never to a folder that is read anyway."""
    roots = [Path(os.path.realpath(top))]
    pending = [top]
    while pending:
        path = pending.pop()
        try:
            status = os.stat(path)
            if stat.S_ISREG(status.st_mode):
                yield _file(path, status)
            elif not stat.S_ISDIR(status.st_mode):
                yield _skipped(path, "a FIFO, socket or device")
            elif path != top and os.path.islink(path) and not _add_root(Path(os.path.realpath(path)), roots):
                yield _skipped(path, "a link that loops, or leads to a folder that is read anyway")
            else:
                pending += (os.path.join(path, name) for name in sorted(os.listdir(path), reverse=True))
        except OSError as error:
            if os.path.islink(path) and not isinstance(error, PermissionError):
                yield _skipped(path, "a broken link")
            else:
                yield Entry(unreadable(Source(_name(path)), error))


def _add_root(folder: Path, roots: list[Path]) -> bool:
    if any(folder.is_relative_to(root) or root.is_relative_to(folder) for root in roots):
        return False
    roots.append(folder)
    return True


def _file(path: str, status: os.stat_result) -> Entry:
    return Entry(Source(_name(path), modified=status.st_mtime), path, status.st_size, status.st_ino)


def _skipped(path: str, what: str) -> Entry:
    return Entry(Source(_name(path)).note(f"skipped: {what}"))


def _name(path: str) -> str:
    return path.replace(os.sep, "/")
