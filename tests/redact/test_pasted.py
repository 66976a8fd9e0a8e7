from pools import log, rows

ANALYSIS = """\
wkowalski@heron:~/thesis$ condor_q -better-analyze 12.0

-- Schedd: heron.quarkfield.edu : <10.77.41.1:9618?...
The Requirements expression for job 12.000 is

    (TARGET.Arch == "X86_64") && (TARGET.Memory >= 100) && (TARGET.Machine == "o
sprey.quarkfield.edu")

Professor Moriarty told me to ask for that one.

12.000:  Run analysis summary ignoring user priority.  Of 4 machines,
      4 are rejected by your job's requirements
      0 reject your job because of their own requirements
      0 are able to run your job
"""
EVENTS = """\
000 (013.000.000) 2026-03-07 10:00:00 Job submitted from host: <10.77.41.1:9618?alias=heron.quarkfield.edu>
...
012 (013.000.000) 2026-03-07 10:00:09 Job was held.
\tError from slot1@plover: cannot open /home/wkowalski/in
\tCode 13 Subcode 2

Moriarty has seen this too.
"""
ADS = """\
ClusterId = 14
ProcId = 0
JobStatus = 5
Owner = "tnakamura"
AcctGroup = "optics"
HoldReason = "via condor_hold (by user tnakamura)"
Requirements = true
"""
EXCERPT = log("0 Match record (slot1@heron.quarkfield.edu <10.77.41.2:9618> for wkowalski, 2.0) deleted")
MAIL = (
    f"From: Irene Adler\n\nHi all,\n\n{ANALYSIS}\nThe SchedLog of Baker Street:\n\n{EXCERPT}\n{EVENTS}\n{ADS}\nIrene\n"
)
PRIVATE = "wkowalski tnakamura heron sprey plover quarkfield 10.77 optics thesis Moriarty Irene Baker"


def test_a_mail_keeps_its_verdicts_and_loses_its_prose(share):
    shared = share({"mail from Irene.txt": MAIL})
    assert not shared.holds(*PRIVATE.split())
    assert not shared.redaction.differences
    assert {("12.0", "no_match"), ("13.0", "job_held"), ("14.0", "job_held")} <= set(
        rows(shared.logs.jobs, "job_id", "cause")
    )


def test_one_job_of_a_mail(share):
    for job, cause in (("12.0", "no_match"), ("13.0", "job_held"), ("14.0", "job_held")):
        shared = share({"mail.txt": MAIL}, job=job)
        assert rows(shared.logs.jobs, "job_id", "cause") == [(job, cause)]
        assert not shared.holds(*PRIVATE.split())


def test_a_job_event_log_by_itself(share):
    shared = share({"thesis.log": EVENTS})
    assert rows(shared.logs.jobs, "state", "cause") == [("held", "job_held")]
    assert not shared.holds(*PRIVATE.split())


def test_an_excerpt_keeps_its_dags_name_under_a_new_one(share):
    shared = share({"post.txt": f"In thesis.dag.dagman.out:\n\n{log('0 Submitting Condor Node x job(s)...')}"})
    assert "==> file1.dag.dagman.out <==" in shared.text
