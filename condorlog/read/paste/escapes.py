"""Undoes what mail and web pages do to characters."""

import html
import quopri
import re

_QUOTED_BYTE = re.compile(rb"=(?:[0-9A-F]{2}|\n)")
_SURELY_QUOTED = re.compile(rb"=(?:3D|20\n|09|C2=A0|E2=80|\n(?<=[^\n]{70}[^ <>=!?\n]=\n))")
_DECLARED = re.compile(rb"\nContent-Transfer-Encoding: *quoted-printable", re.IGNORECASE)
# Only with the semicolon: html.unescape alone would read an address's "&notify" or "&para" as an entity.
_ENTITY = re.compile(r"&(?:amp;)?(?:lt|gt|amp|quot|apos|nbsp|#(?:3[2-9]|6[02]|160|x2[27]|x3[ceCE]));")
_MARKUP = re.compile(r"<(?:br ?/?|/?(?:pre|code|tt|div|p|blockquote))>")
# What mail programs add behind anything that looks like an address.
_LINK = re.compile(r" ?<mailto:[^\s<>]{1,200}>| ?<https?://(?:[\w.:-]{1,200}/?>|[^\s<>]{1,400}>(?=>))")
_MASKED_NAME = re.compile(r"(?:(?<=\w@)|(?<=> for ))<([A-Za-z_][\w.-]{0,60})>")
_TYPOGRAPHY = {
    " ": "\xa0\u2007\u2009\u202f",
    "'": "\u2018\u2019",
    '"': "\u201c\u201d\u201e",
    "-": "\u2011\u2013",
    "--": "\u2014",
    "...": "\u2026",
    "": "\xad\u200b\ufeff",
}


def numbered_lines(text: bytes) -> list[tuple[int, str]]:
    """The decoded lines with their numbers. A line that quoted-printable had split keeps its first number."""
    if not _is_quoted_printable(text):
        return list(enumerate(unescape(text).split("\n"), 1))
    lines = []
    held: list[bytes] = []
    marks = b""
    is_quoted_since = text.count(b"=\n>") == text.count(b"=\n") > 1
    for number, line in enumerate([*text.split(b"\n"), b""], 1):
        if held:
            line = line.removeprefix(marks)
        elif is_quoted_since:
            marks = line[: len(line) - len(line.lstrip(b"> "))]
        held.append(line)
        if not line.endswith(b"="):
            decoded = quopri.decodestring(b"\n".join(held)).replace(b"\r", b"").replace(b"\n", b" ")
            lines.append((number + 1 - len(held), unescape(decoded)))
            held = []
    return lines


def unescape(text: bytes) -> str:
    characters = _MASKED_NAME.sub(r"\1", _LINK.sub("", _MARKUP.sub("", text.decode(errors="replace"))))
    characters = _ENTITY.sub(lambda entity: html.unescape(html.unescape(entity[0])), characters)
    for plain, fancy in _TYPOGRAPHY.items():
        for character in fancy:
            characters = characters.replace(character, plain)
    return characters


def _is_quoted_printable(text: bytes) -> bool:
    if not _SURELY_QUOTED.search(text):
        return False
    return bool(_DECLARED.search(b"\n" + text)) or len(_QUOTED_BYTE.findall(text)) >= 0.9 * text.count(b"=")
