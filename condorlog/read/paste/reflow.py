"""Gives each stamp a row of its own where a mail client ran the lines together and wrapped them anew."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from condorlog.read.paste.known import is_known
from condorlog.read.paste.rows import Row
from condorlog_parsers.lines import is_fixed_message
from condorlog_parsers.patterns import (
    CONTINUATION,
    FULL_STAMP,
    MID_LINE_STAMP,
    NO_NEW_MESSAGE,
    STAMP,
    STAMP_START,
    USERS_TEXT,
)

_STRAY_QUOTE_MARKS = re.compile(r"(?:\s++>++)++$")


def mend_stamps(rows: list[Row]) -> list[Row]:
    """Rejoins a stamp that wrapping split over two rows."""
    for before, row in pairwise(rows):
        start = STAMP_START.search(before.text, max(len(before.text) - 18, 0))
        if not start or FULL_STAMP.match(row.text) or before.text.endswith(f"touched {start[0]}"):
            continue
        for form, glue in ((STAMP, " "), (FULL_STAMP, "")):
            if form.match(start[0] + glue + row.text[:20]):
                row.text, row.mid_line = start[0] + glue + row.text, start.start() > 0
                row.lines_up = row.number - before.number
                before.text = _without_stray_marks(before.text[: start.start()])
                break
    return [row for row in rows if row.text]


def split_at_stamps(rows: list[Row]) -> Iterator[Row]:
    breaks = [index for index, row in enumerate(rows) if row.after_blank]
    for begin, end in pairwise([0, *breaks, len(rows)]):
        paragraph = [(row, _mid_line_stamps(row)) for row in rows[begin:end]]
        yield from _split(paragraph) if _was_run_together(paragraph) else rows[begin:end]


def _mid_line_stamps(row: Row) -> list[int]:
    if row.in_job_event:
        return []
    return [
        found.start()
        for found in MID_LINE_STAMP.finditer(row.text, 1)
        if not NO_NEW_MESSAGE.search(row.text, max(found.start() - 30, 0), found.start())
    ]


def _was_run_together(paragraph: list[tuple[Row, list[int]]]) -> bool:
    """Whether a stamp stands in mid-line where no user can have put it, as an argument or in a hold reason."""
    if not any(starts or row.mid_line for row, starts in paragraph):
        return False
    has_a_row_for_each = sum(row.is_head for row, _ in paragraph) > 1
    for row, starts in paragraph:
        if row.mid_line:
            return True
        if not starts:
            continue
        before = row.text[: starts[0]]
        if row.is_head:
            if not has_a_row_for_each or is_fixed_message(before):
                return True
        elif not (CONTINUATION.match(row.indent + before) or USERS_TEXT.search(before)):
            return True
    return False


def _split(paragraph: list[tuple[Row, list[int]]]) -> Iterator[Row]:
    in_log = False
    for row, starts in paragraph:
        in_log = in_log or row.is_head
        text = row.text
        if starts and not in_log:
            in_log = text[: starts[0]].rstrip().endswith(":") or is_known(text[starts[0] : [*starts, None][1]])
        if not starts or not in_log:
            yield row
            continue
        yield replace(row, text=_without_stray_marks(text[: starts[0]]))
        for start, end in pairwise([*starts, len(text)]):
            part = _without_stray_marks(text[start:end])
            yield replace(row, text=part, lines_up=0, is_head=True, mid_line=True, after_blank=False)


def _without_stray_marks(text: str) -> str:
    text = text.rstrip()
    found = _STRAY_QUOTE_MARKS.search(text, max(len(text) - 40, 0))
    return text[: found.start()] if found else text
