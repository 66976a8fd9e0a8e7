"""The catalogue of reasons. Each module with `REASONS` is one topic, and is found by itself."""

from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from pkgutil import iter_modules

from condorlog.model.causes import CAUSES
from condorlog.model.clues import Clue, has
from condorlog.model.steps import Step
from condorlog.reasons import groups, system_errors
from condorlog.reasons.reason import LAST, Reason

TOPICS: dict[str, list[Reason]] = {
    module.name: reasons
    for module in iter_modules(__path__)
    if (reasons := getattr(import_module(f"{__name__}.{module.name}"), "REASONS", []))
}
REASONS = {reason.name: reason for reasons in TOPICS.values() for reason in reasons}
_OF_CAUSE = {cause: [reason for reason in REASONS.values() if cause in reason.causes.split()] for cause in CAUSES}
_INSTEAD_OF = {cause: [one for one in REASONS.values() if cause in one.instead_of.split()] for cause in CAUSES}
ALONE = [reason for reason in REASONS.values() if reason.alone]
_STEPS = [*groups.STEPS, *system_errors.STEPS, *(step for reason in REASONS.values() for step in reason.steps)]
_STEPS += [step for cause in CAUSES.values() for step in (*cause.steps, *cause.then)]

KINDS = frozenset().union(
    *(reason.when.kinds for reason in REASONS.values()),
    *(step.only_if.kinds for step in _STEPS if isinstance(step, Step)),
)
"""The kinds of clue that some reason or step asks for."""
_FIELDS = frozenset().union(*(reason.when.fields for reason in REASONS.values()))
_Gist = tuple[tuple[str, *tuple[tuple[str, str], ...]], ...]


def is_specific(name: str | None) -> bool:
    return name is not None and REASONS[name].priority != LAST


def reason_for(cause: str, clues: Sequence[Clue]) -> Reason | None:
    return _choices(cause, _gist(clues))[0]


def correction_for(cause: str, clues: Sequence[Clue]) -> str | None:
    """The true cause, if a reason shows that the rules took it for this one."""
    best = _choices(cause, _gist(clues))[1] if _INSTEAD_OF[cause] else None
    return best.causes.split()[0] if best and cause not in best.causes.split() else None


def reason_alone(clues: Sequence[Clue]) -> Reason | None:
    return _best(ALONE, clues)


def _gist(clues: Sequence[Clue]) -> _Gist:
    """All that decides the reason. A failure that repeats has the same gist each time."""
    return tuple([(kind, *[item for item in fields.items() if item[0] in _FIELDS]) for kind, fields, _ in clues])


@lru_cache(maxsize=10_000)
def _choices(cause: str, gist: _Gist) -> tuple[Reason | None, Reason | None]:
    """The best of the cause's own reasons, and the best if those that correct it count too."""
    clues = [Clue(kind, dict(fields)) for kind, *fields in gist]
    own = _best(_OF_CAUSE[cause], clues)
    if has(clues, "may_lead_to_hold") and not is_specific(own.name if own else None):
        own = _best(_OF_CAUSE["job_held"], clues) or own
    return own, _best(_OF_CAUSE[cause] + _INSTEAD_OF[cause], clues)


def _best(reasons: list[Reason], clues: Sequence[Clue]) -> Reason | None:
    """The most specific reason that fits. Of equals, the one that is defined first."""
    kinds = {clue.kind for clue in clues}
    near = (reason for reason in reasons if not reason.when.kinds or not kinds.isdisjoint(reason.when.kinds))
    fitting = [(reason, match.weight) for reason in near if (match := reason.when.match(clues))]
    return max(fitting, key=lambda one: (one[0].priority, one[1]))[0] if fitting else None
