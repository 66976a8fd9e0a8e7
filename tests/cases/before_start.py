"""Scenarios for record.py in which a job is kept from starting."""

import subprocess
import time

from capture import (
    DEDICATED,
    LONG,
    NO_MATCH_SESSIONS,
    TRUE_ONLY_AT_NEGOTIATOR,
    Expectation,
    attempt,
    finding,
    on_machine,
    runs,
    scenario,
    until,
    verdict,
)
from pool import PARTITIONABLE, STATIC, Host, Pool

TRUE_ONLY_WHILE_IDLE = "START = (TARGET.Fussy =!= true) || (TARGET.JobStatus == 1)\n"
QUOTAS = "GROUP_NAMES = physics, biology\nGROUP_QUOTA_physics = 2\nGROUP_QUOTA_biology = 6\n"


def nft(pool: Pool, host: str, command: str) -> None:
    """Changes the firewall in one host's own network namespace."""
    subprocess.run(["ip", "netns", "exec", f"{pool.name}-{host}", "nft", command], check=True)


def lose_updates(pool: Pool, host: str) -> None:
    """Cuts a host off from the collector, on open connections too, so that its last ads stay there."""
    pool.firewall("cm", against=host)
    nft(pool, "cm", f"add rule inet f i ip saddr {pool.hosts[host].address} ip protocol tcp reject with tcp reset")


@scenario(
    Host("ap1"),
    Host("ap2", NO_MATCH_SESSIONS),  # so only ap1's matches grant access by themselves
    Host("ep1", STATIC + "DENY_DAEMON = */192.0.2.12\n"),
    Host("ep2", PARTITIONABLE),
    Host("ep3", PARTITIONABLE),
)
def mixed_denied_black_hole(pool: Pool) -> list[Expectation]:
    """One machine denies one of two schedds, another is a black hole, one job is held and one is impossible."""
    pool.run("ep2", "rm -rf /var/lib/condor/execute; touch /var/lib/condor/execute")
    allowed, denied = pool.submit(on_machine("ep1")), pool.submit(on_machine("ep1"), on="ap2", user="bob")
    swallowed = pool.submit(on_machine("ep2"))
    held = pool.submit(on_machine("ep3") + "\ntransfer_output_files = result.dat", on="ap2", user="bob")
    impossible = pool.submit("request_cpus = 64", user="bob")
    fine = pool.submit(on_machine("ep3"), count=4, on="ap2")
    until(pool, allowed)
    until(pool, fine, on="ap2")
    until(pool, held, "012", on="ap2")
    time.sleep(25)
    return [
        *verdict(allowed, "ok"),
        *verdict(swallowed, "starter_failed"),
        *verdict(impossible, "no_match"),
        *verdict(denied, "claim_denied", on="ap2"),
        *verdict(held, "job_held", on="ap2"),
        *verdict(fine, "ok", on="ap2"),
        *finding("claim_denied", "ep1"),
        *finding("starter_failed", "ep2"),
    ]


@scenario(
    Host("cm", "SOLVER_LIMIT = 2\n"),
    Host("ep1", PARTITIONABLE + TRUE_ONLY_AT_NEGOTIATOR),
    Host("ep2", PARTITIONABLE + TRUE_ONLY_WHILE_IDLE),
    Host("ep3", STATIC),
)
def mixed_refusals_limit(pool: Pool) -> list[Expectation]:
    """One machine refuses claims, another refuses activations, and long jobs on both hold every licence."""
    licensed = "concurrency_limits = solver\n"
    holders = [job for name in ("ep1", "ep2") for job in pool.submit(f"{licensed}{LONG}\n{on_machine(name)}")]
    until(pool, holders, "001")
    time.sleep(8)
    unclaimed = pool.submit("+Fussy = true\n" + on_machine("ep1"), user="bob")
    unactivated = pool.submit("+Fussy = true\n" + on_machine("ep2"))
    limited = pool.submit(licensed + on_machine("ep3"), user="bob")
    fine = pool.submit(on_machine("ep3"), count=3)
    until(pool, fine)
    time.sleep(30)
    return [
        *verdict(holders + fine, "ok"),
        *verdict(unclaimed, "claim_refused"),
        *verdict(unactivated, "activation_refused"),
        *verdict(limited, "concurrency_limit"),
        *finding("claim_refused", "ep1"),
        *finding("activation_refused", "ep2"),
    ]


@scenario(Host("cm", QUOTAS), Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE))
def group_quota(pool: Pool) -> list[Expectation]:
    """Long jobs use up one group's quota, so its next job waits beside idle cores while another group's jobs run."""
    first = pool.submit("accounting_group = physics\n" + LONG, count=2)
    until(pool, first, "001")
    time.sleep(8)
    over, other = pool.submit("accounting_group = physics"), pool.submit("accounting_group = biology", 2, user="bob")
    until(pool, other)
    time.sleep(30)
    return verdict(first + other, "ok") + verdict(over, "quota_exceeded")


@scenario(Host("ep1", STATIC), Host("ep2", STATIC))
def full_pool(pool: Pool) -> list[Expectation]:
    """No fault: one user's long jobs fill the pool, and a job of hers and one of another user wait."""
    running = pool.submit(LONG, count=4)
    until(pool, running, "001")
    time.sleep(8)
    own, other = pool.submit(), pool.submit(user="bob")
    time.sleep(35)
    return verdict(running, "ok") + verdict(own, "no_match") + verdict(other, "preemption_refused")


@scenario(Host("ep1", PARTITIONABLE))
def no_machines(pool: Pool) -> list[Expectation]:
    """The only startd is turned off before a job is submitted."""
    pool.run("ep1", "condor_off -daemon startd")
    pool.wait(lambda: not pool.run("cm", "condor_status -af Machine").strip())
    pool.submit()
    time.sleep(45)
    assert not runs(pool)
    return finding("no_machines")


@scenario(
    Host("cm", "DAEMON_LIST = MASTER COLLECTOR\n"),
    Host("cm2", "DAEMON_LIST = MASTER NEGOTIATOR\n"),
    Host("ep1", PARTITIONABLE),
)
def collector_unreachable(pool: Pool) -> list[Expectation]:
    """After one job has run, a firewall on the collector's host refuses the negotiator, which has its own host."""
    fine = pool.submit()
    until(pool, fine)
    time.sleep(3)
    pool.firewall("cm", against="cm2")
    time.sleep(2)
    pool.submit(count=2, user="bob")
    time.sleep(45)
    assert len(runs(pool)) == 1
    return verdict(fine, "ok") + finding("collector_unreachable")


@scenario(Host("ap1", "SHADOW = /opt/condor/sbin/condor_shadow\n"), Host("ap2"), Host("ep1", PARTITIONABLE))
def shadow_missing(pool: Pool) -> list[Expectation]:
    """SHADOW names a program that does not exist, on one of two submit hosts."""
    bad, fine = pool.submit(), pool.submit(count=2, on="ap2", user="bob")
    until(pool, fine, on="ap2")
    time.sleep(25)
    return verdict(bad, "shadow_failed") + verdict(fine, "ok", on="ap2")


@scenario(Host("ep1", PARTITIONABLE))
def missing_input(pool: Pool) -> list[Expectation]:
    """One job's input file does not exist, nor does another's initial directory."""
    no_file, no_folder = pool.submit("transfer_input_files = input.dat"), pool.submit('+Iwd = "/home/gone"', user="bob")
    fine = pool.submit(count=2)
    until(pool, no_file + no_folder, "012")
    until(pool, fine)
    return verdict(no_file + no_folder, "job_held") + verdict(fine, "ok")


@scenario(
    Host("ep1", PARTITIONABLE + "SEC_DAEMON_AUTHENTICATION_METHODS = KERBEROS\n"),
    Host("ep2", STATIC),
    config=NO_MATCH_SESSIONS,
)
def authentication_failed(pool: Pool) -> list[Expectation]:
    """One startd accepts only Kerberos from other daemons, and the schedd does not offer it."""
    bad, fine = pool.submit(on_machine("ep1")), pool.submit(on_machine("ep2"), count=2)
    until(pool, fine)
    time.sleep(25)
    return verdict(bad, "claim_denied") + verdict(fine, "ok") + finding("claim_denied", "ep1")


@scenario(Host("ap1", "STARTD_CONTACT_TIMEOUT = 8\n"), Host("ep1", STATIC), Host("ep2", PARTITIONABLE))
def firewall_drops(pool: Pool) -> list[Expectation]:
    """A firewall on one machine silently drops connections from the submit host."""
    pool.firewall("ep1", against="ap1", action="drop")
    bad, fine = pool.submit(on_machine("ep1")), []
    for _ in range(3):  # the schedd offers the blocked job again only when its queue changes
        fine += pool.submit(on_machine("ep2"))
        time.sleep(22)
    until(pool, fine)
    return verdict(bad, "startd_unreachable") + verdict(fine, "ok") + finding("startd_unreachable", "ep1")


@scenario(Host("cm", "NEGOTIATOR_INFORM_STARTD = true\n"), Host("ep1", STATIC + "MATCH_TIMEOUT = 4\n"))
def match_timed_out(pool: Pool) -> list[Expectation]:
    """Lost packets delay the schedd's claim until the startd has given up on the match. The next match works."""
    pool.firewall("ep1", against="ap1", action="drop")
    job = pool.submit()
    pool.wait(lambda: "Matched" in pool.run("ep1", "condor_status -direct $(hostname) -af State"))
    time.sleep(6)
    nft(pool, "ep1", "delete table inet f")
    until(pool, job)
    return attempt(job, "match_timed_out") + verdict(job, "ok")


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE), config=NO_MATCH_SESSIONS)
def stale_ad(pool: Pool) -> list[Expectation]:
    """A startd is restarted while its updates are lost, so the negotiator keeps handing out its old claim ID."""
    lose_updates(pool, "ep1")
    pool.run("ep1", "condor_restart -daemon startd")
    time.sleep(20)
    bad, fine = pool.submit(on_machine("ep1")), pool.submit(on_machine("ep2"), count=2)
    until(pool, fine)
    time.sleep(25)
    cut_off = finding("collector_unreachable|claim_unknown", "ep1")  # true of this startd, though not of the pool
    return verdict(bad, "claim_unknown") + verdict(fine, "ok") + finding("claim_unknown", "ep1") + cut_off


@scenario(Host("ep1", STATIC))
def stale_ad_after_power_cut(pool: Pool) -> list[Expectation]:
    """A machine comes back from a power cut and its old ads are matched, until its updates get through again."""
    lose_updates(pool, "ep1")
    pool.power_off("ep1")
    time.sleep(2)
    pool.start("ep1")
    time.sleep(15)
    job = pool.submit()
    time.sleep(20)
    assert not runs(pool)
    nft(pool, "cm", "delete table inet f")
    until(pool, job)
    cut_off = finding("collector_unreachable|daemon_crashed", "ep1")  # true of this startd, though not of the pool
    return attempt(job, "claim_unknown") + verdict(job, "ok") + finding("daemon_crashed", "ep1") + cut_off


@scenario(Host("ep1", PARTITIONABLE + DEDICATED), Host("ep2", PARTITIONABLE + DEDICATED))
def parallel_partitionable(pool: Pool) -> list[Expectation]:
    """No fault: a five-node parallel job runs on two partitionable slots, and then an ordinary job does."""
    parallel = pool.submit("universe = parallel\nmachine_count = 5\narguments = 5")
    until(pool, parallel)
    serial = pool.submit(user="bob")
    until(pool, serial)
    return verdict(parallel + serial, "ok")


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", STATIC))
def parallel_not_dedicated(pool: Pool) -> list[Expectation]:
    """A parallel job waits in a pool where no slot names a dedicated scheduler. Ordinary jobs run."""
    bad, fine = pool.submit("universe = parallel\nmachine_count = 2"), pool.submit(count=2, user="bob")
    until(pool, fine)
    time.sleep(30)
    return verdict(bad, "no_match") + verdict(fine, "ok")
