"""What stands before HTCondor's text, or around it in a JSON record, labels its source."""

import io
import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlog.read.labels import split_by_label
from condorlog.read.pages import Text
from condorlog_parsers.margins import find_margin
from condorlog_parsers.spans import ZERO_DIGITS
from pools import sources_of

BUSY = "03/07/24 09:05:01 slot1: Changing activity: Idle -> Busy"
OWNER = "03/07/24 09:05:02 slot1: Remote owner is alice@example.org"
LOG = [BUSY, 'MyType = "Job"', "  Cpus = 1", OWNER, "|SECMAN:2003:TCP connection failed.", BUSY]
ANALYSIS = [
    "03/07/24 09:05:01 STARTD Requirements do not match, with MODIFY_REQUEST_EXPR_ edits. Analysis:",
    "  Slot slot1 has the following attributes:",
    "    Requirements = START && (WithinResourceLimits)",
]
ENTRY = ["012 (007.000.000) 2024-03-07 09:05:01 Job was held.", f"\tsaid: {BUSY}", "\tCode 13 Subcode 2", "..."]
TABLE = [
    "-- Schedd: ap1.example.org : <192.0.2.1:9618?... @ 03/07/24 09:05:01",
    " ID      OWNER          HELD_SINCE  HOLD_REASON",
    f"   7.0   alice           3/7  09:00 {BUSY}",
    f"   7.1   alice           3/7  09:00 Error: {BUSY}",
]
AD = ["ClusterId = 7", f'Args = "{BUSY}"', "JobStatus = 5"]
ISO = "2024-03-07T09:05:01.123456789Z"


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


def parts(lines):
    found = split_by_label(Text.of(text_of(lines).encode()))
    return {part.label: bytes(part.text).decode().splitlines() for part in found}


@pytest.mark.parametrize("repeats", [1, 2000])
@pytest.mark.parametrize(
    ("margin", "label"),
    [
        ("ep1/StartLog:", "ep1/StartLog"),
        ("StartLog.old:{n}:", "StartLog.old"),
        ("ep-1/StartLog-{n}-", "ep-1/StartLog"),
        ("C:\\condor\\log\\StartLog:", "C:\\condor\\log\\StartLog"),
        ("192.0.2.7: ", "192.0.2.7"),
        ("ep1: /var/log/condor/StartLog:", "ep1 /var/log/condor/StartLog"),
        ("{n}:", ""),
        ("{n:6}\t", ""),
        ("3: ", "3"),
        (f"{ISO} ", ""),
        (f"execute-1  | {ISO} ", "execute-1"),
        ("execute-1 \u2502 ", "execute-1"),
        ("09:05:01 startd.1 | ", "startd.1"),
        ("2024-03-07 09:05:01,{n:03} INFO [startd] ", "startd"),
        ("1709802301{n:03} seq={n} node=ep1 ", "ep1"),
    ],
)
def test_a_margin_gives_its_names_as_the_label(margin, label, repeats):
    log = LOG * repeats
    assert parts(margin.format(n=n % 1000 if ":03" in margin else n) + line for n, line in enumerate(log)) == {
        label: log
    }


@pytest.mark.parametrize("lines", [LOG, ANALYSIS])
@pytest.mark.parametrize("margin", ["> ", "# ", "// ", "    "])
def test_a_large_log_loses_its_quote_marks_without_being_held_whole(margin, lines):
    assert parts(margin + line for line in lines * 2000) == {"": lines * 2000}


def test_a_large_log_keeps_the_indentation_that_its_daemon_wrote():
    assert parts(ANALYSIS * 2000) == {"": ANALYSIS * 2000}


@pytest.mark.parametrize("printout", [ENTRY, TABLE, AD])
@pytest.mark.parametrize("form", ["ap1: {}", f"ap1  | {ISO} {{}}", "ap1\t{}", "ap1:{}"])
def test_what_is_no_daemons_line_loses_its_margin_too(form, printout):
    assert parts(map(form.format, printout)) == {"ap1": printout}


@pytest.mark.parametrize(
    "lines",
    [
        ENTRY,
        TABLE,
        AD,
        [f"Hold reason: {BUSY}"] * 3,
        [f"Error from slot1@ep1: {BUSY}"] * 3,
        [f"It stopped after {BUSY}"] * 3,
        [f"03/07/24 09:05:00 Plugin: {BUSY}"] * 3,
        ["2024-03-07 09:05:00 Tables are consistent"] * 2 + [f"2024-03-07 09:05:00 Plugin: {BUSY}"],
        ["Mar  7 09:05:01 ep1 condor_startd[7]: Tables are consistent"] * 3,
        [json.dumps({"MyType": "ShadowExceptionEvent", "Message": BUSY})] * 3,
        [ENTRY[0], "    " + json.dumps({"log": BUSY}), "..."],
        ["03/07/24 09:05:00 Plugin: " + json.dumps({"log": BUSY})] * 3,
        [json.dumps({"HoldReason": BUSY})] * 3,
        json.dumps([{"ClusterId": 7, "Args": BUSY, "log": BUSY}] * 3, indent=2).split("\n"),
    ],
)
def test_what_only_quotes_a_stamp_is_left_alone(lines):
    assert parts(lines) == {"": lines}


def test_interleaved_sources_keep_their_continuation_lines_and_line_numbers():
    lines = [f"{host}: {line}" for line in LOG for host in ("ep1", "ep2")]
    sources = list(sources_of([io.StringIO(text_of(lines))]))
    assert [(one.label, one.text.decode()) for one in sources] == [("ep1", text_of(LOG)), ("ep2", text_of(LOG))]
    assert sources[1].given_lines.tolist() == [2, 4, 6, 8, 10, 12]


def test_another_programs_lines_and_a_mails_own_words_go_to_no_source():
    lines = ["I see this:", f"ep-1 | {OWNER[:42]}", OWNER[43:], "db-1 | ready", f"ep-1 | {BUSY}", "", "Thanks"]
    assert parts(lines) == {"": [*lines[:1], "db-1 | ready", "", "Thanks"], "ep-1": [OWNER[:42], OWNER[43:], BUSY]}


@pytest.mark.parametrize(
    "heading",
    [
        "---------------\n{}\n---------------",
        "{} | CHANGED | rc=0 >>",
        "2024-03-07 09:05:01,123 DEBG '{}' stdout output:",
    ],
)
def test_a_label_may_stand_above_its_lines(heading):
    lines = [heading.format("ep1"), BUSY, heading.format("ep2"), OWNER, heading.format("ep1"), OWNER]
    assert parts(lines) == {"ep1": [BUSY, OWNER], "ep2": [OWNER]}


def test_tail_in_a_container():
    lines = ["==> /log/StartLog <==", BUSY, "==> /log/MasterLog <==", OWNER]
    assert parts(f"ep1 | {line}" for line in lines) == {"ep1 /log/StartLog": [BUSY], "ep1 /log/MasterLog": [OWNER]}


def test_a_journal_record_lends_its_time_to_a_message_that_has_none():
    record = {"_HOSTNAME": "ep1", "_PID": "7", "__REALTIME_TIMESTAMP": "1709802301000250"}
    messages = {"condor_startd": list(b"\x1b[1mThe ad:\x1b[0m\nCpus = 1"), "sshd": "Accepted publickey"}
    lines = [json.dumps(record | {"SYSLOG_IDENTIFIER": name, "MESSAGE": text}) for name, text in messages.items()]
    assert parts(lines)["ep1 condor_startd"] == ["2024-03-07 09:05:01.000250 (pid:7) The ad:", "Cpus = 1"]


@pytest.mark.parametrize("indent", [None, 2])
def test_the_answer_to_a_query_holds_many_records(indent):
    streams = [{"stream": {"host": host}, "values": [["1709802301", BUSY], ["1709802302", OWNER]]} for host in "ab"]
    text = json.dumps({"data": {"result": streams}}, indent=indent)
    assert parts([text]) == {"a": [BUSY, OWNER], "b": [BUSY, OWNER]}
    for part in split_by_label(Text.of(f"{text}\n".encode())):
        assert OWNER in text.split("\n")[part.given_lines[1] - 1]


def test_a_table_with_a_column_for_the_line():
    lines = ["Time,host,Line", f"{ISO},ep1,{BUSY}", f'{ISO},ep2,"{OWNER}', 'Owner = ""alice"""', f"{ISO},ep1,{OWNER}"]
    assert parts(lines) == {"ep1": [BUSY, OWNER], "ep2": [OWNER, 'Owner = "alice"']}


def test_dockers_pieces_of_a_long_line_are_joined():
    pieces = [f"{BUSY}\n", f"{BUSY}\n", OWNER[:30], f"{OWNER[30:]}\n"]
    assert parts(json.dumps({"log": piece}) for piece in pieces) == {"": [BUSY, BUSY, OWNER]}


def test_memory_does_not_grow_as_the_text_does():
    text = Text.of(text_of(f"ep{n % 3} | {ISO} {OWNER}" for n in range(100_000)).encode())
    tracemalloc.start()
    found = split_by_label(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found) == 3
    assert peak < len(text) / 3


PIECES = [
    *'\n\n\n |:-#>\t[]{}"1\xe9',
    "ep1",
    "stdout P ",
    "stdout F ",
    f"{ISO} ",
    '{"log":"',
    '"}',
    "\\n",
    *LOG,
    *ENTRY,
]
any_text = st.lists(st.sampled_from([*PIECES, f"\nep1: {BUSY}", f'\n{{"log": "{BUSY}"}}\n']), max_size=40).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(any_text)
def test_any_text_gives_whole_lines_with_numbers_in_order(text):
    for part in split_by_label(Text.of(f"{text}\n".encode())):
        assert bytes(part.text).decode().endswith("\n")
        if part.given_lines is not None:
            numbers = part.given_lines.tolist()
            assert len(numbers) == bytes(part.text).count(b"\n")
            assert numbers == sorted(numbers)
            assert 1 <= numbers[0] <= numbers[-1] <= text.count("\n") + 1


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(any_text)
def test_margins_are_blind_to_digits(text):
    for line in text.split("\n"):
        assert find_margin(line) == find_margin(line.encode().translate(ZERO_DIGITS).decode())
