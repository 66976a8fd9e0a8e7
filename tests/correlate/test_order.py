import pytest

from condorlog.correlate.order import in_protocol_order
from pools import recorded, rows, written


@pytest.mark.parametrize("name", ["healthy", "busy", "starter_failed", "rank_preemption"])
def test_the_events_table_has_each_attempts_lines_in_the_order_of_its_story(name):
    logs = recorded(name)
    place = {event_id: at for at, event_id in enumerate(logs.events["event_id"])}
    for verdict in logs._diagnosis.verdicts:
        places = [place[event.id] for event in in_protocol_order(verdict.attempt)]
        assert places == sorted(places), verdict.attempt.events


def test_each_file_keeps_its_own_order():
    assert recorded("busy").events.groupby("file")["line"].is_monotonic_increasing.all()


def test_a_shadow_is_started_before_its_run_is_accepted():
    logs = written(
        SchedLog="0 Started shadow for job 1.0 on $MATCH, (shadow pid = 23)",
        ShadowLog="0 (1.0) (23): Request to run on $SLOT $EP was ACCEPTED",
    )
    assert logs.events["kind"].tolist() == ["shadow_started", "run_accepted"]


def test_a_rejection_follows_the_match_that_the_negotiator_logged_first():
    logs = written(
        NegotiatorLog="""
        0 ---------- Started Negotiation Cycle ----------
        0 Matched 1.0 alice@example.org $AP preempting none $EP $SLOT
        0 Rejected 1.0 alice@example.org $AP: no match found
        """,
        SchedLog="1 Started shadow for job 1.0 on $MATCH, (shadow pid = 23)\n5 Shadow pid 23 for job 1.0 exited with status 100",
    )
    assert rows(logs.attempts, "attempt_id", "cause") == [(0, "ok"), (1, "no_match")]
