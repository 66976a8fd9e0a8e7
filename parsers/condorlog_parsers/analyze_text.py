"""Reads text whose layout cannot be trusted: a mailer may have indented, squeezed, wrapped or double-spaced it."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from condorlog_parsers.expressions import STRING

TERMINAL_WIDTH = 80
_MOST_LINES_IN_A_STRING = 10
_MAIL_WIDTHS = range(60, 101)

_STRING = re.compile(STRING)
_CLOSED_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_ASSIGNMENT = re.compile(r"(?P<name>[A-Za-z_][\w.]*+) ?=(?![=?!]) ?")
_UNIT = re.compile(r" \([kmg]b\)$")
_OTHER_ITEM = re.compile(rf"{_ASSIGNMENT.pattern}|\[\d+\] (?::|\d|never|always)|\d+/\d+[/ ]|\d{{4}}-\d\d-|\.\.|--")
_WORDS_IN_EXPRESSIONS = re.compile(r"\b(?:is|isnt|REMOVE|MODIFY)\b(?: TO\b)?", re.IGNORECASE)
_TWO_WORDS = re.compile(r"[A-Za-z] [A-Za-z]")
_OPERATOR_LAST = (*"&|=<>+-*/?:,!", " is", " isnt")
_OPERATOR_FIRST = ("&&", "||", "==", "!=", "=?=", "=!=", "<=", ">=", "< ", "? ", ": ", "isnt ")


class Stated(NamedTuple):
    """A value and the line that states it."""

    value: str
    line: int


class NumberedLine(NamedTuple):
    number: int
    text: str
    """With single spaces and no indentation."""
    raw: str


def lines_of(text: str, first_number: int = 1) -> list[NumberedLine]:
    """The lines that are not blank."""
    numbered = enumerate(text.split("\n"), first_number)
    return [
        NumberedLine(number, " ".join(words), raw.rstrip("\r")) for number, raw in numbered if (words := raw.split())
    ]


def numbered_matches(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match, with the number of the line on which it begins."""
    number, counted_to = 1, 0
    for found in pattern.finditer(text):
        number += text.count("\n", counted_to, found.start())
        counted_to = found.start()
        yield number, found


def is_prose(text: str) -> bool:
    """Whether it has two words in a row, which no ClassAd expression has."""
    return bool(_TWO_WORDS.search(_WORDS_IN_EXPRESSIONS.sub("=", _STRING.sub("0", text))))


class Cursor:
    """Hands out lines in order, and puts wrapped values together again."""

    def __init__(self, lines: list[NumberedLine]) -> None:
        self._ahead = deque(lines)
        self.last = NumberedLine(0, "", "")

    def __bool__(self) -> bool:
        return bool(self._ahead)

    @property
    def next_text(self) -> str:
        return self._ahead[0].text if self._ahead else ""

    def peek(self, count: int) -> list[NumberedLine]:
        return list(islice(self._ahead, count))

    def take(self) -> NumberedLine:
        self.last = self._ahead.popleft()
        return self.last

    def take_continuation(self) -> str:
        """The next line, to be appended to the last. A terminal wraps in mid-word, a mailer at a space."""
        was_full = len(self.last.raw) == TERMINAL_WIDTH and not self.last.raw.endswith(" ")
        line = self.take()
        return line.text if was_full and not line.raw[0].isspace() else f" {line.text}"

    def is_wrapped(self, line_spacing: int) -> bool:
        """Whether the next line follows directly, with a first word that had no room on the last one."""
        if not self._ahead or self._ahead[0].number - self.last.number > line_spacing:
            return False
        if self.next_text.startswith(("..", "--")):
            return False
        width = len(self.last.raw)
        return width < _MAIL_WIDTHS.stop and width + len(self.next_text.partition(" ")[0]) >= _MAIL_WIDTHS.start

    def finish_expression(self, beginning: str) -> str:
        """The expression that has this beginning on the line last taken."""
        parts = [beginning]
        depth = 0
        open_quote = ""
        while True:
            code, open_quote = _outside_strings(open_quote + parts[-1])
            depth += sum(map(code.count, "({")) - sum(map(code.count, ")}"))
            is_unfinished = depth > 0 or open_quote or not code or code.endswith(_OPERATOR_LAST)
            if not (is_unfinished or self.next_text.startswith(_OPERATOR_FIRST)) or not self._continues(open_quote):
                return "".join(parts).strip()
            parts.append(self.take_continuation())

    def take_attribute(self) -> tuple[str, Stated] | None:
        """A `Name = value` line, without the unit that newer versions add."""
        if not (assignment := _ASSIGNMENT.match(self.next_text)):
            return None
        line = self.take()
        value = self.finish_expression(line.text[assignment.end() :])
        return assignment["name"], Stated(_UNIT.sub("", value), line.number)

    def take_attributes(self) -> dict[str, Stated]:
        return dict(iter(self.take_attribute, None))

    def _continues(self, open_quote: str) -> bool:
        text = self.next_text
        if not text or _OTHER_ITEM.match(text):
            return False
        if not open_quote:
            return not is_prose(text)
        rest = takewhile(lambda line: not _OTHER_ITEM.match(line.text), self.peek(_MOST_LINES_IN_A_STRING))
        return any('"' in line.text for line in rest)


def _outside_strings(text: str) -> tuple[str, str]:
    """The text with a digit for each string, and a quote if the last string is still open."""
    strings = _STRING.findall(text)
    return _STRING.sub("0", text), '"' if strings and not _CLOSED_STRING.fullmatch(strings[-1]) else ""
