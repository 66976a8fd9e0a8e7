"""Tries a job's ad against the slots' ads, clause by clause, with HTCondor's own evaluator."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib import import_module
from typing import Any, NamedTuple

from condorlog.events.printouts import Ad
from condorlog_parsers.conditions import Stated
from condorlog_parsers.expressions import STRING, attributes_in, clauses

_MOST_VALUES = 3
_LONGEST_EXPRESSION = 20_000  # HTCondor's parser recurses, and a stack overflow there would end the process
_MOST_BRACKETS = 1_000
_CLOCK = re.compile(rf"({STRING})|(?<![\w.])time\s*\(\s*\)", re.IGNORECASE | re.DOTALL)
_OWN_ATTRIBUTE = re.compile(r"(?:my\.)?([a-z_]\w*)")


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


def match_up(job: Ad, slots: list[Ad]) -> Matchup | None:
    """None if the job's Requirements cannot be read; such slots are left out. ImportError without `htcondor`."""
    _classad()
    pool = _parse_slots(tuple(tuple(slot.items()) for slot in slots))
    latest = max((slot.now for slot in pool if slot.now), default=None)
    ours = _Side(_texts(job.items()), "servertime", latest)
    if "requirements" not in ours.texts or ours.needs_unreadable(ours):
        return None
    usable = [slot for slot in pool if not slot.needs_unreadable(ours)]
    if any(ours.needs_unreadable(slot) for slot in usable):
        return None

    wanted = {slot for slot in usable if ours.accepts(slot)}
    willing = {slot for slot in usable if slot.accepts(ours)}
    both = wanted & willing
    return Matchup(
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


@cache
def _classad() -> Any:
    return import_module("classad2")


def _texts(attributes: Iterable[tuple[str, Stated]]) -> dict[str, str]:
    return {name.lower(): stated.value for name, stated in attributes}


@lru_cache(maxsize=16_384)
def _parse(text: str) -> Any:
    """The expression, or None. `-long` prints the old syntax, in which a backslash is mostly just a backslash."""
    if len(text) > _LONGEST_EXPRESSION or sum(map(text.count, "([{")) > _MOST_BRACKETS or "\0" in text or "\n" in text:
        return None
    classad = _classad()
    timeless = _CLOCK.sub(lambda match: match[1] or "CurrentTime", text)
    try:
        ad = classad.parseNext(f"Parsed = {timeless}\n", classad.ParserType.Old)
        return ad.lookup("Parsed") if ad else None
    except (classad.ClassAdException, ValueError, KeyError):
        return None


class _Side:
    """A job or a slot, with its clock stopped at the time of the dump."""

    def __init__(self, texts: Mapping[str, str], clock: str = "mycurrenttime", otherwise: int | None = None) -> None:
        self.texts = texts
        self.requirements = texts.get("requirements", "")
        self.ad = _classad().ClassAd()
        self.unreadable: set[str] = set()
        for name, text in texts.items():
            if (expression := _parse(text)) is None:
                self.unreadable.add(name)
            elif name.isascii() and name.isidentifier():
                self.ad[name] = expression
        stated = self.own(clock)
        self.now = stated if type(stated) is int else otherwise
        self.ad["CurrentTime"] = self.now or _classad().ExprTree("time()")

    def evaluate(self, text: str, other: "_Side | None") -> Any:
        expression = _parse(text)
        try:
            return _classad().Value.Error if expression is None else expression.eval(self.ad, other and other.ad)
        except (_classad().ClassAdException, ValueError, OverflowError, RuntimeError):
            return _classad().Value.Error

    def own(self, name: str) -> Any:
        return self.evaluate(name, None)

    def accepts(self, other: "_Side") -> bool:
        return _is_true(self.evaluate("MY.Requirements", other))

    def needs_unreadable(self, other: "_Side") -> bool:
        """A damaged attribute matters only if either side's Requirements leads to it."""
        if not self.unreadable:
            return False
        needed, pending = {"requirements"}, ["requirements"]
        while pending:
            name = pending.pop()
            for side in (self, other):
                found = {part for used in attributes_in(side.texts.get(name, "")) for part in used.lower().split(".")}
                pending += found - needed
                needed |= found
        return bool(needed & self.unreadable)

    @cached_property
    def name(self) -> str:
        return next((name for name in map(self.own, ("Name", "Machine")) if isinstance(name, str)), "(unnamed)")

    @cached_property
    def conditions(self) -> list[str]:
        """The clauses of Requirements, with START and the like replaced by their own clauses."""
        found, opened = [], {"requirements"}
        pending = clauses(self.requirements)[::-1]
        while pending:
            clause = pending.pop()
            match = _OWN_ATTRIBUTE.fullmatch(clause.lower())
            # A constant keeps its name: "START" with the value false says more than "false".
            if not (match and attributes_in(self.texts.get(match[1], ""))):
                found.append(clause)
            elif match[1] not in opened:
                opened.add(match[1])
                pending += clauses(self.texts[match[1]])[::-1]
        return list(dict.fromkeys(found))

    @cached_property
    def emptied(self) -> "_Side | None":
        if not _is_true(self.own("PartitionableSlot")):
            return None
        listed = self.own("MachineResources")
        resources = re.findall(r"\w+", listed.lower()) if isinstance(listed, str) else []
        texts = dict(self.texts)
        for resource in {"cpus", "memory", "disk", "gpus", *resources}:
            # TotalMemory is the whole machine's, which several partitionable slots may share.
            if total := texts.get(f"totalslot{resource}") or texts.get(f"total{resource}"):
                texts[resource] = total
        return _Side(texts)


@lru_cache(maxsize=1)
def _parse_slots(slots: tuple[tuple[tuple[str, Stated], ...], ...]) -> list[_Side]:
    """Every job of a dump meets the same slots."""
    return [_Side(texts) for texts in map(_texts, slots) if "requirements" in texts]


def _is_number(value: Any) -> bool:
    # Not isinstance: undefined and error are members of an integer enum.
    return type(value) in (int, float)


def _is_true(value: Any) -> bool:
    return value is True or (_is_number(value) and value != 0)


def _slot_clauses(job: _Side, unwilling: list[_Side]) -> list[ClauseCount]:
    holders: dict[str, list[_Side]] = {}
    for slot in unwilling:
        for text in slot.conditions:
            holders.setdefault(text, []).append(slot)
    counts = (_count(text, job, slots, of_job=False) for text, slots in holders.items())
    return sorted((count for count in counts if count.n_ruled_out), key=lambda count: -count.n_ruled_out)


def _count(text: str, job: _Side, slots: list[_Side], of_job: bool) -> ClauseCount:
    results = [job.evaluate(text, slot) if of_job else slot.evaluate(text, job) for slot in slots]
    ruled_out = [slot for slot, result in zip(slots, results, strict=True) if not _is_true(result)]
    shown = ruled_out or slots
    job_values, slot_values = {}, {}
    for name, is_jobs in _references(text, job, shown, of_job):
        if is_jobs:
            job_values[name] = _written(job.evaluate(f"MY.{name}", shown[0] if shown else None))
        else:
            slot_values[name] = _few([slot.evaluate(f"MY.{name}", job) for slot in shown])
    n_undefined = sum(result is _classad().Value.Undefined for result in results)
    return ClauseCount(text, len(ruled_out), n_undefined, job_values, slot_values)


def _references(text: str, job: _Side, slots: list[_Side], of_job: bool) -> Iterator[tuple[str, bool]]:
    """Each attribute, and whether it is the job's. A bare name that its own ad lacks is looked up in the other."""
    for reference in attributes_in(text):
        scope, _, name = reference.partition(".")
        if name and scope.lower() in ("my", "target"):
            yield name, (scope.lower() == "my") == of_job
        elif scope.lower() != "currenttime":
            is_own = any(scope.lower() in side.texts for side in ([job] if of_job else slots))
            yield reference, is_own == of_job


def _few(values: list[Any]) -> list[str]:
    numbers = sorted({value for value in values if _is_number(value)}, reverse=True)
    others = Counter(_written(value) for value in values if not _is_number(value))
    return [*map(_written, numbers), *(text for text, _ in others.most_common())][:_MOST_VALUES]


def _written(value: Any) -> str:
    if isinstance(value, _classad().Value):
        return str(value.name).lower()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return '"' + value.replace('"', r"\"") + '"'
    if isinstance(value, list):
        return "{" + ", ".join(map(_written, value)) + "}"
    return " ".join(str(value).split())
