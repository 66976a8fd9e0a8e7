"""What a line without a stamp looks like: a person's words, a heading, or a mark such as a ruler."""

import re

from condorlog_parsers.analyze.grammar import OUTPUT_START
from condorlog_parsers.patterns import QUOTED_STAMP

ELISION = re.compile(
    r"(?:\. ?){2,}|--|:|\u22ee|(?:[\[<({]|\.{3}|-{2,}) ?(?:\.{2,}|[\w ,.-]{0,40}?"
    r"\b(?:snip+(?:ed)?|cut|omitted|skipp\w+|removed|deleted|trimmed|truncated|repeat\w*|more|etc)\b[\w ,.-]{0,40}?)"
    r" ?(?:[\]>)}]|\.{3}|-{2,})|snip",
    re.IGNORECASE,
)
_FENCES = ("```", "{code", "{noformat")
_RULER = re.compile(r"[-=_*~#+]{3,}|(?:```|~~~)[\w -]*|\{(?:code|noformat|quote)(?::[^}]*)?\}")
LOG_NAME = re.compile(
    r"\b(?:[A-Z][A-Za-z]+Log|(?i:(?:sched|start|shadow|negot|master|collector|match)[a-z]*[ _.]?log)|dagman\.out)"
)
FILE_HEAD = re.compile(r"==> (.+) <==")
_COMMAND = re.compile(
    r"(?:\[?[\w.-]{1,40}@[^$#%<>]{1,80}[$#%]|[\w.-]{0,20}[$#%]|(?:PS )?[A-Z]:\\[^>]{0,80}>) ?[a-z][\w.-]+(?: |$)"
    r"|(?:sudo|[ezx]?grep|tail|head|cat|less|journalctl|pdsh|ssh|condor_(?:q|status|history|config_val)) +[-\w/'\"$]"
)
_PERSONAL = re.compile(
    r"\bI\b(?!/)|\w\?$|\bwrote:$|^(?:From|To|Cc|Date|Sent|Subject): "
    r"|(?<![\w./=-])(?i:we|my|our|me|you|please|thanks?|regards|cheers|hi|hello|here|anyone|ideas?|seems?|looks|why"
    r"|what|how|then|meanwhile|happens?|shows?|says|repeats|nothing|forever|and so on)(?![\w/=-]|\.\w)"
)
_SENTENCE = re.compile(r"[A-Z][a-z']*,?(?: [a-z][a-z']*\b|[.!:,]?$)")
_WORDS_ONLY = re.compile(r"\(?[^\W\d_]+(?:(?:,? +|['-])[^\W\d_]+){2,}[.:!]?\)?")


def is_heading(line: str) -> bool:
    """Whether the line opens something else, so that it cannot be the end of a wrapped message."""
    if FILE_HEAD.fullmatch(line) or _COMMAND.match(line) or OUTPUT_START.match(line) or line.startswith(_FENCES):
        return True
    name = LOG_NAME.search(line, 0, 200)
    return name is not None and (line.endswith(":") or (len(line) < 60 and "/" not in line and "UserLog" not in line))


def is_label(line: str) -> bool:
    return line.endswith(":") or line.startswith("#") or _COMMAND.match(line) is not None


def is_mark(line: str) -> bool:
    return len(line) < 200 and bool(ELISION.fullmatch(line) or _RULER.fullmatch(line))


def is_personal(line: str) -> bool:
    """Whether the line has words that people use and daemons seldom do."""
    return _PERSONAL.search(line) is not None


def is_sentence(line: str) -> bool:
    """Whether the line looks like an English sentence. Some log messages do too."""
    return bool(_SENTENCE.match(line) or _WORDS_ONLY.fullmatch(line))


def reads_as_prose(line: str) -> bool:
    return any(test(line) for test in (is_heading, is_label, is_mark, is_personal, is_sentence))


def introduces(line: str) -> bool:
    """Whether a file's first line is a person's, and not the end of a message that was cut."""
    line = line.strip()
    return (
        is_heading(line)
        or is_mark(line)
        or (line[:1].isupper() and (line.endswith(":") or is_personal(line)))
        or QUOTED_STAMP.match(line) is not None
    )
