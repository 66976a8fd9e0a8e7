"""The flow counts jobs, and adds up."""

from itertools import pairwise

import pytest

from condorlog.present.flow import flow_of, job_flow
from pools import CASES, files_of, load, recorded


def steps_of(logs):
    return {step.name: step for step in job_flow(logs._diagnosis).steps}


def test_each_job_is_lost_at_its_step_and_each_try_too():
    steps = steps_of(recorded("busy"))
    assert [step.n_jobs for step in steps.values()] == [602, 601, 600, 600, 600, 600]
    assert (steps["Matched"].losses, steps["Claimed"].losses) == ([("no_match", 1)], [("claim_refused", 1)])
    assert steps["Claimed"].failed_tries == [("claim_refused", 15)]
    assert steps["Started"].failed_tries == [("starter_failed", 48)]
    assert steps_of(recorded("vacated"))["Finished or running"].failed_tries[0][0] == "evicted"


@pytest.mark.parametrize("name", CASES)
def test_it_agrees_with_the_jobs_table(name):
    logs = recorded(name)
    flow = job_flow(logs._diagnosis)
    assert sum(step.n_jobs for step in flow.steps[:1]) + flow.n_unmatched == len(logs.jobs)
    for before, step in pairwise(flow.steps):
        assert 0 <= step.n_jobs == before.n_jobs - sum(n for _, n in step.losses)
    if flow.steps and not flow.n_unmatched:
        assert steps_of(logs)["Started"].n_jobs == len(logs.attempts.query("ran").groupby(["schedd", "job_id"]))


@pytest.mark.parametrize("name", ["busy", "job_held"])
def test_a_starter_log_proves_the_activation(name):
    logs = load(files_of(name, "/StarterLog.slot"))
    assert steps_of(logs)["Activated"].n_jobs == len(logs.jobs) > 0
    assert flow_of(logs._diagnosis).activated == len(logs.attempts)
