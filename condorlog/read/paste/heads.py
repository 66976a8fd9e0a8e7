"""Finds the rows on which a message begins."""

from itertools import pairwise

from condorlog.read.paste.known import is_known
from condorlog.read.paste.rows import Row
from condorlog_parsers.header import parse_header
from condorlog_parsers.patterns import HEADERLESS

_TRIES_PER_FORM = 100


def mark_heads(rows: list[Row]) -> None:
    doubtful: dict[bool, list[Row]] = {True: [], False: []}
    for before, row in pairwise([Row(0, ""), *rows]):
        header = parse_header(row.text)
        if not (header and header.stamp) or row.in_job_event or row.text.endswith(" wrote:"):
            continue
        if header.end == len(row.text) and before.text.endswith("touched"):
            continue
        if "month" in header.stamp or "syslog_tag" in header.fields:
            row.is_head = True
        elif header.end < len(row.text):
            doubtful["epoch" in header.stamp].append(row)
    # A wrapped line can open with an epoch or a spelled-out date, so those need a known message to count as stamps.
    alone = not any(row.is_head for row in rows)
    for form in doubtful.values():
        if (alone and len(form) > 2) or any(is_known(row.text) for row in form[:_TRIES_PER_FORM]):
            for row in form:
                row.is_head = True
    for row in rows:
        row.is_head |= row.text.startswith(HEADERLESS) and not row.in_job_event
