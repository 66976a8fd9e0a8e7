"""Findings that end: their keys, statuses and episodes, and the options that read them."""

import re

import pytest
from typer.testing import CliRunner

from condorlog.cli import app
from condorlog.model.causes import CAUSES
from pools import CASES, SAMPLES, files_of, load, log, path_of, recorded, rows, tries


def endings(pattern):
    return rows(load({"SchedLog": tries(pattern)}).findings.sort_values("first_seen"), "status", "n_attempts")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("..xxxx", [("ongoing", 4)]),
        ("..xxxx..", [("resolved", 4)]),
        ("..xxxx....xxx", [("resolved", 4), ("ongoing", 3)]),
        ("xxx...xxx...x.", [("resolved", 3), ("resolved", 3), ("resolved", 1)]),
        ("x..x..x..x..", [("ongoing", 4)]),  # it only comes and goes
        ("x..x..x..x.....", [("resolved", 4)]),
        ("xxx..." * 7 + "xxx", [("ongoing", 24)]),
    ],
)
def test_outages_are_episodes_that_end_with_a_success(pattern, expected):
    assert endings(pattern) == expected


def test_a_resolved_finding_is_in_the_past_tense_counts_the_starts_and_gives_no_advice():
    before, after = (load({"SchedLog": tries(pattern)}).findings.iloc[0] for pattern in ("xxx", "xxx...."))
    assert "cannot be reached" in before["summary"]
    assert before["advice"]
    assert "could not be reached" in after["summary"]
    assert "4 starts worked after it, from 10:03:00." in after["detail"]
    assert (after["advice"], after["key"], f"{after['resolved_at']:%T}") == ("", before["key"], "10:03:00")


def test_a_try_that_has_only_begun_resolves_nothing():
    lines = tries("xxx.").splitlines(keepends=True)
    began = next(number for number, line in enumerate(lines) if "Started shadow" in line)
    assert rows(load({"SchedLog": "".join(lines[: began + 1])}).findings, "resolved_at") == [(None,)]


def test_a_failure_that_was_not_tried_again_is_untested():
    later = "03/08/26 10:00:00 Negotiating for owner: bob@example.org\n"
    assert rows(load({"SchedLog": tries("..xxx") + later}).findings, "status") == [("untested",)]


def test_every_cause_of_failed_attempts_can_be_told_in_the_past_tense():
    causes = (one for one in CAUSES.values() if "Findings only" not in one.meaning and one.stage != "match")
    present = [one.name for one in causes if re.search(r"\b(is|cannot|does|jobs_are)\b", one.past or one.headline)]
    assert set(present) <= {"unknown", "job_deferred"}


@pytest.mark.parametrize("name", CASES)
def test_only_the_episodes_of_one_fault_share_a_key(name):
    for _, own in recorded(name).findings.groupby("key"):
        assert own["cause"].nunique() == 1
        assert (own["status"] != "resolved").sum() <= 1


@pytest.mark.parametrize("name", ["wrapper_missing", "firewall_drops", "token_expired", "schedd_crash"])
def test_the_keys_outlast_the_loss_of_start_up_lines_and_starters_logs(name):
    rotated = {
        path: re.sub(rb"(?s)\A.*?private command socket at .*?\n", b"", text)
        for path, text in files_of(name, "/(Sched|Shadow|Start|Negotiator|Master)Log").items()
    }
    keys = [set(logs.findings.query("severity > 'note'")["key"]) for logs in (recorded(name), load(rotated))]
    assert keys[0] == keys[1] != set()


def run(*arguments):
    return CliRunner().invoke(app, ["diagnose", *map(str, arguments)])


@pytest.fixture
def written_log(tmp_path):
    def write(pattern):
        (tmp_path / "SchedLog").write_text(tries(pattern))
        return tmp_path

    return write


@pytest.mark.parametrize(("pattern", "status"), [("xxx", 1), ("xxx...", 0)])
def test_a_resolved_finding_does_not_trip_fail_on(written_log, pattern, status):
    assert run(written_log(pattern), "--fail-on", "warning").exit_code == status


@pytest.mark.parametrize(("span", "is_shown"), [("5m", False), ("12m", True), ("1h", True)])
def test_since_counts_a_span_back_from_the_end_of_the_logs(written_log, span, is_shown):
    assert ("could not be reached" in run(written_log("xxx" + "." * 10), "--since", span).stdout) is is_shown


def test_an_administrator_can_leave_out_what_only_an_owner_can_fix():
    path = path_of("missing_input")
    assert "on hold" in run(path, "--audience", "owner").stdout
    for_admin = run(path, "--audience", "admin", "--fail-on", "warning")
    assert (for_admin.exit_code, re.findall("hold|held", for_admin.stdout)) == (0, [])


@pytest.mark.parametrize(
    ("arguments", "status", "opening"),
    [
        ([SAMPLES / "healthy.tar.xz"], 0, "CONDORLOG OK - No fault"),
        ([path_of("vacated")], 0, "CONDORLOG OK"),
        ([SAMPLES / "claim_refused.tar.xz"], 2, "CONDORLOG CRITICAL - ep1.example.org is matched"),
        (["no|such/folder"], 3, "CONDORLOG UNKNOWN - no/such/folder does not exist"),
    ],
)
def test_nagios_gets_one_line_and_its_status(arguments, status, opening):
    result = run("--nagios", *arguments)
    (line,) = result.stdout.splitlines()
    assert (result.exit_code, line[: len(opening)]) == (status, opening)
    assert re.fullmatch(r"[^|]*( \| errors=\d+ warnings=\d+ stuck_jobs=\d+)?", line)


def test_nagios_gets_a_warning_for_what_is_untested_and_unknown_for_bad_usage(tmp_path):
    (tmp_path / "SchedLog").write_text(tries("xxx") + "03/08/26 10:00:00 Negotiating for owner: bob@example.org\n")
    assert [run("--nagios", tmp_path, *more).exit_code for more in ([], ["--no-such-option"])] == [1, 3]


def test_two_crash_loops_are_two_episodes():
    lines = (
        f'{at} ERROR "Assertion ERROR on (x)" at line 1 in file matchmaker.cpp\n{at + 10} ** condor_negotiator (CONDOR_NEGOTIATOR) STARTING UP\n'
        for at in (0, 20, 40, 3000, 3020, 3040)
    )
    findings = load({"NegotiatorLog": log("".join(lines))}).findings
    assert rows(findings, "key", "status") == [
        ("daemon_crashed:negotiator", status) for status in ("ongoing", "resolved")
    ]
