"""Streams the members of a zip archive, also when its index is lost."""

import io
import re
import stat
import struct
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, cast

from condorlog.read.limits import Meter
from condorlog.read.source import Source, member_of
from condorlog.read.stream import READ_ERRORS, ByteStream

_MEMBER_START = b"PK\3\4"
ZIP_STARTS = (_MEMBER_START, b"PK\5\6")
_HEADER = struct.Struct("<6xHHHH4xI4xHH")  # flags, method, time, date, packed size, lengths of name and extra field
_NEXT_RECORD = re.compile(rb"PK(?:\x07\x08|\x03\x04|\x01\x02)|\Z")
_ENCRYPTED, _SIZE_FOLLOWS, _UTF8_NAME = 0x1, 0x8, 0x800
_SIZE_IN_ZIP64 = 0xFFFFFFFF
_STREAM_METHODS = (zipfile.ZIP_BZIP2, 93, 95)  # 93 is zstd and 95 is xz
_STEPS = {zipfile.ZIP_STORED: 65536, zipfile.ZIP_DEFLATED: 32768, zipfile.ZIP_LZMA: 4096}  # LZMA's bounds only input


def zip_members(
    archive: Source, stream: ByteStream, meter: Meter, file: IO[bytes] | None
) -> Iterator[tuple[Source, ByteStream | None]]:
    """Gives each member with its content, if it has any. Damage to the archive is noted on `archive`."""
    if file is None:  # the index is at the end, so a zip in a pipe or in another archive is held in memory
        file = io.BytesIO()
        file.writelines(iter(stream.read, b""))
    try:
        infos = zipfile.ZipFile(file).infolist()
        file.seek(0)
        # If the end is cut off, the index that was found may be that of a zip stored inside this one.
        is_indexed = not infos or min(info.header_offset for info in infos) == file.read(65536).find(_MEMBER_START)
    except (*READ_ERRORS, NotImplementedError):
        is_indexed = False
    if not is_indexed:
        infos = []
        with suppress(OSError):
            file.seek(0)
            infos += _scan_headers(file.read())
        place = f"at {infos[-1].filename}" if infos else "at its start"
        archive.note(f"truncated or corrupt (its index is lost): reading stopped {place}", damaged=True)

    for info in infos:
        if info.filename.endswith(("/", "\\")):
            continue
        member = member_of(archive, info.filename, time.mktime((*info.date_time, 0, 0, -1)))
        if stat.S_ISLNK(info.external_attr >> 16):
            yield member.note("skipped: a link"), None
        elif info.flag_bits & _ENCRYPTED:
            yield member.note("encrypted; unzip it with its password first", damaged=True), None
        elif info.compress_type not in (*_STEPS, *_STREAM_METHODS):
            method = info.compress_type
            yield member.note(f"packed by unsupported zip method {method}; unzip it first", damaged=True), None
        else:
            yield member, ByteStream(meter.guard(_content(file, info, meter), unpacks=True))


def _scan_headers(data: bytes) -> Iterator[zipfile.ZipInfo]:
    """Rebuilds the index from the header that stands before each member."""
    at = 0
    while 0 <= (at := data.find(_MEMBER_START, at)) <= len(data) - _HEADER.size:
        flags, method, clock, day, size, name_length, extra_length = _HEADER.unpack_from(data, at)
        name_start = at + _HEADER.size
        start = name_start + name_length + extra_length
        name = data[name_start : name_start + name_length].decode("utf-8" if flags & _UTF8_NAME else "cp437", "replace")
        date = (1980 + (day >> 9), day >> 5 & 15, day & 31, clock >> 11, clock >> 5 & 63, 2 * (clock & 31))
        if flags & _SIZE_FOLLOWS or size == _SIZE_IN_ZIP64:
            size = max(0, cast(re.Match[bytes], _NEXT_RECORD.search(data, start)).start() - start)
        info = zipfile.ZipInfo(name, date)
        info.flag_bits, info.compress_type, info.header_offset, info.compress_size = flags, method, at, size
        yield info
        at = start + size


def _content(file: IO[bytes], info: zipfile.ZipInfo, meter: Meter) -> Iterator[bytes]:
    """ZipFile.open would drop a member's last chunk, which is all of a small log, for a wrong checksum."""
    file.seek(info.header_offset)
    if len(header := file.read(_HEADER.size)) < _HEADER.size or not header.startswith(_MEMBER_START):
        raise zipfile.BadZipFile
    position = file.seek(sum(_HEADER.unpack(header)[-2:]), io.SEEK_CUR)

    # These methods store an ordinary compressed file, which the caller can unpack in bounded steps; zipfile cannot.
    is_left_packed = info.compress_type in _STREAM_METHODS
    unchecked = zipfile.ZipInfo()
    unchecked.compress_type = zipfile.ZIP_STORED if is_left_packed else info.compress_type
    unchecked.compress_size, unchecked.file_size = info.compress_size, 1 << 62
    reader, checksum = zipfile.ZipExtFile(file, "r", unchecked), 0
    while chunk := reader.read1(_STEPS[unchecked.compress_type]):
        meter.count_packed(file.tell() - position)
        position, checksum = file.tell(), zlib.crc32(chunk, checksum)
        yield chunk
    if not is_left_packed and checksum != getattr(info, "CRC", checksum):  # a rebuilt index has none
        raise zipfile.BadZipFile
