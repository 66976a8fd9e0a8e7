"""Scenarios for record.py in which a service that jobs rely on fails, chosen without a look at condorlog's rules."""

import time

from after_start import running
from at_sites import SECOND_POOL, Case, ep1_cannot_join, join_with_tokens, note, one_job_for_ep1, says, script, times
from capture import LONG, attempt, finding, on_machine, scenario, until, verdict
from limits_and_policy import PROMPT_USAGE
from pool import DOMAIN, PARTITIONABLE, STATIC, Host
from sites import SIGNS, TOKENS, Late, Site

# Stands in for Docker's client, run by a user who is not in the docker group.
DOCKER_DENIED = """#!/bin/sh
[ "$1" = -v ] && echo 'Docker version 24.0.7, build afdd53b' && exit
echo 'permission denied while trying to connect to the Docker daemon socket at unix:///var/run/docker.sock' >&2
exit 1
"""
# Stands in for Docker's client, with a registry that lacks the image.
DOCKER_NO_IMAGE = """#!/bin/sh
case $1 in
-v) echo 'Docker version 24.0.7, build afdd53b' ;;
info) echo 'Server Version: 24.0.7' ;;
create | pull)
    echo "Unable to find image 'survey/fit:v9' locally" >&2
    echo 'Error response from daemon: manifest for survey/fit:v9 not found: manifest unknown' >&2
    exit 1 ;;
inspect | start | rm | image) echo "Error: No such object" >&2; exit 1 ;;
esac
"""
DOCKER = "DOCKER = /var/lib/condor/docker\nDOCKER_PERFORM_TEST = false\n"
IN_DOCKER = "docker_image = survey/fit:v9\ntransfer_executable = false\n"
FORBIDS = r"""perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(LocalPort => 8080, Listen => 5, ReuseAddr => 1);
while ($c = $s->accept) { while (<$c>) { last if /^\r$/ }
print $c "HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"; sleep 1; close $c }' \
>/dev/null 2>&1 &"""
DISK_RULE = """OVER_DISK = DiskUsage =!= undefined && DiskUsage > Disk
PREEMPT = $(OVER_DISK)
WANT_SUSPEND = false
WANT_HOLD = $(OVER_DISK)
WANT_HOLD_REASON = "disk usage exceeded request_disk"
WANT_HOLD_SUBCODE = 104
"""
EAGER_DEFRAG = """DAEMON_LIST = $(DAEMON_LIST) DEFRAG
DEFRAG_INTERVAL = 15
DEFRAG_DRAINING_MACHINES_PER_HOUR = 600
DEFRAG_MAX_WHOLE_MACHINES = 5
DEFRAG_MAX_CONCURRENT_DRAINING = 5
"""
UNLOADABLE = """#!/bin/sh
echo 'condor_starter: error while loading shared libraries: libSciTokens.so.0: cannot open shared object file' >&2
exit 127
"""


@scenario(Late("ep1", PARTITIONABLE + DOCKER), Host("ep2", PARTITIONABLE))
def docker_socket_denied(pool: Site) -> Case:
    """The condor user may not use Docker's socket on the only Docker machine, so Docker jobs match nothing."""
    pool.write("ep1", "lib/docker", DOCKER_DENIED)
    pool.join("ep1")
    bad, fine = pool.submit(IN_DOCKER), pool.submit(count=2, user="bob")
    until(pool, fine)
    time.sleep(25)
    step = r"docker group|group docker|usermod"
    return Case(
        verdict(bad, "no_match") + verdict(fine, "ok"),
        says(bad, r"\bDocker\b") + says(None, step),
        also=note("daemon_fault", "ep1"),
    )


@scenario(Late("ep1", PARTITIONABLE + DOCKER), Host("ep2", PARTITIONABLE))
def docker_image_missing(pool: Site) -> Case:
    """A job names a Docker image with a tag that the registry lacks. The client is a stand-in."""
    pool.write("ep1", "lib/docker", DOCKER_NO_IMAGE)
    pool.join("ep1")
    bad, fine = pool.submit(IN_DOCKER), pool.submit(count=2, user="bob")
    until(pool, fine)
    time.sleep(20)
    step = r"docker_image|docker pull|(check|correct)\b.{0,60}\b(image|tag)\b"
    return Case(
        verdict(bad, "job_held|starter_failed") + verdict(fine, "ok"),
        says(bad, step) + says(None, step),
        never_launched=bad,
    )


@scenario(Host("ep1", PARTITIONABLE))
def upload_forbidden(pool: Site) -> Case:
    """A job's output_destination is a web server of the pool, which answers each upload with 403."""
    pool.run("cm", FORBIDS)
    writes = script(pool, "sum.sh", "#!/bin/sh\nsleep 2\necho 42 >sum.txt\n")
    bad = pool.submit(writes + f"output_destination = http://cm.{DOMAIN}:8080/results")
    fine = pool.submit(count=2, user="bob")
    until(pool, fine)
    until(pool, bad, "012", seconds=60)
    time.sleep(5)
    step = r"credential|\btoken|(write|upload) (access|permission)|(may|allowed to) (not )?(write|upload)"
    return Case(verdict(bad, "job_held") + verdict(fine, "ok"), says(bad, step) + says(None, step))


@scenario(Host("cm", SIGNS), Late("ap1"), Late("ep1", PARTITIONABLE), Late("ep2", PARTITIONABLE), config=TOKENS)
def signing_key_replaced(pool: Site) -> Case:
    """The central manager gets a new signing key, and one machine still has a token that the old key signed."""
    pool.give_token("ep1")
    (pool.folder / "cm/lib/pool_password").write_bytes(b"nor-is-this-one")
    pool.run("cm", "condor_reconfig")
    time.sleep(3)
    join_with_tokens(pool, "ap1", "ep2")
    return ep1_cannot_join(pool, r"signing key|(new|fresh) (ID)?token|condor_token_(create|fetch)")


@scenario(Host("ep1", PARTITIONABLE + DISK_RULE), config=PROMPT_USAGE)
def disk_limit_hold(pool: Site) -> Case:
    """A job writes far more than its request_disk, and the machine's policy holds it."""
    fills = script(pool, "unpack.sh", "#!/bin/sh\nhead -c 300M /dev/zero >tiles.dat\nsleep 600\n")
    bad, fine = pool.submit(fills + "request_disk = 10MB"), pool.submit("request_disk = 10MB", count=2, user="bob")
    until(pool, fine)
    until(pool, bad, "012", seconds=60)
    time.sleep(5)
    step = r"limit on.{0,20}disk.{0,200}HoldReason"  # no daemon logs the policy's own words
    return Case(verdict(bad, "job_held") + verdict(fine, "ok"), says(bad, step) + says(None, step))


@scenario(Host("cm", EAGER_DEFRAG), Host("ep1", PARTITIONABLE))
def defrag_evicts(pool: Site) -> Case:
    """The defrag daemon drains the machine again and again. With no retirement time, a long job never finishes."""
    bad = pool.submit(LONG)
    pool.wait(lambda: times(pool, bad, "004") >= 3, 150)
    reason = r"DEFRAG_|by (the )?defrag|defrag daemon (is |has |keeps )?drain"
    return Case(
        attempt(bad, "evicted") + verdict(bad, "evicted"),
        says(bad, reason) + says(bad, "retirement") + says(None, reason),
        also=finding("evicted", "ep1") + note("machine_drained", "ep1"),
    )


@scenario(Late("ep1", PARTITIONABLE + "STARTER = /var/lib/condor/condor_starter\n"), Host("ep2", PARTITIONABLE))
def starter_library_missing(pool: Site) -> Case:
    """After half an upgrade, one machine's condor_starter lacks a library. The program is a stand-in."""
    pool.write("ep1", "lib/condor_starter", UNLOADABLE)
    pool.start("ep1")
    bad, fine = one_job_for_ep1(pool, 30)
    step = r"reinstall|\bldd\b|config_val.{0,40}(?-i:STARTER\b)|(no usable|cannot run (its|the)) (condor_)?starter"
    return Case(
        verdict(bad, "no_match|starter_failed|daemon_crashed")
        + verdict(fine, "ok")
        + finding("daemon_fault|daemon_crashed|starter_failed", "ep1"),
        says(bad, r"\bep1\b") + says(None, step),
    )


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE))
def glidein_out_of_time(pool: Site) -> Case:
    """A glidein's DAEMON_SHUTDOWN ends it at its time limit, under a long job that fits nowhere else."""
    pool.reconfigure("ep1", f"STARTD.DAEMON_SHUTDOWN = time() > {int(time.time()) + 35}")
    bad, fine = pool.submit(f"{LONG}\n{on_machine('ep1')}"), pool.submit(on_machine("ep2"), count=2, user="bob")
    until(pool, bad, "004", seconds=70)
    until(pool, fine)
    time.sleep(20)
    reason = r"(its|own|by|to|of|val|startd|'s) DAEMON_SHUTDOWN|lifetime|time limit|wall.?time|shut itself"
    return Case(
        attempt(bad, "evicted") + verdict(bad, "evicted|no_match") + verdict(fine, "ok"),
        says(bad, reason) + says(None, reason),
        also=note("machine_drained", "ep1"),
    )


@scenario(
    Late("ep1", PARTITIONABLE + f"CCB_ADDRESS = cm.{DOMAIN}:9620\nPRIVATE_NETWORK_NAME = annex\n"),
    Host("ep2", PARTITIONABLE),
)
def ccb_broker_down(pool: Site) -> Case:
    """A machine behind a firewall has a CCB_ADDRESS at which no broker listens, so nobody can call it."""
    pool.firewall("ep1", against="ap1")
    pool.firewall("ep1", against="cm")
    pool.start("ep1")
    bad, fine = one_job_for_ep1(pool, 45)
    step = r"CCB_ADDRESS|(not|n't) (reach|register with) (its|the) (CCB|broker|connection broker)"
    return Case(
        verdict(bad, "startd_unreachable|no_match")
        + verdict(fine, "ok")
        + finding("startd_unreachable|collector_unreachable|daemon_fault", "ep1"),
        says(bad, step) + says(None, step),
    )


@scenario(
    Host("ap1", f"FLOCK_TO = cm-2.{DOMAIN}\n"),
    Host("cm2", SECOND_POOL + f"FLOCK_FROM = ap1.{DOMAIN}\n"),
    Host("ep1", STATIC),
    Host("ep2", PARTITIONABLE + SECOND_POOL),
)
def flock_misspelt(pool: Site) -> Case:
    """The home pool is full, and FLOCK_TO misspells the second pool's name, so jobs wait beside its idle machine."""
    at_home = running(pool, f"{LONG}\n{on_machine('ep1')}", count=2)
    waiting = pool.submit(count=3)
    time.sleep(50)
    assert not times(pool, waiting, "001")
    return Case(
        verdict(at_home, "ok")
        + verdict(waiting, "no_match|collector_unreachable")
        + finding("collector_unreachable|daemon_fault"),
        says(waiting, "FLOCK_TO") + says(None, "FLOCK_TO"),
    )
