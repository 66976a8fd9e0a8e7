"""Scenarios for record.py with hosts that are set up wrongly, chosen without a look at condorlog's rules."""

import time

from at_sites import Case, ep1_cannot_join, note, one_job_for_ep1, says, script, times
from capture import finding, on_machine, scenario, until, verdict
from pool import DOMAIN, PARTITIONABLE, Host
from sites import OWN_TMP, Late, Site

HOLDS_PORT = """perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(LocalPort => 9618, Listen => 1, ReuseAddr => 1);
close $c while $c = $s->accept' >/dev/null 2>&1 &"""


def in_pool(pool: Site, machine: str) -> bool:
    return machine in pool.run("cm", "condor_status -af Machine")


@scenario(Host("ep1", PARTITIONABLE))
def spool_full(pool: Site) -> Case:
    """The submit host's SPOOL fills up, so the schedd dies at the next submission and is started again."""
    pool.run("ap1", "condor_off -daemon schedd")
    pool.wait(lambda: not pool.run("ap1", "pgrep -x condor_schedd"))
    pool.run("ap1", "cd /var/lib/condor; mount -t tmpfs -o size=2m spool spool; chown condor: spool; chmod 755 spool")
    pool.run("ap1", "condor_on -daemon schedd")
    pool.wait(lambda: "chedd" in pool.run("ap1", "condor_q -all"))
    fine = pool.submit(count=2)
    until(pool, fine)
    time.sleep(5)
    pool.run("ap1", "cat /dev/zero >/var/lib/condor/spool/history.old")
    said = pool.run("ap1", "condor_submit -terse - 2>&1", "alice", "executable = /bin/true\nqueue 200\n")
    assert "2.0 - " not in said, said
    time.sleep(35)
    full = r"(?-i:\bSPOOL\b).{0,60}(is full|no (more )?(space|room))|(free|make) .{0,30}(space|room).{0,60}\bspool"
    return Case(verdict(fine, "ok") + finding("daemon_crashed"), says(None, full))


@scenario(Host("ep1", PARTITIONABLE + "TCP_FORWARDING_HOST = 127.0.1.1\n"), Host("ep2", PARTITIONABLE))
def loopback_address(pool: Site) -> Case:
    """A machine advertises the address 127.0.1.1, so the schedd's claims go to the submit host itself."""
    bad, fine = one_job_for_ep1(pool, 30)
    reason = r"loopback|NETWORK_INTERFACE|/etc/hosts"
    return Case(
        verdict(bad, "startd_unreachable") + verdict(fine, "ok") + finding("startd_unreachable", "ep1"),
        says(bad, reason) + says(None, reason),
    )


@scenario(
    Host("ep1", PARTITIONABLE + "UID_DOMAIN = $(FULL_HOSTNAME)\n"),
    Host("ep2", PARTITIONABLE),
    config=f"FILESYSTEM_DOMAIN = {DOMAIN}\n",
)
def uid_domain_differs(pool: Site) -> Case:
    """One machine has its own UID_DOMAIN, so jobs run there as nobody and cannot write to their owner's folder."""
    for host in ("ap1", "ep1", "ep2"):
        pool.run(host, "mkdir -m 755 alice", "alice")
    shared = (
        "should_transfer_files = no\nwhen_to_transfer_output =\ninitialdir = /home/alice\noutput = out.$(Cluster)\n"
    )
    bad, fine = pool.submit(shared + on_machine("ep1"), count=2), pool.submit(shared + on_machine("ep2"), count=2)
    until(pool, bad, "012", seconds=60)
    until(pool, fine)
    time.sleep(5)
    return Case(
        verdict(bad, "job_held") + verdict(fine, "ok"),
        says(bad, "UID_DOMAIN") + says(None, "UID_DOMAIN"),
        also=finding("job_held|starter_failed", "ep1"),
    )


@scenario(Host("ep1", PARTITIONABLE))
def user_log_gone(pool: Site) -> Case:
    """The folder of a job's event log is deleted while the job waits. The job runs, and its events are lost."""
    pool.run("ap1", "mkdir logs", "alice")
    bad = pool.submit("log = /home/logs/job.log\nhold = true")
    pool.run("ap1", f"rm -r logs; condor_release {bad[0]}", "alice")
    fine = pool.submit(count=2, user="bob")
    until(pool, bad + fine)
    time.sleep(5)
    step = r"(create|make|restore|exists?)\b.{0,60}(folder|directory)|(folder|directory).{0,60}(exists?|missing|gone)"
    return Case(
        verdict(bad + fine, "ok"),
        says(bad, step) + says(bad, "/home/logs") + says(None, step),
        also=note("daemon_fault"),
    )


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE))
def execute_noexec(pool: Site) -> Case:
    """One machine's EXECUTE is mounted noexec, so no transferred program runs there. The same ones run elsewhere."""
    pool.run("ep1", "cd /var/lib/condor; mount --bind execute execute; mount -o remount,bind,noexec execute")
    program = script(pool, "analyse.sh", "#!/bin/sh\nsleep 2\n")
    bad = pool.submit(program + on_machine("ep1"), count=2) + pool.submit(on_machine("ep1"), user="bob")
    fine = pool.submit(program + on_machine("ep2"), count=2) + pool.submit(on_machine("ep2"), user="bob")
    until(pool, fine)
    time.sleep(20)
    assert not times(pool, bad, "005")
    return Case(
        verdict(bad, "job_held|starter_failed") + verdict(fine, "ok"),
        says(bad, r"\bnoexec") + says(None, r"\bnoexec"),
        also=finding("job_held|starter_failed", "ep1"),
        never_launched=bad,
    )


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE))
def start_mistyped(pool: Site) -> Case:
    """A machine is reconfigured with an unbalanced bracket in START, so its startd dies, and again at every start."""
    pool.reconfigure("ep1", 'START = (TARGET.Owner != "mallory" && (TARGET.RequestCpus < 8)')
    time.sleep(5)
    bad, fine = one_job_for_ep1(pool, 35)
    step = r"(correct|fix|repair|mend)\b.{0,60}(?-i:\bSTART\b)|condor_config_val.{0,20}(?-i:\bSTART\b)"
    return Case(
        verdict(bad, "no_match|startd_unreachable|daemon_crashed")
        + verdict(fine, "ok")
        + finding("daemon_crashed", "ep1"),
        says(None, step) + says(bad, r"\bep1\b"),
    )


@scenario(Host("ep1", PARTITIONABLE + "SHARED_PORT_PORT = 9618\n"), Host("ep2", PARTITIONABLE))
def port_taken(pool: Site) -> Case:
    """Another program takes port 9618 on one machine while HTCondor is down, so the machine comes back with no address."""
    pool.run("ep1", "condor_off -startd")
    pool.wait(lambda: not in_pool(pool, "ep1"))
    pool.run("ep1", "condor_off -master")
    pool.wait(lambda: not pool.run("ep1", "pgrep condor_"))
    pool.run("ep1", HOLDS_PORT)
    time.sleep(2)
    pool.run("ep1", "condor_master -f >/dev/null 2>&1 &")
    bad, fine = one_job_for_ep1(pool, 40)
    reason = (
        r"(another|other|second) (program|process).{0,80}\bport|\bport\b.{0,60}(is taken|(another|other) pro)|\bss -"
    )
    return Case(
        verdict(bad, "no_match") + verdict(fine, "ok") + finding("daemon_crashed|daemon_fault", "ep1"),
        says(None, reason) + says(bad, r"\bep1\b"),
    )


@scenario(
    Host("cm", f"ALLOW_ADVERTISE_STARTD = */*.{DOMAIN}\nALLOW_DAEMON = */*.{DOMAIN}\n"),
    Late("ep1", PARTITIONABLE),
    Host("ep2", PARTITIONABLE),
)
def reverse_dns_missing(pool: Site) -> Case:
    """The collector allows machines by their domain, and a new machine's address has no name in its DNS."""
    hosts = pool.folder / "cm/hosts"
    hosts.write_text("".join(line for line in hosts.read_text().splitlines(keepends=True) if "ep1" not in line))
    return ep1_cannot_join(pool, r"reverse (DNS|look)|\bPTR\b|(has|have|with) no (host ?)?name|not resolve to a name")


@scenario(Host("ep1", PARTITIONABLE))
def shadow_log_unwritable(pool: Site) -> Case:
    """A log rotation leaves ShadowLog owned by root, so every shadow exits at once and no job starts."""
    fine = pool.submit(count=2, user="bob")
    until(pool, fine)
    time.sleep(5)
    pool.run("ap1", "cd /var/log/condor; mv ShadowLog ShadowLog.old; install -m 644 /dev/null ShadowLog")
    bad = pool.submit(count=2)
    time.sleep(40)
    assert not times(pool, bad, "001")
    reason = r"(not|n't|unable to) (write|open).{0,40}(its|own|Shadow) ?log|ShadowLog.{0,60}(writ|owne|permission)"
    return Case(
        verdict(bad, "shadow_failed") + verdict(fine, "ok") + finding("shadow_failed"),
        says(bad, reason) + says(None, reason),
    )


@scenario(Late("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE), config=OWN_TMP)
def password_file_readable(pool: Site) -> Case:
    """A machine's pool password was copied with mode 644, so its daemons refuse to read it and cannot join."""
    (pool.folder / "ep1/lib/pool_password").chmod(0o644)
    return ep1_cannot_join(pool, r"chmod 600 \S*pool_password")
