"""Turns the bytes of one plain file into clean lines of UTF-8."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import cast

import webencodings

from condorlog.model.manifest import is_manifest, read_manifest
from condorlog.read.labels import Part, split_by_label
from condorlog.read.limits import MAX_LINE, Meter
from condorlog.read.pages import Text, TextPage, paged
from condorlog.read.paste import Paste, split_paste
from condorlog.read.paste.plain import SAMPLED_ABOVE, is_plain_log
from condorlog.read.secrets import remove_secrets
from condorlog.read.skips import NUL_RUN, is_job_history, reason_to_skip_content
from condorlog.read.source import Source
from condorlog.read.stream import ByteStream
from condorlog_parsers.patterns import COLOUR, TORN_LINE


def read_text(source: Source, stream: ByteStream, meter: Meter) -> Iterator[Source]:
    """Fills in the source's text, or notes why it has none. If its lines have labels, each label gives a source."""
    pieces = meter.guard(_decode(stream), unpacks=False)  # a bad byte triples in size when it is replaced
    start = next(pieces, b"")
    if reason := reason_to_skip_content(source.name, start):
        yield source.note(reason)
        return
    if is_manifest(start):
        yield _with_manifest(source, chain([start], pieces))
        return
    text = _pack(source, _unify_line_ends(chain([start], pieces)))

    if stream.damage:
        where = f"in line {text.line_at(len(text)):,}" if text else "before the first line"
        source.note(f"{stream.damage}: reading stopped {where}", damaged=True)
    elif not text and not source.notes:
        source.note("skipped: empty file")
    if text and text[-1:] != b"\n":
        text = Text([*text.pages[:-1], TextPage.of(text.pages[-1].unpack() + b"\n")])
        if not stream.damage:
            source.note("the last line has no line end, so it may be cut short")

    if is_job_history(source.name, start):
        source.history = text
        yield source
        return
    n_lines = text.line_at(len(text))
    for number, part in enumerate(split_by_label(text)):
        own = Source(source.name, modified=source.modified) if number else source
        own.label = _without_secrets(own, part.label.encode()).decode()
        own.is_excerpt = part.is_picked(n_lines)
        yield own.note("skipped: another program's lines") if part.is_another_programs() else _with_text(own, part)


def _with_text(source: Source, part: Part) -> Source:
    # A secret that was wrapped over two lines must be whole again before it can be found.
    paste = _paste_in(part.text)
    if paste is None:
        source.text, source.given_lines = part.text, part.given_lines
        return source
    paste.prose = _without_secrets(source, paste.prose.encode()).decode()
    for excerpt in paste.excerpts:
        excerpt.text = _without_secrets(source, excerpt.text)
        excerpt.label = remove_secrets(excerpt.label.encode())[0].decode()
    source.paste = part.renumbered(paste)
    return source


def _with_manifest(source: Source, pieces: Iterable[bytes]) -> Source:
    try:
        source.manifest = read_manifest(remove_secrets(b"".join(pieces))[0])
    except ValueError as error:
        return source.note(f"{error}, so what the bundle lacks is not known", damaged=True)
    return source.note("the list of what `condorlog collect` fetched")


def _paste_in(text: Text) -> Paste | None:
    """A large log is only sampled, and never unpacked whole."""
    if not text or (len(text) > SAMPLED_ABOVE and is_plain_log(cast(bytes, text))):
        return None
    return split_paste(bytes(text))


def _without_secrets(source: Source, text: bytes) -> bytes:
    text, n_removed = remove_secrets(text)
    source.n_secrets += n_removed
    return text


def _decode(stream: ByteStream) -> Iterator[bytes]:
    """Gives pieces of valid UTF-8, each shorter than MAX_LINE, with every run of NULs shrunk to one."""
    decoded, _ = webencodings.iter_decode(iter(stream.read, b""), webencodings.UTF8)
    after_nul = False
    for characters in decoded:
        piece: bytes = characters.encode()
        if b"\0" in piece:
            piece = NUL_RUN.sub(b"\0", piece)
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


def _pack(source: Source, pieces: Iterable[bytes]) -> Text:
    cuts: list[int] = []
    pages, with_nuls = [], []
    for number, page in enumerate(paged(_cut_long_lines(pieces, cuts))):
        pages.append(TextPage.of(_without_colours(page)))
        with_nuls += [number] * (b"\0" in page)
    text = Text(pages)
    if cuts:
        others = f" and {len(cuts) - 1:,} more" if len(cuts) > 1 else ""
        source.note(f"line {text.line_at(cuts[0]):,}{others} cut at the limit of {MAX_LINE >> 20} MiB", damaged=True)
    if not with_nuls:
        return text
    line = text.line_at(text.starts[with_nuls[0]] + pages[with_nuls[0]].unpack().index(b"\0"))
    source.note(
        f"NUL bytes in line {line:,}, as a crash or full disk leaves; messages may be missing there", damaged=True
    )
    for number in with_nuls:
        # Where NULs tore a message off and a new one follows, the stub would hide the new one's stamp.
        pages[number] = TextPage.of(TORN_LINE.sub(b"", pages[number].unpack()).replace(b"\0", b""))
    return Text(page for page in pages if page.size)


def _without_colours(page: bytes) -> bytes:
    return COLOUR.sub(b"", page) if b"\x1b" in page or COLOUR.search(page, 0, 500) else page


def _cut_long_lines(pieces: Iterable[bytes], cuts: list[int]) -> Iterator[bytes]:
    """Adds to `cuts` where it cut. Pieces are shorter than the limit, so only a line that spans several can pass it."""
    size = length = 0  # of the text so far, and of the line still open with what was cut from it
    for piece in pieces:
        end = piece.find(b"\n")
        end = len(piece) if end < 0 else end
        if length + end <= MAX_LINE:
            kept = piece
        elif length <= MAX_LINE:
            cuts.append(size)
            kept = piece[: MAX_LINE - length].decode(errors="ignore").encode() + piece[end:]  # no half character
        else:
            kept = piece[end:]
        length = length + end if end == len(piece) else len(piece) - piece.rfind(b"\n") - 1
        size += len(kept)
        if kept:
            yield kept
