"""Follows the negotiator: cycles, the submitter being served, and each group's standing against its quota."""

from collections import defaultdict

from condorlog.align import Names, Stream
from condorlog.basics.times import MINUTE
from condorlog.correlate.accounts import MATCH, NEGOTIATION, REJECTION, Draft, Phase
from condorlog.correlate.cycles import Cycle
from condorlog.correlate.follower import NETWORK_DETAIL, SAME_MOMENT, Follower, Notes, on
from condorlog.correlate.groups import Groups
from condorlog.events import KeyedEvent

_OF_REJECTIONS = ("concurrency_usage", "share_left", "slot_has_no_claim_id")
_OF_CYCLES = ("cycle_started", "cycle_finished")


class NegotiatorFollower(Follower):
    def __init__(self, stream: Stream, names: Names, notes: Notes) -> None:
        super().__init__(stream, names, notes)
        self._cycle: Cycle | None = None
        self._started: int | None = None
        self._submitter: str | None = None
        self._schedd: str | None = None
        self._opening: KeyedEvent | None = None
        self._over_share: KeyedEvent | None = None
        self._outages: dict[tuple[str | None, str | None], Draft] = {}
        self._groups = Groups()
        self._ceilings: dict[str | None, KeyedEvent] = {}

    @on("starting_up")
    def _restarted(self, event: KeyedEvent) -> None:
        self._close_cycle()
        self._started = event.time

    @on("cycle_started")
    def _cycle_started(self, event: KeyedEvent) -> None:
        self._close_cycle()
        warming_up = self._started is not None and event.time - self._started <= 5 * MINUTE
        self._cycle = Cycle(event.time, event, warming_up=warming_up)
        self.notes.cycles.append(self._cycle)

    @on("cycle_finished")
    def _cycle_finished(self, event: KeyedEvent) -> None:
        if self._cycle:
            self._cycle.end = event.time
        self._close_cycle()

    def _close_cycle(self) -> None:
        if self._cycle:
            self._cycle.uses_groups, self._cycle.shows_quotas = self._groups.in_use, bool(self._groups.rows)
            self._cycle.unreached = {schedd for _, schedd in self._outages}
        self.accounts += self._groups.close()
        self.accounts += self._outages.values()
        self._cycle, self._outages, self._groups = None, {}, Groups()
        self._submitter = self._schedd = self._opening = None

    def finish(self) -> None:
        self._close_cycle()
        # After a schedd restarts, the cached connection fails once. Ignore that unless the next cycle fails too.
        troubled = defaultdict(set)
        for account in self.accounts:
            if account.phase is NEGOTIATION and account.cycle:
                troubled[account.schedd].add(account.cycle)
        following = dict(zip(self.notes.cycles, self.notes.cycles[1:], strict=False))
        for account in self.accounts:
            if account.first("schedd_socket_stale") and not account.first(
                "schedd_connect_failed", "negotiate_not_sent"
            ):
                account.incidental = (
                    account.cycle is not None and following.get(account.cycle) not in troubled[account.schedd]
                )

    def _account(self, phase: Phase, events: list[KeyedEvent]) -> Draft:
        time = events[-1].time
        return Draft(phase, time, self._schedd, None, self._submitter, end=time, cycle=self._cycle, events=events)

    # The collector

    @on("pool_size")
    def _pool_size(self, event: KeyedEvent) -> None:
        n_slots, n_submitters = event.number("n_slots"), event.number("n_submitters")
        if self._cycle:
            self._cycle.n_slots, self._cycle.n_submitters = n_slots, n_submitters
        if n_slots:
            self._started = None
        elif n_submitters:
            self._pool_trouble(event)

    @on("ads_not_fetched", "cycle_aborted", "pool_size_zero")
    def _pool_trouble(self, event: KeyedEvent) -> None:
        self._submitter = self._schedd = None
        if self._cycle and event.kind in ("ads_not_fetched", "cycle_aborted"):
            self._cycle.aborted = True
        self._outage(event)
        if event.kind == "cycle_aborted":
            self._close_cycle()

    # One submitter's session

    @on("submitter_started", "prefetch_started", "schedd_socket")
    def _session(self, event: KeyedEvent) -> None:
        self._take_names(event)
        self._over_share = None
        self._opening = event if event.get("schedd_addr") else None

    def _take_names(self, event: KeyedEvent) -> None:
        submitter, address = event.get("submitter"), event.get("schedd_addr")
        if submitter or address:
            self._submitter, self._schedd = submitter, self.names.schedd(address)

    @on(*NETWORK_DETAIL, "collector_unresolved", *_OF_REJECTIONS)
    def _detail(self, event: KeyedEvent) -> None:
        self.remember(event)

    @on("schedd_connect_failed", "negotiate_not_sent", "schedd_socket_stale", "schedd_silent", "schedd_hung_up")
    def _schedd_trouble(self, event: KeyedEvent) -> None:
        submitter = self._submitter
        self._take_names(event)
        # A failed prefetch names its submitter first, and its schedd only afterwards.
        if self._schedd and not self._submitter and (nameless := self._outages.pop((submitter, None), None)):
            self._submitter, nameless.schedd = submitter, self._schedd
            self._outages.setdefault((submitter, self._schedd), nameless)
        self._outage(event)

    @on("submitter_ignored")
    def _submitter_ignored(self, event: KeyedEvent) -> None:
        self._outage(event)
        if not self._cycle:  # an excerpt without cycles: the next failure is another one
            self._close_cycle()

    def _outage(self, event: KeyedEvent) -> None:
        """Records a failed session. Failures of the prefetch and of the main pass share one account."""
        events = [*self.recall(event, lambda detail: detail.kind not in _OF_REJECTIONS), event]
        if known := self._outages.get((self._submitter, self._schedd)):
            known.events += events
        else:
            opening = [self._opening] if self._opening and self._schedd else []
            self._outages[self._submitter, self._schedd] = self._account(NEGOTIATION, opening + events)

    @on("submitter_out_of_time")
    def _out_of_time(self, event: KeyedEvent) -> None:
        if self._cycle:
            self._cycle.out_of_time.append((event.get("submitter") or self._submitter, event))

    # Requests

    @on("matched")
    def _matched(self, event: KeyedEvent) -> None:
        account = self._answer(MATCH, event)
        self.recall(event, lambda detail: detail.kind == "slot_has_no_claim_id")  # the job got another slot
        account.slot = event.slot
        account.machine = self.names.machine(account.slot, event.get("startd_addr"))
        self._groups.matched()
        if self._cycle:
            self._cycle.n_matched += 1

    @on("rejected")
    def _rejected(self, event: KeyedEvent) -> None:
        account = self._answer(REJECTION, event)
        account.events += [
            *self.recall(event, lambda detail: detail.kind in _OF_REJECTIONS),
            *filter(None, [self._over_share]),
        ]
        self._groups.rejected(account)
        if self._cycle:
            self._cycle.n_rejected += 1

    def _answer(self, phase: Phase, event: KeyedEvent) -> Draft:
        if self._cycle and event.log is not self._cycle.opening.log and event.log.kinds.isdisjoint(_OF_CYCLES):
            self._close_cycle()  # only the MatchLog has this line, so the NegotiatorLog broke off before it
        self._take_names(event)
        if self._outages:  # the main pass worked although the prefetch had failed
            self._outages.pop((self._submitter, self._schedd), None)
        account = self.keep(self._account(phase, [event]))
        account.job_id = event.job_id
        return account

    @on("rejection_reason")
    def _reason_apart(self, event: KeyedEvent) -> None:
        if (
            self.accounts
            and self.accounts[-1].phase is REJECTION
            and event.time - self.accounts[-1].time <= SAME_MOMENT
        ):
            self.accounts[-1].events.append(event)

    @on("over_share")
    def _share_exceeded(self, event: KeyedEvent) -> None:
        self._over_share = event

    @on("ceiling_reached")
    def _ceiling_reached(self, event: KeyedEvent) -> None:
        # 23.9 also writes this, with the largest integer left, when the pool has no slots.
        if (event.number("ceiling_left") or 0) <= 0:
            self._submitter = event.get("submitter") or self._submitter
            self.keep(self._account(REJECTION, [*filter(None, [self._ceilings.get(self._submitter)]), event]))
            if self._cycle:
                self._cycle.at_ceiling.add(self._submitter)

    @on("ceiling_set")
    def _ceiling_set(self, event: KeyedEvent) -> None:
        self._ceilings[event.get("submitter")] = event

    @on("no_free_slots")
    def _pool_full(self, event: KeyedEvent) -> None:
        # It is also written when there are no submitters or no slots, and when one group has nothing left.
        cycle = self._cycle
        if not self._groups.in_use and not (cycle and (cycle.n_matched or 0 in (cycle.n_slots, cycle.n_submitters))):
            self._submitter = self._schedd = None
            self.keep(self._account(REJECTION, [event]))
            if cycle:
                cycle.found_pool_full = True

    # Accounting groups

    @on("quota_row")
    def _quota_row(self, event: KeyedEvent) -> None:
        self._groups.rows[event.get("group")] = event

    @on("group_started")
    def _group_started(self, event: KeyedEvent) -> None:
        self._groups.current = event.get("group")

    @on("group_capped_by_parent")
    def _group_capped_by_parent(self, event: KeyedEvent) -> None:
        self._groups.parents[event.get("group")] = event

    @on("group_idle")
    def _group_skipped(self, event: KeyedEvent) -> None:
        if event.get("group") in self._groups.rows:  # only its row tells whether it wanted any slots
            self._group_at_quota(event)

    @on("group_at_quota")
    def _group_at_quota(self, event: KeyedEvent) -> None:
        account = self._account(REJECTION, [event])
        account.schedd = account.submitter = None
        self._groups.halted[event.get("group")] = account
