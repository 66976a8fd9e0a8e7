"""Follows a schedd: the claims that it asks for and holds, and the shadows that it starts on them."""

from collections import defaultdict
from sys import intern

from condorlog.align import Names, Stream
from condorlog.basics.times import SECOND
from condorlog.correlate.accounts import CLAIMED, NEGOTIATION, QUEUE, REJECTION, REQUEST, RUN, Claim, Draft, Phase
from condorlog.correlate.follower import NETWORK_DETAIL, SAME_MOMENT, Follower, Notes, on
from condorlog.correlate.followers.job_events import is_by_policy
from condorlog.events import KeyedEvent
from condorlog.model.identifiers import job_id, parse_address

_ClaimKey = tuple[str | None, str | None]
_SOON = 5 * SECOND
NO_SHADOW = "shadow_not_created", "shadow_not_started"
AFTERMATH = "shadow_exit_explained", "too_many_exceptions", "dedicated_claims_released"
REQUEST_FAILURES = (
    "claim_not_accepted",
    "claim_unanswered",
    "claim_canceled",
    "claim_not_sent",
    "claim_timed_out",
    "startd_connect_failed",
    "claim_job_unusable",
)


class ScheddFollower(Follower):
    def __init__(self, stream: Stream, names: Names, notes: Notes) -> None:
        super().__init__(stream, names, notes)
        self._by_pid: dict[int | None, Draft] = {}
        self._latest_run: dict[str | None, Draft] = {}
        self._claim_for: dict[str | None, Claim] = {}
        self._between_jobs: defaultdict[_ClaimKey, list[Draft]] = defaultdict(list)
        self._failing: dict[_ClaimKey, Draft] = {}
        self._dropped: dict[str | None, Draft] = {}
        self._orphans: dict[str | None, Draft] = {}
        self._local: dict[str | None, Draft] = {}
        self._just_ended: Draft | None = None
        self._starting: KeyedEvent | None = None
        self._denial: Draft | None = None
        self._has_negotiated = False

    def _account(self, phase: Phase, event: KeyedEvent) -> Draft:
        job, slot, submitter, claim_id = event.job_id, event.slot, event.get("submitter"), event.get("claim_id")
        machine = self.names.machine(slot, None if slot else event.get("startd_addr"))
        submitter = submitter and intern(submitter)
        end = None if phase is RUN else event.time
        return Draft(phase, event.time, self.stream.name, job, submitter, machine, slot, claim_id, end, events=[event])

    @on("starting_up")
    def _restarted(self, event: KeyedEvent) -> None:
        """The shadows die with their schedd, but their jobs run on and may be found again."""
        for run in self._local.values():  # but those on the submit host end with it
            run.end = run.end or event.time
        self._orphans |= {run.job_id: run for run in self._by_pid.values() if run.end is None}
        for claim in self._claim_for.values():
            claim.end = event.time
        for state in (self._by_pid, self._claim_for, self._between_jobs, self._failing, self._local):
            state.clear()

    # Negotiation

    @on("negotiated")
    def _negotiated(self, event: KeyedEvent) -> None:
        self._has_negotiated = True
        if event.number("n_rejected") and not event.number("n_matched"):
            self.keep(self._account(REJECTION, event))

    @on("job_rejected", "parallel_job_too_large", "parallel_groups_missing")
    def _rejected(self, event: KeyedEvent) -> None:
        account = self.keep(self._account(REJECTION, event))
        if cluster := event.get("cluster"):
            account.job_id = job_id(f"{cluster}.0")

    @on("permission_denied", "scope_too_narrow", "negotiator_refused")
    def _negotiator_denied(self, event: KeyedEvent) -> None:
        if event.kind != "negotiator_refused" and not (event.get("command") or "").startswith("NEGOTIATE"):
            return
        if self._denial and event.time - self._denial.time <= SAME_MOMENT:  # the prefetch, then the main pass
            self._denial.events.append(event)
        else:
            self._denial = self.keep(self._account(NEGOTIATION, event))

    # Claims

    @on(*NETWORK_DETAIL, "released_by_startd", "claim_unneeded", "program_missing", "scheduler_job_starting")
    def _detail(self, event: KeyedEvent) -> None:
        self.remember(event)

    @on(*REQUEST_FAILURES)
    def _request_failed(self, event: KeyedEvent) -> None:
        """One failure takes up to four lines, in varying order, and only some of them name the job."""
        said = self._account(REQUEST, event)
        account = self._failing.get((said.machine, said.slot))
        if account and _same_failure(account, said):
            account.events.append(event)
            account.job_id = account.job_id or said.job_id
            account.phase, account.incidental = REQUEST, False
        else:
            account = self._failing[said.machine, said.slot] = self.keep(said)
        if event.kind != "claim_not_accepted":
            account.events[-1:-1] = self.recall(event, lambda detail: _explains(detail, event))

    @on("match_deleted")
    def _match_deleted(self, event: KeyedEvent) -> None:
        said = self._account(CLAIMED, event)
        key = said.machine, said.slot
        context = self.recall(event, lambda detail: detail.kind == "claim_unneeded" or _released_by(detail, event))
        failure = self._failing.get(key) or self._failing.get((None, None))  # 6.8 does not say which claim was refused
        if failure and not failure.first("match_deleted") and _same_failure(failure, said):
            failure.events.append(event)
            failure.job_id, failure.machine = failure.job_id or said.job_id, said.machine
        elif run := self._run_on_claim(said):
            run.events += [*context, event]
            self._end_claim(run, event)
        elif (claim := self._claim_for.pop(said.job_id, None)) or not any(e.kind == "claim_unneeded" for e in context):
            # A claim that predates the log ends this way too, so it is a failure only if the startd's lines say so.
            said.events[:0] = context
            said.incidental = not (context and self._has_negotiated and said.job_id and not claim)
            self._failing[key] = self._dropped[said.job_id] = self.keep(said)
            if claim:
                claim.end = event.time

    def _run_on_claim(self, deleted: Draft) -> Draft | None:
        """The last run on the deleted claim. The line names that run's job, or `2.-1` if the job was held."""
        run = self._latest_run.get(deleted.job_id)
        if run and run.machine is None and deleted.time - run.time <= _SOON:
            run.machine, run.slot, run.submitter = deleted.machine, deleted.slot, deleted.submitter
            return run
        if run and run.claim and run.claim is self._claim_for.get(deleted.job_id) and run.machine == deleted.machine:
            return run
        waiting = self._between_jobs.get((deleted.machine, deleted.slot))
        return waiting[-1] if waiting and not deleted.job_id else None

    def _end_claim(self, run: Draft, event: KeyedEvent) -> None:
        self._take_claim_from(run)
        if run.claim is None:
            self.notes.claims.append(Claim(run.machine, run.slot, self.stream.start, event.time, resumed=True))
        else:
            run.claim.end = event.time

    def _take_claim_from(self, run: Draft) -> None:
        if self._claim_for.get(run.job_id) is run.claim:
            self._claim_for.pop(run.job_id, None)
        if run in (waiting := self._between_jobs.get((run.machine, run.slot), [])):
            waiting.remove(run)

    @on("claim_reused")
    def _claim_reused(self, event: KeyedEvent) -> None:
        said = self._account(CLAIMED, event)
        waiting = self._between_jobs.get((said.machine, said.slot))
        if waiting and (claim := waiting[-1].claim):
            self._take_claim_from(waiting[-1])
        elif (unplaced := self._just_ended) and unplaced.machine is None and unplaced.first("shadow_not_created"):
            unplaced.machine, unplaced.slot, unplaced.submitter = said.machine, said.slot, said.submitter
            claim = unplaced.claim = self._new_claim(unplaced, resumed=False)
        else:
            claim = self._new_claim(said, resumed=True)
        self._claim_for[said.job_id] = claim

    def _new_claim(self, said: Draft, resumed: bool) -> Claim:
        start = self.stream.start if resumed else said.time
        self.notes.claims.append(Claim(said.machine, said.slot, start, None, said.claim_id, said.submitter, resumed))
        return self.notes.claims[-1]

    @on("claim_gone_before_shadow")
    def _claim_gone(self, event: KeyedEvent) -> None:
        said = self._account(CLAIMED, event)
        earlier = next((one for one in reversed(self.accounts[-20:]) if one.job_id == said.job_id), None)
        if earlier and earlier.phase is CLAIMED:
            earlier.events.append(event)
            earlier.incidental = False
        else:
            self.keep(said)

    # Shadows

    @on("shadow_started")
    def _shadow_started(self, event: KeyedEvent) -> None:
        run = self._account(RUN, event)
        orphan = self._orphans.pop(run.job_id, None)
        if orphan and orphan.machine == run.machine and not run.slot:  # a reconnect names no slot
            run = orphan
            run.events.append(event)
            if run.claim:
                run.claim.end, self._claim_for[run.job_id] = None, run.claim
        else:
            run.resumed = not run.slot and bool(run.submitter)
            self.keep(run)
        self._start(run, event)

    @on("shadow_reused")
    def _shadow_reused(self, event: KeyedEvent) -> None:
        run = self.keep(self._account(RUN, event))
        previous = self._just_ended
        if (
            run.job_id not in self._claim_for
            and previous
            and previous.claim
            and previous.pid == event.number("shadow_pid")
        ):
            self._take_claim_from(previous)
            self._claim_for[run.job_id] = previous.claim
        if claim := self._claim_for.get(run.job_id):
            run.machine, run.slot, run.submitter, run.claim_id = (
                claim.machine,
                claim.slot,
                claim.submitter,
                claim.claim_id,
            )
        self._start(run, event)

    def _start(self, run: Draft, event: KeyedEvent) -> None:
        claim = self._claim_for.get(run.job_id)
        if earlier := self._latest_run.get(run.job_id):
            waiting = self._between_jobs.get((earlier.machine, earlier.slot), [])
            waiting[:] = [other for other in waiting if other is not earlier or other.claim is not claim]
        if claim is None or claim.machine != run.machine:
            claim = self._claim_for[run.job_id] = self._new_claim(run, run.resumed)
        run.claim, run.pid = claim, event.number("shadow_pid")
        self._by_pid[run.pid] = self._latest_run[run.job_id] = run

    @on("shadow_starting")
    def _shadow_starting(self, event: KeyedEvent) -> None:
        self._starting = event
        if created := self.recall(event, lambda detail: detail.kind == "scheduler_job_starting"):
            self._local_run(event).events[:0] = created

    @on(*NO_SHADOW)
    def _no_shadow(self, event: KeyedEvent) -> None:
        """The first of these lines names neither job nor claim, and the second is not always written."""
        run = self._account(RUN, event)
        if self._just_ended and self._just_ended.events[-1].kind == "shadow_not_created" != event.kind:
            self._just_ended.events.append(event)
            self._just_ended.machine, self._just_ended.slot = run.machine, run.slot
            return
        if self._starting and event.time - self._starting.time <= SAME_MOMENT:
            run.job_id = self._starting.job_id
        run.events[:0] = self.recall(event, lambda detail: detail.kind == "program_missing")
        if claim := self._claim_for.get(run.job_id):
            run.claim, run.machine, run.slot, run.submitter = claim, claim.machine, claim.slot, claim.submitter
            self._between_jobs[run.machine, run.slot].append(run)
        run.end, self._just_ended, self._latest_run[run.job_id] = event.time, run, self.keep(run)

    @on("shadow_exited", "shadow_died")
    def _shadow_ended(self, event: KeyedEvent) -> None:
        job, pid = event.job_id, event.number("shadow_pid")
        run = self._by_pid.pop(pid, None)
        if run and job in (None, run.job_id):
            run.events.append(event)
        elif self._just_ended and self._just_ended.pid == pid and job in (None, self._just_ended.job_id):
            return  # a shadow that reported its result and then left
        else:
            run = self._latest_run[job] = self.keep(self._account(RUN, event))
            run.resumed, run.pid = True, pid
            if dropped := self._dropped.pop(job, None):  # so that claim did have a shadow
                dropped.incidental, run.machine, run.slot = True, dropped.machine, dropped.slot
        run.end, self._just_ended = event.time, run
        run.exit_code = event.number("exit_code") if event.kind == "shadow_exited" else None
        if run.claim and run.submitter == "DedicatedScheduler":  # it keeps its claims for reuse, and logs nothing
            self._claim_for.pop(run.job_id, None)
        elif run.claim and run.claim.end is None:
            self._between_jobs[run.machine, run.slot].append(run)

    @on(*AFTERMATH)
    def _aftermath(self, event: KeyedEvent) -> None:
        if self._just_ended and event.time - (self._just_ended.end or 0) <= SAME_MOMENT:
            self._just_ended.events.append(event)

    # The local and scheduler universes

    def _local_run(self, event: KeyedEvent) -> Draft:
        run = self._local[event.job_id] = self._latest_run[event.job_id] = self.keep(self._account(RUN, event))
        run.machine = self.stream.host
        return run

    @on("local_job_starting")
    def _local_starter_spawned(self, event: KeyedEvent) -> None:
        if (pid := event.number("shadow_pid")) is not None:
            self._by_pid[pid] = self._local_run(event)

    @on("local_job_exited", "scheduler_job_ended", "local_starter_not_spawned")
    def _local_run_ended(self, event: KeyedEvent) -> None:
        self._by_pid.pop(event.number("shadow_pid"), None)
        if (run := self._local.get(event.job_id)) and run.end is None:
            run.events.append(event)
        else:
            run = self._local_run(event)
            run.resumed = event.kind != "local_starter_not_spawned"
        run.end = event.time

    # The queue

    @on("held_after_run", "job_held", "vacate_sent")
    def _stopped_by_schedd(self, event: KeyedEvent) -> None:
        job = event.job_id
        run = self._latest_run.get(job)
        if run and (run.end is None or event.time - run.end <= _SOON):
            run.events.append(event)
        elif event.kind != "vacate_sent":
            self.keep(self._account(QUEUE, event))

    @on("job_released", "job_removed")
    def _queue_changed(self, event: KeyedEvent) -> None:
        run = self._local.get(event.job_id)
        if event.kind == "job_removed" and run and run.first("job_held") and event.time - (run.end or 0) <= SAME_MOMENT:
            return  # the schedd says so of a local job that condor_hold has stopped, and keeps it
        self.notes.queue_changes.append((self.stream.name, event))
        latest = self._latest_run.get(event.job_id)
        is_idle = latest is None or (latest.end is not None and event.time - latest.end > _SOON)
        if event.kind == "job_removed" and is_idle and is_by_policy(event):
            self.keep(self._account(QUEUE, event))


def _same_failure(known: Draft, said: Draft) -> bool:
    repeats = known.first(said.events[0].kind or "")
    other_job = known.job_id and said.job_id and known.job_id != said.job_id
    return said.time - known.events[-1].time <= SAME_MOMENT and not repeats and not other_job


def _ip(event: KeyedEvent) -> str:
    return parse_address(event.get("startd_addr") or "").ip


def _explains(detail: KeyedEvent, failure: KeyedEvent) -> bool:
    peer = detail.get("peer") or ""
    return detail.kind in NETWORK_DETAIL and (
        "<" not in peer or f"{_ip(failure)}:" in peer or f"{_ip(failure)}]" in peer
    )


def _released_by(detail: KeyedEvent, deletion: KeyedEvent) -> bool:
    return detail.kind == "released_by_startd" and _ip(detail) == _ip(deletion)
