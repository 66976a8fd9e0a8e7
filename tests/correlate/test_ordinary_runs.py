"""Taking lines in bulk, and keeping ordinary runs as rows, changes nothing."""

import random

import pytest
from msgspec.structs import asdict

import condorlog
from condorlog.correlate import following
from condorlog.correlate import plain as bulk
from condorlog.present.report import report_html
from condorlog.tables.selection import Selection
from pools import CASES, files_of, load, path_of, recorded

NEVER = float("inf")


def loaded(files, monkeypatch, least):
    monkeypatch.setattr(bulk, "_WORTH_BULK", least)
    monkeypatch.setattr(following, "_WORTH_A_TABLE", least)
    return load(files)


def results(logs):
    diagnosis = logs._diagnosis
    correlated, page = diagnosis.pool.correlated, repr(logs)
    sides = (side for verdict in diagnosis.verdicts for side in verdict.attempt.accounts.values())
    facts = [asdict(one) | {"stream": one.stream.origin, "claim": repr(one.claim), "cycle": None} for one in sides]
    tables = [getattr(logs, name).to_csv() for name in ("attempts", "jobs", "findings", "machines", "users")]
    tables.append(report_html(diagnosis, Selection()))
    return page, facts, sorted(map(repr, correlated.claims)), correlated.slots_seen, tables


def assert_equal_both_ways(files, monkeypatch):
    as_rows, as_objects = (loaded(files, monkeypatch, least) for least in (1, NEVER))
    assert not as_objects._diagnosis.pool.correlated.runs
    for ours, theirs in zip(results(as_rows), results(as_objects), strict=True):
        assert ours == theirs


@pytest.mark.parametrize("case", ["healthy", "job_held", "two_schedds_time_zones", *CASES])
def test_on_every_recording(case, monkeypatch):
    assert_equal_both_ways(files_of(case), monkeypatch)


@pytest.mark.parametrize("logs", ["", "Sched|Shadow", "Sched|Shadow|Negotiator|Starter", "Sched|Shadow|Start"])
def test_on_a_busy_pool_with_some_logs(logs, monkeypatch):
    assert_equal_both_ways(files_of("busy", f"/({logs})Log" if logs else "Log"), monkeypatch)


@pytest.mark.parametrize("seed", range(6))
def test_with_lines_lost_doubled_and_swapped(seed, monkeypatch):
    chance = random.Random(seed)
    files = files_of("busy", r"(ap1|ep1|ep4)/.*/(Sched|Shadow|Starter|Start)Log")
    for name, content in files.items():
        lines = content.splitlines(keepends=True)
        for at in sorted(chance.sample(range(len(lines) - 30), len(lines) // (40 if seed % 2 else 900)), reverse=True):
            far = lines[at + chance.randrange(30)]
            lines[at : at + 2] = chance.choice(
                [lines[at : at + 1], [far, *lines[at : at + 2]], lines[at : at + 2][::-1]]
            )
        files[name] = b"".join(lines)
    assert_equal_both_ways(files, monkeypatch)


@pytest.mark.parametrize("daemon", ["schedd", "shadow", "startd", "starter"])
def test_most_runs_of_a_busy_pool_are_taken_in_bulk(daemon, monkeypatch):
    taken, in_bulk = [], bulk._IN_BULK[daemon]

    def counting(*arguments):
        rows, done = in_bulk(*arguments)
        taken.append(len(rows))
        return rows, done

    monkeypatch.setitem(bulk._IN_BULK, daemon, counting)
    loaded(files_of("busy"), monkeypatch, 1)
    assert sum(taken) > 400


def test_a_diagnosis_makes_objects_of_few_ordinary_runs(monkeypatch):
    logs = loaded(files_of("busy"), monkeypatch, 1)
    repr(logs), logs.explain("4.20"), logs.explain(machine="ep6")
    ordinary = logs._diagnosis.pool.ordinary
    assert len(ordinary.runs) > 400
    assert len(ordinary._verdicts) < 100


@pytest.mark.parametrize(
    "filters",
    [
        {"job": "4"},
        {"job": "4.20"},
        {"job": "9" * 18},
        {"user": "bob"},
        {"schedd": "ap2"},
        {"machine": "ep1"},
        {"cause": "ok"},
    ],
)
def test_a_filter_selects_the_same_rows_as_objects(filters):
    diagnosis = recorded("busy")._diagnosis
    middle = (diagnosis.pool.start + diagnosis.pool.end) // 2
    for selection in (Selection(**filters), Selection(**filters, since=middle), Selection(**filters, until=middle)):
        selected = selection.apply(diagnosis)
        assert list(selected.verdicts) == list(filter(selection.has_verdict, diagnosis.verdicts))
        assert list(selected.jobs) == [job for job in diagnosis.jobs if selection.has_job(diagnosis.pool, job)]


@pytest.mark.parametrize("case", ["busy", "job_held", *CASES])
def test_a_run_that_ended_well_is_ok_by_the_rules_too(case, monkeypatch):
    usual = recorded(case).attempts
    monkeypatch.setattr(following, "_WORTH_A_TABLE", NEVER)
    monkeypatch.setattr(bulk, "_WORTH_BULK", NEVER)
    monkeypatch.setattr("condorlog.diagnose.attempts.ended_well", lambda *_: False)
    assert condorlog.load(path_of(case)).attempts.equals(usual)
