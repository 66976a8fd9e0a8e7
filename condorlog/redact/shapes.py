"""A line's shape is what gets marked: as long as the line, in ASCII, and the same for lines that differ in digits."""

import re

from condorlog_parsers.spans import ZERO_DIGITS

_LETTER = b"Q"  # doubled, it is in none of HTCondor's words
_AS_ASCII = ZERO_DIGITS[:128] + _LETTER * 128
_ESCAPE = re.compile(rb"%(?:25){0,3}[2-9a-fA-F][0-9a-fA-F]")
_FILLERS = {b"=": b"=", b"@": b"@", b":": b"~", b"/": b"/"}
_BLANKS = {"\xa0".encode(): b"  ", "\u2026".encode(): b"..."}
_SOCKET = re.compile(rb"_(?<=0_)[0a-f]{4}(?=[_>&%])")


def without_escapes(block: bytes) -> bytes:
    """Has filler of equal length for each percent escape, whose digits would pass for a part of the next word."""
    for escape in sorted(set(_ESCAPE.findall(block)), key=len, reverse=True) if b"%" in block else ():
        meant = bytes([int(escape[-2:], 16)])
        is_letter = meant.isalnum() or not meant.isascii()
        block = block.replace(escape, (_LETTER if is_letter else _FILLERS.get(meant, b"%")) * len(escape))
    for blank, plain in () if block.isascii() else _BLANKS.items():
        block = block.replace(blank, plain)
    return block


def shapes_of(lines: bytes) -> list[str]:
    """A shared port ID ends in four hex digits, which count as digits too: else each glidein had shapes of its own."""
    return _SOCKET.sub(b"_0000", lines.translate(_AS_ASCII)).decode().split("\n")


def shape_of(text: str) -> str:
    return " ".join(shapes_of(without_escapes(text.encode())))
