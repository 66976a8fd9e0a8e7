"""Secrets are removed block by block, and only by the patterns that match a block's distinct lines."""

import io
import re
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import condorlog
from condorlog.events import parse_source
from condorlog.model.schema import TABLES
from condorlog.pipeline import analyse
from condorlog.read import Meter, list_inputs, pages, read_sources
from condorlog.read.lines import open_block
from condorlog.read.pages import TextPage, joined
from condorlog.read.paste.plain import SAMPLED_ABOVE
from condorlog.read.secrets import remove_secrets
from condorlog.redact import redact
from condorlog.tables.selection import Selection
from condorlog_parsers.header import parse_header

# Nothing else in these logs has a 5, an 8 or "fb", so the least remnant of a key shows.
KEYS = ["fb58" * 16, "fb" * 10 + "58" * 22, "85" * 20, "fb58" * 8]
REMNANT = re.compile(r"[58]|fb")
ID = "<10.0.0.2:9619>#1700000000#42#"
INFO = '[Encryption="YES";CryptoMethods="AES";]'
ROUTINE = "03/07/26 10:00:00 slot1: Changing activity: Idle -> Busy\n"
STAMPS = [
    *("03/07/26 10:00:01", "3/7 10:00:01", " 3/7 9:00:01", "03/07/2026 10:00:01.123", "[03/07/26 10:00:01]"),
    *("2026-03-07T10:00:01Z", "2026/03/07 10:00:01", "2026.03.07-10:00:01", "07.03.2026 10:00:01", "03-07-26 1:00:01"),
    *(f"20260307{gap}10:00:01" for gap in (" ", "  ", "T", "_", ":", "-")),
    *("7 Mar 2026 10:00:01", "07-Dec-26 10:00:01", "07/Feb/2026:10:00:01", "Sat, 07 Mar 2026 10:00:01"),
    *("Dec  7 10:00:01", "Feb 7, 2026 10:00:01", "1772877601", "1772877601.123", "(1772877601)"),
]


def wrapped(claim, after):
    """The claim ID broken at each place."""
    return [f"03/07/26 10:00:00 Got {claim[:at]}\n{claim[at:]}{after}\n" for at in range(1, len(claim))]


def kept_of(text):
    (source,) = read_sources(list_inputs([io.StringIO(text)]), Meter(0, limits=True))
    file = parse_source(source)
    return "".join(bytes(log.text).decode() for log in file.logs) + (source.paste.prose if source.paste else "")


@pytest.mark.parametrize("after", ["", ") is gone", " Retrying", "."])
@pytest.mark.parametrize("info", [INFO, ""])
@pytest.mark.parametrize("key", KEYS)
class TestAKeyWrappedAtAnyPlace:
    def test_in_a_small_log(self, key, info, after):
        for lines in wrapped(ID + info + key, after):
            assert not REMNANT.search(kept_of(ROUTINE * 3 + lines + ROUTINE)), lines

    def test_in_a_log_that_is_only_sampled(self, key, info, after):
        text = "".join(ROUTINE * 100 + lines for lines in wrapped(ID + info + key, after))
        assert len(text) > SAMPLED_ABOVE
        assert not list(filter(REMNANT.search, kept_of(text).split("\n")))

    def test_where_a_block_could_end(self, key, info, after, monkeypatch):
        monkeypatch.setattr(pages, "PAGE_SIZE", 300)
        for lines in wrapped(ID + info + key, after):
            text = (" " * (300 - lines.index("\n")) + lines + ROUTINE * 9).encode()
            kept = b"".join(joined(open_block([TextPage.of(page)])[1]) for page in pages.paged([text]))
            assert not REMNANT.search(kept.decode()), lines


@pytest.mark.parametrize("opening", [f"{ID}{INFO[:9]}\n{INFO[9:]}", "TransKey=1#", "KEYPRINTF: [32] "])
def test_a_wrapped_key_that_no_claim_id_stands_before(opening):
    for at in range(1, 64):
        text = f"{opening}{KEYS[0][:at]}\n{KEYS[0][at:]} end\n"
        assert not REMNANT.search(joined(open_block([TextPage.of(text.encode())])[1]).decode()), text


@pytest.mark.parametrize("message", ["", " ", " added", " (pid:7) a"])
@pytest.mark.parametrize("stamp", STAMPS)
def test_a_stamped_line_after_a_key_stays_whole(stamp, message):
    assert parse_header(stamp.strip() + message)
    for secret in (*(ID + INFO + key for key in KEYS), ID + "987654321", ID, ";]", ";]" + KEYS[0], "cookie=12"):
        assert remove_secrets(f"{secret}\n{stamp}{message}\n".encode())[0].endswith(f"\n{stamp}{message}\n".encode())


def test_a_secret_that_shows_only_once_another_is_gone():
    _, kept, n_secrets = open_block([TextPage.of(f';]{KEYS[0]}TransferKey="58"\n'.encode())])
    assert (joined(kept), n_secrets) == (b';]...TransferKey="..."\n', 2)


PIECES = [
    ID,
    INFO,
    KEYS[0],
    *'#;]" .=\n\n',
    "17",
    "93",
    "ab",
    "eyJhbGc2iOiJ9",
    "TransferKey=",
    "cookie=",
    "KEYPRINTF: ",
]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from([*PIECES, "_condor_priv=", ROUTINE]), max_size=20))
def test_the_shortcut_removes_what_all_patterns_would(pieces):
    text = ("".join(pieces) + "\n").encode() * 2
    assert joined(open_block([TextPage.of(text)])[1]) == remove_secrets(text)[0]


@pytest.mark.parametrize("workers", [1, 2])
def test_no_table_cache_or_bundle_holds_a_wrapped_key(tmp_path, workers):
    text = "".join(
        ROUTINE * 800 + lines for lines in wrapped(ID + KEYS[0], "") + wrapped(ID + INFO + KEYS[0], "")[-65:]
    )
    (tmp_path / "StartLog").write_text(text)
    for _ in range(2):
        logs = condorlog.load(tmp_path / "StartLog", workers=workers, cache=tmp_path / "cache")
    assert not any("fb58" in getattr(logs, name).to_csv() for name in TABLES if name != "events")
    assert not logs.events["message"].str.contains(REMNANT.pattern).any()
    assert b"fb58fb" not in next((tmp_path / "cache").iterdir()).read_bytes()
    with tarfile.open(fileobj=io.BytesIO(redact(analyse([tmp_path / "StartLog"]), Selection()).bundle.packed)) as tar:
        assert b"fb" not in tar.extractfile(tar.next()).read()
