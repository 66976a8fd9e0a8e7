"""Ads in every form that HTCondor's tools print, tables, and reasons by themselves."""

import json
import textwrap
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlog_parsers.ads import ads_in
from condorlog_parsers.ads.ad import is_slot, job_of, number_of, schedd_of, text_of

SEEDED = settings(derandomize=True, max_examples=100, deadline=None)
MISSING = (
    "Error from slot1@ep1.example.org: Failed to execute '/home/alice/run.sh': (errno=2: 'No such file or directory')"
)
HEADING = "-- Schedd: ap1.example.org : <192.0.2.11:9618?... @ 03/07/26 10:00:00\n ID  OWNER  HELD_SINCE  HOLD_REASON\n"
ROW = f"  12.3   alice           3/7  09:58 {MISSING}\n"


def read(text, *names):
    return [(job_of(ad), *(text_of(ad, name) for name in names)) for ad in ads_in(text)]


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ("   7.0   alice   3/7  09:58   0+00:00:00 I  0    0.0 sleep 2", "1"),
        ("   7.0   alice  12/17 09:58   1+02:00:00 R  0   97.7 a.out", "2"),
        ("   7.0   alice   3/7  09:58   0+00:00:03 <q 0    0.0 a.out", "2"),
        ("   7.0    |-fit  3/7  09:58   0+00:00:00 H  0    0.0 a.out", "5"),
        ("   7.0   alice   3/7  09:58   0+00:00:55 slot1_1@ep1.example.org", "2"),
        ("   7.0   alice   Vanilla      1    128      0 undefined", "1"),
        ("7.0     alice    3/7  09:58   0+00:00:03 C   3/7  09:59 /bin/sleep 2", "4"),
        ("7.0     alice    3/7  09:58   0+00:00:00 X   ???        /bin/sleep 2", "3"),
        ("7.0     alice    3/7  09:58              X              /bin/sleep 2", "3"),
        ("alice ID: 7      3/7  09:58      _      _      1      1 7.0", "1"),
        ("alice my 2 runs  3/7  09:58      _      _      _      1      1 7.0", "5"),
    ],
)
def test_a_row_gives_its_job_and_status(row, status):
    assert read(f"UNIVERSE CPUS\n{row}", "JobStatus", "HoldReason") == [("7.0", status, None)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("_ _ 3 3 7.0-2", [("7.0", "1", None), ("7.1", "1", None), ("7.2", "1", None)]),
        ("5 _ 3 8 7.1-6", [("7.1", "1", None), ("7.6", "1", None), (None, "1", "1")]),
        ("_ _ 9 9 7.0 ... 9.2", [("7.0", "1", None), ("9.2", "1", None), (None, "1", "7")]),
        ("_ 1 _ 2 3 7.0-2", [(None, "2", "1"), (None, "5", "2")]),
        ("_ _ _ 1 0.0", []),
    ],
)
def test_a_batch_names_only_the_jobs_whose_status_is_sure(cells, expected):
    assert read(f"alice ID: 7  3/7  09:58 {cells}", "JobStatus", "NumJobs") == expected


def test_totals_count_only_without_rows_and_only_for_the_query():
    totals = "Total for query: 3 jobs; 0 completed, 0 removed, 2 idle, 0 running, 1 held, 0 suspended\n"
    totals += "Total for all users: 90 jobs; 0 completed, 0 removed, 40 idle, 0 running, 50 held, 0 suspended\n"
    assert read(totals, "JobStatus", "NumJobs") == [(None, "1", "2"), (None, "5", "1")]
    assert read(ROW + totals, "HoldReason") == [("12.3", MISSING)]


@pytest.mark.parametrize(
    "text",
    [
        ROW,
        textwrap.indent(HEADING + ROW, "\t"),
        textwrap.fill(ROW, 72),
        textwrap.fill(ROW, 64, subsequent_indent="    "),
        ROW[:80] + "\n" + ROW[80:],
        ROW[:70] + "\\\n" + ROW[70:],
        ROW.replace("09:58 ", "09:58\n"),
        "ClusterId = 12\n" + textwrap.fill(f'HoldReason = "{MISSING}"', 40) + "\n[...]\nProcId = 3",
        "\n\n".join(["ClusterId = 12", *(f"A{n} = 1" for n in range(5)), f'HoldReason = "{MISSING}"', "ProcId = 3"]),
        ROW + "Can anyone tell me why?\n",
        ROW + "[alice@ap1 ~]$ ls\n",
        ROW.replace("09:58", "09:58     6/2  "),
        f"alice   6/2   4 12.3   3/7  09:58 {MISSING}",
        f"12.3 {MISSING}",
        f"12.3 6 2 {MISSING}",
        f"ID = 12.3 HoldReasonCode = 6 HoldReason = {MISSING}",
        f" ID  HoldReason HoldReasonCode\n12.3 {MISSING} 6",
        f"$ condor_q 12.3 -af holdreason\n{MISSING}\n$ ls\nrun.sh",
        f'$ condor_q -l 12.3 | grep Hold\nHoldReason = "{MISSING}"\nHoldReasonCode = 6',
        f'  "GlobalJobId": "ap1#12.3#1772877600",\n  "HoldReason": "{MISSING}",',
    ],
)
def test_every_layout_gives_the_whole_reason(text):
    assert read(text, "HoldReason") == [("12.3", MISSING)]


def test_the_heading_names_the_schedd_and_new_tables_have_the_code():
    (ad,) = ads_in(HEADING + ROW.replace("09:58", "09:58     6/2  "))
    assert (schedd_of(ad), number_of(ad, "HoldReasonCode"), number_of(ad, "HoldReasonSubCode")) == (
        "ap1.example.org",
        6,
        2,
    )


@pytest.mark.parametrize(
    "text", [MISSING, f'"{MISSING}"', f"It says `{MISSING}` and stops.", f"RuntimeError: job held: {MISSING}"]
)
def test_a_reason_by_itself_names_no_job(text):
    assert read(text, "HoldReason") == [(None, MISSING)]


def test_a_sites_own_words_need_a_label_or_the_command():
    assert read("No licence left", "HoldReason") == []
    assert read("HoldReason: No licence left", "HoldReason") == [(None, "No licence left")]
    counted = "$ condor_q -held -af HoldReason | sort | uniq -c\n     38 No licence left\n      2 undefined\n"
    assert read(counted, "HoldReason", "NumJobs") == [(None, "No licence left", "38")]


@pytest.mark.parametrize(
    "text",
    [
        'SYSTEM_PERIODIC_HOLD_REASON = "Job put on hold by SYSTEM_PERIODIC_HOLD due to memory usage."',
        'ERROR "Error from slot1@ep1: Failed to transfer files" at line 5',
        "The job attribute PeriodicRelease expression 'true' evaluated to TRUE",
        f"012 (012.003.000) 2026-03-07 10:00:00 Job was held.\n\t{MISSING}\n\tCode 6 Subcode 2\n...\n",
        json.dumps({"EventTypeNumber": 12, "HoldReason": MISSING, "Cluster": 12}, indent=1),
        'MyType = "Scheduler"\nMachine = "ap1"\nRequirements = true\n',
        "1.5 litres 3/7 10:00 12 of them",
    ],
)
def test_what_only_looks_like_an_ad_or_a_reason_is_none(text):
    assert ads_in(text) == []


def test_a_name_that_comes_again_begins_the_next_ad():
    text = "ClusterId = 1\nJobStatus = 1\nProcId = 0\nClusterId = 2\nJobStatus = 5\nProcId = 0\n"
    assert read(text, "JobStatus") == [("1.0", "1"), ("2.0", "5")]


def test_a_claimed_slot_is_no_job():
    (ad,) = ads_in('ClusterId = 1\nProcId = 0\nMachine = "ep1"\nMyType = "Machine"\nRequirements = true\n')
    assert is_slot(ad)


def test_a_nested_ad_neither_ends_nor_changes_the_outer_one():
    xml = """<c>
        <a n="ClusterId"><i>1</i></a>
        <a n="Stats"><c>
            <a n="ProcId"><i>9</i></a>
        </c></a>
        <a n="Sites"><l><s>a</s><un/><b v="t"/></l></a>
        <a n="JobStatus"><i>1</i></a><a n="ProcId"><i>0</i></a>
    </c>"""
    ad = {"ClusterId": 1, "Stats": {"ProcId": 9}, "Sites": ["a", None, True], "JobStatus": 1, "ProcId": 0}
    assert read(xml, "Sites") == read(json.dumps([ad], indent=1), "Sites") == [("1.0", '{ "a",undefined,true }')]


_WORDS = st.lists(st.text('abc/<>&{}":=,', min_size=1, max_size=8), min_size=1, max_size=6).map(" ".join)


@SEEDED
@given(st.lists(st.tuples(st.integers(1, 10**9), _WORDS), min_size=1, max_size=4))
def test_the_three_forms_give_the_same_ads(jobs):
    wanted = 'Memory >= 5 && Arch == "X86_64"'
    long, xml, records = "", "", []
    for cluster, reason in jobs:
        long += f"ClusterId = {cluster}\nProcId = 0\nHoldReason = {json.dumps(reason)}\nRequirements = {wanted}\n\n"
        xml += f'<c>\n<a n="ClusterId"><i>{cluster}</i></a>\n<a n="ProcId"><i>0</i></a>\n'
        xml += f'<a n="HoldReason"><s>{escape(reason)}</s></a>\n<a n="Requirements"><e>{escape(wanted)}</e></a>\n</c>\n'
        records.append({"ClusterId": cluster, "ProcId": 0, "HoldReason": reason, "Requirements": f"/Expr({wanted})/"})
    for text in (long, long + "\n" * 300_000, xml, json.dumps(records), json.dumps(records, indent=2)):
        assert read(text, "HoldReason", "Requirements") == [
            (f"{cluster}.0", reason, wanted) for cluster, reason in jobs
        ]


_PIECES = [
    *(HEADING + ROW).split(" "),
    *(
        "\n",
        "\n",
        '"ClusterId": ',
        '"HoldReason": "',
        '"',
        "[",
        "{",
        "}",
        "\\ud800",
        "1e999",
        "9" * 30,
        "_",
        "7.0-2",
        "6/2",
    ),
    *(
        '<a n="JobStatus">',
        "<i>5</i>",
        "</a>",
        "<c>",
        "<l>",
        "\nJobStatus = ",
        "\nID = 1.0",
        "\nID JobStatus\n",
        "job = ",
    ),
    *("$ condor_q -af:j HoldReason\n", "Hold reason:", "0+00:00:00", "H", "1 jobs; 1 idle, 0 running, 0 held"),
]


@SEEDED
@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=4), max_size=40).map(" ".join))
def test_any_text_gives_printable_values_on_lines_that_exist(text):
    for ad in ads_in(text):
        assert (job_of(ad) or "1.0").replace(".", "").isdecimal()
        assert all(
            1 <= line <= text.count("\n") + 1 and "\n" not in value and value.encode() is not None
            for value, line in ad.values()
        )
