"""An event is a view of one of a log's messages."""

from typing import TYPE_CHECKING, Any

from condorlog.basics.record import Record
from condorlog.events.shapes import Shape
from condorlog.read.pages import Page, unpacked

if TYPE_CHECKING:
    from condorlog.events.log import Log


class Event(Record, gc=False):
    """One message. Its fields are cut from the text only when asked for."""

    log: "Log"
    id: int
    time: int
    kind: str | None
    _fields: dict[str, slice]
    _page: Page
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
