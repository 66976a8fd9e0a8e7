"""For a job that fits no slot: the smaller request that would fit, or the word that its Requirements probably meant."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from math import prod
from string import digits
from typing import NamedTuple

from condorlog.diagnose.jobs.sides import Side, is_number, is_true
from condorlog_parsers.expressions import attributes_in, clauses, strings_in

_ALIKE = 0.8
_NO_DIGITS = str.maketrans("", "", digits)


class Lowered(NamedTuple):
    request: str
    asked: int
    most: int
    slot: str


class Misspelling(NamedTuple):
    written: str
    meant: str


def lowered_requests(job: Side, slots: list[Side]) -> list[Lowered]:
    """The smallest cut with which the job fits a slot, once that is empty."""
    requests = {name: job.own(name) for name in job.spellings.values() if name.lower().startswith("request")}
    asked = {name: int(value) for name, value in requests.items() if is_number(value) and 0 < value < 2**63}

    def cuts(slot: Side) -> tuple[tuple[str, int], ...]:
        offered = ((name, slot.own(name[len("Request") :])) for name in asked)
        return tuple((name, int(most)) for name, most in offered if is_number(most) and 0 <= most < asked[name])

    @cache
    def smaller(cut: tuple[tuple[str, int], ...]) -> Side:
        return Side({**job.texts, **{name.lower(): str(most) for name, most in cut}}, otherwise=job.now)

    trials = [(cuts(empty := slot.emptied or slot), empty) for slot in slots]
    for cut, slot in sorted(trials, key=lambda trial: -prod(most / asked[name] for name, most in trial[0])):
        if cut and all(most for _, most in cut) and smaller(cut).accepts(slot) and slot.accepts(smaller(cut)):
            return [Lowered(name, asked[name], most, slot.name) for name, most in cut]
    return []


def misspelling(job: Side, slots: list[Side]) -> Misspelling | None:
    """A clause that no slot meets, and that some slot would meet with one word changed a little."""
    for clause in clauses(job.requirements):
        if not _is_met(clause, job, slots):
            for written, meant in _guesses(clause, job, slots):
                mended = re.sub(rf"(?<!\w){re.escape(written)}(?!\w)", meant.replace("\\", r"\\"), clause)
                if _is_met(mended, job, slots):
                    return Misspelling(written, meant)
    return None


def _is_met(clause: str, job: Side, slots: list[Side]) -> bool:
    return any(is_true(job.evaluate(clause, slot)) for slot in slots)


def _guesses(clause: str, job: Side, slots: list[Side]) -> Iterator[tuple[str, str]]:
    known = {name: spelling for slot in slots for name, spelling in slot.spellings.items()}
    for name in (reference.rpartition(".")[2] for reference in attributes_in(clause)):
        if name.lower() in known:
            values = sorted({value for slot in slots if isinstance(value := slot.own(name), str)})
            yield from ((f'"{text}"', f'"{near}"') for text in strings_in(clause) for near in _near(text, values))
        elif name.lower() not in job.texts:
            yield from ((name, near) for near in _near(name, known.values()))


def _near(written: str, words: Iterable[str]) -> list[str]:
    """A host's domain is not compared. Another number is another machine or version, and no slip."""
    stem = written.lower().partition(".")[0]
    by_stem = {word.lower().partition(".")[0]: word for word in words}
    close = get_close_matches(stem, by_stem, cutoff=_ALIKE)
    return [by_stem[one] for one in close if one == stem or one.translate(_NO_DIGITS) != stem.translate(_NO_DIGITS)]
