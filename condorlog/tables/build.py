"""Builds one table by its name."""

import pandas as pd

from condorlog.diagnose import Diagnosis
from condorlog.tables import rows
from condorlog.tables.events import event_table
from condorlog.tables.frames import frame, without_times
from condorlog.tables.selection import Selection


def table(name: str, diagnosis: Diagnosis, selection: Selection | None = None) -> pd.DataFrame:
    selection = selection or Selection()
    if name == "events":
        return event_table(diagnosis, selection)
    built = frame(name, getattr(rows, name)(selection.apply(diagnosis), selection))
    return without_times(built) if diagnosis.pool.is_undated else built
