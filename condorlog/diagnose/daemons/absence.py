"""What has stopped happening: a daemon that was switched off, a drained machine, unused claims, a suspended job."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from condorlog.align import Stream
from condorlog.align.places import place_of
from condorlog.basics.times import MINUTE, SECOND
from condorlog.basics.words import counted, duration
from condorlog.correlate import Claim
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import clues_in
from condorlog.diagnose.daemons.fault import Fault
from condorlog.diagnose.host_state import clean_exit, own_shutdown
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, Verdict
from condorlog.events import Event
from condorlog.model.causes import Severity
from condorlog.model.clues import Clue, has
from condorlog.model.identifiers import user

_LONGER_THAN_A_RESTART = 20 * SECOND
_WHEN_STOPPED: dict[str | None, tuple[str, Severity]] = {
    "negotiator": ("negotiator_down", Severity.error),
    "startd": ("machine_drained", Severity.note),
}
_LONG_SUSPENSION = 10 * MINUTE


def stopped_daemons(coverage: Coverage) -> Iterator[Fault]:
    """The other logs must go on, or it is the whole pool that was shut down."""
    crashed = {(crash.daemon, crash.host) for crash in coverage.correlated.crashes if crash.back_at is None}
    for stream in coverage.all_streams("negotiator", "startd"):
        if (stream.daemon, stream.host) in crashed:
            continue
        last = clean_exit(stream)
        if last and (silence := _others_go_on(coverage, stream)) >= _LONGER_THAN_A_RESTART:
            story = [f"The other logs go on for {duration(silence)}."]
            clues = (
                Clue("switched_off"),
                *clues_in(last.log.event(row) for row in range(max(last.row - 20, 0), last.row)),
                *clues_in(own_shutdown(coverage, stream, last.time)),
            )
            cause, severity = _WHEN_STOPPED[stream.daemon]
            yield Fault(_case(coverage, cause, stream, clues), [last], severity, confidence=CERTAIN, story=story)
        elif stream.daemon == "negotiator" and not last:
            yield from _silent_negotiator(coverage, stream)


def _others_go_on(coverage: Coverage, stream: Stream) -> int:
    """For how long. The log of a host whose clock is not known tells nothing."""
    is_timed = stream.logs[0].clock_offset is not None
    others = (
        one
        for one in coverage.aligned.streams
        if _is_beside(one, stream) or (is_timed and one.logs[0].clock_offset is not None)
    )
    return max(one.end for one in others) - stream.end


def _is_beside(one: Stream, other: Stream) -> bool:
    """Logs that name no host are of one host if they lie in one folder."""
    return (
        one.host == other.host
        if one.host and other.host
        else place_of(one.logs[0].path) == place_of(other.logs[0].path)
    )


def _silent_negotiator(coverage: Coverage, stream: Stream) -> Iterator[Fault]:
    """A negotiator logs every cycle, so it hangs or is gone if the collector beside it goes on alone."""
    starts = [cycle.start for cycle in coverage.correlated.cycles if cycle.opening.log in stream.logs][-10:]
    beside = [one.end for one in coverage.all_streams("collector") if _is_beside(one, stream)]
    if len(starts) >= 3 and beside and stream.is_whole:
        pace, silence = (starts[-1] - starts[0]) // (len(starts) - 1), max(beside) - stream.end
        if silence >= max(5 * pace, MINUTE):
            story = f"Its cycles came every {duration(pace)}, and the CollectorLog goes on for {duration(silence)}."
            case, log = _case(coverage, "negotiator_down", stream, (Clue("fell_silent"),)), stream.logs[-1]
            yield Fault(case, [log.event(len(log) - 1)], Severity.error, story=[story])


def drained_machines(coverage: Coverage) -> Iterator[Fault]:
    for stream in coverage.all_streams("startd"):
        if not any("slot_drained" in log.kinds for log in stream.logs):
            continue
        drained: dict[str | None, Event] = {}
        request = None
        for event in stream.events({"slot_drained", "drain_requested", "state_changed", "starting_up", "exiting"}):
            if event.kind == "drain_requested":
                request = event
            elif event.kind == "slot_drained":
                drained[event.get("slot")] = event
            elif event.kind != "state_changed":
                drained.clear()
            elif event.get("old_state") == "Drained" != event.get("state"):
                drained.pop(event.get("slot"), None)
        if drained:
            first = min(drained.values(), key=lambda event: event.id)
            clues = Clue("still_drained"), *clues_in(filter(None, [request]))
            case = _case(coverage, "machine_drained", stream, clues)
            yield Fault(case, [first], Severity.note, confidence=CERTAIN, also_quoted=list(filter(None, [request])))


def suspended_jobs(coverage: Coverage, verdicts: list[Verdict]) -> Iterator[Fault]:
    for verdict in (verdict for verdict in verdicts if verdict.clues and has(verdict.clues, "still_suspended")):
        case = replace(
            Case.of_verdict(coverage, verdict), cause="daemon_fault", daemon="startd", host=verdict.attempt.machine
        )
        is_long = (verdict.attempt.by("startd") or verdict.attempt.course).stream.end - verdict.cited[
            0
        ].time > _LONG_SUSPENSION
        severity = Severity.warning if is_long else Severity.note
        yield Fault(case, verdict.cited, severity, "{machine} has suspended {the_jobs}", blocks_jobs=False)


def unused_claims(coverage: Coverage, verdicts: list[Verdict]) -> Iterator[Fault]:
    """A schedd that paces its starts says nothing of it. It only holds claims without starting jobs on them."""
    waiting = [
        claim for claim in coverage.correlated.claims if claim.end is None and not claim.resumed and claim.machine
    ]
    used = {account.claim for one in verdicts for account in one.attempt.accounts.values()} if waiting else set()
    used.update(*(coverage.correlated.runs.coded(daemon, "claim").distinct() for daemon in ("schedd", "startd")))
    by_user: defaultdict[str | None, list[Claim]] = defaultdict(list)
    for claim in waiting:
        if claim not in used and user(claim.submitter) != "DedicatedScheduler":
            by_user[user(claim.submitter)].append(claim)
    for stream in coverage.all_streams("schedd"):
        served = {user(match.submitter) for match in coverage.correlated.matches if match.schedd == stream.name}
        claims = [
            claim
            for name in served & by_user.keys()
            for claim in by_user[name]
            if claim.start + MINUTE // 2 <= stream.end
        ]
        granted = [
            event
            for claim in claims[:20]
            for startd in coverage.streams("startd", claim.machine)
            for event in startd.events({"claim_established"})
            if event.time == claim.start
        ]
        if len(claims) >= 2 and granted:
            case = _case(
                coverage, "schedd_limit", stream, (Clue("claims_unused", {"slots": counted(len(claims), "slot")}),)
            )
            events = sorted(set(granted), key=lambda event: (event.time, event.id))
            yield Fault(case, events, Severity.note, confidence=LIKELY if stream.is_whole else POSSIBLE)


def _case(coverage: Coverage, cause: str, stream: Stream, clues: tuple[Clue, ...]) -> Case:
    return Case(coverage, cause, clues, daemon=stream.daemon, host=stream.name)
