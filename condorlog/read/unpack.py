"""Decides from its first bytes what a file is, and opens it layer by layer."""

import gzip
import re
from collections.abc import Iterator
from typing import IO, Any, cast

from xopen import xopen

from condorlog.read.limits import MAX_NESTING, LimitError, Meter
from condorlog.read.skips import reason_to_skip_name
from condorlog.read.source import Source
from condorlog.read.stream import Stream
from condorlog.read.tar import BLOCK, is_tar_header, tar_members
from condorlog.read.text import read_text
from condorlog.read.zip import ZIP_STARTS, zip_members

_COMPRESSION = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\0)|(?P<zst>\x28\xb5\x2f\xfd|P\x2aM\x18)"
)
_STEP = 32 * 1024  # a decompressor that meets corrupt data drops what it has made in that call
_TOO_DEEP = f"refused: archives are nested deeper than the limit of {MAX_NESTING}"


def unpack(
    source: Source, stream: Stream, meter: Meter, *, seekable: IO[bytes] | None = None, depth: int = 0
) -> Iterator[Source]:
    """Gives the file, or the files in it. `seekable` is the file behind the stream, if a zip could be read in place."""
    try:
        n_layers = 0
        while found := _COMPRESSION.match(stream.peek(BLOCK)):
            if (n_layers := n_layers + 1) > MAX_NESTING:
                raise LimitError(_TOO_DEEP)
            stream, seekable = Stream(meter.guard(_decompress(stream, found.lastgroup), unpacks=True)), None

        start = stream.peek(BLOCK)
        is_tar = is_tar_header(start)
        if not is_tar and not start.startswith(ZIP_STARTS):
            yield read_text(source, stream)
            return
        if depth >= MAX_NESTING:
            raise LimitError(_TOO_DEEP)

        is_empty = True
        members = tar_members(source, stream, meter) if is_tar else zip_members(source, stream, meter, seekable)
        for member, content in members:
            is_empty = False
            if content is None:
                yield member
            elif reason := reason_to_skip_name(member.name):
                yield member.note(reason)
            else:
                yield from unpack(member, content, meter, depth=depth + 1)
        if is_empty and not source.notes:
            source.note("skipped: empty archive")
        if source.notes:
            yield source
    except LimitError as refusal:
        yield source.note(str(refusal), damaged=True)


def _decompress(packed: Stream, kind: str | None) -> Iterator[bytes]:
    file = cast(IO[bytes], packed)
    # Both xopen's gzip reader and the buffer it puts around zstd drop the last lines before a truncation.
    with gzip.open(file) if kind == "gz" else xopen(file, "rb", threads=0, format=kind) as opened:
        reader: Any = getattr(opened, "raw", opened)
        while chunk := reader.read1(_STEP):
            yield chunk
    if packed.damage:
        raise EOFError
