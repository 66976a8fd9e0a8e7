"""A line's shape has its digits zeroed, so that the costly search for names runs once for all similar lines."""

import re
from collections.abc import Iterator

from condorlog_parsers.spans import ZERO_DIGITS

_ESCAPE = re.compile(rb"%(?:25){0,3}([2357][0-9a-fA-F]|40)")
_FILLERS = {b"3d": b"=", b"40": b"@", b"3a": b"~"}


def shapes_of(block: bytes) -> list[str]:
    """Digits become 0. A percent escape becomes punctuation of equal length, so that it is not part of a name."""
    plain = _ESCAPE.sub(lambda found: _FILLERS.get(found[1].lower(), b"%") * len(found[0]), block)
    return plain.translate(ZERO_DIGITS).decode().split("\n")


def shaped_lines(block: bytes) -> Iterator[tuple[str, str]]:
    return zip(block.decode().split("\n"), shapes_of(block), strict=True)
