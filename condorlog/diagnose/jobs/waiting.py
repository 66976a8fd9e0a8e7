"""Whether waiting helps a job that the negotiator rejects. A full pool and an impossible job are logged alike."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from condorlog.basics.words import agreeing, listed
from condorlog.correlate import Attempt, Cycle
from condorlog.diagnose.daemons import Fault
from condorlog.diagnose.ordinary import Verdicts
from condorlog.diagnose.pool import Coverage, cycles_of
from condorlog.diagnose.results import Job, Outlook, Quote, Verdict
from condorlog.model.causes import Blame, Severity
from condorlog.model.clues import Clue, has
from condorlog.model.identifiers import cluster_of, parent_slot_id, slot_id, user

_LEAST_PASSED_OVER = 3  # cycles


class Waiting:
    def __init__(self, coverage: Coverage, verdicts: Verdicts, faults: list[Fault]) -> None:
        self._coverage, self._verdicts, self._faults = coverage, verdicts, faults

    def with_outlook(self, job: Job, attempts: list[Verdict], deciding: Verdict) -> Job:
        cycles = rejecting_cycles(job, attempts)
        outlook = _outlook(self._coverage, job, cycles, deciding)
        manager = deciding.attempt.by("negotiator").stream.host or ""
        clues = [*deciding.clues, *job.clues, Clue("outlook", {"outlook": outlook.name, "manager": manager})]
        clues += self._machines_out(job)
        if job.cause == "no_match" and outlook in (Outlook.POOL_BUSY, Outlook.UNKNOWN):
            clues += self._passed_over(job, attempts)
        counts = []
        if user(job.submitter) == "DedicatedScheduler" or has(clues, "too_many_nodes"):
            # A parallel job can use only the slots that name its schedd, and that schedd counts them.
            streams = self._coverage.streams("schedd", job.schedd)
            counts = [event for stream in streams for event in stream.events({"dedicated_slots_found"})][-1:]
            clues.append(Clue("parallel_job", counts[0].fields if counts else {}))
        quotes, is_gone = (*job.quotes, *map(Quote.of, counts)), outlook is Outlook.WITHDRAWN
        return replace(job, outlook=outlook, has_gone_quiet=is_gone, clues=tuple(clues), quotes=quotes)

    def _machines_out(self, job: Job) -> Iterator[Clue]:
        of_machines = (fault for fault in self._faults if fault.blocks is Blame.MACHINE and not fault.only_for)
        if out := [fault for fault in of_machines if may_explain(fault, job)]:
            names = dict.fromkeys(self._coverage.short(fault.case.host or "a machine") for fault in out)
            is_absent = all(fault.case.cause in ("collector_unreachable", "daemon_crashed") for fault in out)
            state = f"{agreeing(len(names), 'is', 'are')} {'missing from the pool' if is_absent else 'out of service'}"
            if all(fault.case.cause == "daemon_fault" and fault.severity < Severity.error for fault in out):
                state = agreeing(len(names), "offers less than it should", "offer less than they should")
            yield Clue("machine_out", {"missing": listed(names, 3), "state": state})

    def _passed_over(self, job: Job, attempts: list[Verdict]) -> Iterator[Clue]:
        """The cycles that rejected the job, and then gave a part of a machine to a job of another cluster."""
        own, cycles = set(job.rejection_ids), set()
        for rejection in (verdict.attempt.by("negotiator") for verdict in attempts if verdict.id in own):
            later = self._last_start_on_a_part.get(rejection.cycle)
            is_later = later and later.by("negotiator").ids[0] > rejection.ids[0]
            if later and is_later and (later.schedd, cluster_of(later.job_id)) != (job.schedd, cluster_of(job.job_id)):
                cycles.add(rejection.cycle)
        if len(cycles) >= _LEAST_PASSED_OVER:
            yield Clue("passed_over", {"n_cycles": str(len(cycles))})

    @cached_property
    def _last_start_on_a_part(self) -> dict[Cycle | None, Attempt]:
        verdicts, ordinary = self._verdicts, self._verdicts.ordinary
        # The runs on one claim have the same match and the same slot, so its last will do.
        lasts = Verdicts(verdicts.unusual, ordinary.runs.closers, ordinary)
        runs = (verdict.attempt for verdict in lasts if verdict.ran and verdict.attempt.by("negotiator"))
        on_parts = (run for run in runs if slot_id(run.slot) != parent_slot_id(run.slot))
        in_order = sorted(on_parts, key=lambda run: run.by("negotiator").ids[0])
        return {cycle: run for run in in_order if (cycle := run.by("negotiator").cycle)}


def is_made_late(coverage: Coverage, schedd: str | None, cluster: str) -> bool:
    """Whether the schedd makes this cluster's jobs only as earlier ones leave the queue."""
    streams = coverage.streams("schedd", schedd) if schedd else coverage.all_streams("schedd")
    made = (job for stream in streams for log in stream.logs for (job,) in log.distinct({"job_materialized"}, "job_id"))
    return any((job or "").startswith(f"{cluster}.") for job in made)


def rejecting_cycles(job: Job, attempts: list[Verdict]) -> list[Cycle]:
    own = set(job.rejection_ids)
    return cycles_of(
        verdict for verdict in attempts if verdict.id in own and job.cause in (verdict.cause, "slots_fragmented")
    )


def _outlook(coverage: Coverage, job: Job, cycles: list[Cycle], deciding: Verdict) -> Outlook:
    idleness = coverage.idleness
    if has(deciding.clues, "too_many_nodes"):
        return Outlook.HOPELESS
    if not cycles:
        return Outlook.UNKNOWN
    following = coverage.correlated.cycles[cycles[-1].number + 1 : cycles[-1].number + 41]
    later = [cycle for cycle in following if cycle.manager == cycles[-1].manager]
    later = [cycle for cycle in later if not cycle.found_pool_full and job.submitter not in cycle.at_ceiling]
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
