"""All rules, and the choice of the one that fits a message."""

from importlib import import_module
from pkgutil import iter_modules

from condorlog_parsers import chatter, messages
from condorlog_parsers.index import Index
from condorlog_parsers.rule import Rule

_MODULES = [import_module(f"{messages.__name__}.{module.name}") for module in iter_modules(messages.__path__)]
RULES: list[Rule] = [rule for module in (*_MODULES, chatter) for rule in module.RULES]
ROUTINE_KINDS = {rule.kind for rule in chatter.RULES}

candidates = Index(RULES).candidates


def recognise(message: str, start: int = 0) -> tuple[Rule | None, dict[str, slice]]:
    """The rule for a message whose header and prefix, if any, end at `start`, and where its fields stand."""
    for rule in candidates(message[start:]):
        if (fields := rule.match(message, start)) is not None:
            return rule, fields
    return None, {}
