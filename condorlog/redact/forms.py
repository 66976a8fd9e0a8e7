"""Finds addresses, subjects and names by their form or by the words before them, in any line.

Lines come as shapes, so no pattern may tell one digit from another. Each is anchored or bounded, to take linear time.
"""

import ipaddress
import re
from collections.abc import Iterator

from condorlog.redact.marks import GENERIC_TOPS, HOST_NAME, NameMark, Role, name_marks
from condorlog.redact.wording import is_phrase, is_wording

_CREDENTIAL = r"(?i:pass(?:word|wd|phrase)|secret|token|(?:api|access|private)[_-]?key|signature|credential|authz)"
_VALUE = r"""[^\s"'&;,<>)\\]++"""
_DN_KEY = r"(?:DC|CN|OU|O|C|L|ST|UID|[Ee]mail(?:Address)?|serialNumber)\\?="
_OPAQUE = [
    (Role.SECRET, r"://(?P<it>[^\s/@:]{0,200}+:[^\s/@]{1,200}+)@"),
    (Role.SECRET, rf"""{_CREDENTIAL}[\w-]{{0,40}}+=(?P<quote>\\?["'])(?P<it>[^"'\\]{{1,2000}}+)"""),
    (Role.SECRET, rf"{_CREDENTIAL}[\w-]{{0,40}}+=(?![=?!])(?P<it>{_VALUE})"),
    (Role.SECRET, rf'{_CREDENTIAL} = "(?P<it>[^"]++)'),
    (Role.SECRET, rf"(?:--[\w-]{{0,20}}{_CREDENTIAL}|: Bearer) (?P<it>(?!-){_VALUE})"),
    (Role.SUBJECT, r'\b(?:AuthToken(?:Subject|Id|Groups)|ProjectName|CollectorName) = "(?P<it>[^"]++)'),
    (Role.SUBJECT, r"\b(?P<it>S-\d-\d-\d\d(?:-\d++){3,4})"),
    (Role.HARDWARE, r"(?<![\w:-])(?P<it>[\da-fA-F]{2}([:-])[\da-fA-F]{2}(?:\2[\da-fA-F]{2}){4})(?![\w:-])"),
    (Role.ADDRESS, r"(?<!\d)(?<!\d\.)(?P<it>\d{1,3}(?:\.\d{1,3}){3})(?!\d)"),
    # Masked, given as a network, or cut short:
    (Role.ADDRESS, r"(?<![\w.])(?=[xX*.]{0,12}\d)(?P<it>[\dxX*]{1,3}(?:\.[\dxX*]{1,3}){3})(?![\w*])"),
    (Role.ADDRESS, r"(?<![\w.])(?P<it>\d{1,3}(?:\.\d{1,3}){1,2}\.\*)"),
    (Role.ADDRESS, r"(?:<|addrs=++)(?P<it>\d{1,3}(?:\.\d{1,3}){1,2})\.?$"),
    (
        Role.ADDRESS,
        r"(?:(?<=[+=])|(?=\[[\da-fA-F-]{0,39}--)|(?=\[(?:\w{1,4}-){7}))\[(?P<it>[\da-fA-F]{0,4}-[\da-fA-F-]++)",
    ),
]
_OPAQUE_FORMS = [(role, re.compile(pattern)) for role, pattern in _OPAQUE]
_IPV6 = re.compile(r"(?<![\w.])[\da-fA-F]{0,4}+(?:(?::|~~~)[\da-fA-F]{0,4}){2,7}(?!\w|\.\d)")
_DN = re.compile(
    rf"""(?:\\?/{_DN_KEY}[^="]{{1,200}}?(?=\\?/{_DN_KEY}))++\\?/{_DN_KEY}
       | \b(?:{_DN_KEY}[^="]{{1,200}}?,[ ]?(?={_DN_KEY}))++{_DN_KEY}
       | /CN=""",
    re.VERBOSE,
)
_DN_WORD = re.compile(r""" ?((?:[^\s"',;<>()]|(?<=\w)'(?=\w)){1,200}+)""")

_ACCOUNT = r"\w[\w.+-]*+"
_ADDRESSED = re.compile(rf"(?<![\w.+-])[.+-]*+({_ACCOUNT}(?:@++{HOST_NAME})++)")
_COMPARED = r"""\w{0,40}+"?[ ]?(?:=[=?!]?=?|!=|is|isnt|,)[ ]?\\?"(?P<it>[^"]{1,2000}+)"""
_DAEMON = "(?:startd|schedd|collector|negotiator|master)"
_CERTAIN = [
    (Role.HOST, rf"(?:alias|CCBID)=++(?P<it>{HOST_NAME})"),
    (Role.DOMAIN, rf"PrivNet=++(?P<it>{HOST_NAME})"),
    (Role.HOST, rf"<(?P<it>{HOST_NAME}):\d++[?>]"),
    (Role.HOST, rf"(?<![\w.@-])(?P<it>{HOST_NAME})(?::\d++:\d{{9,10}}:\d|#\d++\.\d++#\d)"),  # session and job IDs
    (Role.HOST, rf"://(?:[^\s/@]{{1,400}}+@)?(?P<it>{HOST_NAME})"),
    (Role.HOST, rf"(?<![\w:\\.])\\{{2,4}}+(?P<it>{HOST_NAME})\\"),
    (
        Role.HOST,
        rf"(?:-- (?:Schedd|Submitter|Slot): |SlotName: |\b(?:HOST|COMPUTER)NAME=)(?P<it>{HOST_NAME})(?!@| at )",
    ),
    (Role.HOST, rf"(?:(?:\*\*|ad:) \"< |hashent for '\w++':')(?P<it>{HOST_NAME})(?= [,>]|')"),  # a collector's keys
    (Role.DOMAIN, rf'\b(?:Uid|Fs)Domain:? [("](?P<it>{HOST_NAME})'),
    (Role.DOMAIN, rf"/afs/(?P<it>{HOST_NAME})/"),
    (Role.USER, r"/(?:oauth_credentials|cred_dir|(?:var|spool)/mail)/(?P<it>\w[\w+-]*+)"),
    (Role.USER, rf"(?<![\w./-])(?P<it>{_ACCOUNT})/{HOST_NAME}@[A-Z]"),  # a Kerberos principal
    (Role.USER, rf"\b(?:USER|USERNAME|LOGNAME|SUDO_USER)=(?P<it>{_ACCOUNT})"),
    (Role.USER, r"\\(?i:Users|Documents and Settings)\\++(?P<it>[\w. -]{1,40}(?=\\)|[\w.-]++)"),
    (Role.USER, rf"/(?:\w{{0,20}}home\w{{0,20}}|[Uu]sers?|u)/(?:\w/)?(?P<it>{_ACCOUNT})"),
    (Role.USER, rf"(?<=\w)/(?P<initial>[a-z])/(?P<it>(?P=initial){_ACCOUNT})"),  # as AFS and EOS sort their users
]
_LIKELY = [
    (
        Role.HOST,
        rf"\b(?i:host|hostname|machine|node|schedd|startd|collector|server|pool)(?:[:=] ?| ?[\"'(])(?P<it>{HOST_NAME})",
    ),
    (
        Role.HOST,
        rf"\b(?:from host|on host|on machine|Error from(?: starter on)?|reconnect(?:ed)? to) (?P<it>{HOST_NAME})",
    ),
    (Role.HOST, rf"(?<![\w.@-])(?![A-Z_]++ )(?P<it>{HOST_NAME})(?::\d{{4,5}}\?|:\d++:\d{{9,10}}\b|#\d++\.\d| <\d)"),
    (Role.HOST, rf"(?:\b(?:unknown host|address (?:for|of) {_DAEMON})|_hostname:) (?P<it>{HOST_NAME})"),
    (Role.HOST, rf"\b(?:from|to) {_DAEMON} (?P<it>{HOST_NAME})(?=, fd | in non-|\.?$)"),
    (Role.HOST, rf"\b(?:access|execution) point (?P<it>{HOST_NAME})"),
    (Role.HOST, rf"(?:TCP connection to|flock level \d++, pool) (?P<it>{HOST_NAME})"),
    (Role.USER, rf"\bHOME=(?:/[\w.-]++){{1,8}}/(?P<it>{_ACCOUNT})"),
    (Role.GROUP, rf"(?<![\w/])/(?P<it>{_ACCOUNT})(?:/[\w.-]++){{0,4}}/Role="),  # a VOMS attribute
    (Role.HOST, rf"\b(?:to|from|at) (?P<it>{HOST_NAME}):\d{{4,5}}\b"),
    (Role.DOMAIN, rf"\b(?:(?:UID|to|trust) domain|realm|issuer) (?P<it>{HOST_NAME})"),
    (Role.USER, rf"\b(?:FQU is |owner to \")(?P<it>{_ACCOUNT})"),
    (Role.HOST, rf"> : (?P<it>{HOST_NAME})$"),
    (
        Role.USER,
        rf"\b(?i:user|owner|submitter|username|account)(?: is|[:=])? ?[\"'(]?(?<!\w)(?P<it>{_ACCOUNT})(?![\w(]| ?=)",
    ),
    (Role.USER, r"(?<![\w\\:/.-])(?P<it>[A-Z][A-Z\d_-]++\\{1,2}+\w[\w.-]++)(?!\\)"),
    (Role.USER, rf"(?<![\w~])~(?P<it>{_ACCOUNT})/"),
    (Role.USER, rf"(?:>|#\.\.\.) for (?!\d)(?P<it>{_ACCOUNT})"),  # as the schedd describes a claim
    (Role.FOLDER, rf"(?<![\w/])/(?:scratch|staging|work)/(?P<it>{_ACCOUNT})"),  # mostly called after their owners
    (Role.GROUP, r"(?<![\w-])(?P<it>(?i:group_)\w[\w.-]*+)"),
    (Role.USER, rf"(?<![\w.+-])(?P<it>{_ACCOUNT}) at [\w-]++(?:\.[\w-]++)*?\.[a-z]{{2,3}}\b(?![.:]\w)"),
]
_ATTRIBUTES = [
    (Role.USER, r"(?i:(?:Owner|User|UserName|Submitter|Email|Identity)s?)\b"),
    (Role.GROUP, r"(?i:(?:Acct|Accounting|Remote|Negotiating|Submitter)Group|VOName|FirstFQAN)\b"),
    (Role.DOMAIN, r"(?i:Domain|PrivateNetworkName)\b"),
    (Role.HOST, r"(?i:Machine|Hosts?|Hostname|Nodename|\bName|(?:Schedd|Startd|Slot)Name|Pool|Credd|Site|Machine\d)\b"),
]
_NAME_FORMS = [(role, re.compile(pattern), True) for role, pattern in _CERTAIN]
_NAME_FORMS += [(role, re.compile(pattern), False) for role, pattern in _LIKELY]
_ATTRIBUTE_FORMS = [(role, re.compile(pattern + _COMPARED)) for role, pattern in _ATTRIBUTES]
_ATTRIBUTE_FORMS += [  # the value may come first
    (role, re.compile(rf'"(?P<it>[\w.@-]{{1,200}}+)" ?(?:=[=?!]=?|!=) ?(?:\w{{2,6}}\.)?{pattern}'))
    for role, pattern in _ATTRIBUTES
]
_LISTS = [  # settings, as in a configuration or an environment, and the names by which a peer was looked up
    (Role.HOST, r"(?:_HOST|(?:SCHEDD|STARTD|MASTER)_NAME|FLOCK_(?:TO|FROM)|(?:ALLOW|DENY)_(?:READ|WRITE|DAEMON)) ?= ?"),
    (Role.HOST, "identifiers used for this host: "),
    (Role.DOMAIN, "_DOMAIN ?= ?"),
]
_LIST_FORMS = [
    (role, re.compile(pattern + r"(?P<it>[\w*][\w.*@:-]*+(?:, ?(?!hostname )[\w*][\w.*@:-]*+)*+)"))
    for role, pattern in _LISTS
]
_ITEM = re.compile(r"[^\s,|^]++")
_WORD_BEFORE = re.compile(r"(\w+)\W+$")

DOTTED = re.compile(r"(?<![\w-])\w[\w-]*+(?:\.\w[\w-]*+)++")
_OTHER_TOPS = {"int", "lan", "corp", "internal", "intranet", "cloud", "local", "info", "cluster", "private", "arpa"}
_FILE_ENDINGS = {"py", "sh", "pl", "pm", "so", "cc", "gz", "xz", "md", "in", "ad", "ps", "rb", "db", "js", "ok", "id"}


def opaque_marks(line: str, start: int) -> Iterator[NameMark]:
    """Marks what is replaced whole: subjects, addresses and secrets."""
    for found in _DN.finditer(line, start) if "=" in line else ():
        yield NameMark(found.start(), _end_of_subject(line, found.end()), Role.SUBJECT)
    for found in _IPV6.finditer(line, start):
        if _is_ipv6(text := re.sub(r"(?<!:):$", "", found[0])):
            yield NameMark(found.start(), found.start() + len(text), Role.ADDRESS)
    for role, form in _OPAQUE_FORMS:
        yield from (NameMark(*found.span("it"), role) for found in form.finditer(line, start))


def _is_ipv6(text: str) -> bool:
    try:
        ipaddress.IPv6Address(text.replace("~~~", ":"))
    except ValueError:
        return False
    return "0" in text


def _end_of_subject(line: str, end: int) -> int:
    """A certificate subject has no closing mark, so it ends at the next word that HTCondor uses."""
    start = end
    while (word := _DN_WORD.match(line, end)) and end < start + 200:
        if end > start and word[1].islower() and is_wording(word[1].rstrip(".:")):
            break
        end = word.end()
    return end


def form_marks(line: str, start: int) -> Iterator[NameMark]:
    for role, form in _ATTRIBUTE_FORMS if '"' in line else ():
        for found in form.finditer(line, start):
            is_one_name = " " not in found["it"]
            for item in _ITEM.finditer(line, *found.span("it")):
                yield from name_marks(line, *item.span(), role, is_one_name)
    for role, form in _LIST_FORMS:
        for found in form.finditer(line, start):
            for item in _ITEM.finditer(line, *found.span("it")):
                yield from name_marks(line, *item.span(), role, False)
    for found in _ADDRESSED.finditer(line, start) if "@" in line else ():
        yield from name_marks(line, *found.span(1), Role.USER)
    for role, form, is_sure in _NAME_FORMS:
        for found in form.finditer(line, start):
            if is_sure or not goes_on_phrase(line, *found.span("it")):
                yield from name_marks(line, *found.span("it"), role, is_sure)


def goes_on_phrase(line: str, start: int, end: int) -> bool:
    """Whether HTCondor itself writes this word after the one before it, as `log` after `user`."""
    before = _WORD_BEFORE.search(line, max(start - 40, 0), start)
    return before is not None and is_phrase(before[1], line[start:end].rstrip("."))


def labels_in_host_name(labels: list[str], in_path: bool) -> int:
    """How many of a dotted word's labels make a host or domain name, judging by its ending alone."""
    lower = [label.lower() for label in labels]
    if lower[0] in ("my", "target") and len(labels) == 2:
        return 0
    top = labels[-1]
    is_country = len(top) == 2 and top.isalpha() and top.islower()
    if is_country and len(labels) > 2 and lower[-2] in (*GENERIC_TOPS, "ac", "co", "res"):
        return len(labels)
    if generic := [number for number, label in enumerate(lower) if number and label in GENERIC_TOPS]:
        return generic[-1] + 1
    may_be_file = (in_path and len(labels) == 2) or "_" in labels[-2] or all(map(is_wording, labels[:-1]))
    return len(labels) if not may_be_file and (top in _OTHER_TOPS or (is_country and top not in _FILE_ENDINGS)) else 0
