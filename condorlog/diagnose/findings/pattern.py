"""Failures of one cause with one culprit: how bad, since when, and at what cost."""

from collections import Counter
from functools import cached_property

from condorlog.align import Stream
from condorlog.diagnose.case import Case, is_usable
from condorlog.diagnose.findings.factors import Factor
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Job, Verdict, ids_of
from condorlog.model.causes import Blame
from condorlog.model.clues import Clue, has
from condorlog.model.identifiers import sole
from condorlog.model.steps import ADMIN
from condorlog.reasons import is_specific


class Pattern:
    """Failures of one cause with one culprit, set against that culprit's other attempts."""

    def __init__(self, pool: Pool, blame: Blame, verdicts: list[Verdict], factor: Factor | None = None) -> None:
        self.pool, self.blame, self.verdicts, self.factor = pool, blame, verdicts, factor
        self.cause = verdicts[0].cause
        self.typical = _typical(verdicts)
        self.first, self.last = min(v.time for v in verdicts), max(v.time for v in verdicts)
        self.jobs = pool.jobs_of(verdicts)
        self.ids = set(ids_of(verdicts))
        self.decided = [job for job in self.jobs if job.is_stuck and job.deciding_id in self.ids]
        self.stuck = [job for job in self.decided if job.is_blocked]
        self.machine = verdicts[0].attempt.machine if blame is Blame.MACHINE else None
        self.schedd = sole({verdict.attempt.schedd for verdict in verdicts} - {None})
        of_host = {Blame.MACHINE: pool.on_machine[self.machine], Blame.SCHEDD: pool.of_schedd[self.schedd]}
        self.peers = factor.members if factor else of_host.get(blame, [])
        self.successes = self._successes()

    def _successes(self) -> list[int]:
        """When the culprit got past the step at which these attempts failed."""
        if self.blame is Blame.POOL and self.typical.stage != "negotiation":
            return [one.attempt.time for one in self.pool.verdicts if one.cause == "ok" and not one.attempt.is_local]
        if self.blame is Blame.POOL:
            return [cycle.start for cycle in self.pool.correlated.cycles if cycle.n_slots]
        if self.typical.stage == "negotiation":
            return [
                verdict.attempt.by("negotiator").time
                for verdict in self.peers
                if verdict.stage != "negotiation" and verdict.attempt.by("negotiator")
            ]
        return [
            verdict.attempt.time
            for verdict in self.peers
            if verdict.ran and verdict.id not in self.ids and verdict.cause != "unknown"
        ]

    @cached_property
    def last_success(self) -> int | None:
        return max((time for time in self.successes if time <= self.first), default=None)

    @cached_property
    def recovered_at(self) -> int | None:
        return None if self.stuck else min((time for time in self.successes if time > self.last), default=None)

    @property
    def is_interleaved(self) -> bool:
        """Other tries worked between these failures, so there is no moment at which it broke."""
        return any(self.first < time <= self.last for time in self.successes)

    @property
    def streams(self) -> list[Stream]:
        """The logs of the daemons involved."""
        machine = self.typical.attempt.machine if self.factor and self.factor.trait.is_of_machines else self.machine
        involved = [("startd", machine), ("schedd", self.schedd)]
        streams = [stream for daemon, host in involved if host for stream in self.pool.streams(daemon, host)]
        if self.typical.stage == "negotiation":
            streams += self.pool.all_streams("negotiator", "collector")
        return streams

    @property
    def is_owners_view(self) -> bool:
        return self.typical.attempt.is_only_in_event_log

    @property
    def is_given_up(self) -> bool:
        """Its jobs were removed before they got past it, and their owner still wants to know what to change."""
        fates = {(job.state, job.cause) for job in self.jobs}
        return self.is_owners_view and fates == {("removed", self.cause)}

    @property
    def clues(self) -> tuple[Clue, ...]:
        """What only the failures together show."""
        is_machines_fault = self.cause == "black_hole" or Case.of_verdict(self.pool, self.typical).audience is ADMIN
        is_anothers = self.is_owners_view or self.machine in self.pool.aligned.names.glideins
        is_avoidable = is_anothers and is_usable(self.machine) and is_machines_fault and len(self.verdicts) > 1
        return (
            *([self.factor.clue] if self.factor else []),
            *[Clue("owners_view")] * self.is_owners_view,
            *[Clue("runs_no_job")] * self.runs_no_job,
            *[Clue("hold_loop")] * self.is_hold_loop,
            *[Clue("avoidable")] * is_avoidable,
            *[Clue("given_up")] * self.is_given_up,
        )

    @property
    def runs_no_job(self) -> bool:
        """It fails every job, whoever's it is, and none is running there."""
        has_worked = any(time > self.first for time in self.successes)
        is_busy = any(verdict.cause == "ok" and verdict.attempt.end is None for verdict in self.peers)
        if self.is_owners_view and len(self.jobs) < 3:  # an event log may leave out everyone else's jobs
            return False
        never_start = self.cause == "starter_failed" and not any(verdict.ran for verdict in self.verdicts)
        return (
            (never_start or self.cause == "black_hole") and len(self.verdicts) >= 3 and not has_worked and not is_busy
        )

    @property
    def is_hold_loop(self) -> bool:
        holds = Counter(verdict.attempt.job_id for verdict in self.verdicts)
        return self.cause == "job_held" and any(holds[job.job_id] >= 3 for job in self.stuck)

    @property
    def needs_no_repair(self) -> bool:
        """Holds that have all been released, or whose jobs are gone."""
        is_over = bool(self.jobs) and not any(job.state == "held" for job in self.decided)
        return self.cause == "job_held" and is_over and not (self.is_hold_loop or self.is_given_up or self.factor)

    @cached_property
    def time_lost(self) -> int | None:
        """For each job, from its first such try to the run that worked, or to the end of the logs."""
        if self.cause == "black_hole":  # its jobs have left the queue
            return None
        if not self.jobs:
            return self.last - self.first or None

        def lost(job: Job) -> int:
            began = next(
                verdict.attempt.time for verdict in self.pool.attempts(job.attempt_ids) if verdict.id in self.ids
            )
            worked = (
                verdict.attempt.time
                for verdict in self.pool.attempts(job.attempt_ids)
                if verdict.cause == "ok" and verdict.attempt.time >= began
            )
            return max(0, next(worked, (self.pool.end if job.is_blocked else job.last_seen) or began) - began)

        return sum(map(lost, self.jobs)) or None


def _typical(verdicts: list[Verdict]) -> Verdict:
    """The first of the surest, in the commonest form. Only a first denial gives its full reason."""
    shown = [
        one
        for one in verdicts
        if (is_specific(one.reason) or has(one.clues, "unusual_line")) and not has(one.clues, "borrowed")
    ]
    verdicts = shown or verdicts
    surest = max(verdict.confidence for verdict in verdicts)
    sure = [verdict for verdict in verdicts if verdict.confidence == surest]
    commonest = Counter(verdict.reason for verdict in sure).most_common(1)[0][0]
    return next(verdict for verdict in sure if verdict.reason == commonest)
