"""Gives a year to stamps that have none, as was the default before HTCondor 7.5."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import numpy as np

from condorlog.basics.columns import Integers
from condorlog.basics.times import DAY, SECOND, from_datetime, to_datetime
from condorlog.events import File, Log
from condorlog.events.stamps import INVALID, NO_YEAR, days_since_1970
from condorlog_parsers.patterns import BUILD_YEAR, EARLIER_EPOCH, NOW_EPOCH

_YEARLESS_BEFORE = from_datetime(datetime(NO_YEAR + 1, 1, 2))
_ROTATED_AT = re.compile(r"\.(20\d{6}T\d{6})")


class _Clue(NamedTuple):
    rank: int
    """The lower, the surer."""
    time: int
    relation: str
    """How the log's end stands to that time: near, after or before."""
    source: str


def infer_years(files: list[File], year: int | None) -> str | None:
    """Completes the stamps, and says how. `year` is the year in which the logs end, if the user gave it."""
    logs = [(file, log) for file in files for log in (*file.logs, *file.event_logs)]
    yearless = [(file, log) for file, log in logs if (log.messages.logged < _YEARLESS_BEFORE).any()]
    if not yearless:
        return None
    clues = {log: min(_clues(file, log)) for file, log in yearless}
    dated = [int(log.messages.logged.max()) for _, log in logs if log not in clues]
    if dated:
        anchor = _Clue(1, max(dated), "near", "the logs that have one")
    else:
        surest = min(clues, key=lambda log: (clues[log].rank, -len(log)))
        anchor = _Clue(1, _end(surest, year or _year(surest, clues[surest])), "near", clues[surest].source)
    if year:
        longest = max(clues, key=len)
        anchor = _Clue(-1, _end(longest, year), "near", "--year")

    years = set()
    for file, log in yearless:
        logged = _completed(log, _year(log, min(clues[log], anchor)))
        log.messages = replace(log.messages, logged=logged)
        years |= {to_datetime(int(logged[0])).year, to_datetime(int(logged[-1])).year}
        file.notes.append(f"year {to_datetime(int(logged[-1])).year} {'given' if year else 'inferred'}")
    span = " to ".join(map(str, sorted({min(years), max(years)})))
    return f"The stamps have no year: {span} was {'taken' if year else 'inferred'} from {anchor.source}."


def _clues(file: File, log: Log) -> Iterator[_Clue]:
    if (latest := int(log.messages.logged.max())) >= _YEARLESS_BEFORE:
        yield _Clue(0, latest, "near", "the lines that have one")
    if rotated := _ROTATED_AT.search(file.name):
        with suppress(ValueError):
            yield _Clue(0, from_datetime(datetime.strptime(rotated[1], "%Y%m%dT%H%M%S")), "near", "a file's name")
    if epochs := _epochs(NOW_EPOCH, log):
        yield _Clue(0, max(epochs), "near", "an epoch in the logs")
    if file.year_hint:
        yield _Clue(2, file.year_hint, "near", "a date in the text")
    modified = int((file.modified or time.time()) * SECOND)
    by_mtime = _Clue(6, modified, "before", f"{'the file' if file.modified else 'today'}'s date, and may be earlier")
    if modified - _end(log, _year(log, by_mtime)) < 2 * DAY:  # the copy kept its date
        yield by_mtime._replace(rank=3, source="the file's date")
    if epochs := _epochs(EARLIER_EPOCH, log):
        yield _Clue(4, max(epochs), "after", "an epoch in the logs")
    if built := [year for year in _numbers(BUILD_YEAR, log) if 1995 < year < 2090]:
        yield _Clue(5, from_datetime(datetime(max(built), 1, 2)), "after", "the build date, and may be later")
    yield by_mtime


def _epochs(pattern: re.Pattern[bytes], log: Log) -> list[int]:
    return [epoch * SECOND for epoch in _numbers(pattern, log) if 0.9e9 < epoch < 4e9]


def _numbers(pattern: re.Pattern[bytes], log: Log) -> set[int]:
    return {int(found[1]) for found in log.text.finditer(pattern)}


def _year(log: Log, clue: _Clue) -> int:
    """The year of the log's last line, which is not in the future unless the clue is."""
    middle = to_datetime(clue.time).year
    latest_lead = max(int(time.time() * SECOND) - clue.time, 0) + DAY
    leads = ((year, _end(log, year) - clue.time) for year in (middle - 1, middle, middle + 1))
    ends = {year: lead for year, lead in leads if lead <= latest_lead}
    if clue.relation == "after":
        return min((year for year, lead in ends.items() if lead >= -DAY), default=max(ends))
    if clue.relation == "before":
        return max(year for year, lead in ends.items() if lead <= DAY)
    return min(ends, key=lambda year: abs(ends[year]))


def _end(log: Log, year: int) -> int:
    logged = log.messages.logged
    return int(_moved(logged[logged < _YEARLESS_BEFORE][-1:], np.array([year]))[0])


def _completed(log: Log, last_year: int) -> Integers:
    logged = log.messages.logged.copy()
    rows = logged < _YEARLESS_BEFORE
    steps = np.diff(logged[rows], prepend=logged[rows][0])
    new_years = np.cumsum((steps < -182 * DAY).astype(np.int64) - (steps > 364 * DAY))  # shadows can step back over it
    logged[rows] = _moved(logged[rows], last_year - new_years[-1] + new_years)
    return logged


def _moved(logged: Integers, years: Integers) -> Integers:
    dates = (logged // DAY).astype("M8[D]")
    month = dates.astype("M8[M]").astype(np.int64) % 12 + 1
    day = (dates - dates.astype("M8[M]")).astype(np.int64)
    firsts = days_since_1970(years, month, np.ones_like(day))
    return np.where(firsts == INVALID, logged, (firsts + day) * DAY + logged % DAY)
