"""Recognises a message whose end a person replaced with dots."""

import re
from collections.abc import Iterator

from condorlog_parsers.catalog import RULES
from condorlog_parsers.rule import Rule, skeleton

_DOTS = re.compile(r" (?:\.\.\.|\[\.\.\.\])$")
_WORD = re.compile(r"(?<!\S)[A-Za-z_']++(?=[:;,.]?(?!\S))")
_LEAST_WORDS = 4
_LONGEST = 500


def recognise_cut(line: str, start: int) -> tuple[Rule | None, dict[str, slice]]:
    """The one kind of message that begins so, if most of its wording is there, with the fields that are whole."""
    if len(line) > _LONGEST or not (dots := _DOTS.search(line, start)):
        return None, {}
    stem = line[: dots.start()]
    fitting = list(_fitting(stem, start))
    if len({rule.kind for rule, _ in fitting}) != 1:
        return None, {}
    rule, fields = fitting[0]
    wording = set(_WORD.findall(rule.example))
    if len(wording.intersection(_WORD.findall(stem, start))) < max(_LEAST_WORDS, len(wording) / 2):
        return None, {}
    return rule, {name: span for name, span in fields.items() if span.stop <= len(stem)}


def _fitting(stem: str, start: int) -> Iterator[tuple[Rule, dict[str, slice]]]:
    """Each rule that matches once the end of its own example is added."""
    bare = skeleton(stem[start:])
    for rule in RULES:
        opening = skeleton(rule.opening_words)
        if opening and (bare.startswith(opening) or opening.startswith(bare)):
            words = rule.example.split(" ")
            endings = (" ".join([stem, *words[at:]]) for at in range(len(words), 0, -1))
            if (
                fields := next((found for one in endings if (found := rule.match(one, start)) is not None), None)
            ) is not None:
                yield rule, fields
