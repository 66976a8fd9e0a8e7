"""What the grammars know: whole messages, and the words that messages are made of."""

import errno
import os
import re
from functools import cache
from itertools import pairwise

from condorlog_parsers.catalog import RULES
from condorlog_parsers.lines import parse_line

_MAX_PARSED = 4000
_ZERO_DIGITS = str.maketrans("123456789", "000000000")
_NUMBER = re.compile(r"\d+")
LETTERS = re.compile(r"[A-Za-z]+")


def is_known(line: str) -> bool:
    # Zeroing the digits does not change the result, and lets rules use their faster form.
    parsed = parse_line(line.translate(_ZERO_DIGITS)) if len(line) <= _MAX_PARSED else None
    return parsed is not None and parsed.rule is not None


def shape(token: str) -> str:
    return _NUMBER.sub("0", token)


def vocabulary(text: str) -> set[str]:
    """The text's tokens (with numbers as 0), its words, and its pairs of adjacent words."""
    return {*shape(text).split(), *LETTERS.findall(text), *word_pairs(text)}


def word_pairs(text: str) -> list[str]:
    return [" ".join(pair) for pair in pairwise(LETTERS.findall(text))]


@cache
def daemon_vocabulary() -> set[str]:
    return vocabulary(" ".join([*(rule.example for rule in RULES), *map(os.strerror, errno.errorcode)]))
