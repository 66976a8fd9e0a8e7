"""A startd or schedd whose ads do not get into the collector is not in the pool, and nothing else says so."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from condorlog.align import Stream
from condorlog.basics.times import MINUTE, SECOND
from condorlog.basics.words import listed
from condorlog.correlate import Account
from condorlog.correlate.follower import NOT_AGREED
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import clues_in, is_telling, trouble, trouble_in
from condorlog.diagnose.daemons.callers import TURNED_AWAY, follows_crash, most_telling, persists
from condorlog.diagnose.daemons.fault import Fault, goes_on
from condorlog.diagnose.host_state import clean_exit
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN, LIKELY, Verdict
from condorlog.events import Event
from condorlog.model.causes import Severity
from condorlog.model.clues import Clue
from condorlog.model.daemons import AD_LIFETIME
from condorlog.model.error_stacks import SECURITY
from condorlog.model.identifiers import is_ip, parse_address

_FAILED_UPDATES = {"collector_update_failed", "collector_update_lost", "collector_unresolved"}
_OF_TOKENS = {"token_wanted", "token_requested", "token_request_failed", "token_not_fetched"}
_SENDER_OF: dict[str | None, str] = {
    "UPDATE_STARTD_AD": "startd",
    "UPDATE_STARTD_AD_WITH_ACK": "startd",
    "UPDATE_SCHEDD_AD": "schedd",
    "UPDATE_SUBMITTOR_AD": "schedd",
}
_EFFECT_ON = {"startd": "Its slots are not in the pool.", "schedd": "The negotiator does not see its jobs."}
_SAME_TRY = 5 * SECOND


@dataclass(eq=False)
class _Outsider:
    """A daemon whose updates to one collector fail. Either side's log may be missing."""

    daemon: str | None
    host: str | None
    collector: str | None
    stream: Stream | None = None
    own: list[Event] = field(default_factory=list)
    told: list[Event] = field(default_factory=list)
    """The collector's lines."""

    @property
    def events(self) -> list[Event]:
        return self.own or self.told

    @cached_property
    def lines(self) -> list[Event]:
        """Those that say why the latest try failed."""
        told = [most_telling(self.told)] if self.told else []
        if not self.stream:
            return told
        tokens = [one for one in self.stream.events(_OF_TOKENS) if one.time >= self.own[-1].time - _SAME_TRY]
        request = [one for one in tokens[-1:] if one.kind in ("token_requested", "token_not_fetched")]
        return [*told, *_leading_to(self.own[-1]), *request]

    @cached_property
    def how(self) -> str | None:
        return trouble_in(self.lines)[0]

    @property
    def was_reached(self) -> bool:
        return self.how in SECURITY or any(line.kind in _OF_TOKENS for line in self.lines)


def failures_to_join(coverage: Coverage, verdicts: list[Verdict]) -> Iterator[Fault]:
    outsiders = [one for one in _outsiders(coverage) if _still_fails(coverage, one)]
    flocking = [one for one in outsiders if _has_another_pool(coverage, verdicts, one)]
    outsiders = [one for one in outsiders if one not in flocking and not _is_back(coverage, verdicts, one)]
    cut_off = [one for one in outsiders if one.stream and not one.was_reached]
    alone = [one for one in outsiders if one not in cut_off]
    cut_off = [one for one in cut_off if not _collector_is_known_down(coverage, verdicts, one.events[-1])]
    hosts = {one.host for one in cut_off}
    if len(hosts) > 1 and hosts >= {stream.name for stream in coverage.all_streams("startd", "schedd")}:
        yield _of_the_collector(coverage, cut_off)
    else:
        alone += cut_off
    yield from (_of_one_daemon(coverage, one, is_flocking=False) for one in alone)
    yield from (_of_one_daemon(coverage, one, is_flocking=True) for one in flocking)


# Who fails


def _outsiders(coverage: Coverage) -> list[_Outsider]:
    turned_away = _by_the_collectors_log(coverage)
    found = list(_by_their_own_logs(coverage))
    taken: set[_Outsider] = set()
    for one in found:
        for other in (other for other in turned_away if _are_the_same(one, other)):
            taken.add(other)
            if goes_on(other.told, one.own[-1].time):
                one.told = one.told or other.told
    named = {one.host for one in turned_away if one.daemon}
    others = (one for one in turned_away if one not in taken and one.host)
    return found + [one for one in others if one.daemon or one.host not in named]


def _by_their_own_logs(coverage: Coverage) -> Iterator[_Outsider]:
    """A master fails as its daemons do, so its log counts only where theirs are missing."""
    hosts = {stream.name for stream in coverage.all_streams("startd", "schedd", "negotiator", "collector")}
    for stream in coverage.aligned.streams:
        if stream.daemon in ("startd", "schedd", None) or (stream.daemon == "master" and stream.name not in hosts):
            by_collector: defaultdict[str | None, list[Event]] = defaultdict(list)
            for event in stream.events(_FAILED_UPDATES):
                name = "" if _has_no_address(event) else event.get("collector") or ""
                by_collector[coverage.aligned.names.host(name.rstrip("."))].append(event)
            if len(by_collector) > 1:
                by_collector.pop(None, None)  # a summary line that follows those which name the collector
            if not by_collector and (tokens := list(stream.events(_OF_TOKENS))):
                by_collector[None] = tokens
            if not by_collector and not stream.is_whole and (lost := _ccb_servers_not_reached(stream)):
                by_collector[coverage.aligned.names.host(lost[-1].get("broker"))] = lost
            for collector, events in by_collector.items():
                yield _Outsider(stream.daemon, stream.name, collector, stream, events)


def _has_no_address(update: Event) -> bool:
    """The line then calls the collector "unknown", which is no host's name."""
    return "collector_unaddressed" in update.phrases


def _ccb_servers_not_reached(stream: Stream) -> list[Event]:
    """A CCB server is a collector. An excerpt may show this failure, and lack the failed updates that go with it."""
    lost = [event for event in stream.events({"ccb_disconnected"}) if trouble_in(_leading_to(event))[0]]
    return [] if lost and any(one.id > lost[-1].id for one in stream.events({"ccb_registered"})) else lost


def _by_the_collectors_log(coverage: Coverage) -> list[_Outsider]:
    """Only a collector gets these commands, but a few pasted lines do not tell whose they are."""
    found: dict[tuple[str | None, str | None, str | None], _Outsider] = {}
    for stream in coverage.aligned.streams:
        for event in stream.events(TURNED_AWAY):
            daemon = _SENDER_OF.get(event.get("command"))
            if daemon or (stream.daemon == "collector" and not event.get("command")):
                key = daemon, coverage.aligned.names.host(event.get("peer")), stream.host
                found.setdefault(key, _Outsider(*key)).told.append(event)
    return sorted(found.values(), key=lambda one: (one.daemon is None, one.host is None))


def _are_the_same(own: _Outsider, told: _Outsider) -> bool:
    """A host's address may have no name in these logs, and a clash of settings is logged without the host."""
    logs = own.stream.logs if own.stream else []
    addresses = {address for log in logs for address in log.first_values("own_address", "own_addr", 1)}
    if told.host is None:
        is_its_host = told.told[-1].kind in NOT_AGREED and trouble_in(_leading_to(own.own[-1]))[0] == "hung_up"
    else:
        is_its_host = told.host in {own.host, *(parse_address(address).ip for address in addresses)}
    is_its_collector = is_ip(own.collector or ":") or told.collector in (None, own.collector)
    return is_its_host and is_its_collector and (told.daemon is None or own.daemon in (told.daemon, "master", None))


def _leading_to(failure: Event) -> list[Event]:
    """The reason stands before the line, and after that of the try before."""
    lines = [failure]
    for event in map(failure.log.event, reversed(range(max(failure.row - 8, 0), failure.row))):
        is_another_try = event.kind == failure.kind and len(lines) > 1
        if failure.time - event.time > _SAME_TRY or is_another_try:
            break
        if is_telling(event.kind) and event.kind != "token_requested":
            lines.insert(0, event)
    return lines


# Whether it matters


def _still_fails(coverage: Coverage, one: _Outsider) -> bool:
    """A collector that is starting cannot be reached for a moment, but one that denies a daemon means it."""
    last = one.events[-1]
    is_denied = one.was_reached and (one.stream or one.daemon)  # a nameless caller may be a user's tool
    if not is_denied and not persists(one.events):
        return False
    if not one.stream:
        return goes_on(one.told, last.log.span[1])
    if any(event.time >= last.time for event in one.stream.events({"token_approved"})):
        return False
    # An idle daemon logs nothing once it gets through, so the host's other logs tell how much time has passed.
    ends = (stream.end for stream in coverage.aligned.streams if one.host and stream.name == one.host)
    latest = max(one.lines, key=lambda line: line.time)
    return goes_on([*one.own, latest] if latest.log is last.log else one.own, max(ends, default=one.stream.end))


def _is_back(coverage: Coverage, verdicts: list[Verdict], one: _Outsider) -> bool:
    """The negotiator has used its ad since, or the collector has taken a new one."""
    since = one.events[-1].time
    answers = _answers(coverage, [verdict for verdict in verdicts if verdict.attempt.time > since])
    if any(
        answer.time > since and one.host == (answer.schedd if one.daemon == "schedd" else answer.machine)
        for answer in answers
    ):
        return True
    ads = (event for stream in coverage.all_streams("collector") for event in stream.events({"ad_inserted"}))
    return not one.was_reached and any(
        ad.time > since + SECOND and one.host in (ad.get("ad") or "").replace("@", " ").split() for ad in ads
    )


def _answers(coverage: Coverage, verdicts: list[Verdict]) -> Iterator[Account]:
    """What the negotiator said of these attempts, and of the ordinary runs."""
    own = (verdict.attempt.by("negotiator") for verdict in verdicts)
    return filter(None, chain(own, coverage.correlated.runs.matches.values()))


def _has_another_pool(coverage: Coverage, verdicts: list[Verdict], one: _Outsider) -> bool:
    """A schedd that a negotiator serves all the while does get through to some other collector."""
    if one.daemon != "schedd":
        return False
    since = one.events[0].time
    answers = _answers(coverage, [verdict for verdict in verdicts if verdict.attempt.schedd == one.host])
    managers = {answer.stream.host for answer in answers if answer.schedd in (None, one.host) and answer.time > since}
    managers.discard(None)
    has_no_address = _has_no_address(one.events[-1])
    if managers and (has_no_address or (one.collector and not is_ip(one.collector))):
        return managers != {one.collector}
    if not one.stream or not (one.was_reached or has_no_address):
        return False
    never_got_in = any(0 <= since - start.time <= MINUTE for start in one.stream.events({"starting_up"}))
    ad_is_gone = since + (0 if never_got_in else AD_LIFETIME)
    return any(ad_is_gone < event.time <= one.own[-1].time for event in one.stream.events({"negotiating"}))


def _collector_is_known_down(coverage: Coverage, verdicts: list[Verdict], line: Event) -> bool:
    """Its crash, or the negotiator's own failure to reach it, is a finding already."""
    return follows_crash(coverage, line, "collector") or any(
        verdict.cause == "collector_unreachable" and abs(verdict.time - line.time) <= 2 * MINUTE for verdict in verdicts
    )


# How it is told


def _shutdowns(coverage: Coverage, one: _Outsider) -> list[Event]:
    """The line on which its collector exited for good. One that exits after the failures began is not their cause."""
    own = (stream for stream in coverage.all_streams("collector") if one.collector and one.collector == stream.name)
    exits = filter(None, map(clean_exit, own)) if not one.was_reached else ()
    return [line for line in exits if _began_after(one.events, line)]


def _began_after(failures: list[Event], line: Event) -> bool:
    just_before = (line.time - 5 * MINUTE, line.time - _SAME_TRY)
    return failures[-1].time > line.time and not any(just_before[0] < one.time < just_before[1] for one in failures)


def _clues(coverage: Coverage, one: _Outsider) -> tuple[Clue, ...]:
    names = [one.collector, *(line.get("collector") for line in one.lines if line.kind == "token_requested")]
    manager = next((name for name in names if name and not is_ip(name)), one.collector)
    stopped = [Clue("collector_switched_off")] * bool(_shutdowns(coverage, one))
    return *trouble(one.how), *clues_in(one.lines), *stopped, Clue("collector", {"manager": manager or ""})


def _of_one_daemon(coverage: Coverage, one: _Outsider, is_flocking: bool) -> Fault:
    headline = "The {daemon}[ on {its_host}]" if one.daemon else "A daemon[ on {its_host}]"
    headline += (
        f" cannot flock to {'the' if one.collector else 'another'} pool" if is_flocking else " cannot join the pool"
    )
    headline += "[ of {manager}]" * (is_flocking or len(coverage.all_streams("collector")) > 1)
    effect = "Its jobs wait for their own pool." if is_flocking else _EFFECT_ON.get(one.daemon or "")
    clues = _clues(coverage, one) + (Clue("flocking"),) * is_flocking
    return Fault(
        Case(coverage, "collector_unreachable", clues, daemon=one.daemon or "daemon", host=one.host),
        one.events,
        Severity.error if one.own and one.daemon in _EFFECT_ON and not is_flocking else Severity.warning,
        headline,
        confidence=CERTAIN if one.own and one.told else LIKELY,
        story=[effect] if effect else [],
        also_quoted=[*_shutdowns(coverage, one), *filter(None, [trouble_in(one.lines)[1]]), *one.lines, *one.told[-1:]],
    )


def _of_the_collector(coverage: Coverage, cut_off: list[_Outsider]) -> Fault:
    first = cut_off[0]
    hosts = list(dict.fromkeys(coverage.short(one.host or "another host") for one in cut_off))
    clues = *_clues(coverage, first), Clue("names", {"caller": first.daemon or "daemon", "caller_host": hosts[0]})
    return Fault(
        Case(coverage, "collector_unreachable", clues, daemon="collector", host=first.collector),
        sorted((event for one in cut_off for event in one.own), key=lambda event: event.time),
        Severity.error,
        "No host in these logs can reach the collector[ on {its_host}]",
        story=[f"The updates of {listed(hosts)} fail."],
        also_quoted=[*_shutdowns(coverage, first), *first.lines],
    )
