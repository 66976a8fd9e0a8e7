"""The shadow fails on the submit host, or loses its starter."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.codes import ShadowExit, Vacate
from condorlog.model.steps import ADMIN, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import LAST, Reason
from condorlog_parsers.samples import CLAIMED, EP

_LOST = f"+90 Can no longer talk to condor_starter {EP}"
_MACHINE_OR_NETWORK = Step(
    "Check whether {machine} or its startd went down, and whether a firewall cuts idle connections to it. The job is "
    "matched again by itself."
)

REASONS = [
    Reason("shadow_missing", "shadow_failed", ADMIN,
        when=said("program_missing", "shadow_not_created", "shadow_not_started")
        | said("shadow_exit", code=ShadowExit.EXEC_FAILED),
        says="the shadow's program could not be started",
        steps=[Step("Check that it is there on {schedd} and can be run.", c.settings("schedd", "SHADOW"))],
        sample=s.shadow_exits(110)),
    Reason("shadow_log_unwritable", "shadow_failed", ADMIN,
        when=said("shadow_exit", code=ShadowExit.DPRINTF_ERROR),
        says="the shadow could not write its log",
        steps=[Step("Check the space and the permissions of this file on {schedd}:", c.settings("schedd", "SHADOW_LOG"))],
        sample=s.shadow_exits(44)),
    Reason("shadow_out_of_memory", "shadow_failed", ADMIN,
        when=said("shadow_exit", code=ShadowExit.NO_MEM) | said("shadow_short_of_swap"),
        says="there was too little memory or swap space for a shadow",
        steps=[Step("Free memory on {schedd}, or lower MAX_JOBS_RUNNING in steps: jobs above the new limit are "
                    "evicted. On a host without swap, set RESERVED_SWAP to 0.",
                    c.settings("schedd", "RESERVED_SWAP", "MAX_JOBS_RUNNING"))],
        sample=s.shadow_exits(105)),
    Reason("shadow_killed", "shadow_exception", ADMIN,
        when=said("shadow_died"),
        says="the shadow was killed: {reason}",
        steps=[Step("Find what killed it on {schedd}: look for the OOM killer in the kernel's log, and for a core "
                    "file in LOG.")],
        sample=s.schedd(f"Started shadow for job 1.0 on {CLAIMED}, (shadow pid = 23)",
                        "+9 Shadow pid 23 died with signal 9 (Killed)")),
    Reason("shadow_misused", "shadow_failed", ADMIN,
        when=said("shadow_exit", code=ShadowExit.SHADOW_USAGE),
        says="the shadow did not understand the schedd's arguments",
        steps=[Step("Check that the schedd and this program are of one version. They differ after an upgrade, until "
                    "the schedd is restarted.", c.settings("schedd", "SHADOW"))],
        sample=s.shadow_exits(106)),
    Reason("job_not_marked_running", "shadow_failed", ADMIN,
        when=said("shadow_exit", code=ShadowExit.BAD_STATUS),
        says="the shadow found that its job was not marked as running",
        steps=[Step("Look for a tool or a script that changes JobStatus. If there is none, report it as a bug.")],
        sample=s.shadow_exits(109)),
    Reason("shadow_call_broken_off", "shadow_exception", ADMIN,
        when=said("call_broken_off"),
        says="its connection to the starter broke in the middle of a request",
        steps=[Step("If many shadows fail so at once, {schedd} or its network was overloaded. If it is always one "
                    "machine, its StarterLog says why the starter hung up."), Fetch("starter", True)],
        sample=s.shadow('ERROR "Assertion ERROR on (result)" at line 267 in file NTreceivers.cpp')),
    Reason("shadow_cut_off_from_schedd", "shadow_exception", ADMIN,
        when=said("schedd_not_reached", "result_lost") | (said("final_update_failed") & ~said("shadow_died", "fatal_error")),
        says="it could not reach the schedd to update the job",
        steps=[Step("Check whether the schedd on {schedd} was down or overloaded, and whether its spool disk is full.",
                    c.TOTALS), Fetch("schedd", True)],
        sample=s.shadow("Failed to perform final update to job queue!", "Maximum number of job cleanup retry attempts "
                        "(SHADOW_MAX_JOB_CLEANUP_RETRIES=5) reached; Forcing job requeue!")),
    Reason("shadow_cannot_log_event", "shadow_exception", OWNER,
        when=said("event_not_logged"),
        says="it could not write to the job's log file",
        steps=[Step("Check the permissions of that file, and the space and quota of its disk.", c.job_attributes("UserLog"))],
        sample=s.shadow('ERROR "UserLog Unable to log ULOG_JOB_TERMINATED event" at line 90 in file baseshadow.cpp')),
    Reason("shadow_fatal_error", "shadow_exception", ADMIN, instead_of="evicted unknown", priority=LAST,
        when=(said("shadow_exit", code=ShadowExit.EXCEPTION) | said("vacate_reason", code=Vacate.SHADOW_EXCEPTION))
        & ~said("fatal_error", "stack_dump"),
        says="it stopped on a fatal error[ ({reason})]",
        steps=[Step("The job's last line with ERROR in the ShadowLog on {schedd} says why."), Fetch("shadow", True)],
        sample=s.shadow_exits(4)),
    Reason("job_gone_from_machine", "connection_lost", ADMIN,
        when=said("starter_not_found"),
        says="when the shadow reconnected, the machine no longer had the job",
        steps=[Step("The starter died, the startd restarted, or the machine gave up waiting. Its StartLog says which. "
                    "The job is matched again by itself.")],
        sample=s.shadow(_LOST, "+99 Reconnect FAILED: Job not found at execution machine")),
    Reason("job_lease_ran_out", "connection_lost", ADMIN,
        when=said("lease_ran_out"),
        says="the machine did not answer before the job's lease ran out",
        steps=[_MACHINE_OR_NETWORK],
        sample=s.shadow(_LOST, "+2490 Reconnect FAILED: Job disconnected too long: JobLeaseDuration (2400 seconds) expired")),
    Reason("job_without_lease", "connection_lost", OWNER,
        when=said("no_lease"),
        says="the job cannot reconnect, so any break in the connection ends its run",
        steps=[Step("Give the job a job_lease_duration above 0.", c.job_attributes("JobLeaseDuration"))],
        sample=s.shadow(_LOST, "+90 This job cannot reconnect to starter, so job exiting")),
    Reason("shadow_never_returned", "connection_lost", ADMIN,
        when=said("starter_deserted"),
        says="the starter lost its shadow for a whole lease",
        steps=[Step("Check whether {schedd} or its schedd was down, and the network between the two hosts."),
               Fetch("shadow", True)],
        sample=s.starter("+2400 No reconnect from shadow for 2400 seconds, aborting job execution!")),
    Reason("reconnect_failed", "connection_lost", ADMIN, instead_of="evicted unknown", priority=LAST,
        when=said("shadow_exit", code=ShadowExit.RECONNECT_FAILED) | said("vacate_reason", code=Vacate.RECONNECT_FAILED),
        says="the shadow could not reconnect to the job[ ({reason})]",
        steps=[_MACHINE_OR_NETWORK],
        sample=s.shadow_exits(116)),
]  # fmt: skip
