"""What the tools of a real 23.9 pool printed of one queue (`q.*`, `hold`, `ba`), its slots (`s.*`) and its history."""

import tarfile
from pathlib import Path

import pytest

from pools import load, rows

HELD = {
    **dict.fromkeys(("5.0", "5.1", "5.2"), "input_file_missing"),
    "6.0": "output_file_missing",
    "7.0": "program_format_wrong",
    "8.0": "submitted_on_hold",
}
IDLE = {
    **dict.fromkeys(("10.0", "11.0"), "requirement_misspelt"),
    **dict.fromkeys(("12.0", "12.1", "13.0"), "request_too_large"),
    "14.0": "waits_for_room",
    **dict.fromkeys(("15.0", "16.0"), "waits_for_schedd"),
    "18.0": "grid_resource_unavailable",
    "20.0": "requirement_unmet",
}


def printed(*names):
    with tarfile.open(Path(__file__).with_name("printouts.tar.xz")) as tar:
        return load({name: tar.extractfile(name).read().decode() for name in names})


def reasons(logs):
    return dict(rows(logs.jobs, "job_id", "reason"))


@pytest.mark.parametrize("form", ["long", "json", "xml"])
def test_each_form_of_ad_gives_the_faults_that_were_put_in(form):
    pytest.importorskip("classad2")
    assert reasons(printed(f"q.{form}", f"s.{form}")).items() >= (HELD | IDLE).items()


def test_the_hold_table_and_the_analysis_agree_with_the_ads():
    assert reasons(printed("hold")) == HELD
    others = {"14.0": "waits_for_room", "15.0": "local_start_false", "18.0": "waits_for_gridmanager"}
    assert reasons(printed("ba")).items() >= (HELD | others).items()


@pytest.mark.parametrize("name", ["history", "h.long", "h.json", "h.xml"])
def test_each_form_of_history_tells_how_the_jobs_ended(name):
    summaries = dict(rows(printed(name).jobs, "job_id", "summary"))
    endings = {
        "2.0": "status 1",
        "3.0": "ran on ep2.example.org.",
        "4.0": "SIGSEGV",
        "9.0": "PeriodicRemove",
        "21.0": "condor_rm",
    }
    assert [job for job, words in endings.items() if words not in summaries[job]] == []
