"""Scenarios for record.py with the faults that sites meet most often, chosen without a look at condorlog's rules."""

import time

from at_sites import Case, ep1_cannot_join, join_with_tokens, note, one_job_for_ep1, says, times
from capture import finding, on_machine, scenario, until, verdict
from pool import DOMAIN, PARTITIONABLE, Host
from sites import SIGNS, TOKENS, Late, Site

# Stands in for Apptainer on a machine whose user namespaces are turned off.
NO_NAMESPACES = """#!/bin/sh
[ "$1" = --version ] && echo 'apptainer version 1.3.4' && exit
echo 'ERROR  : Failed to create user namespace: user namespace disabled' >&2
exit 1
"""


@scenario(Late("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE))
def collector_port_closed(pool: Site) -> Case:
    """The central manager's firewall has no opening for a new machine, which gets "No route to host"."""
    pool.firewall("cm", against="ep1", action="reject with icmp type host-prohibited")
    return ep1_cannot_join(pool, "firewall")


@scenario(Host("ep1", PARTITIONABLE))
def central_manager_off(pool: Site) -> Case:
    """HTCondor is stopped on the central manager and not started again. Later jobs wait beside an idle machine."""
    fine = pool.submit(count=2)
    until(pool, fine)
    time.sleep(5)
    pool.run("cm", "condor_off -master")
    time.sleep(5)
    waiting = pool.submit(count=2, user="bob")
    time.sleep(55)
    assert not times(pool, waiting, "001")
    reason = r"(collector|central manager|\bcm\b).{0,80}(\boff\b|\bdown\b|stopped|not running)"
    down = "collector_unreachable|negotiator_down"
    return Case(
        verdict(fine, "ok") + verdict(waiting, down) + finding(down),
        says(None, reason) + says(None, r"condor_on|condor_master|systemctl|start (it|HTCondor|the collector)"),
    )


@scenario(Host("cm", SIGNS), Late("ap1"), Late("ep1", PARTITIONABLE), Late("ep2", PARTITIONABLE), config=TOKENS)
def token_of_other_pool(pool: Site) -> Case:
    """One machine's only token was issued for another TRUST_DOMAIN, as after the central manager is renamed."""
    pool.give_token("ep1", issuer=f"old-cm.{DOMAIN}")
    join_with_tokens(pool, "ap1", "ep2")
    return ep1_cannot_join(pool, r"TRUST_DOMAIN|issuer|(new|fresh) (ID)?token|condor_token_(create|fetch|list|request)")


@scenario(
    Host("cm", f"ALLOW_DAEMON = cm.{DOMAIN}, ep1.{DOMAIN}\nALLOW_ADVERTISE_MASTER = *\nALLOW_ADVERTISE_SCHEDD = ap2.*"),
    Host("ep1", PARTITIONABLE),
)
def schedd_not_allowed(pool: Site) -> Case:
    """The collector's ALLOW_ADVERTISE_SCHEDD leaves the submit host out, so its jobs are never offered."""
    waiting = pool.submit(count=2)
    time.sleep(45)
    assert not times(pool, waiting, "001")
    return Case(
        verdict(waiting, "collector_unreachable") + finding("collector_unreachable"),
        says(None, "ALLOW_ADVERTISE_SCHEDD") + says(None, r"\bap1\b"),
    )


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE), config=f"FILESYSTEM_DOMAIN = {DOMAIN}\n")
def home_not_mounted(pool: Site) -> Case:
    """One machine has not mounted the shared home folders, so jobs that transfer no files are held there."""
    for host in ("ap1", "ep2"):
        pool.run(host, "mkdir alice", "alice")
    shared = (
        "should_transfer_files = no\nwhen_to_transfer_output =\ninitialdir = /home/alice\noutput = out.$(Cluster)\n"
    )
    bad, fine = pool.submit(shared + on_machine("ep1"), count=2), pool.submit(shared + on_machine("ep2"), count=2)
    until(pool, bad, "012", seconds=60)
    until(pool, fine)
    time.sleep(3)
    step = r"\bmount|shared file ?system|FILESYSTEM_DOMAIN"
    return Case(
        verdict(bad, "job_held") + verdict(fine, "ok"),
        says(bad, step) + says(bad, "/home/alice") + says(None, step),
        also=finding("job_held|starter_failed", "ep1"),
        never_launched=bad,
    )


@scenario(Host("ep1", PARTITIONABLE))
def input_unreadable(pool: Site) -> Case:
    """A job's input file belongs to a colleague and has mode 600."""
    pool.run("ap1", "echo 42 >calib.dat; chmod 600 calib.dat", "bob")
    bad = pool.submit("transfer_input_files = calib.dat\nskip_filechecks = true")
    fine = pool.submit(count=2, user="bob")
    until(pool, bad, "012", seconds=60)
    until(pool, fine)
    time.sleep(3)
    step = r"chmod|ls -l|readable|(may|can)(not| not)? read|read (access|permission)|permissions"
    return Case(
        verdict(bad, "job_held") + verdict(fine, "ok"), says(bad, step) + says(bad, "calib.dat") + says(None, step)
    )


@scenario(Host("ep1", PARTITIONABLE + "USER_JOB_WRAPPER = /var/lib/condor/wrapper\n"), Host("ep2", PARTITIONABLE))
def wrapper_not_executable(pool: Site) -> Case:
    """One machine's USER_JOB_WRAPPER was installed with mode 644."""
    pool.write("ep1", "lib/wrapper", '#!/bin/sh\nexec "$@"\n', 0o644)
    bad, fine = one_job_for_ep1(pool, 20)
    step = r"chmod|(not|is|it|be) executable|execute (bit|permission)"
    return Case(
        verdict(bad, "starter_failed|job_held") + verdict(fine, "ok") + finding("starter_failed|job_held", "ep1"),
        says(bad, "wrapper") + says(bad, step) + says(None, step),
        never_launched=bad,
    )


@scenario(Late("ep1", PARTITIONABLE + "EXECUTE = /scratch/condor/execute\n"), Host("ep2", PARTITIONABLE))
def scratch_not_mounted(pool: Site) -> Case:
    """A machine boots without the scratch disk that holds its EXECUTE, so its startd exits at every start."""
    pool.start("ep1")
    bad, fine = one_job_for_ep1(pool, 25)
    step = r"\bmount|(create|make|restore)\b.{0,60}(folder|directory|EXECUTE)|config_val.{0,40}(?-i:EXECUTE\b)"
    return Case(
        verdict(bad, "no_match|daemon_crashed") + verdict(fine, "ok") + finding("daemon_crashed|daemon_fault", "ep1"),
        says(bad, r"\bep1\b") + says(None, step),
    )


@scenario(
    Late("ep1", PARTITIONABLE + "MACHINE_RESOURCE_INVENTORY_GPUs = /usr/local/libexec/condor_gpu_discovery\n"),
    Host("ep2", PARTITIONABLE),
)
def gpu_discovery_missing(pool: Site) -> Case:
    """The only GPU machine names a discovery program that an upgrade has moved, so GPU jobs match nothing."""
    pool.start("ep1")
    bad, fine = pool.submit("request_gpus = 1"), pool.submit(on_machine("ep2"), count=2, user="bob")
    until(pool, fine)
    time.sleep(25)
    step = r"MACHINE_RESOURCE_|(check|correct|install|restore)\b.{0,80}(discovery|inventory)"
    return Case(
        verdict(bad, "no_match|daemon_crashed") + verdict(fine, "ok") + finding("daemon_crashed|daemon_fault", "ep1"),
        says(bad, r"\bep1\b") + says(None, step),
    )


@scenario(Late("ep1", PARTITIONABLE + "SINGULARITY = /var/lib/condor/apptainer\n"), Host("ep2", PARTITIONABLE))
def apptainer_test_fails(pool: Site) -> Case:
    """Apptainer fails its start-up test on the only machine that has it. The runtime is a stand-in."""
    pool.write("ep1", "lib/apptainer", NO_NAMESPACES)
    pool.join("ep1")
    bad = pool.submit("container_image = /images/fit.sif\ntransfer_container = false\ntransfer_executable = false")
    fine = pool.submit(count=2, user="bob")
    until(pool, fine)
    time.sleep(25)
    reason = r"(Apptainer|Singularity).{0,80}\btest|\btest.{0,80}(Apptainer|Singularity)"
    return Case(
        verdict(bad, "no_match") + verdict(fine, "ok"),
        says(bad, reason) + says(None, reason),
        also=note("daemon_fault", "ep1"),
    )
