"""The outline of a ClassAd expression: its terms and the names in it. Nothing is evaluated."""

import re

STRING = r'"(?:[^"\\]|\\.?)*+(?:"|\Z)'
"""A string literal, also one whose end was cut off."""

_NAME = r"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+"
# "=?=" and "?:" are tokens so that a lone "?" is always the conditional operator.
_TOKEN = re.compile(rf"{STRING}|&&|\|\||=\?=|\?:|\w+|\S", re.DOTALL)
_REFERENCE = re.compile(rf"{STRING}|\d[\w.]*|(?P<name>{_NAME})(?P<call>\s*\()?", re.DOTALL)
_KEYWORDS = frozenset({"true", "false", "undefined", "error", "is", "isnt"})


def clauses(expression: str) -> list[str]:
    """The terms that must all be true, in order. `(a && b) && c` has three, and `a && b || c` one."""
    matches = list(_TOKEN.finditer(expression))
    tokens = [match[0] for match in matches]
    partners = _partners(tokens)
    closers = set(partners.values())
    found = []
    pending = [(0, len(tokens))]
    while pending:
        start, end = pending.pop()
        while start < end and tokens[end - 1] == ")" and end - 1 not in closers:
            end -= 1
        while start < end and tokens[start] == "(" and partners[start] >= end - 1:
            start, end = start + 1, min(end, partners[start])
        if cuts := _conjunctions(tokens, partners, start, end):
            starts = [start, *(cut + 1 for cut in cuts)]
            pending += reversed(list(zip(starts, [*cuts, end], strict=True)))
        elif start < end:
            found.append(expression[matches[start].start() : matches[end - 1].end()])
    return found


def attributes_in(expression: str) -> list[str]:
    """The attributes referred to, each once, as first written."""
    names: dict[str, str] = {}
    for match in _REFERENCE.finditer(expression):
        if (name := match["name"]) and not match["call"] and name.lower() not in _KEYWORDS:
            names.setdefault(name.lower(), name)
    return list(names.values())


def strings_in(expression: str) -> list[str]:
    return [token[1:-1] for token in _TOKEN.findall(expression) if token.startswith('"')]


def _partners(tokens: list[str]) -> dict[int, int]:
    """Where each bracket closes: after the last token, if it never does."""
    partners = {}
    unclosed = []
    for index, token in enumerate(tokens):
        if token in ("(", "[", "{"):
            partners[index] = len(tokens)
            unclosed.append(index)
        elif token in (")", "]", "}") and unclosed:
            partners[unclosed.pop()] = index
    return partners


def _conjunctions(tokens: list[str], partners: dict[int, int], index: int, end: int) -> list[int]:
    """Where `&&` stands outside brackets; nowhere if an operator there binds more loosely."""
    found = []
    while index < end:
        if tokens[index] in ("||", "?"):
            return []
        if tokens[index] == "&&":
            found.append(index)
        index = partners.get(index, index) + 1
    return found
