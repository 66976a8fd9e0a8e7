"""Calls that keep failing, as the daemon that is called logs them. They count where no attempt tells of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from condorlog.align import Stream
from condorlog.basics.times import MINUTE, SECOND
from condorlog.correlate.follower import NOT_AGREED
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import clues_in, trouble, trouble_in
from condorlog.diagnose.daemons.fault import Fault, goes_on
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import Verdict
from condorlog.events import Event
from condorlog.model.causes import Severity
from condorlog.model.clues import Clue, has

TURNED_AWAY = {"permission_denied", "peer_unauthenticated", "peer_unmapped", "scope_too_narrow", *NOT_AGREED}
_OF_SECURITY = {*TURNED_AWAY, "scitoken_unmapped", "address_not_proven", "no_method_left", "handshake_expired"}
_HEADLINES = {
    "ccb_disconnected": "{daemon_host} cannot be reached through CCB",
    "ccb_callback_failed": "{daemon_host} cannot be reached through CCB",
    "ccb_target_gone": "The CCB server[ on {its_host}] cannot pass requests on",
    "ccb_not_forwarded": "The CCB server[ on {its_host}] cannot pass requests on",
    "shared_port_failed": "The shared port daemon[ on {its_host}] cannot pass connections on",
}
_CUTS_HOST_OFF = ("ccb_disconnected", "ccb_callback_failed", "own_security_invalid")
_WHILE_A_POOL_STARTS = 15 * SECOND
_SAME_CALL = 5 * SECOND


def failed_calls(coverage: Coverage, verdicts: list[Verdict], known: list[Fault]) -> Iterator[Fault]:
    """`known` are the daemons that cannot join, whose other calls fail for the same reason."""
    hosts = {fault.case.host for fault in known}
    quoted = {event.id for fault in known for event in (*fault.events, *fault.also_quoted)}
    for stream in coverage.aligned.streams:
        alike: defaultdict[tuple[str, str | None], list[Event]] = defaultdict(list)
        for event in stream.events({*_OF_SECURITY, *_HEADLINES}):
            if event.get("command") != "DC_FETCH_LOG":  # a job's owner who runs `why` is meant to be turned away
                alike[event.kind or "", coverage.aligned.names.host(event.get("peer"))].append(event)
        for (kind, peer), events in alike.items():
            is_known = events[-1].id in quoted or (peer or stream.name or "") in hosts
            is_lasting = coverage.is_picked(stream) or (persists(events) and goes_on(events, stream.end))
            if is_lasting and not is_known and not _is_explained(coverage, verdicts, stream, events[-1]):
                yield _fault(coverage, stream, kind, peer, events)


def persists(events: Sequence[Event]) -> bool:
    """Lines that someone picked are too few to show it, and were picked because they go on."""
    return events[-1].log.is_excerpt or (len(events) >= 3 and events[-1].time - events[0].time >= _WHILE_A_POOL_STARTS)


def most_telling(denials: Sequence[Event]) -> Event:
    """The latest. But a daemon gives the reason for a denial only once, and then refers back to it."""
    same = (one for one in reversed(denials) if all(one.get(f) == denials[-1].get(f) for f in ("identity", "level")))
    return next((one for one in same if "denied_as_before" not in one.phrases), denials[-1])


def follows_crash(coverage: Coverage, line: Event, daemon: str | None = None, host: str | None = None) -> bool:
    """Whether that daemon, or any on that host, was down then."""
    return any(
        crash.time - _SAME_CALL <= line.time <= (crash.back_at or line.time) + MINUTE
        for crash in coverage.correlated.crashes
        if crash.daemon == daemon or (host and crash.host == host)
    )


def _is_explained(coverage: Coverage, verdicts: list[Verdict], stream: Stream, line: Event) -> bool:
    if line.kind == "ccb_disconnected" and any(one.time >= line.time for one in stream.events({"ccb_registered"})):
        return True
    if line.kind == "ccb_disconnected" and any(
        verdict.attempt.machine == stream.name and has(verdict.clues, line.kind) for verdict in verdicts
    ):
        return True
    if line.kind in _HEADLINES and follows_crash(coverage, line, "collector", stream.name):
        return True
    return any(
        abs(verdict.evidence[0].time - line.time) <= _SAME_CALL
        and (stream.daemon == "collector" or stream.name in (None, verdict.attempt.machine, verdict.attempt.schedd))
        for verdict in verdicts
        if verdict.cited and verdict.reason and any(clue.kind == "trouble" for clue in verdict.clues)
    )


def _fault(coverage: Coverage, stream: Stream, kind: str, peer: str | None, events: list[Event]) -> Fault:
    daemon, line = stream.daemon or "daemon", most_telling(events)
    host = coverage.short(stream.name) if stream.name else "this host"
    names = {
        "caller": "caller",
        "caller_host": coverage.short(peer) if peer else "the calling host",
        "level": "DEFAULT",
    }
    names |= {"callee": daemon, "callee_host": host, "daemon_host": host}
    clues = *trouble(trouble_in([line])[0]), *clues_in([line]), Clue("names", names)
    headline = "The {daemon}[ on {its_host}] " + ("cannot serve {caller_host}" if peer else "has failing connections")
    # Users and strangers call a schedd or a collector all the time, but only the pool's daemons call a startd.
    is_serious = kind in _CUTS_HOST_OFF or (daemon == "startd" and kind in TURNED_AWAY and line.get("level") != "READ")
    return Fault(
        Case(coverage, "daemon_fault", clues, daemon=daemon, host=stream.name),
        events,
        Severity.warning if is_serious else Severity.note,
        _HEADLINES.get(kind, headline),
        blocks_jobs=False,
        also_quoted=[line],
    )
