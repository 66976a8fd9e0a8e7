"""The job event log in its classic text form: a job's `log` file, or a schedd's EVENT_LOG.

Every entry differs from the others and there can be millions, so this uses `re` where daemon messages use pyparsing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, pairwise

YEAR_IF_UNKNOWN = 1972
"""A leap year, so that 29 February is a date."""

_EVICTED, _SHADOW_EXCEPTION, _ABORTED, _HELD, _RELEASED = 4, 7, 9, 12, 13
_REMOTE_ERROR, _DISCONNECTED, _RECONNECTED, _RECONNECT_FAILED = 21, 22, 23, 24
_EXECUTING, _NODE_EXECUTING = 1, 14
_WITH_SLOT = {_EXECUTING, _NODE_EXECUTING, _REMOTE_ERROR, _DISCONNECTED, _RECONNECTED, _RECONNECT_FAILED}
_WITH_HOLD_CODE = {_HELD, _REMOTE_ERROR, _EVICTED}
_WITH_REASON = {*_WITH_HOLD_CODE, _SHADOW_EXCEPTION, _ABORTED, _RELEASED, _DISCONNECTED, _RECONNECT_FAILED}

_SPACE = r"[ \t\xa0]"
_ENTRY = re.compile(
    rf"^{_SPACE}*+(\d{{3}}){_SPACE}++\((-?\d{{1,18}})\.(-?\d{{1,18}})\.-?\d++\){_SPACE}++"
    rf"((?:(\d{{4}})-)?(\d\d)[-/](\d\d)(?:T|{_SPACE}++)(\d\d:\d\d:\d\d(?:\.\d{{1,6}})?)Z?)(.*)",
    re.MULTILINE | re.ASCII,
)
# As HTCondor writes it. Whatever is indented between the first line and the dots may be a user's text.
_INTACT_ENTRY = re.compile(
    r"^([ \t]{0,16}+)\d{3} \([-\d.]++\) .*+\n(?:\1[ \t].*+\n)*+\1\.\.\.\r?$", re.MULTILINE | re.ASCII
)
_TERMINATOR = re.compile(rf"\n{_SPACE}*+(?:\.\.\.|\u2026)")
_BLANK_LINE = re.compile(rf"\n{_SPACE}*+\r?\n")
_TERMINATOR_OR_PROSE = re.compile(rf"{_TERMINATOR.pattern}|{_BLANK_LINE.pattern}(?!\t)")
_ADDRESS = re.compile(r"<[^<>]*+>|<[^\s<>]++")
_SLOT = re.compile(
    r"(?:SlotName:|reconnect(?:ed)? to|(?:Error|Warning|Message) from \w+ on)\s++([^\s<,:]++(?: at [^\s<,:]++)?)"
)
_HOLD_CODE = re.compile(r"Code\s++(\d{1,9})\s++Subcode\s*+(-?\d{1,9})?")
_AFTER_REASON = re.compile(
    r"Code \d+ Subcode|Partitionable Resources|Trying to reconnect|Can ?not reconnect|Job terminated (?:by|of)"
)
_NOT_REASON = re.compile(r"\(\d\) |Usr \d|[\d.]+ - |Reason unspecified|Usage$")


@dataclass(frozen=True, slots=True)
class JobEvent:
    code: int
    job_id: str
    """The entry that opens an EVENT_LOG has -1.-1 or 0.0."""
    stamp: str
    time: datetime
    has_year: bool
    is_utc: bool
    headline: str
    address: str | None
    slot: str | None
    reason: str | None
    hold_code: int | None
    """For an eviction, its vacate code."""
    line: int
    """Counts from 1."""
    subcode: int | None = None


def parse_job_events(text: str) -> Iterator[JobEvent]:
    """The entries in order, wherever they stand. One with an impossible date is left out."""
    line, counted_to = 1, 0
    for entry, following in pairwise(chain(_entries(text), [None])):
        assert entry
        line += text.count("\n", counted_to, entry.start())
        counted_to = entry.start()
        if event := _event(entry, _body(text[entry.end() : following.start() if following else None]), line):
            yield event


def without_job_events(text: str) -> str:
    """Blanks the lines of intact entries, so that a hold reason in one is not read as something else."""
    return _INTACT_ENTRY.sub(lambda entry: "\n" * entry[0].count("\n"), text) if "..." in text else text


def _entries(text: str) -> Iterator[re.Match[str]]:
    """Leaves out what only looks like an entry, in the body of another."""
    before, body_end = None, 0
    for entry in _ENTRY.finditer(text):
        if before and entry.start(1) > entry.start():
            intact = _INTACT_ENTRY.match(text, before.start())
            before, body_end = None, intact.end() if intact else 0
        if entry.start() >= body_end:
            before = entry
            yield entry


def _body(text: str) -> str:
    """Pasted text may lack the closing dots, so unless it is double-spaced, a new paragraph also ends the body."""
    end = (_TERMINATOR if _BLANK_LINE.match(text) else _TERMINATOR_OR_PROSE).search(text)
    return text[: end.start()] if end else text


def _event(entry: re.Match[str], body: str, line: int) -> JobEvent | None:
    written_code, cluster, proc, stamp, year, month, day, clock, headline = entry.groups()
    try:
        time = datetime.fromisoformat(f"{year or YEAR_IF_UNKNOWN}-{month}-{day} {clock}")
    except ValueError:
        return None
    code = int(written_code)
    headline = headline.strip()
    if headline.endswith(("host:", " on", " to")):  # a mailer has wrapped it before the long address or name
        wrapped, _, body = body.lstrip().partition("\n")
        headline = f"{headline} {wrapped}".strip()
    address = _ADDRESS.search(headline)
    may_name_slot = code in _WITH_SLOT and ("SlotName" in body or code >= _REMOTE_ERROR)
    slot = _SLOT.search(f"{headline}\n{body}") if may_name_slot else None
    hold_codes = _HOLD_CODE.findall(f"{headline}\n{body}") if code in _WITH_HOLD_CODE else None
    return JobEvent(
        code=code,
        job_id=f"{int(cluster)}.{int(proc)}",
        stamp=stamp,
        time=time,
        has_year=year is not None,
        is_utc=stamp.endswith("Z"),
        headline=headline,
        address=address[0] if address else None,
        slot=slot[1].replace(" at ", "@") if slot else None,
        reason=_reason(body) if code in _WITH_REASON else None,
        hold_code=int(hold_codes[-1][0]) if hold_codes else None,  # any other is part of the reason
        subcode=int(hold_codes[-1][1]) if hold_codes and hold_codes[-1][1] else None,
        line=line,
    )


def _reason(body: str) -> str | None:
    """What is left when the fixed lines are taken away: a reason has no label before 24, and can span lines."""
    parts = []
    for written in body.split("\n"):
        text = " ".join(written.split())
        if _AFTER_REASON.match(text):
            break
        if text and not _NOT_REASON.match(text):
            parts.append(text)
    return " ".join(parts).removeprefix("Reason: ") or None
