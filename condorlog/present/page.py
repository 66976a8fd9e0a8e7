"""A page of plain text with a little colour. Log text is only ever text in it: never markup, never an escape code."""

import html
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlog.basics.words import abridged
from condorlog.diagnose import Advice, Quote
from condorlog_parsers.error_stacks import entries_in, without_noise

WIDTH = 100
_LONGEST_SOURCE = 32
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_ADDRESS_TAIL = re.compile(r"(<[^<>?\s]{1,60})\?[^<>\s]*>")
_COLOURS = {
    "bold": "font-weight:bold",
    "dim": "opacity:.7",
    "red": "color:#d1242f;font-weight:bold",
    "yellow": "color:#b07800;font-weight:bold",
    "green": "color:#1a7f37",
    "cyan": "color:#0a7ea4",
}
SEVERITY_STYLES = {"error": "red", "warning": "yellow", "note": "dim"}


def printable(text: str) -> str:
    """Shows control characters instead of obeying them."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shortened(message: str) -> str:
    """An address's parameters take half of the line, and say nothing that the rest does not."""
    return " ".join(_ADDRESS_TAIL.sub(r"\1>", message).split())


class Span(NamedTuple):
    text: str
    style: str = ""


class _Block(NamedTuple):
    lead: tuple[Span, ...]
    """Stands before the first line. Further lines are indented to its end."""
    body: Span
    tail: Span
    """Set against the right margin."""
    most_lines: int | None
    """None for what must not be wrapped."""


class Page:
    """Text that shows itself at a prompt and in a notebook; `str` gives it plain."""

    def __init__(self) -> None:
        self._blocks: list[_Block] = []

    def add(
        self,
        text: str = "",
        style: str = "",
        *,
        lead: Sequence[Span | str] = (),
        tail: str = "",
        most_lines: int | None = 12,
    ) -> None:
        spans = tuple(
            Span(printable(span), "") if isinstance(span, str) else Span(printable(span.text), span.style)
            for span in lead
        )
        self._blocks.append(
            _Block(spans, Span(printable(text.replace("\n", " ")), style), Span(printable(tail), "dim"), most_lines)
        )

    def gap(self) -> None:
        if self._blocks and (self._blocks[-1].body.text or self._blocks[-1].lead):
            self.add()

    def heading(self, text: str, aside: str = "") -> None:
        self.gap()
        self.add(aside, lead=[Span(text, "bold"), " "] if aside else [Span(text, "bold")])

    def quotes(self, quotes: Sequence[Quote], indent: int) -> None:
        width = max((len(quote.source) for quote in quotes), default=0)
        for quote in quotes:
            if width > _LONGEST_SOURCE:
                self.add(quote.source, "dim", lead=[" " * indent], most_lines=None)
                self.logged(quote.text, lead=[" " * (indent + 2)])
            else:
                self.logged(quote.text, lead=[" " * indent, Span(quote.source.ljust(width + 2), "dim")])

    def logged(self, message: str, style: str = "", *, lead: Sequence[Span | str]) -> None:
        """A long line loses its middle. An error stack gets more room, since any of its entries may be the reason."""
        if len(entries_in(message)) > 1:
            self.add(shortened(without_noise(message)), style, lead=lead, most_lines=7)
        else:
            self.add(shortened(message), style, lead=lead, most_lines=3)

    def step(self, step: Advice, lead: Sequence[Span | str]) -> None:
        self.add(step.text, lead=lead)
        indent = sum(len(span if isinstance(span, str) else span.text) for span in lead)
        for line in step.commands:
            self.add(line, "cyan", lead=[" " * (indent + 2)], most_lines=None)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]], indent: int) -> None:
        widths = [max(len(printable(row[column])) for row in (header, *rows)) for column in range(len(header) - 1)]
        for row in (header, *rows):
            style = "dim" if row is header else ""
            cells = "".join(printable(cell).ljust(width + 2) for cell, width in zip(row, widths, strict=False))
            self.add(row[-1], style, lead=[" " * indent, Span(cells, style)], most_lines=None)

    def lines(self, width: int = WIDTH) -> Iterator[list[Span]]:
        for lead, body, tail, most_lines in self._blocks:
            indent = sum(len(span.text) for span in lead)
            room = max(width - indent, 30)
            pieces = (
                [body.text]
                if most_lines is None
                else textwrap.wrap(abridged(body.text, room * most_lines), room, break_on_hyphens=False)
            )
            pieces = pieces or [""]
            if tail.text and len(pieces[-1]) + len(tail.text) + 2 > room:
                pieces.append("")
            for number, piece in enumerate(pieces):
                line = [*(lead if number == 0 else [Span(" " * indent)]), Span(piece, body.style)]
                yield (
                    [*line, Span(tail.text.rjust(room - len(piece)), tail.style)]
                    if tail.text and number == len(pieces) - 1
                    else line
                )

    def __str__(self) -> str:
        return "\n".join("".join(span.text for span in line).rstrip() for line in self.lines())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        def element(span: Span) -> str:
            return (
                f'<span style="{_COLOURS[span.style]}">{html.escape(span.text)}</span>'
                if span.style
                else html.escape(span.text)
            )

        return (
            '<pre style="line-height:1.3">' + "\n".join("".join(map(element, line)) for line in self.lines()) + "</pre>"
        )
