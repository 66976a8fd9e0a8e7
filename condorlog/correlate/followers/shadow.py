"""Follows the shadows of one submit host. They share a file, so each is told from the others by its pid."""

from msgspec.structs import replace

from condorlog.align import Names, Stream
from condorlog.basics.times import MINUTE
from condorlog.correlate.accounts import RUN, Draft
from condorlog.correlate.follower import Follower, Notes, on
from condorlog.events import KeyedEvent

_DETAIL = ("connect_failed", "denied_by_peer", "error_stack")
_SAID_ONCE = (*_DETAIL, "locate_failed", "reconnect_try_failed", "transfer_completed", "run_delayed")
_CONNECTION = ("starter_lost", "reconnecting", "reconnected", "reconnect_failed")
NO_SETUP = ("setup_problem", "shadow_hook_timed_out", "shadow_short_of_swap", "shadow_setup_failed")
_TROUBLE = (
    *NO_SETUP,
    "common_files_failed",
    "job_log_not_opened",
    "refusal_analysis",
    "directory_missing",
    "transfer_error",
    "transfer_failed",
    "result_lost",
)
_ENDINGS = ("job_terminated", "fatal_error", "stack_dump")
_RESULTS = ("run_reported", "exiting")
_DECISIONS = ("job_ended_without_output", "going_on_hold", "being_removed", "being_requeued", "removal_requested")


class ShadowFollower(Follower):
    def __init__(self, stream: Stream, names: Names, notes: Notes) -> None:
        super().__init__(stream, names, notes)
        self._by_pid: dict[int | None, Draft] = {}
        self._by_job: dict[str | None, Draft] = {}
        self._initializing: dict[str | None, KeyedEvent] = {}
        self._job_of_pid: dict[int | None, str | None] = {}
        self._parallel: set[Draft] = set()
        """Runs with a second node."""

    @on("shadow_initializing")
    def _initializing_for(self, event: KeyedEvent) -> None:
        """This line has no job-and-pid prefix, so it is kept until the job's first prefixed line."""
        job = event.job_id
        self._initializing[job] = event
        if (pid := event.pid) is not None:  # in syslog no line has the prefix, and every line a pid
            self._job_of_pid[pid] = job

    def _job(self, event: KeyedEvent) -> str | None:
        return event.job_id or self._job_of_pid.get(event.pid)

    def _served(self, pid: int | None, job: str | None) -> Draft | None:
        """The run of this pid and job. A reused shadow runs several jobs under one pid."""
        run = self._by_job.get(job) if job else None
        return run if run and run.pid == pid else self._by_pid.get(pid)

    def _run(self, event: KeyedEvent, begins: bool = False) -> Draft:
        pid, job = event.pid, self._job(event)
        run = self._by_job.get(job) if pid is None else self._served(pid, job)
        opening = self._initializing.pop(job, None)
        if opening and event.time - opening.time > 10 * MINUTE:
            opening = None
        if run and job in (None, run.job_id) and not opening and not (begins and run.end is not None):
            return run
        earlier = self._by_job.get(job)
        if event.kind == "reconnecting" and earlier and earlier.end is None and job:  # a new shadow takes over
            run = earlier
        else:
            run = self.keep(Draft(RUN, event.time, self.stream.name, job))
            run.events += filter(None, [opening])
            run.resumed = event.kind == "reconnecting" or not (begins or opening)
        run.pid = pid
        self._by_pid[pid] = self._by_job[job] = run
        return run

    @on("run_accepted", "run_refused", "activation_failed")
    def _answered(self, event: KeyedEvent) -> None:
        run = self._run(event, begins=True)
        if run.machine is None:
            run.time = event.time
            self._place(run, event)
        elif event.get("node_addr") or _is_parallel(run):
            self._parallel.add(run)
        run.events.append(event)

    def _place(self, run: Draft, event: KeyedEvent) -> None:
        run.slot = event.slot
        run.machine = self.names.machine(run.slot, event.get("startd_addr"))

    @on("being_evicted")
    def _evicted(self, event: KeyedEvent) -> None:
        run = self._run(event)
        if run.machine is None:
            self._place(run, event)
        run.events.append(event)

    @on(*_SAID_ONCE)
    def _repetitive(self, event: KeyedEvent) -> None:
        begins_no_run = event.kind in _DETAIL and self._job(event) not in self._initializing
        run = self._by_pid.get(event.pid) if begins_no_run else self._run(event)
        if run is not None and not run.first(event.kind or ""):
            run.events.append(event)

    @on(*_CONNECTION, *_TROUBLE, *_DECISIONS, *_ENDINGS)
    def _said(self, event: KeyedEvent) -> None:
        run = self._run(event)
        run.events.append(event)
        if event.kind in _ENDINGS or event.kind in _RESULTS:
            run.end = event.time
        if run.machine is None and (relayed := event.phrases.get("from_starter")):
            run.slot, run.machine = relayed["slot"], self.names.machine(relayed["slot"], None)
        elif run.machine is None and event.kind == "starter_lost" and "<" in (event.get("peer") or ""):
            run.machine = self.names.host(event.get("peer"))

    @on(*_RESULTS)
    def _left(self, event: KeyedEvent) -> None:
        job = self._job(event)
        run = self._served(event.pid, job)
        said_before = run and run.first(*_RESULTS) and job in (None, run.job_id)
        if (run or job) and (not said_before or job in self._initializing):
            self._said(event)

    def finish(self) -> None:
        for run in filter(self._parallel.__contains__, list(self.accounts)):
            self._split_nodes(run)

    def _split_nodes(self, run: Draft) -> None:
        """One shadow serves all nodes of a parallel job, and each node is an attempt."""
        answers = [event for event in run.events if event.kind in ("run_accepted", "run_refused")]
        shared = [event for event in run.events if event not in answers]
        for answer in answers:
            node = run if answer is answers[0] else self.keep(replace(run, time=answer.time))
            node.events = sorted([*shared, answer], key=lambda event: event.id)
            self._place(node, answer)


def _is_parallel(run: Draft) -> bool:
    opening = run.first("shadow_initializing")
    return opening is not None and opening.get("universe") in ("PARALLEL", "MPI")
