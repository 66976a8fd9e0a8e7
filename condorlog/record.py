"""The base of the objects that there are millions of. They are made in C, and in a fifth of a dataclass's time."""

from msgspec import Struct


class Record(Struct, eq=False):
    """Equal only to itself. A subclass that is in no cycle of references says `gc=False`, which saves memory."""

    __hash__ = object.__hash__
