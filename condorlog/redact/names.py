"""Marks names. `slot@host.domain` is marked part by part, so that shared parts stay shared."""

import re
from collections.abc import Iterator

from condorlog.model.identifiers import COUNTRY_DOMAIN, is_glidein, is_slot_name, parent_slot_id
from condorlog.redact.marks import Mark, Role
from condorlog_parsers.vocabulary import PSEUDO_DOMAIN, is_own, is_slot, names_nobody

WORD = re.compile(r"\w++(?:-++\w++)*+")
DOTTED = rf"{WORD.pattern}(?:\.{WORD.pattern})*+"
GENERIC_TOPS = {"com", "org", "net", "edu", "gov", "mil", "localdomain", "example"}
_OTHER_TOPS = {"int", "lan", "corp", "internal", "intranet", "cloud", "local", "info", "cluster", "private", "arpa"}
_FILE_ENDINGS = {"py", "sh", "pl", "pm", "so", "cc", "gz", "xz", "md", "in", "ad", "ps", "rb", "db", "js", "ok", "id"}
_AT = re.compile(r"@++")
_SHORT_NUMBER = re.compile(r"\d{1,3}")


def name_marks(line: str, start: int, end: int, role: Role) -> Iterator[Mark]:
    """Marks `host.domain`, `group.user@domain` or `slot1@name@host`. The role is that of a name without an @."""
    ats = list(_AT.finditer(line, start, end))
    if not ats:
        yield from (_host_marks if role in (Role.HOST, Role.DOMAIN) else word_marks)(line, start, end, role)
        return
    first = line[start : ats[0].start()]
    of_daemon = role is Role.HOST or len(ats) > 1 or is_slot_name(first) or is_glidein(line[start:end])
    of_daemon |= first.startswith("DedicatedScheduler")
    yield from word_marks(line, start, ats[-1].start(), Role.DAEMON if of_daemon else Role.USER)
    if not PSEUDO_DOMAIN.fullmatch(line, ats[-1].end(), end):
        yield from _host_marks(line, ats[-1].end(), end, Role.HOST if of_daemon else Role.DOMAIN)


def _host_marks(line: str, start: int, end: int, role: Role) -> Iterator[Mark]:
    labels = list(WORD.finditer(line, start, end))
    if len(labels) == 1 and is_slot_name(labels[0][0]):
        yield from word_marks(line, start, end, Role.DAEMON)
        return
    roles = [role, *[Role.DOMAIN] * (len(labels) - 2), Role.TOP]
    if len(labels) > 2 and COUNTRY_DOMAIN.fullmatch(line[labels[-2].start() : labels[-1].end()].lower()):
        del labels[-2]  # it shows that hosts which share only this are not of one site
        roles[-2] = Role.COUNTRY
    for label, own in zip(labels, roles, strict=False):
        if not (names_nobody(label[0]) or _SHORT_NUMBER.fullmatch(label[0])):
            yield *label.span(), Role.GLIDEIN if is_glidein(label[0]) else own


def word_marks(line: str, start: int, end: int, role: Role) -> Iterator[Mark]:
    """Marks each word, be it HTCondor's too, but for the names that every pool has."""
    if role in (Role.USER, Role.DAEMON) and line[start:end].rpartition(".")[2] in GENERIC_TOPS:
        yield from _host_marks(line, start, end, Role.HOST)  # a host's identity, or a startd named after one
        return
    for found in WORD.finditer(line, start, end):
        word, (begin, stop), own = found[0], found.span(), role
        if names_nobody(word) or is_slot(word) or (role is not Role.NODE and _SHORT_NUMBER.fullmatch(word)):
            continue
        if role is Role.DAEMON and is_glidein(f"{word}@"):
            own = Role.GLIDEIN
        elif role is Role.USER and (word.lower().startswith("group_") or line.startswith("\\", stop, end)):
            own = Role.DOMAIN if line.startswith("\\", stop, end) else Role.GROUP
        elif role in (Role.DAEMON, Role.USER):  # the number after it ties a slot to its parent
            stop = begin + len(parent_slot_id(f"{word}@") or word)
            own = Role.SLOT if is_slot_name(word) else own
        yield begin, stop, own


def labels_in_host_name(labels: list[str]) -> int:
    """How many of a dotted word's labels make a host or domain name, judging by its ending alone."""
    lower, top = [label.lower() for label in labels], labels[-1]
    if len(labels) == 2 and lower[0] in ("my", "target"):
        return 0
    if len(labels) > 2 and COUNTRY_DOMAIN.fullmatch(".".join(lower[-2:])):
        return len(labels)
    if generic := [number for number, label in enumerate(lower) if number and label in GENERIC_TOPS]:
        return generic[-1] + 1
    is_country = len(top) == 2 and top.isalpha() and top.islower() and top not in _FILE_ENDINGS
    is_own_file = "_" in labels[-2] and is_own(labels[-2])
    return len(labels) if (is_country or top in _OTHER_TOPS) and not is_own_file else 0
