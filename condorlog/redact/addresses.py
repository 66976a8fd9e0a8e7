"""The forms that are replaced whole: network addresses and the subjects of certificates."""

import ipaddress
import re
from collections.abc import Callable

from condorlog.redact.marks import Form, Mark, Role
from condorlog_parsers.vocabulary import is_own

_DN_KEY = r"(?:DC|CN|OU|O|C|L|ST|UID|[Ee]mail(?:Address)?|serialNumber)\\?="
_DN = re.compile(
    rf"""(?:\\?/{_DN_KEY}[^="]{{1,200}}?(?=\\?/{_DN_KEY}))++\\?/{_DN_KEY}
       | \b(?:{_DN_KEY}[^="]{{1,200}}?,[ ]?(?={_DN_KEY}))++{_DN_KEY}
       | /CN=""",
    re.VERBOSE,
)
_DN_WORD = re.compile(r""" ?((?:[^\s"',;<>()]|(?<=\w)'(?=\w)){1,200}+)""")


def subjects_in(line: str, start: int, end: int) -> list[Mark]:
    """A subject has no closing mark, so it ends at the next word that HTCondor uses."""
    marks = []
    while found := _DN.search(line, start, end):
        start = found.end()
        while (word := _DN_WORD.match(line, start, end)) and start < found.end() + 200:
            if start > found.end() and word[1].islower() and is_own(word[1].rstrip(".:")):
                break
            start = word.end()
        marks.append((found.start(), start, Role.SUBJECT))
    return marks


def _whole(role: Role) -> Callable[[re.Match[str]], list[Mark]]:
    return lambda found: [(*found.span(), role)]


def _if_ipv6(found: re.Match[str]) -> list[Mark] | None:
    text = re.sub(r"(?<!:):$", "", found[0])
    try:
        ipaddress.IPv6Address(text.replace("~~~", ":"))
    except ValueError:
        return None
    return [(found.start(), found.start() + len(text), Role.ADDRESS)] if "0" in text else None


_IPV6 = r"(?<![\w.])[\da-fA-F]{0,4}+(?:(?::|~~~)[\da-fA-F]{0,4}){2,7}(?!\w|\.\d)"
_HARDWARE = r"(?<![\w:-])[\da-fA-F]{2}([:-])[\da-fA-F]{2}(?:\1[\da-fA-F]{2}){4}(?![\w:-])"
_IPV4 = r"(?<!\d)(?<!\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\d)"
# Masked, given as a network, or cut short:
_PART_OF_IPV4 = (
    r"(?<![\w.])(?:(?=[xX*.]{0,12}\d)[\dxX*]{1,3}(?:\.[\dxX*]{1,3}){3}(?![\w*])|\d{1,3}(?:\.\d{1,3}){1,2}\.\*"
    r"|(?:(?<=<)|(?<=addrs=)|(?<====))\d{1,3}(?:\.\d{1,3}){1,2}(?=\.?$))"
)
_IPV6_IN_ADDRS = r"(?<=\[)(?:(?<=[+=]\[)|(?=[\da-fA-F-]{0,39}--)|(?=(?:\w{1,4}-){7}))[\da-fA-F]{0,4}-[\da-fA-F-]++"

ADDRESS_FORMS = [
    Form(".0", re.compile(_IPV4), _whole(Role.ADDRESS)),
    Form("S-0-0-", re.compile(r"\bS-\d-\d-\d\d(?:-\d++){3,4}"), _whole(Role.SUBJECT)),
    Form("", re.compile(_HARDWARE), _whole(Role.HARDWARE)),
    Form(":", re.compile(_IPV6), _if_ipv6),
    Form("~~~", re.compile(_IPV6), _if_ipv6),
    Form(".", re.compile(_PART_OF_IPV4), _whole(Role.ADDRESS)),
    Form("[", re.compile(_IPV6_IN_ADDRS), _whole(Role.ADDRESS)),
]
