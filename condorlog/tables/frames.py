"""Gives plain Python values the types that the schema declares."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from condorlog.model.causes import Confidence, Severity
from condorlog.model.schema import TABLES, Type

_DTYPES = {
    "text": "str",
    "integer": "int64",
    "optional integer": "Int64",
    "number": "float64",
    "boolean": "bool",
    "optional boolean": "boolean",
    "event IDs": "object",
}


def frame(name: str, rows: Iterable[Mapping[str, Any]], without: Container[str] = ()) -> pd.DataFrame:
    records = list(rows)
    columns = {key: column for key, column in TABLES[name].columns.items() if key not in without}
    return pd.DataFrame({key: _series([row[key] for row in records], column.type) for key, column in columns.items()})


def without_times(table: pd.DataFrame) -> pd.DataFrame:
    """For messages whose stamps were cut off."""
    timed = table.select_dtypes(["datetime", "timedelta"])
    return table.assign(**{str(name): column.where(column.isna()) for name, column in timed.items()})


def _series(values: list[Any], kind: Type) -> "pd.Series[Any]":
    if kind in ("time", "duration"):
        moments = pa.array(values, pa.timestamp("us") if kind == "time" else pa.duration("us"))
        return pd.Series(moments.to_numpy(zero_copy_only=False))
    if kind in ("severity", "confidence"):
        levels = Severity if kind == "severity" else Confidence
        return pd.Series(
            pd.Categorical.from_codes(
                [int(value) for value in values], pd.Index([level.name for level in levels]), ordered=True
            )
        )
    return pd.Series(values, dtype=_DTYPES[kind])
