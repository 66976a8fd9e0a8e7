"""What can be said of a message that no rule knows. The patterns suit both Python's `re` and Arrow's RE2."""

import re

READS_AS_ERROR = (
    r"(?i)\b(?:errors?|fail(?:s|ed|ing|ure)?|fatal|cannot|can't|could not|couldn't|unable|denied|refus(?:ed|ing)"
    r"|reject(?:ed|ing)|invalid|abort(?:ed|ing)|timed out|exceed(?:ed|s)|not found|no such|corrupt(?:ed)?|giving up)\b"
)
ONLY_COUNTS = r"(?i)\b(?:0|no) (?:errors?|fail\w+)|(?:errors?|fail\w+) ?[:=] ?0\b|\w {3,}\S+ {3,}\w"
"""A count of none, or a table's row, has the words of an error and is none."""
VARYING = r"""<[^<>\s]*>|\S+@\S+|\B/\S+|0x[0-9a-f]+|\d+(?:\.\d+)*"""
"""Addresses, names, paths and numbers: what differs between two lines of one message."""
LONGEST = 300


def reads_as_error(words: str) -> bool:
    return bool(re.search(READS_AS_ERROR, words[:LONGEST])) and not re.search(ONLY_COUNTS, words[:LONGEST])


def masked(words: str) -> str:
    return re.sub(VARYING, "*", " ".join(words[:LONGEST].split()))
