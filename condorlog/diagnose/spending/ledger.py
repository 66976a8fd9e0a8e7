"""Works out a job's time when it is first asked for."""

from collections import defaultdict
from functools import cached_property

from condorlog.correlate.accounts import ON_A_SLOT
from condorlog.diagnose.ordinary import Jobs, Verdicts
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Finding, Job, Verdict
from condorlog.diagnose.spending.ads import with_ad
from condorlog.diagnose.spending.costs import Cost
from condorlog.diagnose.spending.course import Course, Lookups, may_have_failed
from condorlog.diagnose.spending.open_runs import OpenRuns
from condorlog.diagnose.spending.ordinary import summed
from condorlog.diagnose.spending.queues import UNWATCHED, Queues
from condorlog.diagnose.spending.runs import RunSteps
from condorlog.diagnose.spending.sizes import Sizes
from condorlog.diagnose.spending.spans import RUNNING, Alike, Loss, Spent


class Ledger:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._spent: dict[Job, Spent] = {}

    @cached_property
    def _lookups(self) -> Lookups:
        return Lookups(self._pool.beginnings(), RunSteps(), OpenRuns(self._pool), Sizes())

    @cached_property
    def _queues(self) -> Queues:
        return Queues(self._pool)

    def spent(self, job: Job) -> Spent:
        if job not in self._spent:
            self._spent[job] = Spent() if self._pool.is_undated else self._worked_out(job)
        return self._spent[job]

    def summed(self, jobs: Jobs) -> list[Alike]:
        own = [Alike(job.submitter, 1, self.spent(job)) for job in jobs.unusual]
        return [*own, *(summed(self._pool, jobs.rows, self._lookups.beginnings, self.spent) if len(jobs.rows) else ())]

    def _worked_out(self, job: Job) -> Spent:
        spent = Course(self._lookups, job, self._pool.attempts(job.attempt_ids), self._queues.of(job)).spent()
        if job.dag is not None and not spent.totals and (judged := self._pool.dag_of.get(job.id)):
            spent.add(RUNNING, judged.dag.last.time - judged.dag.first.time or None)
        return with_ad(spent, job, job.ad[1]) if job.ad else spent

    def job_of(self, verdict: Verdict) -> Job | None:
        return self._pool.jobs.unusual.get((verdict.attempt.schedd, verdict.attempt.job_id or ""))

    def loss(self, verdict: Verdict) -> Loss | None:
        """None unless it is a try that failed."""
        if not may_have_failed(verdict):
            return None
        if self._pool.is_undated:
            return Loss(None, waiting=None, on_hold=None)
        job = self.job_of(verdict)
        spent = self.spent(job) if job else Course(self._lookups, None, [verdict], UNWATCHED).spent()
        return spent.losses.get(verdict.id)

    def costs_of_machines(self, verdicts: Verdicts) -> dict[str, Cost]:
        """A machine is left out if the logs show only matches to it, and so not how its tries went."""
        losses: defaultdict[str | None, list[Loss]] = defaultdict(list)
        losses.update({stream.name: [] for stream in self._pool.all_streams("startd")})
        losses.update({machine: [] for machine in verdicts.machines})
        for verdict in verdicts.unusual:
            if (loss := self.loss(verdict)) or verdict.attempt.phase in ON_A_SLOT:
                losses[verdict.attempt.machine] += filter(None, [loss])
        return {machine: Cost.of(own) for machine, own in losses.items() if machine}

    def cost_of_finding(self, finding: Finding) -> Cost:
        """A finding with no failed try, such as a job that nothing matches, has only its `time_lost`."""
        losses = list(filter(None, map(self.loss, self._pool.attempts(finding.attempt_ids))))
        return Cost.of(losses) if losses else Cost()
