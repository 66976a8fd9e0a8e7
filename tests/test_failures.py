"""One message for each failure that HTCondor logs by default. Rank 1 is the commonest in people's reports."""

import csv

import pytest

from condorlog.reasons import samples as s
from pools import ROOT, load

ROWS = list(csv.DictReader((ROOT / "tests/failures.tsv").open(), delimiter="\t", quoting=csv.QUOTE_NONE))


def as_logged(log, message):
    """Within a run that then fails, or else once a minute in a daemon's log."""
    lines = message.split("\\n")
    if log.startswith("StarterLog"):
        return s.starter(*lines, "Failed to start job, exiting")
    return s.shadow(*lines) if log == "ShadowLog" else s.log(log, *s.every_minute(*lines))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["message"][:60])
def test_a_known_failure_gives_a_reason(row):
    logs = load(as_logged(row["log"], row["message"]))
    assert logs.findings["reason"].notna().any()
