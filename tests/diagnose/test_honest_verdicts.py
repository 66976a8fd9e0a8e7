"""What is said when no rule fits, when something is absent, and when the logs are too short to tell."""

import pytest

from condorlog.reasons import samples as s
from condorlog_parsers.samples import AP, EP, SLOT1, USER
from pools import CASES, files_of, load, recorded, rows


def text(page):
    return " ".join(str(page).split())


def healthy_with(name, *lines):
    """The healthy pool, with more lines after the last of one log."""
    files = files_of("healthy")
    path = next(path for path in files if path.endswith(name))
    stamp = files[path].splitlines()[-1][:17]
    return load(files | {path: files[path] + b"".join(stamp + b" " + line.encode() + b"\n" for line in lines)})


def test_the_unknown_line_above_a_failure_is_quoted_as_its_reason():
    logs = load(s.starter("Cannot attach the frobnicator /dev/frob0", "Failed to start job, exiting"))
    assert rows(logs.findings, "cause", "reason") == [("starter_failed", None)]
    assert "frobnicator" in logs.findings["summary"][0]


def test_a_line_that_good_runs_have_too_is_not_the_reason():
    usual, banner = "Could not read the frobnicator's label", "** condor_starter (CONDOR_STARTER) STARTING UP"
    good = (
        usual,
        "Create_Process succeeded, pid=5",
        "Process exited, pid=5, status=0",
        "**** condor_starter (condor_STARTER) pid 4 EXITING WITH STATUS 0",
    )
    logs = load(
        s.starter(*good, f"+60 {banner}", "Job 2.0 set to execute immediately", usual, "Failed to start job, exiting")
    )
    assert rows(logs.findings, "cause") == [("starter_failed",)]
    assert "frobnicator" not in repr(logs)


def test_an_unknown_error_that_repeats_is_a_finding_and_only_possible():
    logs = load(s.schedd(*s.every_minute("Frobnicator failed to spin up")))
    assert rows(logs.findings, "cause", "confidence") == [("unexplained_error", "possible")]


@pytest.mark.parametrize(
    "line", ["Frobnicated 12 ads, 0 errors", "Frobnicator: failed=0", "Done    Ready    Failed    Futile"]
)
def test_a_count_of_no_errors_is_no_error(line):
    assert load(s.schedd(*s.every_minute(line))).findings.empty


def test_a_flood_of_one_error_is_a_warning_even_beside_jobs_that_run():
    logs = healthy_with("SchedLog", *["Frobnicator failed to spin up"] * 1000)
    assert rows(logs.findings, "cause", "severity") == [("unexplained_error", "warning")]
    assert "No fault" not in repr(logs)


@pytest.mark.parametrize(
    "name", ["healthy", "busy", "full_pool", "flock_healthy", "planned_restarts", "spooled_and_paused"]
)
def test_ordinary_pools_have_no_unexplained_error(name):
    assert "unexplained_error" not in set(recorded(name).findings["cause"])


def test_no_fault_is_said_only_of_logs_that_are_understood_and_show_jobs_starting():
    assert repr(recorded("healthy")).startswith("No fault shows")
    assert "cannot show that the pool works" in text(repr(load(s.schedd(f"Negotiating for owner: {USER}"))))
    assert "was understood" in text(repr(load(s.schedd(*(f"Frobnicating widget {n}" for n in range(200))))))


@pytest.mark.parametrize("name", CASES)
def test_the_first_screen_has_at_most_50_lines(name):
    assert len(repr(recorded(name)).splitlines()) <= 50


def test_a_stopped_negotiator_is_offered_for_a_job_that_no_log_names():
    assert "is not running" in text(recorded("negotiator_off").explain("99.0"))


def test_one_machines_fault_is_not_offered_for_a_job_that_no_log_names():
    assert "wrapper" not in text(recorded("wrapper_missing").explain("99.0"))


@pytest.mark.parametrize("name", ["token_expired", "slots_oversized"])
def test_a_machine_that_is_missing_is_one_finding_and_is_linked_to_the_job_that_waits(name):
    logs = recorded(name)
    assert logs.findings["machine"].dropna().tolist() == ["ep1.example.org"]
    assert "it may need ep1, which is missing from the pool" in text(logs.explain("1.0"))


def test_idle_slots_of_another_pool_are_not_held_against_a_job():
    logs = recorded("flock_firewalled")
    assert rows(logs.findings.query("cause == 'no_match'"), "severity", "confidence") == [("note", "likely")]
    assert "idle slots" not in text(logs.explain("2.0"))


@pytest.mark.parametrize("pattern", [r"Log", r"/(Sched|Start|Negotiator)Log"])
def test_a_job_is_not_running_when_the_logs_end_in_another_try_of_its_loop(pattern):
    jobs = load(files_of("requeue_loop", pattern)).jobs.set_index("job_id")
    assert jobs.loc["1.0", "state"] == "waiting"
    assert jobs.loc["1.0", "cause"] != "ok"


def test_a_starter_that_exits_at_once_shows_in_the_startlog_alone():
    logs = load(files_of("wrapper_missing", r"/(Sched|Start|Negotiator)Log"))
    assert rows(logs.findings.query("severity > 'note'"), "cause", "machine") == [("starter_failed", "ep1.example.org")]
    assert not logs.attempts.query("job_id == '1.0'")["ran"].any()


def test_one_fault_is_one_finding_when_its_older_starterlogs_are_gone():
    files = files_of("wrapper_missing")
    banner = b"** condor_starter (CONDOR_STARTER) STARTING UP"
    for path in (path for path in files if "ep1" in path and "StarterLog.slot" in path):
        files[path] = files[path][files[path].rindex(b"\n", 0, files[path].rindex(banner)) + 1 :]
    assert rows(load(files).findings.query("severity > 'note'"), "reason") == [("wrapper_missing",)]


def test_a_shadowlog_alone_does_not_show_that_jobs_which_failed_once_are_stuck():
    lines = (f"(1.{job}) ({20 + job}): Request to run on {SLOT1} {EP} was REFUSED" for job in range(30))
    assert "stuck" not in repr(load(s.log("ShadowLog", *lines))).lower()


def test_a_hold_that_was_released_gets_no_repair_advice():
    held = s.schedd("Job 1.0 put on hold: Cannot expand $$ expression (GPUs).")
    released = s.schedd(
        "Job 1.0 put on hold: Cannot expand $$ expression (GPUs).",
        "+60 Job 1.0 released from hold: via condor_release (by user alice)",
    )
    assert "Next" in str(load(held).explain("1.0"))
    assert "Next" not in str(load(released).explain("1.0"))


def test_jobs_that_fail_on_every_machine_make_no_black_hole():
    assert "black_hole" not in set(recorded("failing_jobs_everywhere").findings["cause"])


def test_a_job_is_suspended_only_until_it_is_resumed():
    lines = "+5 slot1: State change: SUSPEND is TRUE", "+5 slot1: Changing activity: Busy -> Suspended"
    assert "is suspended" in text(load(s.while_running(*lines)).explain("1.0"))
    assert load(s.while_running(*lines, "+9 slot1: Changing activity: Suspended -> Busy")).findings.empty


def test_a_job_behind_others_in_the_queue_is_not_passed_over():
    turn = f"Matched 1.0 {USER} {AP} preempting none {EP} {SLOT1}", f"Rejected 2.0 {USER} {AP}: no match found"
    starts = (
        f"+{60 * n} Started shadow for job 1.{n} on slot1_{n}@ep1.example.org {EP} for alice, (shadow pid = 3{n})"
        for n in range(1, 5)
    )
    logs = load(
        s.cycles(*turn, times=4)
        | s.schedd(*starts, *(f"+250 Shadow pid 3{n} for job 1.{n} exited with status 100" for n in range(1, 5)))
    )
    assert rows(logs.jobs.query("job_id == '2.0'"), "cause", "reason") == [("no_match", None)]


def test_a_stopped_negotiator_is_found_when_its_last_line_is_in_a_rotated_file():
    files = files_of("negotiator_off")
    lines = files["cm/var/log/condor/NegotiatorLog"].splitlines(keepends=True)
    files["cm/var/log/condor/NegotiatorLog.old"], files["cm/var/log/condor/NegotiatorLog"] = (
        b"".join(lines),
        lines[-1][:18] + b"unheard of\n",
    )
    assert "negotiator_down" in set(load(files).findings["cause"])


def test_the_lines_of_one_unknown_failure_are_one_finding_that_begins_with_the_first():
    burst = "Cannot grow the frobnicator's table: No space left on device", "Frobnicator failed to spin up"
    logs = load(s.schedd(*s.every_minute(*burst)))
    ((detail, advice),) = rows(logs.findings, "detail", "advice")
    assert detail.startswith(f'"{burst[0]}"')
    assert advice.startswith("A disk is full.")
    assert burst[1] in text(repr(logs))


def test_one_unknown_error_in_the_middle_counts_in_an_excerpt_but_not_in_a_whole_log():
    (whole,) = s.schedd("Frobnicator failed to spin up", *[f"Negotiating for owner: {USER}"] * 60).values()
    assert load({"SchedLog": whole}).findings.empty
    assert rows(load({"mail": f"My SchedLog says:\n\n{whole}\nThanks\n"}).findings, "cause") == [("unexplained_error",)]


def test_a_hold_in_unknown_words_gets_the_step_for_its_system_error():
    (advice,) = load(s.held(999, 0, "The frobnicator broke: Disk quota exceeded")).findings["advice"]
    assert advice.startswith("A disk quota is used up.")


def test_a_known_error_counts_in_a_few_lines_that_show_nothing_else():
    denied = "DC_AUTHENTICATE: required authentication of 192.0.2.7 failed: AUTHENTICATE:1003:Failed to authenticate with any method|AUTHENTICATE:1004:Failed to authenticate using IDTOKENS"
    assert "192.0.2.7" in load(s.schedd(denied, f"Negotiating for owner: {USER}")).findings["summary"][0]
    assert load(s.schedd(denied, *[f"Negotiating for owner: {USER}"] * 60)).findings.empty


@pytest.mark.parametrize(("activity", "causes"), [("Idle", []), ("Busy", ["claim_lost"])])
def test_a_dropped_claim_from_before_the_log_is_a_failure_only_if_it_had_a_job(activity, causes):
    lines = s.startd(
        "slot1: State change: claim no longer recognized by the schedd - removing claim",
        f"slot1: Changing state and activity: Claimed/{activity} -> Preempting/Killing",
    )
    assert load(lines).attempts["cause"].tolist() == causes


def test_a_fatal_error_is_a_crash_even_if_the_daemon_is_not_known():
    lines = s.log("log", 'ERROR "failed to open /srv/x, errno = 13" at line 5 in file x.cpp', "Cron: Killing all jobs")
    ((cause, advice),) = rows(load(lines).findings, "cause", "advice")
    assert (cause, advice[:25]) == ("daemon_crashed", "The system denied access.")


def test_an_excerpt_whose_only_error_bears_on_no_verdict_still_has_it_quoted():
    (lines,) = s.log(
        "log", "Failed to send job exit status to shadow", "All jobs have exited... starter exiting"
    ).values()
    assert "job exit status" in load({"mail": f"The StarterLog says:\n\n{lines}\nThanks\n"}).findings["summary"][0]


def test_a_daemon_with_no_level_of_its_own_is_sent_to_allow_daemon():
    denied = 'ERROR: SECMAN:2010:Received "DENIED" from server for user x@example.org using method IDTOKENS.'
    update = "Failed to start non-blocking update to <192.0.2.10:9618>."
    (lines,) = s.log("log", denied, update).values()
    (advice,) = load({"mail": f"It says:\n\n{lines}\nThanks\n"}).findings["advice"]
    assert "ALLOW_DAEMON" in advice
    assert "ADVERTISE" not in advice


def test_no_fault_is_not_said_of_a_log_of_which_a_fifth_is_unknown():
    n_known = files_of("healthy")["ap1/var/log/condor/SchedLog"].count(b"\n")
    assert "was understood" in text(repr(healthy_with("SchedLog", *["Frobnicating a widget"] * (n_known // 4))))


@pytest.mark.parametrize("label", ["[submit at ap1] ", "the submit host | "])
def test_a_label_that_is_marked_off_may_hold_the_words_of_a_sentence(label):
    lines = files_of("claim_refused")["ap1/var/log/condor/SchedLog"].decode().splitlines(keepends=True)
    assert rows(load({"all.log": label + label.join(lines)}).findings, "cause") == [("claim_refused",)]
