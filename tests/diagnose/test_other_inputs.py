"""condor_q's analysis, job event logs and ads."""

import pandas as pd
import pytest

from condorlog.diagnose.jobs import slot_ads
from pools import load, log, rows

COUNTS = """\
007.000:  Run analysis summary.  Of 4 machines,
      {} are rejected by your job's requirements
      0 reject your job because of their own requirements
      {} match but are serving users with a better priority in the pool
      {} match but reject the job for unknown reasons
      0 are available to run your job
"""
REJECTED = log("60 Rejected 7.0 alice@example.org $AP: no match found")
SUBMITTED = (
    "000 (007.000.000) 2026-03-07 10:00:00 Job submitted from host: <10.0.0.1:9618?alias=ap1.example.org>\n...\n"
)
JOB = """\
ClusterId = 7
ProcId = 0
JobStatus = 1
RequestMemory = 9000
Requirements = (TARGET.Arch == "X86_64") && (TARGET.Memory >= RequestMemory) && TARGET.HasLicence
"""
SLOTS = "\n".join(
    f'Name = "slot{n}@ep1"\nMachine = "ep1"\nArch = "X86_64"\nMemory = 4096\nHasLicence = {n == 1}\nRequirements = true\nState = "Unclaimed"\n'
    for n in (1, 2)
)


@pytest.mark.parametrize(
    ("text", "cause", "confidence"),
    [
        (COUNTS.format(4, 0, 0), "no_match", "certain"),
        (COUNTS.format(1, 3, 0), "insufficient_priority", "likely"),
        (COUNTS.format(1, 1, 2), "unknown", "possible"),
        (
            COUNTS.format(0, 0, 4) + "\tReason for last match failure: concurrency limit db reached\n",
            "concurrency_limit",
            "likely",
        ),
        ("007.000:  Request is held.\n\nHold reason: no such file\n", "job_held", "certain"),
    ],
)
def test_an_analysis_alone_gives_a_verdict(text, cause, confidence):
    assert rows(load({"mail": text}).jobs, "job_id", "cause", "confidence") == [("7.0", cause, confidence)]


def test_a_daemons_log_outranks_an_analysis():
    logs = load({"mail": COUNTS.format(4, 0, 0), "SchedLog": log("0 Request was NOT accepted for claim $MATCH 7.0")})
    assert rows(logs.jobs, "job_id", "cause") == [("7.0", "claim_refused")]


def test_a_removed_job_is_not_stuck():
    removed = "009 (007.000.000) 2026-03-07 10:02:00 Job was aborted.\n\tvia condor_rm (by user alice)\n...\n"
    logs = load({"NegotiatorLog": REJECTED, "job.log": SUBMITTED + removed})
    assert rows(logs.jobs, "state", "submitted_at") == [("removed", pd.Timestamp("2026-03-07 10:00"))]
    assert logs.findings.empty


def test_the_event_log_gives_the_hold_reason_and_the_wait():
    schedd = log("""
        0 DaemonCore: command socket at $AP
        90 Started shadow for job 7.0 on $MATCH, (shadow pid = 5)
        99 Shadow pid 5 for job 7.0 exited with status 107
        99 Putting job 7.0 on hold
    """)
    history = "001 (007.000.000) 2026-03-07 10:01:30 Job executing on host: <10.0.0.2:9618>\n...\n012 (007.000.000) 2026-03-07 10:01:39 Job was held.\n\tThe disk is full\n\tCode 12 Subcode 28\n...\n"
    logs = load({"SchedLog": schedd, "job.log": SUBMITTED + history})
    assert rows(logs.jobs, "state", "queue_wait") == [("held", pd.Timedelta(seconds=90))]
    assert logs.attempts["reason"].tolist() == ["output_disk_full"]


def test_ads_count_the_slots_that_each_clause_rules_out():
    pytest.importorskip("classad2")
    logs = load({"NegotiatorLog": REJECTED, "job": JOB, "slots": SLOTS})
    assert rows(logs.findings, "cause", "severity", "confidence") == [("no_match", "error", "certain")]
    assert "TARGET.Memory >= RequestMemory rules out 2 (job has RequestMemory = 9000" in logs.findings["detail"][0]
    assert "TARGET.HasLicence rules out 1" in logs.findings["detail"][0]


def test_without_the_evaluator_the_clauses_get_a_command_each_with_the_sites_own_first(monkeypatch):
    monkeypatch.setattr(slot_ads, "find_spec", lambda name: None)
    logs = load({"NegotiatorLog": REJECTED, "job": JOB, "slots": SLOTS})
    assert "pip install htcondor" in logs.warnings[0]
    assert [line.strip() for line in logs.findings["advice"][0].splitlines()[1:4]] == [
        "condor_status -total -constraint HasLicence",
        """condor_status -total -constraint 'Arch == "X86_64"'""",
        "condor_status -total -constraint 'Memory >= 9000'",
    ]


def test_a_job_is_not_blamed_when_the_one_machine_that_it_asks_for_refuses_it():
    job = 'ClusterId = 2\nProcId = 0\nJobStatus = 1\nOwner = "alice"\nRequirements = TARGET.Machine == "ep1"\n'
    starts = {"ep1": 'TARGET.Owner == "bob"', "ep2": "true", "ep3": "true"}
    slots = "\n".join(
        f'Name = "slot1@{name}"\nMachine = "{name}"\nRequirements = {start}\n' for name, start in starts.items()
    )
    (summary,) = load({"job": job, "slots": slots}).findings["summary"]
    assert summary.endswith('refused by the START of 1 slot, at TARGET.Owner == "bob"')
