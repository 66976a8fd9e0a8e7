"""The shadow fails on the submit host."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.codes import ShadowExit
from condorlog.model.steps import ADMIN, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Reason
from condorlog_parsers.samples import CLAIMED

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
        when=said("shadow_exit", code=ShadowExit.NO_MEM),
        says="there was no memory for a shadow",
        steps=[Step("Free memory on {schedd}, or run fewer jobs at once.",
                    c.settings("schedd", "RESERVED_SWAP", "MAX_JOBS_RUNNING"))],
        sample=s.shadow_exits(105)),
    Reason("shadow_killed", "shadow_exception", ADMIN,
        when=said("shadow_died"),
        says="the shadow was killed: {reason}",
        steps=[Step("Find what killed it on {schedd}: look for the OOM killer in the kernel's log, and for a core "
                    "file in LOG.")],
        sample=s.schedd(f"Started shadow for job 1.0 on {CLAIMED}, (shadow pid = 23)",
                        "+9 Shadow pid 23 died with signal 9 (Killed)")),
]  # fmt: skip
