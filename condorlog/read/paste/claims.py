"""Puts a wrapped claim ID or token together again, wherever it stands, since its secret is only recognised whole."""

import re

from condorlog.read.paste.rows import Row

_LONGEST = 2500
_KEY_LENGTHS = (32, 40, 48, 64)
_INFO = r"\[[^\[\]]*+"
_IN_INFO = re.compile(rf"#{_INFO}$")
_IN_KEY = re.compile(rf"#(?:(?<=[\dxX*.]#)|(?=\[|[0-9]*[a-f]))(?:{_INFO}\] ?)?(?P<key>[0-9a-f]*+)$")
_IN_NUMBERS = re.compile(r"(?:>|#\d*+)$")
_INFO_GOES_ON = re.compile(r"\S*(?:[\];=]|$)|\S+ \S*;")
_NUMBERS_GO_ON = re.compile(r"\d*+#(?:[\d\[a-f.]|$)")
_TOKEN_GOES_ON = re.compile(r"[\w.-]{20}|(?![A-Z]?[a-z]+\b)[\w.-]+(?:[\")]|$)")
_KEY_GOES_ON = re.compile(r"[0-9a-f]++(?!\w)")


def join_claim_ids(rows: list[Row]) -> list[Row]:
    joined: list[Row] = []
    for row in rows:
        last = joined[-1] if joined else None
        if last and len(last.text) < 100 * _LONGEST and _goes_on(last.text[-_LONGEST:], row):
            last.text += row.text
            last.width, last.ends_in_space = row.width, row.ends_in_space
        else:
            joined.append(row)
    return joined


def _goes_on(tail: str, row: Row) -> bool:
    if row.is_head:
        return False
    if "eyJ" in tail.rpartition(" ")[2] and _TOKEN_GOES_ON.match(row.text):
        return True
    # Only the last "#[" or "#" can begin an unfinished claim ID, so match there instead of searching.
    last_info, last_mark = max(tail.rfind("#["), 0), max(tail.rfind("#"), 0)
    if _IN_INFO.match(tail, last_info):
        return _INFO_GOES_ON.match(row.text) is not None
    if _NUMBERS_GO_ON.match(row.text) and _IN_NUMBERS.search(tail, last_mark):
        return True
    if not (so_far := _IN_KEY.match(tail, last_info) or _IN_KEY.match(tail, last_mark)):
        return False
    if not so_far["key"] and row.text.startswith("["):
        return True
    more = _KEY_GOES_ON.match(row.text)
    # "a" and "added" are hexadecimal too.
    length = len(so_far["key"])
    return more is not None and not (
        length in _KEY_LENGTHS and more[0].isalpha() and len(more[0]) < 8 and length + len(more[0]) not in _KEY_LENGTHS
    )
