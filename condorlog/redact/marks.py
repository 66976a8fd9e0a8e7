"""A mark is a name's position in a line. `slot@host.domain` is marked part by part, so shared parts stay shared."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from condorlog.model.identifiers import is_ip
from condorlog.redact.wording import PSEUDO_DOMAIN, is_slot, is_wording, names_nobody


class Role(Enum):
    """What a name stands for. The value begins its new name; of several roles, the first listed wins."""

    HOST = "host"
    USER = "user"
    GROUP = "group"
    DOMAIN = "site"
    DAEMON = "name"
    """A startd's own name, or a slot's if it is not the usual one."""
    FOLDER = "dir"
    TOP = "top"
    """The last label of a dotted name."""
    SUBJECT = "subject"
    ADDRESS = "address"
    HARDWARE = "hardware"
    SECRET = "secret"

    @property
    def is_word(self) -> bool:
        return self.name in ("HOST", "USER", "GROUP", "DOMAIN", "DAEMON", "FOLDER")


class NameMark(NamedTuple):
    start: int
    end: int
    role: Role
    is_sure: bool = True
    """If not, the text is renamed only if it is known as a name from elsewhere."""


HOST_NAME = r"\w[\w-]*+(?:\.\w[\w-]*+)*+"
GENERIC_TOPS = {"com", "org", "net", "edu", "gov", "mil", "localdomain", "example"}
_PART = re.compile(r"\w(?:[\w-]*\w)?")
_AT = re.compile(r"@++| at ")
_DYNAMIC = re.compile(r"([A-Za-z][A-Za-z_-]*\d+)[_.]\d{1,4}")
_HOST_NAME = re.compile(rf"(?:\*?\.)?({HOST_NAME})")


def name_marks(line: str, start: int, end: int, role: Role, is_sure: bool = True) -> Iterator[NameMark]:
    """Marks `host.domain`, `group.user@domain` or `slot1@name@host`. The role is that of a name without an @."""
    ats = list(_AT.finditer(line, start, end))
    if not ats:
        marks = _host_marks if role in (Role.HOST, Role.DOMAIN) else _account_marks
        yield from marks(line, start, end, role, is_sure)
        return
    first = line[start : ats[0].start()]
    is_daemon_name = is_slot(first) or first.startswith(("DedicatedScheduler", "glidein_"))
    of_daemon = role is Role.HOST or len(ats) > 1 or is_daemon_name
    yield from _account_marks(line, start, ats[-1].start(), Role.DAEMON if of_daemon else Role.USER, is_sure)
    if not PSEUDO_DOMAIN.fullmatch(line, ats[-1].end(), end):
        yield from _host_marks(line, ats[-1].end(), end, Role.HOST if of_daemon else Role.DOMAIN, is_sure)


def _host_marks(line: str, start: int, end: int, role: Role, is_sure: bool) -> Iterator[NameMark]:
    found = _HOST_NAME.match(line, start, end)
    if not found or is_ip(found[1]) or not found[1].strip("0123456789."):
        return
    labels = found[1].split(".")
    at = found.start(1)
    for number, label in enumerate(labels):
        own = role if number == 0 else Role.TOP if number == len(labels) - 1 else Role.DOMAIN
        if not names_nobody(label):
            yield NameMark(at, at + len(label), own, is_sure or len(labels) > 1 or not is_wording(label))
        at += len(label) + 1


def _account_marks(line: str, start: int, end: int, role: Role, is_sure: bool) -> Iterator[NameMark]:
    _, dot, top = line[start:end].rpartition(".")
    if dot and top in GENERIC_TOPS and _HOST_NAME.fullmatch(line, start, end):
        yield from _host_marks(line, start, end, Role.HOST, is_sure)  # a host's identity, or a startd named after one
        return
    if dynamic := _DYNAMIC.fullmatch(line, start, end):  # the number after it ties a slot to its parent
        end = dynamic.end(1)
    is_one_name = " " not in line[start:end]
    for part in _PART.finditer(line, start, end):
        if not (names_nobody(part[0]) or is_slot(part[0]) or (part[0].isdigit() and len(part[0]) < 4)):
            own = Role.GROUP if part[0].lower().startswith("group_") else role
            own = Role.DOMAIN if line.startswith("\\", part.end(), end) else own
            yield NameMark(*part.span(), own, (is_sure and is_one_name) or not is_wording(part[0]))
