"""The job event log: a job's `log` file, a DAG's nodes.log, or a schedd's EVENT_LOG.

Every entry differs from the others and there can be millions, so this uses `re` where daemon messages use pyparsing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from heapq import merge
from itertools import chain, pairwise

from condorlog_parsers.job_events.ads import MARK, as_text_entries
from condorlog_parsers.job_events.bodies import SPACE, details, headline_and_body
from condorlog_parsers.job_events.kinds import EVENTS, HEADLINE, KIND_OF_CODE, KINDS

__all__ = ["KINDS", "JobEvent", "count_entries", "parse_job_events", "without_job_events"]

YEAR_IF_UNKNOWN = 1972
"""A leap year, so that 29 February is a date."""

_GENERIC = 8
_STAMP = (
    r"(?:(?P<year>\d{4})[-/])?(?P<month>\d\d?)[-/](?P<day>\d\d?)(?:/(?P<short_year>\d\d))?"
    rf"(?:T|{SPACE}++)(?P<clock>\d\d:\d\d:\d\d(?:\.\d{{1,6}})?)Z?"
)
_ANY_HEADLINE = "|".join(words for _, _, words in EVENTS)
# With its stamp masked or cut, an entry needs its code and a known headline.
_HEADER = (
    rf"(?=[\d(])(?:(?P<code>\d{{1,3}}){SPACE}++)?(?:\((?P<job>[^()\n]{{1,60}})\){SPACE}++)?"
    rf"(?:(?(job)(?P<stamp>{_STAMP})|(?!))|(?(code)(?:\S{{1,20}}+ ){{0,2}}?(?={_ANY_HEADLINE})|(?!)))"
)
_ENTRY = re.compile(rf"^(?P<indent>{SPACE}*+)(?:\.\.\.{SPACE}*+)?{_HEADER}", re.MULTILINE | re.ASCII)
_NEXT_ON_THE_LINE = re.compile(rf" \.\.\. ++(?=\d{{3}} \(){_HEADER}", re.ASCII)
_OPENING = re.compile(rf'^(?!008)\d{{3}} \(\d++\.\d++\.\d++\) |{MARK}"(?!(?:: ?|><i>)8\b)', re.MULTILINE)
_JOB = re.compile(r"(-?\d{1,18})\.(-?\d{1,18})(?:\.-?\d++)?", re.ASCII)
# As HTCondor writes it. Whatever is indented between the first line and the dots may be a user's text.
_INTACT_ENTRY = re.compile(
    r"^([ \t]{0,16}+)\d{3} \([-\d.]++\) .*+\n(?:\1[ \t].*+\n)*+\1\.\.\.\r?$", re.MULTILINE | re.ASCII
)


@dataclass(frozen=True, slots=True)
class JobEvent:
    code: int
    kind: str | None
    job_id: str
    """Empty if it was masked, or if the entry is about a whole cluster."""
    stamp: str
    time: datetime | None
    """None if its stamp was masked or cut."""
    has_year: bool
    is_utc: bool
    headline: str
    line: int
    """Counts from 1."""
    address: str | None = None
    slot: str | None = None
    reason: str | None = None
    hold_code: int | None = None
    """For an eviction, its vacate code."""
    subcode: int | None = None
    status: int | None = None
    """With which the job or the POST script exited."""
    signal: int | None = None
    dag_node: str | None = None
    cpus: int | None = None
    """Of the slot."""
    usage: dict[str, int] = field(default_factory=dict)
    """`memory_used` and `memory_asked` in MB, `disk_used` and `disk_asked` in KB."""
    text_form: str | None = None
    """Only for an entry that was read from XML or JSON."""

    @property
    def fields(self) -> dict[str, str | int]:
        """All but the reason, under the names that daemons' messages have for them."""
        codes = ("code", "subcode") if self.kind == "vacate_reason" else ("hold_code", "hold_subcode")
        manner = "killed by signal" if self.signal else None if self.status is None else "exited with status"
        values = {
            "job_id": self.job_id or None,
            "schedd_addr" if self.kind == "submitted" else "startd_addr": self.address,
            "slot": self.slot,
            codes[0]: self.hold_code,
            codes[1]: self.subcode,
            "manner": manner,
            "status": self.signal or self.status,
            "dag_node": self.dag_node,
            "cpus": self.cpus,
            "stamp": None if self.time else "missing",
        }
        return {name: value for name, value in values.items() if value is not None} | self.usage


def parse_job_events(text: str) -> Iterator[JobEvent]:
    """The entries in order, wherever they stand. One with an impossible date is left out."""
    line, counted_to = 1, 0
    for start, header, rest in merge(_text_entries(text), _ad_entries(text), key=lambda entry: entry[0]):
        line += text.count("\n", counted_to, start)
        counted_to = start
        event = _event(header, rest, line, None if header.string is text else header.string)
        if event and event.code != _GENERIC:
            yield event


def count_entries(text: str) -> int:
    """How many entries begin in the text, whether or not they can be read."""
    return sum(1 for _ in _OPENING.finditer(text))


def without_job_events(text: str) -> str:
    """Blanks the lines of intact entries, so that a hold reason in one is not read as something else."""
    return _INTACT_ENTRY.sub(lambda entry: "\n" * entry[0].count("\n"), text) if "..." in text else text


_Entry = tuple[int, re.Match[str], str]
"""Where it begins, its header, and what follows that."""


def _text_entries(text: str) -> Iterator[_Entry]:
    for header, following in pairwise(chain(_headers(text), [None])):
        assert header
        yield header.start(), header, text[header.end() : following.start() if following else None]


def _ad_entries(text: str) -> Iterator[_Entry]:
    for start, entry in as_text_entries(text) if MARK in text else ():
        if header := _ENTRY.match(entry):
            yield start, header, entry[header.end() :]


def _headers(text: str) -> Iterator[re.Match[str]]:
    """Leaves out what only looks like an entry, in the body of another."""
    before, body_end = None, 0
    for header in _ENTRY.finditer(text):
        if before and header["indent"]:
            intact = _INTACT_ENTRY.match(text, before.start())
            before, body_end = None, intact.end() if intact else 0
        if header.start() >= body_end:
            before = header
            yield header
            line_end = text.find("\n", header.end())  # a web page may have run the entries together
            yield from _NEXT_ON_THE_LINE.finditer(text, header.end(), len(text) if line_end < 0 else line_end)


def _event(header: re.Match[str], rest: str, line: int, text_form: str | None) -> JobEvent | None:
    headline, body = headline_and_body(rest)
    known, job = HEADLINE.match(headline), _JOB.fullmatch(header["job"] or "")
    stamp, time = header["stamp"] or "", _time(header) if header["stamp"] else None
    if (stamp and not time) or not (known or (job and len(header["code"] or "") == 3)):
        return None
    kind: str | None
    if known and known.lastindex:
        code, kind = EVENTS[known.lastindex - 1][:2]
    else:
        code, kind = int(header["code"]), KIND_OF_CODE.get(int(header["code"]))
    if not stamp and header["code"] != f"{code:03}":
        return None
    return JobEvent(
        code=code,
        job_id=f"{int(job[1])}.{int(job[2])}" if job and "-" not in job[1] + job[2] else "",
        stamp=stamp,
        time=time,
        has_year=bool(header["year"] or header["short_year"]),
        is_utc=stamp.endswith("Z"),
        line=line,
        text_form=text_form,
        **details(kind, headline, body),
    )


def _time(header: re.Match[str]) -> datetime | None:
    year = header["year"] or (f"20{header['short_year']}" if header["short_year"] else YEAR_IF_UNKNOWN)
    try:
        time = datetime.fromisoformat(f"{year}-{header['month']:0>2}-{header['day']:0>2} {header['clock']}")
    except ValueError:
        return None
    return time if YEAR_IF_UNKNOWN <= time.year < 2100 else None
