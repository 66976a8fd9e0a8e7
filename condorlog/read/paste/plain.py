"""Tells an untouched log from pasted text. It runs on every file, so it works on bytes and samples big files."""

import re

from condorlog.read.paste.wording import introduces, reads_as_prose
from condorlog_parsers.header import parse_header
from condorlog_parsers.patterns import DAEMON_BLOCK, STAMP_AFTER_TEXT, STAMPED, UNSTAMPED, USUAL_STAMP

SAMPLED_ABOVE = 256 << 10
_WINDOW = 8 << 10
_N_WINDOWS = 8
_LONG = 130  # wider than mail is wrapped
_LONG_RUN = 100
_MAX_PASTE = 16 << 20  # a larger file counts as a log even with a heading, for speed

_LONG_LINE = re.compile(rb"\n(?:%s)[^\n]{%d}" % (USUAL_STAMP, _LONG))
_TIME = re.compile(r"\d\d:\d\d:\d\d")
_MAIL_CHARACTERS = tuple(mark.encode() for mark in ("\xa0", "\u201c", "n\u2019t"))


def sample(text: bytes) -> list[bytes]:
    """Runs of whole lines from the start, the middle and the end."""
    if len(text) <= SAMPLED_ABOVE:
        return [text]
    step = (len(text) - _WINDOW) // (_N_WINDOWS - 1)
    windows = [text[number * step : number * step + _WINDOW] for number in range(_N_WINDOWS)]
    return [
        window[window.find(b"\n") + 1 if n else 0 : window.rfind(b"\n") + 1 or None] for n, window in enumerate(windows)
    ]


def is_plain_log(text: bytes) -> bool:
    """May wrongly say no to a small log with an unusual multi-line message; `split_paste` corrects that."""
    windows = sample(text)
    if len(text) <= SAMPLED_ABOVE and _was_mailed(text):
        return False
    n_stamped = n_odd = 0
    for window in windows:
        stamped, odd = _count_lines(window)
        n_stamped += stamped
        n_odd += odd if stamped else 0
    opening = windows[0].partition(b"\n")[0][:200]
    if len(text) <= _MAX_PASTE and not _is_stamped(opening) and introduces(opening.decode(errors="ignore")):
        return False
    return n_stamped > 0 and n_odd <= (0 if len(text) <= SAMPLED_ABOVE else 2 + n_stamped // 30)


def _was_mailed(text: bytes) -> bool:
    start = text[:2048]
    return (
        (not text.isascii() and any(mark in text for mark in _MAIL_CHARACTERS))
        or (b"<" not in start and (b"&lt;" in start or b"-&gt;" in start))
        or any(mark in start for mark in (b"=3D", b"<mailto:", b"<http://", b"@<", b"<br"))
        or 4 * len(STAMP_AFTER_TEXT.findall(start)) > start.count(b"\n")
    )


def _is_stamped(line: bytes) -> bool:
    header = parse_header(line.decode("latin-1"))
    return header is not None and bool(header.stamp)


def _count_lines(window: bytes) -> tuple[int, int]:
    """Estimates the stamped lines, and counts the runs of other lines that suggest pasted text."""
    n_stamped = n_odd = position = 0
    has_long_lines = None
    while position < len(window):
        start, block = position, DAEMON_BLOCK.match(window, position)
        if block and block.end() > start:
            position = block.end()
        elif _is_stamped(window[start : start + 100].partition(b"\n")[0]):
            position = _end_of(UNSTAMPED, window, start)
            n_stamped += 1 + (position - start) // 100
        elif start == 0:  # the first line may be cut short
            position = window.find(b"\n") + 1 or len(window)
        else:
            position = _end_of(STAMPED, window, start)
            before = window[window.rfind(b"\n", 0, start - 1) + 1 : start]
            run = window[start:position].split(b"\n", _LONG_RUN)
            if has_long_lines is None:
                has_long_lines = _LONG_LINE.search(window) is not None
            is_the_daemons = len(run) > _LONG_RUN or (has_long_lines and _had_room(before, run[0]))
            n_odd += not is_the_daemons or any(map(_seems_pasted, run[:_LONG_RUN]))
    return n_stamped, n_odd


def _had_room(line: bytes, following: bytes) -> bool:
    """Whether the next word would have fitted, so that this is no wrap. Never true near a claim ID."""
    return len(line) + len(following.partition(b" ")[0]) < _LONG - 10 and b"#" not in line + following


def _end_of(pattern: re.Pattern[bytes], window: bytes, start: int) -> int:
    found = pattern.search(window, start)
    return found.end() if found else len(window)


def _seems_pasted(line: bytes) -> bool:
    text = line[:200].decode(errors="ignore").strip()
    return text.startswith(">") or _TIME.search(text) is not None or reads_as_prose(text)
