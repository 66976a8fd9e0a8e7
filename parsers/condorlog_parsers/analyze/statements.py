"""Finds what condor_q said, one statement at a time, without deciding which job each is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from condorlog_parsers.analyze.grammar import COUNTS, STATUSES, Opening, parse_beginning
from condorlog_parsers.analyze_text import Cursor, NumberedLine, Stated, lines_of
from condorlog_parsers.conditions import take_conditions, unpadded
from condorlog_parsers.expressions import STRING
from condorlog_parsers.header import MONTHS
from condorlog_parsers.job_events import without_job_events

_LINES_PER_STATEMENT = 5
_LONGEST_OPENING = 400

_COMMAND = re.compile(r"condor_q (?=.{0,200}?-(?:ana|bet))(?:\S+ ){0,8}?(\d{1,18}\.\d{1,18})(?!\.?\w)")
_DAEMON_ANALYSIS = re.compile(r"(?:^|\. )Analysis:$")
_SUMMARY_ROW = re.compile(
    r"(\d{1,18}\.\d{1,18}) (?:(?:\d+:)?\d+/(\d+) )?(\d{1,9}) (\d{1,9}) (?:\d+/)?(\d{1,9}) (\d{1,9}) (\d{1,9})(?!\S)"
)
# Where a line break was, in text that a mailer has refilled as a paragraph. A user's own text is passed over.
_LOST_BREAK = re.compile(
    rf"Hold reason:.*|[=(,] ?{STRING}|"
    r"(?:machines,|\b(?:requirements|pool|reasons|jobs?|users|offline|recorded\.)|:\d\d \d{4})"
    r"( )(?=\d+(?: slots)?(?: (?:are|reject|match|would)\b|$)|(?:No|Last|Reason)(?: succ| fail| for|$))"
)


class Count(NamedTuple):
    """A number of slots and the line that states it."""

    n: int
    line: int


@dataclass(frozen=True)
class Statement:
    kind: str
    job_id: str
    """Empty unless the statement itself names the job."""
    first_line: int
    last_line: int
    facts: dict[str, Any]
    """By the name of a field of Analysis, or by a key of its counts."""


def statements_in(text: str) -> Iterator[Statement]:
    cursor = Cursor([piece for line in lines_of(without_job_events(text)) for piece in _with_breaks_restored(line)])
    lines_after_failure = range(0)
    n_summarised = None
    while cursor:
        before = cursor.last
        parsed = _parse_next(cursor)
        first = cursor.take()
        if not parsed:
            if command := _COMMAND.search(first.text):
                yield Statement("command", unpadded(command[1]), first.number, first.number, {})
            elif n_summarised is not None and (row := _SUMMARY_ROW.match(f"{first.text} {cursor.next_text}")):
                yield from _summary_row(row, n_summarised, first.number)
            continue
        kind, fields, length = parsed
        rest = _take_opening(cursor, length)
        if kind == "summary_heading":
            n_summarised = int(fields["n_slots"])
        elif kind == "last_failure":
            lines_after_failure = range(first.number, first.number + _LINES_PER_STATEMENT)
        elif kind == "autocluster_reason" and first.number in lines_after_failure:
            kind = "failure_reason"
        elif kind == "status" and "job_id" not in fields and rest not in ("", "."):
            kind = "other"  # a sentence that begins alike
        # A blank line precedes a reason, so more than one means that the text is double-spaced.
        facts = _facts(kind, fields, rest, first.number, cursor, line_spacing=1 + (first.number - before.number > 2))
        if kind == "step_table" and (_DAEMON_ANALYSIS.search(before.text) or "has the following" in cursor.next_text):
            facts = None  # a daemon's table, from a log in the same mail
        if facts is not None:
            job_id = unpadded(fields["job_id"]) if "job_id" in fields else ""
            yield Statement(kind, job_id, first.number, cursor.last.number, facts)


def _with_breaks_restored(line: NumberedLine) -> Iterator[NumberedLine]:
    start = 0
    for lost in _LOST_BREAK.finditer(line.text):
        if lost[1]:
            piece = line.text[start : lost.start(1)]
            yield NumberedLine(line.number, piece, piece)
            start = lost.end()
    yield NumberedLine(line.number, line.text[start:], line.raw)


def _parse_next(cursor: Cursor) -> Opening | None:
    """The following lines are included because the statement may have been wrapped."""
    if not cursor.next_text.strip("-"):
        return None
    return parse_beginning(" ".join(line.text[:_LONGEST_OPENING] for line in cursor.peek(_LINES_PER_STATEMENT)))


def _take_opening(cursor: Cursor, length: int) -> str:
    """Takes the further lines that the grammar covered, and returns what is left of the last."""
    while cursor and length > len(cursor.last.text):
        length -= len(cursor.last.text) + 1
        cursor.take()
    return cursor.last.text[length:].strip()


def _facts(
    kind: str, fields: dict[str, str], rest: str, line: int, cursor: Cursor, line_spacing: int
) -> dict[str, Any] | None:
    """Takes the lines that belong to the statement. None if it is of no use."""
    match kind:
        case "schedd":
            return {"schedd": fields["schedd"].replace(" at ", "@"), "schedd_addr": fields.get("schedd_addr")}
        case "heading":
            n_slots = int(fields["n_slots"]) if "n_slots" in fields else None
            return {"n_slots": n_slots, "heading_comes_last": "priority" in fields}
        case "count":
            return {COUNTS[fields["wording"]]: Count(int(fields["n"]), line)}
        case "status":
            return {kind: Stated(STATUSES[fields["wording"]], line)}
        case "universe":
            return {kind: Stated(fields["universe"].lower(), line)}
        case "schedd_policy":
            return {
                "schedd_refusal" if fields["value"] == "false" else "schedd_consent": Stated(
                    fields["universe"].lower(), line
                )
            }
        case "last_match" | "last_failure":
            return {kind: _date(fields["date"])}
        case "hold_reason" | "failure_reason":
            parts = [rest]
            while cursor.is_wrapped(line_spacing) and not _parse_next(cursor) and "condor_q" not in cursor.next_text:
                parts.append(cursor.take_continuation())
            return {kind: Stated(reason, line) if (reason := "".join(parts).strip()) else None}
        case "requirements":
            line = cursor.last.number if rest or not cursor else cursor.peek(1)[0].number
            return {kind: Stated(expression, line) if (expression := cursor.finish_expression(rest)) else None}
        case "attributes":
            return {kind: cursor.take_attributes()}
        case "conditions" | "step_table" | "ranked_table":
            return {"suggestions" if kind == "ranked_table" else "conditions": list(take_conditions(cursor))}
        case "slot_conditions":
            return {kind: list(take_conditions(cursor))}
        case "slot_heading" | "slot_job":
            return {}
        case "slot_summary":
            accepting, both = int(fields["n_accepting"]), int(fields["n_both"])
            counts = {"rejected_by_job": 1 - accepting, "rejected_by_slot": accepting - both, "available": both}
            return {"slot": fields["slot"], "n_slots": 1} | {key: Count(n, line) for key, n in counts.items()}
    return None


def _summary_row(row: re.Match[str], n_slots: int, line: int) -> Iterator[Statement]:
    """A row of `-analyze:summary` stands for like jobs. Its counts mean nothing if none of them is idle."""
    job_id, n_idle, n_suitable, *others = row.groups()
    if n_idle != "0":
        keys = ("rejected_by_job", "rejected_by_slot", "running_yours", "serving_others", "available")
        numbers = [max(n_slots - int(n_suitable), 0), *map(int, others)]
        counts = {key: Count(n, line) for key, n in zip(keys, numbers, strict=True)}
        yield Statement("summary_row", unpadded(job_id), line, line, {"n_slots": n_slots, **counts})


def _date(written: str) -> datetime | None:
    """Reads ctime's form. strptime would want the month in the reader's language."""
    _, month, day, hour, minute, second, year = re.split("[ :]", written)
    try:
        return datetime(int(year), MONTHS.index(month) + 1, int(day), int(hour), int(minute), int(second))
    except ValueError:
        return None
