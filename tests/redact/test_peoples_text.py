"""What people wrote goes because of where it stands, also if it is made of numbers and of HTCondor's own words."""

import re

import pytest

from pools import log, rows

KNOWN = "0 Match record (slot1@heron.quarkfield.edu <10.77.41.2:9618> for wkowalski, 2.0) deleted\n"
HELD = "(9.0) (99): Job 9.0 going into Hold state (code 13,2):"
NO_FILE = ": (errno 2) No such file or directory"


def line_after(share, line, **options):
    return share({"SchedLog": log(f"{KNOWN}1 {line}")}, **options).files["SchedLog"].splitlines()[1][18:]


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("About to exec /usr/bin/python3 -p 4471 open door", "About to exec /usr/bin/python3 REDACTED"),
        ("Using wrapper /bin/sh to exec /bin/sleep 4471", "Using wrapper /bin/sh to exec /bin/sleep REDACTED"),
        ("Env = A=1 KEY=open", "Env = REDACTED"),
        ("Create_Process(/bin/sh,-p 4471, ...) failed: (errno=2", "Create_Process(/bin/sh,REDACTED, ...) failed: (errno=2"),
        ("Create_Process(/bin/sh,, ...) failed: (errno=2", "Create_Process(/bin/sh,, ...) failed: (errno=2"),
        ("Attempting to run: /usr/bin/docker create -e A=4471", "Attempting to run: /usr/bin/docker REDACTED"),
        ("PRE Script: check.sh 4471", "PRE Script: file1.sh REDACTED"),
        ('[ Args = "open \\"4471\\""; Environment = "A=1" ]', '[ Args = "REDACTED"; Environment = "REDACTED" ]'),
        ("with password 4471, sub=4471 and PASSWORD=open", "with password REDACTED, sub=REDACTED and PASSWORD=REDACTED"),
        (
            f"{HELD} Failed to execute '/big/open door.sh' with arguments -p 4471: (errno=2: 'No such file or directory')",
            f"{HELD} Failed to execute '/dir1/file1 file2.sh' with arguments REDACTED: (errno=2: 'No such file or directory')",
        ),
        (
            f"{HELD} reading from file /var/lib/condor/execute/dir_12/secret case 4471.txt{NO_FILE}",
            f"{HELD} reading from file /var/lib/condor/execute/dir_12/file1 file2 file3.txt{NO_FILE}",
        ),
        ("error 403 (s3://private/2024/case.csv?part=77)", "error 403 (s3://host2/dir1/file1.csv?REDACTED)"),
        ("/big/data is /big/data, not /big/test", "/dir1/file1 is /dir1/file1, not /dir1/file2"),
        ("Cannot pull image big/model:4471 manifest unknown", "Cannot pull image dir1/file1:file2 manifest unknown"),
        ("AuthMethod=SSL, AuthId=https://heron/,4471, CondorId=root", "AuthMethod=SSL, AuthId=https://host1/,user1, CondorId=root"),
        ("Shadow pid 7 switching to job NNN.N.", "Shadow pid 7 switching to job NNN.N."),
        ("Match record (<10.77.41.2:1>#zebra#yak for root, 1.0) deleted", "Match record (<192.0.2.1:1>#word_jtcdsp#word_qpfgmg for root, 1.0) deleted"),
        ("/lib64/libc.so.6(gsignal+0x10f)[0x7f3a] in (zebra+0x1f)", "/lib64/libc.so.6(gsignal+0x10f)[0x7f3a] in (word_jtcdsp+0x1f)"),
        ("Submitting HTCondor Node big job(s)...", "Submitting HTCondor Node node1 job(s)..."),
    ],
)  # fmt: skip
def test_a_line_keeps_only_what_a_diagnosis_needs(share, line, wanted):
    assert line_after(share, line) == wanted


@pytest.mark.parametrize(
    ("line", "private"),
    [
        (f"{HELD} wait for case 4471 (by user root)", "wait case 4471"),
        (f"{HELD} Margaret was born on 1961-04-02", "margaret 1961"),
        (f"{HELD} patient 4471 exceeded memory limit of 2 MB, call 6085550142", "patient 4471 608555"),
        ("Rejected 9.0 root <10.0.0.1:9618>: concurrency limit big.test reached", "big test"),
        ('ProjectName = "open" && Cohort == "black box" && Mrn == "4471"', "open black box 4471"),
        ("see case-4471, case_4471, v447100, test-host, 078-05-1120 and 108234982349823498234", "4471 test 078 1082"),
        ('[ DrainReason = "case 4471"; PeriodicHoldReason = strcat("for 4472", Owner) ]', "case 447"),
        ('Changing job attribute Args from "4471" to "open"', "4471 open"),
        ('EC2AccessKeyId = "4471"', "4471"),
        ("by 田中 and Łukasz, or %73%65%63", "田中 ukasz %73"),
    ],
)
def test_it_is_gone(share, line, private):
    after = line_after(share, line).lower()
    assert [word for word in private.split() if word in after] == []


def test_keep_paths_keeps_only_paths(share):
    line = "About /data/wkowalski_old/scan 7.bam, https://heron/tokamak/in?page=2 and /home/ohahn/fit; Env = A=1"
    assert line_after(share, line, keep_paths=True).replace("user2", "user1") == (
        "About /data/user1_old/scan 7.bam, https://host1/tokamak/in?REDACTED and /home/user1/fit; Env = REDACTED"
    )


def test_an_ad_loses_the_owners_attributes_unless_an_expression_uses_them(share):
    ad = "ClusterId = 7\nProcId = 0\nJobStatus = 1\nBirthday = 19610402\nShard = 77\nRequirements = Shard > 1\n"
    text = share({"ads": ad}).text
    assert "19610402" not in text
    assert re.search(r"(Word_\w+) = 77\nRequirements = \1 > 1", text)


@pytest.mark.parametrize(
    ("asked", "reason"), [("HasMatlabb", "requirement_misspelt"), ("HasOctave", "requirement_unmet")]
)
def test_a_misspelling_stays_one_and_no_other_name_becomes_one(share, asked, reason):
    pytest.importorskip("classad2")
    job = f"ClusterId = 7\nProcId = 0\nJobStatus = 1\nRequirements = TARGET.{asked}\n\n"
    slot = 'Name = "slot1@osprey"\nMachine = "osprey"\nState = "Unclaimed"\nRequirements = true\nHasMatlab = true\n'
    shared = share({"ads": job + slot})
    assert rows(shared.logs.jobs, "reason") == [(reason,)]
    assert not shared.holds("matlab", "octave")


def test_a_job_event_loses_its_owners_notes_and_attributes(share):
    events = "000 (006.000.000) 2026-03-07 10:00:00 Job submitted from host: <10.0.0.1:9618>\n    case 4471\n...\n"
    events += (
        "001 (006.000.000) 2026-03-07 10:00:02 Job executing on host: <10.0.0.2:9618>\n\tMrn = 4471\n\tCpus = 2\n...\n"
    )
    assert share({"job.log": events}).holds("4471", "Cpus = 2") == ["Cpus = 2"]


def test_the_key_holds_no_arguments(share):
    bundle = share({"SchedLog": log(f"{KNOWN}1 About to exec /bin/sh hunter2")}).redaction.bundle
    assert "hunter2" not in str(bundle.key.old_names(bundle.replaced))
