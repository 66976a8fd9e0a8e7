"""Scenarios for record.py in which something happens to a running job or daemon."""

import time

from capture import LONG, Expectation, attempt, finding, job_events, on_machine, runs, scenario, until, verdict
from pool import DOMAIN, PARTITIONABLE, STATIC, Host, Pool

NO_CORES = "CREATE_CORE_FILES = false\n"
BRIEF = "arguments = 20\n"  # long enough to disturb, short enough to finish on a second run


def send_signal(pool: Pool, host: str, program: str, name: str) -> None:
    """Signals the oldest process of a program, by its ID in that host's own PID namespace."""
    pid = int(pool.run(host, f"pgrep -o -x {program[:15]}"))
    pool.run(host, f"kill -{name} {pid}")


def running(pool: Pool, description: str, count: int = 1, user: str = "alice") -> list[str]:
    """Submits jobs and waits until they are well under way."""
    jobs = pool.submit(description, count, user=user)
    until(pool, jobs, "001")
    time.sleep(4)
    return jobs


@scenario(
    Host("ap1", timezone="PST8"),
    Host("ep1", PARTITIONABLE, "CET-1"),
    Host("ep2", STATIC, "NPT-5:45"),
    Host("ep3", STATIC, "AEST-10"),
)
def mixed_kill_firewall_zones(pool: Pool) -> list[Expectation]:
    """A startd gets SIGKILL under two jobs, another machine is behind a firewall, and time zones all differ."""
    pool.firewall("ep2", against="ap1")
    blocked, fine = pool.submit(on_machine("ep2"), user="bob"), pool.submit(on_machine("ep3"), count=3, user="bob")
    lost = running(pool, BRIEF + "job_lease_duration = 40\n" + on_machine("ep1"), count=2)
    send_signal(pool, "ep1", "condor_startd", "KILL")
    until(pool, lost + fine, seconds=200)
    return [
        *attempt(lost, "connection_lost"),
        *verdict(lost + fine, "ok"),
        *verdict(blocked, "startd_unreachable"),
        *finding("daemon_crashed", "ep1"),
        *finding("startd_unreachable", "ep2"),
    ]


@scenario(Host("ep1", PARTITIONABLE), config=NO_CORES)
def shadow_killed(pool: Pool) -> list[Expectation]:
    """The shadow of one of two running jobs gets SIGKILL. Both jobs finish in the end."""
    hit, spared = running(pool, "arguments = 30"), pool.submit(BRIEF, user="bob")
    until(pool, spared, "001")
    send_signal(pool, "ap1", "condor_shadow", "KILL")
    until(pool, hit + spared)
    retry = attempt(hit, "activation_refused|shadow_exception")  # the next shadow finds the slot still busy
    return attempt(hit, "shadow_exception") + retry + verdict(hit + spared, "ok")


@scenario(Host("ep1", STATIC))
def starter_killed(pool: Pool) -> list[Expectation]:
    """The starter of a running job gets SIGKILL. The job runs again and finishes."""
    job = running(pool, BRIEF)
    send_signal(pool, "ep1", "condor_starter", "KILL")
    until(pool, job)
    return attempt(job, "starter_failed") + verdict(job, "ok")


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", STATIC))
def removed_and_exit_codes(pool: Pool) -> list[Expectation]:
    """No fault: a running job and an idle one that fits nowhere are removed, and two jobs exit with an error."""
    idle = pool.submit("request_memory = 20000", user="bob")
    failing = pool.submit("executable = /bin/false", count=2)
    started = running(pool, LONG)
    until(pool, failing)
    time.sleep(5)
    pool.run("ap1", f"condor_rm {started[0]}", "alice")
    pool.run("ap1", f"condor_rm {idle[0]}", "bob")
    until(pool, started + idle, "009")
    time.sleep(15)
    return verdict(started + failing, "ok") + verdict(idle, "no_match")


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", STATIC))
def planned_restarts(pool: Pool) -> list[Expectation]:
    """No fault: every host is reconfigured under running jobs, then idle daemons are restarted or turned off and on."""
    before = running(pool, "arguments = 10", count=3)
    for host in pool.hosts:
        pool.run(host, "condor_reconfig")
    until(pool, before)
    time.sleep(12)
    pool.run("ep1", "condor_restart")
    pool.run("ep2", "condor_off -daemon startd")
    pool.run("ap1", "condor_restart -daemon schedd")
    time.sleep(15)
    pool.run("ap1", "condor_off -daemon schedd")
    time.sleep(5)
    pool.run("ep2", "condor_on -daemon startd")
    pool.run("ap1", "condor_on -daemon schedd")
    time.sleep(20)
    after = pool.submit(on_machine("ep1"), count=2) + pool.submit(on_machine("ep2"), count=2, user="bob")
    until(pool, after)
    return verdict(before + after, "ok")


@scenario(Host("ep1", PARTITIONABLE))
def held_by_user(pool: Pool) -> list[Expectation]:
    """Two running jobs are held with condor_hold. One is released and finishes."""
    kept, released = pool.submit(LONG), running(pool, BRIEF)
    until(pool, kept, "001")
    pool.run("ap1", f"condor_hold {kept[0]} {released[0]}", "alice")
    until(pool, kept + released, "012")
    time.sleep(8)
    pool.run("ap1", f"condor_release {released[0]}", "alice")
    until(pool, released)
    return verdict(kept, "job_held") + attempt(released, "job_held") + verdict(released, "ok")


@scenario(Host("ep1", STATIC))
def vacated(pool: Pool) -> list[Expectation]:
    """condor_vacate evicts two jobs, which run again and finish."""
    jobs = running(pool, BRIEF, count=2)
    pool.run("cm", f"condor_vacate ep1.{DOMAIN}")
    until(pool, jobs, "004")
    until(pool, jobs)
    return attempt(jobs, "evicted") + verdict(jobs, "ok")


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE + "START = TARGET.NumJobStarts >= 1\n"))
def drained(pool: Pool) -> list[Expectation]:
    """condor_drain evicts two jobs, which finish on another machine."""
    jobs = running(pool, BRIEF, count=2)
    pool.run("cm", f"condor_drain -graceful ep1.{DOMAIN}")
    until(pool, jobs, "004")
    until(pool, jobs)
    return attempt(jobs, "evicted") + verdict(jobs, "ok")


@scenario(Host("ep1", STATIC + 'NUM_SLOTS_TYPE_1 = 1\nRANK = TARGET.Owner =?= "bob"\n'))
def rank_preemption(pool: Pool) -> list[Expectation]:
    """The only slot prefers another user, whose job evicts the running one. Both finish."""
    first = running(pool, "arguments = 30")
    preferred = pool.submit("arguments = 5", user="bob")
    until(pool, first, "004")
    until(pool, first + preferred)
    return attempt(first, "evicted") + verdict(first + preferred, "ok")


@scenario(Host("ep1", PARTITIONABLE))
def submit_host_lost(pool: Pool) -> list[Expectation]:
    """The submit host loses power for good under a running job, and the lease runs out at the startd."""
    job = running(pool, LONG + "\njob_lease_duration = 30")
    time.sleep(12)
    pool.power_off("ap1")
    time.sleep(60)
    # The negotiator goes on calling the dead schedd, so each of these findings is true.
    return attempt(job, "claim_lost") + finding("claim_lost|schedd_unreachable|daemon_crashed")


@scenario(Host("ep1", PARTITIONABLE), config=NO_CORES)
def negotiator_crash(pool: Pool) -> list[Expectation]:
    """The negotiator gets SIGSEGV. Jobs submitted meanwhile run once the master has restarted it."""
    before = running(pool, BRIEF)
    send_signal(pool, "cm", "condor_negotiator", "SEGV")
    after = pool.submit(count=2, user="bob")
    until(pool, before + after)
    return verdict(before + after, "ok") + finding("daemon_crashed")


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", STATIC), config=NO_CORES)
def schedd_crash(pool: Pool) -> list[Expectation]:
    """The schedd gets SIGSEGV under running jobs, which reconnect and finish."""
    jobs = running(pool, "arguments = 40", count=3)
    send_signal(pool, "ap1", "condor_schedd", "SEGV")
    until(pool, jobs)
    assert len(runs(pool)) == len(jobs)
    return verdict(jobs, "ok") + finding("daemon_crashed")


@scenario(Host("cm", "NEGOTIATOR_TIMEOUT = 5\n"), Host("ap2"), Host("ep1", PARTITIONABLE))
def schedd_hung(pool: Pool) -> list[Expectation]:
    """One of two schedds is stopped with SIGSTOP while it has idle jobs. The other's jobs run."""
    send_signal(pool, "cm", "condor_negotiator", "STOP")  # so that no match comes first
    pool.submit(count=2)
    pool.wait(lambda: "2" in pool.run("cm", "condor_status -submitters -af IdleJobs").split())
    send_signal(pool, "ap1", "condor_schedd", "STOP")
    send_signal(pool, "cm", "condor_negotiator", "CONT")
    fine = pool.submit(count=2, on="ap2", user="bob")
    until(pool, fine, on="ap2")
    time.sleep(35)
    assert all(code == "000" for code, _, _ in job_events(pool, "ap1"))
    return verdict(fine, "ok", on="ap2") + finding("schedd_unreachable")


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", STATIC), config=f"FILESYSTEM_DOMAIN = {DOMAIN}\n")
def shared_file_system(pool: Pool) -> list[Expectation]:
    """No fault: jobs that transfer no files run, some of them for less than a second."""
    no_transfer = "should_transfer_files = no\nwhen_to_transfer_output =\n"
    jobs = pool.submit(no_transfer, count=8) + pool.submit(no_transfer + "arguments = 0", count=4, user="bob")
    until(pool, jobs)
    return verdict(jobs, "ok")
