"""Tables as JSON, CSV and Parquet."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from condorlog.basics.errors import InputError
from condorlog.diagnose import Diagnosis
from condorlog.diagnose.spending import Ledger
from condorlog.tables.build import table
from condorlog.tables.selection import Selection


def exportable(name: str, diagnosis: Diagnosis, selection: Selection, ledger: Ledger | None = None) -> pd.DataFrame:
    """Event IDs hold for one load only, so a finding's evidence leaves as `file:line`."""
    frame = table(name, diagnosis, selection, ledger)
    if name == "findings":
        cited = [
            [f"{quote.file}:{quote.line}" for quote in finding.quotes]
            for finding in selection.apply(diagnosis).findings
        ]
        frame["evidence"] = pd.Series(cited, dtype=object)
    return frame


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Text formats have no type for a span of time, so it is given in seconds."""
    spans = frame.select_dtypes("timedelta")
    return frame.assign(**{name: spans[name].dt.total_seconds() for name in spans.columns})


def records(frame: pd.DataFrame) -> Any:
    return json.loads(_as_text(frame).to_json(orient="records", date_format="iso"))


def json_lines(frame: pd.DataFrame) -> str:
    return _as_text(frame).to_json(orient="records", lines=True, date_format="iso") if len(frame) else ""


def _write_jsonl(frame: pd.DataFrame, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for at in range(0, len(frame), 100_000):
            file.write(json_lines(frame.iloc[at : at + 100_000]))


def _write_csv(frame: pd.DataFrame, path: Path) -> None:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe stands before it."""
    frame = _as_text(frame)
    if "evidence" in frame:
        frame["evidence"] = frame["evidence"].map("\n".join).astype("str")
    for name in [name for name in frame.columns if frame[name].dtype == "str"]:
        frame[name] = frame[name].mask(frame[name].str.match(r"\s*[-=+@]|[\t\r]"), "'" + frame[name])
    frame.to_csv(path, index=False)


def _write_parquet(frame: pd.DataFrame, path: Path) -> None:
    frame.to_parquet(path, index=False)


def writer_for(path: Path) -> Callable[[pd.DataFrame, Path], None]:
    writers = {".csv": _write_csv, ".jsonl": _write_jsonl, ".parquet": _write_parquet}
    if path.suffix.lower() not in writers:
        raise InputError(f"The name {path} does not say which format to write: end it in .csv, .jsonl or .parquet.")
    return writers[path.suffix.lower()]
