"""Parses one line of a daemon's log: header, prefix and message."""

import re
from typing import NamedTuple

from condorlog_parsers.catalog import recognise
from condorlog_parsers.cut import recognise_cut
from condorlog_parsers.header import Header, parse_header, parse_prefix
from condorlog_parsers.patterns import HEADERLESS, INTRUDING_STAMP, MASKED_JOB
from condorlog_parsers.rule import Rule


class Line(NamedTuple):
    stamp: dict[str, slice]
    message_start: int
    """Where the header ends. The daemon's prefix is part of the message."""
    words_start: int
    """Where the prefix ends."""
    rule: Rule | None
    fields: dict[str, slice]
    daemons: tuple[str, ...]
    """The daemons that write this message; empty if any can."""


def parse_line(line: str) -> Line | None:
    """None if the line only continues the one before."""
    parsed = _parse(line)
    if parsed is None or parsed.rule:
        return parsed
    if MASKED_JOB.search(line) and (whole := _parse(MASKED_JOB.sub(_as_digits, line))) and whole.rule:
        return whole._replace(
            fields={name: span for name, span in whole.fields.items() if not MASKED_JOB.fullmatch(line[span])}
        )
    rule, fields = recognise_cut(line, parsed.words_start)
    return (
        parsed._replace(rule=rule, fields=parsed.fields | fields, daemons=parsed.daemons or rule.daemons)
        if rule
        else parsed
    )


def _as_digits(mask: re.Match[str]) -> str:
    return "0.".ljust(len(mask[0]), "0")


def _parse(line: str) -> Line | None:
    header = parse_header(line, 1 if line[:1] == " " else 0)  # some messages end in a newline and a space
    if header is None:
        if not line.startswith(HEADERLESS):
            return None
        header = Header({}, {}, 0)
    stamp, header_fields, start = header
    if prefix := parse_prefix(line, start):
        daemon, prefix_fields, words_start = prefix
        rule, fields = recognise(line, words_start)
        # The word "slot" is configurable, but with nothing known behind it "eth0: " is no slot.
        if rule or daemon != "startd" or line.startswith(("slot", "vm"), prefix_fields["slot"].start):
            return Line(stamp, start, words_start, rule, {**header_fields, **prefix_fields, **fields}, (daemon,))
    rule, fields = recognise(line, start)
    return Line(stamp, start, start, rule, header_fields | fields, rule.daemons if rule else ())


def is_fixed_message(line: str) -> bool:
    """Whether the line is a whole, known message in which nothing can be a user's text."""
    parsed = parse_line(line)
    if parsed is None or parsed.rule is None:
        return False
    return parsed.rule.is_fixed or parsed.words_start == len(line)


def find_intruder(line: str, start: int) -> int | None:
    """Where a second message begins in mid-line, after one that lacks its newline. Searches from `start`.

    A job's owner can put a stamp into an argument, a file name or a hold reason. So it counts only after a message
    that has no room for such text, and not after an unknown one.
    """
    found = INTRUDING_STAMP.search(line, start + 2)
    if not found:
        return None
    cut = found.start() - 2
    whole = parse_line(line)
    return cut if whole and not whole.rule and is_fixed_message(line[:cut]) else None
