"""Sorts the lines of a pasted text into log excerpts and prose."""

import re
from dataclasses import dataclass

from condorlog.read.paste import wording
from condorlog.read.paste.claims import join_claim_ids
from condorlog.read.paste.escapes import numbered_lines, unescape
from condorlog.read.paste.heads import mark_heads
from condorlog.read.paste.known import is_known
from condorlog.read.paste.plain import SAMPLED_ABOVE, is_plain_log, sample
from condorlog.read.paste.reflow import mend_stamps, split_at_stamps
from condorlog.read.paste.rows import Row, mark_job_events, unquote
from condorlog.read.paste.undated import mark_undated
from condorlog.read.paste.unwrap import unwrap
from condorlog.read.paste.wrapping import Wrapping
from condorlog_parsers.patterns import ANY_STAMP, CONTINUATION, FURTHER_CONTINUATION, HEADERLESS

_QUOTE_MARKS = re.compile(r"\n(?:>[ ]?)++")
_TRAILING_ELISION = re.compile(r" ?(?:\[\.\.\.\]|\.\.\.)$")
_LABEL_REACH = 3
_MAX_UNUSUAL_LINES = 5


@dataclass
class Excerpt:
    text: bytes
    """The log as the daemon wrote it."""
    lines: list[int]
    """For each line of the text, the line of the file on which it begins."""
    label: str
    """What the surroundings call it: a heading or a shell command."""


@dataclass
class Paste:
    excerpts: list[Excerpt]
    prose: str
    """The file without quote marks and with the excerpts blanked, so that each line keeps its number."""


def split_paste(text: bytes) -> Paste | None:
    """None for an untouched log. Wrapped secrets are rejoined, but not yet removed."""
    if is_plain_log(text):
        return None
    if len(text) > SAMPLED_ABOVE and not _may_hold_log(text):
        return Paste([], _QUOTE_MARKS.sub("\n", "\n" + unescape(text))[1:])

    rows = _rows(text)
    prose = [""] * (text.count(b"\n") + 1)
    excerpts, others = _sort(rows)
    for row in others:
        prose[row.number - 1] = row.indent + row.text
    if not excerpts:  # a line without a stamp stays in the prose as well, since it may be a hold reason
        mark_undated(rows)
        return Paste(_sort(rows)[0], "\n".join(prose))
    is_a_log = _is_unchanged(text, excerpts) or _has_only_odd_messages(text, excerpts, prose)
    return None if is_a_log else Paste(excerpts, "\n".join(prose))


def _sort(rows: list[Row]) -> tuple[list[Excerpt], list[Row]]:
    """The excerpts, and the rows that are in none."""
    if not any(row.is_head for row in rows):
        return [], rows
    wrapping = Wrapping(rows)
    excerpts: list[Excerpt] = []
    others: list[Row] = []
    between: list[str] = []
    index = 0
    while index < len(rows):
        row = rows[index]
        if row.is_head:
            lines, index = _read_excerpt(rows, index, wrapping)
            label = _label(between, excerpts[-1].label if excerpts else "")
            excerpts.append(Excerpt("".join(f"{line}\n" for _, line in lines).encode(), [n for n, _ in lines], label))
            between = []
        else:
            others.append(row)
            between.append(row.text)
            index += 1
    return excerpts, others


def _has_only_odd_messages(text: bytes, excerpts: list[Excerpt], prose: list[str]) -> bool:
    """Whether it is a whole log, and the few "prose" lines belong to multi-line messages in plain English."""
    lines, said = text.split(b"\n"), [number for number, line in enumerate(prose) if line.strip()]
    kept = [(line, number) for one in excerpts for line, number in zip(one.text.split(b"\n"), one.lines, strict=False)]
    return (
        len(kept) >= 20 * len(said) > 0
        and b"STARTING UP" in text
        and not any(one.label for one in excerpts)
        and all(number > 0 and prose[number].strip(" .[]-<>") not in ("", "snip") for number in said)
        and all(line.rstrip() == lines[number - 1].rstrip() for line, number in kept)
        and said[-1] + 1 < kept[-1][1]
    )


def _rows(text: bytes) -> list[Row]:
    rows = unquote(numbered_lines(text))
    mark_job_events(rows)
    rows = mend_stamps(rows)
    mark_heads(rows)
    return join_claim_ids(list(split_at_stamps([row for row in rows if row.text])))


def _may_hold_log(text: bytes) -> bool:
    return bool(ANY_STAMP.search(text)) or any(row.is_head for window in sample(text) for row in _rows(window))


def _read_excerpt(rows: list[Row], index: int, wrapping: Wrapping) -> tuple[list[tuple[int, str]], int]:
    """The numbered lines of the excerpt that begins at `index`, and the index after it."""
    lines: list[tuple[int, str]] = []
    first = head = rows[index]
    in_block = False
    while index < len(rows):
        row = rows[index]
        indent = "" if row.is_head else row.indent.removeprefix(head.indent)
        if row.is_head:
            if row.depth != first.depth and not row.mid_line:
                break
            head, in_block = row, row.text.startswith(HEADERLESS)
        elif _is_continuation(indent + row.text, row, head, in_block) or _is_enclosed(rows, index):
            in_block = True
        else:
            break
        line, n_rows = unwrap(rows, index, head, wrapping)
        lines.append((row.number - row.lines_up, indent + _without_elision(line)))
        index += n_rows
    return lines, index


def _is_continuation(line: str, row: Row, head: Row, in_block: bool) -> bool:
    if row.after_blank and not head.after_blank and not head.text.endswith(":"):
        return False
    if head.text.startswith("Stack dump") and " " not in row.text and "/" in row.text:
        return True
    return (FURTHER_CONTINUATION if in_block else CONTINUATION).match(line) is not None


def _is_enclosed(rows: list[Row], index: int) -> bool:
    """A few unstamped lines between two messages belong to the log, unless they read as prose."""
    for row in rows[index : index + _MAX_UNUSUAL_LINES + 1]:
        if row.after_blank or row.is_head:
            return not row.after_blank
        if wording.reads_as_prose(row.text):
            return False
    return False


def _without_elision(line: str) -> str:
    """Removes a "..." that a person added, if that makes the message a known one."""
    found = _TRAILING_ELISION.search(line, max(len(line) - 6, 0))
    return line[: found.start()] if found and not is_known(line) and is_known(line[: found.start()]) else line


def _label(between: list[str], previous: str) -> str:
    words = [line for line in between if not wording.is_mark(line)][: -_LABEL_REACH - 1 : -1]
    if not words:
        return previous if any(map(wording.ELISION.fullmatch, between)) else ""
    if head := wording.FILE_HEAD.fullmatch(words[0]):
        return head[1]
    return next(filter(wording.LOG_NAME.search, words), words[0] if wording.is_label(words[0]) else "")


def _is_unchanged(text: bytes, excerpts: list[Excerpt]) -> bool:
    """Whether it was a plain log after all, perhaps with its first line cut short."""
    if len(excerpts) != 1:
        return False
    opening, _, rest = text.partition(b"\n")
    if excerpts[0].lines[0] == 2 and not wording.introduces(opening[:200].decode(errors="ignore")):
        text = rest
    return _bare_lines(text) == _bare_lines(excerpts[0].text)


def _bare_lines(text: bytes) -> list[bytes]:
    return [bare for line in text.split(b"\n") if (bare := line.rstrip())]
