"""All rules, and the choice of the one that fits a message."""

from condorlog_parsers import chatter, common, master, negotiator, schedd, shadow, startd, starter
from condorlog_parsers.index import Index
from condorlog_parsers.rule import Rule

RULES: list[Rule] = [
    rule for module in (negotiator, schedd, startd, shadow, starter, master, common, chatter) for rule in module.RULES
]

candidates = Index(RULES).candidates


def recognise(message: str, start: int = 0) -> tuple[Rule | None, dict[str, slice]]:
    """The rule for a message whose header and prefix, if any, end at `start`, and where its fields stand."""
    for rule in candidates(message[start:]):
        if (fields := rule.match(message, start)) is not None:
            return rule, fields
    return None, {}
