"""Reads the history files of schedds and startds, once it is known whether daemons' logs came with them."""

import math

from condorlog.events.files import File
from condorlog.read.pages import Text
from condorlog.read.secrets import remove_secrets
from condorlog_parsers.ads.ad import KNOWN, is_job
from condorlog_parsers.ads.attributes import history_ads

_BESIDE_LOGS = 24 << 20  # one file of the default size


def read_histories(files: list[File]) -> None:
    """A pool's tarball can hold gigabytes of history, which adds little. So there only the newest schedd's is read."""
    has_logs = any(file.logs for file in files)
    room = _BESIDE_LOGS if has_logs else math.inf
    for file in sorted(files, key=lambda file: (-(file.modified or 0), file.name)):
        if not (text := file.history):
            continue
        file.history = Text()
        if has_logs and "startd" in file.name.rpartition("/")[2].lower():
            file.notes.append("skipped: a startd's history tells less than daemons' logs; give it by itself")
        elif len(text) > room:
            file.notes.append(f"skipped: beside logs, {_BESIDE_LOGS >> 20} MiB of history is read; give it by itself")
        else:
            room -= len(text)
            clean, file.n_secrets = remove_secrets(bytes(text))
            file.ads = list(filter(is_job, history_ads(clean.decode(), KNOWN)))
            file.notes += ["skipped: ClassAd history that holds no job"] * (not file.ads)
