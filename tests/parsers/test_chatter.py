import pytest

from condorlog_parsers import chatter
from condorlog_parsers.catalog import RULES, recognise
from condorlog_parsers.chatter.wording import says


def test_no_chatter_kind_is_one_that_the_correlator_acts_on():
    others = set(RULES) - set(chatter.RULES)
    assert not {rule.kind for rule in chatter.RULES} & {rule.kind for rule in others}


@pytest.mark.parametrize(
    "message",
    [
        "The flux capacitor is charged",
        "ERROR: the flux capacitor is empty",
        "WARNING: the flux capacitor is low",
        "FLUX_CAPACITOR = 1.21",
        "NEGOTIATOR_FLUX = 3 sec",
        "State change: flux is TRUE",
        "DaemonCore: flux capacitor charged",
        "SECMAN: flux capacitor charged",
        "Failed to charge the flux capacitor",
        "Job 1.0 travelled in time",
        "Found a flux capacitor",
        "Removing the flux capacitor",
        "Killing job after job after job",
        "Number of Active Workers unknown",
        "** flux capacitor",
        "/opt/flux/capacitor",
        "/etc/condor/config.d is on fire",
        ": flux capacitor",
        "flux",
        "12",
    ],
)
def test_a_made_up_message_stays_unknown(message):
    assert recognise(message) == (None, {})


def test_a_wording_gives_its_sample_and_typed_fields():
    [rule] = says("sent", "23.9", "Sent {n=2} of 3 files for {job_id=1.0} to {peer=<192.0.2.1:9618>} as {who=a b}.")
    assert rule.example == "Sent 2 of 3 files for 1.0 to <192.0.2.1:9618> as a b."
    assert rule.field_types == {"n": int, "job_id": str, "peer": str, "who": str}
    message = "Sent 40 of 1.5e+03 files for 12.-1 to <[::1]:1> as bob."
    found = {name: message[span] for name, span in rule.parse(message).items()}
    assert found == {"n": "40", "job_id": "12.-1", "peer": "<[::1]:1>", "who": "bob"}


def test_each_choice_is_a_rule_with_its_own_opening():
    rules = says("moved", "23.9", "{Sent|Got} {|new }file")
    assert [rule.opening_words for rule in rules] == ["Sent file", "Sent new file", "Got file", "Got new file"]
