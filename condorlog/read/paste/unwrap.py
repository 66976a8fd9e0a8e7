"""Decides how many of the rows after a line's first are the rest of it, and joins them."""

import re
from collections.abc import Iterator

from condorlog.read.paste.known import is_known
from condorlog.read.paste.rows import Row
from condorlog.read.paste.wording import is_heading, is_mark, is_personal, is_sentence
from condorlog.read.paste.wrapping import Wrapping, continues_ruler
from condorlog_parsers.header import parse_header, parse_prefix
from condorlog_parsers.patterns import ATTRIBUTE, CONTINUATION, FURTHER_CONTINUATION

_MAX_PIECES = 200
_MAX_PARSED_PIECES = 16
_LOOK_AHEAD = 4
_OPENS_WITH_NAME = re.compile(r"slot[\d_]+@|<\d")
_BRACKETS = (("<", ">"), ("(", ")"), ("[", "]"))


def unwrap(rows: list[Row], start: int, head: Row, wrapping: Wrapping) -> tuple[str, int]:
    """The line that begins at `start`, within the message of `head`, and the number of rows it takes."""
    pieces, glues = [rows[start].text], [""]
    text, n_likely = pieces[0], 1
    for index in range(start + 1, min(len(rows), start + _MAX_PIECES)):
        row = rows[index]
        if row.is_head or is_heading(row.text) or len(pieces) >= n_likely + _LOOK_AHEAD:
            break
        if n_likely == len(pieces) and _seems_wrapped(rows, start, index, text, head, wrapping):
            n_likely += 1
        elif not rows[start].is_head:
            break
        pieces.append(row.text)
        glues.append(wrapping.glue(head, text, rows[index - 1], row))
        text += glues[-1] + row.text
    if rows[start].is_head and len(pieces) > 1 and n_likely <= _MAX_PARSED_PIECES:
        for count in _counts_to_try(rows, start, n_likely, len(pieces), wrapping):
            if known := next(filter(is_known, _spellings(pieces[:count], glues[:count])), None):
                return known, count
    return _join(pieces[:n_likely], glues[:n_likely]), n_likely


def _counts_to_try(rows: list[Row], start: int, n_likely: int, n_pieces: int, wrapping: Wrapping) -> Iterator[int]:
    """How many rows to try joining: first as the layout suggests, then more, then fewer."""
    yield n_likely
    yield from range(n_likely + 1, n_pieces + 1)
    for count in range(n_likely - 1, 0, -1):
        dropped = rows[start + count]
        if wrapping.evident_glue(rows[start + count - 1].text, dropped.text) == "":
            return
        if not (wrapping.is_evident and _leads_to_message(rows, start + n_likely - 1)):
            yield count


def _spellings(pieces: list[str], glues: list[str]) -> Iterator[str]:
    yield _join(pieces, glues)
    for index in range(1, len(pieces)):
        yield _join(pieces, [*glues[:index], "" if glues[index] else " ", *glues[index + 1 :]])


def _join(pieces: list[str], glues: list[str]) -> str:
    return "".join(glue + piece for glue, piece in zip(glues, pieces, strict=True))


def _leads_to_message(rows: list[Row], index: int) -> bool:
    """Whether the next message follows as closely as this row followed the one before."""
    after = rows[index + 1] if index + 1 < len(rows) else None
    return after is not None and after.is_head and after.after_blank <= rows[index].after_blank


def _seems_wrapped(rows: list[Row], start: int, index: int, text: str, head: Row, wrapping: Wrapping) -> bool:
    first, before, row = rows[start], rows[index - 1], rows[index]
    is_tight = wrapping.was_full(before.width, row)
    is_own_line = _is_own_line(row, first, head)
    if is_own_line and not first.is_head:
        return "[0x" in row.text and " " not in text and not text.endswith("]")  # the end of a stack frame
    if _closes_bracket(text, row.text) and not row.text.startswith("|"):
        return True
    if before is first and _is_header_only(text):
        return is_tight or not (is_personal(row.text) or row.after_blank > first.after_blank)
    if is_own_line:  # an attribute that stands alone is more often the end of a message than an ad
        return bool(ATTRIBUTE.match(row.text)) and is_tight and wrapping.is_evident and _leads_to_message(rows, index)
    if (is_mark(row.text) and not continues_ruler(text, row.text)) or text.endswith("frames)"):
        return False
    # Where a wrapped text was wrapped again, a short piece is followed by more, so all pieces count.
    if not wrapping.was_full(max(before.width, first.width + len(text) - len(first.text)), row):
        return False
    if is_tight and not row.after_blank and wrapping.evident_glue(text, row.text) == "":
        return True
    if row.after_blank and not (head.after_blank or _leads_to_message(rows, index) or is_tight):
        return False
    if is_tight and _OPENS_WITH_NAME.match(row.text) and not row.text.endswith("?"):
        return True
    if is_personal(row.text):
        return is_tight and wrapping.is_evident and wrapping.is_familiar(row.text) and not row.text[0].isupper()
    if not is_sentence(row.text):
        return True
    if row.text[0].isupper() and (row.after_blank > head.after_blank or row.text.endswith((":", ","))):
        return False
    if is_tight and wrapping.is_evident and _leads_to_message(rows, index):
        return True
    if wrapping.is_stock_phrase(row.text):
        return is_tight or wrapping.is_evident
    # A message that is whole as it stands might end in free text, which would swallow any sentence.
    return is_tight and wrapping.is_familiar(row.text) and not is_known(text)


def _is_own_line(row: Row, first: Row, head: Row) -> bool:
    line = row.indent.removeprefix(head.indent) + row.text
    return (CONTINUATION if first.is_head else FURTHER_CONTINUATION).match(line) is not None


def _is_header_only(text: str) -> bool:
    header = parse_header(text)
    return header is not None and (parse_prefix(f"{text} ", header.end) or header).end >= len(text)


def _closes_bracket(text: str, more: str) -> bool:
    tail = text[-1000:]
    return any(
        tail.rfind(opener) > tail.rfind(closer) and closer in more.replace("->", "").partition(opener)[0]
        for opener, closer in _BRACKETS
    )
