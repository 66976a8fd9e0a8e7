"""A cause says which step failed, and a reason says why. A reason is one definition, with a sample that proves it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import NamedTuple

from condorlog.model.causes import Severity
from condorlog.model.clues import Condition
from condorlog.model.steps import AnyStep, Audience

FIRST, LAST = 1, -1


class Lasts(Enum):
    WHILE_REPEATED = auto()
    UNTIL_RESTART = auto()
    """A fault of the configuration is logged once, and holds until the daemon is restarted or reconfigured."""


class Alone(NamedTuple):
    """For a line that is a finding by itself, in whichever daemon's log it stands."""

    severity: Severity
    lasts: Lasts = Lasts.WHILE_REPEATED
    headline: str | None = None
    """In place of the cause's."""
    at_least: int = 1
    """How often the line must occur."""
    blocks_jobs: bool = True
    """It can be why jobs are idle: those of that schedd, those that need that machine, or the whole pool's."""
    only_for: str = ""
    """What a job must need for the fault to block it. The logs do not show whether a job does."""
    matters_afterwards: bool = False
    ended_by: str = ""
    """Kinds of message that end a fault which would last until a restart."""
    only_in: str = ""
    """The daemons in whose logs it counts, if it is routine or only an echo in the others."""
    follows_crash_of: str = ""
    """A daemon whose death on that host, if the logs show one, is the finding instead."""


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
    instead_of: str = ""
    """Causes that the rules mistake it for. If it fits such an attempt, that gets the first of its `causes`."""
    alone: Alone | None = None
    worst: Severity = Severity.error
    """Its findings are no more severe than this."""
    priority: int = 0
    """Of the reasons that fit, one with `FIRST` wins, and one with `LAST` only stands in for a better one."""
