"""Makes a `Log` of a file's job events, so that they are followed, quoted and tabled as a daemon's messages are."""

from itertools import accumulate

import numpy as np

from condorlog.basics.numbering import Numbering
from condorlog.basics.times import UNDATED, from_datetime
from condorlog.events.log import Log
from condorlog.events.scan import Messages
from condorlog.events.shapes import Shape, shared_shape
from condorlog.events.stamps import fill_gaps
from condorlog.model.daemons import JOB_EVENTS
from condorlog.read.pages import Text
from condorlog_parsers.job_events import JobEvent


def event_log(file: str, entries: list[JobEvent]) -> Log:
    lines, shapes = zip(*map(_line, entries), strict=True)
    times = np.array([from_datetime(entry.time) if entry.time else UNDATED for entry in entries], np.int64)
    numbers = Numbering[Shape]()
    messages = Messages(
        starts=np.fromiter(accumulate(map(len, lines[:-1]), initial=0), np.int64),
        shape_ids=np.array([numbers[shape] for shape in shapes], np.uint32),
        logged=fill_gaps(times, times != UNDATED),
    )
    log = Log(file, JOB_EVENTS, Text.of(b"".join(lines)), messages, list(numbers), messages.starts)
    log.given_lines = np.array([entry.line for entry in entries], np.int64)
    return log


def _line(entry: JobEvent) -> tuple[bytes, Shape]:
    """The fields stand where a daemon's line has its header. The message is the entry's headline and reason."""
    line, spans = b"", []
    for name, value in entry.fields.items():
        start, line = len(line), line + str(value).encode()
        spans.append((name, start, len(line)))
    message_start = words_start = len(line)
    line += entry.headline.encode()
    if entry.reason:
        line += b" " if entry.headline.endswith((".", ":", "!")) else b": "
        words_start, line = len(line), line + entry.reason.encode()
        spans.append(("reason", words_start, len(line)))
    return line + b"\n", shared_shape(tuple(spans), entry.kind, message_start, words_start, None, (), None, None)
