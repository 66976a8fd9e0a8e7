"""What stands before a message: the stamp, the debug tags, syslog's own header and the daemon's prefix.

Every line has a header, and it holds no words, so it is read with plain regular expressions.
"""

import re
from typing import NamedTuple

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]

_TIME = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d):(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?(?: (?P<half>[AP]M)\b)?"
    r"(?:Z\b| ?[-+]\d\d:?\d\d\b| (?:UTC|GMT|[ECMP][SD]T|[CEW]ES?T|[BIJK]ST)\b)?"
)
_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +)?"
_MONTH_NAME = f"(?P<month_name>{'|'.join(MONTHS)})"
_DATES = [
    r"(?P<month>\d\d?)/(?P<day>\d\d?)(?:/(?P<year>\d{4}|\d\d))?",
    r"(?P<year>\d{4})[-/.]?(?P<month>\d\d)[-/.]?(?P<day>\d\d)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4}|\d\d)",
    r"(?P<month>\d\d)-(?P<day>\d\d)-(?P<year>\d{4}|\d\d)",
    rf"{_WEEKDAY}(?P<day>\d\d?)[-/ ]{_MONTH_NAME}[-/ ](?P<year>\d{{4}}|\d\d)",
    rf"{_WEEKDAY}{_MONTH_NAME} +(?P<day>\d\d?),? (?P<year>\d{{4}})",
]
_STAMPS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        *(rf"\[?{date}(?: +|[T_:-]){_TIME}\]?" for date in _DATES),
        rf"{_WEEKDAY}{_MONTH_NAME} +(?P<day>\d\d?) {_TIME}(?: (?P<year>\d{{4}})(?= ))?",
        r"\(?(?P<epoch>\d{10})(?:\.(?P<fraction>\d{1,6}))?\)?(?= |$)",
    )
]
_SYSLOG = re.compile(r" (?P<syslog_host>[\w.-]+) (?P<syslog_tag>[\w./-]+)\[(?P<pid>\d+)\]: ?", re.ASCII)
_TAGS = re.compile(r"(?: *\((?:pid:(?P<pid>\d+)|(?:fd|tid|cid|bt):[\w:]+|D_[\w:|]+)\))* ?", re.ASCII)
_SHADOW = re.compile(r" *\((?:(?P<job_id>\d+\.\d+)|\?\.\?)\) \((?P<pid>\d+)(?:>\d+)?\)(?:>\(\d+\))?: ?", re.ASCII)
_LOCAL_STARTER = re.compile(r" *\((?P<job_id>\d+\.\d+)\)  ?(?=[^ (])", re.ASCII)
_SLOT = re.compile(r" *(?P<slot>[A-Za-z][A-Za-z_]*\d+(?:[_.]\d+)?)(?:\[(?P<job_id>\d+\.\d+)\])?: ", re.ASCII)
_INTRUDER = re.compile(r"(?<=[^\s\"'(\[=/])\d\d/\d\d/\d\d \d\d:\d\d:\d\d[ .]", re.ASCII)


class Header(NamedTuple):
    stamp: dict[str, slice]
    """Where the year, month, day, hour and so on stand, or the epoch."""
    fields: dict[str, slice]
    """`pid`, and in syslog `syslog_host` and `syslog_tag`."""
    end: int


class Prefix(NamedTuple):
    daemon: str
    fields: dict[str, slice]
    end: int


def _spans(found: re.Match[str]) -> dict[str, slice]:
    return {name: slice(*found.span(name)) for name, value in found.groupdict().items() if value is not None}


def _stamp(line: str, start: int) -> re.Match[str] | None:
    return next(filter(None, (form.match(line, start) for form in _STAMPS)), None)


def parse_header(line: str, start: int = 0) -> Header | None:
    """The header that begins at `start`, or None if there is no stamp."""
    stamp = _stamp(line, start)
    if stamp is None:
        return None
    fields, end = {}, stamp.end()
    if syslog := _SYSLOG.match(line, end):
        fields, end = _spans(syslog), syslog.end()
        if own_stamp := _stamp(line, end):  # a daemon that logs to standard output keeps its own header
            stamp, end = own_stamp, own_stamp.end()
    if tags := _TAGS.match(line, end):
        fields, end = fields | _spans(tags), tags.end()
    return Header(_spans(stamp), fields, end)


def parse_prefix(line: str, start: int) -> Prefix | None:
    """A shadow's `(12.0) (4711): `, a startd's `slot1_3: `, or the `(12.0) ` of a starter in the local universe."""
    for daemon, form in (("shadow", _SHADOW), ("startd", _SLOT), ("starter", _LOCAL_STARTER)):
        if found := form.match(line, start):
            return Prefix(daemon, _spans(found), found.end())
    return None


def find_intruder(line: str, start: int) -> int | None:
    """Where another message begins in mid-line, as happens after one that lacks its newline."""
    found = _INTRUDER.search(line, start)
    return found.start() if found else None
