"""Turns lines, and reasons that other inputs state, into the clues that the catalogue asks for."""

from collections.abc import Iterable, Iterator

from condorlog.events import Event
from condorlog.model.clues import Clue
from condorlog.reasons import KINDS
from condorlog_parsers.phrases import all_phrases, phrases_in
from condorlog_parsers.phrases.connections import TROUBLES

SECURITY = ("not_authorized", "not_authenticated")


def is_telling(kind: str | None) -> bool:
    return kind in KINDS or kind in all_phrases()


def clues_in(events: Iterable[Event]) -> Iterator[Clue]:
    for event in events:
        if event.kind in KINDS:
            yield Clue(event.kind, event.fields, event.id)
        yield from (Clue(kind, fields, event.id) for kind, fields in event.phrases.items() if kind in KINDS)


def stated_hold(reason: str | None, code: int | str | None = None, subcode: int | str | None = None) -> list[Clue]:
    """A hold that an ad, a job event log or condor_q states gives the same clues as a shadow's line."""
    fields = {"reason": reason, "hold_code": code, "hold_subcode": subcode}
    hold = Clue("going_on_hold", {name: str(value) for name, value in fields.items() if value is not None})
    return [hold, *(Clue(*phrase) for phrase in phrases_in(hold.kind, reason or "").items())]


def trouble(how: str | None) -> tuple[Clue, ...]:
    return (Clue("trouble", {"how": how}),) if how else ()


def trouble_in(events: list[Event]) -> tuple[str, Event] | tuple[None, None]:
    """How an exchange between two daemons failed, by the most specific of its lines."""
    told = [(event.phrases, event) for event in events]
    return next(((how, event) for how in TROUBLES for phrases, event in told if how in phrases), (None, None))
