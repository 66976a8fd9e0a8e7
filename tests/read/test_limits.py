import gzip

import pytest

from condorlog.read import limits
from condorlog.read.limits import MAX_LINE

BOMB = b"the same line\n" * 200_000


@pytest.fixture(autouse=True)
def low_threshold(monkeypatch):
    monkeypatch.setattr(limits, "RATIO_APPLIES_ABOVE", 1 << 20)


def test_long_lines_are_cut_between_characters(read):
    longest = b"x" * MAX_LINE
    (source,) = read(b"\n".join([longest, "李".encode() * MAX_LINE, b"kept", longest + b"x", b""]), limits=False)
    assert source.text.split(b"\n") == [longest, "李".encode() * (MAX_LINE // 3), b"kept", longest, b""]
    assert (source.notes, source.damaged) == (["line 2 and 1 more cut at the limit of 1 MiB"], True)


def test_archives_nest_three_deep(read, pack):
    packed = pack({"b": pack({"c": pack({"log": gzip.compress(b"1\n")}, "tar.xz")}, "zip")}, "tar.gz")
    assert [(source.name, source.text) for source in read(packed)] == [("in/b/c/log", b"1\n")]
    (source,) = read(pack({"a": packed}, "zip"))
    assert (source.name, source.text, source.damaged) == ("in/a/b/c", b"", True)
    assert "limit of 3" in source.notes[0]


def test_layers_of_compression_are_limited(read):
    packed = b"1\n"
    for _ in range(4):
        packed = gzip.compress(packed)
    assert "limit of 3" in read(packed)[0].notes[0]


@pytest.mark.parametrize("kind", ["gz", "tar.gz", "zip"])
def test_bomb_gives_no_text_unless_limits_are_lifted(read, pack, kind):
    packed = gzip.compress(BOMB) if kind == "gz" else pack({"a": BOMB}, kind)
    sources = read(packed)
    assert not any(source.text for source in sources)
    assert sources[0].damaged
    assert "200 times its packed size (--no-limits" in sources[0].notes[0]
    assert [source.text for source in read(packed, limits=False)] == [BOMB]


def test_files_beside_a_bomb_are_read(read, pack, log):
    assert [source.text for source in read(pack({"a": gzip.compress(BOMB), "b": log}))] == [b"", log]


def test_bomb_in_many_small_parts(read, pack):
    sources = read(pack(dict.fromkeys("abcdef", BOMB[:700_000]), "tar.bz2"))
    assert sum(len(source.text) for source in sources) < 2 << 20
    assert "--no-limits" in sources[-1].notes[0]


def test_large_files_that_pack_normally_are_read(read, pack, log):
    large = b"".join(log.replace(b"Message", b"%d" % n**5) for n in range(70))
    assert len(large) > 1 << 20
    assert read(BOMB)[0].text == BOMB
    assert read(pack({"z": pack({"a": large}, "zip")}))[0].text == large


def test_limit_on_all_files_together(read, pack, log, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TOTAL", len(log) * 3 // 2)
    first, second, *_ = read(pack({"a": log, "b": log}, "zip"))
    assert (first.text, second.text) == (log, b"")
    assert "for all files together (--no-limits" in second.notes[0]
