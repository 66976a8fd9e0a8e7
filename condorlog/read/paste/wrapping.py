"""Learns from a text how it was wrapped: at what width, and whether at spaces or in mid-word."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median_low

from condorlog.read.paste.known import LETTERS, daemon_vocabulary, shape, vocabulary, word_pairs
from condorlog.read.paste.rows import ADDRESS_END, Row, is_in_address
from condorlog.read.paste.wording import is_heading, is_mark, is_personal, is_sentence
from condorlog_parsers.analyze_text import TERMINAL_WIDTH
from condorlog_parsers.patterns import CONTINUATION

_NARROWEST = 30
_USUAL_WIDTHS = range(60, 135)
_SLACK = 4  # a quote mark or two, added or lost since
_CLOSES = re.compile(r"[)\]>,;:#@]|&\w|\.(?!\.)|_\w")
_OPENS = re.compile(r"(?:[(\[<@_#]|\w[-/\\?&])$")
_LAST_LETTERS = re.compile(r"(?<![A-Za-z])[A-Za-z]++$")


class Wrapping:
    def __init__(self, rows: list[Row]) -> None:
        breaks = [(before, row) for before, row in pairwise(rows) if before.is_head and _may_be_fragment(row)]
        is_mixed = len({row.is_head for row in rows}) > 1
        self._words = daemon_vocabulary() | _whole_words(rows) if is_mixed else set()
        self._votes: Counter[tuple[int, int]] = Counter({(0, TERMINAL_WIDTH): 1})
        """For each width, by how much a cut in mid-word is likelier than a break at a space."""
        self._keeps_spaces = any(_opens_with_space(row, before) for before, row in breaks)
        for before, row in breaks:
            if before.ends_in_space or _opens_with_space(row, before):
                continue
            if (glue := self.evident_glue(before.text, row.text)) is not None:
                self._votes.update(dict.fromkeys(_measures(before), -1 if glue else 1))
        # Different lines seldom break at the very same column unless they are cut there.
        different = {(shape(before.text), before.width) for before, _ in breaks}
        for width, count in Counter(width for _, width in different).most_common(1):
            self._votes[0, width] += count - 1 if count >= 0.7 * len(different) else 0
        # Each wrapped line ends at or before the true width, and with its next word would have passed it.
        reaches = [before.width + 1 + len(row.text.split(None, 1)[0]) for before, row in breaks]
        widths = [before.width for (before, _), reach in zip(breaks, reaches, strict=True) if reach > _NARROWEST]
        self.is_evident = len(widths) > 1
        self._width = median_low(widths) if self.is_evident else _lone_width(rows, widths)

    def was_full(self, width: int, row: Row) -> bool:
        """Whether the row's first word had no room on a line of that width."""
        return width + 1 + len(row.text.split(None, 1)[0]) > self._width - _SLACK

    def is_familiar(self, text: str) -> bool:
        words = LETTERS.findall(text)
        return sum(word in self._words for word in words) >= 0.8 * len(words)

    def is_stock_phrase(self, text: str) -> bool:
        """Whether daemons use these words in this order, as in "No such file or directory"."""
        parts = word_pairs(text) or LETTERS.findall(text)
        return sum(part in self._words for part in parts) >= 0.7 * len(parts)

    def glue(self, head: Row, text: str, before: Row, row: Row) -> str:
        """What to put between `text`, which ends with the row `before`, and `row`: a space or nothing."""
        if _continues_address(text, row.text):
            return ""
        if before.ends_in_space or _opens_with_space(row, head):
            return " "
        is_cut = sum(self._votes[measure] for measure in _measures(before)) > 0
        glue = None if is_cut and self._keeps_spaces else self.evident_glue(text, row.text)
        return glue if glue is not None else "" if is_cut else " "

    def evident_glue(self, text: str, more: str) -> str | None:
        """A space or nothing, if the words on both sides of the break decide it; else None."""
        if _continues_address(text, more) or continues_ruler(text, more):
            return ""
        left, right = text[-200:].rsplit(None, 1)[-1], more[:200].split(None, 1)[0]
        together = shape(left + right) in self._words
        apart = shape(left) in self._words and shape(right) in self._words
        if together != apart and not (left.endswith(">") and right == ":"):
            return "" if together else " "
        if together:
            return None
        if (end := _LAST_LETTERS.search(left)) and (start := LETTERS.match(right)):
            together, apart = end[0] + start[0] in self._words, end[0] in self._words and start[0] in self._words
            if together and not apart:
                return ""
        return "" if _CLOSES.match(right) or _OPENS.search(left) else None


def continues_ruler(text: str, more: str) -> bool:
    return text.endswith("**") and not more.strip("*")


def _opens_with_space(row: Row, head: Row) -> bool:
    return len(row.indent) in (1, len(head.indent) + 1) and row.indent != head.indent


def _continues_address(text: str, more: str) -> bool:
    return is_in_address(text[-1000:]) and (" " not in more or ADDRESS_END.match(more) is not None)


def _measures(row: Row) -> tuple[tuple[int, int], ...]:
    """The row's width with and without its quote marks, which may have been added after wrapping."""
    return (0, row.width), (1, len(row.text))


def _may_be_fragment(row: Row) -> bool:
    text = row.text
    if row.is_head or CONTINUATION.match(row.indent + text) or is_heading(text) or is_mark(text) or is_personal(text):
        return False
    return not (text[0].isupper() and is_sentence(text))


def _whole_words(rows: list[Row]) -> set[str]:
    """The words of the stamped rows, but for the last where a wrap may have cut it."""
    texts = {
        row.text if after is None or after.is_head else row.text.rpartition(" ")[0]
        for row, after in zip(rows, [*rows[1:], None], strict=True)
        if row.is_head
    }
    return vocabulary(" ".join(texts))


def _lone_width(rows: list[Row], widths: list[int]) -> int:
    """With one break or none to go by, the text can only have been wrapped beyond its longest line."""
    longest = max((row.width for row in rows if row.is_head), default=0)
    if widths and widths[0] in _USUAL_WIDTHS:
        return widths[0]
    return max(longest, _USUAL_WIDTHS.start) if longest < _USUAL_WIDTHS.stop else 1 << 30
