"""Tells a daemon's own file from pasted text. Every file is asked, so this works on bytes and samples big ones."""

import re

from condorlog.read.paste.wording import CONTINUATION, FURTHER_CONTINUATION, introduces
from condorlog_parsers.header import parse_header

SAMPLED_ABOVE = 256 << 10
_WINDOW = 8 << 10
_N_WINDOWS = 8
_MAX_PASTE = 16 << 20  # beyond this a heading on top is not worth leaving the bulk path for

_USUAL_STAMP = (
    rb"\d\d/\d\d/\d\d \d\d:|\d\d?/\d\d? \d\d:\d\d:\d\d |\d{4}-\d\d-\d\d[ T]\d\d:"
    rb"|[A-Z][a-z][a-z] [ \d]\d \d\d:\d\d:\d\d |\(?\d{10}[.) ]"
)
_UNSTAMPED = re.compile(rb"\n(?!%s)" % _USUAL_STAMP)
_BLOCK = re.compile(
    rb"""(?:
        [ \t]*+\n
      | --[ ](?:Logs[ ]begin|Journal[ ]begins|Boot|Reboot|No[ ]entries).*+\n | [ ]{24}(?![ ]*\d).*+\n   # journalctl
      | [ ]\d\d/\d\d/\d\d[ ].*+\n(?=\d\d/)         # after a message that ends in a newline and a space
      | [\d/:. -]{0,20}+(?<![.-])\n\Z                                                              # a stamp cut short
      | (?![A-Z_]\w*[ ]=[ ].*+\n(?!\w+[ ]=[ ]))      # one attribute alone may be the end of a wrapped line
        (?-x:%s).*+\n (?:(?![ \t]*+(?-x:%s))(?-x:%s).*+\n)*+
    )*+"""
    % (CONTINUATION.pattern.encode(), _USUAL_STAMP, FURTHER_CONTINUATION.pattern.encode()),
    re.VERBOSE,
)
_MID_LINE_STAMP = re.compile(rb"/(?<=[^:\n] \d\d/)\d\d(?:/\d\d)? \d\d:\d\d:\d\d[ .]")
_ANY_STAMP = re.compile(rb"\n[> \t]*+\d\d/\d\d/\d\d \d\d:")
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


def has_usual_stamp(text: bytes) -> bool:
    return _ANY_STAMP.search(text) is not None


def is_plain_log(text: bytes) -> bool:
    """May say no to a small log with an unusual multi-line message, which a closer look then clears."""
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
        or b"=3D" in start
        or b"<mailto:" in start
        or b"<br" in start
        or 4 * len(_MID_LINE_STAMP.findall(start)) > start.count(b"\n")
    )


def _is_stamped(line: bytes) -> bool:
    return parse_header(line.decode("latin-1")) is not None


def _count_lines(window: bytes) -> tuple[int, int]:
    """About how many lines have a stamp, and how many runs of lines no daemon is known to write."""
    n_stamped = n_odd = position = 0
    in_odd_run = False
    while position < len(window):
        end = window.find(b"\n", position) + 1 or len(window)
        block = _BLOCK.match(window, position)
        if block and block.end() > position:
            position = block.end()
        elif _is_stamped(window[position : min(end, position + 100)]):
            found = _UNSTAMPED.search(window, position)
            end = found.end() if found else len(window)
            n_stamped += 1 + (end - position) // 100
            position, in_odd_run = end, False
        else:
            if position > 0 and not in_odd_run:  # the first line may be cut short
                n_odd, in_odd_run = n_odd + 1, True
            elif in_odd_run and not n_stamped and position > _WINDOW:
                break
            position = end
    return n_stamped, n_odd
