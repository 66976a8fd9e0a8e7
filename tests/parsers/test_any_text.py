"""No text makes a reader raise, and what it returns fits the text. The scripts in fuzz/ run these checks at length."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlog.read.paste import split_paste
from condorlog_parsers.ads.attributes import parse_ads
from condorlog_parsers.analyze import parse_analyses
from condorlog_parsers.catalog import RULES
from condorlog_parsers.conditions import parse_refusal
from condorlog_parsers.expressions import attributes_in, clauses
from condorlog_parsers.job_events import parse_job_events
from condorlog_parsers.lines import find_intruder, parse_line

HEADERS = [
    "03/07/26 09:05:01.123 (fd:3) (pid:14) (D_ALWAYS:2) (12.0) (4711>4720): ",
    "3/7 09:05:01 PM slot1_3[12.0]: ",
    "[2026-03-07T09:05:01+01:00] (12.0) ",
    "Sat, 7 Mar 2026 09:05:01 UTC ",
    "Mar  7 09:05:01 ap1 condor_schedd[14]: 07.03.2026 09:05:01 ",
    "(1772877602.250) ",
]
ANALYSES = [
    "$ condor_q -better 1.0\n-- Schedd: ap1 at example.org : <192.0.2.1:9618>\n1.000:  Job is held.\n\nHold reason: none\n",
    'The Requirements expression for job 1.000 is\n\n (Memory > 1) &&\n (Os == "a")\nJob 1.000 defines the following attributes:\n Disk = 1 (kb)\n',
    "Step Matched Condition\n----- ---\n[0] 4 2 Memory > 1\n[1] never [0] && x\n",
    "Condition Machines Matched Suggestion\n1 ( Memory >= 9 ) 0 MODIFY TO 8\n2 ( x )\n4\nREMOVE\n",
    "Last failed match: Sat Mar  7 09:05:01 2026\nReason for last match failure: no match found\n",
    "1.000: Run analysis summary ignoring user priority. Of 4 machines, 3 are rejected by your job's requirements\n 1 match and are already running your jobs\n",
    "-- Slot: slot1@ep1\nslot1@ep1: Run analysis summary of 1 jobs.\n 0 (0.00 %) match both slot and job requirements.\n 0 match the requirements of this slot.\n 1 have\n",
    "ap1: Analyzing matches for 4 slots\n1.0 1:2/2 4 0 0/1 0 3\n",
]
JOB_EVENTS = [
    "001 (012.003.000) 2026-03-07 09:05:20 Job executing on host:\n<192.0.2.2:9618>\n\tSlotName: slot1@ep1\n...\n",
    "021 (012.003.000) 02/29 09:06:00.250Z Error from starter on slot1 at ep1:\n\tNo room\n\tCode 34 Subcode 0\n...\n",
]
ADS = [
    'Analysis:\nJob 1.0 has the following attributes:\n TARGET.Owner = "a\\"b"\n[0] 0 START\nSlot s has the following attributes\n',
    'Requirements = (a.b && f(1, {2})) || x =?= "y" ? 1 :\n 2\n\nMachine = "ep1"\n',
]
PASTES = [
    "Here is my SchedLog:\n\n> 03/07/26 09:05:01 Job 1.0 put on hold: no\n> room <192.0.2.1:\n> 9618> [...]\n> 03/07/26 09:05:02 Removing job 1.0\nAny ideas?\n",
    "ep1: log/StartLog:12:03/07/26 09:05:01 JOB AD:\nep1: log/StartLog-13-Cpus = 1\n--\n==> StartLog <==\n  7\t3/7 09:05:01 x\n",
    "I see: 03/07/26 09:05:01 Request accepted. 03/07/26\n09:05:02 ClaimId &lt;192.0.2.1:1&gt;#1#2#[A=\n1;]9f3c\n07be eyJa\n",
    "Content-Transfer-Encoding: quoted-printable\n| 03/07/26 09:05:01 pid=3D1 a@b <mailto:a@b>=\n<br>\n{code:x}* `03/07/26 09:05:01 x`{code}\n",
    "03/07/26 09:05:01 ** condor_master (CONDOR_MASTER) STARTING UP\nStack dump for process 1 at timestamp 2 (1 frames)\n/lib/c.so(f+0x1)[0x7f]\n1772877602 x\n",
    *JOB_EVENTS[1:],
]


def check_line(text):
    line = parse_line(text)
    if line is None:
        return
    assert 0 <= line.message_start <= line.words_start <= len(text)
    assert all(0 <= span.start <= span.stop <= len(text) for span in (*line.stamp.values(), *line.fields.values()))
    assert line.message_start <= (find_intruder(text, line.message_start) or len(text))
    for name, value_type in line.rule.field_types.items() if line.rule else ():
        if name in line.fields:
            value = value_type(text[line.fields[name]])
            assert value_type is not int or abs(value) < 2**63


def check_analyses(text):
    n_lines = text.count("\n") + 1
    assert all(1 <= one.first_line <= one.last_line <= n_lines for one in parse_analyses(text))


def check_job_events(text):
    lines = text.split("\n")
    assert all(event.stamp in lines[event.line - 1] for event in parse_job_events(text))


def check_ads(text):
    n_lines = text.count("\n") + 1
    assert all(1 <= stated.line <= n_lines for ad in parse_ads(text) for stated in ad.values())
    assert all(0 <= condition.line < n_lines for condition in parse_refusal(text).conditions)


def check_expression(text):
    assert sum(map(len, clauses(text))) <= len(text)
    assert all(name[0].isalpha() or name[0] == "_" for name in attributes_in(text))


def check_paste(text):
    data = f"{text}\n".encode(errors="replace")
    if paste := split_paste(data):
        n_lines = data.count(b"\n")
        assert paste.prose.count("\n") == n_lines
        for excerpt in paste.excerpts:
            assert excerpt.text.count(b"\n") == len(excerpt.lines)
            assert all(1 <= number <= n_lines for number in excerpt.lines)


LINES = [HEADERS[number % len(HEADERS)] + rule.example for number, rule in enumerate(RULES)]
SAMPLES = {
    check_line: LINES,
    check_analyses: ANALYSES,
    check_job_events: JOB_EVENTS,
    check_ads: ADS + ANALYSES[2:4],
    check_expression: ADS[1:],
    check_paste: PASTES,
}
JUNK = [*" \t\n\r\v\x1c\x85\xa0\u2028\u0663\xb2<>()[]{}\"'\\#=.:-|09a", "\n\n", "\n> ", "=\n", "9" * 20, "9" * 5000]


@st.composite
def damaged(draw, samples):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(text)))
        new = draw(st.sampled_from(JUNK) | st.text(max_size=4) | st.sampled_from(samples))
        text = text[:at] + new + text[at + draw(st.sampled_from([0, 1, 5, len(text)])) :]
    return text


@pytest.mark.parametrize("check", SAMPLES)
@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(data=st.data())
def test_any_text_is_read(check, data):
    check(data.draw(damaged(SAMPLES[check]) | st.text()))


@pytest.mark.parametrize("odd", ["", "-", "9" * 19, "9" * 5000, "1.", "1e+", "1_0", "\u0663", "\xb2", "nan"], ids=len)
def test_a_number_field_takes_only_what_converts(odd):
    for rule in RULES:
        for name, span in rule.match(rule.example).items():
            if rule.field_types[name] is not str:
                check_line(HEADERS[-1] + rule.example[: span.start] + odd + rule.example[span.stop :])


@pytest.mark.parametrize(
    "lead", ["(pid:N) ", "ap1 condor[N]: ", "(N.0) (1): ", "(1.0) (N): ", "slot1[1.N]: ", "(N.0) "]
)
def test_a_number_too_long_for_a_table_is_no_pid_or_job(lead):
    assert parse_line(f"03/07/26 09:05:01 {lead.replace('N', '9' * 18)}x").fields
    assert not parse_line(f"03/07/26 09:05:01 {lead.replace('N', '9' * 19)}x").fields
