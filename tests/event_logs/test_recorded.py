"""Event logs of real pools, by themselves and beside the daemons' logs. `forms` ran the same jobs for each format."""

import io
import re
import tarfile
from collections import Counter
from datetime import timedelta
from functools import cache
from pathlib import Path

import pytest

from pools import load, restamped, rows

POOLS = ["forms", "starter_failed", "requeue_loop", "dedicated_healthy", "job_held"]


@cache
def files():
    with tarfile.open(Path(__file__).with_name("recorded.tar.xz")) as tar:
        return {one.name: tar.extractfile(one).read() for one in tar}


def of(pool, pattern):
    return {name: text for name, text in files().items() if name.startswith(pool) and re.search(pattern, name)}


def runs(logs, *columns):
    on_a_slot = logs.attempts[logs.attempts["stage"].isin(["activation", "execution"]) | logs.attempts["ran"]]
    return Counter(rows(on_a_slot, "job_id", *columns))


@pytest.mark.parametrize("pool", POOLS)
def test_alone_it_has_the_runs_and_causes_of_the_daemons_logs(pool):
    columns = "machine", "cause", "ran"
    assert runs(load(of(pool, "/events/")), *columns) == runs(load(of(pool, "/logs/")), *columns)


@pytest.mark.parametrize("pool", POOLS)
def test_beside_the_daemons_logs_it_changes_no_verdict(pool):
    columns = "machine", "slot", "cause", "reason"
    assert runs(load(of(pool, "")), *columns) == runs(load(of(pool, "/logs/")), *columns)


@pytest.mark.parametrize("pool", POOLS)
@pytest.mark.parametrize("beside", ["SchedLog", "ShadowLog", "StartLog", "StarterLog", "NegotiatorLog"])
def test_no_run_counts_twice(pool, beside):
    assert runs(load(of(pool, f"/events/|{beside}"))) == runs(load(of(pool, "/events/")))


def test_a_machine_in_another_time_zone_is_joined_and_the_offset_shown():
    moved = {
        name: restamped(text, lambda time: time + timedelta(hours=2))
        for name, text in of("job_held", "StartLog").items()
    }
    logs = load(moved | of("job_held", "/events/"))
    assert runs(logs) == runs(load(of("job_held", "/events/")))
    assert logs.files["note"].str.contains("offset of -02:00").any()


@pytest.mark.parametrize("form", ["text", "xml", "json"])
def test_each_form_tells_the_same(form):
    logs = load(of("forms", f"job.{form}"))
    assert rows(logs.jobs, "state", "cause", "reason", "n_attempts") == [
        ("finished", "ok", None, 1),
        ("held", "job_held", "input_file_missing", 1),
        ("removed", "removed_by_policy", "removed_by_job_policy", 1),
        ("finished", "ok", None, 1),
        ("held", "job_held", "program_missing", 1),
        ("removed", "ok", None, 3),
    ]
    assert logs.jobs["summary"][0].endswith("exited with status 1.")
    assert logs.jobs["summary"][3].endswith("killed by signal 9 (SIGKILL).")
    assert set(logs.attempts["machine"]) == {"ep1.example.org"}
    assert not logs.warnings


@pytest.mark.parametrize(("form", "opening"), [("text", "0"), ("xml", "<c>"), ("json", "{")])
def test_lines_are_those_of_the_file(form, opening):
    [text] = of("forms", f"job.{form}").values()
    lines = io.StringIO(text.decode()).readlines()
    assert all(lines[number - 1].startswith(opening) for number in load({"log": text}).events["line"])


def test_an_entry_that_is_cut_short_is_named_and_the_rest_is_kept():
    [text] = of("forms", "job.json").values()
    logs = load({"log": text[:-4]})
    assert "1 job event left out" in logs.warnings[0]
    assert len(logs.jobs) == 6


@pytest.mark.parametrize("form", ["text", "json", "xml"])
def test_each_form_gives_the_cores_of_every_job_that_ran(form):
    logs = load(of("forms", f"/job.{form}"))
    ran = logs.attempts.query("ran")["job_id"]
    assert set(logs.time_spent.set_index("job_id")["cores"][ran]) == {1}
