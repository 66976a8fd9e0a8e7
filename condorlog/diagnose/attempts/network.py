"""Tells the ways in which one daemon fails to reach another apart, since each has its own cure."""

import re
from typing import NamedTuple

from condorlog.events import Event


class Trouble(NamedTuple):
    variant: str
    phrase: str
    event: Event


_SIGNS = [
    ("authorization", "was not authorized", r'PERMISSION DENIED|Received "DENIED"'),
    (
        "authentication",
        "could not authenticate",
        r"AUTHENTICATE:\d|required authentication|authenticate failed|valid mapped user",
    ),
    ("stale", "offered a session that the other side does not know", r"rejected our session|invalid session"),
    ("ccb", "could not be connected through CCB", r"CCBClient|reversed? connection"),
    ("refused", "had its connection refused", r"(?i)connection refused|connect errno = (?:111|10061|61)\b"),
    ("no_route", "found no route to the host", r"(?i)no route to host|network is unreachable"),
    ("name", "could not resolve the host's name", r"Can't resolve|unknown host"),
    ("timeout", "timed out while connecting", r"attempt to connect.*(?i:timed out)"),
    ("silent", "got no answer in time", r"timeout reading|Timeout when|still waiting on response|deadline|timed out"),
    ("closed", "was hung up on", r"Socket closed|reset by peer|SECMAN:2007|Failed to read resume"),
    ("connect", "could not connect", r"TCP connection to|Failed to connect|attempt to connect"),
]
_PATTERNS = [(variant, phrase, re.compile(pattern)) for variant, phrase, pattern in _SIGNS]

SECURITY = ("authorization", "authentication")


def trouble_in(events: list[Event]) -> Trouble | None:
    """The most specific sign in these lines, all of which are about one failed exchange."""
    messages = [(event.message[:2000], event) for event in events]
    for variant, phrase, pattern in _PATTERNS:
        for message, event in messages:
            if pattern.search(message):
                return Trouble(variant, phrase, event)
    return None


def denial(event: Event) -> str:
    """Who was denied what, from a PERMISSION DENIED line."""
    who = event.get("identity") or "the peer"
    level = f"{event.get('level')} access" if event.get("level") else event.get("command")
    reason = event.get("reason") or ""
    because = "" if not reason or reason.startswith("cached result") else f": {reason}"
    return f"{who} from {event.get('peer')} was denied {level}{because}"


def kind_of_denial(event: Event) -> str:
    """A peer that arrives with no name of its own needs a credential, not a wider ALLOW."""
    nameless = (event.get("identity") or "").lower().startswith(
        ("anonymous", "unauthenticated", "condor_anonymous")
    ) or (event.get("identity") or "").endswith("@unmapped")
    return "anonymous" if nameless and event.get("level") else "authorization"
