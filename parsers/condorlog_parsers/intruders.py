"""Finds a message that begins in mid-line, after one that lacks its newline."""

import re

from condorlog_parsers.lines import is_fixed_message, parse_line

# It begins at the first slash, because a search for a literal is several times faster.
_STAMP = re.compile(r"/(?<=[^\s\"'(\[=/]\d\d/)\d\d/\d\d \d\d:\d\d:\d\d[ .]", re.ASCII)


def find_intruder(line: str, start: int) -> int | None:
    """Where the second message begins, at or after `start`.

    A job's owner can put a stamp into an argument, a file name or a hold reason. So it counts only after a message
    that has no room for such text, and not after an unknown one.
    """
    found = _STAMP.search(line, start + 2)
    if not found:
        return None
    cut = found.start() - 2
    whole = parse_line(line)
    return cut if whole and not whole.rule and is_fixed_message(line[:cut]) else None
