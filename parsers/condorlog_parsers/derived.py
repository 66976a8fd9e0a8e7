"""Turns a pyparsing grammar into one regular expression that accepts the same texts and finds the same fields.

pyparsing never returns to an element that has matched, so each becomes an atomic group. The time to match is then the
sum of the elements' times, never their product.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import pyparsing as pp

from condorlog_parsers.tokens import Field, Part, Piece, words_pattern

_SKIP = r"\s*+"  # what pyparsing passes over before each element


class Derived(NamedTuple):
    pattern: re.Pattern[str]
    groups: tuple[tuple[int, str], ...]
    """The number of each group and the name of its field. Of two with one name, the later that matched counts."""


def derive(parts: Iterable[Part], is_wanted: Callable[[Piece], bool] = lambda one: isinstance(one, Field)) -> Derived:
    """For a text that consists of these parts. A wanted piece that is no field has an empty name."""
    names: list[str] = []
    pattern = re.compile("".join(_source(part, names, is_wanted) for part in parts) + rf"{_SKIP}\Z", re.ASCII)
    if pattern.groups != len(names):
        raise ValueError(f"only a field may capture: {pattern.pattern}")
    return Derived(pattern, tuple(enumerate(names, 1)))


def _source(part: Part, names: list[str], is_wanted: Callable[[Piece], bool]) -> str:
    """Appends the names of the part's wanted pieces to `names`."""
    match part:
        case str():
            return _SKIP + words_pattern(part)
        case Piece() if is_wanted(part):
            names.append(part.resultsName or "")
            return f"{_SKIP}((?>{part.pattern}))"
        case Piece():
            return f"{_SKIP}(?>{part.pattern})"
        case pp.And():
            return "".join(_source(child, names, is_wanted) for child in part.exprs)
        case pp.MatchFirst():
            return f"(?>{'|'.join(_source(child, names, is_wanted) for child in part.exprs)})"
        case pp.Opt(expr=pp.ParserElement() as child):
            # Early releases of Python 3.11 mishandle groups under "?+".
            return f"(?>{_source(child, names, is_wanted)}|)"
        case pp.FollowedBy(expr=pp.ParserElement() as child):
            return f"(?={_source(child, names, is_wanted)})"
    raise TypeError(f"build rules from the pieces in tokens.py, not from {part!r}")
