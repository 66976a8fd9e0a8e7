"""A log is what one daemon wrote in one file, held as arrays. An event is a view of one of its messages."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from itertools import chain, compress, repeat
from sys import intern
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from condorlog.basics.columns import Integers
from condorlog.basics.record import Record
from condorlog.basics.times import UNDATED
from condorlog.events import strings
from condorlog.events.labels import path_of
from condorlog.events.scan import Messages
from condorlog.events.shapes import Shape
from condorlog.model.identifiers import job_id
from condorlog.read.pages import Text, TextPage, unpacked
from condorlog_parsers.phrases import all_phrases, phrases_in

T = TypeVar("T")

_BATCH = 10_000
_AT_ONCE = 50_000
_PATH = re.compile(r"(?:[\w.-]+/)+\w+Log[\w.]*")
_NOWHERE = slice(0, 0)
_KEYS: dict[str, Callable[[str], object]] = {"pid": int, "job_id": job_id, "slot": intern}


class Event(Record, gc=False):
    """One message. Its fields are cut from the text only when asked for."""

    log: "Log"
    id: int
    time: int
    kind: str | None
    _fields: dict[str, slice]
    _page: TextPage
    _start: int

    def __repr__(self) -> str:
        return f"<{self.log.file}:{self.line} {self.headline}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Event) and self.id == other.id and self.log is other.log

    def __hash__(self) -> int:
        return hash((self.log, self.id))

    def __reduce__(self) -> tuple[Any, ...]:
        return event_of, (self.log, self.row)

    def get(self, name: str) -> str | None:
        span = self._fields.get(name)
        if span is None:
            return None
        return unpacked(self._page)[self._start + span.start : self._start + span.stop].decode() or None

    @property
    def fields(self) -> dict[str, str]:
        return {name: value for name in self._fields if (value := self.get(name))}

    @property
    def phrases(self) -> dict[str, dict[str, str]]:
        """The known phrases in its free text, each with its fields."""
        return phrases_in(self.kind, self.words_and_continuation) if self.kind in all_phrases() else {}

    def number(self, name: str) -> int | None:
        span = self._fields.get(name)
        if span is None:
            return None
        return int(unpacked(self._page)[self._start + span.start : self._start + span.stop])

    @property
    def row(self) -> int:
        return self.id - self.log.first_id

    @property
    def line(self) -> int:
        return self.log.line_of(self.row)

    @property
    def message(self) -> str:
        """The text after the header, with its continuation lines."""
        return self.log.text_of(self.row, self._shape.message_start)

    @property
    def headline(self) -> str:
        return self._first_line(self._shape.message_start)

    @property
    def words_and_continuation(self) -> str:
        """The message without the daemon's prefix."""
        return self.log.text_of(self.row, self._shape.words_start)

    @property
    def words(self) -> str:
        return self._first_line(self._shape.words_start)

    def _first_line(self, skipping: int) -> str:
        page, intruder = unpacked(self._page), self._shape.intruder
        end = self._start + intruder if intruder else page.find(b"\n", self._start)
        return page[self._start + skipping : end].decode().strip()

    @property
    def _shape(self) -> Shape:
        return self.log.shapes[self.log.messages.shape_ids.item(self.row)]


def event_of(log: "Log", row: int) -> Event:
    return log.event(row)


@dataclass(eq=False)
class Log:
    file: str
    daemon: str | None
    text: Text = field(repr=False)
    messages: Messages = field(repr=False)
    shapes: list[Shape] = field(repr=False)
    bounds: NDArray[Any] = field(repr=False)
    """The start of every message in the text, other logs' included. Each message ends where the next starts."""
    is_excerpt: bool = False
    """Someone picked these lines, so a missing line proves nothing."""
    label: str = ""
    """What the text around an excerpt calls it."""
    source: str = ""
    """The label that another program gave to its lines."""
    given_lines: NDArray[np.integer[Any]] | None = field(default=None, repr=False)
    """For pasted or labelled text, the file's line for each line of `text`."""
    # Set by alignment:
    host: str | None = None
    short_host: str | None = None
    notes: tuple[str, ...] = ()
    first_id: int = 0
    clock_offset: int | None = None
    shift: int | Integers = 0
    """What to subtract from the logged times; an array if the offset changes within the log."""
    cached: dict[str, Any] = field(default_factory=dict, init=False, repr=False)
    """See `cached_in_log`. To be cleared when the messages change."""

    def __len__(self) -> int:
        return len(self.messages.starts)

    @property
    def path(self) -> str:
        """Where it came from. `tail` of several files puts each one's path into a heading."""
        found = _PATH.search(self.label)
        return path_of(self.file, f"{self.source} {found[0]}" if found else self.source)

    @property
    def times(self) -> Integers:
        return self.messages.logged - self.shift

    @property
    def span(self) -> tuple[int, int]:
        """The earliest and the latest time. They need not be the first and the last: the clock can step back."""
        times, shift = (self.messages.logged, self.shift) if isinstance(self.shift, int) else (self.times, 0)
        return int(times.min()) - shift, int(times.max()) - shift

    def times_at(self, rows: Integers) -> Integers:
        return self.messages.logged[rows] - (self.shift if isinstance(self.shift, int) else self.shift[rows])

    @property
    def is_undated(self) -> bool:
        return bool(len(self)) and self.messages.logged.item(0) == UNDATED

    @property
    def has_epoch_stamps(self) -> bool:
        stamp = self.shapes[self.messages.shape_ids[-1]].stamp
        return stamp is not None and stamp.is_epoch

    @property
    def n_recognised(self) -> int:
        return len(self) - len(self.rows({None}))

    def by_shape(
        self, values: list[Any], rows: Integers | slice = slice(None), dtype: type | None = None
    ) -> NDArray[Any]:
        """Given one value for each shape, gives each message its shape's value."""
        return np.asarray(np.array(values, dtype)[self.messages.shape_ids[rows]])

    @cached_property
    def kinds(self) -> set[str | None]:
        """Of its own messages. The shapes are those of the whole text, which other logs may share."""
        is_used = np.zeros(len(self.shapes), bool)
        is_used[self.messages.shape_ids] = True
        return {shape.kind for shape in compress(self.shapes, is_used.tolist())}

    def keep(self, rows: NDArray[np.bool_]) -> None:
        self.messages, self.cached = self.messages.select(rows), {}
        vars(self).pop("kinds", None)

    def rows(self, kinds: Collection[str | None]) -> Integers:
        if self.kinds.isdisjoint(kinds):
            return np.empty(0, np.int64)
        return np.flatnonzero(self.by_shape([shape.kind in kinds for shape in self.shapes]))

    # Message by message

    def events(self, kinds: Collection[str | None]) -> Iterator[Event]:
        return self.events_at(self.rows(kinds))

    def events_at(self, rows: Integers) -> Iterator[Event]:
        return chain.from_iterable(map(Event, repeat(self), *columns) for _, columns in self.event_batches(rows))

    def event_batches(self, rows: Integers) -> Iterator[tuple[Integers, list[list[Any]]]]:
        """Batches of rows, each with one column for each field of `Event`."""
        if not len(rows):
            return
        kinds = np.array([shape.kind for shape in self.shapes], object)
        fields = np.array([shape.fields for shape in self.shapes], object)
        pages, page_starts = np.array(self.text.pages, object), np.array(self.text.starts)
        for batch in np.split(rows, range(_BATCH, len(rows), _BATCH)):
            ids, starts = self.messages.shape_ids[batch], self.messages.starts[batch]
            on = page_starts.searchsorted(starts, "right") - 1
            offsets = starts - page_starts[on]
            columns = batch + self.first_id, self.times_at(batch), kinds[ids], fields[ids], pages[on], offsets
            yield batch, [column.tolist() for column in columns]

    def event(self, row: int) -> Event:
        messages, text, shift = self.messages, self.text, self.shift
        shape, start = self.shapes[messages.shape_ids.item(row)], messages.starts.item(row)
        time = messages.logged.item(row) - (shift if isinstance(shift, int) else shift.item(row))
        on = text.page_at(start)
        return Event(
            self, self.first_id + int(row), time, shape.kind, shape.fields, text.pages[on], start - text.starts[on]
        )

    def first_values(self, kind: str, name: str, n_messages: int) -> list[str]:
        """The distinct values of a field in the first messages of a kind."""
        values = (self.event(row).get(name) for row in self.rows({kind})[:n_messages].tolist())
        return list(dict.fromkeys(filter(None, values)))

    def line_of(self, row: int, continuation: int = 0) -> int:
        """The line of the file as it was given."""
        line = self.text.line_at(self.messages.starts.item(row)) + continuation
        return line if self.given_lines is None else int(self.given_lines[line - 1])

    def text_of(self, row: int, skipping: int) -> str:
        """A message with its continuation lines."""
        start = self.messages.starts[row]
        following = self.bounds.searchsorted(start, "right")
        end = self.bounds.item(following) if following < len(self.bounds) else None
        return self.text[int(start) + skipping : end].decode().strip()

    # In bulk, for rows in ascending order

    def lines_of(self, rows: Integers) -> Integers:
        lines = self.text.lines_at(self._starts(rows))
        return lines if self.given_lines is None else self.given_lines[lines - 1].astype(np.int64)

    def columns(self, names: Sequence[str], rows: Integers) -> list[pa.Array]:
        """Fields of many messages, each null where a message lacks it."""
        if not names:
            return []
        starts = self._starts(rows)
        ids, spans = self.messages.shape_ids[rows], [self._spans(name) for name in names]
        begins, ends = ([starts + span[side].take(ids) for span in spans] for side in (0, 1))
        return self._cut(starts, begins, ends)

    def _spans(self, name: str) -> Integers:
        """Where the field begins in each shape, and where it ends."""
        if (key := f"spans of {name}") not in self.cached:
            spans = [shape.fields.get(name, _NOWHERE) for shape in self.shapes]
            places = np.array([[span.start for span in spans], [span.stop for span in spans]], np.int64)
            self.cached[key] = places.astype(np.min_scalar_type(places.max(initial=0)))
        return np.asarray(self.cached[key])

    def in_parts(self, names: Sequence[str], rows: Integers) -> Iterator[list[pa.Array]]:
        """`columns` for some rows at a time, so that the fields of a large log are never all in memory."""
        return (self.columns(names, rows[at : at + _AT_ONCE]) for at in range(0, len(rows), _AT_ONCE))

    def column(self, name: str, rows: Integers) -> pa.Array:
        return self.columns([name], rows)[0]

    def message_column(self, rows: Integers) -> pa.Array:
        starts = self._starts(rows)
        begins = starts + self.by_shape([shape.message_start for shape in self.shapes], rows)
        ends = np.append(self.bounds, len(self.text))[self.bounds.searchsorted(self.messages.starts[rows], "right")]
        return pc.ascii_trim_whitespace(self._cut(starts, [begins], [ends])[0])

    def distinct(self, kinds: Collection[str], *names: str) -> list[tuple[str | None, ...]]:
        """Each combination of these fields that occurs in these kinds, in order of appearance."""
        rows = self.rows(kinds)
        if len(rows) < 50:  # the fixed cost of working in bulk would outweigh its speed
            return list(dict.fromkeys(tuple(map(self.event(row).get, names)) for row in rows.tolist()))
        return list(dict.fromkeys(one for part in self.in_parts(names, rows) for one in strings.combinations(part)[1]))

    def _starts(self, rows: Integers) -> Integers:
        return self.messages.starts[rows].astype(np.int64)

    def _cut(self, starts: Integers, begins: list[Integers], ends: list[Integers]) -> list[pa.Array]:
        pieces: list[list[bytes]] = [[] for _ in begins]
        for rows, base, text in self.text.around(starts, np.maximum.reduce([starts + 1, *ends])):
            for column, begin, end in zip(pieces, begins, ends, strict=True):
                column.append(strings.gathered(text, begin[rows] - base, end[rows] - base))
        return [
            strings.of_lengths(b"".join(cut), end - begin) for cut, begin, end in zip(pieces, begins, ends, strict=True)
        ]


def cached_in_log(function: Callable[[Log], T]) -> Callable[[Log], T]:
    """Caches the result in the log, so that a worker can compute it and send it back with the file."""

    @wraps(function)
    def kept(log: Log) -> T:
        if function.__name__ not in log.cached:
            log.cached[function.__name__] = function(log)
        result: T = log.cached[function.__name__]
        return result

    return kept


class KeyedEvent(Event, gc=False):
    """Has three fields extracted in bulk, since followers need them on nearly every line."""

    pid: int | None
    job_id: str | None
    slot: str | None


def keyed_events(log: Log, rows: Integers) -> Iterator[KeyedEvent]:
    present = [name for name in _KEYS if any(name in shape.fields for shape in log.shapes)]

    def make(batch: Integers, columns: list[list[Any]]) -> Iterator[KeyedEvent]:
        keys = {}
        for name, column in zip(present, log.columns(present, batch), strict=True):
            which, values = strings.numbered(column)
            convert = _KEYS[name]
            keys[name] = np.array([value and convert(value) for value in values.to_pylist()], object)[which].tolist()
        return map(KeyedEvent, repeat(log), *columns, *(keys.get(name, repeat(None)) for name in _KEYS))

    return chain.from_iterable(make(*batch) for batch in log.event_batches(rows))
