"""A hold gives the same reason from each log that tells of it, and text that a user chose does not mislead."""

import pytest

from condorlog.diagnose.clues import stated_hold
from condorlog.model.codes import Hold
from condorlog.reasons import reason_for
from condorlog.reasons import samples as s
from pools import load, rows

INPUT = "Transfer input files failure at access point ap1 while sending files to the execution point. Details: "
FROM = "Error from slot1@ep1.example.org: "
MISSING = "(errno 2) No such file or directory"


def by_plugin(error, url="https://data.example.org/in.dat"):
    return (
        f"FILETRANSFER:1:non-zero exit (1) from /usr/libexec/condor/curl_plugin. |Error: {error} ( URL file = {url} )|"
    )


def reasons(files):
    return rows(load(files).findings, "cause", "reason")


@pytest.mark.parametrize(
    ("code", "subcode", "text", "reason"),
    [
        (1, 0, "uses too much memory (by user alice)", "held_on_request"),
        (13, 2, f"{INPUT}reading from file /home/alice/memory usage.dat: {MISSING}", "input_file_missing"),
        (13, 2, f"{INPUT}reading from file /home/alice/via condor_hold: {MISSING}", "input_file_missing"),
        (13, 2, f"{FROM}STARTER at 10.0.0.2 failed to send file(s): error reading from /a: {MISSING}", "output_file_missing"),
        (6, 2, f"{FROM}Failed to execute '/a' with arguments errno=13 memory limit: (errno=2: 'No such file')", "program_missing"),
        (6, 13, "File '/usr/bin/condor_dagman' is missing or not executable", "program_not_started"),
        (6, 666670, f"{FROM}Job was OOM killed by cgroup memory limit before it could start.", "over_memory"),
        (34, 0, f"{FROM}Docker job has gone over memory limit of 8055 Mb", "over_memory"),
        (34, 104, f"{FROM}Job has exceeded allocated disk (1.00 GB).", "over_disk"),
        (3, 0, "The job attribute PeriodicHold expression 'Note == \"memory limit\"' evaluated to TRUE", "held_by_job_policy"),
        (26, 0, "The system macro SYSTEM_PERIODIC_HOLD_Mem expression 'MemoryUsage > 9' evaluated to TRUE", "held_by_system_policy"),
        (21, 0, f"{FROM}The startd put this job on hold. (At preemption time, WANT_HOLD evaluated to true: WANT_HOLD = Big)", "held_by_machine"),
        (19, 1, f"{FROM}PREPARE_JOB (a.sh) failed (exited with status 1): out of memory", "held_by_starter_hook"),
        (13, 256, by_plugin("Could not resolve host: a.example.org", "https://a.example.org/error:404"), "url_host_unknown"),
        (13, 256, by_plugin("Failed to connect to a.example.org port 443: Connection refused"), "url_unreachable"),
        (13, 256, by_plugin("Failed to connect to a.example.org port 443: Connection timed out"), "url_timed_out"),
        (13, 256, by_plugin("no namespace for osdf:///a/b.txt: 404: No namespace found", ""), "url_not_found"),
        (13, 256, by_plugin("received size 8b does not match expected size 9b"), "url_cut_short"),
        (13, 256, by_plugin("Bad login") + "FILETRANSFER:1:FILETRANSFER: Failed to execute /box -classad: skipping", "url_failed"),
    ],
)  # fmt: skip
def test_the_text_gives_the_same_reason_with_and_without_its_code(code, subcode, text, reason):
    assert reasons(s.held(code, subcode, text)) == [("job_held", reason)]
    assert reasons(s.schedd(f"Job 1.0 put on hold: {text}")) == [("job_held", reason)]
    assert reason_for("job_held", stated_hold(text)).name == reason


@pytest.mark.parametrize("code", Hold)
def test_every_code_has_a_reason_without_any_text(code):
    assert reason_for("job_held", stated_hold(None, code.value, 0))


@pytest.mark.parametrize(
    ("code", "reason"), [(3, "held_by_job_policy"), (21, "held_by_machine"), (26, "held_by_system_policy")]
)
def test_the_code_outranks_a_custom_reason_which_is_quoted(code, reason):
    finding = load(s.held(code, 102, "Job exceeded its memory limit")).findings.iloc[0]
    assert finding["reason"] == reason
    assert "Job exceeded its memory limit" in finding["summary"]
    assert "RequestMemory" in finding["advice"]


@pytest.mark.parametrize("code", [13, 26])
def test_no_secret_of_a_url_gets_into_the_headline(code):
    text = by_plugin("The requested URL returned error: 403", "https://alice@data.example.org/in.dat?authz=SECRET")
    assert "SECRET" not in load(s.held(code, 256, text)).findings.iloc[0]["summary"]


@pytest.mark.parametrize("text", ["via condor_hold (by user alice)", "Spooling input data files"])
def test_a_hold_that_is_no_fault_is_a_note_without_a_release(text):
    finding = load(s.schedd(f"Job 1.0 put on hold: {text}")).findings.iloc[0]
    assert finding["severity"] == "note"
    assert "condor_release" not in finding["advice"]


def test_a_plugin_that_the_machine_lacks_is_no_hold():
    error = "STARTER at 10.0.0.2 - FILETRANSFER:1:FILETRANSFER: plugin for type s4 not found!"
    files = s.starter(
        f"DoDownload: consuming rest of transfer and failing after encountering the following error (rc=-4,hold_subcode=-1001): {error}",
        f"Failed to transfer files: {error}",
        "Skipping execution of Job 1.0 because of setup failure.",
    )
    assert reasons(files) == [("starter_failed", "no_plugin_for_url")]
    assert "condor_release" not in load(files).findings.iloc[0]["advice"]


def test_condor_rm_is_no_removal_by_policy():
    assert reasons(s.shadow("Requesting graceful removal of job.")) == reasons(s.shadow_exits(102)) == []


def test_a_deferred_job_that_has_started_is_well():
    waiting = "** condor_starter (CONDOR_STARTER) STARTING UP", "Job 1.0 deferred for 60 seconds"
    started = "+60 Starting a VANILLA universe job with ID: 1.0", "Create_Process succeeded, pid=30"
    assert reasons(s.log("StarterLog.slot1", *waiting, *started)) == []


def test_the_starter_alone_shows_a_missed_deferral_time():
    lines = "** condor_starter (CONDOR_STARTER) STARTING UP", "Job 1.0 missed its execution time. Aborting."
    assert reasons(s.log("StarterLog.slot1", *lines)) == [("job_held", "deferral_time_missed")]
