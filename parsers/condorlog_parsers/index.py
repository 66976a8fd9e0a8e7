"""Narrows the rules down by their fixed words, so that few are tried on a message and most are never compiled."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache

from condorlog_parsers.rule import Rule, skeleton

_TELLING_LENGTH = 3
"""A rule whose opening is shorter is tried after the others."""

_Entry = tuple[str, list[str], Rule]
"""The longest phrase that the rule wants after its opening, the other phrases, and the rule."""


class Index:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._numbers: dict[str, list[int]] = {"": []}
        for number, rule in enumerate(rules):
            self._numbers.setdefault(skeleton(rule.opening_words), []).append(number)
        self._openings = sorted(self._numbers)
        self._shorter = dict(_longest_prefixes(self._openings))
        self._entries: dict[str, list[_Entry]] = {}

    def candidates(self, message: str) -> Iterator[Rule]:
        """The rules whose fixed words all occur in the message."""
        bare = skeleton(message)
        # If the message begins with a known opening, so does the opening that sorts just before it.
        opening = self._openings[bisect_right(self._openings, bare) - 1]
        while not bare.startswith(opening):
            opening = self._shorter[opening]
        for longest, others, rule in self._entries.get(opening) or self._gather(opening):
            if longest in bare:
                for phrase in others:
                    if phrase not in bare:
                        break
                else:
                    yield rule

    def _gather(self, longest: str) -> list[_Entry]:
        openings = [longest]
        while openings[-1]:
            openings.append(self._shorter[openings[-1]])
        ranked = sorted((len(each) < _TELLING_LENGTH, number) for each in openings for number in self._numbers[each])
        entries = self._entries[longest] = [_entry(self._rules[number]) for _, number in ranked]
        return entries


def _longest_prefixes(sorted_words: list[str]) -> Iterator[tuple[str, str]]:
    """Each word but the first, which is empty, with the longest other word that it begins with."""
    chain = [""]
    for word in sorted_words[1:]:
        while not word.startswith(chain[-1]):
            chain.pop()
        yield word, chain[-1]
        chain.append(word)


@cache
def _entry(rule: Rule) -> _Entry:
    phrases = sorted((skeleton(part) for part in rule.parts[1:] if isinstance(part, str)), key=len)
    return phrases.pop() if phrases else "", phrases, rule
