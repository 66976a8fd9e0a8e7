"""What a job's owner has in hand: condor_q's tables, ads in any form, an analysis, or one hold reason."""

import pytest

from condorlog.basics.errors import InputError
from pools import load, log, rows

MISSING = "Transfer input files failure. Details: reading from file /home/alice/{}: (errno 2) No such file or directory"
SLOT = """\
Name = "slot1@{0}"
Machine = "{0}"
PartitionableSlot = true
Memory = 1024
TotalSlotMemory = {1}
Cpus = 1
TotalSlotCpus = {2}
HasMatlab = true
Requirements = true
State = "Unclaimed"
"""
SLOTS = SLOT.format("ep1.example.org", 8192, 2) + "\n" + SLOT.format("ep2.example.org", 4096, 8)
TABLE = "The Requirements expression for your job reduces to these conditions:\n\nStep    Matched  Condition\n"
SUMMARY = """
007.000:  Run analysis summary ignoring user priority.  Of 4 machines,
      2 are rejected by your job's requirements
      2 are able to run your job
"""


def ad(**attributes):
    return "".join(f"{name} = {value}\n" for name, value in ({"ClusterId": 7, "ProcId": 0} | attributes).items())


def idle(clause="true", memory=512, cpus=1):
    wanted = f"{clause} && TARGET.Memory >= RequestMemory && TARGET.Cpus >= RequestCpus"
    return ad(JobStatus=1, RequestMemory=memory, RequestCpus=cpus, Requirements=wanted)


def held(job, reason):
    return f"{job}   alice   3/7  09:58 {reason}\n"


def test_jobs_held_for_one_reason_are_one_finding():
    table = "".join(held(f"7.{n}", MISSING.format(name)) for n, name in enumerate(["a.dat", "b.dat", "c.dat"]))
    logs = load({"q": table + held("8.0", "via condor_hold (by user alice)")})
    assert rows(logs.findings, "reason", "severity", "n_jobs") == [
        ("input_file_missing", "error", 3),
        ("held_on_request", "note", 1),
    ]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Error from slot1@ep1: Job has gone over cgroup memory limit of 2048 megabytes.", "over_memory"),
        ("Job in status 2 put on hold by SYSTEM_PERIODIC_HOLD due to memory usage 3000000.", "over_memory"),
        ("Job in status 2 put on hold by SYSTEM_PERIODIC_HOLD due to its project.", "held_by_system_policy"),
        ("Job held by SYSTEM_PERIODIC_HOLD due to wall time exceeded allowed max.", "over_time_limit"),
        ("The job attribute PeriodicHold expression 'MemoryUsage > RequestMemory' evaluated to TRUE", "over_memory"),
        (
            "The job attribute PeriodicHold expression 'A || MemoryUsage > RequestMemory' evaluated to TRUE",
            "held_by_job_policy",
        ),
        ("Disk usage exceeded request_disk", "over_disk"),
        ("Job runtime longer than reserved", "over_time_limit"),
        ("CE job in status 1 put on hold by SYSTEM_PERIODIC_HOLD due to non-existent route.", "not_routed"),
        (
            "Error from slot1@ep1: STARTER at 192.0.2.12 failed to send file(s) to <192.0.2.11:9618>: error reading from "
            "/execute/dir_9/out: (errno 2) No such file or directory; SHADOW failed to receive file(s) from <192.0.2.12:3>",
            "output_file_missing",
        ),
        ("Transfer output files failure at ...", "transfer_failed"),
        ("Error from slot1@ep1.example.org: Failed to", "hold_reason_cut"),
        ("No licence is left", None),
    ],
)
def test_a_reason_without_its_code_reaches_the_catalogue(words, reason):
    assert rows(load({"q": held("7.0", words)}).jobs, "state", "cause", "reason") == [("held", "job_held", reason)]


@pytest.mark.parametrize("form", ["{}", 'HoldReason = "{}"', 'LastHoldReason = "{}"', "Hold reason: {}"])
def test_a_reason_by_itself_is_a_finding_and_no_job(form):
    logs = load({"post": form.format(MISSING.format("a.dat"))})
    assert rows(logs.findings, "cause", "reason") == [("job_held", "input_file_missing")]
    assert logs.findings["severity"][0] != "note"
    assert logs.jobs.empty


def test_a_cut_path_is_shown_as_cut():
    logs = load({"q": held("7.0", "Cannot access initial working directory /ho")})
    assert "/ho..." in logs.findings["summary"][0]
    assert "cut short" in logs.findings["detail"][0]


def test_a_reason_after_a_table_belongs_to_its_held_job():
    text = f"alice ID: 7  3/7  09:58  _  _  _  1  1 7.0\n\n$ condor_q -af HoldReason\n{MISSING.format('a.dat')}\n"
    assert rows(load({"post": text}).findings, "reason", "n_jobs") == [("input_file_missing", 1)]


def test_a_cluster_in_the_command_goes_into_the_advice_and_makes_no_job():
    logs = load({"post": f"$ condor_q 71 -af HoldReason\n{MISSING.format('a.dat')}\n"})
    assert "condor_release 71 " in logs.findings["advice"][0]
    assert logs.jobs.empty


def test_running_jobs_are_counted_though_a_batch_names_only_two():
    assert "8 jobs started" in repr(load({"q": "alice ID: 7   3/7  09:58   _   8   _   8 7.0 ... 9.1\n"}))


def test_idle_jobs_are_never_no_fault():
    logs = load({"q": "alice ID: 7   3/7  09:58   _   2   10   12 7.0-11\n"})
    assert repr(logs).startswith("10 jobs are idle: this output cannot tell why.")
    assert "-better-analyze" in logs.findings["advice"][0]


def test_a_row_without_the_reason_keeps_the_one_from_the_logs():
    shadow = log(f"0 (7.0) (23): Job 7.0 going into Hold state (code 13,2): {MISSING.format('a.dat')}")
    logs = load({"ShadowLog": shadow, "q": "7.0  alice  3/7  09:58  0+00:00:00 H  0  0.0 run.sh\n"})
    assert rows(logs.jobs, "state", "reason") == [("held", "input_file_missing")]
    assert logs.findings["reason"].tolist() == ["input_file_missing"]


def test_a_later_table_in_one_paste_gives_the_state_and_keeps_the_reason():
    text = held("7.0", MISSING.format("a.dat")) + "\n7.0  alice  3/7  09:58  0+00:00:00 X  ???  run.sh\n"
    assert rows(load({"post": text}).jobs, "state", "reason") == [("removed", "input_file_missing")]


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ({"JobStatus": 4, "ExitCode": 1}, ("finished", "ok", None)),
        ({"JobStatus": 3, "RemoveReason": '"via condor_rm (by user alice)"'}, ("removed", "unknown", None)),
        (
            {"RemoveReason": '"Job removed by SYSTEM_PERIODIC_REMOVE due to wall time exceeded allowed max."'},
            ("removed", "removed_by_policy", "removed_for_run_time"),
        ),
        ({"JobStatus": 1, "LastRejMatchReason": '"no match found "'}, ("waiting", "no_match", None)),
        (
            {"JobStatus": 1, "LastRejMatchReason": '"no match found"', "LastRejMatchTime": 5, "LastMatchTime": 9},
            ("waiting", "unknown", "idle_in_queue"),
        ),
        ({"JobStatus": 1, "NumShadowStarts": 9, "NumJobStarts": 0}, ("waiting", "unknown", "tries_end_early")),
        ({"JobStatus": 1, "NumJobCompletions": 4}, ("waiting", "job_requeued", "requeued_on_exit")),
        (
            {"JobStatus": 1, "NumHolds": 5, "LastHoldReasonCode": 34, "LastHoldReasonSubCode": 102},
            ("waiting", "job_held", "over_memory"),
        ),
        ({"JobStatus": 1, "JobUniverse": 7}, ("waiting", "unknown", "waits_for_schedd")),
        ({"JobStatus": 1, "JobUniverse": 9, "GridResource": '"$$(Url)"'}, ("waiting", "unknown", "idle_in_queue")),
    ],
)
def test_an_ad_alone_gives_a_verdict(attributes, expected):
    assert rows(load({"ad": ad(**attributes)}).jobs, "state", "cause", "reason") == [expected]


def test_a_rejection_counts_for_the_whole_autocluster():
    first = ad(JobStatus=1, AutoClusterId=3, LastRejMatchReason='"no match found"')
    others = ad(ProcId=1, JobStatus=1, AutoClusterId=3), ad(ProcId=2, JobStatus=1, AutoClusterId=4)
    assert load({"q": "\n".join([first, *others])}).jobs["cause"].tolist() == ["no_match", "no_match", "unknown"]


def test_history_ends_a_job_that_the_logs_leave_idle():
    logs = load({"NegotiatorLog": log("60 Rejected 7.0 alice@example.org $AP: no match found"), "h": ad(JobStatus=4)})
    assert rows(logs.jobs, "state", "cause") == [("finished", "ok")]


def history(*jobs):
    return "".join(
        f"{ad(ClusterId=job, JobStatus=4, ExitCode=1)}*** Offset = 0 ClusterId = {job} ProcId = 0\n" for job in jobs
    )


def test_a_history_file_alone_gives_its_jobs_and_how_they_ended():
    logs = load({"history": history(6, 7)})
    assert rows(logs.jobs, "job_id", "state") == [("6.0", "finished"), ("7.0", "finished")]
    assert repr(logs).startswith("Job 6.0 ran, and exited with status 1. 1 other job also")


def test_beside_logs_a_history_file_adds_no_job_and_is_read_up_to_a_limit(monkeypatch):
    files = {"NegotiatorLog": log("60 Rejected 7.0 alice@example.org $AP: no match found"), "history": history(6, 7)}
    assert rows(load(files).jobs, "job_id", "state") == [("7.0", "finished")]
    monkeypatch.setattr("condorlog.events.history._BESIDE_LOGS", 10)
    logs = load(files)
    assert rows(logs.jobs, "job_id", "state") == [("7.0", "waiting")]
    assert "give it by itself" in logs.files["note"][1]


def test_a_startds_history_does_not_end_a_job_that_is_still_in_the_queue():
    run = ad(JobStatus=4, JobState='"Exited"') + "*** Offset = 0\n"
    assert rows(load({"startd_history": run}).jobs, "cause", "confidence") == [("ok", "likely")]
    assert load({"startd_history": run, "q": ad(JobStatus=1)}).jobs["state"].tolist() == ["waiting"]


@pytest.mark.parametrize("name", ["startd_history", "runs"])
def test_a_startds_history_calls_no_failed_launch_a_run(name):
    run = {name: ad(JobStatus=4, StarterExitStatus=0) + "*** Offset = 0\n"}
    assert rows(load(run).jobs, "cause", "reason") == [("unknown", "last_try_ended_early")]
    shadow = log(f"0 (7.0) (23): Job 7.0 going into Hold state (code 13,2): {MISSING.format('a.dat')}")
    assert rows(load(run | {"ShadowLog": shadow}).jobs, "state", "reason") == [("held", "input_file_missing")]


def test_an_empty_queue_points_to_the_history():
    with pytest.raises(InputError, match="condor_history"):
        load({"q": "Total for query: 0 jobs; 0 completed, 0 removed, 0 idle, 0 running, 0 held, 0 suspended\n"})


def test_explain_tells_what_else_the_ad_says():
    text = ad(JobStatus=4, ExitCode=3, NumShadowStarts=3, NumJobStarts=1, ResidentSetSize=3072000, RequestMemory=2048)
    told = " ".join(repr(load({"h": text + 'LastHoldReason = "No licence"\n'}).explain(job="7.0")).split())
    for words in ("status 3", "3 times", "began once", "3,000 MB of memory, but asked for only 2,048", "No licence"):
        assert words in told


@pytest.mark.parametrize(
    ("job", "reason", "words"),
    [
        (idle(memory=9000), "request_too_large", "8192 MB, on slot1@ep1"),
        (idle(memory=9000, cpus=8), "request_too_large", "4096 MB, on slot1@ep2"),
        (idle('Machine == "ep2.example.org"', memory=5000), "request_too_large", "4096 MB, on slot1@ep2"),
        (idle(memory=9000, cpus=9), "request_too_large", "4096 MB and 8, on slot1@ep2"),
        (idle(memory=5000), "waits_for_room", "wait"),
        (idle("HasMatlabb"), "requirement_misspelt", "HasMatlab was probably meant"),
        (idle('Machine == "ep2"'), "requirement_misspelt", '"ep2.example.org" was probably meant'),
        (idle('Machine == "ep3.example.org"'), "requirement_unmet", "ep3"),
        (idle("HasDocker"), "requirement_unmet", "HasDocker"),
        (idle(), "free_slots_fit", "not the cause"),
        (ad(JobStatus=1, Requirements="TARGET.Memory >= RequestMemory"), "idle_in_queue", "cannot tell"),
        (idle(memory=9000) + "JobUniverse = 12\n", "waits_for_schedd", "local universe"),
    ],
)
def test_slot_ads_name_the_nearest_thing_that_would_fit(job, reason, words):
    pytest.importorskip("classad2")
    ((found, summary),) = rows(load({"job": job, "slots": SLOTS}).jobs, "reason", "summary")
    assert found == reason
    assert words in summary


@pytest.mark.parametrize(
    ("text", "reason", "severity"),
    [
        (TABLE + "[0]  0  TARGET.Memory >= RequestMemory\n" + SUMMARY, "waits_for_room", "note"),
        (
            TABLE + "[0] 1 HasMatlab\n[1] 2 TARGET.Cpus >= RequestCpus\n[2] 0 [0] && [1]\n" + SUMMARY,
            "waits_for_room",
            "note",
        ),
        (TABLE + "[0]  0  TARGET.Cpus >= RequestCpus\n", "requirement_unmet", "warning"),
        (TABLE + "[0]  0  TARGET.HasMatlab\n", "requirement_unmet", "error"),
        (
            "WARNING: Analysis is only meaningful for Grid universe jobs using matchmaking.\n" + SUMMARY,
            "waits_for_gridmanager",
            "note",
        ),
        (
            "007.000:  This schedd's StartLocalUniverse evalutes to true for this job.\n" + SUMMARY,
            "waits_for_schedd",
            "note",
        ),
    ],
)
def test_an_analysis_tells_a_wait_from_a_fault_even_in_part(text, reason, severity):
    assert rows(load({"post": text}).findings, "reason", "severity") == [(reason, severity)]
