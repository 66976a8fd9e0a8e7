import io
import tarfile
import zipfile
from collections.abc import Callable

import pytest

from condorlog.read import Source
from pools import sources_of


@pytest.fixture
def log() -> bytes:
    """Lines that differ, so that a compressed copy is long enough to be cut in the middle."""
    return b"".join(b"03/07/24 09:05:01 Message %d of %x\n" % (n, n**7 % 999983) for n in range(600))


@pytest.fixture
def pack() -> Callable[..., bytes]:
    def pack(files: dict[str, bytes], kind: str = "tar", method: int = zipfile.ZIP_DEFLATED) -> bytes:
        buffer = io.BytesIO()
        if kind == "zip":
            with zipfile.ZipFile(buffer, "w", method) as zipped:
                for name, data in files.items():
                    zipped.writestr(zipfile.ZipInfo(name, (2024, 3, 7, 9, 5, 2)), data, method)
        else:
            with tarfile.open(fileobj=buffer, mode=f"w:{kind[4:]}") as tar:
                for name, data in files.items():
                    info = tarfile.TarInfo(name)
                    info.size, info.mtime = len(data), 1_700_000_000
                    tar.addfile(info, io.BytesIO(data))
        return buffer.getvalue()

    return pack


@pytest.fixture
def read(tmp_path, monkeypatch) -> Callable[..., list[Source]]:
    """Writes the bytes to a file of that name, and reads it."""
    monkeypatch.chdir(tmp_path)

    def read(data: bytes, name: str = "in", **options) -> list[Source]:
        (tmp_path / name).write_bytes(data)
        return list(sources_of([name], **options))

    return read


@pytest.fixture(autouse=True)
def no_pastes(request, monkeypatch):
    """Here any text stands for a log. What makes a text a paste has its own tests."""
    if request.path.parent.name != "paste":
        monkeypatch.setattr("condorlog.read.text.split_paste", lambda text: None)
