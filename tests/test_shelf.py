"""Text and arrays that are kept on disk give the same results, and leave nothing behind."""

import gc
import os
import re
import stat
import tempfile
from weakref import WeakSet

import numpy as np
import pytest

import condorlog
from condorlog.basics import mapped
from condorlog.execution import parsing
from condorlog.read import shelf
from pools import assert_same_tables, files_of, path_of, recorded

KEY = re.compile(rb"\]([0-9a-f]{64})")


@pytest.fixture(scope="module")
def in_memory():
    """Loaded before anything is shelved."""
    return {name: recorded(name) for name in ("busy", "job_held", "dag_nodes_fail")}


@pytest.fixture(autouse=True)
def everything_is_shelved(monkeypatch, tmp_path):
    monkeypatch.setattr(shelf, "_KEPT_IN_MEMORY", 0)
    monkeypatch.setattr(shelf, "_INDEX_IN_MEMORY", 0)
    monkeypatch.setattr(mapped, "_LONG", 0)
    monkeypatch.setattr(mapped, "_segments", WeakSet())
    monkeypatch.setattr(parsing, "_PAGES_IN_A_TASK", 2)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def pages_of(logs):
    return [page for file in logs._diagnosis.pool.aligned.files for log in file.logs for page in log.text.pages]


@pytest.mark.parametrize("workers", [1, 2])
def test_the_file_is_private_and_nameless_and_holds_no_secret(workers, tmp_path, monkeypatch, in_memory):
    written, put = [], shelf.Shelf.put
    monkeypatch.setattr(shelf.Shelf, "put", lambda own, page: written.append(page.unpack()) or put(own, page))
    logs = condorlog.load(path_of("busy"), workers=workers)
    [own] = {page.shelf for page in pages_of(logs)}
    status = os.fstat(own._file.fileno())
    assert (stat.S_IMODE(status.st_mode), status.st_nlink, list(tmp_path.iterdir())) == (0o600, 0, [])
    assert KEY.search(b"".join(files_of("busy").values()))
    assert not KEY.search(b"".join(written))
    assert_same_tables(logs, in_memory["busy"])


def test_the_cache_has_the_text_itself(tmp_path):
    first, second = (condorlog.load(path_of("job_held"), cache=tmp_path / "cache") for _ in range(2))
    assert not any(page.packed for page in pages_of(first))
    assert all(page.packed for page in pages_of(second))
    assert_same_tables(first, second)


def test_without_a_temporary_folder_the_text_stays_in_memory(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert all(page.packed for page in pages_of(condorlog.load(path_of("job_held"))))
    assert mapped.mapped(array := np.arange(5)) is array


def test_the_arrays_are_in_a_private_file_that_goes_with_the_result(tmp_path):
    logs = condorlog.load(path_of("busy"))
    pool = logs._diagnosis.pool
    arrays = [*(log.messages.logged for log in pool.aligned.logs), pool.ordinary.runs.time]
    assert not any(array.flags.writeable for array in arrays)
    [status] = [os.fstat(segment._descriptor) for segment in mapped._segments]
    assert (stat.S_IMODE(status.st_mode), status.st_nlink, list(tmp_path.iterdir())) == (0o600, 0, [])
    del logs, pool, arrays
    gc.collect()
    assert not mapped._segments


def test_arrays_keep_their_values_across_files_and_unloading(monkeypatch):
    monkeypatch.setattr(mapped, "_SEGMENT", 200)
    arrays = [np.arange(n, dtype=kind)[::-1] for n in (0, 3, 25, 100, 7) for kind in (np.int8, np.int64)]
    copies = list(map(mapped.mapped, arrays))
    mapped.unload()
    assert len(mapped._segments) > 2
    assert [(one.dtype, one.tolist()) for one in copies] == [(one.dtype, one.tolist()) for one in arrays]


@pytest.mark.parametrize("name", ["job_held", "dag_nodes_fail"])
def test_no_stage_writes_to_an_array_on_disk(name, in_memory):
    assert_same_tables(condorlog.load(path_of(name)), in_memory[name])


@pytest.mark.parametrize("words", ["timeline", "report -o -", "redact -o out.tar.gz", "redact --job 1.0 -o out.tar.gz"])
def test_commands_that_go_back_to_the_text_say_the_same(words, run, monkeypatch):
    shelved = run(*words.split(), path_of("job_held"))
    monkeypatch.setattr(shelf, "_KEPT_IN_MEMORY", 1 << 30)
    assert run(*words.split(), path_of("job_held")) == shelved
