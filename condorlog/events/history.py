"""Reads the history files of schedds and startds, once it is known whether daemons' logs came with them."""

import math

from condorlog.events.files import File
from condorlog.read.pages import Text
from condorlog.read.secrets import remove_secrets
from condorlog_parsers.ads.ad import KNOWN, is_job
from condorlog_parsers.ads.attributes import history_ads

_BESIDE_LOGS = 24 << 20  # one file of the default size


def read_histories(files: list[File]) -> None:
    """A pool's tarball can hold gigabytes of history, which adds little. So there only the newest is read."""
    room = _BESIDE_LOGS if any(file.logs for file in files) else math.inf
    histories = [(file, file.history) for file in files if file.history]
    for file, text in sorted(histories, key=lambda one: _rank(one[0])):
        file.history = Text()
        if len(text) > room:
            file.notes.append(f"skipped: beside logs, {_BESIDE_LOGS >> 20} MiB of history is read; give it by itself")
            continue
        room -= len(text)
        clean, file.n_secrets = remove_secrets(bytes(text))
        file.ads = list(filter(is_job, history_ads(clean.decode(), KNOWN)))
        file.notes += ["skipped: ClassAd history that holds no job"] * (not file.ads)


def _rank(file: File) -> tuple[bool, float, str]:
    """A startd's history tells less than its StartLog does."""
    return "startd" in file.name.rpartition("/")[2].lower(), -(file.modified or 0), file.name
