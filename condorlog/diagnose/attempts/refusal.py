"""Why a startd said no: whose expression failed, which clause, and with what values."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from condorlog.correlate import Account
from condorlog.diagnose.results import Quote, Verdict, without_prefix
from condorlog.events import Event
from condorlog.model.clues import Clue
from condorlog_parsers.analyze_text import Stated
from condorlog_parsers.conditions import Condition, parse_refusal
from condorlog_parsers.conditions import RefusalAnalysis as Block
from condorlog_parsers.expressions import attributes_in

_COLLECTOR_ATTRIBUTES = (
    "LastHeardFrom",
    "UpdatesTotal",
    "UpdatesSequenced",
    "UpdatesLost",
    "UpdatesHistory",
    "AuthenticatedIdentity",
)
"""The collector adds these to a slot's ad, so the startd itself does not have them."""


class Clause(NamedTuple):
    text: str
    values: list[str]
    """Such as `job has Fussy = true`."""
    line: int
    """Counted from the stamped line of the analysis."""
    job_attributes: dict[str, str]


@dataclass
class Refusal:
    event: Event
    whose: str
    """What was false: `start`, `size`, `slot` (one of those), `job`, `split` (on a partitionable slot) or `other`."""
    clauses: list[Clause] = field(default_factory=list)
    block: Block | None = None

    @property
    def clues(self) -> tuple[Clue, ...]:
        failing = [f"{one.text} ({', '.join(one.values)})" if one.values else one.text for one in self.clauses[:3]]
        fields = {"whose": self.whose, "words": without_prefix(self.event), "clauses": "; ".join(failing)}
        strays = [name for name in _COLLECTOR_ATTRIBUTES if any(name in one.text for one in self.clauses)]
        flags = [name for clause in self.clauses for name, value in clause.job_attributes.items() if value == "true"]
        return (
            Clue("refusal", fields),
            *(Clue("collector_attribute", {"attribute": name}) for name in strays[:1]),
            *(Clue("job_flag", {"flag": name}) for name in flags[:1]),
        )

    def quote(self, line: int) -> Quote:
        return Quote.of(self.event, line)


def refusal_of(*accounts: Account) -> Refusal:
    """From the first of the accounts that says anything about it."""
    analyses = ("pslot_analysis", "slot_requirements_false", "job_requirements_false", "refusal_analysis")
    for event in (event for account in accounts for event in account.events if event.kind in analyses):
        block, whose, clauses = _read(event.words_and_continuation)
        if clauses:
            return Refusal(event, "job" if event.kind == "job_requirements_false" else whose, clauses, block)
    for kinds, whose in (
        (("job_requirements_false",), "job"),
        (("slot_requirements_false", "pslot_requirements_undefined"), "slot"),
        (("activation_check_failed",), "slot"),
        (("claim_refusal_reason", "command_ignored", "activation_refused"), "other"),
        (("pslot_not_split",), "split"),
    ):
        if said := next(filter(None, (account.first(*kinds) for account in accounts)), None):
            return Refusal(said, "job" if said.get("whose") == "Job" else whose)
    return Refusal(next(account for account in accounts if account).events[-1], "other")


@lru_cache(maxsize=1024)
def _read(message: str) -> tuple[Block, str, list[Clause]]:
    block = parse_refusal(message)
    failing = _failing(block.conditions)
    limits = _squeezed(block.slot_attributes.get("WithinResourceLimits"))
    is_size = [bool(limits) and "".join(condition.text.split()) in limits for condition in failing]
    whose = (
        "size"
        if all(is_size)
        else "start"
        if "Start" in block.slot_attributes or "START" in block.slot_attributes
        else "slot"
    )
    return block, whose, [_clause(condition, block) for condition in failing]


def _squeezed(stated: Stated | None) -> str:
    return "".join(stated.value.split()) if stated else ""


def _failing(conditions: list[Condition]) -> list[Condition]:
    """A false clause does no harm inside an "or" that is true."""
    excused: set[int] = set()
    for row in reversed(conditions):
        if row.is_combination and (row.n_matched or row.step in excused):
            excused.update(int(step) for step in re.findall(r"\[(\d{1,6})\]", row.text))
    return [row for row in conditions if not row.n_matched and not row.is_combination and row.step not in excused]


def _clause(condition: Condition, block: Block) -> Clause:
    job = {name.lower(): stated.value for name, stated in block.job_attributes.items()}
    slot = {name.lower(): stated.value for name, stated in block.slot_attributes.items()}
    values, of_job = [], {}
    for reference in attributes_in(condition.text):
        scope, _, name = reference.rpartition(".")
        if scope.upper() != "TARGET" and name.lower() in slot:
            values.append(f"slot has {name} = {slot[name.lower()]}")
        elif scope.upper() != "MY" and name.lower() in job:
            values.append(f"job has {name} = {job[name.lower()]}")
            of_job[name] = job[name.lower()]
    return Clause(condition.text, values, condition.line, of_job)


def analysed_refusal(verdict: Verdict) -> Refusal | None:
    """The refusal, if the logs hold the clauses that were false."""
    if not any(clue.kind == "refusal" and clue.fields["clauses"] for clue in verdict.clues):
        return None
    return refusal_of(verdict.attempt.by("startd"), verdict.attempt.by("shadow"))
