from pools import load, log, recorded, rows, written


def test_the_schedd_may_run_another_job_on_a_match():
    logs = written(
        NegotiatorLog="0 Matched 1.0 alice@example.org $AP preempting none $EP $SLOT",
        SchedLog="""
            0 Started shadow for job 1.4 on $MATCH, (shadow pid = 23)
            9 Shadow pid 23 for job 1.4 reports job exit reason 100.
            9 match ($MATCH) switching to job 1.0
            9 Shadow pid 23 switching to job 1.0.
            20 Shadow pid 23 for job 1.0 exited with status 100
        """,
    )
    assert rows(logs.attempts, "job_id", "cause", "match_no", "claim_no", "machine") == [
        ("1.4", "ok", 0, 0, "ep1.example.org"),
        ("1.0", "ok", 0, 0, "ep1.example.org"),
    ]


def test_a_reconnect_after_a_schedd_restart_is_the_same_attempt():
    runs = recorded("schedd_crash").attempts.query("ran")
    assert runs["job_id"].is_unique
    assert set(runs["cause"]) == {"ok"}


def test_a_run_that_is_older_than_one_log_is_still_one_attempt():
    logs = written(
        SchedLog="""
            0 Started shadow for job 1.0 on $MATCH, (shadow pid = 23)
            900 Shadow pid 23 for job 1.0 exited with status 107
        """,
        StartLog="""
            899 slot1: State change: PREEMPT is TRUE
            899 slot1: Changing state and activity: Claimed/Busy -> Preempting/Vacating
            900 Starter pid 30 exited with status 0
            900 slot1: State change: starter exited
        """,
    )
    assert rows(logs.attempts, "job_id", "cause", "reason") == [("1.0", "evicted", "preempt_policy")]


def test_claim_ids_decide_between_requests_of_one_second():
    logs = written(
        SchedLog="""
            0 Request was NOT accepted for claim $SLOT $EP#1772870000#7#... for alice 1.0
            0 Request was NOT accepted for claim $SLOT $EP#1772870000#8#... for bob 2.0
        """,
        StartLog="""
            0 Error: can't find resource with ClaimId ($EP#1772870000#8#...) for 442 (REQUEST_CLAIM)
            0 slot1: Received ClaimId from schedd ($EP#1772870000#7#...)
            0 slot1: State change: claiming protocol failed
        """,
    )
    assert rows(logs.attempts, "job_id", "cause") == [("1.0", "claim_refused"), ("2.0", "claim_unknown")]


def test_unlabelled_wrapped_excerpts_of_version_6_8_make_one_attempt():
    mail = """\
> The schedd says
> 3/7 10:00:02 (pid:77) Sent RELEASE_CLAIM to startd on <10.0.0.2:4100>
> 3/7 10:00:02 (pid:77) Match record (<10.0.0.2:4100>, 5, 1) deleted
>
> and the other host says
> 3/7 10:00:02 vm2: Received match <10.0.0.2:4100>#1173200000#3
> 3/7 10:00:02 vm2: Request to claim resource refused.
> 3/7 10:00:02 vm2: Machine requirements not satisfied.
> 3/7 10:00:02 vm2: State change: claiming protocol failed
> 3/7 10:00:02 Warning: can't find resource with ClaimId (<10.0.0.2:41
> 00>#1173200000#3)
"""
    logs = load({"mail.txt": mail})
    assert rows(logs.attempts, "job_id", "cause", "claim_id") == [
        ("5.1", "claim_refused", "<10.0.0.2:4100>#1173200000#3")
    ]
    story = " ".join(str(logs.explain("5.1")).split())
    assert "mail.txt:8 vm2: Machine requirements not satisfied" in story
    assert "(mail.txt:10) is only a consequence" in story


def test_a_one_slot_machine_writes_no_prefix():
    startd = """
        0 Request accepted.
        0 State change: claiming protocol successful
        1 Got activate_claim request from shadow (<10.0.0.1:4000>)
        1 Remote job ID is 3.0
        1 State change: claim-activation protocol successful
        2 Starter pid 9 exited with status 1
        2 State change: starter exited
    """
    logs = load({"ep1/var/log/condor/StartLog": log(startd)})
    assert rows(logs.attempts, "job_id", "machine", "cause", "ran") == [("3.0", "ep1", "starter_failed", False)]


def test_a_parallel_job_has_an_attempt_for_each_node():
    assert recorded("parallel_partitionable").attempts.query("ran").groupby("job_id").size().max() == 5
