"""Whether waiting helps a job that the negotiator rejects. A full pool and an impossible job are logged alike."""

from condorlog.correlate import Cycle
from condorlog.diagnose.daemons import Fault
from condorlog.diagnose.pool import Coverage, cycles_of
from condorlog.diagnose.results import Job, Outlook, Verdict
from condorlog.model.causes import Blame
from condorlog.model.clues import has


def rejecting_cycles(job: Job, attempts: list[Verdict]) -> list[Cycle]:
    own = set(job.rejection_ids)
    return cycles_of(verdict for verdict in attempts if verdict.id in own and verdict.cause == job.cause)


def outlook_of(coverage: Coverage, job: Job, attempts: list[Verdict], deciding: Verdict) -> Outlook:
    cycles, idleness = rejecting_cycles(job, attempts), coverage.idleness
    if has(deciding.clues, "too_many_nodes"):
        return Outlook.HOPELESS
    if not cycles:
        return Outlook.UNKNOWN
    following = coverage.correlated.cycles[cycles[-1].number + 1 :][:40]
    later = [cycle for cycle in following if cycle.manager == cycles[-1].manager]
    if sum(bool(cycle.n_slots) and job.schedd not in cycle.unreached for cycle in later) >= 3:
        return Outlook.WITHDRAWN
    beside_idle = [cycle for cycle in cycles if idleness.any_idle(cycle)]
    if len(beside_idle) >= 2:
        if job.cause == "no_match" and idleness.every_slot_was_tried(cycles):
            return Outlook.HOPELESS
        if all(map(idleness.pool_was_empty, cycles[-2:])):  # no job is left whose end could free anything
            return Outlook.HOPELESS
    if beside_idle:
        return Outlook.BESIDE_IDLE_SLOTS
    return Outlook.POOL_BUSY if job.cause != "no_match" or idleness.is_full(cycles[-1]) else Outlook.UNKNOWN


def may_explain(fault: Fault, job: Job) -> bool:
    """Whether a daemon's fault can be why the negotiator finds nothing for this job."""
    if fault.blocks is Blame.MACHINE:
        return job.cause == "no_match" and fault.events[0].time <= (job.last_seen or 0)
    return fault.blocks is Blame.POOL or (fault.blocks is Blame.SCHEDD and fault.case.host in (None, job.schedd))
