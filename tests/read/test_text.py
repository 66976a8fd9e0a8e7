import random

import pytest

from condorlog.read.lines import open_block
from condorlog.read.pages import Text
from condorlog.read.stream import CHUNK

TEXT = "03/07/24 09:05:01 józef李\n\nsecond\n"
AD = b'Owner = "alice"\nClusterId = 1\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_encodings_and_line_ends(read, encoding, line_end):
    (source,) = read(("\ufeff" + TEXT.replace("\n", line_end)).encode(encoding))
    assert (source.text, source.notes) == (TEXT.encode(), [])


@pytest.mark.parametrize(
    ("data", "text"),
    [(b"j\xf3zef\n", "j\ufffdzef\n"), (b"10%\r20%\nb\r\n", "10% 20%\nb\n"), (b"j\xc3", "j\ufffd\n"), (b"a", "a\n")],
)
def test_odd_bytes(read, data, text):
    assert read(data)[0].text == text.encode()


@pytest.mark.parametrize("shift", range(5))
def test_characters_and_line_ends_across_chunks(read, shift):
    line = b"x" * (CHUNK - shift) + "李".encode()
    assert read(line + b"\r\nb\r\n")[0].text == line + b"\nb\n"


def test_last_line_without_an_end_is_noted_but_no_damage(read):
    (source,) = read(b"one\ntw")
    assert (source.text, source.damaged) == (b"one\ntw\n", False)
    assert "cut short" in source.notes[0]


@pytest.mark.parametrize("size", [1, 4096, 3 * CHUNK])
@pytest.mark.parametrize("line", [1, 2, 3])
def test_nul_block_costs_no_line(read, size, line):
    lines = TEXT.encode().splitlines(keepends=True)
    (source,) = read(b"".join([*lines[: line - 1], bytes(size), *lines[line - 1 :]]))
    assert (source.text, source.damaged) == (TEXT.encode(), True)
    assert f"NUL bytes in line {line}," in source.notes[0]


def test_message_after_a_torn_one_keeps_its_stamp_and_number(read):
    (source,) = read(b"one\n03/07/24 09:05:01 tor" + bytes(99) + b"03/07/24 09:09:00 next\n")
    assert source.text == b"one\n03/07/24 09:09:00 next\n"


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("SchedLog", b"", "empty"),
        ("SchedLog", random.Random(0).randbytes(5000), "binary"),
        ("core.STARTD", b"\x7fELF" + bytes(500) + b"text\n" * 99, "binary"),
        ("._SchedLog", b"\0\5\x16\7\0\2\0\0Mac OS X".ljust(163, b"\0"), "binary"),
        (".startd_claim_id.slot1", b"anything\n", "never read"),
        ("transfer_history", b"***\nJobClusterId = 1\n", "history"),
        ("job_queue.log.3", b"105 \n103 1.0 JobStatus 1\n106 \n", "history"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_routine_skips(read, name, data, reason):
    (source,) = read(data, name)
    assert (source.text, source.damaged) == (b"", False)
    assert reason in source.notes[0]


@pytest.mark.parametrize("name", ["startd_history.20240307T090501", "renamed"])
def test_a_history_of_jobs_is_kept_apart_from_logs(read, name):
    data = AD + b"*** Offset = 0 ClusterId = 1\n"
    (source,) = read(data, name)
    assert (source.text, source.history) == (b"", data)


@pytest.mark.parametrize(
    ("name", "data"),
    [("history", TEXT.encode()), ("core", TEXT.encode()), ("x.gz", TEXT.encode()), ("mail", AD + b"***\nHello\n")],
)
def test_a_name_is_only_a_hint(read, name, data):
    assert read(data, name)[0].text == data


def test_secrets_are_removed_after_decoding(read):
    (source,) = read("\ufeffID <a:1>#1700000000#4#12345\n".encode("utf-16-le"))
    lines, pages, n_secrets = open_block(Text.of(source.text).pages)
    assert (lines.text, n_secrets) == (b"ID <a:1>#1700000000#4#...\n", 1)
    assert Text(pages) == lines.text
