"""Streams the members of a tar archive, and reads on past damage."""

import tarfile
from collections.abc import Iterator
from typing import IO, cast

from condorlog.read.limits import Meter
from condorlog.read.source import Source, member_of
from condorlog.read.stream import CHUNK, ByteStream

BLOCK = tarfile.BLOCKSIZE
_LATEST_TIME = 1 << 33  # a header can hold any number, and 0 where the time was left out
_HEADER_ERRORS = (tarfile.TarError, ValueError, IndexError, OverflowError, RecursionError)


def is_tar(start: bytes) -> bool:
    """Also true if the first header is damaged but still has the format's mark."""
    return start[257:263] == b"ustar\0" or start[257:265] == b"ustar  \0" or _is_header(start)


def _is_header(block: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(block, "utf-8", "replace")
    except _HEADER_ERRORS:
        return False
    return True


def tar_members(archive: Source, stream: ByteStream, meter: Meter) -> Iterator[tuple[Source, ByteStream | None]]:
    """Gives each member with its content, if it has any. Damage to the archive is noted on `archive`."""
    place = "at its start"
    corrupt_at = None
    while True:
        padding = _skip_padding(stream)
        if len(block := stream.peek(BLOCK)) < BLOCK:
            break
        # tarfile ends in silence at a bad header, so each member is opened as if it began an archive.
        if not (opened := _open_at_header(stream, block)):
            corrupt_at = corrupt_at or place
            continue
        tar, info = opened
        member = member_of(archive, info.name, info.mtime if 0 < info.mtime < _LATEST_TIME else None)
        if info.isreg():
            yield member, ByteStream(meter.guard(_content(tar, info, stream), unpacks=info.issparse()))
        elif info.islnk() or info.issym():
            yield member.note(f"skipped: a link to {info.linkname}"), None
        elif not info.isdir():
            yield member.note("skipped: a FIFO, socket or device"), None
        place = f"{'after' if stream.seek(tar.offset) == tar.offset else 'in'} {info.name}"

    if corrupt_at:
        archive.note(f"corrupt {corrupt_at}; read on from the next intact file, if any", damaged=True)
    if stream.damage or not padding:  # a whole archive ends with blocks of zeros
        archive.note(f"{stream.damage or 'truncated'}: reading stopped {place}", damaged=True)


def _skip_padding(stream: ByteStream) -> bool:
    """Skips blocks of zeros, which also lie between archives that were joined with cat."""
    start = stream.tell()
    while stream.peek(BLOCK) == bytes(BLOCK):
        ahead = stream.peek(CHUNK)
        n_zeros = len(ahead) if ahead == bytes(CHUNK) else len(ahead) - len(ahead.lstrip(b"\0"))
        stream.read(n_zeros // BLOCK * BLOCK)
    return stream.tell() > start


def _open_at_header(stream: ByteStream, block: bytes) -> tuple[tarfile.TarFile, tarfile.TarInfo] | None:
    """Moves on by at least one block, whether or not a member starts here."""
    if not _is_header(block):
        # Every format since 1988 has this word in each header, which makes the next one quick to find.
        ahead = stream.peek(CHUNK)
        found = ahead.find(b"ustar", BLOCK)
        stream.read((len(ahead) if found < 0 else found) // BLOCK * BLOCK)
        return None
    try:
        tar = tarfile.TarFile(fileobj=cast(IO[bytes], stream), encoding="utf-8", errors="replace")
        return (tar, info) if (info := tar.next()) else None
    except _HEADER_ERRORS:
        return None


def _content(tar: tarfile.TarFile, info: tarfile.TarInfo, stream: ByteStream) -> Iterator[bytes]:
    # tarfile's own reader drops the last chunk of a truncated member, so it is used only to fill in holes.
    read = cast(IO[bytes], tar.extractfile(info)).read if info.issparse() else stream.read
    left = info.size
    try:
        while left > 0 and (chunk := read(min(left, CHUNK))):
            left -= len(chunk)
            yield chunk
    except tarfile.ReadError:
        pass
    if left > 0:
        raise EOFError
