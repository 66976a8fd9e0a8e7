"""Follows the starters of one slot. They take turns in one file, each with a banner of its own."""

from condorlog.align import Names, Stream
from condorlog.correlate.accounts import RUN, Draft
from condorlog.correlate.follower import SAME_MOMENT, Follower, Notes, on
from condorlog.events import KeyedEvent

NO_LAUNCH = (
    "wrapper_unusable",
    "arguments_unreadable",
    "environment_unreadable",
    "prescript_not_started",
    "account_unusable",
    "scratch_not_owned",
    "volume_not_made",
    "encryption_refused",
    "kerberos_not_stored",
    "container_test_failed",
    "singularity_absent",
    "image_unnamed",
    "container_not_created",
    "image_not_pulled",
    "image_of_other_architecture",
    "docker_network_refused",
    "docker_run_failed",
)
"""After any of these lines, the job's program does not start."""
BREAKDOWNS = ("docker_hung", "container_lost", "scratch_gone")
"""These can also come once it has run."""
_FAULTS = (*NO_LAUNCH, *BREAKDOWNS, "thin_pool_full")
_SETUP = ("setup_problem", "setup_failed", "uid_domain_mismatch", "input_not_transferred", "transfer_error")
_LAUNCH = ("job_launching", "job_started", "job_file_problem", "program_missing", "exec_failed", "launch_failed")
_STOP = ("job_exited", "starter_stopping", "vacate_reason", "starter_holding", "starter_removing", "starter_finished")
_TROUBLE = ("memory_exceeded", "machine_out_of_memory", "shadow_lost", "shadow_recovered", "shadow_never_returned")


def _is_dying(run: Draft, event: KeyedEvent) -> bool:
    """Whether the line is clean-up by a starter that has just logged a fatal error."""
    return not run.first("exiting") and event.pid in (None, run.pid) and event.time - (run.end or 0) <= SAME_MOMENT


class StarterFollower(Follower):
    def __init__(self, stream: Stream, names: Names, notes: Notes) -> None:
        super().__init__(stream, names, notes)
        self._current: Draft | None = None
        self._by_pid: dict[int | None, Draft] = {}
        self._slot = names.slot(stream.slot, stream.name)

    def _new(self, event: KeyedEvent, resumed: bool) -> Draft:
        run = Draft(RUN, event.time, machine=self.stream.name, slot=self._slot, resumed=resumed, pid=event.pid)
        self._current = self._by_pid[run.pid] = self.keep(run)
        return run

    def _run(self, event: KeyedEvent) -> Draft:
        """The line's run. A file transfer logs under its own pid, so an unknown pid goes to the latest starter."""
        run = None if event.pid is None else self._by_pid.get(event.pid)
        if run is None or run.end is not None:
            run = self._current
        if run is not None and (run.end is None or _is_dying(run, event)):
            return run
        return self._new(event, resumed=True)

    @on("starting_up")
    def _started(self, event: KeyedEvent) -> None:
        self._new(event, resumed=False)

    @on("banner_pid")
    def _pid(self, event: KeyedEvent) -> None:
        # In a container's stream the starters of all slots write at once, and the latest may be another.
        if self._current is not None and not self._current.events and event.pid not in self._by_pid:
            self._current.pid = event.pid

    @on("shadow_contacted", "submit_host")
    def _shadow(self, event: KeyedEvent) -> None:
        run = self._run(event)
        if run.schedd is None:
            run.schedd = self.names.submit_host(event.get("shadow_addr") or event.get("submit_host"))
            run.events.append(event)

    @on("job_scheduled", "job_deferred", "deferral_missed", *_SETUP, *_LAUNCH, *_STOP, *_TROUBLE, *_FAULTS)
    def _said(self, event: KeyedEvent) -> None:
        run = self._run(event)
        run.job_id = run.job_id or event.job_id
        if event.kind != "job_scheduled":
            run.events.append(event)

    @on("exiting", "fatal_error", "stack_dump")
    def _ended(self, event: KeyedEvent) -> None:
        run = self._run(event)
        run.events.append(event)
        run.end = event.time

    def finish(self) -> None:
        self.accounts = [run for run in self.accounts if run.events]
        for run in self.accounts:
            run.incidental = (
                run.resumed and not run.job_id and not run.first(*_SETUP, *_LAUNCH, *_TROUBLE, *_FAULTS, "fatal_error")
            )
