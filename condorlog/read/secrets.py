"""Removes secrets by their shape, so that the wording around them need not be known.

Each pattern opens with a literal, which `re` finds at gigabytes a second, and looks behind only from there. Each takes
linear time: a repeat is bounded, or stops at the next place where its pattern could start, or ends in a match.
None tells one digit from another, or needs a second line in order to match.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate

_SESSION_INFO = rb"\[(?:[^\[\]\n]{0,2000}+\](?:[ ](?=[0-9a-f]{16}))?|[^\s)]*+)"  # or what is left of it
_KEY = rb"\w*+(?:\.\.\.[0-9a-f]*+)?"  # also when shortened with dots
_DATE = rb"\d{1,4}[-/.]\d|\d{6}[-/.]\d|\d{8}(?:[ ]++|[T_:-])\d\d?:|\d\d?[-/\ ][A-Z][a-z][a-z][-/\ ]\d"
_EPOCH = rb"\d{10}(?:\.\d+)?(?:[ ][^)]|\n)"
_KEY_END = rb"[> \t]*+(?!%s)[0-9a-f]{1,64}+\b" % _DATE
# Ten digits are a stamp, unless they are just what the key lacks. A transfer key can be whole at 22.
_LACKS_TEN = rb"(?<=\][0-9a-f]{22})|" + b"|".join(rb"(?<=[\]\#][0-9a-f]{%d})" % n for n in (30, 38, 54))
_WRAPPED_KEY = rb"(?:(?:(?!\n[> \t]*+%s)|%s)(?=(?P<line_break>\n[> \t]*+))\n%s)?" % (_EPOCH, _LACKS_TEN, _KEY_END)

SAFE_BREAK = re.compile(rb"\n(?!%s)|\n(?<![0-9a-f]\n)(?=%s)" % (_KEY_END, _EPOCH))
"""A line end that is not inside a wrapped key, so that each side can be searched for secrets alone."""

# What follows the last "#" of a claim ID. The more of the ID stands before it, the less it has to look like a key.
_CLAIM_SECRET = re.compile(
    rb"""(?P<public>
        \#\d++\#\d++\#(?=[\w\[\n]|-\d)               # a whole ID, whatever became of its address
      | \#(?<=[\dxX*.]\#)\d{1,8}+\#(?=[\[0-9a-f])    # one whose epoch is masked or opens the text
      | \#(?=\[\w{1,40}=|[0-9a-f]{16})               # any other session key or transfer key
    )-?(?:%s)?%s%s"""
    % (_SESSION_INFO, _KEY, _WRAPPED_KEY),
    re.VERBOSE,
)
_KEY_AFTER_SESSION_INFO = re.compile(
    rb"""(?P<public>\])(?:
        (?:(?<=;\])|(?=[0-9a-f]{32})) [0-9a-f]{8,}+ %s
      | (?<=;\]) (?=[0-9a-f]{0,7}+\n) (?:[0-9a-f]*+ (?P<early_break>\n[> \t]*+) [0-9a-f]{25,}+)?
    )"""
    % _WRAPPED_KEY,
    re.VERBOSE,
)
_PRINTED_KEY = re.compile(rb"(?P<public>KEYPRINTF: ?(?:\[\d{1,9}\] ?)?)[0-9a-fA-F]++" + _WRAPPED_KEY)
_TOKEN = re.compile(
    rb"""eyJ(?:
        [\w-]{12,}+\.eyJ[\w.-]*+                          # whole, wherever it stands
      | (?<![A-Za-z]eyJ)[\w-]{8,}+(?:\.[\w-]++){0,4}+     # cut short or encrypted, but then not within a word
      | (?P<harmless>[\w-]*+)
    )""",
    re.VERBOSE,
)

# CCB's connect ID lets its holder pose as the daemon that calls back. The CCBID in an address is public.
_CONNECT_ID = re.compile(rb"(?P<public>connect(?:ion id |(?<=wrong connect) id \())\w++" + _WRAPPED_KEY)
_MUNGE_TOKEN = re.compile(rb"(?P<public>MUNGE:)[A-Za-z0-9+/=]{20,}+")
# On Linux, the shared port's cookie is the folder in the name of each daemon's socket.
_SOCKET_COOKIE = re.compile(rb"(?<![\w/])[0-9a-f]{64}\b")
_SHARED_PORT_LINE = re.compile(rb"SharedPo(?=.{0,400}?%s).*+" % _SOCKET_COOKIE.pattern)
_URL = re.compile(
    rb"""://(?=(?:[^\s"<>:?@]|:(?!//))*+(?:@|\?[\w%]))
        (?P<login>[^\s"<>/?@]*+(?:@[^\s"<>/?@]*+(?=@))*+@)?
        (?P<place>(?:[^\s"'<>|)\\:?]|:(?!//))*+)
        (?P<query>\?[^\s"'<>|)\\]*+)?""",
    re.VERBOSE,
)
_SECRET_LOGIN = re.compile(rb":|[\w-]{20}")  # a password, or a token in the place of a user's name
_SECRET_QUERY = re.compile(rb"(?i:sig|token|auth|key|secret|pass|pwd|cred|code|session)[\w-]{0,40}+=|[\w%+-]{20}")

_AD_VALUE = rb"""(?:\\?"(?:[^"\\\n]|\\[^\n])*+"?|\{[^}\n]*+\}?)"""
_SECRET_ATTRIBUTES = b"ClaimId ClaimIds ClaimIdList ChildClaimIds Capability TransferKey Cookie".split()
_AFTER_SECRET_ATTRIBUTE = b"|".join(rb"(?<=\b%s=)|(?<=\b%s[ ]=)" % (name, name) for name in _SECRET_ATTRIBUTES)
# An attribute counts only with a string or a list, since a GPU has a numeric Capability.
_NAMED_VALUE = re.compile(
    rb"""=(?<=[ dDeEsStTyY]=)(?i:
        (?:(?<=transkey=)|(?<=\bcookie=)|(?<=_port_cookie=))[0-9a-f][0-9a-f\#]*+(?!\.\.\.)(?-i:%s)
      | (?=[ ]?(?:\\?"|\{))(?:%s)(?P<space>[ ]?)(?P<value>%s)
    )"""
    % (_WRAPPED_KEY, _AFTER_SECRET_ATTRIBUTE, _AD_VALUE),
    re.VERBOSE,
)
_PRIVATE_ATTRIBUTE = re.compile(
    rb"(?P<name>_condor_(?i:priv)\w{0,100}+[ ]?=(?!=)[ ]?)(?P<value>%s|[^\s;,\]]++)" % _AD_VALUE
)
_PUBLIC_CLAIMS = re.compile(rb'(?:[\s"\\{},]|\.\.\.|(?:<[^<>]*+>|[^\s"#,]*+)#\d++#\d++(?:#\.\.\.)?)*+')


def _public_part(found: re.Match[bytes]) -> bytes:
    if found["public"] == found[0]:  # the line ends where a key could begin, and none follows
        return found[0]
    groups = found.groupdict()
    return found["public"] + b"..." + (groups.get("line_break") or groups.get("early_break") or b"")


def _without_token(found: re.Match[bytes]) -> bytes:
    # A harmless word is matched whole only so that it is not searched again from each "eyJ" in it.
    return found[0] if found["harmless"] is not None else b"eyJ..."


def _without_named_value(found: re.Match[bytes]) -> bytes:
    if found["value"] is None:
        return b"=..." + (found["line_break"] or b"")
    return found[0] if _PUBLIC_CLAIMS.fullmatch(found["value"]) else b'=%s"..."' % found["space"]


def _without_private_value(found: re.Match[bytes]) -> bytes:
    return found["name"] + b'"..."'


def _without_socket_cookie(found: re.Match[bytes]) -> bytes:
    return _SOCKET_COOKIE.sub(b"...", found[0])


def _without_credentials(url: re.Match[bytes]) -> bytes:
    login, query = url["login"] or b"", url["query"] or b""
    login = b"...@" if _SECRET_LOGIN.search(login) else login
    return b"://" + login + url["place"] + (b"?..." if _SECRET_QUERY.search(query) else query)


# Claim IDs go first: an attribute that holds only their public form is kept, as attempts are joined on it.
_RULES: tuple[tuple[re.Pattern[bytes], Callable[[re.Match[bytes]], bytes]], ...] = (
    (_CLAIM_SECRET, _public_part),
    (_KEY_AFTER_SESSION_INFO, _public_part),
    (_NAMED_VALUE, _without_named_value),
    (_PRIVATE_ATTRIBUTE, _without_private_value),
    (_PRINTED_KEY, _public_part),
    (_CONNECT_ID, _public_part),
    (_MUNGE_TOKEN, _public_part),
    (_SHARED_PORT_LINE, _without_socket_cookie),
    (_URL, _without_credentials),
    (_TOKEN, _without_token),
)


def remove_secrets(text: bytes, gist: bytes | None = None) -> tuple[bytes, int]:
    """Gives the text with "..." for each secret, and how many there were. Every line keeps its number.

    `gist` is the text's distinct lines with digits zeroed. To save time, patterns that it lacks are skipped.
    """
    n_secrets = 0
    for pattern, replace in _RULES:
        if gist is not None and not pattern.search(gist):
            continue
        view, kept, done = memoryview(text), list[bytes | memoryview](), 0
        for found in pattern.finditer(text):
            if (public := replace(found)) != found[0]:
                kept += view[done : found.start()], public
                done = found.end()
                if text[done : done + 1].isalnum():  # the replacement exposed a new word, which the gist lacks
                    gist = None
        if kept:
            n_secrets += len(kept) // 2
            text = b"".join([*kept, view[done:]])
    return text, n_secrets


def suspects(lines: list[bytes]) -> set[bytes]:
    """The lines in which a secret may begin. Their digits may be zeroed."""
    text, ends = b"".join(lines), list(accumulate(map(len, lines)))
    spans = (found.span() for pattern, _ in _RULES for found in pattern.finditer(text))
    return {line for begin, end in spans for line in lines[bisect_right(ends, begin) : bisect_left(ends, end) + 1]}
