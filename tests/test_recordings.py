"""Real pools, against answers that come from the injected fault and the job event log."""

import json
import re
from collections import Counter

import pytest

from pools import CASES, ROOT, recorded, rows


def labels(name):
    return json.loads((ROOT / "tests/cases" / name / "case.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_every_labelled_verdict_is_given(name):
    logs = recorded(name)
    for wanted in labels(name)["expect"]:
        findings = {"finding": logs.findings.query("severity > 'note'"), "note": logs.findings}
        table = {"job": logs.jobs, "attempt": logs.attempts, **findings}
        found = table[wanted["level"]]
        for column, key in (("schedd", "schedd"), ("job_id", "job"), ("machine", "machine")):
            found = found[found[column] == wanted[key]] if wanted.get(key) else found
        causes = set(wanted["cause"].split("|"))
        assert set((found if "unknown" in causes else found.query("confidence > 'possible'"))["cause"]) & causes, wanted


@pytest.mark.parametrize("name", CASES)
def test_the_first_screen_says_what_a_reader_must_learn(name):
    for wanted in labels(name).get("says", []):
        page = str(recorded(name).explain(wanted["job"])) if wanted.get("job") else repr(recorded(name))
        screen = " ".join(" ".join(page.splitlines()[:60]).split())
        assert bool(re.search(wanted["pattern"], screen, re.IGNORECASE)) != wanted.get("never", False), wanted


@pytest.mark.parametrize("name", CASES)
def test_each_start_is_one_attempt(name):
    case, attempts = labels(name), recorded(name).attempts
    held = {wanted["job"] for wanted in case["expect"] if wanted["cause"] == "job_held"}
    true = Counter((run["schedd"], run["job"], run["machine"]) for run in case["runs"] if run["job"] not in held)
    ran = attempts[attempts["ran"] & ~attempts["job_id"].isin(held)]
    assert Counter(rows(ran, "schedd", "job_id", "machine")) == true


@pytest.mark.parametrize(
    "name", ["healthy", "full_pool", "planned_restarts", "removed_and_exit_codes", "shared_file_system"]
)
def test_a_pool_with_no_fault_raises_no_alarm(name):
    assert recorded(name).findings.query("severity > 'note'").empty


def test_the_busy_pool_has_three_problems():
    assert rows(recorded("busy").findings, "severity", "cause", "confidence", "machine", "n_jobs", "n_attempts") == [
        ("error", "starter_failed", "certain", "ep6.example.org", 39, 48),
        ("error", "claim_refused", "certain", "ep5.example.org", 1, 15),
        ("error", "no_match", "certain", None, 1, 47),
    ]


def test_one_match_gives_several_claims_and_one_claim_several_runs():
    runs = recorded("healthy").attempts.query("ran")
    assert (runs["match_no"].nunique(), runs["claim_no"].nunique(), len(runs)) == (6, 10, 18)


def test_a_refused_claim_is_one_attempt_with_lines_of_three_daemons():
    logs = recorded("claim_refused")
    refusals = logs.attempts.query("cause == 'claim_refused'")
    daemons = refusals[["attempt_id"]].merge(logs.links).merge(logs.events).groupby("attempt_id")["daemon"].agg(set)
    assert daemons.tolist() == [{"negotiator", "schedd", "startd"}] * 4
