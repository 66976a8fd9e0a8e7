import re

import pytest

from condorlog_parsers.catalog import RULES, candidates, recognise

each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.kind)


def fields(message):
    rule, spans = recognise(message)
    return rule.kind, {name: message[span] for name, span in spans.items()}


@each_rule
def test_a_sample_is_claimed_by_its_own_rule_alone(rule):
    assert [other for other in candidates(rule.example) if other.parse(rule.example) is not None] == [rule]


@each_rule
def test_a_rule_is_blind_to_the_values_of_digits(rule):
    assert recognise(re.sub(r"\d", "0", rule.example)) == recognise(rule.example)


def test_a_field_has_one_type_in_all_wordings_of_a_kind():
    types = {}
    for rule in RULES:
        for name, value_type in rule.field_types.items():
            assert types.setdefault((rule.kind, name), value_type) is value_type


@pytest.mark.parametrize(
    ("message", "kind", "wanted"),
    [
        (
            "Match record (slot1@ep1 <10.0.0.2:9618>#17#4#... for bob, 2.-1) deleted",
            "match_deleted",
            {
                "slot": "slot1@ep1",
                "startd_addr": "<10.0.0.2:9618>",
                "claim_id": "<10.0.0.2:9618>#17#4",
                "submitter": "bob",
                "job_id": "2.-1",
            },
        ),
        (
            "Match record (<10.0.0.2:41>, 2, 0) deleted",
            "match_deleted",
            {"startd_addr": "<10.0.0.2:41>", "job_id": "2, 0"},
        ),
        (
            "Matched 3.1 a.bob@x <[2001:db8::1]:9618> preempting carol@x (AccountingGroup=g) "
            "<10.0.0.2:9618?CCBID=10.0.0.9:9618#4> slot2@ep1 (offline)",
            "matched",
            {
                "job_id": "3.1",
                "submitter": "a.bob@x",
                "schedd_addr": "<[2001:db8::1]:9618>",
                "preempted": "carol@x (AccountingGroup=g)",
                "startd_addr": "<10.0.0.2:9618?CCBID=10.0.0.9:9618#4>",
                "slot": "slot2@ep1",
                "offline": "(offline)",
            },
        ),
        ("Request to run on <10.0.0.2:41> was ACCEPTED", "run_accepted", {"startd_addr": "<10.0.0.2:41>"}),
        (
            "Job 1.0 put on hold: Job 2.0 released from hold: x",
            "job_held",
            {"job_id": "1.0", "reason": "Job 2.0 released from hold: x"},
        ),
    ],
)
def test_fields(message, kind, wanted):
    assert fields(message) == (kind, wanted)


def test_a_message_that_only_begins_like_a_known_one_is_unknown():
    assert recognise("Request accepted. Or was it?") == (None, {})
