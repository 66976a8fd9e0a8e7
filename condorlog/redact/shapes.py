"""A line's shape is what gets marked: as long as the line, in ASCII, and the same for lines that differ in digits."""

import re

from condorlog_parsers.spans import ZERO_DIGITS
from condorlog_parsers.vocabulary import is_own, names_nobody

_LETTER = b"Q"  # doubled, it is in none of HTCondor's words
_AS_ASCII = ZERO_DIGITS[:128] + _LETTER * 128
_ESCAPE = re.compile(rb"%(?:25){0,3}[2-9a-fA-F][0-9a-fA-F]")
_FILLERS = {b"=": b"=", b"@": b"@", b":": b"~", b"/": b"/"}
_BLANKS = {"\xa0".encode(): b"  ", "\u2026".encode(): b"..."}
_SOCKET = re.compile(r"_(?<=0_)[0a-f]{4}(?=[_>&%])")
_LONG_WORD = re.compile(r"\b([a-z0]{6,}+)\b")
_TELLING = re.compile(
    "home|glide|pilot|slot|^request|pass|secret|token|key|signature|using|^lib|^intra|example|localdomain|stag|cvmfs"
)
"""What is looked for within a word that is not HTCondor's."""


def without_escapes(block: bytes) -> bytes:
    """Has filler of equal length for each percent escape, whose digits would pass for a part of the next word."""
    for escape in sorted(set(_ESCAPE.findall(block)), key=len, reverse=True) if b"%" in block else ():
        meant = bytes([int(escape[-2:], 16)])
        is_letter = meant.isalnum() or not meant.isascii()
        block = block.replace(escape, (_LETTER if is_letter else _FILLERS.get(meant, b"%")) * len(escape))
    for blank, plain in () if block.isascii() else _BLANKS.items():
        block = block.replace(blank, plain)
    return block


def as_ascii(lines: bytes) -> str:
    return lines.translate(_AS_ASCII).decode()


def shape_of(text: str) -> str:
    return as_ascii(without_escapes(text.encode())).replace("\n", " ")


def coarse(shapes: str) -> str:
    """Makes lines alike that get the same marks: they differ only in shared port IDs, or in strange words' letters."""
    pieces = _LONG_WORD.split(_SOCKET.sub("_0000", shapes))
    words = pieces[1::2]
    fillers = {word: _filler(word) for word in set(words)}
    pieces[1::2] = map(fillers.__getitem__, words)
    return "".join(pieces)


def _filler(word: str) -> str:
    if is_own(word) or _TELLING.search(word) or names_nobody(word):
        return word
    return ("0" if word[-1] == "0" else "").rjust(len(word), "f")
