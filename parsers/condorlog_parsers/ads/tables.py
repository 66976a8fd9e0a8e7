"""The tables of condor_q and condor_history. A row is known by its own shape, since people often leave the heading out."""

import re
from collections.abc import Iterator
from itertools import chain

from condorlog_parsers.ads.ad import Ad, made_ad
from condorlog_parsers.ads.reasons import whole_reason
from condorlog_parsers.analyze_text import TERMINAL_WIDTH, Cursor, lines_of

IDLE, RUNNING, REMOVED, COMPLETED, HELD = range(1, 6)

_STATUSES = {"X": REMOVED, "C": COMPLETED, "H": HELD, **dict.fromkeys("IU", IDLE), **dict.fromkeys("RS<>=", RUNNING)}
_UNIVERSES = {"Vanilla": 5, "Scheduler": 7, "Grid": 9, "Parallel": 11, "Local": 12}
_OLD_WIDTH = 43  # of the reason, in versions that fit each row into 80 columns
_MOST_LISTED = 1000

_JOB = r"(?:(?P<job>\d{1,18}\.\d{1,18})|[\dxX*]+\.[\dxX*]+)"
_OWNER = r"(?:\|-\S+|(?P<owner>\S+))"  # -dag shows a node's name in its place
_DATE = r"(?:\d\d?/\d\d? \d\d:\d\d|\?\?\??)"
_RUN_TIME = r"\d+\+\d\d:\d\d:\d\d"
_CODES = r"(?P<code>\d{1,9})/(?P<subcode>-?\d{1,9})?"
_COUNT = r"(?:\d{1,9}|_)"

_CUE = re.compile(r"/\d\d? ++\d\d:\d\d\s|jobs?; \d|UNIVERSE +CPUS|HELD_SINCE")
_IN_QUEUE = re.compile(rf"{_JOB} {_OWNER} {_DATE} (?:{_RUN_TIME} |(?=[CX] ))(?P<status>[IURHCXS<>=])[<>q]?(?: |$)")
_RUNNING = re.compile(rf"{_JOB} {_OWNER} {_DATE} {_RUN_TIME} (?P<slot>[\w.-]+[@.][\w.@-]+)$")
_IDLE = re.compile(
    rf"{_JOB} {_OWNER} (?P<universe>[A-Z]\w+) \d+ \d+ (?P<n_starts>\d{{1,9}})(?: (?P<slot>\S+@\S+)| undefined)?$"
)
_HELD = re.compile(rf"{_JOB} {_OWNER} {_DATE}(?: {_CODES})?(?: (?!\d+[ +])|$)")
_HELD_ALIKE = re.compile(rf"{_OWNER} {_CODES} \d+ {_JOB} {_DATE} ")
_BATCH = re.compile(
    rf"{_OWNER} (?:.{{1,200}} )?{_DATE} {_COUNT} (?P<running>{_COUNT}) (?P<idle>{_COUNT}) (?:(?P<held>{_COUNT}) )?{_COUNT} "
    r"(?P<cluster>\d{1,18})\.(?P<first>\d{1,9})(?:-(?P<last>\d{1,9})| \.\.\. (?P<last_job>\d{1,18}\.\d{1,9}))?$"
)
_TOTALS = re.compile(
    r"(?:Total for (?P<whom>[^:]{1,80}): )?\d+ jobs?; (?:\d+ completed, \d+ removed, )?"
    r"(?P<idle>\d{1,9}) idle, (?P<running>\d{1,9}) running, (?P<held>\d{1,9}) held"
)
_EMPTY = re.compile(r"^\W*(?:Total for \w+: )?0 jobs; 0 ", re.MULTILINE)
_SLOTS = re.compile(r"OpSys ++Arch ++State ++Activity")
_ROWS = _IN_QUEUE, _RUNNING, _IDLE, _HELD, _HELD_ALIKE, _BATCH, _TOTALS


def table_rows(text: str) -> Iterator[Ad]:
    """A line of totals counts only if there are no rows, and only the first: the others are of more users."""
    cursor = Cursor(lines_of(text) if _CUE.search(text) else [])
    totals: list[re.Match[str]] = []
    totals_line, has_rows = 0, False
    while cursor:
        line = cursor.take()
        if not (row := _row(line.text)):
            continue
        if row.re is _TOTALS:
            totals, totals_line = [*totals, row], totals_line or line.number
            continue
        has_rows = True
        yield from _batch(row, line.number) if row.re is _BATCH else [_job(row, cursor)]
    for row in totals[:1] * (not has_rows):
        yield from (made_ad(totals_line, JobStatus=status, NumJobs=n) for status, n in _counts(row).items())


def lists_no_job(text: str) -> bool:
    return "0 jobs; " in text and _EMPTY.search(text) is not None


def lists_slots(text: str) -> bool:
    return "Activity" in text and _SLOTS.search(text) is not None


def _row(text: str) -> re.Match[str] | None:
    return next(filter(None, (form.match(text) for form in _ROWS)), None)


def _job(row: re.Match[str], cursor: Cursor) -> Ad:
    ad = made_ad(line := cursor.last.number, row["job"], Owner=row["owner"])
    if row.re is _IN_QUEUE:
        return ad | made_ad(line, JobStatus=_STATUSES[row["status"]])
    if row.re is _RUNNING:
        return ad | made_ad(line, JobStatus=RUNNING, RemoteHost=row["slot"])
    if row.re is _IDLE:
        universe, n_starts = _UNIVERSES.get(row["universe"]), int(row["n_starts"])
        return ad | made_ad(
            line, JobStatus=IDLE, JobUniverse=universe, NumShadowStarts=n_starts, LastRemoteHost=row["slot"]
        )
    code, subcode = (None if number is None else int(number) for number in row.group("code", "subcode"))
    reason = whole_reason(row.string[row.end() :], cursor, _row)
    is_at_edge = cursor.last.number == line and (
        len(reason or "") == _OLD_WIDTH or len(cursor.last.raw) == TERMINAL_WIDTH
    )
    if reason and (reason.endswith("\u22ef") or (is_at_edge and reason[-1] not in ".)")):
        reason = reason.removesuffix("\u22ef") + "..."
    return ad | made_ad(line, JobStatus=HELD, HoldReason=reason, HoldReasonCode=code, HoldReasonSubCode=subcode)


def _counts(row: re.Match[str]) -> dict[int, int]:
    counts = {IDLE: row["idle"], RUNNING: row["running"], HELD: row["held"]}
    return {status: int(n) for status, n in counts.items() if n and n.strip("_0")}


def _batch(row: re.Match[str], line: int) -> Iterator[Ad]:
    """A row gives its first and last job. Those between are known if they fill the range, and all have one status."""
    counts = _counts(row)
    procs = range(int(row["first"]), int(row["last"] or row["first"]) + 1)
    if len(procs) > _MOST_LISTED or list(counts.values()) != [len(procs)]:
        procs = range(0) if not procs else range(procs[0], procs[-1] + 1, max(len(procs) - 1, 1))
    jobs = list(chain((f"{row['cluster']}.{proc}" for proc in procs), filter(None, [row["last_job"]])))
    for status, n in counts.items():
        named = jobs if len(counts) == 1 and len(jobs) <= n else []
        yield from (made_ad(line, job, Owner=row["owner"], JobStatus=status) for job in named)
        if n > len(named):
            yield made_ad(line, Owner=row["owner"], JobStatus=status, NumJobs=n - len(named))
