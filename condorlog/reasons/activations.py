"""The startd has granted the claim, and refuses to start the job on it. Refusals by START are in `claims`."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import Condition, said
from condorlog.model.codes import StarterExit, Vacate
from condorlog.model.steps import ADMIN, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import LAST, Alone, Lasts, Reason
from condorlog_parsers.samples import EP, SLOT1

_UNTOLD = "evicted unknown"
_REQUEST = f"Request to run on {SLOT1} {EP} was"
_REPAIR = [
    Step("See which slots are broken, and why (HTCondor 24.2 or later):", c.Command("condor_status -broken")),
    Step("On {machine}, fix what that names, such as a job's leftover process, logical volume or cgroup. If the slot "
         "stays broken, restart the startd.",
         c.RESTART_STARTD),
]  # fmt: skip


def _code(code: Vacate) -> Condition:
    return said("run_refused", "vacate_reason", code=code)


def _by_shadow(*lines: str) -> s.Sample:
    return s.log("ShadowLog", *lines, prefix="(1.0) (23): ")


def _refused(code: int, reason: str) -> s.Sample:
    return _by_shadow(f"{_REQUEST} REFUSED code={code} {reason}")


REASONS = [
    Reason("slot_broken", "activation_refused", ADMIN, instead_of=_UNTOLD,
        when=_code(Vacate.ACTIVATION_REFUSED_BROKEN) | said("refused_as_broken"),
        says="the slot is broken[ ({reason})]",
        steps=_REPAIR,
        sample=s.startd("slot1: activate_claim refused: Could not terminate all job processes")),
    Reason("slot_marked_broken", "daemon_fault", ADMIN,
        when=said("slot_broken"),
        alone=Alone(Severity.warning, Lasts.UNTIL_RESTART, "A slot[ on {its_host}] is broken, and takes no more jobs"),
        says="its last job left something behind[ ({reason})]",
        steps=_REPAIR,
        sample=s.startd("Starter exit code: 15 which is SlotBrokenCode=4 Reason=Could not clean up Logical Volume")),
    Reason("starter_left_remains", "starter_failed", ADMIN,
        when=said("starter_exited", exit_code=(StarterExit.IMMORTAL_LVM, StarterExit.IMMORTAL_JOB_PROCESS,
                                               StarterExit.CGROUP_LOCKED)),
        says="the starter could not clean up after the job (status {exit_code}), which can leave the slot broken",
        more="Status 15 means a logical volume that stayed, 16 a process, and 18 a cgroup.",
        steps=_REPAIR,
        sample=s.while_running("+90 Starter pid 24 exited with status 16")),
    Reason("slot_broken_by_job", "starter_failed", ADMIN,
        when=said("starter_exited", exit_code=StarterExit.BROKEN_BY_REQUEST),
        says="the job asked for its slot to be marked broken, which a setting for tests allows",
        steps=[Step("Unless this is a test, turn that setting off.", c.settings("startd", "TEST_JOB_CAN_BREAK_SLOT")),
               *_REPAIR],
        sample=s.while_running("+90 Starter pid 24 exited with status 17")),
    Reason("claim_gone_at_activation", "claim_unknown", ADMIN, instead_of=f"activation_refused {_UNTOLD}",
        when=_code(Vacate.ACTIVATION_REFUSED_CLAIM_NOT_FOUND),
        says="the startd no longer knows the claim that it granted",
        steps=[Step("Once is harmless: the job is matched again. If it goes on, the startd on {machine} restarts, or "
                    "its policy drops each claim before the job starts.", c.settings("startd", "START", "CLAIM_WORKLIFE")),
               Fetch("startd", True)],
        sample=_refused(1034, "ClaimId not found")),
    Reason("slot_no_longer_claimed", "activation_refused", ADMIN, instead_of=_UNTOLD,
        when=_code(Vacate.ACTIVATION_REFUSED_UNCLAIMED) | said("refused_while_unclaimed"),
        says="the slot had already left the Claimed state",
        steps=[Step("Once is harmless: the job is matched again. If it goes on, the machine's policy drops each claim "
                    "before the job starts.", c.settings("startd", "START", "PREEMPT")), Fetch("startd", True)],
        sample=_refused(1033, "Not claimed")),
    Reason("slot_still_busy", "activation_refused", ADMIN, instead_of=_UNTOLD,
        when=_code(Vacate.ACTIVATION_REFUSED_NOT_IDLE) | said("refused_while_busy"),
        says="the slot was still busy with an earlier run",
        steps=[Step("The job is matched again by itself. If this goes on, look on {schedd} for shadows that die and "
                    "leave their jobs running."), Fetch("shadow", True)],
        sample=_refused(1032, "Slot is not idle")),
    Reason("slot_still_cleaning", "activation_refused", ADMIN, instead_of=_UNTOLD,
        when=_code(Vacate.ACTIVATION_REFUSED_STILL_CLEANING)
        | (said("run_delayed") & said("activation_failed") & ~said("trouble")),
        says="the slot was still cleaning up after its last job",
        steps=[Step("The job is matched again by itself. If this goes on, look on {machine} for a slow disk, or a "
                    "starter that does not exit."), Fetch("starter", True)],
        sample=_by_shadow(f"{_REQUEST} DELAYED (previous job still being vacated)",
                          "activateClaim(): Too many retries, giving up.")),
    Reason("refused_during_shutdown", "activation_refused", ADMIN, worst=Severity.warning,
        when=_code(Vacate.STARTD_SHUTDOWN) | said("refused_while_stopping"),
        says="the startd is shutting down",
        steps=[Step("Nothing needs fixing, if the shutdown is meant. The job is matched again by itself.")],
        sample=_refused(1013, "STARTD is shutting down")),
    Reason("activation_garbled", "activation_refused", ADMIN, instead_of=_UNTOLD,
        when=_code(Vacate.ACTIVATION_REFUSED_BAD_REQUEST),
        says="the startd could not read the shadow's request",
        steps=[Step("Check the network between {schedd} and {machine}, and compare their versions.", c.VERSIONS)],
        sample=_refused(1026, "expected request ad")),
    Reason("no_room_for_vm", "activation_refused", ADMIN,
        when=said("no_room_for_vm"),
        says="the machine has no room for another virtual machine",
        steps=[Step("Compare the job's vm_memory with the machine's limits:", c.settings("startd", "VM_MEMORY", "VM_MAX_NUMBER"))],
        sample=s.startd("slot1: activate_claim refused: Cannot execute a VM universe job due to insufficient resource")),
    Reason("job_without_universe", "activation_refused", OWNER,
        when=said("no_universe"),
        says="the job's ad has no JobUniverse",
        steps=[Step("Submit the job again with condor_submit. A script or a job transform left the attribute out.")],
        sample=_refused(1027, "No JobUniverse in Job ClassAd")),
    Reason("slot_no_longer_matches", "activation_refused", ADMIN, instead_of=_UNTOLD, priority=LAST,
        when=_code(Vacate.ACTIVATION_REFUSED_NO_MATCH),
        says="the slot matched the job at the claim, and no longer did a moment later",
        steps=[Step("Look in START for what changes in between, such as time or load.", c.settings("startd", "START")),
               Fetch("startd", True)],
        sample=_refused(1027, "Slot does not match job")),
    Reason("activation_failed", "activation_refused", ADMIN, instead_of=_UNTOLD, priority=LAST,
        when=_code(Vacate.FAILED_TO_ACTIVATE_CLAIM),
        says="the shadow could not activate the claim, and was given no reason",
        steps=[Step("Check that {schedd} can reach the startd on {machine}."), Fetch("startd", True)],
        sample=s.vacated(1006, "Failed to activate claim")),
]  # fmt: skip
