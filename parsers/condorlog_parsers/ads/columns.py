"""The output of `-autoformat`, whose columns are named by the command above it, by a heading, or by labels."""

import re
from collections.abc import Iterator

from condorlog_parsers.ads.ad import KNOWN, REASONS, Ad, is_job, made_ad
from condorlog_parsers.ads.reasons import whole_reason
from condorlog_parsers.analyze_text import Cursor, lines_of

_SPELLED = {name.lower(): name for name in KNOWN}
_CUE = re.compile(r" -a(?:f|uto)|^ *ID ", re.MULTILINE)
_COMMAND = re.compile(
    r"(?:^|[$#%>] ?)condor_(?:ce_)?(?:q|history) (?:.{0,200} )?-a(?:f|utoformat)(?P<flags>:\S+)?(?P<names>(?: [A-Za-z]\w*+)++)"
    r"(?P<rest> [-|\d].*)?$"
)
_HEADING = re.compile(r"ID(?P<names>(?: [A-Z][a-z]\w*+)++)$")
_LABELLED = re.compile(r"ID = \d{1,18}\.\d{1,18} ")
_LABEL = re.compile(r"(?:^| )(\w++) = ")
_JOB = re.compile(r"\d{1,18}\.\d{1,18}")
_INTEGER = re.compile(r"-?\d{1,18}")
_END = re.compile(r"[`~-]{2}|.*condor_\w+ -|.*[$#%] ?$|\S*[$#%] |\[\S+@")


def autoformatted(text: str) -> Iterator[Ad]:
    cursor = Cursor(lines_of(text) if _CUE.search(text) else [])
    names: list[str] = []
    while cursor:
        before, line = cursor.last, cursor.take()
        if _LABELLED.match(line.text):
            _, *parts = _LABEL.split(line.text)
            yield from _ad(line.number, dict(zip(parts[::2], parts[1::2], strict=True)))
        elif command := _COMMAND.search(line.text[:1000]):
            flags, rest = command["flags"] or "", command["rest"] or ""
            names = ["NumJobs"] * ("uniq -c" in rest) + ["ID"] * ("j" in flags) + command["names"].split()
            names *= not set(flags) & set("ln,V")
        elif heading := _HEADING.match(line.text):
            names = ["ID", *heading["names"].split()]
        elif line.number > before.number + 1 or _END.match(line.text[:400]):
            names = []
        elif names and line.text.split() != names:
            yield from _ad(line.number, _cells(names, cursor))


def _cells(names: list[str], cursor: Cursor) -> dict[str, str]:
    """Only a reason holds spaces, so the other columns are counted from both ends."""
    names = [_SPELLED.get(name.lower(), name) for name in names]
    at = next((number for number, name in enumerate(names) if name in REASONS), None)
    text = cursor.last.text
    if at and (names[0] in ("ID", "NumJobs", "ClusterId")):
        text = whole_reason(text, cursor, lambda following: following[0].isdigit()) or text
    words = text.split(" ")
    if at is not None and len(words) > len(names):
        end = len(words) - (len(names) - at - 1)
        words[at:end] = [" ".join(words[at:end])]
    return dict(zip(names, words, strict=True)) if len(words) == len(names) else {}


def _ad(line: int, cells: dict[str, str]) -> Iterator[Ad]:
    job = cells.pop("ID", None)
    values = {
        name: int(cell) if _INTEGER.fullmatch(cell) else cell for name, cell in cells.items() if cell != "undefined"
    }
    if job is None or _JOB.fullmatch(job):
        known = {name: value for name, value in values.items() if name in (*KNOWN, "NumJobs")}
        yield from filter(is_job, [made_ad(line, job, **known)])
