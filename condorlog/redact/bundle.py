"""Packs renamed documents. The archive says nothing about who made it, or where."""

import gzip
import io
import tarfile
import time
from collections.abc import Sequence
from dataclasses import dataclass

from condorlog.redact.documents import Document
from condorlog.redact.key import Replacement
from condorlog.redact.paths import new_paths
from condorlog.redact.remains import Remains
from condorlog.redact.renaming import Renamer

_LATEST_DATE = 8**11 - 1  # that a tar header holds


@dataclass
class Bundle:
    packed: bytes
    paths: dict[str, str]
    """The new name of each file."""
    entries: set[Replacement]
    remains: Remains


def pack(documents: Sequence[Document], hosts: set[str], renamer: Renamer) -> Bundle:
    paths = new_paths((document.file.path for document in documents), hosts, renamer)
    packed = io.BytesIO()
    with gzip.GzipFile("", "wb", 6, packed, mtime=0) as zipped, tarfile.open(fileobj=zipped, mode="w") as tar:
        for document in documents:
            text = _renamed(document, hosts, renamer)
            member = tarfile.TarInfo(paths[document.file.path])
            member.size = text.tell()
            # The year of stamps that have none is inferred from a file's date.
            member.mtime = min(max(int(document.file.modified or time.time()), 0), _LATEST_DATE)
            text.seek(0)
            tar.addfile(member, text)
    return Bundle(packed.getvalue(), paths, renamer.used, renamer.remains)


def _renamed(document: Document, hosts: set[str], renamer: Renamer) -> io.BytesIO:
    text = io.BytesIO()
    headings = new_paths({one.heading for one in document.sections if one.heading}, hosts, renamer)
    for section in document.sections:
        if section.heading is not None:  # as `tail` writes it, which is read back as the start of an excerpt
            heading = headings.get(section.heading, "excerpt")
            text.write(b"\n" * bool(text.tell()) + f"==> {heading} <==\n".encode())
        text.writelines(map(renamer.block, section.blocks()))
    return text
