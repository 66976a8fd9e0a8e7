import json
import random
import textwrap
from datetime import datetime

import pytest

from condorlog_parsers.job_events import JobEvent, parse_job_events

LOG = """\
000 (012.003.000) 2024-03-07 09:05:01 Job submitted from host: <192.0.2.1:9618>
...
001 (012.003.000) 2024-03-07 09:05:20 Job executing on host: <192.0.2.2:9618?sock=startd_1>
\tSlotName: slot1_3@ep1.example.org
\tCpus = 1
...
012 (012.003.000) 2024-03-07 09:06:00 Job was held.
\tThe job used more memory
than it asked for
\tCode 34 Subcode 0
...
"""
USAGE = "\t(0) CPU times\n\t\tUsr 0 00:00:00, Sys 0 00:00:00  -  Run Remote Usage\n\t0  -  Run Bytes Sent By Job\n"
RESOURCES = "\tPartitionable Resources :    Usage  Request Allocated\n\t   Cpus : 0 1 1\n"


def only_event(code, text, stamp="03/07 09:05:01"):
    (event,) = parse_job_events(f"{code:03} (001.000.000) {stamp} {text}\n...\n")
    return event


@pytest.mark.parametrize("text", [LOG, LOG.replace("\n", "\r\n"), textwrap.indent(LOG, "    ")])
def test_entries(text):
    submitted, executing, held = parse_job_events(text)
    assert (submitted.code, submitted.address, submitted.line) == (0, "<192.0.2.1:9618>", 1)
    assert executing == JobEvent(
        code=1,
        kind="executing",
        job_id="12.3",
        stamp="2024-03-07 09:05:20",
        time=datetime(2024, 3, 7, 9, 5, 20),
        has_year=True,
        is_utc=False,
        headline="Job executing on host: <192.0.2.2:9618?sock=startd_1>",
        address="<192.0.2.2:9618?sock=startd_1>",
        slot="slot1_3@ep1.example.org",
        reason=None,
        hold_code=None,
        cpus=1,
        line=3,
    )
    assert (held.reason, held.hold_code, held.line) == ("The job used more memory than it asked for", 34, 7)


@pytest.mark.parametrize(
    ("stamp", "time", "has_year", "is_utc"),
    [
        ("02/29 09:05:01", datetime(1972, 2, 29, 9, 5, 1), False, False),
        ("03/07 09:05:01.250Z", datetime(1972, 3, 7, 9, 5, 1, 250_000), False, True),
        ("2024-03-07 09:05:01.250", datetime(2024, 3, 7, 9, 5, 1, 250_000), True, False),
        ("2024-03-07T09:05:01Z", datetime(2024, 3, 7, 9, 5, 1), True, True),
    ],
)
def test_stamps(stamp, time, has_year, is_utc):
    event = only_event(5, "Job terminated.", stamp)
    assert (event.stamp, event.time, event.has_year, event.is_utc) == (stamp, time, has_year, is_utc)


@pytest.mark.parametrize(
    ("code", "text", "reason", "slot"),
    [
        (4, f"Job was evicted.\n{USAGE}{RESOURCES}", None, None),
        (4, f"Job was evicted.\n{USAGE}\tLease expired\n{RESOURCES}", "Lease expired", None),
        (4, f"Job was evicted. Code 1 Subcode 0\n{USAGE}\tReason: Draining\n{RESOURCES}", "Draining", None),
        (7, "Shadow exception!\n\tNo starter\n\t0  -  Run Bytes Sent By Job", "No starter", None),
        (9, "Job was aborted by the user.\n\tvia condor_rm (by user eve)", "via condor_rm (by user eve)", None),
        (12, "Job was held.\n\tReason unspecified\n\tCode 0 Subcode 0", None, None),
        (13, "Job was released.\n\tBy policy", "By policy", None),
        (21, "Error from starter on slot1@ep1:\n\tNo such file\n\tCode 6 Subcode 2", "No such file", "slot1@ep1"),
        (22, "Job disconnected, attempting to reconnect\n Gone\n Trying to reconnect to vm1@a <b:1>", "Gone", "vm1@a"),
        (23, "Job reconnected to slot1 at ep1\n    startd address: <192.0.2.2:9618>", None, "slot1@ep1"),
        (24, "Job reconnection failed\n Too long\n Can not reconnect to vm1@a, rescheduling job", "Too long", "vm1@a"),
    ],
)
def test_reason_and_slot(code, text, reason, slot):
    event = only_event(code, text)
    assert (event.reason, event.slot) == (reason, slot)


def test_wrapped_address():
    assert only_event(1, "Job executing on host:\n<192.0.2.2:9618>").address == "<192.0.2.2:9618>"


def test_an_address_that_was_wrapped_in_the_middle():
    assert only_event(1, "Job executing on host: <192.0.2.2:9618?\nnoUDP>").address == "<192.0.2.2:9618?noUDP>"


def test_prose_after_an_unfinished_entry_is_not_its_reason():
    (event,) = parse_job_events("I get:\n\n012 (7.0.0) 03/07 09:05:01 Job was held.\n\tDisk full\n\nWhy?\n...\n")
    assert (event.reason, event.line) == ("Disk full", 3)


def test_double_spaced_entries():
    assert [event.hold_code for event in parse_job_events(LOG.replace("\n", "\n\n"))] == [None, None, 34]


def test_an_impossible_date_costs_only_its_entry():
    assert [event.code for event in parse_job_events(LOG.replace("03-07 09:05:20", "13-07 09:05:20"))] == [0, 12]


def test_a_submit_event_names_its_dag_node():
    assert only_event(0, "Job submitted from host: <192.0.2.1:9618>\n    DAG Node: align").dag_node == "align"


@pytest.mark.parametrize(
    ("line", "status", "signal"),
    [("(1) Normal termination (return value 3)", 3, None), ("(0) Abnormal termination (signal 11)", None, 11)],
)
def test_how_a_job_ended(line, status, signal):
    event = only_event(5, f"Job terminated.\n\t{line}\n{RESOURCES}\t   Disk (KB) :  45 2048\n\t   Memory (MB) : 9 4 8")
    assert (event.status, event.signal, event.usage) == (status, signal, {"memory_used": 9, "memory_asked": 4})


@pytest.mark.parametrize(
    ("reason", "slot"),
    [
        ("Error from slot1_2@ep1.example.org: Failed to execute", "slot1_2@ep1.example.org"),
        ("Error from starter on vm2 at ep1: Failed to execute", "vm2@ep1"),
        (
            "Transfer input files failure at execution point slot1@ep1.example.org. Details: none",
            "slot1@ep1.example.org",
        ),
        ("Transfer input files failure at execution point slot1@ep1using protocol osdf.", "slot1@ep1"),
        ("Error from the file server", None),
    ],
)
def test_a_reason_names_the_slot(reason, slot):
    assert only_event(12, f"Job was held.\n\t{reason}").slot == slot


@pytest.mark.parametrize(
    ("header", "job"),
    [("012 (xxxx.000.000)", ""), ("012 (<job id>)", ""), ("(7.000.000)", "7.0"), ("12 (7.1)", "7.1")],
)
def test_masked_and_cut_headers(header, job):
    (event,) = parse_job_events(f"{header} 3/7 09:05:01 Job was held.\n\tDisk full")
    assert (event.code, event.job_id, event.reason) == (12, job, "Disk full")


def test_entries_that_were_run_together():
    flat = parse_job_events(
        " ".join(f"{LOG}004 (12.3.0) 2024-03-07 09:07:00 Job was evicted.\n{USAGE}\tGone\n...".split())
    )
    assert [(event.code, event.slot, event.reason, event.hold_code) for event in flat] == [
        (0, None, None, None),
        (1, "slot1_3@ep1.example.org", None, None),
        (12, None, "The job used more memory than it asked for", 34),
        (4, None, "Gone", None),
    ]


AD = {
    "EventTypeNumber": 12,
    "Cluster": 7,
    "Proc": 1,
    "EventTime": "2024-03-07T09:06:00.250",
    "HoldReason": "Disk\nfull",
}
XML = "<c>\n{}</c>\n".format(
    "".join(f'  <a n="{name}"><s>{" ".join(str(value).split())}</s></a>\n' for name, value in AD.items())
)


@pytest.mark.parametrize("entry", [json.dumps(AD) + "\n", json.dumps(AD, indent=2) + "\n", XML])
def test_xml_and_json(entry):
    first, second = parse_job_events(entry * 2)
    assert (first.kind, first.job_id, first.reason, first.time.microsecond) == (
        "going_on_hold",
        "7.1",
        "Disk full",
        250_000,
    )
    assert (first.line, second.line) == (1, entry.count("\n") + 1)


@pytest.mark.parametrize("seed", range(20))
def test_damage_to_one_entry_costs_no_other(seed):
    chance = random.Random(seed)
    entry = chance.choice([json.dumps(AD, indent=2) + "\n", XML, LOG[LOG.index("012 (") :]])
    for _ in range(50):
        start = chance.randrange(len(entry))
        junk = chance.choice(["", "{", "[" * 2000, '"', "9" * 5000, "<c>", "\n", "-", "\\ud800", "null"])
        damaged = entry[:start] + junk + entry[start + chance.randrange(9) :]
        events = list(parse_job_events(f"{entry}{damaged}\n{entry}"))
        assert (events[0].reason, events[-1].reason) == (next(parse_job_events(entry)).reason,) * 2


@pytest.mark.parametrize(
    ("columns", "cpus"), [("0.02  1  2 ", 2), ("  1  16", 16), ("0  3  3", 3), ("  4", 4), ("0.5", None)]
)
def test_the_slots_cores_are_the_last_column(columns, cpus):
    [entry] = parse_job_events(
        f"005 (001.000.000) 2024-03-07 09:05:20 Job terminated.\n\t   Cpus    :   {columns}\n...\n"
    )
    assert entry.cpus == cpus
