import gzip
import json
import os
import stat
import tarfile
from datetime import datetime
from pathlib import Path

import pytest

import condorlog
from pools import log

SECRET = "0123456789abcdef" * 4
LINES = f"""
    0 Match record ($MATCH, 2.0) deleted
    1 Something new about <10.0.0.2:9618>#1798195259#7#{SECRET} in /project/tokamak/run
"""


@pytest.fixture
def run(run):
    Path("logs").mkdir()
    Path("logs/SchedLog").write_text(log(LINES))
    Path("logs/notes.txt").write_text("The door code is 4711.\n")

    return lambda *arguments, **options: " ".join("".join(run(*arguments, **options)).split())


def test_it_says_what_it_replaced_left_out_and_does_not_know(run):
    said = run("redact", "logs", "-o", "safe.tar.gz")
    for words in (
        "1 user, 1 host",
        "1 secret",
        "notes.txt: not an HTCondor daemon log",
        "1 Something new about *#*#*#... in *",
        "The same",
    ):
        assert words in said
    assert sorted(os.listdir()) == ["logs", "safe.tar.gz"]


def test_the_archive_tells_nothing_of_its_maker(run, tmp_path):
    run("redact", tmp_path / "logs", "-o", "private-name.tar.gz")
    packed = Path("private-name.tar.gz").read_bytes()
    assert b"private-name" not in packed
    assert not [text for text in (SECRET, "door code", tmp_path.name) if text.encode() in gzip.decompress(packed)]
    with tarfile.open("private-name.tar.gz") as tar:
        assert [(one.name, one.uname, one.gname, one.uid) for one in tar] == [("SchedLog", "", "", 0)]


def test_a_files_date_still_gives_the_year(run):
    Path("logs/SchedLog").write_text(log(LINES.split("\n")[1]).replace("/26 ", " "))
    os.utime("logs/SchedLog", (written := datetime(2009, 3, 8).timestamp(), written))
    run("redact", "logs", "-o", "safe.tar.gz")
    assert list(condorlog.load("safe.tar.gz").events.time.dt.year) == [2009]


def test_the_key_is_private_and_holds_no_secret(run):
    run("redact", "logs", "-o", "safe.tar.gz", "--key", "key.json")
    key = json.loads(text := Path("key.json").read_text())
    assert key["names"].items() >= {"user1": "alice", "host1": "ep1", "192.0.2.1": "10.0.0.2"}.items()
    assert key["files"] == {"SchedLog": "logs/SchedLog"}
    assert SECRET not in text
    assert stat.S_IMODE(os.stat("key.json").st_mode) == 0o600


@pytest.mark.parametrize("key", ["./safe.tar.gz", "logs/SchedLog", "logs/notes.txt", "logs", "logs/SchedLog/key"])
def test_a_key_that_cannot_be_saved_leaves_nothing(run, key):
    before = {path: path.read_bytes() for path in Path("logs").iterdir()}
    run("redact", "logs", "-o", "safe.tar.gz", "--key", key, status=2)
    assert os.listdir() == ["logs"]
    assert {path: path.read_bytes() for path in Path("logs").iterdir()} == before


def test_a_changed_verdict_is_told(run):
    pytest.importorskip("classad2")
    Path("logs/ads.txt").write_text(
        'ClusterId = 7\nProcId = 0\nJobStatus = 1\nRequirements = regexp("^osp", TARGET.Machine)\n\n'
        'Name = "slot1@osprey"\nMachine = "osprey"\nState = "Unclaimed"\nRequirements = true\n'
    )
    assert "Not the same as from the logs, for 1 job" in run("redact", "logs", "-o", "safe.tar.gz")


def test_diagnose_points_to_redact_only_while_there_are_secrets(run):
    assert "holds 1 live-looking secret. To share it, use `condorlog redact`" in run("diagnose", "logs")
    assert '"n_secrets": 1' in run("diagnose", "logs", "--json")
    run("redact", "logs", "-o", "safe.tar.gz")
    assert "secret" not in run("diagnose", "safe.tar.gz")


def test_a_bundle_and_key_of_the_first_release_still_serve(run):
    old = Path(__file__).with_name("version1")
    old_key = json.loads((old / "key.json").read_text())
    (job,) = condorlog.load(old / "bundle.tar.gz").jobs.itertuples()
    assert (job.job_id, job.cause) == ("2.0", "claim_refused")
    assert ".".join(old_key["names"][label] for label in job.schedd.split(".")) == "ap1.example.org"

    assert "The same" in run("redact", old / "bundle.tar.gz", "-o", "again.tar.gz", "--key", "key.json")
    key = json.loads(Path("key.json").read_text())
    assert (key.keys(), key["files"].keys()) == (old_key.keys(), old_key["files"].keys())
