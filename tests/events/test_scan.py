import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlog.events.scan import scan
from condorlog.read.pages import Text
from condorlog_parsers.catalog import RULES
from condorlog_parsers.lines import parse_line
from pools import STAMP, files_of, load, recorded, rows, verdicts, written

MESSAGE = "Negotiating for owner: alice@example.org"


@pytest.mark.parametrize(
    ("header", "time"),
    [
        ("03/07/24 09:05:01 ", "2024-03-07 09:05:01"),
        ("3/7 09:05:01 ", "2024-03-07 09:05:01"),
        ("03/07 09:05:01 (pid:14) ", "2024-03-07 09:05:01"),
        ("03/07/24 09:05:01.123 (fd:3) (pid:14) (tid:2) (cid:9) (bt:1a2f:7) (D_ALWAYS:2) ", "2024-03-07 09:05:01.123"),
        ("03/07/24 09:05:01.1000 (D_AUDIT|D_FAILURE) ", "2024-03-07 09:05:02"),
        ("(1709802301) ", "2024-03-07 09:05:01"),
        ("1709802301.250 ", "2024-03-07 09:05:01.250"),
        ("2024-03-07 09:05:01  ", "2024-03-07 09:05:01"),
        ("2024-03-07T09:05:01+0100 ", "2024-03-07 09:05:01"),
        ("03/07/24 09:05:01", "2024-03-07 09:05:01"),
        ("27/03/24 09:05:01 ", "2024-03-27 09:05:01"),
        ("07.03.2024 09:05:01 ", "2024-03-07 09:05:01"),
        ("Thu Mar  7 09:05:01 2024 ", "2024-03-07 09:05:01"),
        ("03/07/24 09:05:01 PM ", "2024-03-07 21:05:01"),
        ("Mar  7 09:05:01 ap1 condor_schedd[14]: ", "2024-03-07 09:05:01"),
    ],
)
def test_every_form_of_header(header, time):
    events = load({"log": f"{header}{MESSAGE}\n"}, year=2024).events
    assert rows(events, "time", "daemon", "kind", "message") == [(pd.Timestamp(time), "schedd", "negotiating", MESSAGE)]


@pytest.mark.parametrize(
    ("prefix", "fields"),
    [
        ("(12.0) (4711): ", {"job_id": "12.0", "pid": "4711"}),
        ("(12.0) (4711):", {"job_id": "12.0", "pid": "4711"}),
        ("(?.?) (4711): ", {"pid": "4711"}),
        ("(12.0) (4711)>(4720): ", {"job_id": "12.0", "pid": "4711"}),
        ("(12.0) (4711>4720): ", {"job_id": "12.0", "pid": "4711"}),
        ("vm1: ", {"slot": "vm1"}),
        ("slot1.3: ", {"slot": "slot1.3"}),
        ("gpu2_3[12.0]: ", {"slot": "gpu2_3", "job_id": "12.0"}),
    ],
)
def test_every_form_of_prefix(prefix, fields):
    line = f"03/07/24 09:05:01 {prefix}Request accepted."
    assert {name: line[span] for name, span in parse_line(line).fields.items()} == fields


def test_unknown_messages_and_continuation_lines_are_kept():
    events = written(
        StartLog="""
        0 slot1: Request accepted.
        1 A wording of a later release
         Cpus = 4
        2 Error: józef李 has no such thing
         Stack dump for process 14 at timestamp 1772877602 (2 frames)
    """
    ).events
    assert rows(events, "kind", "line", "message") == [
        ("claim_accepted", 1, "slot1: Request accepted."),
        (None, 2, "A wording of a later release\nCpus = 4"),
        (None, 4, "Error: józef李 has no such thing"),
        ("stack_dump", 5, "Stack dump for process 14 at timestamp 1772877602 (2 frames)"),
    ]
    assert events["time"].iloc[3] == events["time"].iloc[2]


def test_a_message_that_cuts_into_another_is_an_event_of_its_own():
    events = written(
        ShadowLog="0 ** PID = 2403/07/26 10:00:01 (1.0) (23): File transfer completed successfully."
    ).events
    assert rows(events, "kind", "line") == [("banner_pid", 1), ("transfer_completed", 1)]


def test_an_impossible_stamp_takes_the_time_before_it():
    events = load({"SchedLog": f"03/07/24 09:05:01 {MESSAGE}\n02/30/24 09:05:02 {MESSAGE}\n"}).events
    assert events["time"].tolist() == [pd.Timestamp("2024-03-07 09:05:01")] * 2


@pytest.mark.parametrize("n_after", [20, 30_000])
def test_the_day_comes_first_in_the_whole_file_or_nowhere(n_after):
    text = f"12/03/24 23:59:59 {MESSAGE}\n" * 30_000 + f"13/03/24 00:00:01 {MESSAGE}\n" * n_after
    days = load({"SchedLog": text}).events["time"].dt.strftime("%d %b")
    assert days.value_counts().to_dict() == {"12 Mar": 30_000, "13 Mar": n_after}


def test_logs_put_into_one_file_are_told_apart():
    everything = b"".join(files_of("claim_refused", "/(Sched|Start|Negotiator)Log").values())
    assert verdicts(load({"all.txt": everything})) == verdicts(recorded("claim_refused"))


def test_syslog_is_split_by_host_and_program():
    records = ["Dec 25 10:40:00 ap1 sshd[9]: Request accepted."]
    for path, content in files_of("claim_refused", "/(Sched|Start|Negotiator)Log").items():
        program = {"SchedLog": "schedd", "StartLog": "startd", "NegotiatorLog": "negotiator"}[path.rpartition("/")[2]]
        stamped = (line.decode() for line in content.splitlines() if STAMP.match(line))
        records += [
            f"Dec 25 {line[9:17]} {path.split('/')[0]} condor_{program}[14]: {re.sub(r'^.pid:14. ', '', line[18:])}"
            for line in stamped
        ]
    logs = load({"messages": "\n".join(sorted(records, key=lambda record: record[:15])) + "\n"})
    assert verdicts(logs) == verdicts(recorded("claim_refused"))
    assert logs.files["daemon"].value_counts().to_dict() == {"startd": 2, "schedd": 1, "negotiator": 1}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(RULES), st.integers(0, 200), st.text(max_size=30))
def test_no_damaged_message_raises(rule, cut, junk):
    text = f"03/07/24 09:05:01 {rule.example[:cut]}{junk}\n".encode(errors="replace")
    assert scan(Text.of(text)).messages.starts[0] == 0
