"""What a few entries of an event log give, as people post them."""

import random
from datetime import datetime, timedelta

import pytest

import condorlog
from pools import load, log, rows

SUBMITTED = "000 Job submitted from host: <10.0.0.1:9618?alias=ap1.example.org>"
EXECUTING = "001 Job executing on host: <10.0.0.2:9618>"
NOT_FOUND = "Error from slot1@ep1.example.org: Failed to execute '/home/alice/run': (errno=2: 'No such file')"
EXCEPTION = f"007 Shadow exception!|{NOT_FOUND}|0  -  Run Bytes Sent By Job"
EVICTED = "004 Job was evicted.|(0) Job was not checkpointed."
LOST = "022 Job disconnected, attempting to reconnect|Socket closed|Trying to reconnect to slot1@ep1.example.org <10.0.0.2:9618>"
GONE = "024 Job reconnection failed|Job not found at execution machine|Can not reconnect to slot1@ep1.example.org, rescheduling job"
HELD = f"012 Job was held.|{NOT_FOUND}|Code 6 Subcode 2"
RELEASED = "013 Job was released.|via condor_release (by user alice)"
REMOVED = "009 Job was aborted by the user.|via condor_rm (by user alice)"
ALL = [SUBMITTED, EXECUTING, EXCEPTION, EVICTED, LOST, GONE, HELD, RELEASED, REMOVED, "010 Job was suspended."]
ALL += [f"040 {step} input files" for step in ("Entered queue to transfer", "Started transferring")]


def ended(status):
    return f"005 Job terminated.|(1) Normal termination (return value {status})"


def entries(*timed, job="007.000", form="%Y-%m-%d %H:%M:%S"):
    """Takes entries, and between them the seconds after 10:00. A bar stands for a new line."""
    text, second = "", 0
    for one in timed:
        if isinstance(one, int):
            second = one
        else:
            stamp = (datetime(2026, 3, 7, 10) + timedelta(seconds=second)).strftime(form)
            text += f"{one[:3]} ({job}.000) {stamp} {one[4:]}\n...\n".replace("|", "\n\t")
    return text


@pytest.mark.parametrize(
    ("timed", "attempts"),
    [
        ([EXECUTING, EXCEPTION, HELD], [("job_held", "program_missing", "certain", False)]),
        ([EXCEPTION, "012 Job was held.|Reason unspecified|Code 0 Subcode 0"], [("job_held", "program_missing", "certain", False)]),
        ([EXCEPTION], [("starter_failed", "program_missing", "likely", False)]),
        ([f"021 Error from starter on slot1@ep1:|{NOT_FOUND}|Code 6 Subcode 2"], [("job_held", "program_missing", "likely", False)]),
        (["007 Shadow exception!|Failed to connect to schedd!"], [("shadow_exception", "shadow_cut_off_from_schedd", "certain", False)]),
        ([EXECUTING, 900, "007 Shadow exception!|Can no longer talk to condor_starter <10.0.0.2:9618>"], [("connection_lost", None, "likely", True)]),
        ([EXECUTING, 900, LOST, GONE, EVICTED], [("connection_lost", "job_gone_from_machine", "likely", True)]),
        ([EXECUTING, LOST, GONE, EVICTED], [("starter_failed", None, "likely", False)]),
        ([EXECUTING, 90, LOST, "023 Job reconnected to slot1@ep1.example.org"], [("ok", None, "likely", True)]),
        ([EXECUTING, 900, EVICTED, 960, EXECUTING, 999, ended(0)], [("evicted", None, "likely", True), ("ok", None, "certain", True)]),
        (["004 Job was evicted. Code 1011 Subcode 0|Reason: PREEMPT"], [("evicted", "preempt_policy", "certain", True)]),
        (["004 Job was evicted. Code 1031 Subcode 0|Reason: broken"], [("activation_refused", "slot_broken", "certain", False)]),
        ([EXECUTING, 900, EVICTED, REMOVED], [("ok", None, "certain", True)]),
        ([EXECUTING, 900, EXECUTING, 999, ended(0), ended(0)], [("unknown", None, "possible", True), ("ok", None, "certain", True)]),
        ([EXECUTING, 900, "009 Job was aborted.|Job removed by SYSTEM_PERIODIC_REMOVE due to wall time exceeded."], [("removed_by_policy", "removed_for_run_time", "certain", True)]),
        ([SUBMITTED, 9, "012 Job was held.|via condor_hold (by user bob)|Code 1 Subcode 0"], [("job_held", "held_on_request", "certain", False)]),
        ([SUBMITTED, 9, "009 Job was aborted.|removed because <OtherJobRemoveRequirements = DAGManJobId =?= 6> fired"], []),
        ([SUBMITTED, 9, "040 Entered queue to transfer input files"], [("transfer_queued", "waits_in_transfer_queue", "likely", False)]),
    ],
)  # fmt: skip
def test_attempts(timed, attempts):
    assert rows(load({"post": entries(*timed)}).attempts, "cause", "reason", "confidence", "ran") == attempts


@pytest.mark.parametrize(
    ("timed", "state"),
    [
        ([HELD], "held"),
        ([HELD, RELEASED], "waiting"),
        ([HELD, RELEASED, HELD], "held"),
        ([HELD, 9, RELEASED, 20, EXECUTING], "running"),
        ([HELD, 900, REMOVED], "removed"),
        ([SUBMITTED, 900, REMOVED], "removed"),
    ],
)
def test_states(timed, state):
    assert load({"post": entries(*timed)}).jobs["state"].tolist() == [state]


@pytest.mark.parametrize(
    "entry", [HELD, EXCEPTION, "009 Job was aborted.|Job removed by SYSTEM_PERIODIC_REMOVE due to disk"]
)
def test_the_reason_of_an_entry_without_its_dots_counts_once(entry):
    assert len(load({"post": entries(entry).removesuffix("...\n")}).findings) == 1


def test_an_ad_of_the_held_job_keeps_its_reason():
    ad = f'ClusterId = 7\nProcId = 0\nJobStatus = 5\nHoldReason = "{NOT_FOUND}"\n'
    assert load({"job.log": entries(HELD), "ad": ad}).jobs["reason"].tolist() == ["program_missing"]


def test_a_masked_job_gives_a_finding_and_no_job():
    logs = load({"post": entries(HELD, job="xxxx.000")})
    assert (logs.findings["reason"].tolist(), len(logs.jobs)) == (["program_missing"], 0)


@pytest.mark.parametrize("header", ["(7.0.0) XX/XX XX:XX:XX ", "(7.0.0) ... ", "(...) ", ""])
def test_entries_without_stamps_give_their_reason_and_no_time(header):
    text = "".join(
        f"{one[:4]}{header}{one[4:]}\n".replace("|", "\n\t") for one in (EXECUTING, LOST, GONE, EXECUTING, HELD)
    )
    logs = load({"post": text})
    assert rows(logs.attempts, "cause", "started_at") == [("connection_lost", None), ("job_held", None)]
    assert "2200" not in repr(logs)


def test_a_suspended_job_is_told_from_its_event_log():
    logs = load({"job.log": entries(EXECUTING, 60, "010 Job was suspended.")})
    assert logs.findings["reason"].tolist() == ["job_left_suspended"]


def test_an_entry_counts_once_in_two_files_and_when_a_reply_quotes_it():
    text = entries(SUBMITTED, 9, EXECUTING, 900, EVICTED)
    assert len(load({"job.log": text, "EventLog": text + text}).attempts) == 1


def test_two_schedds_in_one_log_keep_their_jobs_apart():
    text = entries(SUBMITTED, 9, HELD) + entries(60, SUBMITTED.replace("ap1", "ap2").replace(".1:", ".9:"), ended(0))
    assert rows(load({"job.log": text}).jobs, "schedd", "state") == [
        ("ap1.example.org", "held"),
        ("ap2.example.org", "finished"),
    ]


def test_an_error_names_the_machine_that_other_entries_know_by_its_address():
    text = entries(EXECUTING, EXCEPTION) + entries(60, EXECUTING, ended(0), job="008.000")
    assert load({"job.log": text}).machines["machine"].tolist() == ["ep1.example.org"]


def test_a_run_long_after_its_shadow_started_is_the_same_run():
    schedd = log(
        "0 Started shadow for job 7.0 on $MATCH, (shadow pid = 5)\n4000 Shadow pid 5 for job 7.0 exited with status 100"
    )
    assert len(load({"SchedLog": schedd, "job.log": entries(3000, EXECUTING)}).attempts) == 1


def test_one_bad_machine_among_many():
    text = ""
    for job in range(16):
        is_bad = job % 2
        launch = f"001 Job executing on host: <10.0.0.{2 if is_bad else 10 + job}:9618>"
        text += entries(20 * job, launch, 20 * job + (1 if is_bad else 19), ended(127 * is_bad), job=f"007.{job:03}")
    assert rows(load({"job.log": text}).findings, "cause", "machine", "n_jobs") == [("black_hole", "10.0.0.2", 8)]


def test_a_failed_run_leads_the_owner_to_the_machine():
    tries = [one for minute in range(4) for one in (60 * minute, EXECUTING, LOST, GONE, EVICTED)]
    [(summary, advice, n)] = rows(
        load({"job.log": entries(SUBMITTED, *tries)}).findings, "summary", "advice", "n_attempts"
    )
    assert n == 4
    assert "any job" not in summary
    assert "StarterLog.slot1 of ep1.example.org" in advice
    assert 'Machine =!= "ep1.example.org"' in advice
    assert "Negotiator" not in advice


def test_a_job_that_failed_by_itself_is_not_called_faultless():
    usage = "|Partitionable Resources : Usage Request Allocated|Memory (MB) : 900 128 128"
    logs = load({"job.log": entries(EXECUTING, 99, "005 Job terminated.|(0) Abnormal termination (signal 9)" + usage)})
    assert "killed by signal 9" in repr(logs)
    assert "It used 900 MB of memory, and asked for 128 MB" in str(logs.explain(job="7.0"))


@pytest.mark.parametrize("days", [-200, -1, 3, 150])
def test_a_guessed_year_is_shown_and_is_not_in_the_future(tmp_path, days):
    now = datetime.now()
    dated = f"{now:%m/%d/%y %H:%M:%S} Rejected 9.0 alice@example.org <10.0.0.1:9618>: no match found\n"
    (tmp_path / "NegotiatorLog").write_text(dated)
    (tmp_path / "job.log").write_text(entries(HELD, form=f"{now + timedelta(days):%m/%d %H:%M:%S}"))
    logs = condorlog.load(tmp_path)
    assert now - timedelta(367) < logs.events["time"].min() <= logs.events["time"].max() <= now
    assert logs.files["note"].str.contains(r"year \d+ inferred").any()


@pytest.mark.parametrize("seed", range(30))
def test_any_series_of_entries_gives_each_at_most_one_attempt(seed):
    chance = random.Random(seed)
    timed = [one for _ in range(25) for one in (chance.choice([0, 0, 1, 9, 900]), chance.choice([*ALL, ended(1)]))]
    logs = load({"job.log": entries(*timed)})
    assert logs.links["event_id"].is_unique
    assert len(logs.jobs) == 1
    assert "Job 7.0" in str(logs.explain(job="7.0"))
