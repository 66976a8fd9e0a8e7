"""Connects to a Dask cluster and submits tasks. Dask itself retries those of a worker that dies."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from condorlog import __version__
from condorlog.basics.errors import InputError

if TYPE_CHECKING:
    from distributed import Client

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


def _run(task: Callable[[], object], version: str) -> object:
    if version != __version__:
        raise InputError(f"A Dask worker has condorlog {__version__}, and this is {version}. They must be the same.")
    return task()
