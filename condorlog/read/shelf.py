"""Keeps large logs' text on disk until it is quoted, and the index of their messages too."""

import os
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from threading import Lock
from typing import Any

from condorlog.basics.mapped import A, mapped
from condorlog.read.pages import TextPage

_KEPT_IN_MEMORY = 16 << 20  # bytes, compressed
_INDEX_IN_MEMORY = 128 << 20  # bytes; that of a gigabyte of logs


class Shelf:
    """A file that only its owner can read. It has no name, so it goes with the process, however that ends."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def put(self, page: TextPage) -> TextPage:
        """Gives the page back if it is here already, or if the disk is full."""
        offset = self._file.tell()
        if isinstance(page, _ShelvedPage) or self._file.write(page.packed) != len(page.packed):
            return page
        return _ShelvedPage(b"", page.size, page.n_lines, self, offset, len(page.packed))

    def read(self, offset: int, size: int) -> bytes:
        return os.pread(self._file.fileno(), size, offset)  # threads and forked processes share the file's position


class _ShelvedPage(TextPage, gc=False):
    shelf: Shelf
    offset: int
    n_bytes: int

    def _in_memory(self) -> TextPage:
        return TextPage(self.shelf.read(self.offset, self.n_bytes), self.size, self.n_lines)

    def unpack(self) -> bytes:
        return self._in_memory().unpack()

    def __reduce__(self) -> Any:
        return self._in_memory().__reduce__()


class Shelver:
    """Moves pages and arrays to disk once they add up to much. Pages must be free of secrets."""

    def __init__(self) -> None:
        self._room, self._room_for_index, self._lock = _KEPT_IN_MEMORY, _INDEX_IN_MEMORY, Lock()
        self._shelf: Shelf | None = None

    def kept(self, pages: Sequence[TextPage]) -> list[TextPage]:
        with self._lock, suppress(OSError):  # without room in a temporary folder, the text stays in memory
            self._room -= sum(len(page.packed) for page in pages)
            if self._room < 0 and os.name == "posix":
                self._shelf = self._shelf or Shelf()
                return list(map(self._shelf.put, pages))
        return list(pages)

    def kept_array(self, array: A) -> A:
        with self._lock:
            self._room_for_index -= array.nbytes
        return mapped(array) if self._room_for_index < 0 else array
