"""The kinds of fault that the recordings of misconfigured hosts showed, in their other forms, and their look-alikes."""

import pytest

from pools import files_of, load, recorded, rows, written

SHADOW_EXITS = """
    0 DaemonCore: command socket at $AP
    60 Started shadow for job 1.0 on $MATCH, (shadow pid = 23)
    {} Shadow pid 23 for job 1.0 exited with status 4
"""
SHADOW_STARTS = "{} ** condor_shadow (CONDOR_SHADOW) STARTING UP"
NOT_SENT = (
    "Remote negotiator (host=10.0.0.9, pool=) is trying to negotiate with submitter alice@example.org; "
    "that submitter was not sent to the negotiator, so aborting the negotiation attempt."
)


def reasons(logs):
    return logs.findings["reason"].dropna().tolist()


def words(page):
    return " ".join(str(page).split())


def dies(message):
    return written(SchedLog=f'0 DaemonCore: command socket at $AP\n5 ERROR "{message}" at line 9 in file a.cpp')


@pytest.mark.parametrize(
    ("message", "setting"),
    [
        ("Syntax error in RANK expression: 'Owner =='", "RANK"),
        ("Error parsing PREEMPTION_REQUIREMENTS expression: a &&", "PREEMPTION_REQUIREMENTS"),
        ("Error parsing NEGOTIATOR_SLOT_CONSTRAINT expresion: a &&", "NEGOTIATOR_SLOT_CONSTRAINT"),
        ("Failed to parse GROUP_SORT_EXPR = (", "GROUP_SORT_EXPR"),
        ("Invalid result (not an integer) for MAX_JOBS_RUNNING (many) in condor configuration.", "MAX_JOBS_RUNNING"),
        ("UPDATE_INTERVAL in the condor configuration is too low (0).", "UPDATE_INTERVAL"),
        ('USE_PROCD in the condor configuration  is not a valid boolean ("ye").', "USE_PROCD"),
    ],
)
def test_a_setting_that_kills_a_daemon_is_named(message, setting):
    assert f"condor_config_val -verbose {setting}" in dies(message).findings["advice"][0]


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("fsync of /spool/job_queue.log failed, errno = 122", "df -h /spool/job_queue.log"),
        ("flush to /spool/job_queue.log failed, errno = 30", "mounted read-only"),
        ("Failed to write the widget, errno=28", "A disk is full"),
    ],
)
def test_an_errno_without_its_words_is_understood(message, advice):
    assert advice in dies(message).findings["advice"][0]


@pytest.mark.parametrize(
    ("exit_at", "log_begins", "reason"),
    [(60, 0, "shadow_log_not_opened"), (300, 0, "shadow_fatal_error"), (60, 90, "shadow_fatal_error")],
)
def test_a_silent_shadow_counts_only_if_it_dies_at_once_and_its_log_has_not_rotated(exit_at, log_begins, reason):
    logs = written(SchedLog=SHADOW_EXITS.format(exit_at), ShadowLog=SHADOW_STARTS.format(log_begins))
    assert logs.attempts["reason"].tolist() == [reason]


@pytest.mark.parametrize(("machine", "reason"), [("ep1", "loopback_address"), ("ap1", "hung_up")])
def test_a_loopback_address_is_a_fault_only_between_two_hosts(machine, reason):
    claim = f"slot1@{machine}.example.org <127.0.0.1:9618> for alice"
    lines = f"""
        0 DaemonCore: command socket at $AP
        5 Failed to send REQUEST_CLAIM to startd {claim}: SECMAN:2007:Failed to end classad message.
        5 Match record ({claim}, 1.0) deleted
    """
    assert reasons(written(SchedLog=lines)) == [reason]


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/pool/execute/dir_7/run.sh", "execute_noexec"),
        ("/pool/execute/dir_7/scratch/run.sh", "execute_noexec"),
        ("/pool/execute/dir_7/bin/run.sh", "program_not_executable"),
        ("/home/alice/run.sh", "program_not_executable"),
    ],
)
def test_only_a_program_that_was_sent_points_to_noexec(path, reason):
    hold = f"Error from $SLOT: Failed to execute '{path}': (errno=13: 'Permission denied')"
    assert reasons(written(ShadowLog=f"0 (1.0) (23): Job 1.0 going into Hold state (code 6,13): {hold}")) == [reason]


@pytest.mark.parametrize(("is_served_since", "n_attempts"), [(False, 0), (True, 1)])
def test_a_submitter_ad_from_before_a_restart_fails_nothing(is_served_since, n_attempts):
    lines = [
        "0 Negotiating for owner: alice@example.org",
        "5 **** condor_schedd (condor_SCHEDD) pid 14 EXITING WITH STATUS 0",
        "9 ** condor_schedd (CONDOR_SCHEDD) STARTING UP",
        *["20 Negotiating for owner: alice@example.org"] * is_served_since,
        f"30 {NOT_SENT}",
    ]
    assert len(written(SchedLog="\n".join(lines)).attempts) == n_attempts


def test_a_failed_prefetch_and_the_main_pass_are_one_attempt_with_its_schedd():
    attempts = load(files_of("spool_full", "NegotiatorLog")).attempts.query("stage == 'negotiation'")
    assert rows(attempts, "schedd") == [("ap1.example.org",)] * 3  # the last cycle may be only a stale socket


def test_a_crash_loop_explains_idle_jobs_even_if_the_logs_end_just_after_a_start():
    files = files_of("start_mistyped", "(Start|Sched|Negotiator)Log")
    start_log = next(name for name in files if name.startswith("ep1"))
    files[start_log] = files[start_log].rpartition(b"VM universe")[0].rpartition(b"\n")[0] + b"\n"
    assert rows(load(files).jobs.query("job_id == '1.0'"), "reason") == [("machine_missing",)]


def test_a_fault_that_all_daemons_of_a_host_log_is_one_finding():
    assert reasons(recorded("password_file_readable")) == ["credential_file_unsafe", "machine_missing"]


def test_a_startd_without_its_shared_port_is_told_only_if_the_masters_log_is_missing():
    assert "shared_port_absent" not in reasons(recorded("port_taken"))
    assert reasons(load(files_of("port_taken", "StartLog"))) == ["shared_port_absent"]


def test_a_quoted_error_stack_keeps_every_method_that_was_tried():
    methods = ["SCITOKENS", "KERBEROS", "PASSWORD", "FS"]
    stack = "|".join(
        [
            "AUTHENTICATE:1003:Failed to authenticate with any method",
            *(f"AUTHENTICATE:1004:Failed to authenticate using {method}" for method in methods),
            "FS:1004:Unable to lstat(/tmp/FS_XXXa1b2c3)",
        ]
    )
    page = words(repr(written(SchedLog=f"0 Failed to send REQUEST_CLAIM to startd $MATCH: {stack}")))
    assert all(f"using {method}" in page for method in methods)
    assert "lstat" not in page


def test_explain_tells_of_a_job_that_only_a_fault_names():
    logs = written(SchedLog="0 Refresh GSI cred for job 1.0 failed\n5 Refresh GSI cred for job 2.0 failed")
    assert "The X.509 proxy of job 1.0 was not renewed" in words(logs.explain("1.0"))
    assert "not named" not in words(logs.explain("1.0"))
    assert "Job 3.0 is not named" in words(logs.explain("3.0"))


@pytest.mark.parametrize(
    ("why", "told"),
    [
        ("The job attribute PeriodicRemove expression 'x > 1' evaluated to TRUE", ["removed_by_job_policy"]),
        ("The system macro SYSTEM_PERIODIC_REMOVE expression 'x > 1' evaluated to TRUE", ["removed_by_system_policy"]),
        ("via condor_rm (by user alice)", []),
    ],
)
def test_an_idle_job_that_a_policy_removes_is_told(why, told):
    logs = written(SchedLog=f"0 Job 1.0 aborted: {why}")
    assert reasons(logs) == told
    assert rows(logs.jobs, "state", "cause") == [("removed", "removed_by_policy")] * len(told)
