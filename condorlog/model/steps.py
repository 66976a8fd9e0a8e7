"""The steps of advice as they are defined. `diagnose/advice.py` fills in the names."""

from enum import Enum, StrEnum
from typing import NamedTuple

from condorlog.model.clues import ALWAYS, Condition
from condorlog.model.commands import Command


class Audience(StrEnum):
    """Who can fix a fault."""

    owner = "owner"
    admin = "admin"


OWNER, ADMIN = Audience


class Step:
    """In the text, a value in braces is filled in, and a part in [brackets] is left out if it lacks one."""

    def __init__(self, text: str, *commands: Command, who: Audience | None = None, only_if: Condition = ALWAYS) -> None:
        """`who` is needed only if it is not the audience of the reason."""
        self.text, self.commands, self.who, self.only_if = text, commands, who, only_if


class Fetch(NamedTuple):
    """Asks for a daemon's log, unless it is among the input."""

    daemon: str
    must_cover_failure: bool = False


class WorkedOut(Enum):
    """Steps whose words depend on the input."""

    MISSING_LOGS = "Add the log that would tell more. If all are there, raise the debug level."
    CLAUSE_TESTS = "Try each clause of the job's requirements against the pool, if the input shows them."


MISSING_LOGS, CLAUSE_TESTS = WorkedOut
AnyStep = Step | Fetch | WorkedOut
