"""Columns in which values repeat, so that Python code runs once for each distinct value and not for each row."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from condorlog.basics.mapped import mapped_if_long
from condorlog.basics.numbering import Numbering

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False, slots=True)
class Coded:
    """For each row, the place of its value in `values`. A value can stand there twice."""

    codes: NDArray[Any]
    values: list[Any]

    @classmethod
    def of(cls, rows: Iterable[Hashable]) -> Self:
        numbers = Numbering[Hashable]()
        return cls(np.fromiter(map(numbers.__getitem__, rows), np.int32), list(numbers))

    @classmethod
    def constant(cls, value: object, n_rows: int) -> Self:
        return cls(np.zeros(n_rows, np.int8), [value])

    @classmethod
    def together(cls, parts: Sequence["Coded"]) -> Self:
        """One after another, and with each value once."""
        numbers = Numbering[Hashable]()
        renumbered = [np.array(list(map(numbers.__getitem__, part.values)), np.int32) for part in parts]
        narrow = np.min_scalar_type(-len(numbers) - 1)
        codes = (own.astype(narrow)[part.codes] for own, part in zip(renumbered, parts, strict=True))
        return cls(np.concatenate([np.empty(0, narrow), *codes]), list(numbers))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Integers | Flags | slice) -> "Coded":
        return Coded(self.codes[rows], self.values)

    def mapped(self) -> "Coded":
        return Coded(mapped_if_long(self.codes), self.values)

    def tolist(self) -> list[Any]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def distinct(self) -> list[Any]:
        """The values that some row has."""
        return list(dict.fromkeys(map(self.values.__getitem__, self._used().tolist())))

    def map(self, convert: Callable[[Any], object]) -> "Coded":
        used, places = self._used(), np.zeros(len(self.values), np.int32)
        places[used] = np.arange(len(used))
        return Coded(places[self.codes], [convert(self.values[code]) for code in used.tolist()])

    def array(self, dtype: type = np.int64) -> NDArray[Any]:
        return np.asarray(np.array(self.values, dtype)[self.codes])

    def where(self, test: Callable[[Any], object]) -> Flags:
        return self.map(lambda value: bool(test(value))).array(bool)

    def equals(self, wanted: object) -> Flags:
        return self.where(lambda value: value == wanted)

    def groups(self) -> dict[Any, Integers]:
        """The rows of each value, for a column that `together` made."""
        order = np.argsort(self.codes, kind="stable")
        parts = np.split(order, self.codes[order].searchsorted(np.arange(1, len(self.values))))
        return {value: rows for value, rows in zip(self.values, parts, strict=False) if len(rows)}

    def _used(self) -> Integers:
        is_used = np.zeros(len(self.values), bool)
        is_used[self.codes] = True
        return np.flatnonzero(is_used)


def each(function: Callable[..., object], *columns: Coded) -> Coded:
    """The function of each row's values."""
    which, rows = np.zeros(len(columns[0]), np.int64), np.zeros(min(len(columns[0]), 1), np.int64)
    for column in (column for column in columns if len(column.values) > 1):
        n_values = len(column.values)
        rows, which = _ranked(which * n_values + column.codes % n_values, len(rows) * n_values)
    return Coded(which.astype(np.int32), list(map(function, *(column[rows].tolist() for column in columns))))


def _ranked(keys: Integers, n_keys: int) -> tuple[Integers, Integers]:
    """A row for each key that occurs, and for each row the rank of its key. Few keys need no sorting."""
    if n_keys > len(keys):
        return np.unique(keys, True, True)[1:]
    rows = np.full(n_keys, -1)
    rows[keys] = np.arange(len(keys))
    return rows[rows >= 0], (np.cumsum(rows >= 0) - 1)[keys]


def ranges(begins: Integers, ends: Integers) -> Integers:
    """All places of these spans, span after span."""
    counts = ends - begins
    return np.asarray(np.arange(counts.sum()) + (ends - counts.cumsum()).repeat(counts))


def lookup(keys: Integers, wanted: Integers) -> Integers:
    """Where each wanted key stands in `keys`: -1 if nowhere, and -2 if more than once."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    order[:-1][keys[:-1] == keys[1:]] = -2
    at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[at] == wanted, order[at], -1)
