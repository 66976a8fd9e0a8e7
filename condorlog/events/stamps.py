"""Turns the stamps of many lines into times at once."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from condorlog.times import DAY, SECOND
from condorlog_parsers.header import MONTHS

Integers = NDArray[np.int64]

NO_YEAR = 1972
"""Stands in until the year is known: a leap year, long before HTCondor."""
INVALID = -1

_LAST_YEAR = 2099
_MONTH_STARTS = np.arange("1970-01", f"{_LAST_YEAR + 1}-02", dtype="M8[M]").astype("M8[D]").astype(np.int64)


class StampForm(NamedTuple):
    """Where a stamp's numbers stand, and what its words say."""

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
        return self.numbers[0][0] == "epoch"


def read_stamps(form: StampForm, text: bytes, starts: Integers) -> Integers:
    """The time of each line that begins at one of `starts`; INVALID for an impossible one."""
    width = max(stop for _, _, stop in form.numbers)
    # Many lines share a stamp, which is read once. Every stamp is longer than the eight bytes compared at a time.
    eights = np.ndarray(len(text) - 7, np.uint64, text, strides=(1,))
    is_new = np.arange(len(starts)) == 0
    for offset in {*range(0, width - 8, 8), width - 8}:
        part = eights[starts + offset]
        is_new[1:] |= part[1:] != part[:-1]
    firsts = np.flatnonzero(is_new)
    stamps = np.frombuffer(text, np.uint8)[starts[firsts, None] + np.arange(width)]
    return _times(form, stamps).repeat(np.diff(firsts, append=len(starts)))


def _times(form: StampForm, stamps: NDArray[np.uint8]) -> Integers:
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
    if ((month > 12) & (day <= 12)).mean() > 0.5:  # DEBUG_TIME_FORMAT puts the day first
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
    value = np.zeros(len(stamps), np.int64)
    for column in range(start, stop):
        value = value * 10 + (stamps[:, column] - ord("0"))
    return value


def _microseconds(fraction: Integers, digits: int) -> Integers:
    if digits == 4:  # HTCondor rounds up to ".1000", the next whole second
        return np.where(fraction == 1000, SECOND, fraction * 100)
    microseconds: Integers = fraction * SECOND // 10**digits
    return microseconds
