"""A job's or a slot's ad in HTCondor's own evaluator."""

import re
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from importlib import import_module
from typing import Any

from condorlog_parsers.analyze_text import Stated
from condorlog_parsers.expressions import STRING, attributes_in, clauses

_LONGEST_EXPRESSION = 20_000  # HTCondor's parser recurses, and a stack overflow there would end the process
_MOST_BRACKETS = 1_000
_CLOCK = re.compile(rf"({STRING})|(?<![\w.])time\s*\(\s*\)", re.IGNORECASE | re.DOTALL)
_OWN_ATTRIBUTE = re.compile(r"(?:my\.)?([a-z_]\w*)")


@cache
def classad() -> Any:
    return import_module("classad2")


@lru_cache(maxsize=16_384)
def _parse(text: str) -> Any:
    """The expression, or None. `-long` prints the old syntax, in which a backslash is mostly just a backslash."""
    if len(text) > _LONGEST_EXPRESSION or sum(map(text.count, "([{")) > _MOST_BRACKETS or "\0" in text or "\n" in text:
        return None
    timeless = _CLOCK.sub(lambda match: match[1] or "CurrentTime", text)
    try:
        ad = classad().parseNext(f"Parsed = {timeless}\n", classad().ParserType.Old)
        return ad.lookup("Parsed") if ad else None
    except (classad().ClassAdException, ValueError, KeyError):
        return None


class Side:
    """A job or a slot, with its clock stopped at the time of the dump."""

    def __init__(self, texts: Mapping[str, str], clock: str = "mycurrenttime", otherwise: int | None = None) -> None:
        self.spellings = {name.lower(): name for name in texts}
        self.texts = texts = {name.lower(): text for name, text in texts.items()}
        self.requirements = texts.get("requirements", "")
        self.ad = classad().ClassAd()
        self.unreadable: set[str] = set()
        for name, text in texts.items():
            if (expression := _parse(text)) is None:
                self.unreadable.add(name)
            elif name.isascii() and name.isidentifier():
                self.ad[name] = expression
        stated = self.own(clock)
        self.now = stated if type(stated) is int else otherwise
        self.ad["CurrentTime"] = self.now or classad().ExprTree("time()")

    def evaluate(self, text: str, other: "Side | None") -> Any:
        expression = _parse(text)
        try:
            return classad().Value.Error if expression is None else expression.eval(self.ad, other and other.ad)
        except (classad().ClassAdException, ValueError, OverflowError, RuntimeError):
            return classad().Value.Error

    def own(self, name: str) -> Any:
        return self.evaluate(name, None)

    def accepts(self, other: "Side") -> bool:
        return is_true(self.evaluate("MY.Requirements", other))

    def needs_unreadable(self, other: "Side") -> bool:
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
    def emptied(self) -> "Side | None":
        if not is_true(self.own("PartitionableSlot")):
            return None
        listed = self.own("MachineResources")
        resources = re.findall(r"\w+", listed.lower()) if isinstance(listed, str) else []
        texts = dict(self.texts)
        for resource in {"cpus", "memory", "disk", "gpus", *resources}:
            # TotalMemory is the whole machine's, which several partitionable slots may share.
            if total := texts.get(f"totalslot{resource}") or texts.get(f"total{resource}"):
                texts[resource] = total
        return Side(texts)


@lru_cache(maxsize=1)
def parsed_slots(slots: tuple[tuple[tuple[str, Stated], ...], ...]) -> list[Side]:
    """Every job of a dump meets the same slots."""
    return [side for slot in slots if (side := Side({name: stated.value for name, stated in slot})).requirements]


def is_number(value: Any) -> bool:
    # Not isinstance: undefined and error are members of an integer enum.
    return type(value) in (int, float)


def is_true(value: Any) -> bool:
    return value is True or (is_number(value) and value != 0)
