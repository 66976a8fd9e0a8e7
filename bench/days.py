"""Repeats one day of the big schedd's logs, rotated and compressed as logrotate leaves them."""

import gzip
import re
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from itertools import islice, product
from pathlib import Path

_FIRST_DAY = date(2026, 3, 2)
_CLUSTER = re.compile(rb"41(?<=[ (#]41)(?=\d{5}\.\d)")  # its first two digits will count the days
_LINES_OF_A_BANNER = 13


def repeat_days(logs: Path, folder: Path, n_days: int) -> None:
    """Each day has its own jobs and glideins, and the schedd and the negotiator run throughout."""
    with ProcessPoolExecutor() as workers:
        days = product(sorted(logs.rglob("*Log")), range(n_days))
        for task in [workers.submit(_write_day, log, folder / log.relative_to(logs), day) for log, day in days]:
            task.result()


def _write_day(log: Path, copy: Path, day: int) -> None:
    today = _FIRST_DAY + timedelta(day)
    old, new = (f"{one:%m/%d/%y}".encode() for one in (_FIRST_DAY, today))
    copy.parent.mkdir(parents=True, exist_ok=True)
    with log.open("rb") as source, gzip.open(f"{copy}-{today:%Y%m%d}.gz", "wb", compresslevel=1) as rotated:
        if day and log.name != "ShadowLog":
            list(islice(source, _LINES_OF_A_BANNER))
        while text := source.read(1 << 20) + source.readline():
            text = text.replace(old, new).replace(b"glidein_", b"glidein_%d" % day)
            rotated.write(_CLUSTER.sub(b"%d" % (41 + day), text))
