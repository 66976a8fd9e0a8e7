"""A base class for objects that exist in millions. Unlike dataclasses, msgspec builds them in C."""

from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import astuple


class Record(Struct, eq=False):
    """Equal only to itself. A subclass that is in no cycle of references says `gc=False`, which saves memory."""

    __hash__ = object.__hash__


R = TypeVar("R", bound=Record)


class Records(list[R]):
    """A list that is pickled column by column, which is faster. Nothing else may refer to its records."""

    def __reduce__(self) -> tuple[Any, ...]:
        return (_from_columns, (type(self[0]), *zip(*map(astuple, self), strict=True))) if self else (Records, ())


def _from_columns(kind: type[R], *columns: tuple[object, ...]) -> Records[R]:
    return Records(map(kind, *columns))
