"""The starter fails on the machine, through no fault of the job."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Reason

REASONS = [
    Reason("starter_killed", "starter_failed", ADMIN,
        when=said("starter_died"),
        says="the starter died on signal {signal}",
        steps=[Step("Find what killed it on {machine}: look for the OOM killer in the kernel's log, and for a core "
                    "file in LOG."), Fetch("starter", True)],
        sample=s.while_running("Starter pid 24 died on signal 9 (signal 9 (Killed))")),
    Reason("starter_missing", "starter_failed", ADMIN,
        when=said("starter_not_spawned"),
        says="the startd could not start a starter",
        steps=[Step("Check that the starter's program is there and can be run.", c.settings("master", "STARTER"))],
        sample=s.startd("slot1: Remote job ID is 1.0", "slot1: ERROR: exec_starter failed!")),
    Reason("procd_failed", "starter_failed", ADMIN,
        when=said("procd_error"),
        says="the starter could not use the procd",
        steps=[Step("The ProcLog beside the StartLog on {machine} says why."), Fetch("starter", True)],
        sample=s.starter('ERROR "error registering process family with procd" at line 74 in file daemon_core.cpp')),
    Reason("scratch_not_made", "starter_failed", ADMIN,
        when=said("no_scratch"),
        says="the job's scratch directory cannot be made[ ({error})]",
        steps=[Step("Check that EXECUTE on {machine} is a directory that condor can write to, with space left.",
                    c.settings("master", "EXECUTE"))],
        sample=s.starter("couldn't create dir /var/lib/condor/execute/dir_27: Not a directory")),
    Reason("account_missing", "starter_failed", ADMIN,
        when=said("no_account"),
        says="the job's owner[, {owner},] has no account on the machine",
        steps=[Step("Give the owner an account on {machine}, or review these:",
                    c.settings("master", "UID_DOMAIN", "SOFT_UID_DOMAIN"))],
        sample=s.starter('ERROR: Uid for "alice" not found in passwd file and SOFT_UID_DOMAIN is False')),
]  # fmt: skip
