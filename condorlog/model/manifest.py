"""The list that `collect` puts into a bundle: what was fetched and when, what was not and why, and the clocks."""

import shlex
from enum import StrEnum
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

FILE_NAME = "manifest.json"
VERSION = 1
_MARK = b'"condorlog_manifest"'
_Seconds = Annotated[int, Meta(ge=-(10**9), le=10**9)]


class Outcome(StrEnum):
    FETCHED = "fetched"
    DENIED = "denied"
    UNREACHABLE = "unreachable"
    TIMED_OUT = "timed out"
    ROTATED_AWAY = "rotated away"
    NOT_FOUND = "not found"
    LEFT_OUT = "left out"
    FAILED = "failed"


class Item(Struct, frozen=True, omit_defaults=True):
    """One thing that was asked for. A log of which only a part came has a second item, for the rest."""

    host: str
    name: str
    """A log's file name, or words such as `job's ad`."""
    outcome: Outcome
    time: str
    """When it came or failed, in UTC."""
    detail: str = ""
    """Why it was not fetched."""
    via: str = ""
    """The command that was run, or the path that was read."""
    file: str | None = None
    """Its path within the bundle."""
    size: int | None = None
    n_ads: int | None = None
    daemon: str | None = None
    """The one whose log it is."""


class HostClock(Struct, frozen=True, omit_defaults=True):
    zone: _Seconds | None = None
    """Seconds east of UTC."""
    skew: _Seconds | None = None
    """Seconds by which it runs ahead of the collector's."""

    @property
    def lead(self) -> int | None:
        """Seconds by which the host's stamps are ahead of UTC, as the collector has it."""
        return None if self.zone is None else self.zone + (self.skew or 0)


class _Versioned(Struct):
    version: int = msgspec.field(name="condorlog_manifest")


class Manifest(_Versioned):
    collected_at: str
    collected_on: str
    job: str | None = None
    schedd: str | None = None
    pool: str | None = None
    clocks: dict[str, HostClock] = {}
    items: list[Item] = []

    @property
    def fetched(self) -> list[Item]:
        return [item for item in self.items if item.outcome is Outcome.FETCHED]

    @property
    def gaps(self) -> list[Item]:
        return [item for item in self.items if item.outcome is not Outcome.FETCHED]

    @property
    def hosts(self) -> set[str]:
        """Those that logs came from, each of which names a folder."""
        return {item.host for item in self.fetched if item.daemon and "@" not in item.host}

    def command(self, *words: str) -> str:
        """A command of condorlog's that asks the same schedd, from any host of its pool."""
        pool = ["--pool", self.pool] if self.pool else []
        return shlex.join(["condorlog", *words, "--name", self.schedd or self.collected_on, *pool])

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=2) + b"\n"


def is_manifest(start: bytes) -> bool:
    """Its mark is its first key, unless someone has sorted them."""
    opening = start[:100].lstrip()
    return opening[:1] == b"{" and (opening[1:].lstrip().startswith(_MARK) or b"\n  " + _MARK in start)


def read_manifest(text: bytes) -> Manifest:
    """Raises ValueError, with a phrase that says what is wrong."""
    try:
        if (version := msgspec.json.decode(text, type=_Versioned).version) == VERSION:
            return msgspec.json.decode(text, type=Manifest)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(f"the bundle's manifest is damaged ({error})") from None
    raise ValueError(f"the bundle's manifest has format {version}, and this condorlog reads format {VERSION}")
