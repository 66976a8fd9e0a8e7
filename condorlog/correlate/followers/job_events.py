"""Follows the jobs of one schedd through their event log. It has no entry for a match or a claim, only for runs."""

from condorlog.align import Names, Stream
from condorlog.basics.times import SECOND
from condorlog.correlate.accounts import QUEUE, RUN, Draft
from condorlog.correlate.follower import SAME_MOMENT, Follower, Notes, on
from condorlog.events import Event, KeyedEvent
from condorlog.model.codes import BEFORE_ANY_MATCH

LAUNCHES = ("executing", "node_executing")
_BEGINNING = ("input_queued", "input_started", "input_arrived", *LAUNCHES)
_WHILE_RUNNING = (
    "usage_updated",
    "run_suspended",
    "run_unsuspended",
    "starter_lost",
    "reconnected",
    "output_queued",
    "output_started",
    "output_arrived",
)
_FAILURES = ("reconnect_failed", "remote_error", "fatal_error", "vacate_reason")
_ENDINGS = (*_FAILURES, "being_requeued", "job_terminated", "going_on_hold", "being_removed")
"""One run can end with several of these, which then come in this order."""
_AFTERMATH = 15 * SECOND


class JobEventFollower(Follower):
    def __init__(self, stream: Stream, names: Names, notes: Notes) -> None:
        super().__init__(stream, names, notes)
        self._runs: dict[str | None, list[Draft]] = {}
        """Each job's latest run, with one account for each node. Empty while the job is known to wait."""

    @on("submitted", "job_released")
    def _queued(self, event: KeyedEvent) -> None:
        self._break_off(event.job_id)
        self._runs[event.job_id] = []

    @on(*_BEGINNING)
    def _beginning(self, event: KeyedEvent) -> None:
        runs = self._open_runs(event)
        if runs and runs[-1].first("node_executing") and event.kind in LAUNCHES and not runs[-1].first("executing"):
            if event.kind == "executing":  # a parallel job has this once all its nodes run, and it names no host
                for run in runs:
                    run.events.append(event)
                return
            runs.append(self.keep(Draft(RUN, event.time, self.stream.name, event.job_id)))
        elif not (runs and _is_same_start(runs[0], event)):
            runs = self._begin(event, resumed=False)
        self._add(runs[-1:], event)

    @on(*_WHILE_RUNNING)
    def _running(self, event: KeyedEvent) -> None:
        if runs := self._open_runs(event):
            if event.kind == "usage_updated" == runs[0].events[-1].kind:
                runs[0].events.pop()
            self._add(runs, event)
        elif event.kind == "starter_lost" or event.job_id not in self._runs:  # others can trail a run's end
            self._add(self._begin(event, resumed=event.job_id not in self._runs), event)

    @on(*_ENDINGS)
    def _ended(self, event: KeyedEvent) -> None:
        runs = self._runs.get(event.job_id)
        if event.job_id and runs and _adds_nothing(runs[0], event):
            return
        if not (runs and (runs[0].end is None or _is_aftermath(runs[0], event))):
            if event.kind == "being_removed" and not is_by_policy(event):
                return
            has_no_slot = _needs_no_slot(event, is_waiting=runs is not None)
            # A run can fail before the entry that would show its start.
            runs = self._begin(event, resumed=not has_no_slot and (runs is None or event.kind not in _FAILURES[1:]))
            runs[0].phase = QUEUE if has_no_slot else RUN
        self._add(runs, event)
        for run in runs:
            run.end = event.time

    def _open_runs(self, event: KeyedEvent) -> list[Draft]:
        runs = self._runs.get(event.job_id, [])
        return runs if runs and runs[0].end is None else []

    def _begin(self, event: KeyedEvent, resumed: bool) -> list[Draft]:
        self._break_off(event.job_id)
        runs = [self.keep(Draft(RUN, event.time, self.stream.name, event.job_id, resumed=resumed))]
        self._runs[event.job_id] = runs
        return runs

    def _break_off(self, job: str | None) -> None:
        """A shadow that is killed writes no entry for the end of its run."""
        for run in self._runs.get(job, ()):
            if run.end is None:
                run.end = run.events[-1].time

    def _add(self, runs: list[Draft], event: KeyedEvent) -> None:
        for run in runs:
            run.events.append(event)
            if event.slot and (not run.slot or event.kind in LAUNCHES):
                run.slot, run.machine = event.slot, self.names.machine(event.slot, None)
            elif not run.slot and (address := event.get("startd_addr")):
                run.machine = self.names.host(address)


def is_by_policy(removal: Event) -> bool:
    return bool(removal.get("reason")) and removal.phrases.keys().isdisjoint({"by_user", "with_its_dag"})


def _is_same_start(run: Draft, event: KeyedEvent) -> bool:
    """Another process logs the transfer, so its entries can come just after that of the launch."""
    launch = run.first(*LAUNCHES)
    is_late = launch and event.kind != "input_arrived" and event.time - launch.time > SAME_MOMENT
    return not (run.resumed or is_late or run.first(event.kind or "", "starter_lost"))


def _adds_nothing(run: Draft, event: KeyedEvent) -> bool:
    """HTCondor can write a job's end twice, and so do people who quote it. Removing a held job is no new try."""
    hold = run.first("going_on_hold")
    is_repeated = hold and event.time <= hold.time and run.first(event.kind or "")
    return bool(is_repeated or run.first("job_terminated") or (hold and event.kind == "being_removed"))


def _is_aftermath(run: Draft, event: KeyedEvent) -> bool:
    """Whether the entry tells more of how this run ended, and is not the end of another."""
    since = abs(event.time - run.events[-1].time)
    if run.first(event.kind or "", "job_terminated"):
        return event.kind == "remote_error" == run.events[-1].kind and since <= SAME_MOMENT
    is_in_order = _ENDINGS.index(event.kind or "") > _ENDINGS.index(run.events[-1].kind or "")
    return since <= (_AFTERMATH if is_in_order or run.first("going_on_hold", "being_removed") else SAME_MOMENT)


def _needs_no_slot(event: KeyedEvent, is_waiting: bool) -> bool:
    """Whether it is the hold or removal of an idle job."""
    is_idle = is_waiting or event.number("hold_code") in BEFORE_ANY_MATCH
    return is_idle and event.kind in ("going_on_hold", "being_removed") and not event.slot
