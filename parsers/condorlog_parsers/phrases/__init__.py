"""Known pieces of free text. Every module here has `PHRASES`, and is found by itself."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib import import_module
from pkgutil import iter_modules

from condorlog_parsers.phrase import Phrase

_LONGEST = 2000


@cache
def all_phrases() -> dict[str | None, list[Phrase]]:
    """By the kind of message that may hold them."""
    by_message: defaultdict[str | None, list[Phrase]] = defaultdict(list)
    for module in iter_modules(__path__):
        for phrase in import_module(f"{__name__}.{module.name}").PHRASES:
            for kind in phrase.within.split():
                by_message[kind].append(phrase)
    return dict(by_message)


@lru_cache(maxsize=10_000)
def phrases_in(kind: str | None, text: str) -> dict[str, dict[str, str]]:
    """The fields of each phrase that the text holds, in the order in which the phrases are defined."""
    found: dict[str, dict[str, str]] = {}
    for phrase, match in phrase_matches(kind, text):
        found.setdefault(phrase, {name: value.strip() for name, value in match.groupdict().items() if value})
    return found


def phrase_matches(kind: str | None, text: str) -> list[tuple[str, re.Match[str]]]:
    return [(phrase, match) for phrase, pattern in _compiled(kind) if (match := pattern.search(text, 0, _LONGEST))]


@cache
def _compiled(kind: str | None) -> list[tuple[str, re.Pattern[str]]]:
    return [(phrase.kind, re.compile(phrase.pattern)) for phrase in all_phrases().get(kind, ())]
