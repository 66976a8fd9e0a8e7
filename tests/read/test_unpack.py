import bz2
import gzip
import io
import lzma
import random
import tarfile
import time
import zipfile

import pytest
from xopen import xopen

from pools import sources_of


def zstd(data: bytes) -> bytes:
    buffer = io.BytesIO()
    with xopen(buffer, "wb", threads=0, format="zst") as file:
        file.write(data)
    return buffer.getvalue()


def texts(sources) -> dict[str, bytes]:
    return {source.name: source.text for source in sources if source.text}


class Pipe(io.BytesIO):
    """Makes zipfile write each size after its member, as streaming tools do."""

    def seek(self, *args):
        raise OSError


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_compression_is_told_by_content(read, pack, log, compress):
    assert texts(read(compress(log) + compress(log))) == {"in": log + log}
    (source,) = read(compress(pack({"./ep1/StartLog.1.gz": gzip.compress(log)})))
    assert (source.name, source.text, source.modified, source.notes) == ("in/ep1/StartLog.1.gz", log, 1.7e9, [])


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_zip(read, pack, log, method):
    source, macos = read(pack({"ep1/": b"", "ep1/a": log, "__MACOSX/ep1/._a": b"x"}, "zip", method))
    assert (source.name, source.text, source.notes) == ("in/ep1/a", log, [])
    assert time.localtime(source.modified)[:6] == (2024, 3, 7, 9, 5, 2)
    assert macos.notes == ["skipped: macOS metadata"]


def test_empty_archive(read, pack):
    assert read(pack({}, "zip"))[0].notes == ["skipped: empty archive"]


def test_joined_tars_and_long_names(read, pack):
    sources = read(pack({"a" * 300: b"1\n"}) + pack({"/../b": b"2\n"}))
    assert [(s.name, s.text) for s in sources] == [("in/" + "a" * 300, b"1\n"), ("in/../b", b"2\n")]


def test_links_and_devices_are_listed(read):
    tarred, zipped = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tarred, mode="w") as tar:
        for kind in (tarfile.LNKTYPE, tarfile.SYMTYPE, tarfile.FIFOTYPE, tarfile.DIRTYPE):
            info = tarfile.TarInfo("x")
            info.type, info.linkname = kind, "StartLog"
            tar.addfile(info)
    with zipfile.ZipFile(zipped, "w") as archive:
        link = zipfile.ZipInfo("x")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, "StartLog")
    assert [source.notes for source in read(tarred.getvalue()) + read(zipped.getvalue())] == [
        ["skipped: a link to StartLog"],
        ["skipped: a link to StartLog"],
        ["skipped: a FIFO, socket or device"],
        ["skipped: a link"],
    ]


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
def test_truncated_log_gives_its_earlier_lines(read, log, compress):
    packed = compress(log)
    (source,) = read(packed[: len(packed) * 9 // 10])
    assert len(source.text) > 0.8 * len(log)
    assert log.startswith(source.text[:-1])
    assert source.damaged
    assert source.notes[0].startswith("truncated: reading stopped in line 5")


def test_wrong_checksum_costs_no_text(read, pack, log):
    (source,) = read(gzip.compress(log)[:-8] + bytes(8))
    assert (source.text, source.damaged) == (log, True)
    (source,) = read(pack({"a": log}, "zip", zipfile.ZIP_STORED).replace(b"Message 7 ", b"Massage 7 "))
    assert (len(source.text), source.damaged) == (len(log), True)


@pytest.mark.parametrize("kind", ["tar", "tar.gz", "tar.xz", "zip"])
def test_truncated_archive(read, pack, log, kind):
    packed = pack({"a": log, "b": log[::-1]}, kind)
    first, second, archive = read(packed[: len(packed) * 3 // 4])
    assert (first.text, first.damaged) == (log, False)
    assert len(second.text) > 1000
    assert log[::-1].startswith(second.text[:-1])
    assert (second.damaged, archive.damaged, archive.name) == (True, True, "in")
    assert archive.notes[0].endswith(" b")


def test_tar_cut_between_members(read, pack):
    _, archive = read(pack({"a": b"1\n", "b": b"2\n"})[:1024])
    assert archive.notes == ["truncated: reading stopped after a"]


@pytest.mark.parametrize(("at", "kept"), [(0, ["in/b", "in/c"]), (1024, ["in/a", "in/c"])])
def test_tar_is_read_past_a_corrupt_header(read, pack, at, kept):
    packed = bytearray(pack({"a": b"1\n", "b": b"2\n", "c": b"3\n"}))
    packed[at] ^= 16
    sources = read(packed)
    assert list(texts(sources)) == kept
    assert sources[-1].notes[0].startswith("corrupt")


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_streamed_zip_without_its_index(read, log, method):
    with zipfile.ZipFile(pipe := Pipe(), "w", method) as archive:
        archive.writestr("a", log)
        archive.writestr("b", log)
    assert texts(read(pipe.getvalue()[:-30])) == {"in/a": log, "in/b": log}


def test_truncated_zip_is_not_mistaken_for_a_zip_inside_it(read, pack, log):
    packed = pack({"a": log, "z": pack({"b": log}, "zip"), "c": log}, "zip", zipfile.ZIP_STORED)
    assert list(texts(read(packed[:-1000]))) == ["in/a", "in/z/b", "in/c"]


def test_encrypted_zip_member(read, pack):
    packed = bytearray(pack({"a": b"1\n", "b": b"2\n"}, "zip"))
    packed[packed.index(b"PK\1\2") + 8] |= 1
    locked, other = read(packed)
    assert (locked.text, locked.damaged, other.text) == (b"", True, b"2\n")
    assert "encrypted" in locked.notes[0]


@pytest.mark.parametrize("kind", ["tar", "tar.gz", "tar.bz2", "tar.xz", "zip"])
def test_no_damage_raises_or_gives_unclean_text(pack, log, kind):
    files = {"é" * 80: log[:300], "z": pack({"b": log[:300]}, "zip", zipfile.ZIP_LZMA), "s": zstd(log[:300])}
    intact, chance = pack(files, kind).rstrip(b"\0") + bytes(10), random.Random(kind)
    for _ in range(150):
        packed = bytearray(intact[: chance.choice([None, chance.randrange(1, len(intact))])])
        for _ in range(chance.randrange(4)):
            packed[chance.randrange(len(packed))] = chance.randrange(256)
        for source in sources_of([io.BytesIO(packed)]):
            assert source.text.endswith(b"\n") or (source.notes and not source.text)
            assert not {"\0", "\r"} & set(source.text.decode())
