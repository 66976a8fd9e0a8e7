"""Processes that share the work of one analysis."""

import gc
import io
import os
import pickle
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import current_process, resource_tracker
from threading import Thread
from typing import Any, TypeVar

from condorlog.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_WORTH_SHARING = 32 << 20  # less is done before a worker has started
_BYTES_FOR_A_WORKER = 128 << 20  # each takes about that much memory
_TASKS_FOR_A_WORKER = 16
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    # One allocator, which keeps a block's memory for the next block: fresh pages cost a third of a scan's time.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_MMAP_THRESHOLD_": str(8 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
}


@dataclass(frozen=True)
class Workers:
    count: int = 1
    executor: Executor | None = None
    """None if this process does all the work."""

    def submit(self, function: Callable[..., T], *arguments: Any) -> "Future[T]":
        assert self.executor
        with _interrupts_held():  # a process that is born now inherits that, and leaves Ctrl-C to this one
            return self.executor.submit(function, *arguments)

    def batches(self, items: Sequence[T], size_of: Callable[[T], int]) -> list[list[T]]:
        """The items in order, in enough batches to keep every worker busy to the end."""
        share = sum(map(size_of, items)) / (self.count * _TASKS_FOR_A_WORKER)
        batches: list[list[T]] = []
        filled = 0
        for item in items:
            if not batches or filled + size_of(item) > share:
                batches.append([])
                filled = 0
            batches[-1].append(item)
            filled += size_of(item)
        return batches


def in_threads(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """For work that is mostly done in numpy and Arrow, which let other threads run."""
    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(function, items))


def count_for(size: int) -> int:
    """How many workers are worth starting for so many bytes of logs."""
    if size < _WORTH_SHARING:
        return 1
    from loky import cpu_count

    may_have_children = not current_process().daemon
    return min(int(cpu_count()), max(2, size // _BYTES_FOR_A_WORKER)) if may_have_children else 1


@contextmanager
def started(count: int) -> Iterator[Workers]:
    if count == 1:
        yield Workers()
        return
    # Unlike multiprocessing, loky neither forks a notebook's threads nor runs the caller's script again.
    from loky import ProcessPoolExecutor

    if os.name == "posix":
        resource_tracker.ensure_running()  # if it started with the first worker, it would let Ctrl-C through to that
    executor = ProcessPoolExecutor(count, initializer=_settle_in, initargs=(os.getpid(),), env=_ENVIRONMENT)
    try:
        yield Workers(count, executor)
    except BrokenExecutor:
        raise InputError("A worker process was killed, perhaps for want of memory. Try --workers 1.") from None
    finally:
        executor.shutdown(kill_workers=True)


def _settle_in(parent: int) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    gc.disable()
    if os.name == "posix":  # a parent that is killed cannot dismiss its workers
        Thread(target=leave_with_parent, daemon=True).start()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    if os.name != "posix":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def packed_without(shared: Sequence[object], result: object) -> bytes:
    """A result that refers to things that the receiver has already, and does not carry them back."""
    numbers = {id(thing): number for number, thing in enumerate(shared)}
    file = io.BytesIO()
    pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = dict.fromkeys(map(type, shared), lambda thing: (_shared, (numbers[id(thing)],)))
    pickler.dump(result)
    return file.getvalue()


def unpacked_with(shared: Sequence[object], packed: bytes) -> Any:
    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name)
            return shared.__getitem__ if found is _shared else found

    return Unpickler(io.BytesIO(packed)).load()


def _shared(number: int) -> None:
    """Only its name is sent: the receiver looks the number up in its own things."""
