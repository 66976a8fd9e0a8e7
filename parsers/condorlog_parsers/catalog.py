"""All rules, and the choice of the one that fits a message."""

from collections import defaultdict
from functools import lru_cache

from condorlog_parsers import chatter, common, master, negotiator, schedd, shadow, startd, starter
from condorlog_parsers.rule import Rule, skeleton

RULES: list[Rule] = [
    rule for module in (negotiator, schedd, startd, shadow, starter, master, common, chatter) for rule in module.RULES
]

_KEY_LENGTH = 3
_BY_OPENING: defaultdict[str, list[Rule]] = defaultdict(list)
for _rule in RULES:
    _BY_OPENING[_rule.opening[:_KEY_LENGTH] if len(_rule.opening) >= _KEY_LENGTH else ""].append(_rule)


def candidates(message: str) -> list[Rule]:
    """The few rules whose fixed words all occur in the message."""
    bare = skeleton(message)
    return [
        rule
        for rule in (*_BY_OPENING.get(bare[:_KEY_LENGTH], ()), *_BY_OPENING[""])
        if bare.startswith(rule.opening) and all(phrase in bare for phrase in rule.phrases)
    ]


@lru_cache(maxsize=100_000)
def recognise(message: str) -> tuple[Rule | None, dict[str, slice]]:
    """The rule for a message that has no header or prefix, and where its fields stand."""
    for rule in candidates(message):
        if (fields := rule.parse(message)) is not None:
            return rule, fields
    return None, {}
