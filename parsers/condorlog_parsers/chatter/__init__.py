"""Routine messages that bear on no verdict. They have kinds so that "unknown" means something."""

from condorlog_parsers.rule import Rule

RULES: list[Rule] = []
