"""Gathers each source's lines. They are compressed as they come, so that a file of any size can be sorted."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from condorlog.read.pages import PAGE_SIZE, Text, TextPage, paged
from condorlog.read.paste import Paste
from condorlog.read.paste.plain import SAMPLED_ABOVE, is_plain_log, sample
from condorlog.read.paste.wording import LOG_NAME
from condorlog_parsers.patterns import BANNER, FULL_STAMP_OF_LINE, FURTHER_CONTINUATION, SIGN_OF_HTCONDOR

_FEW_LINES = 100

Labelled = tuple[bytes, int, bytes]
"""A label, a line's number from 0, and its text. Text without a line end goes on in the label's next."""


class Part(NamedTuple):
    label: str
    text: Text
    given_lines: NDArray[np.uint32] | None = None
    """For each line of the text, the line of the file. None if this is the file itself."""

    def lines(self) -> Iterator[bytes]:
        return (line for page in self.text.pages for line in page.unpack().splitlines(keepends=True))

    def sample(self) -> bytes:
        """HTCondor's lines can be few in a journal. If the sample has none, a page with some is added."""
        text = b"".join(window[:] for window in sample(cast(bytes, self.text)))
        if len(self.text) <= SAMPLED_ABOVE or SIGN_OF_HTCONDOR.search(text):
            return text
        return text + next(filter(SIGN_OF_HTCONDOR.search, (page.unpack() for page in self.text.pages)), b"")

    def is_another_programs(self) -> bool:
        """Asked of large parts only, to spare reading them as a paste."""
        is_large_part = self.given_lines is not None and len(self.text) > SAMPLED_ABOVE
        return is_large_part and not SIGN_OF_HTCONDOR.search(text := self.sample()) and not is_plain_log(text)

    def oldest_first(self) -> "Part":
        """Log stores, and `journalctl -r`, give the newest line first."""
        stamps = FULL_STAMP_OF_LINE.findall(self.sample()) if self.given_lines is not None else []
        if self.given_lines is None or len(set(stamps)) < 3 or stamps != sorted(stamps, reverse=True):
            return self
        pages = (b"".join(reversed(page.unpack().splitlines(keepends=True))) for page in reversed(self.text.pages))
        return Part(self.label, Text(map(TextPage.of, paged(pages))), self.given_lines[::-1])

    def is_picked(self, n_lines_in_file: int) -> bool:
        """grep names the file, and people paste a few lines. Neither keeps a daemon's whole banner."""
        if self.given_lines is None or BANNER.search(self.text[:PAGE_SIZE]):
            return False
        return n_lines_in_file < _FEW_LINES or LOG_NAME.search(self.label) is not None

    def renumbered(self, paste: Paste) -> Paste:
        """Gives a paste that was made of this text the line numbers of the file."""
        if self.given_lines is None:
            return paste
        given = self.given_lines.tolist()
        prose: list[str] = []
        for before, line, number in zip(["", *(lines := paste.prose.split("\n"))], lines, given, strict=False):
            # A blank line would end an ad or an entry, so there is none where another source's lines cut into one.
            if line and not (before and (line == "..." or FURTHER_CONTINUATION.match(line))):
                prose += [""] * max(number - 1 - len(prose), bool(prose) and not before)
            prose += [line] * bool(line)
        excerpts = [replace(one, lines=[given[number - 1] for number in one.lines]) for one in paste.excerpts]
        return Paste(excerpts, "\n".join([*prose, ""]))


class _Gathered:
    def __init__(self) -> None:
        self.packed: list[TextPage] = []
        self.rest = bytearray()
        self.numbers = array("I")
        self.is_open = False

    def text(self) -> Text:
        pieces = (self.packed.pop(0).unpack() for _ in range(len(self.packed)))
        last = bytes(self.rest) + b"\n" * self.is_open
        return Text(map(TextPage.of, paged(piece for run in (pieces, [last]) for piece in run)))


def sorted_into_parts(whole: Part, lines: Iterable[Labelled]) -> Iterator[Part]:
    sources: defaultdict[bytes, _Gathered] = defaultdict(_Gathered)
    for label, number, line in lines:
        source = sources[label]
        if not source.is_open:
            source.numbers.append(number)
        source.is_open = line[-1:] != b"\n"
        source.rest += line
        if len(source.rest) > PAGE_SIZE // 2:
            source.packed.append(TextPage.of(bytes(source.rest)))
            source.rest.clear()
    for label, source in sources.items():
        rows = np.frombuffer(source.numbers, np.uint32)
        given = rows + 1 if whole.given_lines is None else whole.given_lines[rows]
        yield Part(f"{whole.label} {label.decode(errors='replace')}".strip(), source.text(), given)
