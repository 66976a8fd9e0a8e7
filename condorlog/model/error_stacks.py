"""The codes in HTCondor's error stacks, and how an exchange between two daemons failed by them."""

from collections.abc import Sequence
from enum import StrEnum

from condorlog.model.clues import Clue, Condition, Match, said


class Code(StrEnum):
    """A subsystem with one of its codes. A subsystem alone stands for all of them."""

    NO_AUTHENTICATION_BUILT = "AUTHENTICATE:1001"
    HANDSHAKE_FAILED = "AUTHENTICATE:1002"
    OUT_OF_METHODS = "AUTHENTICATE:1003"
    METHOD_FAILED = "AUTHENTICATE:1004"
    KEY_EXCHANGE_FAILED = "AUTHENTICATE:1005"
    AUTHENTICATION_TIMED_OUT = "AUTHENTICATE:1006"
    PLUGIN_FAILED = "AUTHENTICATE:1007"
    CRYPTO_LIBRARY_FAILED = "SECMAN:2001"
    INVALID_POLICY = "SECMAN:2002"
    CONNECT_FAILED = "SECMAN:2003"
    NO_SESSION = "SECMAN:2004"
    ATTRIBUTE_MISSING = "SECMAN:2005"
    NO_KEY = "SECMAN:2006"
    COMMUNICATION_FAILED = "SECMAN:2007"
    AUTHENTICATION_FAILED = "SECMAN:2008"
    SERVER_NOT_TRUSTED = "SECMAN:2009"
    DENIED = "SECMAN:2010"
    CLOSED_AT_ONCE = "SECMAN:2011"
    NEEDS_AUTHENTICATION = "SECMAN:76"
    NEEDS_ENCRYPTION = "SECMAN:77"
    NEEDS_INTEGRITY = "SECMAN:78"
    OUTSIDE_SCOPE = "SECMAN:79"
    METHOD_NOT_ACCEPTED = "SECMAN:80"
    NOT_CONNECTED = "CEDAR:6001"
    END_OF_MESSAGE_FAILED = "CEDAR:6002"
    WRITE_FAILED = "CEDAR:6003"
    READ_FAILED = "CEDAR:6004"
    NO_ROOM_FOR_SOCKET = "CEDAR:6005"
    CANCELED = "CEDAR:6007"
    DEADLINE_EXPIRED = "CEDAR:6008"
    CCB = "CCBClient"
    CCB_WITHOUT_SHARED_PORT = "CCBClient:6009"
    FS_NO_NAME = "FS:1000"
    FS_NO_TEMPORARY_FILE = "FS:1002"
    FS_WRONG_MODE = "FS:1005"
    FS_UNKNOWN_USER = "FS:1006"
    FS_NO_DIRECTORY = "FS:1007"
    MUNGE = "MUNGE"
    SIGNING_KEY_UNREADABLE = "TOKEN:1"
    NO_SIGNING_KEY = "TOKEN_UTILS:4"
    BAD_TRUST_DOMAIN = "PASSWD:1"
    NO_SCITOKENS_LIBRARY = "SCITOKENS:1"
    SCITOKEN_INVALID = "SCITOKENS:2"


def entry(*codes: Code, **details: str | tuple[str, ...]) -> Condition:
    """An entry with one of these codes. All weigh the same, so of a stack's reasons the first defined wins."""
    has_details = said("stack_entry", **details)

    def match(clues: Sequence[Clue]) -> Match | None:
        fitting = [
            clue
            for clue in clues
            if clue.kind == "stack_entry"
            and (clue.fields["subsystem"] in codes or "{subsystem}:{code}".format_map(clue.fields) in codes)
        ]
        found = has_details.match(fitting)
        return Match(found.clues, 2) if found else None

    return Condition(match, has_details.kinds, has_details.fields | {"subsystem", "code"})


WEAK_SESSION = entry(Code.NEEDS_AUTHENTICATION, Code.NEEDS_ENCRYPTION, Code.NEEDS_INTEGRITY, Code.METHOD_NOT_ACCEPTED)
FS_BROKEN = entry(Code.FS_NO_NAME, Code.FS_NO_TEMPORARY_FILE, Code.FS_WRONG_MODE, Code.FS_NO_DIRECTORY)
KEY_UNUSABLE = entry(Code.SIGNING_KEY_UNREADABLE, Code.NO_SIGNING_KEY, Code.BAD_TRUST_DOMAIN)
SCITOKEN_FAILED = entry(Code.NO_SCITOKENS_LIBRARY, Code.SCITOKEN_INVALID, Code.PLUGIN_FAILED)
TOO_SLOW = entry(Code.AUTHENTICATION_TIMED_OUT) | entry(Code.CONNECT_FAILED, about="deadline")

SECURITY = ("not_authorized", "not_agreed", "not_authenticated")
"""The troubles in which the other daemon was reached."""

TROUBLES = [
    ("not_authorized", said("permission_denied", "denied_by_peer", "scope_too_narrow") | WEAK_SESSION),
    ("not_authorized", entry(Code.DENIED, Code.SERVER_NOT_TRUSTED, Code.OUTSIDE_SCOPE)),
    ("not_agreed", said("security_clash", "own_security_invalid", "no_common_cipher")),
    ("not_agreed", entry(Code.INVALID_POLICY, Code.NO_KEY, Code.KEY_EXCHANGE_FAILED, Code.CRYPTO_LIBRARY_FAILED)),
    ("no_answer", entry(Code.AUTHENTICATION_TIMED_OUT)),
    ("not_authenticated", entry(Code.OUT_OF_METHODS, Code.METHOD_FAILED, Code.MUNGE, Code.FS_UNKNOWN_USER)),
    ("not_authenticated", FS_BROKEN | KEY_UNUSABLE | SCITOKEN_FAILED | entry(Code.ATTRIBUTE_MISSING, about="methods")),
    ("not_authenticated", entry(Code.NO_AUTHENTICATION_BUILT, Code.AUTHENTICATION_FAILED)),
    ("not_agreed", entry(Code.ATTRIBUTE_MISSING)),
    ("hung_up", entry(Code.HANDSHAKE_FAILED)),
    ("not_authenticated", said("authentication_failed", "peer_unauthenticated", "peer_unmapped", "no_method_left")),
    ("not_authenticated", said("scitoken_unmapped", "address_not_proven")),
    ("session_stale", said("session_stale") | entry(Code.NO_SESSION, about="rejected")),
    ("ccb", said("ccb") | entry(Code.CCB)),
    *((how, said(how)) for how in ("refused", "no_route", "name_unresolved", "timed_out")),
    ("name_unresolved", said("collector_unaddressed")),
    ("no_answer", said("no_answer", "handshake_expired") | entry(Code.DEADLINE_EXPIRED)),
    ("no_answer", entry(Code.COMMUNICATION_FAILED, about="negotiation")),
    ("hung_up", said("hung_up") | entry(Code.COMMUNICATION_FAILED, Code.CLOSED_AT_ONCE)),
    ("hung_up", entry(Code.END_OF_MESSAGE_FAILED, Code.WRITE_FAILED, Code.READ_FAILED)),
    ("not_connected", said("not_connected", "no_common_protocol")),
    ("not_connected", entry(Code.CONNECT_FAILED, Code.NOT_CONNECTED, Code.NO_ROOM_FOR_SOCKET)),
]
"""The first that fits the lines of a failed exchange says how it failed."""
