import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlog.read import pages
from condorlog.read.pages import Text, paged
from pools import assert_same_tables, files_of, load

LINES = st.lists(st.sampled_from([b"03/07/24 a\n", b"\n", b" more\n", b"x" * 50 + b"\n"]), min_size=1, max_size=60)


@settings(derandomize=True, deadline=None)
@given(LINES, st.slices(400), st.integers(1, 40))
def test_a_text_behaves_like_its_bytes(lines, span, piece):
    data, span = b"".join(lines), slice(span.start, span.stop)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pages, "PAGE_SIZE", 16)
        patch.setattr(pages, "PAGES_IN_A_BLOCK", 2)
        text = Text.of(data)
        assert list(paged(data[at : at + piece] for at in range(0, len(data), piece))) == list(paged([data]))
        numbers = [data.count(b"\n", 0, offset) + 1 for offset in range(len(data))]
        assert text.lines_at(np.arange(len(data))).tolist() == list(map(text.line_at, range(len(data)))) == numbers
    assert (bytes(text), len(text), text[span]) == (data, len(data), data[span])
    assert text == data
    assert text != data[:-1] + b"?"


@pytest.mark.parametrize("name", ["claim_refused", "starter_failed"])
def test_where_pages_and_blocks_end_changes_no_table(name, monkeypatch):
    usual = load(files_of(name))
    monkeypatch.setattr(pages, "PAGE_SIZE", 200)
    monkeypatch.setattr(pages, "PAGES_IN_A_BLOCK", 3)
    assert_same_tables(load(files_of(name)), usual)
