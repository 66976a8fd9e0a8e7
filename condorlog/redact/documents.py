"""What goes into the bundle for each file, still under the old names: HTCondor's own text, and nothing else."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

from condorlog.events import File, Log
from condorlog.events.labels import LOG_NAME, path_of
from condorlog.read.pages import joined
from condorlog.redact.printouts import printouts
from condorlog_parsers.lines import parse_line
from condorlog_parsers.patterns import SYSLOG_WITHOUT_PID
from condorlog_parsers.spans import ZERO_DIGITS

_ESCAPE = re.compile(rb"%(?:25){0,3}([2357][0-9a-fA-F]|40)")
_FILLERS = {b"3d": b"=", b"40": b"@", b"3a": b"~"}


@dataclass
class Section:
    heading: str | None
    """What to call it as an excerpt, or None if it is not one."""
    blocks: Callable[[], Iterable[bytes]]


@dataclass
class Document:
    file: File
    sections: list[Section]

    def blocks(self) -> Iterator[bytes]:
        return (block for section in self.sections for block in section.blocks())


def shapes_of(block: bytes) -> list[str]:
    """Each line with digits as 0, and each percent escape as punctuation of equal length, which no name contains."""
    plain = _ESCAPE.sub(lambda found: _FILLERS.get(found[1].lower(), b"%") * len(found[0]), block)
    return plain.translate(ZERO_DIGITS).decode().split("\n")


def shaped_lines(block: bytes) -> Iterator[tuple[str, str]]:
    return zip(block.decode().split("\n"), shapes_of(block), strict=True)


def raw_blocks(log: Log) -> Iterator[bytes]:
    """The text that the log was read from, in runs of whole lines. Logs from one file or excerpt share it."""
    return map(joined, log.text.blocks)


def whole_document(file: File) -> Document:
    if file.logs and not file.logs[0].is_excerpt:
        return Document(file, [Section(None, partial(_own_blocks, file.logs[0], _is_syslog(file)))])
    excerpts = dict.fromkeys((heading_of(log), b"".join(_own_blocks(log, _is_syslog(file)))) for log in file.logs)
    return document_of(file, excerpts, printouts(file))


def document_of(file: File, excerpts: Iterable[tuple[str, bytes]], printed: str) -> Document:
    texts = [(None, printed.encode()), *excerpts]
    return Document(file, [Section(heading, partial(list, [text])) for heading, text in texts if text])


def heading_of(log: Log) -> str:
    """Of what a person called an excerpt, only the log's path or name is kept."""
    if log.path != path_of(log.file, log.source):
        return log.path.removeprefix(f"{log.file}/./")
    named = LOG_NAME.search(log.label.rpartition("/")[2] or log.label)
    return named[0] if named else ""


def _is_syslog(file: File) -> bool:
    return any(len(log) and log.event(0).get("syslog_tag") for log in file.logs)


def _own_blocks(log: Log, is_syslog: bool) -> Iterator[bytes]:
    """The log's text, without other programs' lines or a first line that was cut, perhaps inside a name."""
    is_own = False
    for block in raw_blocks(log):
        if is_own and not is_syslog:
            yield block
            continue
        lines = []
        for line, shape in shaped_lines(block.removesuffix(b"\n")):
            if is_syslog or not is_own:
                verdict = _is_htcondors(shape, is_syslog)
                is_own = is_own if verdict is None else verdict
            if is_own or not is_syslog:
                lines.append(f"{line}\n" if is_own else "\n")
        yield "".join(lines).encode()


@lru_cache(maxsize=100_000)
def _is_htcondors(shape: str, is_syslog: bool) -> bool | None:
    """None for a line that continues the one before."""
    parsed = parse_line(shape.rstrip(" \t"))
    if parsed is None:
        return None
    if tag := parsed.fields.get("syslog_tag"):
        return "condor" in shape[tag].lower()
    return not is_syslog or parsed.rule is not None or not SYSLOG_WITHOUT_PID.match(shape, parsed.message_start)
