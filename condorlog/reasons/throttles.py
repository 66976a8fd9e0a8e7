"""The schedd holds its own jobs back."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Alone, Reason

REASONS = [
    Reason("max_jobs_running", "schedd_limit", ADMIN, alone=Alone(Severity.note, matters_afterwards=True),
        when=said("requests_withheld"),
        says="it has reached MAX_JOBS_RUNNING",
        more="It offers the negotiator no more jobs, whatever slots are free.",
        steps=[Step("Wait for its running jobs to end, or raise the limit if {daemon_host} has the memory for more shadows.",
                    c.settings("schedd", "MAX_JOBS_RUNNING"))],
        sample=s.schedd("Reached MAX_JOBS_RUNNING: no more can run")),
    Reason("upload_queue_full", "transfer_queued", ADMIN,
        when=said("uploads"),
        says="the schedd's transfer queue is full",
        more="It sends the files of at most {limit} at a time, and has {n_waiting} waiting.",
        steps=[Step("Wait: the job keeps its slot meanwhile. If the disk and network of {schedd} can take more, raise this:",
                    c.settings("schedd", "MAX_CONCURRENT_UPLOADS"))],
        sample=s.shadow() | s.schedd("+9 TransferQueueManager stats: active up=1/1 down=0/100; waiting up=3 down=0")),
]  # fmt: skip
