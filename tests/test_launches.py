"""Near misses of the reasons for failed launches, refused activations and evictions."""

import pytest

from condorlog.model.identifiers import parent_slot_id, slot_id
from condorlog.reasons import samples as s
from condorlog_parsers.samples import CLAIMED, EP, SLOT1
from pools import load, recorded

EVICTED = f"Job 1.0 is being evicted from {SLOT1}"
RAN = "Create_Process succeeded, pid=30"


def verdicts(files):
    attempts = load(files).attempts
    return list(zip(attempts["cause"], attempts["reason"].fillna(""), attempts["ran"], strict=True))


@pytest.mark.parametrize("code", [1009, 1017])
def test_a_claim_that_the_submit_host_ends_is_no_eviction(code):
    assert verdicts(s.starter(RAN, f"+60 Got vacate code={code} subcode=0 reason=Over")) == [("ok", "", True)]


def test_a_vacate_after_the_job_has_exited_is_no_eviction():
    late = "Got vacate code=1013 subcode=0 reason=Startd was shutdown"
    assert verdicts(s.starter(RAN, "+60 Process exited, pid=30, status=0", late)) == [("ok", "", True)]


def test_a_wrapper_that_works_is_not_blamed():
    assert load(s.starter("Using wrapper /opt/wrapper to exec /bin/true", RAN)).findings.empty


def test_a_container_that_docker_could_not_run_is_not_a_run():
    files = s.starter(RAN, "Error running docker job: no such file, going on hold", "Hold all jobs")
    assert verdicts(files) == [("job_held", "docker_run_failed", False)]


def test_a_fatal_error_counts_unless_the_shadow_was_lost_first():
    fatal = 'ERROR "Singularity test failed:FATAL: no image" at line 500 in file os_proc.cpp'
    lost = "Lost connection to shadow, waiting 2400 secs for reconnect"
    assert verdicts(s.starter(fatal, lost)) == [("starter_failed", "apptainer_test_failed", False)]
    assert verdicts(s.starter(RAN, lost, 'ERROR "Assertion ERROR" at line 5 in file a.cpp'))[0][0] != "starter_failed"


@pytest.mark.parametrize("output", ["cannot get https://example.org/a?token=hush", "x" * 900])
def test_what_another_program_wrote_is_cut_short(output):
    line = "Non zero return code 255 from singularity test of /usr/bin/singularity"
    [detail] = load(s.starter(line, f"     singularity output was {output}")).attempts["detail"]
    assert output[:20] in detail
    assert "hush" not in detail
    assert len(detail) < 400


def test_the_shadows_hook_is_not_laid_to_the_machine():
    failed = "ERROR in HookPrepareJobClient::hookExited: SHADOW_PREPARE_JOB (hook) failed (reported status 300): busy"
    files = s.log(
        "ShadowLog", failed, "**** condor_shadow (condor_SHADOW) pid 23 EXITING WITH STATUS 108", prefix="(1.0) (23): "
    )
    assert verdicts(files) == [("shadow_failed", "shadow_hook_failed", False)]


def test_a_refusal_that_is_not_known_is_not_called_broken():
    assert verdicts(s.startd("slot1: activate_claim refused: Come back later"))[0][1] == "slot_not_ready"


def test_a_transfer_shadow_runs_no_job():
    lines = f"Request to run on {SLOT1} {EP} was ACCEPTED", f"+600 Job 1.-1000 is being evicted from {SLOT1}"
    logs = load(s.log("ShadowLog", *lines, prefix="(1.-1000) (23): "))
    assert logs.findings.empty
    assert logs.jobs.empty
    assert not logs.attempts["ran"].any()


def test_a_cool_down_does_not_hide_the_stated_reason():
    schedd = s.schedd(
        f"Started shadow for job 1.0 on {CLAIMED}, (shadow pid = 23)",
        "+90 Shadow pid 23 for job 1.0 exited with status 107",
        "Putting job 1.0 in cool down.",
    )
    [finding] = load(schedd | s.vacated(1014, "Startd was draining")).findings.itertuples()
    assert finding.reason == "evicted_by_drain"
    assert "SYSTEM_ON_VACATE_COOL_DOWN" in finding.advice


def test_a_run_that_ends_with_its_input_is_a_failed_launch_unless_the_event_log_knows_better():
    shadow = s.shadow("+89 File transfer completed successfully.", f"+90 {EVICTED}")
    assert verdicts(shadow)[0][0] == "starter_failed"
    assert verdicts(s.vacated(1011, "PREEMPT") | shadow)[0][:2] == ("evicted", "preempt_policy")


def test_condor_vacate_of_a_machine_explains_each_of_its_evictions():
    assert list(recorded("vacated").attempts["reason"].dropna()) == ["vacated_on_request"] * 2


def test_a_slot_prefix_may_have_a_hyphen():
    assert (slot_id("gpu-slot1_2"), parent_slot_id("gpu-slot1_2@ep1"), slot_id("gpu-node1")) == (
        "gpu-slot1_2",
        "gpu-slot1",
        None,
    )
    files = {"StarterLog.gpu-slot1": s.starter(RAN)["StarterLog.slot1"]}
    assert load(files).attempts["slot"][0].startswith("gpu-slot1")


def test_the_event_log_alone_gives_the_reason_for_an_eviction():
    jobs = load({"job.log": s.vacated(1021, "Cannot inspect exited container")["job.log"]}).jobs
    assert list(zip(jobs["cause"], jobs["reason"], strict=True)) == [("starter_failed", "container_lost")]
