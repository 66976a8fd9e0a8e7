"""A startd or schedd whose ads do not get into the collector is not in the pool, and nothing else says so."""

from collections import defaultdict
from collections.abc import Iterator

from condorlog.align import Stream
from condorlog.basics.times import SECOND
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import clues_in, is_telling, trouble, trouble_in
from condorlog.diagnose.daemons.fault import Fault, goes_on
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN, LIKELY, Verdict
from condorlog.events import Event
from condorlog.model.causes import Severity
from condorlog.model.clues import Clue
from condorlog.model.identifiers import is_ip, parse_address

_FAILED_UPDATES = {"collector_update_failed", "collector_unresolved"}
_TURNED_AWAY = {"permission_denied", "peer_unauthenticated", "peer_unmapped"}
_SENDER_OF: dict[str | None, str] = {
    "UPDATE_STARTD_AD": "startd",
    "UPDATE_SCHEDD_AD": "schedd",
    "UPDATE_SUBMITTOR_AD": "schedd",
}
_WHILE_A_POOL_STARTS = 15 * SECOND


def failures_to_join(coverage: Coverage, verdicts: list[Verdict]) -> Iterator[Fault]:
    turned_away = _turned_away(coverage)
    for stream in coverage.all_streams("startd", "schedd"):
        by_collector: defaultdict[str | None, list[Event]] = defaultdict(list)
        for event in stream.events(_FAILED_UPDATES):
            by_collector[coverage.aligned.names.host((event.get("collector") or "").rstrip("."))].append(event)
        if len(by_collector) > 1:
            by_collector.pop(None, None)  # a summary line that follows those which name the collector
        for collector, events in by_collector.items():
            told = _as_the_collector_tells(turned_away, stream, collector)
            if len(events) >= 3 and events[-1].time - events[0].time >= _WHILE_A_POOL_STARTS:
                yield from _fault(coverage, verdicts, stream.daemon or "", stream.name, collector, events, told)
            elif told:
                turned_away[stream.daemon, stream.name] = told
    for (daemon, host), events in turned_away.items():
        if daemon:
            yield from _fault(coverage, verdicts, daemon, host, events[0].log.host, [], events)


def _turned_away(coverage: Coverage) -> dict[tuple[str | None, str | None], list[Event]]:
    """By daemon and host. Only a collector gets these commands, but a few pasted lines do not tell whose they are."""
    found: defaultdict[tuple[str | None, str | None], list[Event]] = defaultdict(list)
    for stream in coverage.aligned.streams:
        for event in stream.events(_TURNED_AWAY):
            daemon = _SENDER_OF.get(event.get("command"))
            if daemon or (stream.daemon == "collector" and not event.get("command")):
                found[daemon, coverage.aligned.names.host(event.get("peer"))].append(event)
    return dict(found)


def _as_the_collector_tells(
    turned_away: dict[tuple[str | None, str | None], list[Event]], stream: Stream, collector: str | None
) -> list[Event]:
    """Takes the lines out, so that they make no second fault. A host's address may have no name in these logs."""
    addresses = {address for log in stream.logs for address in log.first_values("own_address", "own_addr", 1)}
    hosts = {stream.name, *(parse_address(address).ip for address in addresses)}
    for key in ((daemon, host) for daemon in (stream.daemon, None) for host in hosts):
        if key in turned_away and (is_ip(collector or ":") or turned_away[key][0].log.host in (None, collector)):
            return turned_away.pop(key)
    return []


def _fault(
    coverage: Coverage,
    verdicts: list[Verdict],
    daemon: str,
    host: str | None,
    collector: str | None,
    own: list[Event],
    told: list[Event],
) -> Iterator[Fault]:
    events = own or told
    last = events[-1]
    is_second_pool = daemon == "schedd" and _is_negotiated_with_elsewhere(verdicts, host, collector, events[0].time)
    if not goes_on(events, last.log.span[1]) or (not is_second_pool and _is_back(verdicts, daemon, host, last.time)):
        return
    around = _around(last) if own else []
    how, shown_by = trouble_in([*told[:1], *around])
    clues = *trouble(how), *clues_in([*told[:1], *around]), Clue("collector", {"manager": collector or ""})
    where = "[ of {manager}]" if is_second_pool or len(coverage.all_streams("collector")) > 1 else ""
    headline, effect = "The {daemon}[ on {its_host}] cannot join the pool", "The negotiator does not see its jobs."
    if daemon == "startd":
        effect = "Its slots are not in the pool."
    elif is_second_pool:
        headline, effect = "The schedd[ on {its_host}] cannot flock to the pool", "Its jobs wait for their own pool."
    yield Fault(
        Case(coverage, "collector_unreachable", clues, daemon=daemon, host=host),
        events,
        Severity.error if own and not is_second_pool else Severity.warning,
        headline + where,
        confidence=CERTAIN if own and told else LIKELY,
        story=[effect],
        also_quoted=[*told[:1], *filter(None, [shown_by]), *around],
    )


def _around(failure: Event) -> list[Event]:
    """The reason stands in the lines just before and after."""
    rows = range(max(failure.row - 6, 0), min(failure.row + 5, len(failure.log)))
    near = (event for event in map(failure.log.event, rows) if abs(event.time - failure.time) <= 5 * SECOND)
    return [event for event in near if is_telling(event.kind)]


def _is_back(verdicts: list[Verdict], daemon: str, host: str | None, since: int) -> bool:
    """A daemon that gets through says nothing, but the negotiator then uses its ad."""
    answers = (verdict.attempt.by("negotiator") for verdict in verdicts if verdict.attempt.time > since)
    return any(
        one.time > since and host == (one.machine if daemon == "startd" else one.schedd) for one in answers if one
    )


def _is_negotiated_with_elsewhere(
    verdicts: list[Verdict], schedd: str | None, collector: str | None, since: int
) -> bool:
    answers = (verdict.attempt.by("negotiator") for verdict in verdicts if verdict.attempt.schedd == schedd)
    return collector is not None and any(
        one.time > since and one.stream.host not in (None, collector) for one in answers
    )
