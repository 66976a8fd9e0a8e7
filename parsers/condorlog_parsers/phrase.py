"""A phrase is a known piece of a message's free text, such as the file and the errno within a hold reason."""

from typing import NamedTuple


class Phrase(NamedTuple):
    kind: str
    within: str
    """The kinds of message in which it is looked for, with spaces between them."""
    pattern: str
    """Its named groups are its fields. Unlike a rule, it may tell digits apart."""
