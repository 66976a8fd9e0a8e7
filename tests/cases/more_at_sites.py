"""More scenarios for record.py with the faults of real sites, chosen without a look at condorlog's rules."""

import time

from at_sites import (
    PROMPT_POLICY,
    Case,
    ep1_cannot_join,
    note,
    one_job_for_ep1,
    says,
    script,
    times,
)
from capture import LONG, attempt, finding, on_machine, scenario, until, verdict
from pool import DOMAIN, PARTITIONABLE, Host
from sites import OWN_TMP, Late, Site

HANGING_PLUGIN = """#!/bin/sh
[ "$1" = -classad ] || exec sleep 600
echo 'MultipleFileSupport = true'
echo 'PluginVersion = "1.0"'
echo 'PluginType = "FileTransfer"'
echo 'SupportedMethods = "store"'
"""
# Stands in for Apptainer: it passes the start-up test, and finds no image under /cvmfs.
RUNTIME = """#!/bin/sh
for word; do
    case $word in
    --version) echo 'apptainer version 1.3.4'; exit 0 ;;
    /cvmfs/*) echo "FATAL:   could not open image $word: lstat /cvmfs: no such file or directory" >&2; exit 255 ;;
    */exit_37) exit 37 ;;
    esac
done
"""
SSL = """AUTH_SSL_SERVER_CERTFILE = /var/lib/condor/host.crt
AUTH_SSL_SERVER_KEYFILE = /var/lib/condor/host.key
AUTH_SSL_SERVER_CAFILE = /var/lib/condor/ca.crt
AUTH_SSL_CLIENT_CAFILE = /var/lib/condor/ca.crt
"""
BEHIND_CCB = "CCB_ADDRESS = $(COLLECTOR_HOST)\n"


@scenario(
    Late("ep1", PARTITIONABLE + "FILETRANSFER_PLUGINS = /var/lib/condor/store_plugin\n"),
    Host("ep2", PARTITIONABLE),
    config="MAX_FILE_TRANSFER_PLUGIN_LIFETIME = 15\n",
)
def plugin_hangs(pool: Site) -> Case:
    """A transfer plugin hangs on a job's input, until MAX_FILE_TRANSFER_PLUGIN_LIFETIME ends it."""
    pool.write("ep1", "lib/store_plugin", HANGING_PLUGIN)
    pool.join("ep1")
    bad, fine = one_job_for_ep1(pool, 15, "transfer_input_files = store:///survey/run7.dat\n")
    until(pool, bad, "012", seconds=40)
    time.sleep(5)
    reason = r"PLUGIN_LIFETIME|plug-?in.{0,120}(timed? ?out|killed after|too long|\bhung|\bhangs)"
    return Case(
        verdict(bad, "job_held") + verdict(fine, "ok"), says(bad, reason) + says(None, reason), never_launched=bad
    )


@scenario(
    Host("cm", SSL + "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, PASSWORD, SSL\n"),
    Late("ap1"),
    Late("ep1", PARTITIONABLE + SSL + "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL\n"),
    Late("ep2", PARTITIONABLE),
    config=OWN_TMP,
)
def certificate_expired(pool: Site) -> Case:
    """The central manager's host certificate has expired, so the one machine that uses SSL cannot join."""
    new_key = "openssl req -x509 -newkey rsa:2048 -nodes"
    pool.run(
        "cm",
        f"cd /var/lib/condor; {new_key} -subj /CN=Example-CA -keyout ca.key -out ca.crt -days 900; "
        f"{new_key} -subj /CN=cm.{DOMAIN} -keyout host.key -out host.crt -CA ca.crt -CAkey ca.key "
        "-not_before 20240101000000Z -not_after 20250101000000Z; condor_reconfig",
    )
    assert "will expire" in pool.run("cm", "openssl x509 -in /var/lib/condor/host.crt -noout -checkend 0")
    pool.write("ep1", "lib/ca.crt", (pool.folder / "cm/lib/ca.crt").read_text(), 0o644)
    pool.join("ap1", "ep2")
    return ep1_cannot_join(pool, r"\bSSL\b|(?<!/)certificate")


@scenario(Late("ep1", PARTITIONABLE + "SINGULARITY = /var/lib/condor/apptainer\n"), Host("ep2", PARTITIONABLE))
def image_not_mounted(pool: Site) -> Case:
    """A job's container image is on CVMFS, which the machine has not mounted. The runtime is a stand-in."""
    pool.write("ep1", "lib/apptainer", RUNTIME)
    pool.join("ep1")
    image = "container_image = /cvmfs/images.example.org/fit.sif\ntransfer_container = false\n"
    bad, fine = one_job_for_ep1(pool, 20, image)
    reason = r"could not open image|fit\.sif"
    return Case(
        verdict(bad, "starter_failed") + verdict(fine, "ok") + finding("starter_failed", "ep1"),
        says(bad, reason) + says(None, reason),
        never_launched=bad,
    )


@scenario(Late("ap1", "STAGE_HOOK_SHADOW_PREPARE_JOB = /var/lib/condor/stage\n"), Host("ep1", PARTITIONABLE))
def shadow_hook_fails(pool: Site) -> Case:
    """The submit host's prepare hook, which one job asks for, cannot fetch a credential and exits with status 2."""
    pool.write("ap1", "lib/stage", "#!/bin/sh\ncat >/dev/null\necho 'vault: permission denied' >&2\nexit 2\n")
    pool.join("ap1")
    bad, fine = pool.submit('+HookKeyword = "STAGE"'), pool.submit(count=2, user="bob")
    until(pool, fine)
    time.sleep(25)
    reason = r"(?<![/_])\bhook|PREPARE_JOB"
    return Case(
        verdict(bad, "job_held|shadow_failed") + verdict(fine, "ok"),
        says(bad, reason) + says(None, reason),
        never_launched=bad,
    )


@scenario(Host("ap1", PROMPT_POLICY), Host("ep1", PARTITIONABLE))
def vacate_loop(pool: Site) -> Case:
    """A job's periodic_vacate evicts it each time it has run a while, so it never finishes."""
    bad = pool.submit(LONG + "\nperiodic_vacate = time() - JobCurrentStartDate > 12")
    fine = pool.submit(count=2, user="bob")
    until(pool, fine)
    pool.wait(lambda: times(pool, bad, "004") >= 3, 90)
    return Case(
        attempt(bad, "evicted|job_requeued") + verdict(bad, "evicted|job_requeued") + verdict(fine, "ok"),
        says(bad, r"periodic_?vacate|VacateReason|job('s)?( own)? (policy|event log)"),
    )


@scenario(
    Host("cm", "GROUP_NAMES = group_physics, group_biology\nGROUP_QUOTA_group_physics = 4\nGROUP_QUOTA_group_bio = 4"),
    Host("ep1", PARTITIONABLE),
    Host("ep2", PARTITIONABLE),
)
def quota_misspelt(pool: Site) -> Case:
    """One group's quota is set under a wrong name, so the group has none and its jobs wait beside idle machines."""
    waiting = pool.submit("accounting_group = group_biology", count=2)
    fine = pool.submit("accounting_group = group_physics", count=2, user="bob")
    until(pool, fine)
    time.sleep(40)
    assert not times(pool, waiting, "001")
    reason = r"GROUP_QUOTA_\w*group_biology|group_biology.{0,120}quota|quota.{0,120}group_biology"
    return Case(verdict(waiting, "quota_exceeded") + verdict(fine, "ok") + note("quota_exceeded"), says(None, reason))


@scenario(Host("ep1", PARTITIONABLE))
def swap_reserved(pool: Site) -> Case:
    """RESERVED_SWAP is raised above what the submit host has, so the schedd starts no more jobs."""
    fine = pool.submit(count=2, user="bob")
    until(pool, fine)
    pool.reconfigure("ap1", "RESERVED_SWAP = 1000000")
    time.sleep(12)
    waiting = pool.submit(count=3)
    time.sleep(45)
    assert not times(pool, waiting, "001")
    reason = r"RESERVED_SWAP|swap space"
    return Case(
        verdict(fine, "ok") + verdict(waiting, "schedd_limit") + note("schedd_limit"),
        says(waiting, reason) + says(None, reason),
    )


@scenario(
    Late("ep1", "NUM_SLOTS_TYPE_1 = 4\nSLOT_TYPE_1 = cpus=1, memory=4096\nSLOT_TYPE_1_PARTITIONABLE = false\n"),
    Host("ep2", PARTITIONABLE),
)
def slots_oversized(pool: Site) -> Case:
    """One machine's slots add up to twice its memory, so its startd exits at every start."""
    pool.start("ep1")
    bad, fine = one_job_for_ep1(pool, 40)
    assert "ep1" not in pool.run("cm", "condor_status -af Machine")
    return Case(
        verdict(bad, "no_match|daemon_crashed") + verdict(fine, "ok") + finding("daemon_crashed", "ep1"),
        says(bad, r"\bep1\b") + says(None, r"SLOT_TYPE|allocate.{0,20}slot|Ran out of system resources"),
    )


@scenario(
    Host("ap1", BEHIND_CCB + "PRIVATE_NETWORK_NAME = campus\n"),
    Host("ep1", PARTITIONABLE + BEHIND_CCB + "PRIVATE_NETWORK_NAME = cloud\n"),
    Host("ep2", PARTITIONABLE),
)
def two_private_networks(pool: Site) -> Case:
    """The submit host and one machine are behind CCB on different private networks, so neither can call the other."""
    pool.firewall("ep1", against="ap1")
    pool.firewall("ap1", against="ep1")
    bad, fine = one_job_for_ep1(pool, 45)
    reason = r"private.network|both.{0,60}(CCB|NAT|private)"
    return Case(
        verdict(bad, "startd_unreachable") + verdict(fine, "ok") + finding("startd_unreachable", "ep1"),
        says(bad, reason) + says(None, reason),
    )


@scenario(
    Late("ep1", PARTITIONABLE + "STARTD_NOCLAIM_SHUTDOWN = 25\nMASTER.DAEMON_SHUTDOWN_FAST = STARTD_StartTime =?= 0\n"),
    Host("ep2", PARTITIONABLE),
)
def glidein_retires(pool: Site) -> Case:
    """No fault: a glidein joins, runs a job that saves checkpoints and restarts, and leaves when it stands idle."""
    steps = "#!/bin/sh\nsleep 4\necho step >>state\n[ $(wc -l <state) -ge 3 ] || exit 85\n"
    saves = "checkpoint_exit_code = 85\ntransfer_checkpoint_files = state\n"
    saving = pool.submit(script(pool, "steps.sh", steps) + saves + on_machine("ep1"))
    pool.join("ep1")
    until(pool, saving, seconds=70)
    pool.wait(lambda: "ep1" not in pool.run("cm", "condor_status -af Machine"), 70)
    later = pool.submit(count=3, user="bob")
    until(pool, later)
    time.sleep(8)
    return Case(verdict(saving + later, "ok"), says(saving, r"\bep1\b"), quiet=True)
