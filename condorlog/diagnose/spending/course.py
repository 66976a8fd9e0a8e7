"""Walks through one job's attempts and changes of status, and gives each stretch of time to one span."""

from collections import deque
from typing import NamedTuple

from condorlog.correlate import Attempt, Cycle
from condorlog.correlate.accounts import QUEUE, RUN
from condorlog.correlate.beginnings import Beginnings
from condorlog.correlate.pairing import SLACK
from condorlog.diagnose.results import Job, Verdict
from condorlog.diagnose.spending.open_runs import OpenRuns
from condorlog.diagnose.spending.queues import RELEASED, SUBMITTED, Queued
from condorlog.diagnose.spending.runs import RunSteps, are_nodes_of_one_run, logged_end
from condorlog.diagnose.spending.sizes import Sizes, size_of_job
from condorlog.diagnose.spending.spans import (
    FAILED_TRIES,
    HELD,
    OF_A_RUN,
    RUNNING,
    STARTING,
    TRANSFER_IN,
    TRANSFER_OUT,
    WAITING,
    Loss,
    Spent,
    divided,
)
from condorlog.events import Event
from condorlog.model.clues import has

_PENDING = ("transfer_queued", "job_deferred")
"""With these causes, a run that has not ended is slow to start, and has not failed."""
_STATUS_AFTER = {"job_held": HELD, "removed_by_policy": None, "ok": None, "unknown": None}
"""After a try that failed in any other way, the job is idle."""


class Lookups(NamedTuple):
    """What is worked out once for the whole pool."""

    beginnings: Beginnings
    steps: RunSteps
    open_runs: OpenRuns
    sizes: Sizes


def may_have_failed(verdict: Verdict) -> bool:
    """A run that was stopped, or whose outcome is not logged, has failed if its job had to run again."""
    attempt = verdict.attempt
    if verdict.cause != "ok":
        return verdict.is_failure or attempt.phase is RUN
    return attempt.end is None or has(verdict.clues, "stopped") or attempt.by("starter").has("starter_stopping")


class Course:
    def __init__(self, lookups: Lookups, job: Job | None, verdicts: list[Verdict], queued: Queued) -> None:
        self._lookups, self._job, self._verdicts, self._watched = lookups, job, verdicts, queued.watched
        self._changes = deque(queued.changes)
        self._spent = Spent(has_entries=queued.has_entries)
        self._now: int | None = None
        """All time up to here is counted. It never goes back, so no two spans overlap."""
        self._status: str | None = None
        """Waiting or held, if the job is known to be."""
        self._is_stated = False
        """A line says that the job is idle. Otherwise that only follows from a failure."""
        self._is_fresh = False
        """Nothing has happened since its submission."""
        self._blamed: Loss | None = None
        self._matched_in: Cycle | None = None
        self._runs = [verdict for verdict in verdicts if verdict.attempt.phase is RUN]
        self._size = (
            size_of_job(job, (run.attempt for run in self._runs)) if job and (job.ad or queued.has_entries) else None
        )

    def spent(self) -> Spent:
        spent, nodes = self._spent, self._nodes_of_runs()
        for verdict in self._verdicts:
            attempt = verdict.attempt
            while self._changes and self._comes_before(self._changes[0], attempt):
                self._changed(self._changes.popleft())
            if attempt.phase is RUN:
                if verdict in nodes:
                    self._ran(nodes[verdict])
            elif attempt.phase is QUEUE:
                self._reach(attempt.time)
                self._failed(verdict, Loss(0))
            elif verdict.is_failure and verdict.stage != "negotiation":
                self._not_claimed(verdict)
            elif verdict.is_rejection or verdict.stage == "negotiation":
                self._rejected(attempt)
            else:
                self._matched(attempt)
        for change in self._changes:
            self._changed(change)
        self._finish()
        return spent

    def _nodes_of_runs(self) -> dict[Verdict, list[Verdict]]:
        """Each run's first node, with all its nodes."""
        runs: list[list[Verdict]] = []
        for verdict in self._runs:
            if runs and are_nodes_of_one_run(runs[-1][0].attempt, verdict.attempt):
                runs[-1].append(verdict)
            else:
                runs.append([verdict])
        return {nodes[0]: nodes for nodes in runs}

    # In the queue

    def _is_watched(self, first: int, last: int) -> bool:
        return any(start - SLACK <= first and last <= end + SLACK for start, end in self._watched)

    def _reach(self, time: int, is_stated: bool = False) -> int:
        """Counts the time in the queue up to this moment. Where no log would show a run, the job may have had one."""
        since = time if self._now is None else self._now
        self._now = max(since, time)
        if self._status and (is_stated or self._is_stated or self._is_watched(since, self._now)):
            self._count(self._status, self._now - since)
        elif self._status or self._now > since:
            self._count(self._status or WAITING, None)
        return self._now

    def _count(self, span: str, length: int | None) -> None:
        self._spent.add(span, length)
        if loss := self._blamed:
            name = "waiting" if span == WAITING else "on_hold"
            known = getattr(loss, name)
            setattr(loss, name, known or None if length is None else (known or 0) + length)

    def _become(self, status: str | None, is_stated: bool = False) -> None:
        self._status, self._is_stated, self._is_fresh = status, is_stated, False

    def _found_idle(self, time: int) -> int:
        """A hold whose release is not logged counts up to this sign of the job, and so has some of its wait."""
        if self._status == HELD:
            self._spent.inexact |= {HELD, WAITING}
        return self._reach(time)

    def _comes_before(self, change: Event, attempt: Attempt) -> bool:
        if change.kind == SUBMITTED:
            return change.time <= attempt.time + SLACK
        can_be_held = self._status == HELD or self._is_fresh
        return change.time < attempt.time or (change.time == attempt.time and change.kind == RELEASED and can_be_held)

    def _changed(self, change: Event) -> None:
        if change.kind == SUBMITTED:
            self._spent.has_submission |= self._now is None
            self._now, self._blamed = max(self._now or 0, change.time), None
            self._become(WAITING, is_stated=True)
            self._is_fresh = True
        elif change.kind == RELEASED:
            if self._is_fresh:  # a job that is submitted on hold has no entry for the hold
                self._status = HELD
            elif self._status != HELD:
                self._spent.inexact.add(HELD)
                self._become(None)
            self._reach(change.time, is_stated=True)
            self._become(WAITING, is_stated=True)
        elif self._status:
            self._reach(change.time, is_stated=self._status == HELD)
            self._become(None)

    def _rejected(self, attempt: Attempt) -> None:
        """A rejection in the cycle of the job's match, or during or after its run, refers to similar jobs."""
        cycle = attempt.by("negotiator").cycle
        if (self._now is not None and attempt.time <= self._now) or (cycle and cycle is self._matched_in):
            return
        is_past_its_runs = bool(self._runs) and attempt.time >= self._runs[-1].attempt.time
        if is_past_its_runs and self._job and self._job.state != "waiting":
            return
        if self._status != HELD or not any(change.kind == RELEASED for change in self._changes):
            self._found_idle(attempt.time)
            self._become(WAITING, is_stated=True)

    def _matched(self, attempt: Attempt) -> None:
        """A match or a claim of which nothing came, or of which the logs do not show what came."""
        if not self._is_watched(attempt.time, attempt.last_moment):
            self._found_idle(attempt.time)
            self._matched_in = attempt.by("negotiator").cycle
            self._become(None)

    # Tries

    def _begin(self, attempt: Attempt) -> int:
        self._matched_in = attempt.by("negotiator").cycle
        if attempt.resumed:
            self._become(None)
        return self._found_idle(min(self._lookups.beginnings.of(attempt), attempt.time))

    def _failed(self, verdict: Verdict, loss: Loss) -> None:
        self._blamed = self._spent.losses[verdict.id] = loss
        self._become(_STATUS_AFTER.get(verdict.cause, WAITING))

    def _not_claimed(self, verdict: Verdict) -> None:
        begin = self._begin(verdict.attempt)
        self._now = max(begin, verdict.attempt.last_moment)
        self._spent.add(FAILED_TRIES, self._now - begin)
        self._failed(verdict, Loss(self._now - begin))

    def _ran(self, nodes: list[Verdict]) -> None:
        spent, attempt, is_last = self._spent, nodes[0].attempt, nodes[-1] is self._runs[-1]
        failed = next((node for node in nodes if _has_failed(node, is_last)), None)
        begin, ended = self._begin(attempt), logged_end(attempt)
        is_going_on = ended is None and is_last and not failed and self._may_be_running(nodes[0])
        end = self._lookups.open_runs.last_known(attempt) if is_going_on else ended or attempt.latest
        self._now = end = max(begin, end)
        is_whole = ended is not None and not attempt.resumed
        spent.n_whole_runs += not attempt.resumed
        sizes = [0 if attempt.is_local else self._lookups.sizes.of_slot(node.attempt) or self._size for node in nodes]
        cores = None if None in sizes else sum(filter(None, sizes))
        spent.cores = cores or spent.cores
        if attempt.resumed:
            spent.inexact.add(FAILED_TRIES)
        if failed:
            spent.add(FAILED_TRIES, end - begin)
            spent.inexact |= set() if is_whole else {FAILED_TRIES}
            on_slot = max(0, end - max(begin, attempt.time))
            self._failed(failed, Loss(end - begin or (0 if is_whole else None), on_slot, cores))
        else:
            self._divide(nodes[0], begin, end, has_ended=ended is not None)
            self._blamed = None
            self._become(WAITING if attempt.course.has("being_requeued") else None)

    def _may_be_running(self, verdict: Verdict) -> bool:
        return self._job is None or self._job.state == "running" or (self._job.state == "waiting" and not verdict.ran)

    def _divide(self, verdict: Verdict, begin: int, end: int, has_ended: bool) -> None:
        spent, attempt = self._spent, verdict.attempt
        moments = self._lookups.steps.of(attempt, begin, end)
        if verdict.cause == "transfer_queued" and moments.input_began is None:
            moments = moments._replace(input_began=moments.activated)
        for span, length in divided(moments, verdict.ran):
            spent.add(span, length)
        if attempt.is_local:
            spent.add(TRANSFER_IN, 0)
            spent.add(TRANSFER_OUT, 0)
        else:
            if moments.input_ended is None:
                spent.inexact |= {STARTING, TRANSFER_IN} if moments.launched else {STARTING, TRANSFER_IN, RUNNING}
            if moments.output_began is None:
                spent.inexact.add(TRANSFER_OUT)
                spent.inexact |= set() if spent.has_entries else {RUNNING}
        if attempt.resumed or not has_ended:
            spent.inexact |= set(OF_A_RUN) if attempt.resumed or not verdict.ran else {RUNNING}

    # When the logs end

    def _finish(self) -> None:
        spent, job, now = self._spent, self._job, self._now
        if now is None:
            return
        if self._status and not (job and job.state == "finished"):
            if job and job.state == self._status and (job.is_blocked or spent.has_submission):
                self._reach(max([now, *(end for start, end in self._watched if start - SLACK <= now)]))
            self._count(self._status, None)
        first = self._verdicts[0].attempt.time if self._verdicts else now
        spent.is_watched = spent.has_submission or (bool(self._verdicts) and self._is_watched(first, first))
        if not spent.has_submission:
            spent.inexact |= {WAITING, HELD}
        if job and job.state in ("running", "finished") and not (self._runs and job.deciding_id is not None):
            spent.inexact |= set(OF_A_RUN)
        if not self._runs:
            spent.cores = self._size


def _has_failed(verdict: Verdict, is_last: bool) -> bool:
    attempt = verdict.attempt
    if verdict.is_failure:
        return not (is_last and attempt.end is None and verdict.cause in _PENDING)
    # With only the machines' logs, a run that has not ended may be one node of a parallel job.
    is_over = bool(attempt.by("schedd") or attempt.course) or logged_end(attempt) is not None
    return not is_last and is_over and may_have_failed(verdict)
