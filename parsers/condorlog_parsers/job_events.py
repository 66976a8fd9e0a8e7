"""The job event log: a job's `log` file, a DAG's nodes.log, or a schedd's EVENT_LOG.

Every entry differs from the others and there can be millions, so this uses `re` where daemon messages use pyparsing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from heapq import merge
from itertools import chain, pairwise

from condorlog_parsers.job_event_ads import MARK, as_text_entries

YEAR_IF_UNKNOWN = 1972
"""A leap year, so that 29 February is a date."""

# An entry that means the same as a daemon's message has that message's kind, and so its phrases and reasons.
_EVENTS = [
    (0, "submitted", "Job submitted from host"),
    (1, "executing", "Job executing on host"),
    (2, "remote_error", r"(?:\(\d\) )?Job (?:file not executable|not properly linked for Condor)\."),
    (4, "vacate_reason", r"Job was evicted\.?"),
    (5, "job_terminated", r"Job terminated\.?"),
    (6, "usage_updated", r"Image size of job updated: \d+"),
    (7, "fatal_error", "Shadow exception!"),
    (9, "being_removed", r"Job was aborted(?: by the user)?\.?"),
    (10, "run_suspended", r"Job was suspended\.?"),
    (11, "run_unsuspended", r"Job was unsuspended\.?"),
    (12, "going_on_hold", r"Job was held\.?"),
    (13, "job_released", r"Job was released\.?"),
    (14, "node_executing", r"Node \d+ executing on host"),
    (16, "post_script_ended", r"POST Script terminated\."),
    (21, "remote_error", r"Error from \w+ on \S+(?: at \S+)?:"),
    (21, "remote_message", r"(?:Warning|Message) from \w+ on \S+(?: at \S+)?:"),
    (22, "starter_lost", "Job disconnected, (?:attempting to|can ?not) reconnect"),
    (23, "reconnected", "Job reconnected to"),
    (24, "reconnect_failed", "Job reconnection failed"),
    (26, "grid_resource_down", "Detected Down Grid Resource"),
    (27, "sent_to_grid", "Job submitted to grid resource"),
    (40, "input_queued", "Entered queue to transfer input files"),
    (40, "input_started", "Started transferring input files"),
    (40, "input_arrived", "Finished transferring input files"),
    (40, "output_queued", "Entered queue to transfer output files"),
    (40, "output_started", "Started transferring output files"),
    (40, "output_arrived", "Finished transferring output files"),
]
_HEADLINE = re.compile("|".join(f"({words})" for _, _, words in _EVENTS))
_KIND_OF_CODE = dict.fromkeys(range(47), "other_event") | {code: kind for code, kind, _ in _EVENTS[::-1] if code != 40}
KINDS = {"being_requeued", *_KIND_OF_CODE.values(), *(kind for _, kind, _ in _EVENTS)}
_GENERIC = 8
_WITH_CODE = {"going_on_hold", "remote_error", "vacate_reason", "being_requeued"}
_WITH_ERROR = {*_WITH_CODE, "fatal_error", "remote_message"}
_WITH_REASON = {*_WITH_ERROR, "being_removed", "job_released", "starter_lost", "reconnect_failed"}
_WITH_SLOT = {"executing", "node_executing", "starter_lost", "reconnected", "reconnect_failed"}
_WITH_ADDRESS = {*_WITH_SLOT, "submitted", "input_queued", "input_started", "output_queued", "output_started"}
_WITH_ENDING = {"job_terminated", "being_requeued", "post_script_ended"}

_SPACE = r"[ \t\xa0]"
_STAMP = (
    r"(?:(?P<year>\d{4})[-/])?(?P<month>\d\d?)[-/](?P<day>\d\d?)(?:/(?P<short_year>\d\d))?"
    rf"(?:T|{_SPACE}++)(?P<clock>\d\d:\d\d:\d\d(?:\.\d{{1,6}})?)Z?"
)
_ANY_HEADLINE = "|".join(words for _, _, words in _EVENTS)
# With its stamp masked or cut, an entry needs its code and a known headline.
_HEADER = (
    rf"(?=[\d(])(?:(?P<code>\d{{1,3}}){_SPACE}++)?(?:\((?P<job>[^()\n]{{1,60}})\){_SPACE}++)?"
    rf"(?:(?(job)(?P<stamp>{_STAMP})|(?!))|(?(code)(?:\S{{1,20}}+ ){{0,2}}?(?={_ANY_HEADLINE})|(?!)))"
)
_ENTRY = re.compile(rf"^(?P<indent>{_SPACE}*+)(?:\.\.\.{_SPACE}*+)?{_HEADER}", re.MULTILINE | re.ASCII)
_NEXT_ON_THE_LINE = re.compile(rf" \.\.\. ++(?=\d{{3}} \(){_HEADER}", re.ASCII)
_OPENING = re.compile(rf'^(?!008)\d{{3}} \(\d++\.\d++\.\d++\) |{MARK}"(?!(?:: ?|><i>)8\b)', re.MULTILINE)
_JOB = re.compile(r"(-?\d{1,18})\.(-?\d{1,18})(?:\.-?\d++)?", re.ASCII)
# As HTCondor writes it. Whatever is indented between the first line and the dots may be a user's text.
_INTACT_ENTRY = re.compile(
    r"^([ \t]{0,16}+)\d{3} \([-\d.]++\) .*+\n(?:\1[ \t].*+\n)*+\1\.\.\.\r?$", re.MULTILINE | re.ASCII
)
_TERMINATOR = re.compile(rf"\n{_SPACE}*+(?:\.\.\.|\u2026|```)")
_BLANK_LINE = re.compile(rf"\n{_SPACE}*+\r?\n")
_TERMINATOR_OR_PROSE = re.compile(rf"{_TERMINATOR.pattern}|{_BLANK_LINE.pattern}(?!\t)")
_LOST_BREAK = re.compile(
    r" (?=Code \d+ Subcode|Partitionable Resources|Trying to reconnect|Can ?not reconnect|\(\d\) [A-Z]|Usr \d|Reason: "
    r"|\d++ ++- ++[A-Z]|\.\.\.\s*+$)|(?<=Sent By Job) |(?<=Received By Job) "
)
_MASK = re.compile(r"(?<=[<=@\[])<([\w.-]{1,60})>")
_ADDRESS = re.compile(r"<[^<>]*+>|<[^\s<>]++")
_SLOT = re.compile(r"(?:SlotName:|reconnect(?:ed)? to)\s++([^\s<,:]++(?: at [^\s<,:]++)?)")
_BLAMED_SLOT = re.compile(
    r"(?:(?:Error|Warning|Message) from (?:\w+ on )?(?=[^\s:]++(?: at [^\s:]++)?:)|execution point (?=[^\s@]++@))"
    r"([\w@.-]+?(?: at [\w.-]+?)?)(?:using protocol|[.:]?(?:\s|$)(?!at ))"
)
_DAG_NODE = re.compile(r"DAG Node: *+(\S+)")
_HOLD_CODE = re.compile(r"Code\s++(\d{1,9})\s++Subcode\s*+(-?\d{1,9})?")
_EVICTION_CODE = re.compile(rf"Job was evicted\. {_HOLD_CODE.pattern}")
_ENDING = re.compile(
    r"(?:Abn|N)ormal termination \((?:return value (?P<status>-?\d{1,10})|signal (?P<signal>\d{1,9}))\)"
)
_RESOURCE = re.compile(r"(Memory|Disk) \([MK]B\) *+:((?: ++\d{1,18}\b){2,3})")
_MEMORY_USED = re.compile(r"(?<!\d)(\d{1,18}) ++- ++MemoryUsage")
_AFTER_REASON = re.compile(
    r"Code \d+ Subcode|Partitionable Resources|Trying to reconnect|Can ?not reconnect|Job terminated (?:by|of)"
)
_NOT_REASON = re.compile(r"\(\d\) |Usr \d|[\d.]+ - |Reason unspecified|Usage$")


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
    headline, body = _headline_and_body(rest)
    known, job = _HEADLINE.match(headline), _JOB.fullmatch(header["job"] or "")
    stamp, time = header["stamp"] or "", _time(header) if header["stamp"] else None
    if (stamp and not time) or not (known or (job and len(header["code"] or "") == 3)):
        return None
    if known and known.lastindex:
        code, kind = _EVENTS[known.lastindex - 1][:2]
    else:
        code, kind = int(header["code"]), _KIND_OF_CODE.get(int(header["code"]), "")
    if not stamp and header["code"] != f"{code:03}":
        return None
    if known and (kind in _WITH_REASON or kind in _WITH_ENDING):  # its body may have been run into its first line
        end = (_EVICTION_CODE.match(headline) or known).end()
        headline, body = headline[:end], _LOST_BREAK.sub("\n", headline[end:]).removesuffix("...") + body
    if kind == "vacate_reason" and "(0) Job terminated and was requeued" in body:
        kind = "being_requeued"
    whole = f"{headline}\n{body}"
    ending = _ENDING.search(body) if kind in _WITH_ENDING else None
    hold_code, subcode = _codes(headline, body) if kind in _WITH_CODE else (None, None)
    reason = _reason(body) if kind in _WITH_REASON else ending and ending[0]
    address = _ADDRESS.search(_MASK.sub(r"\1", whole)) if kind in _WITH_ADDRESS else None
    node = _DAG_NODE.search(whole) if kind in ("submitted", "post_script_ended", "other_event") else None
    return JobEvent(
        code=code,
        kind=kind or None,
        job_id=f"{int(job[1])}.{int(job[2])}" if job and "-" not in job[1] + job[2] else "",
        stamp=stamp,
        time=time,
        has_year=bool(header["year"] or header["short_year"]),
        is_utc=stamp.endswith("Z"),
        headline=headline,
        line=line,
        address="".join(address[0].split()) if address else None,
        slot=_slot(kind, whole, f"{headline} {reason}"),
        reason=reason,
        hold_code=hold_code,
        subcode=subcode,
        status=int(ending["status"]) if ending and ending["status"] else None,
        signal=int(ending["signal"]) if ending and ending["signal"] else None,
        dag_node=node[1] if node else None,
        usage=_usage(body),
        text_form=text_form,
    )


def _headline_and_body(text: str) -> tuple[str, str]:
    """Pasted text may lack the closing dots, so unless it is double-spaced, a new paragraph also ends the body."""
    headline = text.partition("\n")[0]
    body, headline = text[len(headline) :], headline.strip()
    if end := (_TERMINATOR if _BLANK_LINE.match(body) else _TERMINATOR_OR_PROSE).search(body):
        body = body[: end.start()]
    if headline.endswith(("host:", " on", " to")):  # a mailer has wrapped it before the long address or name
        wrapped, _, body = body.lstrip().partition("\n")
        headline = f"{headline} {wrapped}".strip()
    return headline, body


def _time(header: re.Match[str]) -> datetime | None:
    year = header["year"] or (f"20{header['short_year']}" if header["short_year"] else YEAR_IF_UNKNOWN)
    try:
        time = datetime.fromisoformat(f"{year}-{header['month']:0>2}-{header['day']:0>2} {header['clock']}")
    except ValueError:
        return None
    return time if YEAR_IF_UNKNOWN <= time.year < 2100 else None


def _codes(headline: str, body: str) -> tuple[int | None, int | None]:
    """Any other codes than these are part of the reason. 0 stands for none."""
    code, subcode = (_HOLD_CODE.findall(headline) or _HOLD_CODE.findall(body) or [("0", "")])[-1]
    return (int(code), int(subcode) if subcode else None) if int(code) else (None, None)


def _slot(kind: str, whole: str, words: str) -> str | None:
    found = (
        _SLOT.search(whole) if kind in _WITH_SLOT else _BLAMED_SLOT.search(words[:400]) if kind in _WITH_ERROR else None
    )
    return found[1].replace(" at ", "@") if found else None


def _reason(body: str) -> str | None:
    """What is left when the fixed lines are taken away: a reason has no label before 24, and can span lines."""
    parts: list[str] = []
    for written in body.split("\n"):
        text = " ".join(written.split())
        is_fixed = _NOT_REASON.match(text)
        if _AFTER_REASON.match(text) or (is_fixed and parts):
            break
        if text and not is_fixed:
            parts.append(text)
    return " ".join(parts).removeprefix("Reason: ") or None


def _usage(body: str) -> dict[str, int]:
    if "Partitionable Resources" not in body:
        used = _MEMORY_USED.search(body) if "MemoryUsage" in body else None
        return {"memory_used": int(used[1])} if used else {}
    usage: dict[str, int] = {}
    for name, columns in _RESOURCE.findall(body):
        numbers = list(map(int, columns.split()))
        if len(numbers) == 2 + ("Allocated" in body):  # otherwise the usage is blank
            usage |= {f"{name.lower()}_used": numbers[0], f"{name.lower()}_asked": numbers[1]}
    return usage
