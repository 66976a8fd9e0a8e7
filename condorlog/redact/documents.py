"""What goes into the bundle for each file, still under the old names: HTCondor's own text, and nothing else."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np

from condorlog.events import File, Log
from condorlog.events.labels import LOG_NAME, path_of
from condorlog.read.pages import Text, joined
from condorlog.redact.printouts import Printouts
from condorlog.redact.renaming import Marked
from condorlog_parsers.dag_names import dag_of_file
from condorlog_parsers.lines import parse_line
from condorlog_parsers.patterns import SYSLOG_WITHOUT_PID
from condorlog_parsers.spans import ZERO_DIGITS


@dataclass
class Section:
    heading: str | None
    """What to call it as an excerpt, or None if it is not one."""
    blocks: Callable[[], Iterable[bytes]]
    marked: list[Marked] = field(default_factory=list)
    """For each block, once it is marked."""


@dataclass
class Document:
    file: File
    sections: list[Section]


def raw_blocks(log: Log) -> Iterator[bytes]:
    """The text that the log was read from, in runs of whole lines. Logs from one file or excerpt share it."""
    return map(joined, log.text.blocks)


def whole_document(file: File, printouts: Printouts) -> Document:
    if file.logs and not file.logs[0].is_excerpt:
        return Document(file, [Section(None, lambda: _own_blocks(raw_blocks(file.logs[0]), _is_syslog(file)))])
    excerpts = dict.fromkeys(
        (heading_of(log), b"".join(_own_blocks(raw_blocks(log), _is_syslog(file)))) for log in file.logs
    )
    return document_of(file, excerpts, printouts.of(file))


def stretch_of(file: File, first: int, last: int) -> Document | None:
    """All that a whole log has between two times, as if the rest had rotated away."""
    starts = np.concatenate([log.messages.starts[(log.times >= first) & (log.times <= last)] for log in file.logs])
    if not len(starts):
        return None
    log = file.logs[0]
    following = log.bounds[log.bounds > starts.max()]
    text = Text.of(log.text[int(starts.min()) : int(following[0]) if len(following) else None])
    return Document(file, [Section(None, lambda: _own_blocks(map(joined, text.blocks), _is_syslog(file)))])


def document_of(file: File, excerpts: Iterable[tuple[str, bytes]], printed: str) -> Document:
    texts = [(None, printed.encode()), *excerpts]
    return Document(file, [Section(heading, partial(list, [text])) for heading, text in texts if text])


def heading_of(log: Log) -> str:
    """Of what a person called an excerpt, only the log's path or name is kept."""
    if log.path != path_of(log.file, log.source):
        return log.path.removeprefix(f"{log.file}/./")
    if dag := dag_of_file(log.label):
        return f"{dag}.dagman.out"
    named = LOG_NAME.search(log.label.rpartition("/")[2] or log.label)
    return named[0] if named else ""


def _is_syslog(file: File) -> bool:
    return any(len(log) and log.event(0).get("syslog_tag") for log in file.logs)


def _own_blocks(blocks: Iterable[bytes], is_syslog: bool) -> Iterator[bytes]:
    """A log's text, without other programs' lines or a first line that was cut, perhaps inside a name."""
    is_own = False
    for block in blocks:
        if not is_syslog:
            start = 0
            while not is_own and start < len(block):
                end = block.find(b"\n", start) + 1 or len(block)
                is_own = bool(_is_htcondors(block[start:end].translate(ZERO_DIGITS), False))
                start = start if is_own else end
            yield b"\n" * block.count(b"\n", 0, start) + block[start:]
            continue
        lines = []
        for line in block.removesuffix(b"\n").split(b"\n"):
            verdict = _is_htcondors(line.translate(ZERO_DIGITS), True)
            if is_own := is_own if verdict is None else verdict:
                lines.append(line + b"\n")
        yield b"".join(lines)


@lru_cache(maxsize=100_000)
def _is_htcondors(zeroed: bytes, is_syslog: bool) -> bool | None:
    """None for a line that continues the one before."""
    shape = zeroed.decode().rstrip()
    parsed = parse_line(shape)
    if parsed is None:
        return None
    if tag := parsed.fields.get("syslog_tag"):
        return "condor" in shape[tag].lower()
    return not is_syslog or parsed.rule is not None or not SYSLOG_WITHOUT_PID.match(shape, parsed.message_start)
