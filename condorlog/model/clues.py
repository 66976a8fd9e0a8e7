"""A clue is one fact about a failure: a kind with fields. Conditions on clues choose the reason and the advice."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple


class Clue(NamedTuple):
    kind: str
    """That of a message, of a phrase in one, or of something that a rule has worked out."""
    fields: Mapping[str, str] = {}
    event_id: int | None = None


class Match(NamedTuple):
    clues: tuple[Clue, ...]
    weight: int
    """How many kinds and fields were tested. Of two reasons that fit, the one with more is the more specific."""


class Condition(NamedTuple):
    """Combine with `&`, `|` and `~`."""

    match: Callable[[Sequence[Clue]], Match | None]
    kinds: frozenset[str]
    fields: frozenset[str] = frozenset()
    """With `kinds`, all that it reads of a clue."""

    def __and__(self, other: "Condition") -> "Condition":
        def match(clues: Sequence[Clue]) -> Match | None:
            theirs = (ours := self.match(clues)) and other.match(clues)
            return Match(ours.clues + theirs.clues, ours.weight + theirs.weight) if ours and theirs else None

        return Condition(match, self.kinds | other.kinds, self.fields | other.fields)

    def __or__(self, other: "Condition") -> "Condition":
        return (self & other)._replace(match=lambda clues: self.match(clues) or other.match(clues))

    def __invert__(self) -> "Condition":
        return self._replace(match=lambda clues: None if self.match(clues) else Match((), 0))


ALWAYS = Condition(lambda _: Match((), 0), frozenset())


def said(*kinds: str, **fields: str | int | tuple[str | int, ...]) -> Condition:
    """A clue of one of these kinds, whose fields have these values. A tuple allows any of its values."""
    allowed = {name: set(map(str, one if isinstance(one, tuple) else [one])) for name, one in fields.items()}

    def match(clues: Sequence[Clue]) -> Match | None:
        for clue in clues:
            if clue.kind in kinds and all(clue.fields.get(name) in values for name, values in allowed.items()):
                return Match((clue,), 1 + len(allowed))
        return None

    return Condition(match, frozenset(kinds), frozenset(fields))


def has(clues: Sequence[Clue], *kinds: str) -> bool:
    return any(clue.kind in kinds for clue in clues)
