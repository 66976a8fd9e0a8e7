"""What can be said of a message that no rule knows. The patterns suit both Python's `re` and Arrow's RE2."""

import re

READS_AS_ERROR = (
    r"(?i)\b(?:errors?|fail(?:s|ed|ing|ure)?|fatal|cannot|can't|could not|couldn't|unable|denied|refus(?:ed|ing)"
    r"|reject(?:ed|ing)|invalid|abort(?:ed|ing)|timed out|exceed(?:ed|s)|not found|no such|corrupt(?:ed)?|giving up)\b"
)
VARYING = r"""<[^<>\s]*>|\S+@\S+|\B/\S+|0x[0-9a-f]+|\d+(?:\.\d+)*"""
"""Addresses, names, paths and numbers: what differs between two lines of one message."""
LONGEST = 300


def reads_as_error(words: str) -> bool:
    return re.search(READS_AS_ERROR, words[:LONGEST]) is not None


def masked(words: str) -> str:
    return re.sub(VARYING, "*", " ".join(words[:LONGEST].split()))
