"""Decides from its first bytes what a file is, and opens it layer by layer."""

import gzip
import re
from collections.abc import Iterator
from typing import IO, Any, cast

from xopen import xopen

from condorlog.read.limits import MAX_NESTING, LimitError, Meter
from condorlog.read.skips import reason_to_skip_name
from condorlog.read.source import Source
from condorlog.read.stream import ByteStream
from condorlog.read.tar import BLOCK, is_tar, tar_members
from condorlog.read.text import read_text
from condorlog.read.zip import ZIP_STARTS, zip_members

_COMPRESSION = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\0)|(?P<zst>\x28\xb5\x2f\xfd|P\x2aM\x18)"
)
_STEP = 32 * 1024  # a decompressor that meets corrupt data drops what it has made in that call
_TOO_DEEP = f"refused: archives are nested deeper than the limit of {MAX_NESTING}"


def unpack(
    source: Source, stream: ByteStream, meter: Meter, *, seekable: IO[bytes] | None = None, depth: int = 0
) -> Iterator[Source]:
    """Gives the file, or the files in it. `seekable` is the file behind the stream, if a zip could be read in place."""
    try:
        content = _decompressed(stream, meter)
        start = content.peek(BLOCK)
        if is_tar(start):
            yield from _unpack_members(source, tar_members(source, content, meter), meter, depth + 1)
        elif start.startswith(ZIP_STARTS):
            members = zip_members(source, content, meter, seekable if content is stream else None)
            yield from _unpack_members(source, members, meter, depth + 1)
        else:
            yield from read_text(source, content, meter)
    except LimitError as refusal:
        yield source.note(str(refusal), damaged=True)


def _unpack_members(
    archive: Source, members: Iterator[tuple[Source, ByteStream | None]], meter: Meter, depth: int
) -> Iterator[Source]:
    if depth > MAX_NESTING:
        raise LimitError(_TOO_DEEP)
    is_empty = True
    for member, content in members:
        is_empty = False
        if content is None:
            yield member
        elif reason := reason_to_skip_name(member.name):
            yield member.note(reason)
        else:
            yield from unpack(member, content, meter, depth=depth)
    if archive.notes:
        yield archive
    elif is_empty:
        yield archive.note("skipped: empty archive")


def _decompressed(stream: ByteStream, meter: Meter) -> ByteStream:
    """Takes off each layer of compression: a download or a second logrotate can add one."""
    for _ in range(MAX_NESTING + 1):
        if not (found := _COMPRESSION.match(stream.peek(BLOCK))):
            return stream
        stream = ByteStream(meter.guard(_decompress(stream, found.lastgroup), unpacks=True))
    raise LimitError(_TOO_DEEP)


def _decompress(packed: ByteStream, kind: str | None) -> Iterator[bytes]:
    file = cast(IO[bytes], packed)
    # Both xopen's gzip reader and the buffer it puts around zstd drop the last lines before a truncation.
    with gzip.open(file) if kind == "gz" else xopen(file, "rb", threads=0, format=kind) as opened:
        reader: Any = getattr(opened, "raw", opened)
        while chunk := reader.read1(_STEP):
            yield chunk
    if packed.damage:  # which can fall just between two joined parts, where the decompressor sees nothing wrong
        raise EOFError
