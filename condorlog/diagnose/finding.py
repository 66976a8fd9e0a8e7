"""A finding is one problem, however many attempts it hit."""

from dataclasses import dataclass, field
from typing import NamedTuple

from condorlog.diagnose.jobs import Job
from condorlog.diagnose.verdict import Quote, Verdict
from condorlog.model.causes import CAUSES, Confidence, Severity


class Step(NamedTuple):
    """Something for a person to do. condorlog runs none of these itself."""

    text: str
    commands: tuple[str, ...] = ()
    who: str = "Administrator"


OWNER = "Job's owner"


@dataclass(eq=False)
class Finding:
    cause: str
    severity: Severity
    confidence: Confidence
    summary: str
    verdicts: list[Verdict] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    machine: str | None = None
    schedd: str | None = None
    stage: str | None = None
    first_seen: int | None = None
    last_seen: int | None = None
    last_success: int | None = None
    ongoing: bool | None = None
    """Whether it still goes on when the logs end."""
    time_lost: int | None = None
    story: list[str] = field(default_factory=list)
    """Sentences that bear the summary out."""
    context: list[str] = field(default_factory=list)
    """Those of them that a single job's own story does not already tell."""
    quotes: list[Quote] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    number: int = 0
    is_superseded: bool = False

    def __post_init__(self) -> None:
        self.stage = self.stage or CAUSES[self.cause].stage
        if self.verdicts and self.first_seen is None:
            times = [verdict.time for verdict in self.verdicts]
            self.first_seen, self.last_seen = min(times), max(times)

    @property
    def advice(self) -> str:
        return "\n".join("\n".join([step.text, *(f"  {line}" for line in step.commands)]) for step in self.steps)
