import pytest

from condorlog.basics.errors import InputError
from pools import files_of, recorded


@pytest.mark.parametrize(
    "case", ["claim_refused", "job_held", "starter_failed", "two_schedds_time_zones", "group_quota"]
)
def test_a_job_keeps_its_verdict_and_is_no_surer_of_it(share, case):
    files = files_of(case)
    for job in recorded(case).jobs.fillna({"reason": ""}).drop_duplicates(["schedd", "cause"]).itertuples():
        shared = share(files, job=job.job_id, schedd=job.schedd)
        found = shared.logs.jobs.query("job_id == @job.job_id and cause == @job.cause")
        assert list(found.reason.fillna("")) == [job.reason]
        assert (found.confidence <= job.confidence).all()


@pytest.mark.parametrize("case", ["token_expired", "wrapper_missing", "shadow_log_unwritable", "machine_switched_off"])
def test_a_job_keeps_a_reason_that_other_lines_give(share, case):
    job = next(recorded(case).jobs.dropna(subset="reason").itertuples())
    shared = share(files_of(case, "Log"), job=job.job_id)
    assert list(shared.logs.jobs.query("job_id == @job.job_id").reason) == [job.reason]


def test_other_jobs_are_left_out(share):
    assert len(recorded("claim_refused").jobs) > 1
    shared = share(files := files_of("claim_refused"), job="2.0")
    assert list(shared.logs.jobs.job_id) == ["2.0"]
    assert len(shared.text) < sum(map(len, files.values())) / 3


@pytest.mark.parametrize(
    ("selection", "words"), [({"job": "99.0"}, "No log names"), ({"schedd": "ap1"}, "needs --job")]
)
def test_a_selection_of_nothing_is_refused(share, selection, words):
    with pytest.raises(InputError, match=words):
        share(files_of("claim_refused"), **selection)
