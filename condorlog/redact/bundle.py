"""Packs renamed documents. The archive says nothing about who made it, or where."""

import gzip
import io
import tarfile
import time
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from condorlog.events import File
from condorlog.model.manifest import FILE_NAME
from condorlog.redact.documents import Document
from condorlog.redact.key import Key, Name
from condorlog.redact.manifests import renamed_manifest
from condorlog.redact.paths import new_paths
from condorlog.redact.renaming import Renamer

_LATEST_DATE = 8**11 - 1  # that a tar header holds


@dataclass
class Bundle:
    packed: bytes
    paths: dict[str, str]
    """The new name of each file."""
    replaced: Sequence[Name]
    key: Key
    unknown: Counter[str]
    """What is left of the messages that no rule knows."""


def mark(documents: Sequence[Document], files: Iterable[File], hosts: Set[str], renamer: Renamer) -> None:
    """Shows the renamer all that `pack` will have it write."""
    for section in (section for document in documents for section in document.sections):
        section.marked = list(map(renamer.mark, section.blocks()))
    new_paths((document.file.path for document in documents), hosts, renamer)
    for document in documents:
        _headings(document, hosts, renamer)
    _manifests(files, renamer)


def pack(documents: Sequence[Document], files: Iterable[File], hosts: Set[str], renamer: Renamer) -> Bundle:
    renamer.used.clear()
    paths = new_paths((document.file.path for document in documents), hosts, renamer)
    packed = io.BytesIO()
    with gzip.GzipFile("", "wb", 3, packed, mtime=0) as zipped, tarfile.open(fileobj=zipped, mode="w") as tar:
        for document in documents:
            _add(tar, paths[document.file.path], document.file, _renamed(document, hosts, renamer))
        for number, (file, text) in enumerate(_manifests(files, renamer)):
            paths[file.path] = f"{number or ''}{FILE_NAME}"
            _add(tar, paths[file.path], file, io.BytesIO(text))
    unknown: Counter[str] = Counter()
    for marked in (one for document in documents for section in document.sections for one in section.marked):
        unknown.update(marked.unknown)
    return Bundle(packed.getvalue(), paths, renamer.used_names(), renamer.key, unknown)


def _add(tar: tarfile.TarFile, name: str, file: File, text: io.BytesIO) -> None:
    member = tarfile.TarInfo(name)
    member.size = text.seek(0, io.SEEK_END)
    # The year of stamps that have none is inferred from a file's date.
    member.mtime = min(max(int(file.modified or time.time()), 0), _LATEST_DATE)
    text.seek(0)
    tar.addfile(member, text)


def _manifests(files: Iterable[File], renamer: Renamer) -> list[tuple[File, bytes]]:
    return [(file, renamed_manifest(file.manifest, renamer).to_json()) for file in files if file.manifest]


def _headings(document: Document, hosts: Set[str], renamer: Renamer) -> dict[str, str]:
    return new_paths({one.heading for one in document.sections if one.heading}, hosts, renamer)


def _renamed(document: Document, hosts: Set[str], renamer: Renamer) -> io.BytesIO:
    text, headings = io.BytesIO(), _headings(document, hosts, renamer)
    for section in document.sections:
        if section.heading is not None:  # as `tail` writes it, which is read back as the start of an excerpt
            heading = headings.get(section.heading, "excerpt")
            text.write(b"\n" * bool(text.tell()) + f"==> {heading} <==\n".encode())
        text.writelines(map(renamer.block, section.blocks(), section.marked))
    return text
