"""The time spent in exports and in the report."""

import re

import pandas as pd
import pytest

from condorlog.diagnose.spending import Ledger
from pools import SAMPLES, load, recorded, tries, written

BUSY = str(SAMPLES / "busy.tar.xz")


def section(logs, tmp_path):
    logs.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    found = re.search(r'<section id="time">.*?</section>', page, re.DOTALL)
    assert bool(found) == ('href="#time"' in page)
    return found and found[0].replace("<wbr>", "")


def test_the_report_names_the_costliest_machine_first_and_asks_for_the_event_log(tmp_path):
    text = section(recorded("busy"), tmp_path)
    assert re.findall(r"<td>(ep\d)<br>", text) == ["ep5", "ep6"]
    assert "Add the job event log to fill <code>waiting</code> and <code>held</code>." in text


def test_the_report_has_no_section_without_time_to_show(tmp_path):
    assert section(written(MasterLog="0 All daemons are gone.  Exiting."), tmp_path) is None


def test_the_report_lists_ten_machines_and_escapes_names(tmp_path):
    log = "".join(tries("x", n).replace("ep1", f"ep{n}").replace("alice", "a&b") for n in range(14)) + tries(".", 14)
    text = section(load({"SchedLog": re.sub(r", \d+\.0\)", ", 1.0)", log)}), tmp_path)
    assert len(re.findall(r"<td>ep\d+<br>", text)) == 10
    assert "more machines" in text
    assert "a&amp;b" in text


def test_export_keeps_the_filtered_jobs_and_says_what_is_missing(run, tmp_path):
    path = tmp_path / "time.parquet"
    said = run("export", BUSY, "--table", "time_spent", "--user", "bob", "-o", str(path))
    whole = recorded("busy").time_spent
    pd.testing.assert_frame_equal(
        pd.read_parquet(path), whole[whole["submitter"].str.startswith("bob")].reset_index(drop=True)
    )
    assert "Add the job event log" in said.err
    assert not recorded("busy").warnings


def test_a_users_losses_are_those_of_the_selected_tries(run, tmp_path):
    run("export", BUSY, "--table", "users", "--machine", "ep6", "-o", str(tmp_path / "users.csv"))
    ep6 = recorded("busy").machines.set_index("machine").loc["ep6.example.org"]
    assert pd.read_csv(tmp_path / "users.csv")["lost_waiting"].sum() == ep6["lost_waiting"].total_seconds() > 0


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_diagnose_does_not_work_it_out(run, monkeypatch, options):
    monkeypatch.delattr(Ledger, "spent")
    assert "ep6.example.org" in run("diagnose", BUSY, *options).out
