"""The limits that keep outsized input from using up time and memory, and the byte counts behind them."""

from collections.abc import Callable, Iterator

MAX_LINE = 1 << 20
MAX_NESTING = 3
MAX_RATIO = 200  # ordinary logs pack 35 to 1
RATIO_APPLIES_ABOVE = 512 << 20
MAX_TOTAL = 64 << 30


class LimitError(Exception):
    """Reading on would pass a limit. The message is the note for the user."""


class Meter:
    """Counts the bytes of one whole read, to report progress and to enforce the limits on unpacking."""

    def __init__(self, total: int, *, limits: bool, progress: Callable[[int, int], None] | None = None) -> None:
        self.packed = 0
        """Bytes taken from the inputs so far, or from a zip that is held in memory."""
        self.unpacked = 0
        self._done = 0
        self._end_of_file = 0
        self._total = total
        self.limits = limits
        self._progress = progress

    def start_file(self, size: int) -> None:
        self._end_of_file += size

    def count_packed(self, size: int) -> None:
        self.packed += size
        # Progress waits at the file's end, since a pipe has no size and parts of a zip are read twice.
        self._report(min(self._done + size, self._end_of_file))

    def finish_file(self) -> None:
        self._report(self._end_of_file)

    def count_done(self, size: int, unpacked: int) -> None:
        """Counts files that another process has read."""
        self.unpacked += unpacked
        self.start_file(size)
        self.finish_file()

    def guard(self, chunks: Iterator[bytes], *, unpacks: bool) -> Iterator[bytes]:
        """Passes one file's chunks on until it meets a limit. Only a step that `unpacks` adds to the total."""
        start, size = self.packed, 0
        for chunk in chunks:
            size += len(chunk)
            self.unpacked += len(chunk) if unpacks else 0
            self.check(size, self.packed - start)
            yield chunk

    def check(self, size: int, packed_size: int) -> None:
        if not self.limits:
            return
        if size > RATIO_APPLIES_ABOVE and size > MAX_RATIO * packed_size:
            limit = f"{RATIO_APPLIES_ABOVE >> 20} MiB at over {MAX_RATIO} times its packed size"
        elif self.unpacked > MAX_TOTAL:
            limit = f"{MAX_TOTAL >> 30} GiB for all files together"
        else:
            return
        raise LimitError(f"refused: unpacks past the limit of {limit} (--no-limits lifts it)")

    def _report(self, done: int) -> None:
        self._done = done
        if self._progress:
            self._progress(done, self._total)
