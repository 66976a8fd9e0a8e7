"""Runs commands in turn, and records their time and memory."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import psutil

MEGABYTE = 1_000_000
SECONDS_BETWEEN_SAMPLES = 0.02
SAMPLES_BETWEEN_SEARCHES = 10  # finding children reads all of /proc, which costs far more than a sample


class CommandError(Exception):
    pass


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the summed RSS of the process and its descendants
    stdout: str
    stderr: str


def run(*command: str | Path, env: Mapping[str, str] = {}, quiet: bool = False, good: Sequence[int] = (0,)) -> Run:
    """`quiet` discards the output, and `good` lists the exit statuses that mean success."""
    cpu_before, start, ended = _cpu_of_children(), time.perf_counter(), Event()
    with (
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL if quiet else subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **env},
        ) as process,
        ThreadPoolExecutor(1) as sampler,
    ):
        peak = sampler.submit(_peak_rss, psutil.Process(process.pid), ended)
        try:
            output = process.communicate()
            seconds = time.perf_counter() - start
        finally:
            ended.set()
    stdout, stderr = ((stream or b"").decode(errors="replace") for stream in output)
    if process.returncode not in good:
        raise CommandError(f"`{' '.join(map(str, command))}` exited with {process.returncode}: {stderr[-600:]}")
    return Run(seconds, _cpu_of_children() - cpu_before, peak.result() / MEGABYTE, stdout, stderr)


def alternate(sides: Mapping[str, Callable[[], Run]], repeats: int) -> dict[str, list[Run]]:
    """Takes turns, so that a slow spell of the machine falls on every side."""
    runs: dict[str, list[Run]] = {name: [] for name in sides}
    for _ in range(repeats):
        for name, side in sides.items():
            runs[name].append(side())
            print(f"  {name}: {runs[name][-1].seconds:.2f} s", file=sys.stderr)
    return runs


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _peak_rss(root: psutil.Process, ended: Event) -> int:
    peak, samples, family = 0, 0, [root]
    while not ended.wait(SECONDS_BETWEEN_SAMPLES):
        samples += 1
        if samples % SAMPLES_BETWEEN_SEARCHES == 0:
            with suppress(psutil.NoSuchProcess):
                family = [root, *root.children(recursive=True)]
        peak = max(peak, sum(map(_rss, family)))
    return peak


def _rss(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.NoSuchProcess:
        return 0
