"""Makes log text fit for the page: bounded, printable, and never markup."""

import json
from collections.abc import Hashable
from typing import Generic, TypeVar

from condorlog.present.page import printable
from condorlog.present.report import limits

T = TypeVar("T", bound=Hashable)


def displayable(text: str) -> str:
    cut = text if len(text) <= limits.MOST_CHARACTERS else f"{text[: limits.MOST_CHARACTERS]} ..."
    # A file's name can hold bytes that are not UTF-8.
    return printable(cut).encode(errors="backslashreplace").decode()


def script_json(value: object) -> str:
    """ASCII without `<`, so that nothing in it can end the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def milliseconds(time: int) -> int:
    """The scripts' unit of time."""
    return time // 1000


class Numbering(dict[T, int], Generic[T]):
    """Numbers values as they are first looked up, so that the page holds each one once."""

    def __missing__(self, value: T) -> int:
        self[value] = len(self)
        return self[value]
