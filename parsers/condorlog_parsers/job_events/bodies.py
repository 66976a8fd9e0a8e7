"""What follows an entry's stamp: its headline, and what its further lines say."""

import re
from typing import Any

from condorlog_parsers.job_events.kinds import HEADLINE

SPACE = r"[ \t\xa0]"
_WITH_CODE = {"going_on_hold", "remote_error", "vacate_reason", "being_requeued"}
_WITH_ERROR = {*_WITH_CODE, "fatal_error", "remote_message"}
_WITH_REASON = {*_WITH_ERROR, "being_removed", "job_released", "starter_lost", "reconnect_failed"}
_WITH_SLOT = {"executing", "node_executing", "starter_lost", "reconnected", "reconnect_failed"}
_WITH_ADDRESS = {*_WITH_SLOT, "submitted", "input_queued", "input_started", "output_queued", "output_started"}
_WITH_ENDING = {"job_terminated", "being_requeued", "post_script_ended"}

_TERMINATOR = re.compile(rf"\n{SPACE}*+(?:\.\.\.|\u2026|```)")
_BLANK_LINE = re.compile(rf"\n{SPACE}*+\r?\n")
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
# "Cpus = 2" in the entry of a start. In a table of resources, the last column is the slot's, or else the request.
_CPUS = re.compile(r"^[ \t]*+Cpus *+(?:=|:(?: ++[\d.]++(?= ++\d))*+) ++(\d{1,6})[ \r]*+$", re.MULTILINE)
_MEMORY_USED = re.compile(r"(?<!\d)(\d{1,18}) ++- ++MemoryUsage")
_AFTER_REASON = re.compile(
    r"Code \d+ Subcode|Partitionable Resources|Trying to reconnect|Can ?not reconnect|Job terminated (?:by|of)"
)
_NOT_REASON = re.compile(r"\(\d\) |Usr \d|[\d.]+ - |Reason unspecified|Usage$")


def headline_and_body(text: str) -> tuple[str, str]:
    """Pasted text may lack the closing dots, so unless it is double-spaced, a new paragraph also ends the body."""
    headline = text.partition("\n")[0]
    body, headline = text[len(headline) :], headline.strip()
    if end := (_TERMINATOR if _BLANK_LINE.match(body) else _TERMINATOR_OR_PROSE).search(body):
        body = body[: end.start()]
    if headline.endswith(("host:", " on", " to")):  # a mailer has wrapped it before the long address or name
        wrapped, _, body = body.lstrip().partition("\n")
        headline = f"{headline} {wrapped}".strip()
    return headline, body


def details(kind: str | None, headline: str, body: str) -> dict[str, Any]:
    """The entry's kind, its headline and all that it says, under the names that `JobEvent` has."""
    if (kind in _WITH_REASON or kind in _WITH_ENDING) and (known := HEADLINE.match(headline)):
        end = (_EVICTION_CODE.match(headline) or known).end()  # its body may have been run into its first line
        headline, body = headline[:end], _LOST_BREAK.sub("\n", headline[end:]).removesuffix("...") + body
    if kind == "vacate_reason" and "(0) Job terminated and was requeued" in body:
        kind = "being_requeued"
    whole = f"{headline}\n{body}"
    ending = _ENDING.search(body) if kind in _WITH_ENDING else None
    hold_code, subcode = _codes(headline, body) if kind in _WITH_CODE else (None, None)
    reason = _reason(body) if kind in _WITH_REASON else ending and ending[0]
    address = _ADDRESS.search(_MASK.sub(r"\1", whole)) if kind in _WITH_ADDRESS else None
    node = _DAG_NODE.search(whole) if kind in ("submitted", "post_script_ended", "other_event") else None
    cpus = _CPUS.search(body) if "Cpus" in body else None
    return {
        "kind": kind,
        "headline": headline,
        "address": "".join(address[0].split()) if address else None,
        "slot": _slot(kind, whole, f"{headline} {reason}"),
        "reason": reason,
        "hold_code": hold_code,
        "subcode": subcode,
        "status": int(ending["status"]) if ending and ending["status"] else None,
        "signal": int(ending["signal"]) if ending and ending["signal"] else None,
        "dag_node": node[1] if node else None,
        "cpus": int(cpus[1]) if cpus else None,
        "usage": _usage(body),
    }


def _codes(headline: str, body: str) -> tuple[int | None, int | None]:
    """Any other codes than these are part of the reason. 0 stands for none."""
    code, subcode = (_HOLD_CODE.findall(headline) or _HOLD_CODE.findall(body) or [("0", "")])[-1]
    return (int(code), int(subcode) if subcode else None) if int(code) else (None, None)


def _slot(kind: str | None, whole: str, words: str) -> str | None:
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
