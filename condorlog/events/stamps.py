"""Turns the stamps of many lines into times at once."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from condorlog.basics.columns import Integers
from condorlog.basics.times import DAY, SECOND, UNDATED
from condorlog_parsers.header import MONTHS

NO_YEAR = 1972
"""The placeholder for a missing year: a leap year, so that 29 February is valid."""
INVALID = -1

_LAST_YEAR = 2099
_MONTH_STARTS = np.arange("1970-01", f"{_LAST_YEAR + 1}-02", dtype="M8[M]").astype("M8[D]").astype(np.int64)


class StampForm(NamedTuple):
    """The positions of a stamp's numbers, its month if that is spelled out, and AM or PM."""

    numbers: tuple[tuple[str, int, int], ...]
    month: int | None
    half: str | None

    @classmethod
    def of(cls, line: str, spans: dict[str, slice]) -> Self:
        words = {name: line[spans[name]] for name in ("month_name", "half") if name in spans}
        numbers = tuple((name, span.start, span.stop) for name, span in spans.items() if name not in words)
        return cls(numbers, MONTHS.index(words["month_name"]) + 1 if "month_name" in words else None, words.get("half"))

    @property
    def is_epoch(self) -> bool:
        return any(name == "epoch" for name, _, _ in self.numbers)


def read_stamps(form: StampForm, text: bytes, starts: Integers, day_first: bool) -> Integers:
    """The time of each line that begins at one of `starts`; INVALID for an impossible one."""
    if not form.numbers:
        return np.full(len(starts), UNDATED)
    width = max(stop for _, _, stop in form.numbers)
    every = np.ndarray(len(text) - width + 1, f"S{width}", text, strides=(1,))[starts]
    firsts = run_starts(every)  # many lines share a stamp, which is read once
    stamps = every[firsts].view(np.uint8).reshape(-1, width)
    return _times(form, stamps, day_first).repeat(np.diff(firsts, append=len(starts)))


def run_starts(values: NDArray[Any]) -> Integers:
    """Where a value differs from the one before it."""
    return np.flatnonzero(np.append(True, values[1:] != values[:-1])[: len(values)])


def fill_gaps(values: Integers, known: NDArray[np.bool_]) -> Integers:
    """Replaces each unknown value by the known one before it, or at the start by the first known one."""
    return values[np.maximum.accumulate(np.where(known, np.arange(len(values)), known.argmax()))]


def steps_back(times: Integers, beyond: int) -> Integers:
    """The rows whose time is more than `beyond` earlier than the row before."""
    rows = np.flatnonzero(times[1:] < times[:-1]) + 1
    return rows[times[rows - 1] - times[rows] > beyond]


def _times(form: StampForm, stamps: NDArray[np.uint8], day_first: bool) -> Integers:
    parts = {name: _number(stamps, start, stop) for name, start, stop in form.numbers}
    digits = {name: stop - start for name, start, stop in form.numbers}

    microseconds = _microseconds(parts["fraction"], digits["fraction"]) if "fraction" in parts else 0
    if form.is_epoch:
        plausible = (parts["epoch"] > 0.9e9) & (parts["epoch"] < 4.1e9)
        return np.where(plausible, parts["epoch"] * SECOND + microseconds, INVALID)

    year = parts.get("year", np.full(len(stamps), NO_YEAR))
    if digits.get("year") == 2:
        year = year + np.where(year < 90, 2000, 1900)
    month, day = parts.get("month", np.full(len(stamps), form.month or 0)), parts["day"]
    if day_first and not form.month:
        month, day = day, month
    hour = parts["hour"] % 12 + 12 * (form.half == "PM") if form.half else parts["hour"]
    seconds = (hour * 60 + parts["minute"]) * 60 + parts["second"]
    days = days_since_1970(year, month, day)
    valid = (days != INVALID) & (hour < 24) & (parts["minute"] < 60) & (parts["second"] <= 60)
    return np.where(valid, days * DAY + seconds * SECOND + microseconds, INVALID)


def days_since_1970(year: Integers, month: Integers, day: Integers) -> Integers:
    valid = (year >= NO_YEAR) & (year <= _LAST_YEAR) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0)
    days = _MONTH_STARTS[months] + day - 1
    return np.where(valid & (days < _MONTH_STARTS[months + 1]), days, INVALID)


def _number(stamps: NDArray[np.uint8], start: int, stop: int) -> Integers:
    return np.asarray((stamps[:, start:stop] - ord("0")) @ 10 ** np.arange(stop - start)[::-1])


def _microseconds(fraction: Integers, digits: int) -> Integers:
    if digits == 4:  # HTCondor rounds up to ".1000", the next whole second
        return np.where(fraction == 1000, SECOND, fraction * 100)
    microseconds: Integers = fraction * SECOND // 10**digits
    return microseconds
