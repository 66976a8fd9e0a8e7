"""Input files that several jobs share are staged once on a machine, by a shadow of their own, and that fails."""

from condorlog.model.clues import Condition, said
from condorlog.model.codes import NotStarted, ShadowExit, Vacate
from condorlog.model.steps import ADMIN, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Reason
from condorlog.reasons.starters import NOT_RUN, THEN_RELEASE, UNTOLD

_MISTAKEN = f"{UNTOLD} activation_refused"
_WITHOUT = Step("To do without, list them in transfer_input_files instead, and submit again.", who=OWNER)


def _not_started(*subcodes: NotStarted) -> Condition:
    held = said("going_on_hold", hold_code=Vacate.JOB_NOT_STARTED, hold_subcode=subcodes)
    return said("vacate_reason", code=Vacate.JOB_NOT_STARTED, subcode=subcodes) | held


REASONS = [
    Reason("common_files_not_sent", NOT_RUN, OWNER, instead_of=_MISTAKEN,
        when=said("common_files_failed")
        | said("shadow_exit", code=(ShadowExit.CXFER_FAILED_REQUEUE, ShadowExit.CXFER_FAILED_HOLD))
        | _not_started(NotStarted.COMMON_TRANSFER_BAD_REPLY, NotStarted.COMMON_TRANSFER_FAILED),
        says="the common input files could not be transferred",
        steps=[Step("Check that these files exist on {schedd}, and that {machine} has room for them."),
               Fetch("shadow", True), Fetch("starter", True), THEN_RELEASE],
        sample=s.shadow_exits(117)),
    Reason("common_files_not_mapped", NOT_RUN, ADMIN, instead_of=f"{_MISTAKEN} shadow_exception",
        when=said("common_files_not_mapped") | said("shadow_exit", code=ShadowExit.MAPPING_FAILED)
        | _not_started(NotStarted.COMMON_MAPPING_FAILED),
        says="the common input files could not be put into the job's scratch directory",
        steps=[Step("The StarterLog says why. Check that the staged files are still under EXECUTE on {machine}."),
               Fetch("starter", True), _WITHOUT],
        sample=s.shadow_exits(119, "+9 Shadow for 1.0 failed to map common files.")),
    Reason("common_files_slot_not_shared", NOT_RUN, ADMIN, instead_of=_MISTAKEN,
        when=_not_started(NotStarted.SLOT_COLORING_FAILED, NotStarted.SLOT_COLORING_BAD_REPLY,
                          NotStarted.OFFER_RESOURCES_FAILED),
        says="the common input files arrived, and the slot could not then be handed on to the jobs",
        steps=[Step("The schedd tries again after a cool-down. If it goes on, check the load on {schedd}."),
               Fetch("startd", True), _WITHOUT],
        sample=s.vacated(1003, "Starter could not release execution resources after staging common files.", 4)),
    Reason("common_files_not_listed", "job_held starter_failed", OWNER, instead_of=_MISTAKEN,
        when=_not_started(NotStarted.CATALOG_NAME_ERROR),
        says="the shadow could not work out the job's common input files",
        steps=[Step("Check how the submit file names them."), _WITHOUT],
        sample=s.held(1003, 7, "Internal error: failed to compute common input file catalogs.")),
]  # fmt: skip
