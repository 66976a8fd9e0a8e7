"""What the reasons for holds share. A hold may come with its code, its text, or both."""

from collections.abc import Sequence

from condorlog.model import commands as c
from condorlog.model.clues import ALWAYS, Clue, Condition, Match, said
from condorlog.model.codes import Hold
from condorlog.model.steps import OWNER, Step

_HAS_CODE, _HAS_TEXT = 2, 3

RELEASE_IF_HELD = Step("Then release the job.", c.RELEASE, who=OWNER, only_if=said("cause", cause="job_held"))


def coded(*codes: Hold, subcode: int | tuple[int, ...] | None = None) -> Condition:
    """The hold has one of these codes. A reason that also fits its text is the more specific."""
    fields = {} if subcode is None else {"hold_subcode": subcode}
    return _weighing(_HAS_CODE, said("going_on_hold", hold_code=codes, **fields))


def worded(text: Condition, *codes: Hold) -> Condition:
    """The text fits, and the hold has one of these codes or none. Of two such reasons, the first defined wins."""
    others = tuple(code for code in Hold if code not in codes)
    return _weighing(_HAS_TEXT, text & ~said("going_on_hold", hold_code=others))


def hold(code: Hold, *kinds: str) -> Condition:
    """For a code that has one meaning: a clue of one of these kinds, or the code alone."""
    return worded(said(*kinds), code) | coded(code)


def with_fields_of(condition: Condition, *kinds: str) -> Condition:
    """Adds the fields of such a clue, if there is one, and is no more specific for it."""
    return condition & _weighing(0, said(*kinds) | ALWAYS)


def _weighing(weight: int, condition: Condition) -> Condition:
    def match(clues: Sequence[Clue]) -> Match | None:
        found = condition.match(clues)
        return found and found._replace(weight=weight)

    return condition._replace(match=match)
