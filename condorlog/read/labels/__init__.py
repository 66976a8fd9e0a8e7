"""Sorts a text into the sources that another program put together. Each is then read as if it were a file."""

from collections.abc import Callable, Iterable, Iterator

from condorlog.read.labels.headings import by_heading
from condorlog.read.labels.margins import by_margin
from condorlog.read.labels.parts import Labelled, Part, sorted_into_parts
from condorlog.read.labels.records import by_record
from condorlog.read.pages import Text

__all__ = ["Part", "split_by_label"]


def split_by_label(text: Text) -> list[Part]:
    """The forms nest: a record can hold a line with a margin, and a container can run `tail` on several files."""
    parts = [Part("", text)]
    for sort in (by_record, by_margin, by_heading):
        parts = [inner for part in parts for inner in _split(part, sort)]
    return [part.oldest_first() for part in parts]


def _split(part: Part, sort: Callable[[Part], Iterable[Labelled] | None]) -> Iterator[Part]:
    lines = sort(part)
    return iter([part]) if lines is None else sorted_into_parts(part, lines)
