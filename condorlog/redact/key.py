"""Chooses the new names: from the ranges kept for documentation, in the order of the old ones, and none twice."""

import ipaddress
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice, product
from string import ascii_lowercase
from urllib.parse import unquote

import numpy as np

from condorlog.redact.marks import Role
from condorlog_parsers.vocabulary import is_own

REMOVED = "REDACTED"

Name = tuple[Role, str]

# The ranges for documentation hold 762 addresses. Those for benchmarks and for future use take the rest.
_IPV4_RANGES = ("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "198.18.0.0/15", "240.0.0.0/4")
_IPV6_RANGES = ("2001:db8::/64",)
_STEMS = {
    Role.GLIDEIN: "glidein_",
    Role.DOMAIN: "site",
    Role.SLOT: "named_slot",
    Role.DAEMON: "name",
    Role.FOLDER: "dir",
}
_CONSONANTS, _N_LETTERS = b"bcdfghjklmnpqrstvwz", 6  # with no vowel, they spell nothing
_STRIDE = 29_075_953  # no multiple of 19, so each name comes once in 47 million
_WORD, _PRIVATE = Role.WORD, Role.PRIVATE  # looked up once, for millions of names
_PIECE = re.compile(r"[^\W_]+")


class Key:
    def __init__(self, found: Iterable[Name], misspelt: Iterable[tuple[str, str]] = ()) -> None:
        """`misspelt` are words with what was meant by each. Their new names are nearly alike too."""
        by_role: defaultdict[Role, list[str]] = defaultdict(list)
        for role, text in found:
            by_role[role].append(text)
        self._roles: dict[str, Role] = {}
        self._new: dict[str, str] = {}
        for role in sorted(role for role in by_role if role < _PRIVATE):
            texts = by_role[role]
            identities = map(str.lower, texts) if role <= _WORD else (_identity(role, text) for text in texts)
            olds = [old for old in dict.fromkeys(identities) if old and old not in self._roles]
            if not Role.FILE <= role <= Role.REMARK:  # no output is sorted by those
                olds.sort(key=lambda old: f"{old}.")  # as they sort with a domain behind them
            self._roles.update(dict.fromkeys(olds, role))
            self._new.update(zip(olds, _new_names(role, olds), strict=False))
        n_slips: Counter[str] = Counter()
        for written, meant in sorted({(_first_label(written), _first_label(meant)) for written, meant in misspelt}):
            if written != meant and written in self._new and (meant in self._new or is_own(meant)):
                n_slips[meant] += 1
                self._new[written] = self._new.get(meant, meant) + "x" * n_slips[meant]

    def spelled(self, role: Role, text: str) -> str:
        """The new name, written the way the old one is."""
        if role <= _WORD and (new := self._new.get(text)):
            return new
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

    def roles_in(self, names: Sequence[Name]) -> dict[str, Role]:
        """For each old name that these hold, the role that it is renamed as."""
        olds = [text.lower() if role <= _WORD else _identity(role, text) for role, text in names if role < _PRIVATE]
        doubts = [text.lower() for role, text in names if role > _PRIVATE]
        olds += filter(self._if_named, chain(doubts, *map(_PIECE.findall, doubts)))
        roles = self._roles
        return {old: roles[old] for old in olds if old in roles}

    def old_names(self, names: Sequence[Name]) -> dict[str, str]:
        """For each new name that stands for one of these."""
        return dict(sorted((self._new[old], old.removeprefix(" ")) for old in self.roles_in(names)))

    def _if_named(self, word: str) -> str | None:
        is_named = self._roles.get(word.lower(), Role.WORD) <= Role.NODE and len(word) > 1 and not word.isdigit()
        return self.spelled(Role.WORD, word) if is_named else None


def _first_label(name: str) -> str:
    return name.strip('"').lower().partition(".")[0]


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
        taken, n_v6 = set(olds), sum(":" in old for old in olds)
        v4, v6 = (
            iter(sorted(islice((one for one in _addresses(ranges) if one not in taken), n)))
            for ranges, n in ((_IPV4_RANGES, len(olds) - n_v6), (_IPV6_RANGES, n_v6))
        )
        return [next(v6 if ":" in old else v4) for old in olds]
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
    shapes = "\n".join(olds).encode().translate(None, b"0123456789").decode().split("\n") if olds else []
    distinct = dict.fromkeys(shapes)
    letters = dict(zip(distinct, _unlike_letters(len(distinct)), strict=True))
    n_seen: dict[str, int] = {}
    for old, shape in zip(olds, shapes, strict=True):
        if old == shape:
            yield f"{stem}_{letters[shape]}"
        else:
            n_seen[shape] = number = n_seen.get(shape, 0) + 1
            yield f"{stem}_{letters[shape]}{number}"


def _unlike_letters(n: int) -> list[str]:
    """Counted in long strides, so that no name passes for a misspelling of the next."""
    numbers = np.arange(1, n + 1) * _STRIDE % len(_CONSONANTS) ** _N_LETTERS
    places = numbers[:, None] // len(_CONSONANTS) ** np.arange(_N_LETTERS) % len(_CONSONANTS)
    return list(np.frombuffer(_CONSONANTS, np.uint8)[places].view(f"S{_N_LETTERS}").ravel().astype(str).tolist())


def _addresses(ranges: Iterable[str]) -> Iterator[str]:
    return (str(address) for network in ranges for address in ipaddress.ip_network(network).hosts())
