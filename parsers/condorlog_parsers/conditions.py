"""Tables of conditions and lists of attributes, which condor_q prints and daemons also write into their logs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from string import digits

from condorlog_parsers.analyze_text import Cursor, Stated, is_prose, lines_of

__all__ = ["Condition", "RefusalAnalysis", "Stated", "parse_refusal", "take_conditions", "unpadded"]

_FILLER = re.compile(r"(?:(?:Step|Slots|Clusters|Machines|Matched|If|Drained|Condition|Suggestion)\b|[-. ])++|\[\.+\]")
_COUNT = r"\d{1,9}|never|always"
_STEP_ROW = re.compile(rf"\[(\d{{1,9}})\] ({_COUNT})(?: |$)(?:({_COUNT}) (?=[A-Za-z_(\[!\"]))?")
_RANKED_ROW = re.compile(r"\d{1,9} (?!REMOVE|MODIFY)(?=[A-Za-z_(!\"])")
_RANKED_ROW_END = re.compile(r"\d+|(?:\d+ )?(?:REMOVE|MODIFY|(?:MODIFY )?TO\b.*)")
_SUGGESTION = re.compile(r"(?<=\d) (REMOVE|MODIFY(?: TO\b.*)?)$")
_STEP_REFERENCE = re.compile(r"(?<![\w)\]}])\[\d{1,9}\]")
_OWNER = re.compile(r"(?:(Job|Slot) )?(?:(\S+) )?(?:has|defines) the following attributes")
_JOB_ID = re.compile(r"\d{1,18}\.\d{1,18}")


@dataclass(frozen=True)
class Condition:
    """One row of a table: a part of a Requirements expression, and how many candidates satisfy it."""

    step: int | None
    """What other rows call this one. None in the older table, whose rows are sorted by count."""
    n_matched: int
    text: str
    suggestion: str | None
    line: int
    n_if_drained: int | None = None
    """How many partitionable slots would satisfy it if emptied; a column since 24."""

    @property
    def is_combination(self) -> bool:
        """Whether the row is made of earlier rows, as in `[0] || [1]`."""
        return bool(_STEP_REFERENCE.search(self.text.partition('"')[0]))

    @property
    def steps(self) -> list[int]:
        """The rows that it is made of."""
        return [int(step[1:-1]) for step in _STEP_REFERENCE.findall(self.text)]


@dataclass(frozen=True)
class RefusalAnalysis:
    """Why a daemon found that a job and a slot do not match. Lines count from 0, the stamped one."""

    conditions: list[Condition]
    slot_attributes: dict[str, Stated]
    job_attributes: dict[str, Stated]
    job_id: str | None
    slot: str | None


def unpadded(job_id: str) -> str:
    return ".".join(str(int(number)) for number in job_id.split("."))


def take_conditions(cursor: Cursor) -> Iterator[Condition]:
    """The rows of the table that begins at the cursor, with or without its heading."""
    while cursor:
        if _FILLER.fullmatch(cursor.next_text):
            cursor.take()
            continue
        if row := _STEP_ROW.match(cursor.next_text):
            condition = _take_step_row(cursor, row)
        elif (row := _RANKED_ROW.match(cursor.next_text)) and not is_prose(cursor.next_text):
            condition = _take_ranked_row(cursor, row)
        else:
            return
        if condition:
            yield condition


def parse_refusal(message: str) -> RefusalAnalysis:
    """Reads a log message that ends its first line with "Analysis:"."""
    cursor = Cursor(lines_of(message, first_number=0))
    conditions: list[Condition] = []
    attributes: dict[str, dict[str, Stated]] = {"Slot": {}, "Job": {}}
    names: dict[str, str | None] = {}
    while cursor:
        if owner := _OWNER.match(cursor.take().text):
            side = owner[1] or "Slot"
            names[side] = owner[2]
            for name, stated in cursor.take_attributes().items():
                attributes[side][name.removeprefix("TARGET.")] = stated
        conditions += take_conditions(cursor)
    job_id = _JOB_ID.fullmatch(names.get("Job") or "")
    return RefusalAnalysis(
        conditions, attributes["Slot"], attributes["Job"], unpadded(job_id[0]) if job_id else None, names.get("Slot")
    )


def _take_step_row(cursor: Cursor, row: re.Match[str]) -> Condition | None:
    """None for a constant that is always true: it has no count, and rules nothing out."""
    line = cursor.take()
    text = cursor.finish_expression(line.text[row.end() :])
    step, matched, if_drained = row.groups("")
    if matched == "always":
        return None
    n_matched = 0 if matched == "never" else int(matched)
    return Condition(int(step), n_matched, text, None, line.number, int(if_drained) if if_drained.isdigit() else None)


def _take_ranked_row(cursor: Cursor, row: re.Match[str]) -> Condition | None:
    """The count follows the condition: after a space, with none, or on the next line. None if it was cut off."""
    line = cursor.take()
    text = cursor.finish_expression(line.text[row.end() :])
    for _ in ("count", "suggestion", "suggested value"):
        if cursor and (text.endswith("MODIFY TO") or _RANKED_ROW_END.fullmatch(cursor.next_text)):
            text += f" {cursor.take().text}"
    suggestion = _SUGGESTION.search(text)
    counted = text[: suggestion.start()] if suggestion else text
    condition = counted.rstrip(digits)
    count = counted[len(condition) :]
    if not 0 < len(count) < 10:
        return None
    return Condition(None, int(count), condition.rstrip(), suggestion[1] if suggestion else None, line.number)
