"""HTCondor reports a failed connection as a stack of errors: `SUBSYSTEM:CODE:text`, with `|` or a line break between."""

import re
from functools import lru_cache
from typing import NamedTuple

_START = re.compile(r"(?<![^\s|(\"'])([A-Z][A-Z_]+|CCBClient):(-?\d{1,9}):")
_LONGEST = 4000
# Every failed authentication between two hosts has these entries, whatever went wrong.
_NOISE = re.compile(
    r"AUTHENTICATE:1003:Failed to authenticate with any method(?=\|)|(?<=\|)FS:1004:Unable to lstat[^|]*"
)

# Some codes stand for several errors, or name a value that the advice needs.
_DETAILS = {
    ("AUTHENTICATE", 1004): r"using (?P<method>\w+)|does not match connection (?P<about>address)",
    ("SECMAN", 2002): r"(?P<about>crypto|policy)",
    ("SECMAN", 2003): r"^(?P<about>deadline)",
    ("SECMAN", 2004): r"(?P<about>rejected)",
    ("SECMAN", 2005): r"No auth (?P<about>methods)",
    ("SECMAN", 2007): r"^Read failure during security (?P<about>negotiation)",
    ("SECMAN", 2009): r"server '(?P<identity>[^']*)/",
    ("SECMAN", 2010): r"for user (?P<identity>\S+) using method (?P<method>\w+)",
    ("SECMAN", 79): r"The (?P<level>\w+) permission",
    ("SECMAN", 80): r"method (?P<method>\w+) is not valid for permission level (?P<level>\w+)",
}


class Entry(NamedTuple):
    subsystem: str
    code: int
    text: str

    @property
    def details(self) -> dict[str, str]:
        pattern = _DETAILS.get((self.subsystem, self.code))
        found = re.search(pattern, self.text) if pattern else None
        return {name: value for name, value in found.groupdict().items() if value} if found else {}


def without_noise(message: str) -> str:
    return _NOISE.sub("...", message)


@lru_cache(maxsize=10_000)
def entries_in(message: str) -> tuple[Entry, ...]:
    """In the order of the message, which has the last error first."""
    _, *pieces = _START.split(message[:_LONGEST])
    return tuple(
        Entry(subsystem, int(code), text.strip("| \n"))
        for subsystem, code, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    )
