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
    """What an ad, a job event log or condor_q states gives the same clues as the daemon's own line."""
    return _stated("going_on_hold", reason=reason, hold_code=code, hold_subcode=subcode)


def stated_vacate(reason: str | None, code: int | None, subcode: int | None) -> list[Clue]:
    return _stated("vacate_reason", reason=reason, code=code, subcode=subcode)


def _stated(kind: str, **fields: int | str | None) -> list[Clue]:
    whole = Clue(kind, {name: str(value) for name, value in fields.items() if value is not None})
    return [whole, *(Clue(*phrase) for phrase in phrases_in(kind, whole.fields.get("reason", "")).items())]


def trouble(how: str | None) -> tuple[Clue, ...]:
    return (Clue("trouble", {"how": how}),) if how else ()


def trouble_in(events: list[Event]) -> tuple[str, Event] | tuple[None, None]:
    """How an exchange between two daemons failed, by the most specific of its lines."""
    told = [(event.phrases, event) for event in events]
    return next(((how, event) for how in TROUBLES for phrases, event in told if how in phrases), (None, None))
