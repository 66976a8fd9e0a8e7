"""Turns the bytes of one plain file into clean lines of UTF-8."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import webencodings

from condorlog.read.limits import MAX_LINE, Meter
from condorlog.read.paste import split_paste
from condorlog.read.secrets import remove_secrets
from condorlog.read.skips import reason_to_skip_content
from condorlog.read.source import Source
from condorlog.read.stream import Stream

_NUL_RUN = re.compile(rb"\0\0+")
_TORN_LINE = re.compile(rb"^[^\n]*\0(?=\d\d?/\d\d?[/ ]|\d{4}-\d\d-\d\d|\(?\d{10}\b)", re.MULTILINE)


def read_text(source: Source, stream: Stream, meter: Meter) -> Source:
    """Fills in the source's text, or notes why it has none."""
    pieces = meter.guard(_decode(stream), unpacks=False)  # a bad byte triples in size when it is replaced
    start = next(pieces, b"")
    if reason := reason_to_skip_content(source.name, start):
        return source.note(reason)
    text = _join_cutting_long_lines(source, _unify_line_ends(chain([start], pieces)))
    text = _drop_nuls(source, text)

    if stream.damage:
        where = f"in line {_line_at(text, len(text)):,}" if text else "before the first line"
        source.note(f"{stream.damage}: reading stopped {where}", damaged=True)
    elif not text and not source.notes:
        source.note("skipped: empty file")
    if text and not text.endswith(b"\n"):
        text += b"\n"
        if not stream.damage:
            source.note("the last line has no line end, so it may be cut short")

    # A secret that was wrapped over two lines must be whole again before it can be found.
    source.paste = split_paste(text) if text else None
    if source.paste is None:
        source.text = _without_secrets(source, text)
    else:
        source.paste.prose = _without_secrets(source, source.paste.prose.encode()).decode()
        for excerpt in source.paste.excerpts:
            excerpt.text = _without_secrets(source, excerpt.text)
            excerpt.label = remove_secrets(excerpt.label.encode())[0].decode()
    return source


def _without_secrets(source: Source, text: bytes) -> bytes:
    text, n_removed = remove_secrets(text)
    source.n_secrets += n_removed
    return text


def _decode(stream: Stream) -> Iterator[bytes]:
    """Gives pieces of valid UTF-8, each shorter than MAX_LINE, with every run of NULs shrunk to one."""
    decoded, _ = webencodings.iter_decode(iter(stream.read, b""), webencodings.UTF8)
    after_nul = False
    for characters in decoded:
        piece: bytes = characters.encode()
        if b"\0" in piece:
            piece = _NUL_RUN.sub(b"\0", piece)
        if after_nul:
            piece = piece.removeprefix(b"\0")
        if piece:
            after_nul = piece.endswith(b"\0")
            yield piece


def _unify_line_ends(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """A lone CR ends a line only in a file with no LF. Elsewhere editors do not count it, so it becomes a space."""
    lone_cr, held = b"", b""
    for piece in pieces:
        piece, held = held + piece, b""
        if not lone_cr and b"\n" in piece:
            lone_cr = b" "
        if b"\r" in piece:
            kept = piece.removesuffix(b"\r").removesuffix(b"\r")  # their LF may be in the next piece
            # Twice, for the CR CR LF that a second conversion to Windows line ends leaves.
            piece, held = kept.replace(b"\r\n", b"\n").replace(b"\r\n", b"\n"), piece[len(kept) :]
            if b"\r" in piece:
                lone_cr = lone_cr or b"\n"
                piece = piece.replace(b"\r", lone_cr)
        yield piece
    if held:
        yield b"\n"


def _join_cutting_long_lines(source: Source, pieces: Iterable[bytes]) -> bytes:
    """Pieces are shorter than the limit, so only a line that spans several can pass it."""
    joined = io.BytesIO()  # grows in place and hands over its bytes uncopied
    length = 0  # of the line still open, with what was cut from it
    cuts = []
    for piece in pieces:
        end = piece.find(b"\n")
        end = len(piece) if end < 0 else end
        if length + end <= MAX_LINE:
            joined.write(piece)
        else:
            if length <= MAX_LINE:
                cuts.append(joined.tell())
                joined.write(piece[: MAX_LINE - length].decode(errors="ignore").encode())  # no half character
            joined.write(piece[end:])
        length = length + end if end == len(piece) else len(piece) - piece.rfind(b"\n") - 1
    text = joined.getvalue()
    if cuts:
        others = f" and {len(cuts) - 1:,} more" if len(cuts) > 1 else ""
        source.note(f"line {_line_at(text, cuts[0]):,}{others} cut at the limit of {MAX_LINE >> 20} MiB", damaged=True)
    return text


def _drop_nuls(source: Source, text: bytes) -> bytes:
    if (first := text.find(b"\0")) < 0:
        return text
    note = f"NUL bytes in line {_line_at(text, first):,}, as a crash or full disk leaves; messages may be missing there"
    source.note(note, damaged=True)
    # Where NULs tore a message off and a new one follows, the stub would hide the new one's stamp.
    return _TORN_LINE.sub(b"", text).replace(b"\0", b"")


def _line_at(text: bytes, offset: int) -> int:
    return text.count(b"\n", 0, offset) + 1
