"""What mostly shows in a job's event log: a site's limits, what the job used, and the wait for a transfer."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.hold_conditions import with_fields_of
from condorlog.reasons.reason import LAST, Reason


def _logged(code: int, text: str) -> s.Sample:
    return {"job.log": f"{code:03} (001.000.000) 2026-03-07 10:01:30 {text}\n...\n"}


def _removed(why: str) -> s.Sample:
    return _logged(9, f"Job was aborted.\n\tJob removed by SYSTEM_PERIODIC_REMOVE due to {why}.")


REASONS = [
    Reason("removed_for_run_time", "removed_by_policy", OWNER,
        when=said("removed_for_time"),
        says="it ran longer than it was allowed to",
        steps=[Step("Ask for more time in the submit file, or split the work into shorter jobs. Then submit again. "
                    "Each site has its own way to ask for time, such as +MaxRuntime at CERN, so see its documentation.")],
        sample=_removed("wall time exceeded allowed max")),
    Reason("removed_for_memory", "removed_by_policy", OWNER,
        when=said("removed_for_memory"),
        says="it used more memory than it was allowed to",
        steps=[Step("Raise request_memory above what it used, and submit again. This shows both, in MB:",
                    c.Command("condor_history {name} {job} -limit 1 -af:l MemoryUsage RequestMemory", "schedd"))],
        sample=_removed("memory usage exceeded")),
    Reason("removed_for_disk", "removed_by_policy", OWNER,
        when=said("removed_for_disk"),
        says="it used more disk than it was allowed to",
        steps=[Step("Raise request_disk above what it used, or write less. Then submit again. This shows both, in KB:",
                    c.Command("condor_history {name} {job} -limit 1 -af:l DiskUsage RequestDisk", "schedd"))],
        sample=_removed("disk usage exceeded allowed max")),
    Reason("removed_by_site_rule", "removed_by_policy", OWNER,
        when=with_fields_of(said("removed_by_site"), "own_words"),
        says="the schedd's own rule applied[ ({words})]",
        steps=[Step("The administrator of {schedd} sets this policy. Change the job to keep within it, or ask them. Then "
                    "submit again.", c.settings("schedd", "SYSTEM_PERIODIC_REMOVE"))],
        sample=_removed("too many restarts")),
    Reason("evicted_over_its_memory", "evicted", OWNER, priority=LAST,
        when=said("left_over_its_memory"),
        says="it had used {memory_used} MB of memory and asked for {memory_asked} MB, which is probably why",
        steps=[Step("Raise its request, in MB. It counts from the job's next start.", c.edit_job("RequestMemory", "<MB>")),
               Fetch("startd", True)],
        sample=_logged(4, "Job was evicted.\n\tPartitionable Resources : Usage Request\n\tMemory (MB) : 900 128")),
    Reason("waits_in_transfer_queue", "transfer_queued", OWNER,
        when=said("in_transfer_queue") & ~said("uploads_waiting"),
        says="the submit host limits how many jobs get their files at once",
        steps=[Step("Wait: the job keeps its slot, and starts when its turn comes. Smaller input files shorten the queue."),
               Step("If the disk and network of {schedd} can take more, raise this:",
                    c.settings("schedd", "MAX_CONCURRENT_UPLOADS"), who=ADMIN)],
        sample=_logged(40, "Entered queue to transfer input files")),
]  # fmt: skip
