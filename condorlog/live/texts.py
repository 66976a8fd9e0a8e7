"""Takes text in: no more than a limit, and without its secrets."""

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from condorlog.live.tools import NOT_READABLE, Gap
from condorlog.model.manifest import Outcome
from condorlog.read.secrets import remove_secrets

# A job's environment stands in its ad, in a StartLog that prints the ad, and in a StarterLog at D_FULLDEBUG.
# The pattern opens with a literal, for speed.
_ENVIRONMENT = re.compile(
    rb"""(nv(?:(?<=\bEnv)|(?<=\bOrigEnv)|(?<=_[Ee]nv)(?=ironment))(?:
        (?:ironment)?(?: [ ]?=[ ]?(?=") | ":[ ]? | "><s> )   # an attribute, also in JSON and XML
      | [ ]=[ ]
    )).*""",
    re.VERBOSE,
)


class Tail(NamedTuple):
    """The newest lines of a text."""

    text: bytes
    is_cut: bool = False
    modified: float | None = None
    """Known only for a file of this host."""
    gap: Gap | None = None
    """Why it broke off before its end."""


def tail_of(chunks: Iterable[bytes], limit: int, of_slots: bool = False) -> Tail:
    """Raises `Gap` only if nothing came. A slot's `Environment` is a site's own attribute, which jobs may ask for."""
    kept, gap = bytearray(), None
    try:
        for chunk in chunks:
            kept += chunk
            del kept[: -limit - 1]
    except Gap as error:
        if not kept:
            raise
        gap = error
    if is_cut := len(kept) > limit:
        del kept[: kept.find(b"\n") + 1 or None]  # the end of a line could be a secret that no longer looks like one
    if gap:
        del kept[kept.rfind(b"\n") + 1 :]
    text = remove_secrets(bytes(kept))[0]
    return Tail(text if of_slots else _ENVIRONMENT.sub(rb'\1"..."', text), is_cut, gap=gap)


def tail_of_file(path: str, limit: int, owner: str | None = None) -> Tail:
    """If a job's ad gave the path, name the job's `owner`: root must not be led to read another's file."""
    try:
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK | os.O_NOCTTY)) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise Gap(Outcome.LEFT_OUT, "it is not a plain file")
            if owner is not None and status.st_uid != _user_id(owner):
                raise Gap(Outcome.LEFT_OUT, "the file does not belong to the job's owner")
            file.seek(max(0, status.st_size - limit - 1))
            return tail_of([file.read(min(limit + 1, status.st_size))], limit)._replace(modified=status.st_mtime)
    except PermissionError:
        raise Gap(Outcome.DENIED, NOT_READABLE) from None
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise Gap(Outcome.NOT_FOUND, "there is no such file") from None
    except OSError as error:
        raise Gap(Outcome.FAILED, error.strerror or "it cannot be read") from None


def _user_id(name: str) -> int | None:
    import pwd  # not on Windows

    with suppress(KeyError):
        return pwd.getpwnam(name).pw_uid
    return None
