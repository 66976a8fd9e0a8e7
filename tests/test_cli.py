import csv
import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest

import condorlog
from pools import SAMPLES, log

REFUSED, HEALTHY, BUSY = (str(SAMPLES / f"{name}.tar.xz") for name in ("claim_refused", "healthy", "busy"))


def test_diagnose_fits_a_screen_and_has_no_colour_in_a_pipe(run):
    out = run("diagnose", BUSY).out
    assert "377 requests > 128 matched > 329 claims (15 more failed) > 648 activated > 600 ran" in out
    assert "\x1b" not in out
    assert max(map(len, out.splitlines())) <= 100 + len(BUSY)
    assert out.count("\n") < 60


def test_explain_cites_each_daemon_and_folds_the_repeats(run):
    out = run("explain", REFUSED, "--job", "2.0").out
    places = [
        out.rindex(source)
        for source in ("cm NegotiatorLog:93", "ep1 StartLog:177", "ap1 SchedLog:141", "ap1 SchedLog:142")
    ]
    assert places == sorted(places)
    assert "repeated at 10:41:18, 10:41:28 and 10:41:39" in out


def test_explain_a_machine(run):
    assert "ep6.example.org: 48 tries, 0 ran, 48 failed" in run("explain", BUSY, "--machine", "ep6").out
    assert "ep1, ep2" in run("explain", BUSY, "--machine", "ep9", status=2).err


@pytest.mark.parametrize(
    ("path", "level", "status"), [(REFUSED, "error", 1), (REFUSED, "note", 1), (HEALTHY, "warning", 0)]
)
def test_fail_on(run, path, level, status):
    run("diagnose", path, "--fail-on", level, status=status)


@pytest.mark.parametrize(
    ("filters", "jobs", "n_findings"),
    [
        (["--job", "1"], ["1.0", "1.1", "1.2", "1.3", "1.4"], 0),
        (["--user", "alice"], ["2.0"], 1),
        (["--machine", "ep2"], ["1.0", "1.1"], 0),
        (["--cause", "claim_refused", "--schedd", "ap1"], ["2.0"], 1),
        (["--since", "10:41:30"], ["2.0"], 1),
        (["--until", "2026-12-24"], [], 0),
    ],
)
def test_filters_select_without_changing_a_verdict(run, filters, jobs, n_findings):
    document = json.loads(run("diagnose", REFUSED, "--json", *filters).out)
    assert [job["job_id"] for job in document["jobs"]] == jobs
    assert [finding["n_attempts"] for finding in document["findings"]] == [4] * n_findings


def test_json_cites_file_and_line(run):
    attempts = json.loads(run("explain", REFUSED, "--job", "2.0", "--json").out)["attempts"]
    assert f"{REFUSED}/ap1/var/log/condor/SchedLog:141" in attempts[0]["evidence"]
    assert attempts[0]["claim_id"] is None


def test_the_timeline_of_a_job_has_the_lines_that_do_not_name_it(run):
    out = run("timeline", REFUSED, "--job", "2.0").out
    assert out.count("claiming protocol failed") == 4
    assert out.index("Matched 2.0") < out.index("claiming protocol failed") < out.index("Request was NOT accepted")


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("jobs.parquet", pd.read_parquet),
        ("jobs.csv", lambda path: pd.read_csv(path, dtype={"job_id": str}, parse_dates=["first_seen", "last_seen"])),
        (
            "jobs.jsonl",
            lambda path: pd.read_json(path, lines=True, dtype={"job_id": str, "first_seen": "datetime64[us]"}),
        ),
    ],
)
def test_exports_come_back_with_their_types(run, name, read):
    run("export", HEALTHY, "--table", "jobs", "-o", name)
    jobs, wanted = read(name), condorlog.load(HEALTHY).jobs
    assert {"1.1", "1.10"} <= set(jobs["job_id"])
    for column in ("job_id", "n_attempts", "first_seen"):
        assert jobs[column].tolist() == wanted[column].tolist()


def test_no_cell_is_a_formula(run, tmp_path):
    (tmp_path / "SchedLog").write_text(log("0 Job 1.0 put on hold: =1+1"))
    run("export", "SchedLog", "--table", "attempts", "-o", "a.csv")
    assert next(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text())))["detail"] == "'=1+1"


def test_an_input_is_never_written_to(run, tmp_path):
    (tmp_path / "log.csv").write_text(text := log("0 Negotiating for owner: alice"))
    assert "never written to" in run("export", ".", "--table", "jobs", "-o", "log.csv", status=2).err
    assert (tmp_path / "log.csv").read_text() == text


def test_logs_that_are_not_understood_are_not_called_healthy(run, tmp_path):
    (tmp_path / "SchedLog").write_text(
        log("0 Negotiating for owner: alice\n" + "".join(f"{n} Frobbed widget {n}\n" for n in range(19)))
    )
    assert "only 1 of 20 messages were recognised" in run("diagnose", "SchedLog").err
    assert "19     SchedLog:2  Frobbed widget *" in run("coverage", "SchedLog").out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["diagnose", "nowhere"], "nowhere"),
        (["diagnose", "empty"], "empty"),
        (["diagnose", "notes.txt"], "not an HTCondor daemon log"),
        (["diagnose", REFUSED, "--job", "two"], "not a job ID"),
        (["diagnose", REFUSED, "--cause", "bad_luck"], "claim_refused"),
        (["diagnose", REFUSED, "--since", "noon"], "not a time"),
        (["diagnose", REFUSED, "--offset", "ep1=9"], "not an offset"),
        (["explain", REFUSED], "--job"),
        (["export", REFUSED, "--table", "jobs", "-o", "jobs.xls"], ".parquet"),
    ],
)
def test_bad_input_gets_one_sentence(run, tmp_path, arguments, words):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("The meeting is at ten.\n")
    out, err = run(*arguments, status=2)
    assert (out, err.count("\n")) == ("", 1)
    assert words in err


def test_version_and_help_need_no_pandas():
    script = (
        "import sys\nfrom condorlog.cli import main\ntry:\n    main()\nfinally:\n    print('pandas' in sys.modules)"
    )
    for option, words in (("--version", condorlog.__version__), ("--help", "diagnose")):
        out = subprocess.run([sys.executable, "-c", script, option], capture_output=True, text=True, check=True).stdout
        assert words in out
        assert out.endswith("False\n")


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-c", "from condorlog.cli import main; main()", "timeline", REFUSED],
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
