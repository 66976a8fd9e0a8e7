"""Follows a startd: on each slot, the request for a claim, the claim, and the runs on it."""

from itertools import islice
from sys import intern

from condorlog.align import Names, Stream
from condorlog.basics.times import MINUTE
from condorlog.correlate.accounts import CLAIMED, REQUEST, RUN, Claim, Draft, Phase
from condorlog.correlate.follower import NOT_AGREED, SAME_MOMENT, Follower, Notes, on
from condorlog.events import KeyedEvent
from condorlog.model.identifiers import job_id, parent_slot_id

REFUSALS = (
    "slot_requirements_false",
    "job_requirements_false",
    "claim_refusal_reason",
    "pslot_not_split",
    "claim_refused",
    "claim_failed",
)
_REQUEST_ENDINGS = (*REFUSALS, "claim_id_invalid", "claimant_hung_up", "match_timed_out")
_ACTIVATION_ENDINGS = ("activation_check_failed", "activation_refused", "shadow_hung_up", "starter_not_spawned")
WITH_A_STARTER = ("Busy", "Retiring", "Suspended")
_PHASE_OF_COMMAND = {"MATCH_INFO": REQUEST, "REQUEST_CLAIM": REQUEST, "ACTIVATE_CLAIM": RUN}


class _Slot:
    __slots__ = ("activating", "claim", "is_idle", "last_run", "name", "refused", "run", "unused")

    def __init__(self, name: str | None) -> None:
        self.name = name
        self.claim: Claim | None = None
        self.unused: Draft | None = None
        """The account of a claim that is not yet activated. It becomes the account of the first run."""
        self.activating: Draft | None = None
        self.refused: Draft | None = None
        self.run: Draft | None = None
        self.last_run: Draft | None = None
        self.is_idle = False
        """Known to have no starter. At the start of a log this is not known."""


class StartdFollower(Follower):
    def __init__(self, stream: Stream, names: Names, notes: Notes) -> None:
        super().__init__(stream, names, notes)
        self._slots: dict[str | None, _Slot] = {}
        self._requests: dict[str | None, Draft] = {}  # by parent slot: a dynamic slot is born during its request
        self._claim_ids: set[str] = set()
        self._timed_out: dict[str | None, Draft] = {}
        self._starter_exit: KeyedEvent | None = None
        self._stopping: KeyedEvent | None = None
        self._latest: dict[str | None, KeyedEvent] = {}
        self._command: KeyedEvent | None = None

    def _slot(self, event: KeyedEvent) -> _Slot:
        return self._slots.get(event.slot) or self._new_slot(event.slot)

    def _new_slot(self, prefix: str | None) -> _Slot:
        return self._slots.setdefault(prefix, _Slot(self.names.slot(prefix, self.stream.name)))

    def _account(self, phase: Phase, event: KeyedEvent, incidental: bool = False) -> Draft:
        slot = self._slot(event).name
        return self.keep(Draft(phase, event.time, machine=self.stream.name, slot=slot, incidental=incidental))

    def finish(self) -> None:
        self._place_starter_exit(None)
        self.accounts = [account for account in self.accounts if account.events]

    # Requests for a claim

    def _request(self, event: KeyedEvent) -> Draft:
        parent = parent_slot_id(event.slot)
        request = self._requests.get(parent)
        if request is None or not _continues(request, event):
            request = self._requests[parent] = self._account(REQUEST, event, incidental=True)
        request.events += [*self.recall(event), event]
        request.claim_id = request.claim_id or event.get("claim_id")
        if not request.schedd and (address := event.get("schedd_addr")):
            request.schedd = self.names.schedd(address)
        if not request.submitter and (submitter := event.get("submitter")):
            request.submitter = intern(submitter)
        return request

    @on("pslot_analysis", "pslot_requirements_undefined", "pslot_retrying")
    def _analysis(self, event: KeyedEvent) -> None:
        self.remember(event)

    @on("match_notice", "claimant", "claim_offered", "claim_accepted", "claim_owner", "preempting_claim_waiting")
    def _request_step(self, event: KeyedEvent) -> None:
        self._request(event)

    @on(*_REQUEST_ENDINGS)
    def _request_failed(self, event: KeyedEvent) -> None:
        slot = self._slot(event)
        activation = slot.activating or slot.refused
        if activation and event.kind == "slot_requirements_false" and event.time - activation.time <= SAME_MOMENT:
            activation.events.append(event)  # since 24.8 a refused activation is analysed too
        else:
            request = self._request(event)
            request.end, request.incidental = event.time, False
            if event.kind != "match_timed_out":
                request.time = event.time
            elif request.claim_id:
                self._timed_out[request.claim_id] = request

    @on("claim_established")
    def _claim_established(self, event: KeyedEvent) -> None:
        account, slot = self._request(event), self._slot(event)
        del self._requests[parent_slot_id(event.slot)]
        self._end_claim(slot, event)
        slot.claim = Claim(self.stream.name, slot.name, event.time, None, account.claim_id, account.submitter)
        self.notes.claims.append(slot.claim)
        if account.claim_id:
            self._claim_ids.add(account.claim_id)
        account.phase, account.time, account.slot, account.claim = CLAIMED, event.time, slot.name, slot.claim
        slot.unused, slot.is_idle = account, True

    @on("claim_already_gone")
    def _released_too_late(self, event: KeyedEvent) -> None:
        claim_id = event.get("claim_id")
        stray = self.accounts[-1].first("claim_not_found") if self.accounts else None
        if stray and stray.get("claim_id") == claim_id and not stray.get("command"):
            self.accounts[-1].incidental = self.accounts[-1].events[0] is stray  # 7.4 logs this twice on release
        for request in self._requests.values() if claim_id else ():
            if request.claim_id == claim_id and request.end is not None:
                request.events.append(event)

    # Commands that fail before they reach a slot

    @on("work_fetched", "connect_failed")
    def _background(self, event: KeyedEvent) -> None:
        self._latest[event.kind] = event

    def _lately(self, kind: str, now: KeyedEvent, within: int) -> list[KeyedEvent]:
        event = self._latest.get(kind)
        return [event] if event and now.time - event.time <= within else []

    @on("command_received")
    def _command_received(self, event: KeyedEvent) -> None:
        self._command = event

    @on("permission_denied", "scope_too_narrow", "peer_unmapped", "claim_not_found", "command_ignored")
    def _command_failed(self, event: KeyedEvent) -> None:
        named = self._command if self._command and event.time - self._command.time <= SAME_MOMENT else event
        command = event.get("command") or named.get("command") or "MATCH_INFO"
        if event.kind == "claim_not_found" and (expired := self._timed_out.pop(event.get("claim_id"), None)):
            expired.events.append(event)  # the claim that came too late
            expired.time = expired.end = event.time
        elif command == "REQUEST_CLAIM" and event.kind == "permission_denied" and (waiting := self._matched(event)):
            request = waiting[0]
            request.events.append(event)
            request.time, request.incidental = event.time, False
            request.schedd = self.names.submit_host(event.get("peer"))
        elif command in _PHASE_OF_COMMAND and (command != "MATCH_INFO" or event.kind == "claim_not_found"):
            served_before = not event.get("command") and event.get("claim_id") in self._claim_ids
            self._stray(_PHASE_OF_COMMAND[command], event, incidental=served_before)

    @on("peer_unauthenticated", "session_unknown", *NOT_AGREED)
    def _handshake_failed(self, event: KeyedEvent) -> None:
        if event.kind != "session_unknown" or "#" in (event.get("session") or ""):
            self._stray(REQUEST, event, incidental=True)  # it names no command
        for request in self._matched(event):
            request.events.append(event)  # perhaps the claim that this slot waits for

    def _matched(self, now: KeyedEvent) -> list[Draft]:
        """The slots that were told of a match and still wait for the claim, the earliest first."""
        waiting = (request for request in self._requests.values() if request.events[-1].kind == "match_notice")
        return sorted((one for one in waiting if now.time - one.time <= MINUTE), key=lambda one: one.time)

    def _stray(self, phase: Phase, event: KeyedEvent, incidental: bool) -> None:
        account = self._account(phase, event, incidental)
        account.events += [event, *self._lately("work_fetched", event, MINUTE)]
        account.schedd, account.claim_id, account.end = (
            self.names.submit_host(event.get("peer")),
            event.get("claim_id"),
            event.time,
        )

    # Activations

    @on("activation_requested")
    def _activation_requested(self, event: KeyedEvent) -> None:
        slot = self._slot(event)
        account = slot.unused or self._account(RUN, event)
        account.phase, account.time, account.incidental = RUN, event.time, False
        account.schedd = account.schedd or self.names.submit_host(event.get("shadow_addr"))
        account.events.append(event)
        if slot.claim is None:
            slot.claim = Claim(self.stream.name, slot.name, self.stream.start, resumed=True)
            self.notes.claims.append(slot.claim)
        account.claim, account.submitter, account.claim_id = slot.claim, slot.claim.submitter, slot.claim.claim_id
        slot.unused, slot.activating = None, account

    def _activation(self, slot: _Slot, event: KeyedEvent) -> Draft:
        slot.activating = slot.activating or self._account(RUN, event)
        slot.activating.events.append(event)
        return slot.activating

    @on("activation_delayed")
    def _activation_delayed(self, event: KeyedEvent) -> None:
        slot = self._slot(event)
        if slot.activating:  # the shadow will ask again
            slot.activating.incidental, slot.activating = True, None

    @on("remote_job")
    def _remote_job(self, event: KeyedEvent) -> None:
        slot = self._slot(event)
        if slot.activating and slot.activating.job_id:  # a grep excerpt: this line begins another run
            slot.activating = None
        self._activation(slot, event).job_id = event.job_id

    @on("remote_universe", "remote_global_job", unless=("VANILLA",))
    def _about_the_job(self, event: KeyedEvent) -> None:
        if account := self._slot(event).activating:
            account.events.append(event)

    @on(*_ACTIVATION_ENDINGS)
    def _activation_failed(self, event: KeyedEvent) -> None:
        slot = self._slot(event)
        if not slot.activating and slot.refused and event.time - slot.refused.events[-1].time <= SAME_MOMENT:
            slot.activating = slot.refused
        slot.refused, slot.activating = self._activation(slot, event), None
        slot.refused.end = event.time

    @on("activated")
    def _activated(self, event: KeyedEvent) -> None:
        slot = self._slot(event)
        slot.run, slot.is_idle = self._activation(slot, event), False
        slot.activating = slot.refused = slot.last_run = None
        slot.run.pid = event.number("starter_pid")

    # Runs

    def _run(self, slot: _Slot, event: KeyedEvent) -> Draft | None:
        """The slot's run, which may be older than the log."""
        if slot.run is None and not slot.is_idle:
            slot.run = self._account(RUN, event, incidental=True)
            slot.run.resumed = True
        return slot.run

    @on("eviction_reason", "want_hold", "deactivated", "claim_released")
    def _told_to_stop(self, event: KeyedEvent) -> None:
        is_for_all = event.kind == "eviction_reason" and event.get("command") in (
            "VACATE_ALL_CLAIMS",
            "VACATE_ALL_FAST",
        )
        running = [slot.run for slot in self._slots.values() if slot.run is not None] if is_for_all else []
        for run in running or filter(None, [self._run(self._slot(event), event)]):
            run.events.append(event)

    @on("startd_stopping", "drain_requested")
    def _machine_stopping(self, event: KeyedEvent) -> None:
        self._stopping = event

    @on("state_changed", unless=("Claimed", "Delete", "Matched", "Owner"))
    def _state_changed(self, event: KeyedEvent) -> None:
        state = event.get("state")
        if state == "Preempting":
            slot, activity = self._slot(event), event.get("old_activity")
            slot.is_idle |= activity == "Idle"
            if activity == "Idle" and slot.run is not None and slot.run.events[0].kind == "claim_disowned":
                slot.run.incidental = True  # the log began after its job had ended, so no job loses anything
            if activity in WITH_A_STARTER and (run := self._run(slot, event)) is not None:
                run.events += [*filter(None, [self._stopping]), event]
                run.incidental = run.incidental and bool(run.first("claim_released", "deactivated"))
        elif state == "Unclaimed" and self.stream.name:
            self.notes.slots_seen.setdefault((self.stream.name, parent_slot_id(event.slot)), event.time)

    @on("lease_expired", "claim_disowned", "withdrawn_by_policy")
    def _claim_dropped(self, event: KeyedEvent) -> None:
        slot = self._slot(event)
        if event.kind == "withdrawn_by_policy":
            account = slot.unused  # after a run, this is no failure
        else:
            account = slot.unused or _deserted(slot.last_run, event) or self._run(slot, event)
            if account is None and slot.last_run is None:  # after a run, no job loses anything by it
                account = self._account(CLAIMED, event)
        if account is not None:
            account.events += [
                *self._lately("connect_failed", event, 10 * MINUTE * (event.kind == "lease_expired")),
                event,
            ]
            account.incidental = False

    @on("claim_over", "slot_deleted")
    def _claim_over(self, event: KeyedEvent) -> None:
        self._end_claim(self._slot(event), event)

    def _end_claim(self, slot: _Slot, event: KeyedEvent) -> None:
        for ending in (slot.claim, slot.unused, slot.run):
            if ending is not None:
                ending.end = event.time
        slot.claim = slot.unused = slot.run = slot.last_run = slot.activating = None
        slot.is_idle = True

    @on("starter_exited", "starter_died")
    def _starter_ended(self, event: KeyedEvent) -> None:
        """This line names no slot; the one after it does."""
        self._place_starter_exit(None)
        self._starter_exit = event

    @on("starter_gone")
    def _starter_gone(self, event: KeyedEvent) -> None:
        slot = self._slot(event)
        if (run := self._run(slot, event)) is not None:
            self._place_starter_exit(run)
            run.end = event.time
            run.events = run.events or [event]
        self._starter_exit, slot.last_run, slot.run, slot.is_idle = None, run, None, True

    def _place_starter_exit(self, run: Draft | None) -> None:
        event, self._starter_exit = self._starter_exit, None
        if event is None:
            return
        if run is None:
            running = [slot.run for slot in self._slots.values() if slot.run is not None]
            run = running[0] if len(running) == 1 else self._account(RUN, event, incidental=True)
            run.resumed = run.resumed or not run.events
        run.events.append(event)
        run.pid, run.end = event.number("starter_pid"), event.time
        run.incidental = run.incidental and event.get("exit_code") == "0"

    @on("starter_not_located")
    def _shadow_came_looking(self, event: KeyedEvent) -> None:
        schedd, _, rest = (event.get("global_job_id") or "").partition("#")
        job = job_id(rest.partition("#")[0])
        if run := next((run for run in islice(reversed(self.accounts), 200) if job and run.job_id == job), None):
            run.events.append(event)
            run.claim_id, run.schedd = (
                event.get("claim_id"),
                run.schedd or self.names.submit_host(schedd.rpartition("@")[2]),
            )

    @on("starting_up", "stack_dump", "fatal_error")
    def _startd_gone(self, event: KeyedEvent) -> None:
        """Every claim ends with its startd."""
        self._place_starter_exit(None)
        for slot in self._slots.values():
            if slot.run and slot.run.end is None:
                slot.run.events.append(event)
            self._end_claim(slot, event)
        self._requests.clear()
        self._stopping = None


def _deserted(run: Draft | None, expiry: KeyedEvent) -> Draft | None:
    """The run whose starter exited because this lease expired. It can exit just before the startd logs that."""
    left = run.first("starter_exited") if run else None
    return run if left and (left.get("exit_code") == "2" or expiry.time - left.time <= SAME_MOMENT) else None


def _continues(request: Draft, event: KeyedEvent) -> bool:
    """Whether the line belongs to the slot's open request, or begins another."""
    if event.kind == "match_notice" or request.first(event.kind or ""):
        return False
    waited = event.time - request.events[-1].time
    if request.end is None:
        return waited <= 60 * MINUTE
    return event.kind in _REQUEST_ENDINGS and waited <= SAME_MOMENT and not request.first("claim_failed")
