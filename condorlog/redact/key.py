"""Chooses the new names: from the ranges kept for documentation, in the order of the old ones, and none twice."""

import ipaddress
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice, product
from string import ascii_lowercase
from urllib.parse import unquote

from condorlog.redact.marks import Role

REMOVED = "REDACTED"

Name = tuple[Role, str]

# The ranges for documentation hold 762 addresses. Those for benchmarks and for future use take the rest.
_IPV4_RANGES = ("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "198.18.0.0/15", "240.0.0.0/4")
_IPV6_RANGES = ("2001:db8::/64",)
_STEMS = {Role.GLIDEIN: "glidein_", Role.DOMAIN: "site", Role.SLOT: "named_slot", Role.DAEMON: "name", Role.FOLDER: "dir"}
_NO_DIGITS = str.maketrans("", "", "0123456789")
_PIECE = re.compile(r"[^\W_]+")


class Key:
    def __init__(self, found: Iterable[Name]) -> None:
        self._roles: dict[str, Role] = {}
        for role, text in found:
            if role < Role.PRIVATE and (old := _identity(role, text)) and role < self._roles.get(old, Role.DOUBT):
                self._roles[old] = role
        groups: defaultdict[tuple[Role, bool], list[str]] = defaultdict(list)
        for old, role in self._roles.items():
            groups[role, role is Role.ADDRESS and ":" in old].append(old)
        self._new: dict[str, str] = {}
        for (role, _), olds in groups.items():
            olds.sort(key=(lambda old: f"{old}.") if role is Role.HOST else None)  # as with a domain behind them
            self._new.update(zip(olds, _new_names(role, olds), strict=False))

    def spelled(self, role: Role, text: str) -> str:
        """The new name, written the way the old one is."""
        if role is Role.DOUBT:
            return self._if_named(text) or _PIECE.sub(lambda piece: self._if_named(piece[0]) or piece[0], text)
        old = _identity(role, text)
        if not old:
            return text
        new = self._new.get(old) if role is not Role.PRIVATE else None
        if new is None:
            return REMOVED
        if role is Role.ADDRESS:
            return new.replace(":", "-" if "-" in text else "%3a" if "%" in text else ":")
        if role > Role.WORD:
            return f"/CN={new}" if role is Role.SUBJECT and "=" in text else new
        # HTCondor tells Alice from alice, and a mismatch of case may be the very fault.
        return new if text == old else new.upper() if text.isupper() else new.capitalize()

    def entries(self, names: Iterable[Name]) -> Iterator[tuple[Role, str, str]]:
        """The role, the old name and the new one, for each that these names hold."""
        olds = (
            (text.lower(), *_PIECE.findall(text.lower())) if role is Role.DOUBT else (_identity(role, text),)
            for role, text in names
            if role is not Role.PRIVATE and (role is not Role.DOUBT or self.spelled(role, text) != text)
        )
        for old in self._new.keys() & chain.from_iterable(olds):
            yield self._roles[old], old.removeprefix(" "), self._new[old]

    def _if_named(self, word: str) -> str | None:
        is_named = self._roles.get(word.lower(), Role.WORD) <= Role.NODE and len(word) > 1 and not word.isdigit()
        return self.spelled(Role.WORD, word) if is_named else None


def _identity(role: Role, text: str) -> str:
    """Equal for all spellings of a name, and empty for what means the same everywhere."""
    if role <= Role.WORD:
        return text.lower()
    if role is not Role.ADDRESS:
        return f" {text.lower() if role is Role.HARDWARE else text}"  # no word begins with a space
    address = unquote(text).replace("-", ":").lower()
    try:
        address = str(ipaddress.IPv6Address(address)) if ":" in address else address
    except ValueError:
        return address
    is_version = ":" not in address and any(part.isdigit() and int(part) > 255 for part in address.split("."))
    return "" if is_version or address in ("::", "::1", "0.0.0.0") or address.startswith(("127.", "255.")) else address


def _new_names(role: Role, olds: list[str]) -> Iterable[str]:
    if role is Role.ADDRESS:
        taken = set(olds)
        free = (one for one in _addresses(_IPV6_RANGES if ":" in olds[0] else _IPV4_RANGES) if one not in taken)
        return sorted(islice(free, len(olds)))
    if role is Role.HARDWARE:
        return ((0x00005E005301 + number).to_bytes(6).hex(":") for number in count())
    if role is Role.COUNTRY:  # ISO 3166 gives no country a code that begins with x
        return map("".join, product("x" + ascii_lowercase.replace("x", ""), ascii_lowercase))
    if role is Role.TOP:
        return chain(["example"], (f"example{number}" for number in count(2)))
    stem = _STEMS.get(role, role.name.lower())
    if role in (Role.WORD, Role.REMARK):
        return _lettered(stem, olds)
    return map(f"{stem}{{:0{len(str(len(olds)))}}}".format, count(1))


def _lettered(stem: str, olds: list[str]) -> Iterator[str]:
    """Findings group lines that differ only in digits. So new names differ in more only if the old ones do."""
    shapes = [old.translate(_NO_DIGITS) for old in olds]
    distinct = dict.fromkeys(shapes)
    width = next(width for width in count(1) if 26**width >= len(distinct))
    letters = dict(zip(distinct, map("".join, product(ascii_lowercase, repeat=width)), strict=False))
    n_seen: dict[str, int] = {}
    for old, shape in zip(olds, shapes, strict=True):
        if old == shape:
            yield f"{stem}_{letters[shape]}"
        else:
            n_seen[shape] = number = n_seen.get(shape, 0) + 1
            yield f"{stem}_{letters[shape]}{number}"


def _addresses(ranges: Iterable[str]) -> Iterator[str]:
    return (str(address) for network in ranges for address in ipaddress.ip_network(network).hosts())
