"""The job's own policy, or the system's, holds, removes or requeues it."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Reason

_REQUEUED = "Job 1.0 is being put back in the job queue: The job attribute OnExitRemove expression 'ExitCode == 0' evaluated to FALSE"

REASONS = [
    Reason("requeued_on_exit", "job_requeued", OWNER,
        when=said("being_requeued"),
        says="its on_exit_remove or max_retries puts it back each time that it exits",
        steps=[Step("The job's own output says why it exits as it does. Mend that, or the expression:", c.job_attributes("ExitCode", "OnExitRemove"))],
        sample=s.shadow(_REQUEUED, "**** condor_shadow (condor_SHADOW) pid 23 EXITING WITH STATUS 107", *s.shadow_lines(_REQUEUED))),
]  # fmt: skip
