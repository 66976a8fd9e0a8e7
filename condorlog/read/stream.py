"""A forward-only byte stream that can be looked into, and that ends early where its source is damaged."""

import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Iterator

from condorlog.read.limits import LimitError

if sys.version_info >= (3, 14):
    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError

CHUNK = 256 * 1024  # small enough to stay in the processor's cache from one step to the next
_MAX_READ = 16 * CHUNK  # a corrupt tar header can claim a name of any length

READ_ERRORS = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, ZstdError, zipfile.BadZipFile)


class ByteStream(io.RawIOBase):
    """Readers see damage as the end of the data, so they keep all that came before; `damage` then says what it was."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.damage: str | None = None
        self._chunks = chunks
        self._refusal: LimitError | None = None
        self._buffer = b""
        self._start = 0
        self._position = 0

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, or all that are left."""
        missing = size - (len(self._buffer) - self._start)
        if missing > 0:
            parts = [rest] if (rest := self._buffer[self._start :]) else []
            while missing > 0 and (chunk := self._next_chunk()):
                parts.append(chunk)
                missing -= len(chunk)
            self._buffer, self._start = b"".join(parts), 0
        return self._buffer[self._start : self._start + size]

    def read(self, size: int = CHUNK) -> bytes:
        data = self.peek(max(0, min(size, _MAX_READ)))
        self._start += len(data)
        self._position += len(data)
        return data

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, position: int, whence: int = io.SEEK_SET) -> int:
        """Skips ahead, which is all the seeking that tarfile needs."""
        while self.read(min(position - self._position, CHUNK)):
            pass
        return self._position

    def _next_chunk(self) -> bytes:
        if self._refusal:  # raised again, so that the enclosing archive stops too
            raise self._refusal
        try:
            return next(self._chunks, b"")
        except LimitError as refusal:
            self._refusal = refusal
            raise
        except READ_ERRORS as error:
            self.damage, self._chunks = describe(error), iter(())
            return b""


def describe(error: Exception) -> str:
    """A phrase for the user. Each decompressor has its own jargon for the same two faults."""
    if isinstance(error, EOFError):
        return "truncated"
    if isinstance(error, OSError) and error.strerror:
        return f"read error ({error.strerror})"
    return "corrupt"
