"""The bundle while it is being filled: a private folder, and the list of what is in it."""

import os
import tarfile
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple

from condorlog.live.texts import Tail
from condorlog.live.tools import UNSAFE, Gap, is_safe
from condorlog.model.manifest import FILE_NAME, Item, Manifest, Outcome

_TOP = "bundle"


class Subject(NamedTuple):
    host: str
    name: str
    daemon: str | None = None


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def create_private(path: Path) -> IO[bytes]:
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))


class Bundle:
    """Threads may add to it side by side."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.items: list[Item] = []
        self._files: list[str] = []

    @property
    def files(self) -> list[str]:
        """Those that are whole, as paths within the folder."""
        return sorted(self._files)

    def add(self, subject: Subject, file: str, tail: Tail, via: str, n_ads: int | None = None) -> None:
        host, name, daemon = subject
        if not (is_safe("daemon_name", host) and is_safe("host", file)):
            self.lack(subject, Gap(Outcome.LEFT_OUT, UNSAFE), via)
            return
        path = f"{host}/{file}"
        self._write(path, tail.text, tail.modified)
        self.items.append(Item(host, name, Outcome.FETCHED, now(), "", via, path, len(tail.text), n_ads, daemon))

    def lack(self, subject: Subject, gap: Gap, via: str = "") -> None:
        host, name, daemon = subject
        self.items.append(Item(host, name, gap.outcome, now(), gap.detail, via, daemon=daemon))

    def close(self, manifest: Manifest) -> None:
        self._write(FILE_NAME, manifest.to_json())

    def pack(self, output: IO[bytes]) -> None:
        with tarfile.open("", "w:gz", output, compresslevel=3) as tar:
            for name in sorted(self._files, key=lambda name: (name != FILE_NAME, name)):
                member, status = tarfile.TarInfo(f"{_TOP}/{name}"), (self.folder / name).stat()
                member.mode, member.size, member.mtime = 0o600, status.st_size, int(status.st_mtime)
                with (self.folder / name).open("rb") as file:
                    tar.addfile(member, file)

    def _write(self, name: str, text: bytes, modified: float | None = None) -> None:
        path = self.folder / name
        path.parent.mkdir(0o700, exist_ok=True)
        with create_private(path) as file:
            file.write(text)
        os.utime(path, (time.time(), modified or time.time()))
        self._files.append(name)
