"""Turns lines, and reasons that other inputs state, into the clues that the catalogue asks for."""

from collections.abc import Iterable, Iterator

from condorlog.events import Event
from condorlog.model.clues import Clue
from condorlog.model.codes import Hold
from condorlog.model.error_stacks import TROUBLES
from condorlog.reasons import KINDS
from condorlog_parsers.error_stacks import entries_in
from condorlog_parsers.phrases import all_phrases, phrases_in
from condorlog_parsers.phrases.connections import WITH_ERRORS
from condorlog_parsers.phrases.system import UNKNOWN_MESSAGE


def is_telling(kind: str | None) -> bool:
    return kind in KINDS or kind in all_phrases()


def clues_in(events: Iterable[Event]) -> Iterator[Clue]:
    for event in events:
        if event.kind in KINDS:
            yield Clue(event.kind, event.fields, event.id)
        yield from (Clue(kind, fields, event.id) for kind, fields in event.phrases.items() if kind in KINDS)
        if event.kind in WITH_ERRORS:
            yield from _stack_of(event)


def _stack_of(event: Event) -> Iterator[Clue]:
    for entry in entries_in(event.words_and_continuation) if event.kind in WITH_ERRORS else ():
        yield Clue("stack_entry", {"subsystem": entry.subsystem, "code": str(entry.code), **entry.details}, event.id)


def system_errors_in(events: Iterable[Event]) -> tuple[Clue, ...]:
    """For lines that no rule knows."""
    return tuple(Clue(errno) for event in events for errno in phrases_in(UNKNOWN_MESSAGE, event.words))


def stated_hold(reason: str | None, code: int | str | None = None, subcode: int | str | None = None) -> list[Clue]:
    """What an ad, a job event log or condor_q states gives the same clues as the daemon's own line."""
    return stated("going_on_hold", reason=reason, hold_code=code, hold_subcode=subcode)


def stated_error(error: Event, hold: Event | None = None) -> tuple[Clue, ...]:
    """An error in a job event log, read as the reason for a hold, which is what it often becomes."""
    coded = hold if hold and hold.get("hold_code") else error
    code, subcode = (coded.get(name) or coded.get(f"hold_{name}") for name in ("code", "subcode"))
    reason = error.get("reason")
    codes = (code, subcode) if code and int(code) in set(Hold) else ()
    phrases = (Clue(*phrase) for phrase in phrases_in("fatal_error", reason or "").items())
    vacate = stated("vacate_reason", reason=reason, code=code, subcode=subcode) if code and not codes else ()
    return *stated_hold(reason, *codes), *vacate, *phrases, *clues_in([error])


def stated(kind: str, **fields: int | str | None) -> list[Clue]:
    whole = Clue(kind, {name: str(value) for name, value in fields.items() if value is not None})
    return [whole, *(Clue(*phrase) for phrase in phrases_in(kind, whole.fields.get("reason", "")).items())]


def trouble(how: str | None) -> tuple[Clue, ...]:
    return (Clue("trouble", {"how": how}),) if how else ()


def trouble_in(events: list[Event]) -> tuple[str, Event] | tuple[None, None]:
    """How an exchange between two daemons failed, by the most specific of its lines."""
    told = [([*map(Clue, (event.kind or "", *event.phrases)), *_stack_of(event)], event) for event in events]
    kinds = {clue.kind for clues, _ in told for clue in clues}
    near = ((how, test) for how, test in TROUBLES if not kinds.isdisjoint(test.kinds))
    return next(((how, event) for how, test in near for clues, event in told if test.match(clues)), (None, None))
