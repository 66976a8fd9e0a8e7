import getpass
import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PROGRAMS = ("condor_config_val", "condor_q", "condor_history", "condor_status", "condor_ping", "ssh")


class SubmitHost:
    """A recorded pool, as seen from ap1. Its tools are on the PATH, and its files are in `folder`."""

    def __init__(self, folder):
        self.folder, self._changes = folder, []
        with tarfile.open(HERE / "recorded.tar.xz") as tar:
            tar.extractall(folder, filter="data")
        text = (folder / "answers.json").read_text()
        places = {"/var/log/condor": "log", "/var/lib/condor": "lib", "/usr/sbin": "sbin"}
        for old, new in places.items():
            text = text.replace(f" = {old}", f" = {folder / new}")
        text = text.replace(r"\"/home", rf"\"{folder}/home")
        for user in ("alice", "bob"):
            text = text.replace(rf"Owner = \"{user}\"", rf"Owner = \"{getpass.getuser()}\"")
        self.answers = json.loads(text)
        for path in [*(folder / "bin" / name for name in PROGRAMS), folder / "sbin/condor_fetchlog"]:
            path.parent.mkdir(exist_ok=True)
            path.write_text(f'#!/bin/sh\nexec {sys.executable} -IS {HERE}/replay.py {folder} {path.name} "$@"\n')
            path.chmod(0o755)
        for name in ("sh", "tail"):
            (folder / "bin" / name).symlink_to(shutil.which(name))
        self.change("condor_ping", "ping")

    def change(self, part, like=None, **answer):
        """Gives another answer to the commands that hold `part` ($ is the end): the one called `like`, with changes."""
        self._changes.append((part, self.answers.get(like, {}) | answer))
        (self.folder / "script.json").write_text(json.dumps({"answers": self.answers, "changes": self._changes}))

    def command(self, part):
        return next(line for line in self.answers if part in line)

    def printed(self, part):
        return self.answers[self.command(part)]["out"]

    def edit(self, part, old, new):
        assert old in self.printed(part)
        self.change(part, out=self.printed(part).replace(old, new))

    @property
    def notes(self):
        path = self.folder / "calls"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    @property
    def calls(self):
        return [note["words"] for note in self.notes if "words" in note]


@pytest.fixture
def host(tmp_path, monkeypatch):
    made = SubmitHost(tmp_path / "ap1")
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("PATH", str(made.folder / "bin"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield made
    assert not list((tmp_path / "tmp").glob("condorlog-*"))
