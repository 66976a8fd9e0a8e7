"""What stands before a message: the stamp, the debug tags, syslog's own header and the daemon's prefix.

Every line has a header, and it holds no words, so it is read with plain regular expressions.
"""

import re
from typing import NamedTuple

from condorlog_parsers.spans import SpanReader

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]

NO_STAMP = "--:--:--"
"""Stands in for a stamp that was cut off."""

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
    rf"(?P<day>\d\d?)[-/ ]{_MONTH_NAME}[-/ ](?P<year>\d{{4}}|\d\d)",
    rf"{_MONTH_NAME} +(?P<day>\d\d?),? (?P<year>\d{{4}})",
]
_STAMPS = [
    rf"\[?{_WEEKDAY}(?:{'|'.join(_DATES)})(?: ++|[T_:-]){_TIME}\]?",
    rf"{_WEEKDAY}{_MONTH_NAME} ++(?P<day>\d\d?) {_TIME}(?: (?P<year>\d{{4}})(?= ))?",
    r"\(?(?P<epoch>\d{10})(?:\.(?P<fraction>\d{1,6}))?\)?(?= |$)",
]
ANY_STAMP_FORM = re.sub(r"\(\?P<\w+>", "(?:", "|".join(_STAMPS))
_SYSLOG = (
    r" (?P<syslog_host>[\w.-]++) (?:(?P<syslog_tag>[\w./-]++)\[(?P<pid>\d{1,18}+)\]: ?|(?P<syslog_tag>condor_[a-z_]++): "
    r"|(?P<syslog_tag>[\w./-]++) (?P<pid>\d{1,18}+) - (?:-|(?:\[[^]]*+\])++) )"  # RFC 5424
)
_TAGS = r"(?: *+\((?:pid:(?P<pid>\d{1,18}+)|(?:fd|tid|cid|bt):[\w:]++|D_[\w:|]++)\))* ?"
_NOT_OF_STAMP = ("syslog_host", "syslog_tag", "pid")
_PREFIXES = {
    "shadow": r"\((?:(?P<job_id>\d{1,18}+\.-?\d{1,18}+)|\?\.\?)\) \((?P<pid>\d{1,18}+)(?:>\d{1,18}+)?\)(?:>\(\d{1,18}+\))?: ?",
    "startd": r"(?P<slot>[A-Za-z][A-Za-z_-]*+\d{1,18}+(?:[_.]\d{1,18}+)?)(?:\[(?P<job_id>\d{1,18}+\.\d{1,18}+)\])?: ",
    "starter": r"\((?P<job_id>\d{1,18}+\.\d{1,18}+)\)  ?(?=[^ (])",
}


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


def _header(spans: dict[str, slice], end: int) -> Header:
    fields = {name: spans.pop(name) for name in _NOT_OF_STAMP if name in spans}
    return Header(spans, fields, end)


def _prefix(spans: dict[str, slice], end: int) -> Prefix:
    [daemon] = _PREFIXES.keys() & spans
    del spans[daemon]
    return Prefix(daemon, spans, end)


_read_header = SpanReader(f"(?:{'|'.join(_STAMPS)}|{NO_STAMP})(?:{_SYSLOG}|){_TAGS}", _header).read
parse_prefix = SpanReader(
    " *+(?:{})".format("|".join(f"{form}(?P<{by}>)" for by, form in _PREFIXES.items())), _prefix
).read
"""A shadow's `(12.0) (4711): `, a startd's `slot1_3: `, or the `(12.0) ` of a starter in the local universe."""


def parse_header(line: str, start: int = 0) -> Header | None:
    """The header that begins at `start`, or None if there is no stamp."""
    header = _read_header(line, start)
    # A daemon that logs to standard output keeps its own header behind syslog's.
    if header and "syslog_host" in header.fields and (own := _read_header(line, header.end)):
        return Header(own.stamp, header.fields | own.fields, own.end)
    return header
