"""Builds one table by its name."""

import pandas as pd

from condorlog.diagnose import Diagnosis
from condorlog.diagnose.spending import Ledger
from condorlog.model.schema import COSTS
from condorlog.tables import rows, spending
from condorlog.tables.events import event_table
from condorlog.tables.frames import frame, without_times
from condorlog.tables.selection import Selection

_OF_TIME = {"time_spent": spending.time_spent, "users": spending.users}
_WITH_COSTS = {"findings": spending.findings, "machines": spending.machines}


def table(
    name: str, diagnosis: Diagnosis, selection: Selection | None = None, ledger: Ledger | None = None
) -> pd.DataFrame:
    """Without a ledger, `findings` and `machines` lack the columns of costs, which take time to work out."""
    selection = selection or Selection()
    if name == "events":
        return event_table(diagnosis, selection)
    selected = selection.apply(diagnosis)
    if name in _OF_TIME:
        built = frame(name, _OF_TIME[name](selected, ledger or Ledger(diagnosis.pool)))
    elif name in _WITH_COSTS and ledger:
        built = frame(name, _WITH_COSTS[name](getattr(rows, name)(selected, selection), selected, ledger))
    else:
        built = frame(name, getattr(rows, name)(selected, selection), without=COSTS)
    return without_times(built) if diagnosis.pool.is_undated else built
