"""Finds the messages in a text whose stamps were cut off, and marks them as having none."""

from condorlog.read.paste import wording
from condorlog.read.paste.known import is_known
from condorlog.read.paste.rows import Row
from condorlog_parsers.header import NO_STAMP
from condorlog_parsers.patterns import CONTINUATION, REMAINS_OF_STAMP

_MOST_ROWS = 2000
_LEAST_WORDS = 5  # a shorter message, such as "Connection refused", could be from any program


def mark_undated(rows: list[Row]) -> None:
    if len(rows) > _MOST_ROWS or any(row.in_job_event for row in rows):
        return
    messages = [REMAINS_OF_STAMP.sub("", row.text, 1) for row in rows]
    known = [not CONTINUATION.match(text) and is_known(f"{NO_STAMP} {text}") for text in messages]
    if not any(len(text.split()) >= _LEAST_WORDS for text, is_it in zip(messages, known, strict=True) if is_it):
        return
    for at, (row, text) in enumerate(zip(rows, messages, strict=True)):
        # An unknown line counts if it had a time, or stands between two known ones.
        is_enclosed = 0 < at < len(rows) - 1 and known[at - 1] and known[at + 1] and not row.after_blank
        is_a_message = is_enclosed and not (wording.reads_as_prose(text) or CONTINUATION.match(text))
        if known[at] or text != row.text or is_a_message:
            row.text, row.is_head = f"{NO_STAMP} {text}", True
