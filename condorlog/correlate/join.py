"""Joins the daemons' accounts into attempts: first on each host, then between the hosts, then to the matches."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from itertools import chain
from operator import attrgetter

import numpy as np

from condorlog.align import Stream
from condorlog.basics.columns import Integers
from condorlog.basics.times import DAY, MINUTE, SECOND
from condorlog.correlate.accounts import CLAIMED, MATCH, ON_A_SLOT, REJECTION, REQUEST, RUN, Account, Attempt
from condorlog.correlate.job_events import with_job_events
from condorlog.correlate.matches import attach_matches, join_negotiation
from condorlog.correlate.pairing import LAST_MOMENT, SLACK, Joiner, agree, both_run
from condorlog.correlate.runs import Runs
from condorlog.model.codes import ShadowExit
from condorlog.model.daemons import JOB_EVENTS, Host, daemon_of
from condorlog.model.identifiers import claim_key, slot_id, sole


def _on_submit_host(schedds: list[Account], shadows: list[Account]) -> list[Attempt]:
    joiner = Joiner(schedds, shadows)
    joiner.by_start(attrgetter("job_id", "pid"), both_run)
    joiner.by_end(attrgetter("job_id", "pid"))
    joiner.by_start(_job, lambda a, b: both_run(a, b) and not (a.pid and b.pid))
    joiner.by(_pid, lambda a, b: not (a.job_id and b.job_id), SLACK, LAST_MOMENT)
    return _attempts([(shadow, schedd) for schedd, shadow in joiner.pairs], joiner.lefts + joiner.rights)


def _on_execute_host(startds: list[Account], starters: list[Account]) -> list[Attempt]:
    def same_starter(startd: Account, starter: Account) -> bool:
        refused = startd.end is not None and not startd.has("activated")
        return both_run(startd, starter) and len({startd.pid, starter.pid} - {None}) < 2 and not refused

    joiner = Joiner(startds, starters)
    joiner.by_start(_pid, both_run)
    joiner.by_end(_pid)
    joiner.by_start(lambda one: (slot_id(one.slot),), same_starter)
    joiner.by_start(_any, same_starter)
    joiner.by_end(_job)
    joiner.by_end(lambda one: (slot_id(one.slot),), 10 * SECOND)
    # A piece of a StarterLog may name neither job nor slot, and needs none if the StartLog has just one run.
    if sum(startd.phase is RUN for startd in startds) == 1:
        joiner.by(
            _any,
            lambda a, b: b.resumed and same_starter(a, b) and agree(a, b) and a.time <= b.time <= a.last_moment,
            DAY,
        )
    return _attempts(joiner.pairs, joiner.lefts + joiner.rights)


def _attempts(pairs: list[tuple[Account, Account]], singles: list[Account]) -> list[Attempt]:
    return [*(Attempt.of(lead).add(second) for lead, second in pairs), *map(Attempt.of, singles)]


def join(
    accounts: dict[Stream, list[Account]], told: list[Attempt], runs: Runs, streams: list[Stream]
) -> tuple[list[Attempt], Integers]:
    """The attempts in order, and for each how many ordinary runs come before it. `told` are from job event logs."""
    submit, execute, others = list[Attempt](), list[Attempt](), list[Attempt]()
    for host in _by_host(accounts):
        by_daemon: defaultdict[str | None, list[Account]] = defaultdict(list)
        for stream in host:
            for account in accounts[stream]:
                by_daemon[stream.daemon if account.phase in ON_A_SLOT else None].append(account)
        submit += _on_submit_host(by_daemon.pop("schedd", []), by_daemon.pop("shadow", []))
        execute += _on_execute_host(by_daemon.pop("startd", []), by_daemon.pop("starter", []))
        others += map(Attempt.of, chain(by_daemon.pop(None, []), *by_daemon.values()))
    tries = [attempt for attempt in _between_hosts(submit, execute) if not attempt.incidental]
    _share_among_nodes(tries)
    tries = _with_other_daemons(tries, [one for one in others if one.phase in ON_A_SLOT])
    slotless = [one for one in others if one.phase not in ON_A_SLOT and not one.incidental]
    tries, slotless = with_job_events(tries, slotless, told)
    unused_matches = attach_matches(tries, runs, [one for one in slotless if one.phase is MATCH], streams)
    answers = join_negotiation([one for one in slotless if one.phase is not MATCH], streams)
    attempts, n_before = _in_order([*unused_matches, *answers, *tries], runs)
    _name_schedds(attempts, runs)
    return attempts, n_before


def _by_host(streams: Collection[Stream]) -> list[list[Stream]]:
    """If a submit host has no name it could be any of them, so all form one group."""
    all_are_named = all(stream.name for stream in streams if daemon_of(stream.daemon).host is Host.SUBMIT)
    hosts: defaultdict[Hashable, list[Stream]] = defaultdict(list)
    for stream in streams:
        host = daemon_of(stream.daemon).host
        hosts[host, (all_are_named and stream.name) if host is Host.SUBMIT else stream.origin].append(stream)
    return list(hosts.values())


def _with_other_daemons(tries: list[Attempt], others: list[Attempt]) -> list[Attempt]:
    """A daemon with no join of its own is joined by job and time. What fits no try is an attempt by itself."""
    for daemon in dict.fromkeys(other.stream.daemon for other in others):
        joiner = Joiner(tries, [other for other in others if other.stream.daemon == daemon])
        joiner.by_start(_job, lambda a, b: a.phase is b.phase)
        tries = [*(left.merge(right) for left, right in joiner.pairs), *joiner.lefts, *joiner.rights]
    return tries


def _name_schedds(attempts: list[Attempt], runs: Runs) -> None:
    """An unnamed schedd is taken to be the named one if there is only one."""
    schedds = {attempt.schedd for attempt in attempts}.union(runs.schedd.distinct())
    if None in schedds and (only := sole(schedds - {None})):
        for attempt in attempts:
            if attempt.job_id and not attempt.by("schedd"):
                attempt.schedd = only


def _in_order(attempts: list[Attempt], runs: Runs) -> tuple[list[Attempt], Integers]:
    """A cycle can match a job and then reject it in the name of similar jobs. That rejection follows the try."""
    rejections = {_request(one): one for one in attempts if one.phase is REJECTION and one.by("negotiator")}
    rejected_jobs, places = {job for _, _, job in rejections}, dict[Attempt, tuple[int, int, int, str]]()
    for attempt in attempts:
        rejection = attempt.job_id in rejected_jobs and rejections.get(_request(attempt))
        if rejection and attempt.by("negotiator").ids[0] < rejection.by("negotiator").ids[0]:
            own = _place_in_time(attempt)
            places[rejection] = min(places.get(rejection, own), own)
    moved = {one: (*max(_place_in_time(one), place), "after") for one, place in places.items()}
    keys = [moved.get(one) or _place_in_time(one) for one in attempts]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    moment = np.dtype([("time", np.int64), ("line", np.int64)])
    of_runs = np.rec.fromarrays([runs.time, runs.first_line], dtype=moment)
    return [attempts[at] for at in order], of_runs.searchsorted(np.array([keys[at][:2] for at in order], moment))


def _request(attempt: Attempt) -> tuple[Hashable, str | None, str | None]:
    return attempt.by("negotiator").cycle or attempt, attempt.schedd, attempt.job_id


def _place_in_time(attempt: Attempt) -> tuple[int, int, int, str]:
    """A job can fail and start again within one second, and then the order of the lines decides."""
    submit_side = attempt.by("schedd") or attempt.by("shadow") or attempt.by(JOB_EVENTS)
    return attempt.time, submit_side.ids[0] if submit_side else -1, attempt.last_moment, attempt.slot or ""


def _between_hosts(submit: list[Attempt], execute: list[Attempt]) -> list[Attempt]:
    def neither_runs(left: Attempt, right: Attempt) -> bool:
        return RUN not in (left.phase, right.phase) and _could_answer(left.by("schedd"), right.by("startd"))

    def machine(attempt: Attempt) -> tuple[Hashable]:
        return (attempt.machine,)

    joiner = Joiner(submit, execute)
    joiner.by_start(attrgetter("machine", "job_id"), both_run, only_unique=True)  # nearly all, and the cheapest
    joiner.by_start(lambda one: (one.machine, one.job_id, slot_id(one.slot)), both_run)
    joiner.by_start(attrgetter("machine", "job_id"), both_run)
    joiner.by_end(attrgetter("machine", "job_id"))
    joiner.by_start(_job, lambda a, b: both_run(a, b) and not (a.machine and b.machine))
    joiner.by_end(_job, MINUTE)
    joiner.by(lambda one: (one.machine, one.claim_id and claim_key(one.claim_id)), neither_runs, DAY)
    joiner.by_start(
        machine, lambda a, b: neither_runs(a, b) and not b.by("startd").incidental and not a.by("schedd").incidental
    )
    joiner.by_start(machine, lambda a, b: neither_runs(a, b) and not (a.incidental and b.incidental))
    # A refused activation or a starter that dies early names no job.
    joiner.by_start(machine, lambda a, b: both_run(a, b) and not b.job_id and not b.incidental and not _completed(a))
    joiner.by_start(machine, lambda a, b: a.phase is RUN and b.phase is CLAIMED and _never_activated(a))
    joiner.by_end(machine, 10 * SECOND)
    # With no name for the machine, only the very same moment will do.
    joiner.by(
        _any,
        lambda a, b: not b.machine and not b.incidental and agree(a, b) and (neither_runs(a, b) or both_run(a, b)),
        SLACK,
    )
    joiner.by(
        _any,
        lambda a, b: (
            not (a.machine and b.machine) and b.resumed and not b.incidental and agree(a, b) and both_run(a, b)
        ),
        SLACK,
        LAST_MOMENT,
    )
    joined = [left.merge(right) for left, right in joiner.pairs]
    return [*joined, *joiner.lefts, *joiner.rights]


def _share_among_nodes(attempts: list[Attempt]) -> None:
    """The schedd names only the first node of a parallel job, but what it says holds for all."""
    firsts: defaultdict[Hashable, list[Account]] = defaultdict(list)
    for attempt in attempts:
        if attempt.by("schedd").submitter == "DedicatedScheduler" and attempt.phase is RUN:
            firsts[attempt.schedd, attempt.job_id].append(attempt.by("schedd"))
    for attempt in attempts if firsts else ():
        if attempt.phase is RUN and not attempt.by("schedd"):
            for first in firsts.get((attempt.schedd, attempt.job_id), ()):
                if first.time - SLACK <= attempt.time <= (first.end or attempt.time) + SLACK:
                    submit_side = filter(None, (attempt.by("shadow"), first))
                    attempt.accounts = {one.stream.daemon: one for one in submit_side} | attempt.accounts
                    attempt.end = attempt.end or first.end
                    attempt.latest = max(attempt.latest, first.latest)
                    attempt.submitter = attempt.submitter or first.submitter


def _job(one: Account | Attempt) -> tuple[Hashable]:
    return (one.job_id,)


def _pid(one: Account) -> tuple[Hashable]:
    return (one.pid,)


def _any(_: object) -> tuple[()]:
    return ()


def _could_answer(schedd: Account, startd: Account) -> bool:
    """Whether the startd's account can be about the same request as the schedd's failed one."""
    unsent = schedd.first("claim_not_sent", "startd_connect_failed")
    if unsent and (unsent.kind == "startd_connect_failed" or "never_connected" in unsent.phrases):
        return startd.has("match_timed_out")
    if schedd.has("claim_not_accepted") or (unsent and not schedd.has("claim_unanswered", "claim_canceled")):
        return startd.phase is REQUEST
    return True


def _completed(attempt: Attempt) -> bool:
    reported = (event.number("exit_code") for event in attempt.by("shadow").all("run_reported"))
    return attempt.by("schedd").exit_code == ShadowExit.EXITED or ShadowExit.EXITED in reported


def _never_activated(attempt: Attempt) -> bool:
    return attempt.end is not None and not attempt.by("shadow").has("run_accepted") and not _completed(attempt)
