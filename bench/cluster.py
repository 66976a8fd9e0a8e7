"""A real Dask cluster that listens on loopback only."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

WORKERS = 2
# Without a dashboard Dask still serves its health pages, by default on every interface.
LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SECONDS_TO_START = 60


@contextmanager
def dask_cluster() -> Iterator[str]:
    """Gives the scheduler's address, once the workers have joined."""
    with TemporaryDirectory() as scratch, ExitStack() as processes:
        contact = Path(scratch, "scheduler.json")
        processes.enter_context(_dask("scheduler", "--port", "0", "--scheduler-file", contact))
        for _ in range(WORKERS):
            processes.enter_context(
                _dask("worker", "--nthreads", "1", "--scheduler-file", contact, "--local-directory", scratch)
            )
        yield _address_when_ready(contact)


def _address_when_ready(contact: Path) -> str:
    distributed = import_module("distributed")  # optional, and without type annotations
    deadline = time.monotonic() + SECONDS_TO_START
    while not contact.exists():  # a client would wait for it for ever
        if time.monotonic() > deadline:
            raise TimeoutError("The Dask scheduler did not start.")
        time.sleep(0.1)
    with distributed.Client(scheduler_file=str(contact)) as client:
        client.wait_for_workers(WORKERS, timeout=SECONDS_TO_START)
        return str(client.scheduler.address)


@contextmanager
def _dask(*arguments: str | Path) -> Iterator[None]:
    command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK_ONLY]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()
