"""Pairs each line with its shape, so that the costly search runs once for all lines that differ only in digits."""

import re
from collections.abc import Iterator

from condorlog_parsers.spans import ZERO_DIGITS

_ESCAPE = re.compile(rb"%(?:25){0,3}([2357][0-9a-fA-F]|40)")
_FILLERS = {b"3d": b"=", b"40": b"@", b"3a": b"~"}


def shapes_of(block: bytes) -> list[str]:
    """Digits become 0, and a percent escape as many signs, which cannot be taken for part of the name beside it."""
    plain = _ESCAPE.sub(lambda found: _FILLERS.get(found[1].lower(), b"%") * len(found[0]), block)
    return plain.translate(ZERO_DIGITS).decode().split("\n")


def shaped_lines(block: bytes) -> Iterator[tuple[str, str]]:
    return zip(block.decode().split("\n"), shapes_of(block), strict=True)
