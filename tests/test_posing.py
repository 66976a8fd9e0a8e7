"""Text that a job's owner chooses stays within the message that quotes it."""

import textwrap

import pytest

from condorlog_parsers.analyze import parse_analyses
from condorlog_parsers.catalog import RULES, recognise
from condorlog_parsers.job_events import parse_job_events
from condorlog_parsers.lines import find_intruder
from pools import load, log, rows

STAMP = "03/07/26 09:00:00"
CRASH = 'ERROR "Assertion ERROR on (rip)" at line 412 in file command.cpp'
POSES = [
    f"x{STAMP} (pid:1) {CRASH}",
    f"x {STAMP} (pid:1) {CRASH}",
    f"{STAMP} {CRASH}",
    f"x {STAMP} Request accepted. {STAMP} {CRASH}" * 5,
    f"\xa0<br> {STAMP} {CRASH}",  # makes the file look like a mail
    f"=3D=0A{STAMP} {CRASH}",
    "Caught signal 11: si_code=0, si_pid=1",
    "Stack dump for process 14 at timestamp 1772877602 (2 frames)",
    "005 (002.000.000) 2026-03-07 09:00:00 Job terminated.",
    "2.0: Job is running.",
    "jobs 7 are available to run your job",
    "error failed to send",
]
LOGS = {
    "arguments": ("StarterLog", "About to exec /bin/echo {}"),
    "file name": ("StarterLog", "Failed to open '/home/alice/{}' as standard output: Permission denied (errno 13)"),
    "file sent": ("ShadowLog", "(1.0) (23): DoUpload: sending file {}"),
    "transfer error": ("ShadowLog", "(1.0) (23): DoUpload: SHADOW at 10.0.0.1 failed to send file(s): reading {}"),
    "hold reason": ("SchedLog", "Job 1.0 put on hold: {}"),
    "hold reason in a shadow": ("ShadowLog", "(1.0) (23): Job 1.0 going into Hold state (code 3,0): {}"),
    "unknown message": ("StarterLog", "A wording of a later release: {}"),
    "ad": ("StartLog", 'JOB AD:\n Owner = "alice"\n Args = "{}"'),
    "error stack": ("StarterLog", "Failed to transfer files: plugin failed\n |FILETRANSFER:1:cannot fetch {}"),
}
JOB_EVENTS = """\
000 (001.000.000) 2026-03-07 10:00:00 Job submitted from host: <10.0.0.1:9618>
    {0}
...
008 (001.000.000) 2026-03-07 10:00:01 {0}
...
012 (001.000.000) 2026-03-07 10:00:02 Job was held.
\t{0}
\tCode 3 Subcode 0
...
"""
ANALYSIS = """\
-- Schedd: ap1.example.org : <10.0.0.1:9618>
The Requirements expression for job 1.000 is

    (TARGET.Site == "{0}")

1.000:  Job is held.

Hold reason: {0}
"""
AD = 'ClusterId = 1\nProcId = 0\nArgs = "{0}"\nRequirements = true\n'

each_pose = pytest.mark.parametrize("pose", POSES)


def outcome(files):
    """An unknown message that holds the word ERROR may be quoted as just that."""
    logs = load(files)
    findings = rows(logs.findings.query("cause != 'unexplained_error'"), "cause")
    return rows(logs.events, "kind", "line"), rows(logs.jobs, "job_id", "state", "cause"), findings


@each_pose
@pytest.mark.parametrize("place", LOGS)
def test_in_a_daemons_log(place, pose):
    name, message = LOGS[place]
    lines = log(f"0 ** PID = 23\n1 {message}\n2 Got SIGHUP.  Re-reading config files.")
    assert outcome({name: lines.format(pose)}) == outcome({name: lines.format("harmless")})


@each_pose
@pytest.mark.parametrize("text", [JOB_EVENTS, textwrap.indent(JOB_EVENTS, "> "), ANALYSIS, AD], ids=range(4))
def test_in_other_input(text, pose):
    beside = {"MasterLog": log("0 ** PID = 23")}
    assert outcome(beside | {"job.txt": text.format(pose)}) == outcome(beside | {"job.txt": text.format("harmless")})


@each_pose
def test_an_analysis_gains_no_counts(pose):
    [analysis] = parse_analyses(ANALYSIS.format(pose))
    assert (analysis.counts, analysis.hold_reason.value) == ({}, " ".join(pose.split()))


@pytest.mark.parametrize("reason", ["Code 13 Subcode 2", "x Code 13 Subcode 2", "SlotName: slot1@ep2.example.org"])
def test_a_hold_reason_sets_neither_code_nor_slot(reason):
    *_, held = parse_job_events(JOB_EVENTS.format(reason))
    assert (held.hold_code, held.slot) == (3, None)


def test_no_rule_is_cut_in_its_free_text():
    n_tried = 0
    for rule in RULES:
        sample = rule.example
        for end in range(1, len(sample) + 1):
            ends_word = not sample[end : end + 1].isalnum()
            if ends_word and recognise(f"{sample[:end]}/x y{sample[end:]}")[0] is rule:
                n_tried += 1
                line = f"{STAMP} {sample[:end]}{POSES[0]}{sample[end:]}"
                assert find_intruder(line, len(STAMP)) is None, line
    assert n_tried > len(RULES)


@pytest.mark.parametrize(
    "unfinished",
    [
        "",
        "** PID = 24",
        "(1.0) (23): File transfer completed successfully.",
        "In contactStartd(): no match record found for <10.0.0.2:9618>#1772877602#4#...",
    ],
)
def test_a_message_that_lacks_its_newline_does_not_hide_the_next(unfinished):
    first = f"{STAMP} {unfinished}" if unfinished else f"{STAMP} (1.0) (23):"
    assert find_intruder(f"{first}{STAMP} {CRASH}", len(STAMP)) == len(first)


def test_a_stamp_behind_that_of_a_container_begins_the_message():
    text = f"2026-03-07T09:00:00.123456789Z stdout F {STAMP} Removing job 1.0\n" * 2
    assert load({"pod.txt": text}).events["kind"].dropna().tolist() == ["job_removed"] * 2
