"""A fault of one daemon, with the lines that show it."""

from collections.abc import Sequence
from typing import NamedTuple

from condorlog.basics.times import MINUTE
from condorlog.diagnose.case import Case
from condorlog.diagnose.results import LIKELY
from condorlog.events import Event
from condorlog.model.causes import Blame, Confidence, Severity
from condorlog.model.daemons import Host, daemon_of


class Fault(NamedTuple):
    case: Case
    events: Sequence[Event]
    """Each time that it showed, in order."""
    severity: Severity
    """While it goes on. It is at most a warning afterwards, and at least that if jobs wait on it."""
    headline: str | None = None
    ongoing: bool = True
    confidence: Confidence = LIKELY
    blocks_jobs: bool = True
    story: Sequence[str] = ()
    also_quoted: Sequence[Event] = ()

    @property
    def only_for(self) -> str:
        alone = self.case.reason and self.case.reason.alone
        return alone.only_for if alone else ""

    @property
    def blocks(self) -> Blame | None:
        """Whose jobs it can keep waiting: the pool's, one schedd's, or those that need one machine."""
        reach = {Host.CENTRAL_MANAGER: Blame.POOL, Host.SUBMIT: Blame.SCHEDD, Host.EXECUTE: Blame.MACHINE}
        return reach.get(daemon_of(self.case.daemon).host) if self.ongoing and self.blocks_jobs else None


def goes_on(events: Sequence[Event], until: int) -> bool:
    """Whether lines that a daemon repeats still come at their pace. Several can stand for one try."""
    pace = max(
        (later.time - earlier.time for earlier, later in zip(events[-9:], events[-9:][1:], strict=False)), default=0
    )
    return until - events[-1].time <= 2 * pace + MINUTE // 2
