"""Sorts lines by the heading that stands above them."""

from collections.abc import Iterator

from condorlog.read.labels.parts import Labelled, Part
from condorlog.read.paste.plain import SAMPLED_ABOVE
from condorlog_parsers.margins import HEADING

_OPENING = 16 << 10


def by_heading(part: Part) -> Iterator[Labelled] | None:
    """In a mail, `tail`'s headings and rulers stand among others, and are left to `split_paste`."""
    opening = part.text[:_OPENING]
    if not any(mark in opening for mark in (b"==> ", b" output:\n", b" >>\n", b"---\n")):
        return None
    may_be_mail = part.given_lines is None and len(part.text) <= SAMPLED_ABOVE
    for number, line in enumerate(opening.split(b"\n")):
        found = HEADING.fullmatch(line)
        if found and (not number if found["ruler"] else not (found["file"] and may_be_mail)):
            return _labelled(part, has_rulers=bool(found["ruler"]))
    return None


def _labelled(part: Part, has_rulers: bool) -> Iterator[Labelled]:
    label, between_rulers = b"", False
    for number, line in enumerate(part.lines()):
        found = HEADING.fullmatch(line, 0, len(line) - 1)
        if found and not found["ruler"]:
            label = found[found.lastindex or 0]
        elif found and has_rulers:
            between_rulers = not between_rulers
        elif between_rulers:
            label = line.strip().partition(b" ")[0]
        else:
            yield label, number, line
