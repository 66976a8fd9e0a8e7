"""Connects to a Dask cluster and submits tasks. Dask itself retries those of a worker that dies."""

import gc
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4

from condorlog import __version__
from condorlog.basics.errors import InputError
from condorlog.execution.workers import release_memory

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")
_Progress = Callable[[int, int], None]

_PATIENCE = 10  # seconds


@contextmanager
def connected(address: str | None) -> Iterator["Client | None"]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask. Get it with `pip install 'dask[distributed]'`.") from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}.") from None
    with client:
        try:
            client.wait_for_workers(1, _PATIENCE)
        except TimeoutError:
            raise InputError(f"The Dask scheduler at {address} has no workers.") from None
        try:
            yield client
        except KilledWorker:
            raise InputError(
                "One Dask worker after another died on the same files, perhaps for want of memory."
            ) from None
        except CancelledError:
            raise InputError(f"The Dask scheduler at {address} was lost.") from None


def n_threads(client: "Client") -> int:
    """Assumes 4 if there are none, since an adaptive cluster starts workers only once it has tasks."""
    return sum(client.nthreads().values()) or 4


def submit(client: "Client", task: Callable[[], object]) -> Any:
    return client.submit(_run, task, __version__, pure=False)


def lead(client: "Client", task: Callable[["Client", _Progress], T], progress: _Progress | None) -> T:
    """Runs a task that submits further ones, and passes on how far it has got."""
    topic = f"condorlog-{uuid4()}"
    if progress:
        client.subscribe_topic(topic, lambda event: progress(*event[1]))
    result: T = submit(client, partial(_leading, task, topic if progress else None)).result()
    return result


def _leading(task: Callable[["Client", _Progress], object], topic: str | None) -> object:
    from distributed import get_worker, worker_client

    worker = get_worker()

    def progress(done: int, total: int) -> None:
        if topic:
            worker.log_event(topic, (done, total))

    try:
        with worker_client() as client:  # gives up its thread, so that a cluster of one worker does not wait for itself
            return task(client, progress)
    finally:
        gc.collect()  # the worker lives on
        release_memory()


def _run(task: Callable[[], object], version: str) -> object:
    if version != __version__:
        raise InputError(f"A Dask worker has condorlog {__version__}, and this is {version}. They must be the same.")
    return task()
