"""The base of the classes that walk one daemon's log and keep its state."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, ClassVar, TypeVar

import numpy as np

from condorlog.align import Names, Stream
from condorlog.basics.columns import Integers
from condorlog.basics.times import SECOND
from condorlog.correlate.accounts import Claim, Draft
from condorlog.correlate.cycles import Cycle
from condorlog.events import Event, KeyedEvent, Log

Handler = TypeVar("Handler", bound=Callable[[Any, KeyedEvent], None])

SAME_MOMENT = 2 * SECOND
"""Lines that a daemon writes about one thing are at most this far apart."""

NETWORK_DETAIL = (
    "authentication_failed",
    "ccb_failed",
    "connect_failed",
    "denied_by_peer",
    "error_stack",
    "handshake_failed",
    "read_timed_out",
    "session_rejected",
    "socket_closed",
)
"""Lines that give the reason for the failure line that follows them."""

NOT_AGREED = ("security_clash", "own_security_invalid", "no_common_cipher")
"""A daemon hangs up on a caller because of its security settings, before it knows the command."""


def on(*kinds: str, unless: tuple[str, ...] = ()) -> Callable[[Handler], Handler]:
    """Marks the method that handles these kinds of event, except lines whose `Shape.word` is in `unless`."""

    def mark(handler: Handler) -> Handler:
        handler.kinds, handler.unless = kinds, unless  # type: ignore[attr-defined]
        return handler

    return mark


@dataclass
class Notes:
    """What followers note down beside their accounts."""

    cycles: list[Cycle] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    slots_seen: dict[tuple[str, str | None], int] = field(default_factory=dict)
    queue_changes: list[tuple[str | None, Event]] = field(default_factory=list)


class Follower:
    handlers: ClassVar[dict[str, Callable[[Any, KeyedEvent], None]]] = {}

    def __init_subclass__(cls) -> None:
        own = {kind: method for method in vars(cls).values() for kind in getattr(method, "kinds", ())}
        cls.handlers = cls.handlers | own

    def __init__(self, stream: Stream, names: Names, notes: Notes) -> None:
        self.stream, self.names, self.notes = stream, names, notes
        self.accounts: list[Draft] = []
        self._context: list[KeyedEvent] = []

    def rows(self, log: Log) -> Integers:
        """The rows of the log that some handler wants."""
        handlers: dict[str | None, Any] = dict(self.handlers.items())
        wanted = [shape.kind in handlers and shape.word not in handlers[shape.kind].unless for shape in log.shapes]
        return np.flatnonzero(log.by_shape(wanted))

    def run(self, rows: list[Integers]) -> None:
        """Walks these rows of each of the stream's logs."""
        handlers = self.handlers
        for event in self.stream.keyed_events(rows):
            handlers[event.kind or ""](self, event)
        self.finish()

    def finish(self) -> None:
        """Called when the log ends."""

    def keep(self, account: Draft) -> Draft:
        self.accounts.append(account)
        return account

    def remember(self, event: KeyedEvent) -> None:
        """Keeps a line that names no job or slot, until a following line does."""
        self._context = [*self._context[-7:], event]

    def recall(self, now: KeyedEvent, about: Callable[[KeyedEvent], object] = bool) -> list[KeyedEvent]:
        """Removes and returns the remembered lines that were written just before this one."""
        if not self._context:
            return []
        recent = [event for event in self._context if now.time - event.time <= SAME_MOMENT]
        taken = list(filter(about, recent))
        self._context = [event for event in recent if event not in taken]
        return taken


@cache
def follower_of(daemon: str) -> type[Follower]:
    module = import_module(f"condorlog.correlate.followers.{daemon}")
    return next(follower for follower in Follower.__subclasses__() if follower.__module__ == module.__name__)
