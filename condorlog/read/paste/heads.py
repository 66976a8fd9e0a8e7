"""Finds the rows on which a message begins, and takes off what grep, `cat -n` or pdsh put before them."""

import re

from condorlog.read.paste.known import is_known
from condorlog.read.paste.rows import Row
from condorlog.read.paste.wording import is_heading
from condorlog_parsers.header import Header, parse_header
from condorlog_parsers.patterns import HEADERLESS

_MAY_HOLD_STAMP = re.compile(r":\d\d:\d\d|\d{10}")
_PREFIX_END = re.compile(r"[:-][ \t]*|(?<=\d)[ \t]+")
_PREFIX = re.compile(
    r"(?!(?:Date|Sent):)(?:(?P<host>[A-Za-z][\w.-]*|\d+(?:\.\d+){3}): +)??"
    r"(?:(?P<file>(?=[\d._/~-]*[A-Za-z])(?:[A-Z]:\\)?[\w./\\~@+-]+?)[:-])??(?P<number>\d{1,9}(?:[:-]|[ \t]+))?[ \t]*"
)
_MAX_PREFIX = 200
_TRIES_PER_FORM = 100


def mark_heads(rows: list[Row]) -> None:
    doubtful: dict[bool, list[tuple[Row, int]]] = {True: [], False: []}
    in_bare_log = False
    for before, row in zip([None, *rows], rows, strict=False):
        if row.after_blank or (before and not before.is_head and is_heading(before.text)):
            in_bare_log = False
        if row.in_job_event or row.text.endswith(" wrote:") or not (found := _find_header(row.text)):
            continue
        start, header = found
        if before and header.end == len(row.text) and before.text.endswith("touched"):
            continue
        if in_bare_log and row.text[:start].endswith(" "):  # "port: 9618 " ends a message that was re-flowed
            continue
        if "month" in header.stamp or "syslog_tag" in header.fields:
            _make_head(row, start)
            in_bare_log = not start
        elif header.end < len(row.text):
            doubtful["epoch" in header.stamp].append((row, start))
    # A wrapped line can open with an epoch or a spelled-out date, so those need a known message to count as stamps.
    alone = not any(row.is_head for row in rows)
    for form in doubtful.values():
        if (alone and len(form) > 2) or any(is_known(row.text[start:]) for row, start in form[:_TRIES_PER_FORM]):
            for row, start in form:
                _make_head(row, start)
    _strip_prefixes_after_heads(rows)


def _find_header(text: str) -> tuple[int, Header] | None:
    if not _MAY_HOLD_STAMP.search(text, 0, _MAX_PREFIX + 40):
        return None
    if header := parse_header(text):
        return 0, header
    for end in _PREFIX_END.finditer(text, 0, _MAX_PREFIX):
        if header := parse_header(text, end.end()):
            return (end.end(), header) if _PREFIX.fullmatch(text, 0, end.end()) else None
    return None


def _make_head(row: Row, start: int) -> None:
    row.is_head = True
    if start and (prefix := _PREFIX.fullmatch(row.text, 0, start)):
        row.source = ": ".join(filter(None, (prefix["host"], prefix["file"])))
        row.prefix, row.text = prefix[0], row.text[start:]


def _strip_prefixes_after_heads(rows: list[Row]) -> None:
    """Strips from each unstamped row a prefix of the same form as that of the message before it."""
    head = None
    for row in rows:
        if row.is_head:
            head = row
            continue
        is_number = row.text.isdigit() and not row.indent  # a wrapped value, where `cat -n` would indent
        if head and head.prefix and not is_number and (prefix := _like(head).match(row.text)):
            rest = row.text[prefix.end() :]
            row.prefix, row.source, row.text = prefix[0], head.source, rest.lstrip()
            row.indent = rest[: len(rest) - len(row.text)]
        if row.text.startswith(HEADERLESS) and not row.in_job_event:
            row.is_head = True


def _like(head: Row) -> re.Pattern[str]:
    source = "[:-] ?".join(map(re.escape, head.source.split(": "))) + "[:-]" if head.source else ""
    rest = head.prefix[len(head.source) + bool(source) :]
    if not rest.strip():
        return re.compile(source + " ?" * bool(rest))
    return re.compile(source + (r" ?\d+[:-]" if rest.rstrip()[-1] in ":-" else r"\d+(?:\t| {2}|$)"))
