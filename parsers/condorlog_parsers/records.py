"""Records that wrap a line of a log, as the journal, Docker, Fluent Bit, Loki and many others write them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from condorlog_parsers.header import parse_header
from condorlog_parsers.margins import VARYING, WIDEST, could_be_margin, fields_of
from condorlog_parsers.spans import ZERO_DIGITS

Key = tuple[str, ...]
Record = dict[Key, str]

MARGIN: Key = ("margin",)
"""Holds the names that stood before a record on its line."""

_DEEPEST = 12
_PAIR = re.compile(r'([\w.]++)=("(?:[^"\\]|\\.)*+"|[^\s"]*+) *+')
_PAIRS = re.compile(rf"(?:{_PAIR.pattern}){{2,}}+")
# ClassAds spell their attributes LikeThis, and a job's owner chooses many of their values.
_OF_ADS = {("MyType",), ("ClusterId",), ("EventTypeNumber",), ("JobStatus",)}
_ATTRIBUTE = re.compile(r"(?!(?:Message|Log|Line|Body|Log[EM][a-z]+)$)[A-Z][a-z]")
MESSAGE_KEY = re.compile(r"_?(?:(?:short_)?message|msg|log|line|body|raw|text(?:Payload)?)", re.IGNORECASE)
SOURCE_KEYS = [
    re.compile(rf"_?(?:{names})(?:[_.]?name)?", re.IGNORECASE)
    for names in (
        "pod",
        "host|node|instance",
        "container",
        "(?:syslog_)?ident(?:ifier)?|program|app|service",
        "file|path",
    )
]
"""The fields that say where a line is from, the likeliest to be its host first."""
_PID_KEY = re.compile(r"(?:syslog)?_?p(?:roc)?id", re.IGNORECASE)
_TIME_KEY = re.compile(r"time|date|^ts$", re.IGNORECASE)
_EPOCH = re.compile(r"(\d{10})\.?(\d{0,6})\d{0,3}")
_NAME = re.compile(r"(?=.*[A-Za-z.])[\w./\\:@-]{1,200}", re.ASCII)


def records_on(line: str) -> list[Record]:
    """The records on a line of JSON, which may have a margin, or of logfmt's `name="value"` pairs."""
    with suppress(ValueError, RecursionError):
        if _PAIRS.fullmatch(line):
            return [{(name,): json.loads(text) if text[:1] == '"' else text for name, text in _PAIR.findall(line)}]
        start = line.index("{", 0, WIDEST)
        before = line[:start].encode("ascii", "replace").translate(ZERO_DIGITS).decode()
        if not before.strip("[ \x1e"):
            return list(records_in(json.loads(line.strip(" ,\x1e"))))
        if could_be_margin(before):
            names = " ".join(line[name] for name in fields_of(before).names)
            return list(records_in(json.loads(line[start:]), {MARGIN: names}))
    return []


def records_in(value: object, around: Record | None = None, key: Key = ()) -> Iterator[Record]:
    """Flattens an object. Each item of a list is a record, and has the fields of the objects around it too."""
    record, lists = dict(around or {}), list[tuple[Key, list[object]]]()
    pending = [(key, value)]
    for at, item in pending:
        if isinstance(item, str | int | float):
            record[at] = str(item)
        elif len(at) > _DEEPEST:
            continue
        elif isinstance(item, dict):
            pending += [((*at, name), inner) for name, inner in item.items()]
        elif isinstance(item, list) and item:
            if all(isinstance(inner, int) and 0 <= inner < 256 for inner in item):  # the journal's text with colours
                record[at] = bytes(item).decode(errors="replace")
            elif isinstance(item[0], dict | list):
                lists.append((at, item))
            else:
                pending += [((*at, str(number)), inner) for number, inner in enumerate(item)]
    if not lists:
        yield record
    for at, items in lists:
        for item in items:
            yield from records_in(item, record, (*at, ""))


def may_hold_line(record: Record, key: Key) -> bool:
    own = key[:-1]
    return bool(key) and not _ATTRIBUTE.match(key[-1]) and not any((*own, *name) in record for name in _OF_ADS)


def may_name_source(key: Key, value: str) -> bool:
    """The journal's many fields in capitals describe a process or a message, and change within one source."""
    return is_name(value) and not key[-1].isupper() and not _TIME_KEY.search(key[-1])


def is_name(value: str) -> bool:
    return _NAME.fullmatch(value) is not None and not VARYING.fullmatch(value) and not parse_header(value)


def header_for(record: Record) -> str | None:
    """A daemon that logs to syslog writes no header, so the record's time and pid stand in for it."""
    stamp = next(filter(None, (_stamp(value) for key, value in record.items() if _TIME_KEY.search(key[-1]))), None)
    pid = next((value for key, value in record.items() if _PID_KEY.fullmatch(key[-1]) and value.isdigit()), None)
    return stamp and f"{stamp} " + (f"(pid:{pid}) " if pid else "")


def _stamp(value: str) -> str | None:
    if epoch := _EPOCH.fullmatch(value):
        return f"{datetime.fromtimestamp(int(epoch[1]), UTC):%Y-%m-%d %H:%M:%S}.{epoch[2]:0<6}"
    header = parse_header(value)
    return value if header and header.end == len(value) else None
