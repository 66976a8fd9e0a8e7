"""Text that is kept on disk gives the same results, and leaves nothing behind."""

import os
import re
import stat
import tempfile

import pytest

import condorlog
from condorlog.execution import parsing
from condorlog.read import shelf
from pools import assert_same_tables, files_of, path_of, recorded

KEY = re.compile(rb"\]([0-9a-f]{64})")


@pytest.fixture(autouse=True)
def everything_is_shelved(monkeypatch, tmp_path):
    monkeypatch.setattr(shelf, "_KEPT_IN_MEMORY", 0)
    monkeypatch.setattr(parsing, "_PAGES_IN_A_TASK", 2)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def pages_of(logs):
    return [page for file in logs._diagnosis.pool.aligned.files for log in file.logs for page in log.text.pages]


@pytest.mark.parametrize("workers", [1, 2])
def test_the_file_is_private_and_nameless_and_holds_no_secret(workers, tmp_path, monkeypatch):
    written, put = [], shelf.Shelf.put
    monkeypatch.setattr(shelf.Shelf, "put", lambda own, page: written.append(page.unpack()) or put(own, page))
    logs = condorlog.load(path_of("busy"), workers=workers)
    [own] = {page.shelf for page in pages_of(logs)}
    status = os.fstat(own._file.fileno())
    assert (stat.S_IMODE(status.st_mode), status.st_nlink, list(tmp_path.iterdir())) == (0o600, 0, [])
    assert KEY.search(b"".join(files_of("busy").values()))
    assert not KEY.search(b"".join(written))
    assert_same_tables(logs, recorded("busy"))


def test_the_cache_has_the_text_itself(tmp_path):
    first, second = (condorlog.load(path_of("job_held"), cache=tmp_path / "cache") for _ in range(2))
    assert not any(page.packed for page in pages_of(first))
    assert all(page.packed for page in pages_of(second))
    assert_same_tables(first, second)


def test_without_a_temporary_folder_the_text_stays_in_memory(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert all(page.packed for page in pages_of(condorlog.load(path_of("job_held"))))
