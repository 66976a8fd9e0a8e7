"""What holds for every recorded pool, however its logs are cut, ordered or clocked.

Seeded and quick. For a long run, set EXAMPLES in the environment.
"""

import io
import os
import random
import re
from collections import defaultdict
from datetime import timedelta
from functools import cache

from hypothesis import assume, given, settings
from hypothesis import strategies as st

import condorlog
from pools import CASES, STAMP, files_of, load, restamped, rows

POOLS = st.sampled_from(["healthy", "claim_refused", "starter_failed", "job_held", "two_schedds_time_zones", *CASES])
seeded = settings(derandomize=True, deadline=None, max_examples=int(os.environ.get("EXAMPLES", "60")))
logs_of = cache(files_of)


def verdicts(logs):
    attempts = rows(logs.attempts, "schedd", "job_id", "machine", "cause", "confidence", "ran")
    return rows(logs.jobs, "schedd", "job_id", "state", "cause", "confidence"), sorted(attempts, key=repr)


def identity(event):
    """The same for a line of the NegotiatorLog and its copy in the MatchLog, and for a line that was cut short."""
    return event.log.daemon, int(event.log.messages.logged[event.row]), event.kind, event.get("job_id")


@cache
def true_causes(name):
    causes = defaultdict(set)
    for verdict in load(logs_of(name))._diagnosis.verdicts:
        for event in verdict.attempt.events:
            causes[identity(event)].add(verdict.cause)
        causes[verdict.attempt.job_id].add(verdict.cause)
    return causes


@st.composite
def cut_pools(draw):
    """Each file is whole, dropped, or cut at any byte of its start, its end or both."""
    name, chance = draw(POOLS), draw(st.randoms(use_true_random=True))
    files = {}
    for path, content in logs_of(name).items():
        first, last = sorted(chance.choices(range(len(content) + 1), k=2))
        files[path] = chance.choice([content, content, b"", content[first:], content[:last], content[first:last]])
    return name, {path: content for path, content in files.items() if content}


@seeded
@given(cut_pools())
def test_cut_or_missing_logs_never_give_a_certain_cause_that_is_wrong(pool):
    name, files = pool
    try:
        found = load(files)._diagnosis.verdicts
    except condorlog.InputError:
        return
    truth = true_causes(name)
    for verdict in (verdict for verdict in found if verdict.confidence.name == "certain"):
        # A line that only repeats another is in no attempt of the whole logs. Then the job must have had the cause.
        possible = truth.get(identity(verdict.evidence[0])) or truth[verdict.attempt.job_id]
        assert verdict.cause in possible, verdict.evidence


@seeded
@given(POOLS, st.randoms(use_true_random=True))
def test_the_order_of_the_inputs_changes_no_verdict(name, chance):
    def opened(path):
        file = io.BytesIO(logs_of(name)[path])
        file.name = path
        return file

    paths = chance.sample(sorted(logs_of(name)), len(logs_of(name)))
    assert verdicts(condorlog.load(map(opened, paths))) == verdicts(load(logs_of(name)))


SHIFTS = st.integers(-48, 56).map(lambda quarters: 900 * quarters) | st.integers(5, 4000) | st.integers(-4000, -5)


def with_a_shift(files, host, seconds):
    def move(time):
        return time + timedelta(seconds=seconds)

    return files | {path: restamped(text, move) for path, text in files.items() if path.startswith(f"{host}/")}


def hosts_with_usual_stamps(files):
    hosts = {path.partition("/")[0] for path in files}
    return sorted(hosts - {path.partition("/")[0] for path, text in files.items() if not STAMP.match(text)})


def times(logs):
    """Each host's first moment, counted from that of the first host."""
    firsts = logs.files.dropna(subset="host").groupby("host")["first_seen"].min()
    return (firsts - firsts.iloc[0]).to_dict()


@seeded
@given(POOLS, st.data(), SHIFTS)
def test_a_shift_of_one_hosts_clock_changes_no_verdict(name, data, seconds):
    """Unless too few events are shared to find it. Then a try may count twice, but no cause is certain and wrong."""
    files = logs_of(name)
    assume(hosts := hosts_with_usual_stamps(files))
    before, after = load(files), load(with_a_shift(files, data.draw(st.sampled_from(hosts)), seconds))
    if times(after) == times(before):
        assert verdicts(after) == verdicts(before)
    for job, cause in rows(after.attempts.query("confidence == 'certain'"), "job_id", "cause"):
        assert cause in (true_causes(name)[job] if job else set(before.attempts["cause"]))


def test_nearly_every_shift_is_found():
    chance, same = random.Random(0), []
    for name in CASES:
        files = logs_of(name)
        whole = verdicts(load(files))
        for host in hosts_with_usual_stamps(files):
            same.append(verdicts(load(with_a_shift(files, host, chance.randint(-4000, 4000)))) == whole)
    assert sum(same) >= 0.9 * len(same) > 80


def test_a_rejection_that_only_the_match_log_has_is_not_certain_of_its_cycle():
    files = dict(logs_of("group_quota"))
    (path,) = (path for path in files if path.endswith("NegotiatorLog"))
    for opening in re.finditer(rb"Public ads include .*\n", files[path]):
        attempts = load(files | {path: files[path][: opening.end()]}).attempts
        assert "no_match" not in set(attempts.query("confidence == 'certain' and job_id == '2.0'")["cause"])
