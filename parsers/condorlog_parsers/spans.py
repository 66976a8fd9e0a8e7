"""Reads the named parts of a regular expression, quickly where the same layout comes again and again."""

import re
from collections.abc import Callable
from typing import Generic, TypeVar

ZERO_DIGITS = bytes.maketrans(b"123456789", b"000000000")

_GROUP = re.compile(r"\(\?P<(\w+)>")
_MOST_REMEMBERED = 10_000
_LONGEST_REMEMBERED = 400

_Read = TypeVar("_Read")


class SpanReader(Generic[_Read]):
    """A pattern whose groups may share names. Results are cached by the matched text with digits zeroed."""

    def __init__(self, pattern: str, build: Callable[[dict[str, slice], int], _Read]) -> None:
        self._names = _GROUP.findall(pattern)
        self._match = re.compile(_GROUP.sub("(", pattern), re.ASCII).match
        self._build = build
        self._known: dict[tuple[int, bytes], _Read] = {}

    def read(self, line: str, start: int = 0) -> _Read | None:
        """What begins at `start`, if anything. The result is shared, so do not change it."""
        found = self._match(line, start)
        if found is None:
            return None
        shape = start, found[0].encode().translate(ZERO_DIGITS)
        known = self._known.get(shape)
        if known is None:
            spans = {name: slice(*span) for name, span in zip(self._names, found.regs[1:], strict=True) if span[0] >= 0}
            known = self._build(spans, found.end())
            if len(self._known) < _MOST_REMEMBERED and len(shape[1]) < _LONGEST_REMEMBERED:
                self._known[shape] = known
        return known
