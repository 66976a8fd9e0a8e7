"""The starter fails on the machine, through no fault of the job."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.codes import StarterExit, Vacate
from condorlog.model.steps import ADMIN, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, LAST, Alone, Lasts, Reason

NOT_RUN = "starter_failed job_held"
"""For one and the same fault, some versions hold the job and others put it back in the queue."""
UNTOLD = "evicted unknown"
"""What a failed launch looks like from the submit host."""
THEN_RELEASE = Step("Then release the job.", c.RELEASE, who=OWNER, only_if=said("cause", cause="job_held"))

_EXECUTE = c.settings("master", "EXECUTE")
_STARTER_SPOKE = said("setup_problem", "setup_failed", "launch_failed", "fatal_error")
_ONLY_A_NOTE = Alone(Severity.note, Lasts.WHILE_REPEATED, blocks_jobs=False, matters_afterwards=True)

REASONS = [
    Reason("starter_killed", "starter_failed", ADMIN,
        when=said("starter_died"),
        says="the starter died on signal {signal}",
        steps=[Step("Find what killed it on {machine}: look for the OOM killer in the kernel's log, and for a core "
                    "file in LOG."), Fetch("starter", True)],
        sample=s.while_running("Starter pid 24 died on signal 9 (signal 9 (Killed))")),
    Reason("starter_missing", "starter_failed", ADMIN, instead_of="activation_refused",
        when=said("starter_not_spawned", "spawn_failed"),
        says="the startd could not start a starter",
        steps=[Step("Check that the starter's program is there and can be run.", c.settings("master", "STARTER"))],
        sample=s.startd("slot1: Remote job ID is 1.0", "slot1: ERROR: exec_starter failed!")),
    Reason("procd_failed", "starter_failed", ADMIN,
        when=said("procd_error"),
        says="the starter could not use the procd",
        steps=[Step("The ProcLog beside the StartLog on {machine} says why."), Fetch("starter", True)],
        sample=s.starter('ERROR "error registering process family with procd" at line 74 in file daemon_core.cpp')),
    Reason("scratch_not_made", "starter_failed", ADMIN, instead_of=UNTOLD,
        when=said("no_scratch"),
        says="the job's scratch directory cannot be made[ ({error})]",
        steps=[Step("Check that EXECUTE on {machine} is a directory that condor can write to, with space left.", _EXECUTE)],
        sample=s.starter("couldn't create dir /var/lib/condor/execute/dir_27: Not a directory")),
    Reason("account_missing", "starter_failed", ADMIN,
        when=said("no_account"),
        says="the job's owner[, {owner},] has no account on the machine",
        steps=[Step("Give the owner an account on {machine}, or review these:",
                    c.settings("master", "UID_DOMAIN", "SOFT_UID_DOMAIN"))],
        sample=s.starter('ERROR: Uid for "alice" not found in passwd file and SOFT_UID_DOMAIN is False')),
    Reason("account_unusable", NOT_RUN, ADMIN,
        when=said("account_unusable"),
        says="the account {user}, which should run the job, cannot be used",
        steps=[Step("Create that account on {machine}, or name another in SLOT<N>_USER or here:",
                    c.settings("startd", "NOBODY_SLOT_USER")), THEN_RELEASE],
        sample=s.starter('ERROR: Could not initialize user_priv as "slotuser1"')),
    Reason("starter_log_unwritable", "starter_failed", ADMIN,
        when=said("starter_exited", exit_code=StarterExit.DPRINTF_ERROR),
        says="the starter could not write its log",
        steps=[Step("Check the space and the permissions of this directory on {machine}:", c.settings("startd", "LOG"))],
        sample=s.while_running("Starter pid 24 exited with status 44")),
    Reason("scratch_not_owned", NOT_RUN, ADMIN,
        when=said("scratch_not_owned"),
        says="the scratch directory cannot be given to the job's user[ ({error})]",
        steps=[Step("Put EXECUTE in an empty directory on a local disk: the startd deletes everything in it when it "
                    "starts. On a network file system, root is often not allowed to do this.",
                    _EXECUTE), THEN_RELEASE],
        sample=s.starter("couldn't chown dir /var/lib/condor/execute/dir_27: Operation not permitted")),
    Reason("scratch_volume_not_made", NOT_RUN, ADMIN,
        when=said("volume_not_made"),
        says="the job's logical volume cannot be made[ ({error})]",
        steps=[Step("On {machine}, check with vgs that this volume group exists and has free space:",
                    c.settings("startd", "LVM_VOLUME_GROUP_NAME", "LVM_THINPOOL_NAME")), THEN_RELEASE],
        sample=s.starter("Failed to setup LVM filesystem for job: Insufficient free space")),
    Reason("scratch_gone", "starter_failed", ADMIN, instead_of="job_held", priority=FIRST,
        when=said("scratch_gone"),
        says="the job's scratch directory was deleted while in use",
        steps=[Step("Keep cleaners such as systemd-tmpfiles away from this directory on {machine}:", _EXECUTE)],
        sample=s.starter("Scratch execute directory disappeared unexpectedly, declining to put job on hold.")),
    Reason("scratch_failed", "starter_failed", ADMIN, instead_of=UNTOLD, priority=LAST,
        when=said("vacate_reason", code=Vacate.SCRATCH_DIR_ERROR),
        says="the job's scratch directory could not be made, or was lost",
        steps=[Step("Check that EXECUTE on {machine} is a directory that condor can write to, with space left.", _EXECUTE),
               Fetch("starter", True)],
        sample=s.vacated(1024, "Failed to create scratch dir")),
    Reason("arguments_unreadable", NOT_RUN, OWNER,
        when=said("arguments_unreadable"),
        says="the job's arguments cannot be parsed",
        steps=[Step("Check the quotes of arguments in the submit file, and submit again.")],
        sample=s.starter("Failed to read job arguments from JobAd.  Aborting OsProc::StartJob: Unbalanced quote")),
    Reason("environment_unreadable", NOT_RUN, OWNER,
        when=said("environment_unreadable"),
        says="the job's environment cannot be built",
        steps=[Step("Check the quotes of environment in the submit file, and submit again."),
               Step("If every job fails so on {machine}, check this:", c.settings("startd", "STARTER_JOB_ENVIRONMENT"),
                    who=ADMIN)],
        sample=s.starter("Aborting OSProc::StartJob: Invalid environment in job")),
    Reason("prescript_not_started", NOT_RUN, OWNER,
        when=said("prescript_not_started"),
        says="the job's PreCmd could not be started",
        steps=[Step("Check that it is among the job's input files, and is executable. Then submit again.")],
        sample=s.starter("Failed to start prescript, exiting")),
    Reason("virtual_machine_failed", "starter_failed", ADMIN, instead_of=UNTOLD,
        when=said("vacate_reason", code=Vacate.VM_ERROR),
        says="the job's virtual machine failed[ ({reason})]",
        steps=[Step("On {machine}, read this log:", c.settings("startd", "VM_GAHP_LOG"))],
        sample=s.vacated(1020, "Internal error occurred while managing the VM")),
    Reason("starter_reported_error", "starter_failed", ADMIN, instead_of=UNTOLD, priority=LAST,
        when=said("vacate_reason", code=(Vacate.STARTER_ERROR, Vacate.JOB_NOT_STARTED)) & ~_STARTER_SPOKE,
        says="the job could not be set up or kept running[ ({reason})]",
        steps=[Step("The StarterLog on {machine} has the error, just before the starter exits."), Fetch("starter", True)],
        sample=s.vacated(1007, "Starter failed to initialize")),
    Reason("cgroup_not_made", "daemon_fault", ADMIN, alone=_ONLY_A_NOTE,
        when=said("cgroup_not_made"),
        says="it cannot make the cgroup {path}, which should enforce the job's limits",
        steps=[Step("Check that HTCondor runs as root there, and that systemd delegates cgroups to it.",
                    c.settings("startd", "BASE_CGROUP"))],
        sample=s.starter("Cannot mkdir /sys/fs/cgroup/htcondor/slot1, failing to use cgroups")),
    Reason("mount_point_missing", "daemon_fault", ADMIN, alone=_ONLY_A_NOTE,
        when=said("mount_point_missing"),
        says="jobs get no private {path}, because that directory does not exist",
        steps=[Step("Create the directory, or take it out of this setting:", c.settings("startd", "MOUNT_UNDER_SCRATCH"))],
        sample=s.starter("Unable to add mapping /var/lib/condor/execute/dir_27 -> /scratch because /scratch doesn't exist.")),
]  # fmt: skip
