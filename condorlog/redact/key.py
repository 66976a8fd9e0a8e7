"""Chooses the new names: from the ranges kept for documentation, in the order of the old ones, and none twice."""

import ipaddress
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from condorlog.redact.marks import Role

# The ranges for documentation hold 762 addresses. Those for benchmarks and for future use take the rest.
_IPV4_RANGES = ("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "198.18.0.0/15", "240.0.0.0/4")
_IPV6_RANGES = ("2001:db8::/64",)
_LIKE_A_NEW_NAME = re.compile(rf"({'|'.join(role.value for role in Role)})(0+)")
_ROLES = list(Role)


class Replacement(NamedTuple):
    role: Role
    old: str
    new: str


class Key:
    def __init__(self, found: Iterable[tuple[Role, str]], shapes: Iterable[str]) -> None:
        """New names are chosen so that none already occurs in `shapes`."""
        self._entries: dict[tuple[Role, str], Replacement] = {}
        self._widths_in_use = {
            (stem, len(zeros)) for shape in shapes for stem, zeros in _LIKE_A_NEW_NAME.findall(shape.lower())
        }
        roles: dict[tuple[Role, str], Role] = {}
        for role, text in sorted(found, key=lambda one: _ROLES.index(one[0])):
            if not _says_nothing(role, text):
                roles.setdefault(_identity(role, text), role)
        groups: defaultdict[tuple[Role, bool], list[str]] = defaultdict(list)
        for (_, old), role in roles.items():
            groups[role, role is Role.ADDRESS and ":" in old].append(old)
        for (role, _), olds in groups.items():
            olds.sort(key=lambda old: f"{old}.")  # as they sort with a domain behind them
            for old, new in zip(olds, self._new_names(role, olds), strict=True):
                self._entries[_identity(role, old)] = Replacement(role, old, new)

    def _new_names(self, role: Role, olds: list[str]) -> list[str]:
        if role is Role.ADDRESS:
            taken = set(olds)
            free = (one for one in _addresses(_IPV6_RANGES if ":" in olds[0] else _IPV4_RANGES) if one not in taken)
            return sorted(islice(free, len(olds)))
        if role is Role.HARDWARE:
            return [(0x00005E005301 + number).to_bytes(6).hex(":") for number in range(len(olds))]
        if role is Role.SECRET:
            return ["..."] * len(olds)
        width = len(str(len(olds)))
        while (role.value, width) in self._widths_in_use:
            width += 1
        names = [f"{role.value}{number:0{width}}" for number in range(1, len(olds) + 1)]
        return ["example", *(f"{name}.example" for name in names[1:])] if role is Role.TOP else names

    def entry(self, role: Role, text: str) -> Replacement | None:
        return self._entries.get(_identity(role, text))

    def spelled(self, role: Role, text: str) -> str:
        """The new name, written the way the old one is. Text that is no known name stays."""
        entry = self.entry(role, text)
        if entry is None:
            return text
        if role is Role.ADDRESS:
            return entry.new.replace(":", "-" if "-" in text else "%3a" if "%" in text else ":")
        if role is Role.SUBJECT:
            return f"/CN={entry.new}" if "=" in text else entry.new
        # HTCondor tells Alice from alice, and a mismatch of case may be the very fault.
        return entry.new if text == text.lower() else entry.new.upper() if text.isupper() else entry.new.capitalize()


def _identity(role: Role, text: str) -> tuple[Role, str]:
    """A key that is equal for all spellings of a name. A word gets one new name, whatever its roles."""
    if role is Role.ADDRESS:
        written = unquote(text).replace("-", ":").lower()
        try:
            return role, str(ipaddress.ip_address(written))
        except ValueError:
            return role, written
    return Role.HOST if role.is_word else role, text.lower()


def _says_nothing(role: Role, text: str) -> bool:
    """Addresses that mean the same everywhere, and numbers that only look like one."""
    if role is Role.SECRET:
        return text in ("...", "eyJ...")
    if role is not Role.ADDRESS:
        return False
    address = _identity(role, text)[1]
    is_version = any(part.isdigit() and int(part) > 255 for part in address.split(".")) and ":" not in address
    return is_version or address in ("::", "::1", "0.0.0.0") or address.startswith(("127.", "255."))


def _addresses(ranges: Iterable[str]) -> Iterator[str]:
    return (str(address) for network in ranges for address in ipaddress.ip_network(network).hosts())
