"""A real pool's spans, against those that HTCondor's own reader gets from its job event log."""

import re
import tarfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

from condorlog.diagnose.spending import SPANS
from pools import CASES, load, recorded

SECOND = pd.Timedelta(seconds=1)
DAEMONS, SUBMIT_SIDE, EXECUTE_SIDE = "(?<!Event)Log", "SchedLog|ShadowLog", "Start"
OF_RUNS = ["failed_tries", "starting", "transfer_in", "running", "transfer_out"]
HELD_JOBS = ["4.0", "5.0", "6.0"]
LOCAL_JOB = "7.0"


@cache
def files():
    with tarfile.open(Path(__file__).with_name("recorded.tar.xz")) as tar:
        return {one.name: tar.extractfile(one).read() for one in tar}


@cache
def logs_of(pattern):
    return load({name: text for name, text in files().items() if re.search(pattern, name)})


def spans_from(pattern):
    return logs_of(pattern).time_spent.set_index("job_id")[list(SPANS)] / SECOND


def by_the_bindings(path):
    """Each entry puts its job into a span. A try's spans are set aside until it is known how it ends."""
    htcondor = pytest.importorskip("htcondor2")
    after_transfer = {1: "transfer_in", 2: "transfer_in", 3: "starting", 4: "transfer_out", 5: "transfer_out"}
    after = {"SUBMIT": "waiting", "EXECUTE": "running", "JOB_EVICTED": "waiting", "JOB_HELD": "held"}
    after["JOB_RELEASED"] = "waiting"
    spans, in_try, latest = defaultdict(Counter), defaultdict(Counter), {}
    for event in htcondor.JobEventLog(str(path)).events(stop_after=0):
        job, name = f"{event.cluster}.{event.proc}", event.type.name
        span, since = latest.get(job, (None, event.timestamp))
        span = "held" if name == "JOB_RELEASED" else span
        (spans if span in ("waiting", "held") else in_try)[job][span] += event.timestamp - since
        if name == "JOB_TERMINATED":
            spans[job].update(in_try.pop(job))
        elif name == "JOB_EVICTED":
            spans[job]["failed_tries"] += in_try.pop(job).total()
        following = after_transfer.get(event["Type"]) if name == "FILE_TRANSFER" else after.get(name)
        is_late = (span, following) == ("running", "starting")  # another process writes the entries of transfers
        latest[job] = span if is_late or not following else following, event.timestamp
    return pd.DataFrame({job: [own[span] for span in SPANS] for job, own in spans.items()}, index=SPANS).T.sort_index()


@pytest.fixture(scope="module")
def truth(tmp_path_factory):
    path = tmp_path_factory.mktemp("spending") / "EventLog"
    path.write_bytes(files()["ap1/EventLog"])
    spans = by_the_bindings(path)
    assert (spans.drop(columns="starting").max() >= 4).all()  # so that a second's leeway hides no span
    return spans


def assert_close(ours, theirs):
    assert ((ours - theirs).abs() <= 1).all(axis=None), ours - theirs


def test_daemon_logs_give_the_spans_of_runs(truth):
    assert_close(spans_from(DAEMONS)[OF_RUNS], truth[OF_RUNS])


def test_daemon_logs_give_a_part_of_the_wait_and_never_claim_there_was_none(truth):
    waiting = spans_from(DAEMONS)["waiting"].dropna()
    assert list(waiting.index) == ["1.2", "3.0"]
    assert ((waiting > 0) & (waiting <= truth["waiting"][waiting.index])).all()


def test_a_hold_whose_release_is_not_logged_lasts_until_the_next_match():
    assert spans_from(DAEMONS)["held"].dropna().to_dict() == {"4.0": 21, "5.0": 30}
    assert set(logs_of(DAEMONS).time_spent["event_log_would_fill"]) == {"waiting, held"}


def test_with_the_event_log_every_span_is_right_and_no_run_counts_twice(truth):
    assert_close(spans_from("Log"), truth)
    assert logs_of("Log").time_spent["complete"].all()
    assert logs_of("Log").time_spent["event_log_would_fill"].isna().all()


def test_the_event_log_alone(truth):
    ours = spans_from("EventLog")
    assert_close(ours.fillna(0), truth)
    assert list(ours.index[ours["transfer_out"].notna()]) == ["1.0", "1.1", "1.2", "2.0"]  # the others lack the entry


@pytest.mark.parametrize("pattern", ["history", "history|SchedLog", f"history|{DAEMONS}"])
def test_a_history_gives_every_span_of_a_job_that_was_never_held(truth, pattern):
    assert_close(spans_from(pattern).drop(HELD_JOBS), truth.drop(HELD_JOBS))
    assert_close(spans_from(pattern)[OF_RUNS], truth[OF_RUNS])


def test_a_history_does_not_pass_a_hold_off_as_a_wait():
    assert spans_from("history").loc[HELD_JOBS, ["waiting", "held"]].isna().all(axis=None)


def test_the_submit_side_counts_the_output_as_running(truth):
    ours, truth = spans_from(SUBMIT_SIDE).drop(LOCAL_JOB), truth.drop(LOCAL_JOB)
    assert ours["transfer_out"].isna().all()
    assert_close(ours[["failed_tries", "transfer_in"]], truth[["failed_tries", "transfer_in"]])
    assert_close(ours["running"], truth["running"] + truth["transfer_out"])


def test_the_execute_side_does_not_know_what_happened_elsewhere(truth):
    ours, columns = spans_from(EXECUTE_SIDE).drop(LOCAL_JOB), OF_RUNS[1:]
    assert_close(ours[columns], truth.drop(LOCAL_JOB)[columns])
    assert ours["failed_tries"].dropna().to_dict() == {"3.0": 9, "4.0": 9, "5.0": 0}
    assert ours[["waiting", "held"]].isna().all(axis=None)


@pytest.mark.parametrize("pattern", [DAEMONS, "EventLog", "history"])
def test_cores_are_those_of_the_slot(pattern):
    cores = logs_of(pattern).time_spent.set_index("job_id")["cores"].dropna().to_dict()
    assert cores == {"1.0": 2, "1.1": 2, "1.2": 2, "2.0": 3, "3.0": 2, "4.0": 1, "5.0": 2, "6.0": 2}


@pytest.mark.parametrize(
    ("pattern", "table"),
    [(DAEMONS, "users"), (DAEMONS, "machines"), (DAEMONS, "findings"), ("EventLog", "machines"), ("history", "users")],
)
def test_core_hours_lost(pattern, table):
    """Job 3.0 was evicted from two cores, and 4.0 held on one, each after 9 s."""
    costs = getattr(logs_of(pattern), table)
    assert costs["core_hours_lost"].sum() == pytest.approx(27 / 3600)
    assert costs["lost_in_tries"].sum() == 18 * SECOND


def test_without_a_size_core_hours_are_unknown():
    bob = logs_of(SUBMIT_SIDE).users.set_index("submitter").loc["bob"]
    assert pd.isna(bob["core_hours_lost"])
    assert bob["time_unsized"] == 18 * SECOND


def test_a_findings_losses_add_up_to_its_time_lost():
    findings = logs_of("Log").findings
    parts = findings[["lost_in_tries", "lost_waiting", "lost_on_hold"]] / SECOND
    assert sorted(parts.to_numpy().tolist()) == [[0, 11, 19], [9, 1, 0], [9, 11, 10]]
    assert_close(parts.sum(axis=1), findings["time_lost"] / SECOND)


@pytest.mark.parametrize("name", ["busy", *CASES])
def test_a_jobs_spans_fit_into_the_logs_and_the_users_losses_into_their_spans(name):
    logs = recorded(name)
    spans, users = logs.time_spent[list(SPANS)] / SECOND, logs.users
    assert not (spans < 0).any(axis=None)
    assert (spans.sum(axis=1) <= (logs.files["last_seen"].max() - logs.files["first_seen"].min()) / SECOND).all()
    assert users["lost_waiting"].sum() <= users["waiting"].sum()
    assert users["lost_on_hold"].sum() <= users["held"].sum()
