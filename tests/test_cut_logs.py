"""Logs rotate and go missing. That may cost certainty, but must raise no false alarm."""

import random

import pytest

import condorlog
from pools import STAMP, files_of, load


def between(content, first, last):
    inside = [stamp.start() for stamp in STAMP.finditer(content) if stamp[0] >= first]
    after = [stamp.start() for stamp in STAMP.finditer(content) if stamp[0] > last]
    return content[min(inside, default=len(content)) : min(after, default=len(content))]


def cuts(name, n):
    """The pool in a window of time, with some files dropped and others cut in mid-line."""
    files, choose = files_of(name), random.Random(name)
    stamps = sorted({stamp for content in files.values() for stamp in STAMP.findall(content)})
    for _ in range(n):
        window = sorted(choose.choices(stamps, k=2))
        kept = {path: between(content, *window) for path, content in files.items() if choose.random() < 0.8}
        try:
            yield load({path: text[: choose.randint(0, 3 * len(text))] for path, text in kept.items()})
        except condorlog.InputError:
            continue


@pytest.mark.parametrize("name", ["healthy", "full_pool", "planned_restarts", "parallel_partitionable"])
def test_a_healthy_pool_raises_no_alarm_wherever_it_is_cut(name):
    alarms = [logs.findings.query("severity > 'note'")["summary"].tolist() for logs in cuts(name, 15)]
    assert len(alarms) >= 10
    assert not any(alarms)
