"""Maps values to small integers, for use in arrays."""

from collections.abc import Hashable
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


class Numbering(dict[Key, int]):
    """Gives each key that is new the next number."""

    def __missing__(self, key: Key) -> int:
        return self.setdefault(key, len(self))
