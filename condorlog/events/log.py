"""A log is what one daemon wrote in one file, held as arrays. An event is a view of one of its messages."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from condorlog.events.scan import Messages
from condorlog.events.shapes import Shape
from condorlog.events.stamps import Integers

_BATCH = 50_000
_PATH = re.compile(r"(?:[\w.-]+/)+\w+Log[\w.]*")


@dataclass(eq=False)
class Log:
    file: str
    daemon: str | None
    text: bytes = field(repr=False)
    messages: Messages = field(repr=False)
    shapes: list[Shape] = field(repr=False)
    is_excerpt: bool = False
    """Someone picked these lines, so that a line is missing proves nothing."""
    label: str = ""
    """What the text around an excerpt calls it."""
    given_lines: Integers | None = field(default=None, repr=False)
    """For pasted text, the file's line for each line of `text`."""
    # Set by alignment:
    host: str | None = None
    notes: tuple[str, ...] = ()
    first_id: int = 0
    clock_offset: int | None = None
    shift: int | Integers = 0
    """What to take from the logged times; an array if the offset changes within the log."""

    def __len__(self) -> int:
        return len(self.messages.starts)

    @property
    def path(self) -> str:
        """Where it came from. `tail` and `grep` of several files put each one's path into their output."""
        found = _PATH.search(self.label)
        return f"{self.file}/{found[0]}" if found else self.file

    @property
    def times(self) -> Integers:
        return self.messages.logged - self.shift

    @property
    def has_epoch_stamps(self) -> bool:
        stamp = self.shapes[self.messages.shape_ids[-1]].stamp
        return stamp is not None and stamp.is_epoch

    @property
    def n_recognised(self) -> int:
        return int(self.by_shape([shape.kind is not None for shape in self.shapes]).sum())

    def by_shape(self, values: list[Any]) -> NDArray[Any]:
        """Spreads one value for each shape over the messages."""
        return np.array(values)[self.messages.shape_ids]

    def rows(self, kinds: Collection[str]) -> Integers:
        wanted = [shape.kind in kinds for shape in self.shapes]
        return np.flatnonzero(self.by_shape(wanted)) if any(wanted) else np.empty(0, np.int64)

    def events(self, kinds: Collection[str]) -> Iterator["Event"]:
        return self.events_at(self.rows(kinds))

    def events_at(self, rows: Integers) -> Iterator["Event"]:
        for at in range(0, len(rows), _BATCH):
            batch = rows[at : at + _BATCH]
            times = self.messages.logged[batch] - (self.shift if isinstance(self.shift, int) else self.shift[batch])
            shapes = map(self.shapes.__getitem__, self.messages.shape_ids[batch].tolist())
            starts = self.messages.starts[batch].tolist()
            yield from map(Event, repeat(self), batch.tolist(), times.tolist(), shapes, starts)

    def event(self, row: int) -> "Event":
        return next(self.events_at(np.array([row])))

    def lines_of(self, rows: Integers) -> Integers:
        lines = self.messages.lines[rows].astype(np.int64)
        return lines if self.given_lines is None else self.given_lines[lines - 1]

    def line_of(self, row: int, continuation: int = 0) -> int:
        """The line of the file as it was given."""
        line = int(self.messages.lines[row]) + continuation
        return line if self.given_lines is None else int(self.given_lines[line - 1])

    def column(self, name: str, rows: Integers) -> pa.Array:
        """One field of many messages, null where a message lacks it."""
        spans = [shape.fields.get(name, slice(0, 0)) for shape in self.shapes]
        ids, starts = self.messages.shape_ids[rows], self.messages.starts[rows]
        begins = starts + np.array([span.start for span in spans])[ids]
        ends = starts + np.array([span.stop for span in spans])[ids]
        return pc.if_else(pa.array(ends > begins), self._slices(begins, ends), None)

    def message_column(self, rows: Integers) -> pa.Array:
        begins = (self.messages.starts + self.by_shape([shape.message_start for shape in self.shapes]))[rows]
        return pc.ascii_trim_whitespace(self._slices(begins, self.messages.ends[rows]))

    def distinct(self, kinds: Collection[str], *names: str) -> list[tuple[str | None, ...]]:
        """Each combination of these fields that occurs in these kinds, in order of appearance."""
        rows = self.rows(kinds)
        if len(rows) < 100:  # Arrow's fixed cost would outweigh its speed
            return list(dict.fromkeys(tuple(map(event.get, names)) for event in self.events_at(rows)))
        table = pa.table({name: self.column(name, rows) for name in names})
        unique = table.group_by(names, use_threads=False).aggregate([])
        return list(zip(*(unique[name].to_pylist() for name in names), strict=True))

    def _slices(self, begins: Integers, ends: Integers) -> pa.Array:
        # The wanted slices and the text between them form one array, without a copy; every other item is kept.
        offsets = np.append(np.column_stack([begins, ends]), len(self.text))
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(self.text)]
        pieces = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)
        return pieces.take(np.arange(0, len(pieces), 2))


class Event:
    """One message. Its fields are cut from the text only when asked for."""

    __slots__ = ("_shape", "_start", "kind", "log", "row", "time")

    def __init__(self, log: Log, row: int, time: int, shape: Shape, start: int) -> None:
        self.log, self.row, self.time, self.kind = log, row, time, shape.kind
        self._shape, self._start = shape, start

    def __repr__(self) -> str:
        return f"<{self.log.file}:{self.line} {self.headline}>"

    def get(self, name: str) -> str | None:
        span = self._shape.fields.get(name)
        if span is None:
            return None
        return self.log.text[self._start + span.start : self._start + span.stop].decode() or None

    def number(self, name: str) -> int | None:
        value = self.get(name)
        return None if value is None else int(value)

    @property
    def id(self) -> int:
        return self.log.first_id + self.row

    @property
    def line(self) -> int:
        return self.log.line_of(self.row)

    @property
    def message(self) -> str:
        """The text after the header, with its continuation lines."""
        return (
            self.log.text[self._start + self._shape.message_start : self.log.messages.ends[self.row]].decode().strip()
        )

    @property
    def headline(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def words_and_continuation(self) -> str:
        """The message without the daemon's prefix."""
        return self.log.text[self._start + self._shape.words_start : self.log.messages.ends[self.row]].decode().strip()

    @property
    def words(self) -> str:
        return self.words_and_continuation.partition("\n")[0]
