"""Taking plain runs in bulk changes nothing."""

import random

import pytest
from msgspec.structs import asdict

import condorlog
from condorlog.correlate import plain as bulk
from pools import CASES, files_of, load, path_of, recorded


def accounts(files, monkeypatch, worth_bulk):
    monkeypatch.setattr(bulk, "_WORTH_BULK", worth_bulk)
    correlated = load(files)._diagnosis.pool.correlated
    sides = (side for attempt in correlated.attempts for side in attempt.accounts.values())
    facts = [asdict(one) | {"stream": one.stream.origin, "claim": repr(one.claim), "cycle": None} for one in sides]
    return facts, sorted(map(repr, correlated.claims)), correlated.slots_seen


def assert_equal_both_ways(files, monkeypatch):
    assert accounts(files, monkeypatch, 1) == accounts(files, monkeypatch, float("inf"))


@pytest.mark.parametrize("case", ["healthy", "job_held", "two_schedds_time_zones", *CASES])
def test_on_every_recording(case, monkeypatch):
    assert_equal_both_ways(files_of(case), monkeypatch)


@pytest.mark.parametrize("seed", range(6))
def test_with_lines_lost_doubled_and_swapped(seed, monkeypatch):
    chance = random.Random(seed)
    files = files_of("busy", r"(ap1|ep1|ep4)/.*/(Shadow|Starter|Start)Log")
    for name, content in files.items():
        lines = content.splitlines(keepends=True)
        for at in sorted(chance.sample(range(len(lines) - 30), len(lines) // (40 if seed % 2 else 900)), reverse=True):
            far = lines[at + chance.randrange(30)]
            lines[at : at + 2] = chance.choice(
                [lines[at : at + 1], [far, *lines[at : at + 2]], lines[at : at + 2][::-1]]
            )
        files[name] = b"".join(lines)
    assert_equal_both_ways(files, monkeypatch)


@pytest.mark.parametrize("daemon", ["shadow", "startd", "starter"])
def test_most_runs_of_a_busy_pool_are_plain(daemon, monkeypatch):
    taken, in_bulk = [], bulk._IN_BULK[daemon]

    def counting(*arguments):
        plain, done = in_bulk(*arguments)
        taken.extend(plain)
        return plain, done

    monkeypatch.setitem(bulk._IN_BULK, daemon, counting)
    assert_equal_both_ways(files_of("busy"), monkeypatch)
    assert len(taken) > 400


@pytest.mark.parametrize("case", ["busy", "job_held", *CASES])
def test_a_plain_success_is_one_by_the_rules_too(case, monkeypatch):
    usual = recorded(case).attempts
    monkeypatch.setattr("condorlog.diagnose.attempts.is_plain_success", lambda attempt: False)
    assert condorlog.load(path_of(case)).attempts.equals(usual)
