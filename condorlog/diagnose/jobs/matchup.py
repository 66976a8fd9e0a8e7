"""Tries a job's ad against the slots' ads, clause by clause, with HTCondor's own evaluator."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from condorlog.diagnose.jobs.nearest import Lowered, Misspelling, lowered_requests, misspelling
from condorlog.diagnose.jobs.sides import Side, classad, is_number, is_true, parsed_slots
from condorlog_parsers.ads import Ad
from condorlog_parsers.expressions import attributes_in, clauses

_MOST_VALUES = 3


class ClauseCount(NamedTuple):
    text: str
    n_ruled_out: int
    """Slots for which the clause is not true."""
    n_undefined: int
    """Of those, the slots for which it is undefined."""
    job_values: dict[str, str]
    slot_values: dict[str, list[str]]
    """A few distinct values on the slots ruled out, or on all if none is: the largest numbers, else the commonest."""


@dataclass
class Matchup:
    n_slots: int
    job_clauses: list[ClauseCount]
    """Every clause of the job's Requirements, in order."""
    slot_clauses: list[ClauseCount]
    """The clauses of the slots' Requirements that rule out a slot, those that rule out most first."""
    n_refused_by_job: int
    n_refused_by_slot: int
    """A slot that both sides refuse counts here and in n_refused_by_job."""
    fitting: list[str]
    n_fitting_free: int
    fitting_if_emptied: list[str]
    """Partitionable slots that do not fit now, and would with all their resources back."""
    lowered: list[Lowered] = field(default_factory=list, compare=False)
    misspelling: Misspelling | None = field(default=None, compare=False)
    """These two are sought only if no slot fits, even when emptied."""


def match_up(job: Ad, slots: list[Ad]) -> Matchup | None:
    """None if the job's Requirements cannot be read; such slots are left out. ImportError without `htcondor`."""
    classad()
    pool = parsed_slots(tuple(tuple(slot.items()) for slot in slots))
    latest = max((slot.now for slot in pool if slot.now), default=None)
    ours = Side({name: stated.value for name, stated in job.items()}, "servertime", latest)
    if "requirements" not in ours.texts or ours.needs_unreadable(ours):
        return None
    usable = [slot for slot in pool if not slot.needs_unreadable(ours)]
    if any(ours.needs_unreadable(slot) for slot in usable):
        return None

    wanted = {slot for slot in usable if ours.accepts(slot)}
    willing = {slot for slot in usable if slot.accepts(ours)}
    both = wanted & willing
    matchup = Matchup(
        n_slots=len(usable),
        job_clauses=[_count(text, ours, usable, of_job=True) for text in dict.fromkeys(clauses(ours.requirements))],
        slot_clauses=_slot_clauses(ours, [slot for slot in usable if slot not in willing]),
        n_refused_by_job=len(usable) - len(wanted),
        n_refused_by_slot=len(usable) - len(willing),
        fitting=[slot.name for slot in usable if slot in both],
        n_fitting_free=sum(slot.own("State") in ("Unclaimed", "Backfill") for slot in both),
        fitting_if_emptied=[
            slot.name
            for slot in usable
            if slot not in both and slot.emptied and ours.accepts(slot.emptied) and slot.emptied.accepts(ours)
        ],
    )
    if not both and not matchup.fitting_if_emptied:
        matchup.lowered, matchup.misspelling = lowered_requests(ours, usable), misspelling(ours, usable)
    return matchup


def _slot_clauses(job: Side, unwilling: list[Side]) -> list[ClauseCount]:
    holders: dict[str, list[Side]] = {}
    for slot in unwilling:
        for text in slot.conditions:
            holders.setdefault(text, []).append(slot)
    counts = (_count(text, job, slots, of_job=False) for text, slots in holders.items())
    return sorted((count for count in counts if count.n_ruled_out), key=lambda count: -count.n_ruled_out)


def _count(text: str, job: Side, slots: list[Side], of_job: bool) -> ClauseCount:
    results = [job.evaluate(text, slot) if of_job else slot.evaluate(text, job) for slot in slots]
    ruled_out = [slot for slot, result in zip(slots, results, strict=True) if not is_true(result)]
    shown = ruled_out or slots
    job_values, slot_values = {}, {}
    for name, is_jobs in _references(text, job, shown, of_job):
        if is_jobs:
            job_values[name] = _written(job.evaluate(f"MY.{name}", shown[0] if shown else None))
        else:
            slot_values[name] = _few([slot.evaluate(f"MY.{name}", job) for slot in shown])
    n_undefined = sum(result is classad().Value.Undefined for result in results)
    return ClauseCount(text, len(ruled_out), n_undefined, job_values, slot_values)


def _references(text: str, job: Side, slots: list[Side], of_job: bool) -> Iterator[tuple[str, bool]]:
    """Each attribute, and whether it is the job's. A bare name that its own ad lacks is looked up in the other."""
    for reference in attributes_in(text):
        scope, _, name = reference.partition(".")
        if name and scope.lower() in ("my", "target"):
            yield name, (scope.lower() == "my") == of_job
        elif scope.lower() != "currenttime":
            is_own = any(scope.lower() in side.texts for side in ([job] if of_job else slots))
            yield reference, is_own == of_job


def _few(values: list[Any]) -> list[str]:
    numbers = sorted({value for value in values if is_number(value)}, reverse=True)
    others = Counter(_written(value) for value in values if not is_number(value))
    return [*map(_written, numbers), *(text for text, _ in others.most_common())][:_MOST_VALUES]


def _written(value: Any) -> str:
    if isinstance(value, classad().Value):
        return str(value.name).lower()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return '"' + value.replace('"', r"\"") + '"'
    if isinstance(value, list):
        return "{" + ", ".join(map(_written, value)) + "}"
    return " ".join(str(value).split())
