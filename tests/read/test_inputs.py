import builtins
import gzip
import io
import os
import random
import sys
import threading
from pathlib import Path

import pytest

from condorlog.basics.errors import InputError
from pools import sources_of

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs FIFOs, links and free file names")


@pytest.fixture
def logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("logs/ep1").mkdir(parents=True)
    Path("logs/ep1/StartLog").write_bytes(b"start\n")
    Path("logs/SchedLog").write_bytes(b"sched\n")
    return Path("logs")


def test_folder_is_read_in_name_order(logs):
    os.utime(logs / "SchedLog", (5, 5))
    sources = list(sources_of(["logs/"]))
    assert [(s.name, s.text, s.notes) for s in sources] == [
        ("logs/SchedLog", b"sched\n", []),
        ("logs/ep1/StartLog", b"start\n", []),
    ]
    assert sources[0].modified == 5


def test_bad_inputs_raise_before_anything_is_read(logs):
    Path("empty/inner").mkdir(parents=True)
    closed = io.BytesIO()
    closed.close()
    for bad, message in [("nowhere", "nowhere does not exist"), ("empty", "empty holds no files"), (closed, "closed")]:
        with pytest.raises(InputError, match=message):
            sources_of([logs, bad])


@posix_only
def test_special_files_are_listed_and_useful_links_followed(logs):
    Path("elsewhere").mkdir()
    Path("elsewhere/MasterLog").write_bytes(b"master\n")
    Path("elsewhere/.startd_claim_id").write_bytes(b"secret\n")
    os.mkfifo(logs / "fifo")
    links = {"up": "..", "self": "self", "gone": "x", "alias": "ep1", "out": "../elsewhere"}
    for name, target in (links | {"key": "../elsewhere/.startd_claim_id"}).items():
        (logs / name).symlink_to(target)
    sources = {source.name.removeprefix("logs/"): source for source in sources_of([logs])}
    assert [name for name in sources if sources[name].text] == ["SchedLog", "ep1/StartLog", "out/MasterLog"]
    for name, word in {"fifo": "FIFO", "up": "loops", "alias": "anyway", "gone": "broken", "self": "broken"}.items():
        assert word in sources[name].notes[0]
    assert "never read" in sources["key"].notes[0]
    assert not any(source.damaged for source in sources.values())


@posix_only
def test_fifo_named_directly_is_read(tmp_path, pack):
    os.mkfifo(fifo := tmp_path / "fifo")
    threading.Thread(target=fifo.write_bytes, args=[pack({"a": b"one\n"}, "zip")], daemon=True).start()
    assert [source.text for source in sources_of([fifo])] == [b"one\n"]


@posix_only
def test_names_are_valid_unicode(logs):
    (logs / os.fsdecode(b"z\xff")).write_bytes(b"x\n")
    assert list(sources_of([logs]))[-1].name == "logs/z\ufffd"


def test_standard_input(monkeypatch, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack({"a": b"one\n"}, "tar.gz")), "ascii"))
    assert [(source.name, source.text) for source in sources_of(["-"])] == [("stdin/a", b"one\n")]


def test_open_files_are_read_from_where_they_stand_and_left_open(tmp_path):
    (plain := tmp_path / "plain").write_bytes(b"one\ntwo\n")
    (packed := tmp_path / "packed").write_bytes(gzip.compress(b"j\xf3zef\n"))
    with plain.open(encoding="utf-8") as begun, packed.open(encoding="utf-8") as as_text, gzip.open(packed) as gz:
        begun.readline()
        sources = sources_of([begun, as_text, gz, io.StringIO("李\n")])
        assert [source.text.decode() for source in sources] == ["two\n", "j\ufffdzef\n", "j\ufffdzef\n", "李\n"]
        assert not any(file.closed for file in (begun, as_text, gz))


def test_unreadable_file_says_how_to_get_access(logs, monkeypatch):
    def refuse(*args, **options):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(builtins, "open", refuse)
        (source,) = sources_of([logs / "SchedLog"])
    assert source.damaged
    assert source.notes[0].startswith("cannot be read: Permission denied; run with sudo")


def test_file_that_vanishes(logs):
    sources = sources_of([logs])
    (logs / "SchedLog").unlink()
    gone, kept = sources
    assert gone.damaged
    assert "vanished" in gone.notes[0]
    assert kept.text == b"start\n"


def test_file_that_is_rotated_after_the_listing(logs):
    sources = sources_of([logs])
    (logs / "SchedLog").rename(logs / "SchedLog.old")
    (logs / "SchedLog").write_bytes(b"new\n")
    (source,) = (source for source in sources if source.name.endswith("SchedLog"))
    assert (source.text, source.damaged) == (b"new\n", True)
    assert "was rotated" in source.notes[0]


def test_growing_file_is_not_chased(logs):
    with (logs / "SchedLog").open("ab", buffering=0) as daemon:
        (source,) = sources_of([logs / "SchedLog"], progress=lambda *_: daemon.write(b"more\n"))
    assert (source.text, source.damaged) == (b"sched\nmore\n", False)
    assert "grew" in source.notes[0]


def test_shrinking_file(logs):
    (path := logs / "big").write_bytes(b"a line\n" * 100_000)
    (source,) = sources_of([path], progress=lambda *_: os.truncate(path, 0))
    assert source.text.startswith(b"a line\n")
    assert source.damaged
    assert "shrank" in source.notes[0]


@pytest.mark.parametrize("kind", ["tar", "zip"])
def test_progress_moves_inside_an_archive(read, pack, kind):
    data, calls = pack({"a": random.Random(0).randbytes(800_000).hex("\n", 40).encode()}, kind), []
    read(data, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert len(set(calls)) > 3
    assert calls[-1] == (len(data), len(data))
