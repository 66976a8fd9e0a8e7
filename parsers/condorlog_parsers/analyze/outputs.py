"""Groups statements into one Analysis for each job.

Up to 8.4 a job's output begins with its heading and counts, and later versions end with them. Many lines name no job,
so their owner depends on which order is in use.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from condorlog_parsers.analyze.grammar import COUNTS
from condorlog_parsers.analyze.statements import Count, Statement, statements_in
from condorlog_parsers.analyze_text import Stated
from condorlog_parsers.conditions import Condition

_MATCH_HISTORY = ("last_match", "last_failure", "failure_reason")


@dataclass(frozen=True)
class Analysis:
    """What condor_q said about one job. Lines count from 1."""

    job_id: str
    """Empty if neither the output nor the command before it names the job."""
    first_line: int
    last_line: int
    schedd: str | None = None
    schedd_addr: str | None = None
    status: Stated | None = None
    hold_reason: Stated | None = None
    universe: Stated | None = None
    """Given only for one to which matchmaking does not apply."""
    schedd_refusal: Stated | None = None
    """The universe, if the schedd's own policy for that is false for the job."""
    n_slots: int | None = None
    counts: dict[str, Count] = field(default_factory=dict)
    last_match: datetime | None = None
    last_failure: datetime | None = None
    failure_reason: Stated | None = None
    requirements: Stated | None = None
    attributes: dict[str, Stated] = field(default_factory=dict)
    conditions: list[Condition] = field(default_factory=list)
    """8.0 to 8.4 print both tables: the rows with steps come first, then those with suggestions."""
    slot: str | None = None
    """Set for `-reverse`, whose counts are of this slot alone."""
    slot_conditions: list[Condition] = field(default_factory=list)
    """The parts of that slot's requirements, and whether the job satisfies each."""


@dataclass
class _Output:
    schedd: dict[str, Any]
    job_asked_for: str
    first_line: int
    last_line: int = 0
    job_id: str = ""
    is_of_slot: bool = False
    facts: dict[str, Any] = field(default_factory=dict)

    def admits(self, statement: Statement, precedes_heading: bool) -> bool:
        if statement.kind == "slot_heading" or self.facts.keys() & statement.facts.keys():
            return False
        if self.is_of_slot:
            return statement.kind.startswith("slot_")
        if self.facts.get("heading_comes_last") and (statement.job_id or precedes_heading):
            return False
        return not (self.job_id and statement.job_id) or self.job_id == statement.job_id

    def is_quoted_by(self, statement: Statement) -> bool:
        """Whether the statement only repeats one of this output's counts, as people do when they ask about it."""
        return statement.kind == "count" and all(
            key in self.facts and self.facts[key].n == count.n for key, count in statement.facts.items()
        )

    def analysis(self) -> Analysis:
        facts = {name: value for name, value in self.facts.items() if name != "heading_comes_last"}
        if consent := facts.pop("schedd_consent", None):
            facts["universe"] = consent
        counts = {key: facts.pop(key) for key in self.facts if key in COUNTS.values()}
        conditions = facts.pop("conditions", []) + facts.pop("suggestions", [])
        job_id = self.job_id or self.job_asked_for
        return Analysis(
            job_id, self.first_line, self.last_line, counts=counts, conditions=conditions, **self.schedd, **facts
        )


def parse_analyses(text: str) -> list[Analysis]:
    """One Analysis for each job's output, whole or not. Mail quoting must have been removed."""
    statements = list(statements_in(text))
    outputs: list[_Output] = []
    output = None
    schedd: dict[str, Any] = {}
    job_asked_for = ""
    for index, statement in enumerate(statements):
        if statement.kind == "schedd":
            output, schedd = None, statement.facts
        elif statement.kind == "command":
            output, schedd, job_asked_for = None, {}, statement.job_id
        elif not (output and output.is_quoted_by(statement) and _stands_alone(statements, index)):
            if not (output and output.admits(statement, _precedes_heading(statements, index))):
                output = _Output(schedd, job_asked_for, statement.first_line)
                output.is_of_slot = statement.kind.startswith("slot_")
                outputs.append(output)
            output.job_id = output.job_id or statement.job_id
            output.last_line = statement.last_line
            output.facts |= statement.facts
            if statement.job_id not in ("", job_asked_for):
                job_asked_for = ""
    # A slot's output is about a job only if it was run for just one.
    return [output.analysis() for output in outputs if not output.is_of_slot or "slot" in output.facts]


def _stands_alone(statements: list[Statement], index: int) -> bool:
    return all(following.kind != "count" for following in statements[index + 1 : index + 2])


def _precedes_heading(statements: list[Statement], index: int) -> bool:
    """Whether only the history of matches stands between here and a heading."""
    ahead = statements[index : index + len(_MATCH_HISTORY) + 1]
    return next((each.kind == "heading" for each in ahead if each.kind not in _MATCH_HISTORY), False)
