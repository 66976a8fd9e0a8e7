"""Scenarios for record.py with limits, policies, accounts and disks, chosen without a look at condorlog's rules."""

import os
import time

from after_start import running
from at_sites import PROMPT_POLICY, SECOND_POOL, Case, ep1_cannot_join, note, one_job_for_ep1, says, script, times
from capture import LONG, attempt, finding, job_events, on_machine, scenario, until, verdict
from more_at_sites import SSL
from pool import DOMAIN, PARTITIONABLE, STATIC, Host
from sites import OWN_TMP, Late, Site

MEMORY_RULE = """SYSTEM_PERIODIC_HOLD_NAMES = Memory
SYSTEM_PERIODIC_HOLD_Memory = JobStatus == 2 && ResidentSetSize > 1024 * RequestMemory
SYSTEM_PERIODIC_HOLD_Memory_REASON = "Job used more memory than it requested"
SYSTEM_PERIODIC_HOLD_Memory_SUBCODE = 102
"""
PROMPT_USAGE = "STARTER_UPDATE_INTERVAL = 4\nSHADOW_QUEUE_UPDATE_INTERVAL = 4\nPID_SNAPSHOT_INTERVAL = 2\n"
TIME_LIMIT = "WANT_SUSPEND = false\nPREEMPT = TotalJobRunTime > 20\n"
DESKTOP = """OwnerActive = false
STARTD_ATTRS = OwnerActive
START = !OwnerActive
WANT_SUSPEND = true
SUSPEND = OwnerActive
CONTINUE = !OwnerActive
"""
KNOWN_DAEMONS_ONLY = f"""SEC_DEFAULT_AUTHENTICATION_METHODS = FS, PASSWORD, SSL
ALLOW_DAEMON = *@{DOMAIN}, condor@*, condor_pool@*
ALLOW_WRITE = $(ALLOW_DAEMON)
"""


def logged(pool: Site, code: str, words: str) -> bool:
    """Whether the job event log has an event of this kind with these words."""
    return any(kind == code and words in text for kind, _, text in job_events(pool, "ap1"))


@scenario(Host("ap1", "MAX_TRANSFER_OUTPUT_MB = 4\n"), Host("ep1", PARTITIONABLE + "NUM_CPUS = 6\n"))
def output_refused(pool: Site) -> Case:
    """Output cannot come back: one job's is too large, one's goes to another user's folder, one's to a full disk."""
    pool.run("ap1", "mkdir -m 755 group", "bob")
    pool.run("ap1", "mkdir project; mount -t tmpfs -o size=1m,mode=777 project project")
    writes = script(pool, "render.sh", "#!/bin/sh\nsleep 2\nhead -c $1 /dev/zero >frames.dat\n")
    too_large = pool.submit(writes + "arguments = 9M")
    forbidden = pool.submit(writes + 'arguments = 1K\ntransfer_output_remaps = "frames.dat = /home/group/frames.dat"')
    no_room = pool.submit(writes + "arguments = 3M\ninitialdir = /home/project")
    fine = pool.submit(count=2, user="bob")
    until(pool, too_large + forbidden + no_room, "012", seconds=60)
    until(pool, fine)
    time.sleep(8)
    return Case(
        verdict(too_large + forbidden + no_room, "job_held") + verdict(fine, "ok"),
        [
            *says(too_large, r"MAX_?TRANSFER_?OUTPUT_?MB|max total (download|upload)|output.{0,60}(too large|limit)"),
            *says(forbidden, r"Permission denied|(not|cannot) (be )?writ\w+.{0,60}/home/group|permissions?\b"),
            *says(no_room, r"No space left|(disk|file ?system).{0,30}full|out of (disk )?space"),
        ],
    )


@scenario(
    Host("ap1", PROMPT_POLICY + MEMORY_RULE),
    Host("ep1", PARTITIONABLE + TIME_LIMIT),
    Host("ep2", PARTITIONABLE),
    config=PROMPT_USAGE,
)
def memory_and_time_limits(pool: Site) -> Case:
    """A named system policy holds a job for its memory. A machine's PREEMPT evicts a long job after 20 s, each time."""
    grows = script(pool, "grow.sh", "#!/bin/sh\n{ head -c 200M /dev/zero; sleep 600; } | tail -c 200M\n")
    large, slow = pool.submit(grows + on_machine("ep2")), pool.submit(f"{LONG}\n{on_machine('ep1')}")
    fine = pool.submit(on_machine("ep1"), count=2, user="bob")
    until(pool, fine)
    until(pool, large, "012", seconds=60)
    pool.wait(lambda: times(pool, slow, "004") >= 3, 120)
    assert logged(pool, "012", "more memory")
    return Case(
        verdict(large, "job_held") + attempt(slow, "evicted") + verdict(slow, "evicted") + verdict(fine, "ok"),
        says(large, r"more memory|SYSTEM_PERIODIC_HOLD|request_?memory")
        + says(slow, r"(?-i:\bPREEMPT\b)|(machine|startd|ep1)('s)?( own)? policy|policy of (the machine|ep1)"),
    )


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE))
def execute_read_only(pool: Site) -> Case:
    """One machine's EXECUTE turns read-only, as after a disk error, once a job has run there."""
    before = pool.submit(on_machine("ep1"), user="bob")
    until(pool, before)
    time.sleep(3)
    pool.run("ep1", "cd /var/lib/condor; mount --bind execute execute; mount -o remount,bind,ro execute")
    bad, fine = one_job_for_ep1(pool, 25)
    reason = (
        r"read-only|(cannot|can't|could not|couldn't|failed to|unable to) (create|make|write).{0,80}(execute|scratch)"
    )
    return Case(
        verdict(bad, "starter_failed") + verdict(before + fine, "ok") + finding("starter_failed", "ep1"),
        says(bad, reason) + says(None, reason),
        never_launched=bad,
    )


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE))
def account_missing(pool: Site) -> Case:
    """A user has no account on one machine of the UID_DOMAIN. Another user's jobs run there, and hers run elsewhere."""
    pool.run("ep1", "grep -v ^alice: /etc/passwd >passwd; mount --bind passwd /etc/passwd")
    assert not pool.run("ep1", "id -u alice")
    bad = pool.submit(on_machine("ep1"))
    fine = pool.submit(on_machine("ep1"), count=2, user="bob") + pool.submit(on_machine("ep2"))
    until(pool, fine)
    time.sleep(25)
    reason = r"passwd|SOFT_UID_DOMAIN|\baccount\b|(no such|unknown) user|user.{0,40}(not exist|not found|unknown)"
    return Case(
        verdict(bad, "starter_failed|job_held") + verdict(fine, "ok"),
        says(bad, reason) + says(None, reason),
        also=finding("starter_failed", "ep1"),
        never_launched=bad,
    )


@scenario(
    Host("cm", SSL + KNOWN_DAEMONS_ONLY),
    Late("ap1"),
    Late(
        "ep1",
        PARTITIONABLE + SSL + "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\n"
        "AUTH_SSL_CLIENT_CERTFILE = /var/lib/condor/ep1.crt\nAUTH_SSL_CLIENT_KEYFILE = /var/lib/condor/ep1.key\n",
    ),
    Late("ep2", PARTITIONABLE),
    config=OWN_TMP,
)
def certificate_unmapped(pool: Site) -> Case:
    """A machine's new certificate is valid, but the collector's map file still has the subject of the old one."""
    pool.write("cm", "lib/mapfile", f'SSL "^/O=Old/CN=ep1" condor@{DOMAIN}\n', 0o644)
    new_key, signed = "openssl req -x509 -newkey rsa:2048 -nodes", "-CA ca.crt -CAkey ca.key"
    pool.run(
        "cm",
        f"cd /var/lib/condor; {new_key} -subj /CN=Example-CA -keyout ca.key -out ca.crt -days 900; "
        f"{new_key} -subj /CN=cm.{DOMAIN} -keyout host.key -out host.crt {signed}; "
        f"{new_key} -subj /O=Campus/CN=ep1.{DOMAIN} -keyout ep1.key -out ep1.crt {signed}",
    )
    pool.reconfigure("cm", "CERTIFICATE_MAPFILE = /var/lib/condor/mapfile")
    for file in ("ca.crt", "ep1.crt", "ep1.key"):
        pool.write("ep1", f"lib/{file}", (pool.folder / "cm/lib" / file).read_text(), 0o600 if "key" in file else 0o644)
    pool.join("ap1", "ep2")
    return ep1_cannot_join(pool, r"map.?file|\bunmapped|not mapped|\bmapping|\bmaps? (it|the|to)\b")


@scenario(Host("ep1", PARTITIONABLE + DESKTOP), Host("ep2", PARTITIONABLE))
def left_suspended(pool: Site) -> Case:
    """A desktop's SUSPEND stops a job when its owner returns. No policy ever resumes or evicts the job."""
    stopped = running(pool, f"arguments = 30\n{on_machine('ep1')}")
    pool.reconfigure("ep1", "OwnerActive = true")
    until(pool, stopped, "010", seconds=30)
    fine = pool.submit(on_machine("ep2"), count=2, user="bob")
    until(pool, fine)
    time.sleep(60)
    assert not times(pool, stopped, "011") + times(pool, stopped, "005")
    return Case(
        verdict(stopped, "ok|unknown|evicted") + verdict(fine, "ok"),
        says(stopped, "suspen[ds]"),
        also=note("evicted|daemon_fault", "ep1"),
    )


@scenario(Host("ap1", "MAX_JOBS_PER_OWNER = 3\n"), Host("ep1", PARTITIONABLE + "NUM_CPUS = 8\n"))
def owner_queue_full(pool: Site) -> Case:
    """A user has reached MAX_JOBS_PER_OWNER, so the schedd refuses each further submission. Another user's jobs run."""
    fine = pool.submit(count=2, user="bob")
    queued = running(pool, LONG, count=3)
    until(pool, fine)
    for _ in range(5):
        said = pool.run("ap1", "condor_submit - 2>&1", "alice", "executable = /bin/true\nqueue\n")
        assert "MAX_JOBS_PER_OWNER" in said, said
        time.sleep(6)
    return Case(
        verdict(queued + fine, "ok") + note("schedd_limit|daemon_fault|quota_exceeded"),
        says(None, r"MAX_JOBS_PER_OWNER|jobs per (owner|user)"),
    )


@scenario(
    Host("ap1", f"FLOCK_TO = cm2.{DOMAIN}\n"),
    Host("cm2", SECOND_POOL + f"FLOCK_FROM = ap1.{DOMAIN}\n"),
    Host("ep1", STATIC),
    Host("ep2", PARTITIONABLE + SECOND_POOL),
)
def flock_firewalled(pool: Site) -> Case:
    """The home pool is full, and the schedd flocks to a second pool, whose negotiator a firewall keeps out."""
    pool.firewall("ap1", against="cm2")
    at_home = running(pool, f"{LONG}\n{on_machine('ep1')}", count=2)
    waiting = pool.submit(count=3)
    time.sleep(70)
    assert not times(pool, waiting, "001")
    reason = (
        r"firewall|connection refused|(negotiator|cm2|central manager).{0,80}(not|n't|failed to) (reach|connect|talk)"
    )
    return Case(
        verdict(at_home, "ok") + verdict(waiting, "schedd_unreachable|no_match") + finding("schedd_unreachable"),
        says(waiting, reason) + says(None, reason),
    )


@scenario(Late("ap2"), Host("ep1", PARTITIONABLE))
def job_queue_corrupt(pool: Site) -> Case:
    """A record inside one submit host's job_queue.log is damaged, so its schedd exits at every start."""
    records = [
        "107 1 CreationTimestamp 1700000000",
        "105",
        "101 0.0 Job Machine",
        "\0" * 40,
        "103 0.0 NextClusterNum 7",
    ]
    pool.write("ap2", "lib/spool/job_queue.log", "\n".join([*records, "106", "105", "106", ""]), 0o600)
    (pool.folder / "ap2/lib/spool/spool_version").write_text(
        "minimum compatible spool version 1\ncurrent spool version 1\n"
    )
    owner = (pool.folder / "ap2/lib/spool").stat()
    for file in (pool.folder / "ap2/lib/spool").iterdir():
        os.chown(file, owner.st_uid, owner.st_gid)
    pool.start("ap2")
    fine = pool.submit(count=2, user="bob")
    until(pool, fine)
    time.sleep(40)
    assert "ap2" not in pool.run("cm", "condor_status -schedd -af Name")
    return Case(
        verdict(fine, "ok") + finding("daemon_crashed"),
        says(None, r"job_queue\.log|corrupt|(queue|log).{0,40}damaged") + says(None, r"\bap2\b"),
    )


@scenario(Host("ep1", PARTITIONABLE + "CLAIM_WORKLIFE = 0\n"), Host("ep2", STATIC + "CLAIM_WORKLIFE = 0\n"))
def spooled_and_paused(pool: Site) -> Case:
    """No fault: claims serve one job each, jobs are spooled or submitted on hold, and a user pauses one for a while."""
    paused = running(pool, "arguments = 20")
    pool.run("ap1", f"condor_suspend {paused[0]}", "alice")
    until(pool, paused, "010", seconds=20)
    description = "executable = /bin/sleep\narguments = 2\nshould_transfer_files = yes\nrequest_memory = 128\nqueue 2\n"
    cluster = pool.run("ap1", "condor_submit -spool -terse -", "bob", description).split(".")[0]
    spooled = [f"{int(cluster)}.{proc}" for proc in range(2)]
    staged = pool.submit("hold = true", count=6)
    time.sleep(8)
    pool.run("ap1", f"condor_continue {paused[0]}; condor_release {' '.join(staged)}", "alice")
    until(pool, paused + spooled + staged, seconds=90)
    pool.run("ap1", f"condor_transfer_data {cluster}", "bob")
    time.sleep(12)
    return Case(verdict(paused + spooled + staged, "ok"), says(spooled, r"\bep[12]\b"), quiet=True)
