import io
import tarfile
from dataclasses import dataclass

import pytest

import condorlog
from condorlog.pipeline import analyse
from condorlog.redact import Redaction, redact
from condorlog.tables.selection import Selection


@dataclass
class Shared:
    redaction: Redaction
    files: dict[str, str]

    @property
    def text(self):
        return "".join(f"{name}\n{content}" for name, content in self.files.items())

    @property
    def logs(self):
        return condorlog.load(io.BytesIO(self.redaction.bundle.packed))

    def holds(self, *words):
        return [word for word in words if word.lower() in self.text.lower()]


@pytest.fixture
def share(tmp_path):
    """Writes the files, and redacts their folder."""

    def redacted(files, keep_paths=False, **selection):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        redaction = redact(analyse([tmp_path]), Selection(**selection), keep_paths)
        with tarfile.open(fileobj=io.BytesIO(redaction.bundle.packed)) as tar:
            return Shared(redaction, {member.name: tar.extractfile(member).read().decode() for member in tar})

    return redacted
