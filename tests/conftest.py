import gc
import sys

import pytest

from condorlog import cli


@pytest.fixture
def run(capfd, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["condorlog", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        gc.enable()
        gc.unfreeze()
        assert ending.value.code == status
        return capfd.readouterr()

    return command
