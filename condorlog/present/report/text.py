"""Makes log text fit for the page: bounded, printable, and never markup."""

import json

from condorlog.present.page import printable
from condorlog.present.report import limits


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
