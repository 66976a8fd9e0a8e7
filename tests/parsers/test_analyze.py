import re
import textwrap
from dataclasses import asdict
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlog_parsers.ads.attributes import parse_ads
from condorlog_parsers.analyze import Analysis, Condition, Count, Stated, parse_analyses
from condorlog_parsers.conditions import parse_refusal
from condorlog_parsers.expressions import attributes_in, clauses
from condorlog_parsers.job_events import parse_job_events

HEADING_FIRST = """\
-- Submitter: ap1.example.org : <192.0.2.1:40001> : ap1.example.org
---
017.002:  Run analysis summary.  Of 30 machines,
     24 are rejected by your job's requirements
      1 reject your job because of their own requirements
      2 match but are serving users with a better priority in the pool
      3 match but reject the job for unknown reasons
      0 are available to run your job
\tLast successful match: Mon Mar  1 08:00:00 2010
\tLast failed match: Tue Mar  2 09:30:15 2010
\tReason for last match failure: PREEMPTION_REQUIREMENTS == False

The Requirements expression for your job is:

( target.Site == "north" ) && ( target.Memory >= 4096 ) && ( target.HasJava || target.HasPython ) &&
( target.Disk > 0 )

    Condition                         Machines Matched    Suggestion
    ---------                         ----------------    ----------
1   ( target.Site == "north" )        0                   MODIFY TO "south"
2   ( target.HasJava || target.HasPython || target.HasPerl )
                                      0                   REMOVE
3   target.Memory >= 4096             6
4   ( target.Domain == "example.org" )30

Conflicts:

  conditions: 1, 3
"""
HEADING_LAST = """\
-- Schedd: ap2.example.org : <192.0.2.2:9618?...
The Requirements expression for job 8.000 is

    (TARGET.Memory >= RequestMemory) && (TARGET.HasDocker ||
      TARGET.HasSingularity)

    [0]    : TARGET.Memory >= RequestMemory
    [1]    : TARGET.HasDocker

Job 8.000 defines the following attributes:

    RequestMemory = 9000 (mb)

slot1@ep1.example.org has the following attributes:

    TARGET.Memory = 100 (mb)

The Requirements expression for job 8.000 reduces to these conditions:

         Slots      If
Step   Matched   Drained  Condition
----- --------- --------- ---------
[0]           0         2  TARGET.Memory >= RequestMemory
[1]           5         2  TARGET.HasDocker
[3]           5         2  [1] || [2]

008.000:  Job is held.

Hold reason: The input file was not found on the access point, and so it could not be sent to the execution point

Last failed match for this autocluster: Thu Mar  7 09:05:01 2024 from cm.example.org
\tReason: no match found

008.000:  Run analysis summary ignoring user priority.  Of 12 slots on 3 machines,
     10 slots are rejected by your job's requirements
      0 slots match and are willing to run your job
      2 slots would match if drained
"""
REVERSE = """\
-- Slot: slot1@ep1 : Analyzing matches for 1 Jobs in 1 autoclusters
The Requirements expression for this slot is
    START
Job 4.0 has the following attributes:
    TARGET.Owner = "dave"
The Requirements expression for this slot reduces to these conditions:
       Clusters
Step    Matched  Condition
[0]           0  TARGET.Owner == "carol"
slot1@ep1: Run analysis summary of 1 jobs.
    0 (0.00 %) match both slot and job requirements.
    0 match the requirements of this slot.
    1 have job requirements that match this slot.
"""
STEP_TABLE = "Step    Matched  Condition\n-----  --------  ---------\n[0]           0  TARGET.HasJava\n"


def only(text):
    (analysis,) = parse_analyses(text)
    return analysis


def numbers(analysis):
    return {key: count.n for key, count in analysis.counts.items()}


def without_lines(analysis):
    return re.sub(r"line(=|': )\d+", "", repr(asdict(analysis)))


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))


def test_heading_first():
    assert only(HEADING_FIRST) == Analysis(
        job_id="17.2",
        first_line=3,
        last_line=24,
        schedd="ap1.example.org",
        schedd_addr="<192.0.2.1:40001>",
        n_slots=30,
        counts={
            "rejected_by_job": Count(24, 4),
            "rejected_by_slot": Count(1, 5),
            "better_priority": Count(2, 6),
            "unknown_reasons": Count(3, 7),
            "available": Count(0, 8),
        },
        last_match=datetime(2010, 3, 1, 8),
        last_failure=datetime(2010, 3, 2, 9, 30, 15),
        failure_reason=Stated("PREEMPTION_REQUIREMENTS == False", 11),
        requirements=Stated(
            '( target.Site == "north" ) && ( target.Memory >= 4096 ) && ( target.HasJava || target.HasPython ) && '
            "( target.Disk > 0 )",
            15,
        ),
        conditions=[
            Condition(None, 0, '( target.Site == "north" )', 'MODIFY TO "south"', 20),
            Condition(None, 0, "( target.HasJava || target.HasPython || target.HasPerl )", "REMOVE", 21),
            Condition(None, 6, "target.Memory >= 4096", None, 23),
            Condition(None, 30, '( target.Domain == "example.org" )', None, 24),
        ],
    )


def test_heading_last():
    assert only(HEADING_LAST) == Analysis(
        job_id="8.0",
        first_line=2,
        last_line=37,
        schedd="ap2.example.org",
        schedd_addr="<192.0.2.2:9618?...",
        status=Stated("held", 27),
        hold_reason=Stated(
            "The input file was not found on the access point, and so it could not be sent to the execution point", 29
        ),
        n_slots=12,
        counts={"rejected_by_job": Count(10, 35), "available": Count(0, 36), "if_drained": Count(2, 37)},
        last_failure=datetime(2024, 3, 7, 9, 5, 1),
        failure_reason=Stated("no match found", 32),
        requirements=Stated("(TARGET.Memory >= RequestMemory) && (TARGET.HasDocker || TARGET.HasSingularity)", 4),
        attributes={"RequestMemory": Stated("9000", 12)},
        conditions=[
            Condition(0, 0, "TARGET.Memory >= RequestMemory", None, 23, n_if_drained=2),
            Condition(1, 5, "TARGET.HasDocker", None, 24, n_if_drained=2),
            Condition(3, 5, "[1] || [2]", None, 25, n_if_drained=2),
        ],
    )


LAYOUTS = {
    "indented": lambda text: textwrap.indent(text, "      "),
    "squeezed": lambda text: re.sub(r"[ \t]+", " ", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "Windows": lambda text: text.replace("\n", "\r\n"),
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "wrapped at 60": lambda text: wrapped(text, 60),
    "wrapped at 72 and double-spaced": lambda text: wrapped(text, 72).replace("\n", "\n\n"),
    "wrapped by a terminal": lambda text: re.sub(r"(?m)^(.{80})(?=.)", "\\1\n", text),
    "amid prose": lambda text: f"Subject: Job is held\nJob is running nowhere:\n{text}What can I do?\nThanks\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("text", [HEADING_FIRST, HEADING_LAST, REVERSE], ids=["first", "last", "reverse"])
def test_layout_changes_only_line_numbers(text, layout):
    assert without_lines(only(LAYOUTS[layout](text))) == without_lines(only(text))


@pytest.mark.parametrize("width", [50, 72, 1000])
def test_counts_refilled_as_a_paragraph(width):
    text = "\n".join(HEADING_FIRST.split("\n")[2:10])
    analysis = only(textwrap.fill(" ".join(text.split()), width))
    assert without_lines(analysis) == without_lines(only(text))


@pytest.mark.parametrize(
    ("wording", "key"),
    [
        ("are exhausted partitionable slots", "exhausted"),
        ("match but are currently offline", "offline"),
        ("match, but are serving users with a better priority in the pool(*)", "better_priority"),
        ("match, match, but reject the job for unknown reasons", "unknown_reasons"),
        ("match, but prefer another specific job despite its worse user-priority", "unknown_reasons"),
        ("slots match but current work outranks your job", "unknown_reasons"),
        ("match but will not currently preempt their existing job", "will_not_preempt"),
        ("match and are already running one of your jobs", "running_yours"),
        ("match but are serving other users [slot1@ep1, slot2@ep1]", "serving_others"),
        ("are able to run your job", "available"),
    ],
)
def test_count_wordings(wording, key):
    assert numbers(only(f"      7 {wording}")) == {key: 7}


@pytest.mark.parametrize(
    ("line", "job_id", "status"),
    [
        ("003.001:  Request is being serviced", "3.1", "running"),
        ("003.001:  Request has not yet been considered by the matchmaker.", "3.1", "unconsidered"),
        ("003.001:  Request has been matched.", "3.1", "matched"),
        ("003.001:  Job is completed.", "3.1", "completed"),
        ("003.001:  Job is removed.", "3.1", "removed"),
        ("003.001:  Job is in cool down.", "3.1", "cooling_down"),
        ("xxx.000:  Job is held.", "", "held"),
        ("Job is held.", "", "held"),
    ],
)
def test_status_alone(line, job_id, status):
    assert only(line) == Analysis(job_id, 1, 1, status=Stated(status, 1))


def test_several_outputs_keep_their_own_schedds():
    analyses = parse_analyses(HEADING_FIRST + HEADING_LAST + HEADING_LAST.partition("\n")[2])
    assert [(each.job_id, each.schedd[:3]) for each in analyses] == [("17.2", "ap1"), ("8.0", "ap2"), ("8.0", "ap2")]


@pytest.mark.parametrize(("manner", "reasons"), [("", [True, False]), (" ignoring user priority", [False, True])])
def test_a_reason_between_two_jobs_belongs_where_that_version_puts_it(manner, reasons):
    first, second = (f"{n}.000: Run analysis summary{manner}. Of 1 machines,\n0 are able to run\n" for n in (1, 2))
    analyses = parse_analyses(f"{first}Reason for last match failure: no match found\n\n{second}")
    assert [each.failure_reason is not None for each in analyses] == reasons


def test_the_command_names_the_job_of_a_fragment():
    analysis = only(f"$ condor_q -name ap1 -better-analyze 52.1\n...\n{STEP_TABLE}")
    assert (analysis.job_id, analysis.conditions) == ("52.1", [Condition(0, 0, "TARGET.HasJava", None, 5)])


def test_both_tables():
    analysis = only(f"{STEP_TABLE}Suggestions:\nCondition Machines Matched Suggestion\n1 target.HasJava 0 REMOVE")
    assert [(row.step, row.suggestion) for row in analysis.conditions] == [(0, None), (None, "REMOVE")]


def test_constant_conditions():
    analysis = only("Step Matched Condition\n[0] always true\n[1] never false")
    assert analysis.conditions == [Condition(1, 0, "false", None, 3)]


def test_requirements_of_the_oldest_versions():
    text = "Check the Requirements expression below:\n\nRequirements = (Disk >=\nDiskUsage)\n&& HasJava\n1 jobs; 1 idle"
    assert only(text).requirements == Stated("(Disk >= DiskUsage) && HasJava", 3)


def test_a_cut_expression_does_not_swallow_the_prose():
    text = "The Requirements expression for your job is:\n( HasJava &&\nand so on"
    assert only(text).requirements == Stated("( HasJava &&", 2)


def test_a_count_repeated_in_prose_is_no_second_output():
    assert only(f"{HEADING_FIRST}\n3 match but reject the job for unknown reasons, but why?") == only(HEADING_FIRST)


def test_a_table_in_a_daemons_log_is_no_output():
    assert parse_analyses(f"03/07/24 09:05:01 Slot Requirements not satisfied. Analysis:\n{STEP_TABLE}") == []
    assert parse_analyses(f"{STEP_TABLE}------\n  Slot slot1 has the following attributes:") == []


def test_reverse_keeps_the_slots_conditions_apart():
    analysis = only(REVERSE)
    assert (analysis.job_id, analysis.slot, analysis.conditions) == ("4.0", "slot1@ep1", [])
    assert analysis.slot_conditions == [Condition(0, 0, 'TARGET.Owner == "carol"', None, 9)]
    assert numbers(analysis) == {"rejected_by_job": 0, "rejected_by_slot": 1, "available": 0}


def test_reverse_for_several_jobs_is_about_none():
    assert parse_analyses(REVERSE.replace("of 1 jobs", "of 5 jobs")) == []


def test_summary_table():
    text = "Analyzing matches for 9 slots\n JobId Members/Idle\n1.0 3/1 7 1 2/2 3 1 carol\n2.0 1/0 0 0 1/0 0 0 dave"
    analysis = only(text)
    assert (analysis.job_id, analysis.n_slots) == ("1.0", 9)
    assert numbers(analysis) == {
        "rejected_by_job": 2,
        "rejected_by_slot": 1,
        "running_yours": 2,
        "serving_others": 3,
        "available": 1,
    }


LINES = [*(HEADING_FIRST + HEADING_LAST + REVERSE).split("\n"), "012 (1.0.0) 02/29 09:05:01 Job was held.", "9" * 5000]
CUT_LINES = st.builds(lambda line, end: line[:end], st.sampled_from(LINES), st.none() | st.integers(0, 80))


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.lists(CUT_LINES | st.text(max_size=5), max_size=20), st.sampled_from(["\n", " ", ""]))
def test_scrambled_text_never_raises(lines, separator):
    text = separator.join(lines)
    for analysis in parse_analyses(text):
        assert 1 <= analysis.first_line <= analysis.last_line <= text.count("\n") + 1
    for parse in (parse_ads, parse_refusal, clauses, attributes_in):
        parse(text)
    list(parse_job_events(text))
