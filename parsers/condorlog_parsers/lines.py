"""Parses one line of a daemon's log: header, prefix and message."""

from typing import NamedTuple

from condorlog_parsers.catalog import recognise
from condorlog_parsers.header import Header, parse_header, parse_prefix
from condorlog_parsers.rule import Rule

# A crashing daemon writes these without a header. Any other such line continues the message before it.
_HEADERLESS = ("Caught signal ", "Stack dump for process ")


class Line(NamedTuple):
    stamp: dict[str, slice]
    message_start: int
    """Where the header ends. The daemon's prefix is part of the message."""
    words_start: int
    """Where the prefix ends."""
    rule: Rule | None
    fields: dict[str, slice]
    daemons: tuple[str, ...]
    """Who could have written it; empty if anyone."""


def parse_line(line: str) -> Line | None:
    """None if the line only continues the one before."""
    header = parse_header(line, int(line.startswith(" ")))  # some messages end in a newline and a space
    if header is None:
        if not line.startswith(_HEADERLESS):
            return None
        header = Header({}, {}, 0)
    prefix = parse_prefix(line, header.end)
    start = prefix.end if prefix else header.end
    rule, fields = recognise(line[start:])
    if prefix and not rule and prefix.daemon == "startd" and not line[header.end :].lstrip().startswith(("slot", "vm")):
        # The word "slot" is configurable, but with nothing known behind it "eth0: " is no slot.
        prefix, start = None, header.end
        rule, fields = recognise(line[start:])
    return Line(
        header.stamp,
        header.end,
        start,
        rule,
        header.fields
        | (prefix.fields if prefix else {})
        | {name: slice(span.start + start, span.stop + start) for name, span in fields.items()},
        (prefix.daemon,) if prefix else rule.daemons if rule else (),
    )
