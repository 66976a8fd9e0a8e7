"""A cause says which step failed, and a reason says why. A reason is one definition, with a sample that proves it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from condorlog.model.clues import Condition
from condorlog.model.steps import AnyStep, Audience

FIRST, LAST = 1, -1


@dataclass(frozen=True)
class Reason:
    name: str
    causes: str
    """The causes that it can explain, with spaces between them."""
    audience: Audience
    _: KW_ONLY
    when: Condition
    says: str
    """A short clause for the headline. It and the steps may use the fields of the clues that `when` matched."""
    steps: Sequence[AnyStep]
    sample: Mapping[str, str]
    """Files, by name, that must give a finding with this reason."""
    more: str = ""
    """Sentences that the story adds."""
    priority: int = 0
    """Of the reasons that fit, one with `FIRST` wins, and one with `LAST` only stands in for a better one."""
