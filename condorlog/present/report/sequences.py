"""The log lines of single attempts, for the sequence diagram. `scripts/sequence.js` reads them."""

from collections.abc import Iterable
from typing import Any

from condorlog.basics.numbering import Numbering
from condorlog.correlate.order import in_protocol_order
from condorlog.diagnose import Quote, Verdict
from condorlog.events import Event
from condorlog.present.report import limits
from condorlog.present.report.handoffs import HANDOFFS, Handoff
from condorlog.present.report.text import displayable, milliseconds, script_json

_NONE = -1


def sequences(verdicts: Iterable[Verdict], room: int) -> dict[str, Any]:
    """Takes attempts in the order given, until `room` bytes are used."""
    logs: Numbering[tuple[str | None, str, int]] = Numbering()
    handoffs = Numbering({handoff: number for number, handoff in enumerate(dict.fromkeys(HANDOFFS.values()))})
    by_attempt: dict[int, dict[str, Any]] = {}
    for verdict in verdicts:
        n_logs = len(logs)
        sequence = _sequence(verdict, logs, handoffs)
        room -= len(script_json([verdict.id, sequence, list(logs)[n_logs:] if len(logs) > n_logs else []]))
        if room < 0:
            break
        by_attempt[verdict.id] = sequence
    return {"logs": list(logs), "handoffs": list(handoffs), "byAttempt": by_attempt}


def _sequence(
    verdict: Verdict, logs: Numbering[tuple[str | None, str, int]], handoffs: Numbering[Handoff]
) -> dict[str, Any]:
    every = _events(verdict)
    events = _bounded(every, verdict)
    deciding = verdict.evidence[0].id if verdict.evidence and verdict.cause != "ok" else None
    start = milliseconds(verdict.attempt.time)
    drawn: set[Handoff | None] = {None}
    steps = []
    for event in events:
        source, _, line = Quote.of(event).source.rpartition(":")
        ahead = milliseconds(int(event.log.messages.logged[event.row]) - event.time)
        log = logs[event.log.daemon, displayable(source), ahead]
        handoff = HANDOFFS.get((event.log.daemon, event.kind))
        arrow = handoffs[handoff] if handoff and handoff not in drawn else _NONE
        drawn.add(handoff)
        steps.append((milliseconds(event.time) - start, log, int(line), arrow, displayable(event.message)))
    return {
        "steps": steps,
        "deciding": next((at for at, event in enumerate(events) if event.id == deciding), _NONE),
        "detail": displayable(verdict.detail or ""),
        "omitted": len(every) - len(events),
    }


def _events(verdict: Verdict) -> list[Event]:
    """With the deciding line, even if no daemon's account holds it."""
    events = in_protocol_order(verdict.attempt)
    for deciding in verdict.evidence[:1]:
        if all(event.id != deciding.id for event in events):
            events.insert(sum(event.time <= deciding.time for event in events), deciding)
    return events


def _bounded(events: list[Event], verdict: Verdict) -> list[Event]:
    """Of a long story, the beginning, the end and the evidence."""
    half = limits.MOST_STEPS // 2
    kept = {event.id for event in (*events[:half], *events[-half:], *verdict.evidence)}
    return [event for event in events if event.id in kept]
