import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from condorlog.basics.errors import InputError
from condorlog.cli import app
from condorlog.live import watch as watching
from pools import STAMP, files_of, tries


class Live:
    """A folder of logs that a test writes to, and `watch --once` on it."""

    def __init__(self, folder):
        self.logs, self.state = folder / "logs", folder / "state"
        self.arguments = ["watch", str(self.logs), "--once", "--state", str(self.state)]

    def write(self, files, is_fresh=False):
        for name, content in files.items():
            path = self.logs / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            if not is_fresh:
                os.utime(path, (path.stat().st_mtime - 60,) * 2)

    def run(self, *more):
        return CliRunner().invoke(app, [*self.arguments, *map(str, more)], catch_exceptions=False).stdout

    def look(self, *more):
        return [json.loads(line) for line in self.run("--json", *more).splitlines()]

    def after(self, pattern, kept=None):
        """`kept` is how many of the latest lines rotation has left."""
        lines = tries(pattern).splitlines(keepends=True)[-(kept or 0) :]
        self.write(
            {"SchedLog": "".join(lines), "unread": pattern}
        )  # a real log never keeps both its size and its inode
        return [row["change"] for row in self.look()]


@pytest.fixture
def live(tmp_path):
    return Live(tmp_path)


@pytest.mark.parametrize("kept", [None, 12, 5])
def test_each_change_is_told_once_however_soon_the_log_rotates(live, kept):
    story = "...xxxx.....xxx....."
    changes = {n: told for n in range(1, len(story) + 1) if (told := live.after(story[:n], kept))}
    late = kept == 5  # the two failures that are left look like stray ones
    assert changes == {4: ["new"], 8 + late: ["resolved"], 13: ["returned"], 16 + late: ["resolved"]}


def test_stray_failures_are_one_change_until_they_have_stopped_for_a_while(live):
    story = "..x..x......."
    changes = {n: told for n in range(1, len(story) + 1) if (told := live.after(story[:n]))}
    assert changes == {3: ["new"], 11: ["resolved"]}


def test_outages_between_two_looks_are_not_missed(live):
    assert live.after("..") == []
    assert live.after("..xxx...xxx") == ["new", "resolved", "returned"]


def test_the_first_look_leaves_out_what_is_already_resolved(live):
    assert live.after("xxx...") == live.after("xxx....") == []


def test_a_fault_whose_lines_have_rotated_away_ends_only_with_a_success(live):
    assert live.after("xxx") == ["new"]
    live.write({"SchedLog": "03/07/26 10:30:00 Negotiating for owner: bob@example.org\n"})
    assert live.look() == []
    live.write({"SchedLog": tries("..", first=40)})
    (row,) = live.look()
    assert (row["change"], row["status"], row["resolved_at"][11:19], row["advice"]) == (
        "resolved",
        "resolved",
        "10:40:00",
        "",
    )


def test_a_failure_that_is_still_being_written_waits_for_the_next_look(live, monkeypatch):
    live.write({"SchedLog": tries("..x")}, is_fresh=True)
    assert live.look() == []
    monkeypatch.setattr(watching, "SETTLING", 0)
    assert [row["change"] for row in live.look()] == ["new"]


@pytest.mark.parametrize("name", ["account_missing", "negotiator_off", "stale_ad", "missing_input", "healthy"])
def test_a_recorded_pool_that_is_replayed_gives_no_key_twice_in_a_row(live, name):
    files, told = files_of(name, r"/(Sched|Shadow|Start|Starter|Negotiator|Master|Collector)Log"), []
    stamps = sorted({stamp for text in files.values() for stamp in STAMP.findall(text)})
    for now in [*stamps[4 :: len(stamps) // 8 + 1], stamps[-1]]:
        ends = {
            path: next((one.start() for one in STAMP.finditer(text) if one[0] > now), None)
            for path, text in files.items()
        }
        live.write({path: text[: ends[path]] for path, text in files.items()})
        told += [(row["key"], row["change"]) for row in live.look()]
    assert len(set(told)) == len(told)
    assert bool(told) == (name != "healthy")


def test_a_job_event_log_among_the_logs_is_watched_too(live):
    held = "012 (00{0}.000.000) 2026-03-07 10:0{0}:00 Job was held.\n\tCannot access initial working directory /{1}: No such file or directory\n\tCode 14 Subcode 2\n...\n"
    for text in (held.format(1, "a"), held.format(1, "a") + held.format(2, "b")):
        live.write({"EventLog": text})
        assert [[row["change"] for row in live.look()] for _ in range(2)] == [["new"], []]


@pytest.mark.parametrize("name", ["log", "logs/Sched"])
def test_the_name_of_the_state_hides_no_log(live, name):
    live.arguments[-1] = str(live.logs.parent / name)
    assert live.after("xxx") == ["new"]


def test_nothing_is_read_when_nothing_was_logged(live, monkeypatch):
    live.after("xxx")
    os.utime(live.logs / "SchedLog")
    monkeypatch.setattr("condorlog.pipeline.analyse", pytest.fail)
    assert live.look() == []


def test_a_change_is_one_line_of_text(live):
    live.write({"SchedLog": tries("xxx")})
    assert live.run().startswith("2026-03-07 10:02:00  new       error    ep1.example.org cannot be reached")


@pytest.mark.parametrize("damage", [b"", b"{", b"\xff\0", b'{"format": 1, "told": 7}', b"[]"])
def test_a_damaged_state_is_set_aside_with_a_warning(live, damage, caplog):
    live.after("xxx")
    live.state.write_bytes(damage)
    assert live.after("xxxx") == ["new"]
    assert live.state.with_suffix(".damaged").read_bytes() == damage
    assert "is damaged" in caplog.text


def test_the_state_of_a_later_format_is_left_alone(live):
    live.state.write_text('{"format": 2}')
    with pytest.raises(InputError, match="format 2"):
        live.after("xxx")
    assert live.state.read_text() == '{"format": 2}'


def test_a_run_that_dies_while_saving_loses_no_change(live, monkeypatch):
    live.after("..")
    with monkeypatch.context() as patch:
        patch.setattr("pathlib.Path.replace", lambda *_: sys.exit(137))
        assert live.after("..xxx") == ["new"]
    assert [live.after("..xxx"), live.after("..xxx")] == [["new"], []]


def test_runs_at_once_tell_a_change_once(live):
    live.write({"SchedLog": tries("xxx")})
    runs = [
        subprocess.Popen([sys.executable, "-m", "condorlog", *live.arguments], stdout=subprocess.PIPE) for _ in range(3)
    ]
    assert sorted(len(run.communicate()[0].splitlines()) for run in runs) == [0, 0, 1]
    assert [run.returncode for run in runs] == [0, 0, 0]


def test_the_metrics_count_open_findings_and_name_no_host(live, tmp_path):
    def metrics(pattern):
        live.write({"SchedLog": tries(pattern)})
        live.look("--prometheus", tmp_path / "condorlog.prom")
        return [line for line in (tmp_path / "condorlog.prom").read_text().splitlines() if line[0] != "#"][:-1]

    labels = 'audience="admin",cause="startd_unreachable",severity="error",status="ongoing"'
    assert metrics("xxx") == metrics("xxx") == [f"condorlog_findings{{{labels}}} 1.0", "condorlog_stuck_jobs 1.0"]
    assert metrics("xxx..") == ["condorlog_stuck_jobs 0.0"]


def test_without_once_it_goes_on_through_a_time_with_no_logs(live, monkeypatch):
    steps = iter(
        [
            lambda: live.write({"SchedLog": tries("..xxx")}),
            lambda: (live.logs / "SchedLog").unlink(),
            lambda: None,
            lambda: live.write({"SchedLog": tries("..xxx..")}),
            sys.exit,
        ]
    )
    live.write({"SchedLog": tries("..")})
    monkeypatch.setattr("time.sleep", lambda _: next(steps)())
    result = CliRunner().invoke(app, ["watch", str(live.logs)])
    assert [line.split()[2] for line in result.stdout.splitlines()] == ["new", "resolved"]
    assert result.stderr.count("holds no files") == 1
