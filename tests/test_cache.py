import io
import os
import pickle
import re

import pytest

import condorlog
from condorlog import pipeline
from condorlog.execution import cache
from condorlog.execution.cache.pickling import load as unpickled
from pools import CASES, ROOT, assert_same_tables, files_of, log, path_of, unpacked_to


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """Loads with a cache, and checks whether that had to read the logs."""
    runs, run_stages = [], pipeline._run_stages
    monkeypatch.setattr(pipeline, "_run_stages", lambda *given: runs.append(1) or run_stages(*given))

    def ask(source, *, reads, **options):
        runs.clear()
        logs = condorlog.load(source, cache=tmp_path / "cache", **options)
        assert bool(runs) == reads
        return logs

    return ask


@pytest.fixture
def folder(tmp_path):
    return unpacked_to(tmp_path / "logs", "claim_refused")


def the_file(tmp_path):
    (path,) = (tmp_path / "cache").iterdir()
    return path


@pytest.mark.parametrize("name", ["busy", "job_held", "two_schedds_time_zones", *CASES[::3]])
def test_the_second_answer_is_the_first(ask, name, tmp_path):
    first, second = ask(path_of(name), reads=True), ask(path_of(name), reads=False)
    assert_same_tables(second, first)
    for job in first.jobs["job_id"][:2]:
        assert str(second.explain(job)) == str(first.explain(job))
    for logs, page in ((first, "first.html"), (second, "second.html")):
        logs.report(tmp_path / page)
    assert (tmp_path / "first.html").read_bytes() == (tmp_path / "second.html").read_bytes()


def test_changed_content_is_noticed_though_size_and_date_stay(ask, folder):
    ask(folder, reads=True)
    path = next(folder.rglob("NegotiatorLog"))
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"alice", b"carol"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ask(folder, reads=True).events["message"].str.contains("carol").any()
    path.unlink()
    ask(folder, reads=True)
    ask(folder, reads=False)


def test_a_files_date_counts_only_where_it_gives_the_year(ask, folder, tmp_path):
    ask(folder, reads=True)
    os.utime(next(folder.rglob("SchedLog")), (1e9, 1e9))
    ask(folder, reads=False)

    yearless = tmp_path / "SchedLog"
    yearless.write_text("3/7 09:05:01 Negotiating for owner: alice@example.org\n")
    for date, year in ((1.25e9, 2009), (1.28e9, 2010)):
        os.utime(yearless, (date, date))
        assert ask(yearless, reads=True).events["time"].dt.year.tolist() == [year]


def test_other_options_or_another_version_read_again(ask, folder, monkeypatch):
    ask(folder, reads=True)
    ask(folder, reads=True, offsets={"ep1": "+01:00"})
    ask(folder, reads=False, workers=1)
    monkeypatch.setattr(cache, "__version__", "9.9")
    ask(folder, reads=True)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"ep1", b"ep7")]
)
def test_a_damaged_cache_is_rebuilt(ask, folder, tmp_path, damage):
    first = ask(folder, reads=True)
    the_file(tmp_path).write_bytes(damage(the_file(tmp_path).read_bytes()))
    assert_same_tables(ask(folder, reads=True), first)
    ask(folder, reads=False)


def test_it_is_private_and_holds_no_secret(ask, tmp_path):
    ask(path_of("starter_failed"), reads=True)
    keys = set(re.findall(rb"\]([0-9a-f]{32,})", b"".join(files_of("starter_failed").values())))
    kept = ask(path_of("starter_failed"), reads=False)._diagnosis.pool.aligned.logs
    content = the_file(tmp_path).read_bytes() + b"".join(bytes(one.text) for one in kept)
    assert keys
    assert not any(key[:16] in content for key in keys)
    assert the_file(tmp_path).stat().st_mode & 0o077 == 0


def test_it_may_lie_among_the_logs(ask, folder, tmp_path):
    assert_same_tables(ask(tmp_path, reads=True), ask(tmp_path, reads=False))


def test_an_open_file_is_read_each_time(ask):
    for _ in range(2):
        ask(io.StringIO(log("0 Negotiating for owner: alice@example.org")), reads=True)


def test_logs_that_grow_during_the_read_are_not_kept(ask, folder, tmp_path, monkeypatch):
    align = pipeline.align
    monkeypatch.setattr(
        pipeline, "align", lambda *given: next(folder.rglob("SchedLog")).write_text("") or align(*given)
    )
    ask(folder, reads=True)
    assert not any((tmp_path / "cache").iterdir())


def test_a_full_disk_costs_only_a_warning(ask, folder, tmp_path, monkeypatch, caplog):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(cache, "dump", fail)
    assert len(ask(folder, reads=True).jobs)
    assert "No space left" in caplog.text
    assert not any((tmp_path / "cache").iterdir())


def test_a_file_in_place_of_the_folder_gives_a_message():
    with pytest.raises(condorlog.InputError, match="cannot be made"):
        condorlog.load(path_of("healthy"), cache=ROOT / "README.md")


@pytest.mark.parametrize("thing", [os.getcwd, pipeline.analyse, io.FileIO, cache.Cache])
def test_only_the_parts_of_a_diagnosis_are_unpickled(thing):
    with pytest.raises(pickle.UnpicklingError):
        unpickled(io.BytesIO(pickle.dumps(thing)))


def test_a_log_that_is_replaced_during_the_read_under_its_old_date_is_not_kept(ask, folder, tmp_path, monkeypatch):
    path, parse = next(folder.rglob("NegotiatorLog")), pipeline.parse_entries

    def parse_another(*given):
        before = path.stat()
        while path.stat().st_ctime_ns == before.st_ctime_ns:
            path.write_bytes(path.read_bytes().replace(b"alice", b"carol"))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        return parse(*given)

    monkeypatch.setattr(pipeline, "parse_entries", parse_another)
    ask(folder, reads=True)
    assert not any((tmp_path / "cache").iterdir())


def test_a_year_that_rests_on_todays_date_is_not_kept(ask, tmp_path):
    (tmp_path / "SchedLog").write_text("3/7 09:05:01 Negotiating for owner: alice@example.org\n")
    os.utime(tmp_path / "SchedLog", (0, 0))
    for _ in range(2):
        ask(tmp_path / "SchedLog", reads=True)


def test_a_log_with_the_caches_ending_is_read(tmp_path):
    (tmp_path / "pool.condorlog").write_text(log("0 Negotiating for owner: alice@example.org"))
    assert len(condorlog.load(tmp_path).events) == 1
