"""A hold reason by itself: after a label, or known by the words with which HTCondor and the large sites begin one."""

import re
from collections.abc import Callable, Iterator

from condorlog_parsers.ads.ad import Ad, made_ad
from condorlog_parsers.analyze_text import Cursor, lines_of

_OPENINGS = (
    r"Error from (?:starter on )?[^\s:]++(?: at [^\s:]++)?: ",
    r"Transfer (?:in|out)put files failure",
    r"(?:STARTER|SHADOW) at \S++ failed to ",
    r"Failed to execute '[^']++'(?: with arguments|: )",
    r"Failed to open '[^']++' as standard ",
    r"Failed to initialize user log",
    r"Cannot access initial working directory",
    r"Cannot expand \$\$",
    r"File '[^']++' is missing or not executable",
    r"The (?:job attribute (?:Periodic|OnExit)|system macro SYSTEM_(?:PERIODIC|ON_EXIT)_)(?i:hold|remove)\w* expression",
    r"The job exceeded allowed \w+ duration",
    r"(?:Docker j|J)ob has (?:gone over|exceeded allocated|encountered an out-of-memory)",
    r"(?:CE j|J)ob (?:in status \d )?(?:put on hold|held|removed) by SYSTEM_PERIODIC_",
    r"Job failed to complete in \d",
    r"Job credentials are not available",
    r"HTCondor-CE held job due to",
    r"(?i:(?:memory|disk) usage exceeded request_)",
    r"Error connecting to schedd \S++: ",
    r"via condor_hold \(by user",
    r"submitted on hold at user's request",
    r"Spooling input data files",
)
_OPENING = re.compile("|".join(_OPENINGS))
_LABEL = re.compile(r"""(?i)(?<!\w)(?P<last>last ?)?(?:hold|held)[ _]?reason["']?(?: is| was)?: (?=["'`]?\w)""")
_REMOVAL = re.compile(r"removed by SYSTEM_|(?:PeriodicRemove|_REMOVE\w*) expression")
# What `-af:j HoldReasonCode HoldReasonSubCode HoldReason` prints first, or `uniq -c`.
_COLUMNS = re.compile(r"(?P<job>\d{1,18}\.\d{1,18}) (?:\S+ ){0,4}")
# A setting, a program's source, or the shadow's own error, which ends in no hold.
_NO_REASON = re.compile(r'=|\("|ERROR "')
_NO_CONTINUATION = re.compile(
    r"""[-`~#$%>\[{*]{2}|[$%#] |[-*] [\d`]|\.\.\.|[^\s@]*+@\S*[$#%] |[^\s@]*+@\S*+ \S*[$#%] |\[\S+@|"""
    r"""ID OWNER|Code \d+ Subcode|.*\bcondor_(?:q|history|release|rm) """
    r"""|.*\b(?:I|[Mm]y|[Ww]e|[Tt]hanks?|[Aa]nyone|[Pp]lease)\b[ ',]|.*[?!]$|Th(?:is|e|at) """
)
_NARROWEST = 60
_TERMINAL_WIDTHS = (80, 100, 120, 132, 160)
_MOST_LINES = 20


def lone_reasons(text: str) -> Iterator[Ad]:
    cursor = Cursor(lines_of(text) if _OPENING.search(text) or _LABEL.search(text) else [])
    while cursor:
        line = cursor.take()
        label, opening = _LABEL.search(line.text), _OPENING.search(line.text)
        start = label.end() if label else opening.start() if opening else None
        if start is None or _NO_REASON.search(line.text, 0, start):
            continue
        reason = _unquoted(line.text[:start], whole_reason(line.text[start:], cursor, _begins_anew) or "")
        name = (
            "RemoveReason" if _REMOVAL.search(reason) else "LastHoldReason" if label and label["last"] else "HoldReason"
        )
        columns = _COLUMNS.fullmatch(line.text, 0, start)
        yield made_ad(line.number, columns and columns["job"], **{name: reason})


def whole_reason(beginning: str, cursor: Cursor, is_next_item: Callable[[str], object]) -> str | None:
    """Takes the lines into which a mailer, or a terminal in mid-word, has wrapped the reason on the line last taken."""
    reason, first = beginning, cursor.last
    for _ in range(_MOST_LINES):
        before, ahead = cursor.last, cursor.peek(1)
        if not ahead or ahead[0].number > before.number + 1 or is_next_item(ahead[0].text):
            break
        had_room = len(before.raw) + len(ahead[0].text.partition(" ")[0]) < _NARROWEST
        if (reason and had_room) or _NO_CONTINUATION.match(ahead[0].text[:400]):
            break
        width, following = len(before.raw), cursor.take()
        is_full = width in _TERMINAL_WIDTHS or width == len((following if before is first else first).raw)
        is_in_word = reason.endswith("\\") or (is_full and before.raw[-1] != " " != following.raw[0])
        reason = reason.removesuffix("\\") + ("" if is_in_word else " ") + following.text
    return reason.strip() or None


def _begins_anew(text: str) -> bool:
    """Other openings also stand within a reason, as after `Error from slot1@ep1:`."""
    is_numbered = _COLUMNS.match(text) or (text[0].isdigit() and _OPENING.search(text))
    return bool(is_numbered or _LABEL.search(text) or text.startswith(("Error from", "Transfer ")))


def _unquoted(before: str, reason: str) -> str:
    """A reason in quotation marks ends where they do."""
    opener = reason[:1] if reason[:1] in "\"'`" else before[-1:]
    if not opener or opener not in "\"'`":
        return reason
    inner = reason.removeprefix(opener)
    return inner.rpartition(opener)[0] or inner
