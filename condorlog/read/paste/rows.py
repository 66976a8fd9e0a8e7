"""Takes the quote marks off each line."""

import re
from dataclasses import dataclass
from itertools import pairwise

from condorlog_parsers.job_events import without_job_events

_OPEN_ADDRESS = re.compile(r"<(?!=)[^\s<>]*$")
ADDRESS_END = re.compile(r"[^\s<>]*>")
_OTHER_MARK = re.compile(r"[> \t]*+(\||[A-Za-z]{1,20}>)(?=[ \t>]|\d\d?/|$)")
_COMMENT_MARK = re.compile(r"[> \t]*+(#{1,2}|//)(?=\s|$|\d\d?/\d|\d{3} \(|\.\.\.$)")
_JIRA_FENCE = re.compile(r"^\{(?:code|noformat)(?::[^}]*)?\}(?=.)|(?<=.)\{(?:code|noformat)\}$")
_DATE_AHEAD = r"(?=\d\d?/[\d/]++ \d\d:|\d{4}-\d\d-\d\d \d\d:)"
_BULLET = re.compile(rf"\s*+(?:(?:[-*#\u2022]|\d{{1,3}}[.)]) ++|\.\.\. ?){_DATE_AHEAD}")
_EMPHASIS = re.compile(rf"\s*+(`++|\*++|[\"'_]){_DATE_AHEAD}")
_IN_BACKTICKS = re.compile(r" *+(`++)([^`]++)\1 *")
_OPENING_FENCE = re.compile(r"^ *+`++(?=[^`]* [^`]*$)(?![a-z]+ *$)")  # and not its language
_STAMP = re.compile(r"[> \t]*\d[\d/-]+[ T]\d\d:\d\d")


@dataclass(slots=True)
class Row:
    """A line that is not blank, or a part of one."""

    number: int
    text: str
    """Without the margin, and without space at either end."""
    indent: str = ""
    depth: int = 0
    """How many quote marks stood before it."""
    width: int = 0
    """Of the whole line, margin included."""
    after_blank: bool = False
    ends_in_space: bool = False
    mid_line: bool = False
    lines_up: int = 0
    """How many lines earlier its stamp began, if wrapping split the stamp."""
    is_head: bool = False
    """Whether a message begins here."""
    in_job_event: bool = False
    """Whether it belongs to an entry of a job's event log, where no daemon's message can begin."""


def unquote(lines: list[tuple[int, str]]) -> list[Row]:
    lines = _uncommented(lines)
    marks = "|".join([">", *_other_marks([line for _, line in lines])])
    quoting = re.compile(rf"(?:[ \t]*+(?:{marks}))*+")
    rows: list[Row] = []
    after_blank = in_address = False
    padding = " "
    for number, line in lines:
        quote = found[0] if (found := quoting.match(line)) else ""
        if rows and (in_address or rows[-1].text.endswith((" -", " --"))) and _ends_in_text(quote, line, rows[-1]):
            quote = quote[:-1].rstrip()
        rest = line[len(quote) :]
        if quote and _STAMP.match(rest):
            padding = " " if rest.startswith(" ") else ""
        rest = _without_markup(rest.removeprefix(padding) if quote else rest)
        if text := rest.strip():
            indent = rest[: len(rest) - len(rest.lstrip())]
            depth = quote.count(">") + quote.count("|")
            rows.append(Row(number, text, indent, depth, len(line.rstrip()), after_blank, rest.endswith(" ")))
            in_address = ">" not in text and " " not in text if in_address and "<" not in text else is_in_address(text)
        after_blank = not text
    return rows


def mark_job_events(rows: list[Row]) -> None:
    rest = without_job_events("\n".join(row.indent + row.text for row in rows))
    for row, line in zip(rows, rest.split("\n"), strict=False):
        row.in_job_event = not line


def is_in_address(text: str) -> bool:
    return _OPEN_ADDRESS.match(text, max(text.rfind("<"), 0)) is not None


def _uncommented(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """A "#" by itself may be a heading or root's prompt, so the mark must repeat or precede a stamp."""
    marks = [None, *(_COMMENT_MARK.match(line) for _, line in lines), None]
    is_commented = any(mark and (after or _STAMP.match(mark.string, mark.end())) for mark, after in pairwise(marks))
    if not is_commented:
        return lines
    return [
        (number, line[: mark.start(1)].rstrip() + line[mark.end() :].removeprefix(" ") if mark else line)
        for (number, line), mark in zip(lines, marks[1:], strict=False)
    ]


def _without_markup(line: str) -> str:
    """Strips bullets, emphasis and inline fences. A fence on its own line stays, since it ends the excerpt."""
    if found := _BULLET.match(line):
        line = line[found.end() :]
    if found := _EMPHASIS.match(line):
        line = line[found.end() :].removesuffix(found[1])
    if "`" in line and line.strip("` "):
        line = (
            found[2] if (found := _IN_BACKTICKS.fullmatch(line)) else _OPENING_FENCE.sub("", line.removesuffix("```"))
        )
    return _JIRA_FENCE.sub("", line) if "{" in line else line


def _other_marks(lines: list[str]) -> list[str]:
    """Finds quote marks such as "|" and "Bob>". They must precede a stamp or repeat, unlike "noUDP>"."""
    marks: dict[str, None] = {}
    for before, line in pairwise(["", *lines]):
        found = _OTHER_MARK.match(line)
        if found and not is_in_address(before) and (before.startswith(found[0]) or _STAMP.match(line, found.end())):
            marks[found[1]] = None
    return [r"\|(?![A-Z_]+:\d)" if mark == "|" else mark for mark in list(marks)[:10]]


def _ends_in_text(quote: str, line: str, before: Row) -> bool:
    """Whether the last ">" is no quote mark but the end of an address or arrow that a wrap tore off."""
    rest = line[len(quote) :]
    if not quote.endswith(">") or _STAMP.match(rest) or ADDRESS_END.match(rest.lstrip()):
        return False
    is_deeper = quote.count(">") + quote.count("|") > before.depth
    return (is_deeper and (rest[:1] in " #:),.;" or not before.depth)) or rest.startswith(("#", ": ", ")"))
