"""One message for each failure that HTCondor logs by default. Rank 1 is the commonest in people's reports."""

import csv

import pytest

from condorlog.diagnose.clues import is_telling
from condorlog.reasons import samples as s
from pools import ROOT, load

ROWS = list(csv.DictReader((ROOT / "tests/failures.tsv").open(), delimiter="\t", quoting=csv.QUOTE_NONE))


def as_logged(log, message):
    """Within a run that then fails, or else once a minute in a daemon's log."""
    lines = message.split("\\n")
    if log.startswith("StarterLog"):
        return s.starter(*lines, "Failed to start job, exiting")
    return s.shadow(*lines) if log == "ShadowLog" else s.log(log, *s.every_minute(*lines))


def what_it_gives(row):
    """`reason` by itself, `clue` if a reason reads it together with the failure that follows, or else `nothing`."""
    logs = load(as_logged(row["log"], row["message"]))
    if logs.findings["reason"].notna().any():
        return "reason"
    kinds = logs.events.loc[logs.events["message"].str.contains(row["message"][-25:], regex=False), "kind"].dropna()
    return "clue" if any(map(is_telling, kinds)) else "nothing"


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["message"][:60])
def test_a_known_failure_gives_its_reason(row):
    assert what_it_gives(row) == row["gives"]
