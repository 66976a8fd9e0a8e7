"""Keeps large arrays in temporary files. The system reads what is used of them, and drops it when memory is short."""

import mmap
import os
import tempfile
from contextlib import suppress
from threading import Lock
from typing import Any, Self, TypeVar, cast
from weakref import WeakSet, finalize

import numpy as np
from numpy.typing import NDArray

A = TypeVar("A", bound=NDArray[Any])

_LONG = 1_000_000  # entries
_SEGMENT = 128 << 20  # bytes; small arrays share a file, since a process may open only so many
_ALIGNMENT = 64


class _Segment(mmap.mmap):
    """A file that only its owner can read. It has no name, so it goes with its last array, or with the process."""

    _descriptor: int
    _used: int

    @classmethod
    def new(cls, size: int) -> Self:
        with tempfile.TemporaryFile() as file:
            file.truncate(size)
            segment = cls(file.fileno(), size, access=mmap.ACCESS_READ)
            segment._descriptor, segment._used = os.dup(file.fileno()), 0
        finalize(segment, os.close, segment._descriptor)
        return segment

    @property
    def room(self) -> int:
        return len(self) - self._used

    def put(self, array: NDArray[Any]) -> NDArray[Any]:
        """Writes to the file, where a full disk is an error. In the mapping it would kill the process."""
        with open(self._descriptor, "wb", closefd=False) as file:
            file.seek(begin := self._used)
            file.write(np.ascontiguousarray(array).data)
        self._used += array.nbytes + -array.nbytes % _ALIGNMENT
        return np.frombuffer(self, array.dtype, array.size, begin).reshape(array.shape)


_segments, _lock = WeakSet[_Segment](), Lock()
if os.name == "posix":
    os.register_at_fork(after_in_child=_segments.clear)  # or parent and child would write to the same place


def mapped(array: A) -> A:
    """A read-only copy on disk. Without room in the temporary folder, the array itself."""
    if os.name == "posix" and array.size:
        with _lock, suppress(OSError):
            shared = (one for one in _segments if one.room >= array.nbytes and len(one) == _SEGMENT)
            segment = next(shared, None) or _Segment.new(max(_SEGMENT, array.nbytes))
            _segments.add(segment)
            return cast(A, segment.put(array))
    return array


def mapped_if_long(array: A) -> A:
    if array.size < _LONG:
        return array
    unload()
    return mapped(array)


def unload() -> None:
    """Gives back the memory of all that was read from the files."""
    with _lock:
        for segment in _segments:
            segment.madvise(mmap.MADV_DONTNEED)
