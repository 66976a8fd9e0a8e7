"""A margin is what another program put before HTCondor's own text: a container's name, a host, a file, a time.

No program is listed. A line has a margin if HTCondor's text begins in mid-line, and all before it is names, times,
numbers and punctuation. All of this is blind to digits, and so can be asked of a line whose digits were set to 0.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from condorlog_parsers.header import ANY_STAMP_FORM, parse_header
from condorlog_parsers.lines import parse_line
from condorlog_parsers.patterns import CONTINUATION

WIDEST = 400
_MOST_NAMES = 16

_ID = r"(?<![\w.-])[0-9a-f]{8,}+(?:-[0-9a-f]++)*+(?![\w.-])"
_TIME = rf"{ANY_STAMP_FORM}|\d{{10}}(?:\d{{3}})*+\b|\d\d:\d\d:\d\d(?:[.,]\d++)?|\[ *+\d++\.\d++\]"
VARYING = re.compile(
    r"std(?:out|err)|[FPIWED]|(?i:trace|debu?g|info|notice|warn(?:ing)?|err(?:or?)?|crit(?:ical)?)|\w+\.(?:info|err|notice)"
    r"|[+-]?\d+(?:\.\d+|(?:\.\d+)?[mun]?s)"
)
"""Channels, levels and measures. They change from line to line of one source."""
_TOKEN = re.compile(
    rf"(?P<T>{_TIME})|(?P<V>(?<![\w./-])(?:{VARYING.pattern})(?![\w./-]))|(?P<N>{_ID}|\d++)|(?P<space>\s++)|[A-Za-z_]++|.",
    re.ASCII,
)
_OWN_STAMP = re.compile(r"\d\d?/\d\d?(?:/\d\d)? \d\d:\d\d:\d\d")
"""As HTCondor writes it unless told otherwise. No collector of logs does, so it is never part of a margin."""
_PRINTOUT = re.compile(
    r"\d{3} \(\d++\.\d++\.\d++\) \d|-- (?:Schedd|Submitter): |ID ++OWNER |OWNER ++BATCH_NAME |\d++\.\d++: ++Run analysis"
    r"|(?:MyType|JobStatus|ClusterId|Requirements) = \S|\"MyType\": |<classads>$|<c>$"
)
# A job's row in a table, an attribute, the words of a sentence: what follows may be a user's text.
_NO_MARGIN = re.compile(r"(?<!\S)(?:=|\*\*\*|\d++\.\d{1,4}:?)(?!\S)|(?<=\S[ \t])\t")
_SENTENCE = re.compile(
    r"(?<!\S)(?i:the|a|an|is|was|at|on|in|of|to|for|from|since|until|after|before|around|and|this|it|i|with|says"
    r"|shows|see|get|like|touched|reason|date|sent|wrote)[:,]?(?!\S)"
)
_TITLE = re.compile(r"\[[^][]{1,60}\]|[\w .-]{1,60}\|")
"""A label that is marked off like this may have any words."""
_QUOTE_MARKS = re.compile(r"(?:[> ]|&gt;|\xc2\xa0)*+")
_LINE_NUMBER = re.compile(r"(?<=[\w.])[:-]\d++[:-]$")
_NAME = re.compile(r"(?:[A-Z]:\\)?[\w./\\@~+-]*[\w/]", re.ASCII)
_NO_NAME = re.compile(rf"{_TIME}|\w+=|(?<=\w)\[(?P<pid>\d{{1,9}})\]|<\d+>\d?", re.ASCII)
_NUMBER = re.compile(rf"{_ID}|\d+", re.ASCII)
_NAMES_IN_KEY = re.compile(r"[\w./\\@~+-]+(?<!\b[TV])", re.ASCII)
PIECE_OF_A_LINE = re.compile(r"std(?:out|err) P$")
"""How containerd and CRI-O mark a long line that goes on in the next."""
MAY_HAVE_MARGIN = re.compile(
    rb"\n(?!\d\d/\d\d/\d\d \d\d:)[^\n]{1,%d}?(?:\d:\d\d:\d\d|\d{10}|%s)" % (WIDEST, _PRINTOUT.pattern.encode()),
    re.MULTILINE,
)
HEADING = re.compile(
    rb"==> (?P<file>.+) <==|[\d-]+ [\d:,]+ [A-Z]+ '(?P<program>[^']+)' std(?:out|err) output:"
    rb"|(?P<host>[\w.-]+) \| [A-Z]+ \| rc=\d+ >>|(?P<ruler>-{15,16})"
)
"""A label on a line of its own, as from tail, supervisord and Ansible. clush and dshbak put it between rulers."""


class Margin(NamedTuple):
    start: int
    """After a mail's quote marks."""
    end: int
    """Without the space that follows it."""
    gap: str
    """That space."""
    key: str
    """Equal for all lines of one source, with T for a time, N for a number and V for a word that varies."""
    is_stamped: bool
    """Whether a daemon's stamp follows, as opposed to an event log's entry, a table or an ad."""

    @property
    def form(self) -> str:
        return form_of(self.key)


class Fields(NamedTuple):
    names: list[slice]
    numbers: list[slice]
    pid: slice | None


def form_of(key: str) -> str:
    """Equal for all sources that one program labelled, with w for each name."""
    return _NAMES_IN_KEY.sub("w", key)


def keys_of(line: str) -> Iterator[tuple[str, int]]:
    """Each place where a margin could end, and the key that it would have."""
    key = ""
    for token in _TOKEN.finditer(line, text_start(line), WIDEST):
        if token.lastgroup != "space":
            key += token.lastgroup or token[0]
            yield _without_line_number(key), token.end()
        elif key:
            key += " "


def text_start(line: str) -> int:
    found = _QUOTE_MARKS.match(line)
    return found.end() if found else 0


@lru_cache(maxsize=20_000)
def find_margin(line: str) -> Margin | None:
    """None if none of HTCondor's text is seen to begin in the line. The key is empty if it begins the line."""
    start = text_start(line)
    title = _TITLE.match(line, start)
    stops = _NO_MARGIN.search(line, start, WIDEST), _SENTENCE.search(line, title.end() if title else start, WIDEST)
    stop = min((one.start() for one in stops if one), default=len(line))
    found = None
    for key, end in (("", start), *keys_of(line)):
        before = line[start:end]
        if end > stop or len(before.split()) > _MOST_NAMES or _opens_message(line, start, end):
            break
        at = len(line) - len(line[end:].lstrip(" \t"))
        if key and (before.count('"') % 2 or (at == end and before[-1] not in ":-|]>),;#+")):
            continue
        if _PRINTOUT.match(line, at):
            return Margin(start, end, line[end:at][:1], key, is_stamped=False)
        if (header := parse_header(line, at)) and header.end < len(line):
            found = Margin(start, end, line[end:at], key, is_stamped=True)
        if _OWN_STAMP.match(line, at):
            return Margin(start, end, line[end:at], key, is_stamped=True) if at + 17 < len(line) or found else None
    return found


def could_be_margin(text: str) -> bool:
    margin = find_margin(f"{text}00/00/00 00:00:00 message")
    return margin is not None and margin.end + len(margin.gap) == len(text)


def has_own_stamp(line: str, margin: Margin) -> bool:
    return _OWN_STAMP.match(line, margin.end + len(margin.gap)) is not None


def has_known_message(line: str, margin: Margin) -> bool:
    parsed = parse_line(line[margin.end + len(margin.gap) :].rstrip())
    return parsed is not None and parsed.rule is not None


def fields_of(margin: str) -> Fields:
    pid = next((slice(*found.span("pid")) for found in _NO_NAME.finditer(margin) if found["pid"]), None)
    rest = _NO_NAME.sub(lambda found: " " * len(found[0]), _LINE_NUMBER.sub("", margin))
    words = [word for word in _NAME.finditer(rest) if not VARYING.fullmatch(word[0]) and word[0].strip("/")]
    numbers = [slice(*word.span()) for word in words if _NUMBER.fullmatch(word[0])]
    return Fields([slice(*word.span()) for word in words if not _NUMBER.fullmatch(word[0])], numbers, pid)


def _without_line_number(key: str) -> str:
    """grep ends a file's name and a line's number with ":" on a line that matched, and with "-" on one nearby."""
    return key if key[-1] not in ":-" else (key[:-3] if key[-3:-1] in (":N", "-N") else key[:-1]) + ":"


def _opens_message(line: str, start: int, end: int) -> bool:
    """Whether it is one of the unstamped lines that HTCondor writes itself."""
    return end > start and (line[start] == "\t" or CONTINUATION.match(line, start, end + 1) is not None)
