import csv
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import condorlog
from condorlog.cli import options
from pools import SAMPLES, log

REFUSED, HEALTHY, BUSY = (str(SAMPLES / f"{name}.tar.xz") for name in ("claim_refused", "healthy", "busy"))


def test_diagnose_fits_a_screen_and_has_no_colour_in_a_pipe(run):
    out = run("diagnose", BUSY).out
    assert "602 in these logs: 600 ran, 2 are stuck. Failed on the way: 15 claims, 48 starts." in out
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


@pytest.mark.parametrize("filters", [(), ("--job", "999")])
def test_json_that_is_written_in_parts_is_ordinary_json(run, monkeypatch, filters):
    monkeypatch.setattr("condorlog.present.documents._ROWS_AT_ONCE", 100)
    out = run("diagnose", BUSY, "--json", *filters).out
    assert out == json.dumps(json.loads(out), indent=2) + "\n"
    assert len(json.loads(out)["jobs"]) == (0 if filters else 602)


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
        (["report", "missing", "-o", "."], "is a folder"),
        (["report", REFUSED, "notes.txt", "-o", "notes.txt"], "one of the inputs"),
        (["export", REFUSED, "--table", "jobs", "-o", "jobs.xls"], ".parquet"),
    ],
)
def test_bad_input_gets_one_sentence(run, tmp_path, arguments, words):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("The meeting is at ten.\n")
    out, err = run(*arguments, status=2)
    assert (out, err.count("\n")) == ("", 1)
    assert words in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--version"], condorlog.__version__),
        (["--help"], "diagnose"),
        (["diagnose", SAMPLES / "busy.tar.xz"], "stuck"),
    ],
)
def test_the_quick_commands_need_no_pandas(arguments, words):
    script = (
        "import sys\nfrom condorlog.cli import main\ntry:\n    main()\nfinally:\n    print('pandas' in sys.modules)"
    )
    out = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True).stdout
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


def started(*arguments, **streams):
    return subprocess.run([sys.executable, "-m", "condorlog", *arguments], stderr=subprocess.PIPE, **streams)


def test_a_closed_pipe_does_not_hide_that_fail_on_was_met():
    reader, writer = os.pipe()
    os.close(reader)
    done = started("diagnose", REFUSED, "--fail-on", "error", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_gets_one_sentence():
    with open("/dev/full", "wb") as full:
        done = started("diagnose", REFUSED, stdout=full)
    assert (done.returncode, done.stderr) == (2, b"condorlog: The output was cut short: No space left on device.\n")


def test_closed_streams_are_no_failure():
    script = '"$0" -m condorlog timeline "$1" --job 99 >&- 2>&-'
    assert subprocess.run(["sh", "-c", script, sys.executable, REFUSED]).returncode == 0


def test_ctrl_c_during_start_up_ends_quietly(tmp_path):
    (tmp_path / "typer.py").write_text("raise KeyboardInterrupt")
    done = started("--version", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.parametrize("name", ["-", "stdout"])
def test_a_report_can_go_to_standard_output(run, tmp_path, name):
    (tmp_path / "stdout").symlink_to("/dev/fd/1")  # as /dev/stdout is, which a failure must not harm
    assert run("report", REFUSED, "-o", name).out.startswith("<!DOCTYPE html>")
    assert [(path.name, path.is_symlink()) for path in tmp_path.iterdir()] == [("stdout", True)]


def test_links_and_pipes_are_written_through(run, tmp_path):
    (tmp_path / "link.csv").symlink_to("jobs.csv")
    os.mkfifo("pipe.csv")
    reader = os.open("pipe.csv", os.O_RDONLY | os.O_NONBLOCK)
    for name in ("link.csv", "pipe.csv"):
        run("export", REFUSED, "--table", "jobs", "-o", name)
    assert os.read(reader, 1 << 16) == (tmp_path / "jobs.csv").read_bytes()
    os.close(reader)


def test_the_suggested_command_reads_the_logs_in_the_same_way(run):
    shutil.copy(SAMPLES / "job_held.tar.xz", "-$(x) held")
    reading = ["--year", "2026", "--offset", "ep1=+00:00", "--no-limits", "--cache", "kept"]
    suggested = re.search(r"condorlog (explain .*)", run("diagnose", *reading, "--", "-$(x) held").out)[1]
    assert shlex.split(suggested) == ["explain", "./-$(x) held", *reading, "--job", "2.0"]
    assert "hold" in run(*shlex.split(suggested)).out


def test_a_job_that_a_filter_hides_is_not_just_called_unnamed(run):
    out = run("explain", REFUSED, "--job", "2.0", "--schedd", "apl").out
    assert out.startswith(
        "Job 2.0 (apl) is not named in these logs.\nThey have that ID only for (alice, ap1.example.org)."
    )


def test_without_a_path_or_the_default_folder_it_asks_for_one(run, monkeypatch):
    monkeypatch.setattr(options, "DEFAULT_PATH", "missing")
    assert "Name the logs to read" in run("diagnose", status=2).err


@pytest.mark.parametrize("command", ["", "diagnose", "explain", "timeline", "report", "export", "coverage", "redact"])
def test_help_shows_no_python_type(run, command):
    out = run(*command.split(), "--help").out
    assert "<" not in out
    assert not command or ("[PATH]..." in out and "Each PATH" in out)
