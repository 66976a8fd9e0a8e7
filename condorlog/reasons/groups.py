"""The first step for a fault that a whole site, version of HTCondor, user or submit host shares, whatever its reason."""

from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Step

_SITE, _VERSION = (said("shared", trait=trait) for trait in ("site", "version"))
_IS_OWNER = said("owners_view")
_NOT_AT_SITE = '`!regexp("[.]{shared_pattern}$", Machine, "i")`'
_KEEP_AWAY = (
    "on the central manager, add {} to NEGOTIATOR_SLOT_CONSTRAINT (with && if it is set), and run condor_reconfig. "
    "Running jobs go on, but no user gets a new match there until you take it out."
)

STEPS = [
    Step("Send the quoted lines to whoever runs {shared}. To keep jobs away meanwhile: " + _KEEP_AWAY.format(_NOT_AT_SITE),
         who=ADMIN, only_if=_SITE & ~_IS_OWNER),
    Step("Tell your administrator about {shared}. To keep new jobs away meanwhile, add " + _NOT_AT_SITE +
         " to the requirements in the submit file.", who=OWNER, only_if=_SITE & _IS_OWNER),
    Step("Compare the machines that have HTCondor {shared} with the others, and read that version's release notes. "
         "Try a version that works on one of them.", who=ADMIN, only_if=_VERSION),
    Step("The same machines run other users' jobs. Compare the jobs and the account of {shared} with theirs.",
         who=ADMIN, only_if=said("shared", trait="user")),
    Step("The same machines run jobs from other submit hosts. Compare the settings of {schedd} with theirs.",
         who=ADMIN, only_if=said("shared", trait="schedd")),
]  # fmt: skip
