import shlex

import pytest

from pools import files_of, load, log, recorded, rows, written


def worst(logs):
    return logs.findings.iloc[0]


def cycle(second, *lines, n_slots=1):
    framed = [
        "---------- Started Negotiation Cycle ----------",
        f"Public ads include 1 submitter, {n_slots} startd",
        *lines,
        "---------- Finished Negotiation Cycle ----------",
    ]
    return "".join(f"{second} {line}\n" for line in framed)


REJECTED = "Rejected 1.0 alice@example.org $AP: no match found"
IDLE = "0 DaemonCore: command socket at $EP\n0 slot1: Changing state: Owner -> Unclaimed"


@pytest.mark.parametrize(
    ("n_slots", "startd", "severity", "confidence", "words"),
    [
        (1, IDLE, "error", "certain", "will not help"),
        (9, IDLE, "note", "certain", "only if one of the busy slots"),
        (
            1,
            IDLE + "\n1 slot1: State change: claiming protocol successful",
            "note",
            "likely",
            "The pool may be full",
        ),
        (9, "0 slot1: Called deactivate_claim()", "note", "likely", "do not show whether slots were free"),
    ],
)
def test_a_full_pool_is_told_from_an_impossible_job(n_slots, startd, severity, confidence, words):
    finding = worst(
        written(NegotiatorLog="".join(cycle(60 * n, REJECTED, n_slots=n_slots) for n in (1, 2, 3)), StartLog=startd)
    )
    assert (finding["cause"], finding["severity"], finding["confidence"]) == ("no_match", severity, confidence)
    assert words in finding["detail"]


def test_a_quota_is_named_with_its_numbers():
    assert "Group physics has a quota of 2, uses 2 and asks for 3" in worst(recorded("group_quota"))["detail"]


def test_the_failing_clause_overrules_the_line_about_size():
    story = " ".join(str(recorded("claim_refused").explain("2.0")).split())
    assert "false TARGET.Fussy isnt true (job has Fussy = true) ep1 StartLog:122" in story
    assert "Size is not the reason" in story


def test_a_black_hole_is_told_from_a_policy_by_its_denominator():
    black_hole, policy, _ = recorded("busy").findings["detail"]
    assert "All 48 tries" in black_hole
    assert "15 of 66 tries" in policy


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("firewall_drops", "timed out"),
        ("mixed_kill_firewall_zones", "connection to the startd is refused"),
        ("authentication_failed", "could not authenticate"),
        ("mixed_denied_black_hole", "was denied DAEMON access"),
        ("missing_input", "/home/input.dat"),
        ("rank_preemption", "machine rank"),
        ("parallel_not_dedicated", "names this schedd"),
        ("stale_ad", "first failure, the startd on ep1 started"),
    ],
)
def test_the_reason_itself_is_given(name, words):
    assert words in " ".join(recorded(name).findings["detail"])


def test_failures_that_follow_from_a_crash_are_counted_with_it():
    findings = recorded("stale_ad_after_power_cut").findings
    assert rows(findings, "cause", "severity", "n_attempts") == [("daemon_crashed", "warning", 2)]


def test_the_last_success_and_what_changed_are_named():
    finding = worst(
        written(
            StartLog="""
        0 DaemonCore: command socket at $EP
        0 slot1: Remote job ID is 1.0
        0 slot1: State change: claim-activation protocol successful
        50 slot1: State change: starter exited
        60 Got SIGHUP.  Re-reading config files.
        70 slot1: State change: claiming protocol failed
        90 slot1: State change: claiming protocol failed
    """
        )
    )
    assert (finding["severity"], finding["ongoing"]) == ("error", True)
    assert (
        "last started a job at 10:00:00. Just before the first failure, the startd on ep1 was reconfigured"
        in finding["detail"]
    )


def test_a_missing_log_is_named_with_the_command_that_fetches_it():
    assert "condor_fetchlog ep1.example.org STARTD" in worst(load(files_of("claim_refused", "SchedLog")))["advice"]


def test_names_from_logs_are_quoted_for_the_shell():
    advice = worst(written(SchedLog="0 Request was NOT accepted for claim slot1@$(reboot);x $EP for alice 1.0"))[
        "advice"
    ]
    assert shlex.split(advice.splitlines()[1])[:3] == ["condor_fetchlog", "$(reboot);x", "STARTD"]


def refusals(job, machines):
    return "".join(
        f"{n} Request was NOT accepted for claim slot1@ep{n} <10.0.0.{n}:1> for alice {job(n)}\n" for n in machines
    )


def runs(machines):
    return "".join(
        f"20 Started shadow for job 9.{n} on slot1@ep{n} <10.0.0.{n}:1> for bob, (shadow pid = {n})\n20 Shadow pid {n} for job 9.{n} exited with status 100\n"
        for n in machines
    )


def test_a_job_that_fails_on_every_machine_is_one_finding_that_blames_none():
    logs = written(SchedLog=refusals(lambda n: "1.0", range(1, 5)) + runs(range(1, 5)))
    assert rows(logs.findings, "machine", "n_attempts", "n_jobs") == [(None, 4, 1)]


def test_a_few_failures_on_each_of_many_machines_are_one_finding():
    assert rows(written(SchedLog=refusals(lambda n: f"1.{n}", range(1, 12))).findings, "machine", "n_attempts") == [
        (None, 11)
    ]


def test_a_submitter_whom_cycles_never_reach():
    skipped = "Negotiation with bob@example.org skipped because MAX_TIME_PER_CYCLE of 60 secs exceeded"
    finding = worst(written(NegotiatorLog="".join(cycle(100 * n, skipped) for n in range(3))))
    assert (finding["cause"], finding["severity"]) == ("slow_negotiation", "warning")
    assert "bob@example.org" in finding["summary"]


def test_a_startd_whose_updates_keep_failing():
    updates = "".join(
        f"{60 * n} slot1: Called deactivate_claim()\n{60 * n} Failed to start non-blocking update to <10.0.0.9:9618>.\n"
        for n in range(4)
    )
    assert rows(written(StartLog=updates).findings, "cause", "severity") == [("collector_unreachable", "error")]


def test_a_job_that_failed_days_before_the_logs_end_is_not_called_stuck():
    logs = load({"SchedLog": log(refusals(lambda n: "1.0", [1]) + "200000 Negotiating for owner: bob")})
    assert worst(logs)["severity"] == "warning"
    assert "stuck." not in repr(logs).partition("\n")[0]


def test_a_crash_right_after_a_refusal_is_tied_to_it():
    logs = written(
        StartLog="""
        5 slot1: Partitionable slot can't be split to allocate a dynamic slot large enough for the claim
        5 slot1: State change: claiming protocol failed
         Stack dump for process 7352 at timestamp 1772877605 (4 frames)
        """
    )
    assert "right after a failed claim (claim_refused" in " ".join(str(logs).split())


@pytest.mark.parametrize(("limit", "words"), [(4, "SlotWeight"), (0, "which these logs cannot show")])
def test_a_share_that_is_too_small_promises_no_relief(limit, words):
    logs = written(
        NegotiatorLog=f"""
        0 matchmakingAlgorithm: limit {limit}.000000 used 0.000000 pieLeft {limit}.000000
        0 Rejected 1.14 alice@example.org $AP: submitter limit exceeded
        """
    )
    assert words in " ".join(str(logs).split())
    assert "should help" not in str(logs)


def test_a_nameless_master_and_its_daemon_tell_of_one_crash():
    logs = written(
        MasterLog="9 The SCHEDD (pid 14) died due to signal 11 (Segmentation fault)",
        SchedLog="""
        4 Negotiating for owner: alice@example.org
         Stack dump for process 14 at timestamp 1772877609 (12 frames)
        """,
    )
    assert rows(logs.findings, "summary") == [("The schedd crashed: it looks like a bug in HTCondor (signal 11)",)]


def test_explain_gives_the_advice_for_the_jobs_own_failure():
    def starter(second, job, error):
        return f"{second} ** condor_starter (CONDOR_STARTER) STARTING UP\n{second} Job {job} set to execute immediately\n{second} {error}\n"

    no_folder = "couldn't create dir /var/lib/condor/execute/dir_2: Not a directory"
    no_account = 'ERROR: Uid for "bob" not found in passwd file and SOFT_UID_DOMAIN is False'
    story = str(written(StarterLog=starter(0, "1.0", no_folder) + starter(9, "2.0", no_account)).explain("2.0"))
    assert "SOFT_UID_DOMAIN" in story.partition("Next")[2]
    assert "EXECUTE" not in story
