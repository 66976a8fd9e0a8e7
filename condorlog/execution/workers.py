"""Processes that share the work of one analysis."""

import ctypes
import gc
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from multiprocessing import current_process, resource_tracker
from threading import Thread, current_thread, main_thread
from typing import Any, TypeVar

import pyarrow as pa

from condorlog.basics.errors import InputError
from condorlog.basics.mapped import unload

T = TypeVar("T")
R = TypeVar("R")
Work = Callable[[list[T]], list[R]]

_WORTH_SHARING = 32 << 20  # smaller input is finished before a worker could start
_BYTES_FOR_A_WORKER = 128 << 20  # each takes about that much memory
_TASKS_FOR_A_WORKER = 32
_SWITCH_INTERVAL = 0.0005  # seconds
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # or loky restarts a worker that holds large logs
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
# The allocator keeps a block's memory for the next block: fresh pages cost a third of a scan's time.
_LARGE_BLOCK, _KEPT_FREE = 4 << 20, 32 << 20
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


@dataclass(frozen=True)
class Workers:
    count: int = 1
    """This process is one of them."""
    others: Executor | None = None

    def submit(self, function: Callable[..., T], *arguments: Any) -> "Future[T]":
        assert self.others
        return self.others.submit(function, *arguments)

    def stop(self) -> None:
        if self.others:
            self.others.shutdown(kill_workers=True)  # type: ignore[call-arg]

    def later(self, function: Callable[[T], R], argument: T, then: Callable[[T, R], R]) -> Callable[[], R]:
        """Submits a task, and returns a function that waits for it, or runs it here if no worker has started it.

        `then` gets the argument and the result in this process as soon as the task is done, and both are let go.
        """
        pending, outcome = [(self.submit(function, argument), argument)], Future[R]()

        def finish(done: "Future[R]") -> None:
            if not done.cancelled():
                try:
                    outcome.set_result(then(pending.pop()[1], done.result()))
                except BaseException as error:
                    outcome.set_exception(error)

        def result() -> R:
            for future, held in pending[:]:
                if future.cancel():
                    # At shutdown loky fails all that is queued, and its thread crashes on a future that is cancelled.
                    vars(future)["set_exception"] = lambda _: None
                    pending.clear()
                    return then(held, function(held))
            return outcome.result()

        pending[0][0].add_done_callback(finish)
        return result

    def share(
        self, items: Sequence[T], size_of: Callable[[T], int], here: Work[T, R], elsewhere: Work[T, R]
    ) -> list[R]:
        """A result for each item, in order. `here` does a batch in this process, and `elsewhere` in a worker."""
        todo = deque(sorted(enumerate(batches(items, size_of, self.count)), key=lambda one: -sum(map(size_of, one[1]))))
        results: dict[int, list[R]] = {}

        def work_off(work: Work[T, R]) -> None:
            try:
                while task := _next_of(todo):
                    results[task[0]] = work(task[1])
            finally:
                todo.clear()  # after a failure the others stop too, so that it is told at once

        largest = _next_of(todo)  # done here, to avoid sending the largest batch
        senders = ThreadPoolExecutor(2 * self.count)
        try:
            # Two for each other process, so that its next task travels while it works.
            sending = [senders.submit(work_off, elsewhere) for _ in range(2 * (self.count - 1))]
            if largest:
                results[largest[0]] = here(largest[1])
            work_off(here)
            for sender in sending:
                sender.result()
        finally:
            todo.clear()
            senders.shutdown(wait=False)
        return [result for at in sorted(results) for result in results[at]]


def _next_of(todo: deque[T]) -> T | None:
    with suppress(IndexError):
        return todo.popleft()
    return None


def batches(items: Sequence[T], size_of: Callable[[T], int], n_workers: int) -> list[list[T]]:
    """The items in order, in enough batches to keep every worker busy to the end."""
    share = sum(map(size_of, items)) / (n_workers * _TASKS_FOR_A_WORKER)
    found: list[list[T]] = []
    filled = 0
    for item in items:
        if not found or filled + size_of(item) > share:
            found.append([])
            filled = 0
        found[-1].append(item)
        filled += size_of(item)
    return found


def release_memory() -> None:
    """Returns memory that numpy and Arrow have freed to the system, so that Python can reuse it."""
    unload()
    pa.default_memory_pool().release_unused()
    if trim := _of_the_c_library("malloc_trim"):
        trim(0)


def return_large_blocks() -> None:
    """For the whole process. By default glibc keeps freed blocks of up to 32 MB, which doubles the peak."""
    if set_option := _of_the_c_library("mallopt"):
        set_option(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
        set_option(_M_TRIM_THRESHOLD, _KEPT_FREE)


def _of_the_c_library(function: str) -> Any:
    return getattr(ctypes.CDLL(None), function, None) if sys.platform == "linux" else None


def count_for(size: int) -> int:
    """How many workers are worth starting for so many bytes of logs."""
    if size < _WORTH_SHARING:
        return 1
    from loky import cpu_count

    return min(int(cpu_count()), max(2, size // _BYTES_FOR_A_WORKER))


@contextmanager
def started(count: int) -> Iterator[Workers]:
    executor = None if count == 1 or current_process().daemon else _executor(count - 1)  # a daemon may start no others
    if executor is None:
        yield Workers()
        return
    try:
        with _quick_switches():
            yield Workers(count, executor)
    except BrokenExecutor:
        raise InputError("A worker process was killed, perhaps for want of memory. Try --workers 1.") from None
    finally:
        executor.shutdown(kill_workers=True)


def _executor(n_processes: int) -> Any:
    """None where processes cannot start, as when /dev/shm is read-only or full."""
    # Unlike multiprocessing, loky neither forks a notebook's threads nor runs the caller's script again.
    from loky import ProcessPoolExecutor

    executor = None
    try:
        if os.name == "posix":
            resource_tracker.ensure_running()  # started later, it would unblock Ctrl-C in a worker
        executor = ProcessPoolExecutor(
            n_processes, initializer=_set_up_worker, initargs=(os.getpid(),), env=_ENVIRONMENT
        )
        with _interrupts_held():  # the workers start now, and inherit the blocked Ctrl-C
            executor.submit(int)
    except BaseException as error:
        if executor:
            executor.shutdown(kill_workers=True)
        if not isinstance(error, OSError | NotImplementedError):
            raise
        return None
    return executor


@contextmanager
def _quick_switches() -> Iterator[None]:
    """Switches threads more often: results arrive 64 KiB at a time, and each read waits for the GIL."""
    before = sys.getswitchinterval()
    if before < 2 * _SWITCH_INTERVAL:  # perhaps set by an analysis in another thread, which will put it back
        yield
        return
    sys.setswitchinterval(_SWITCH_INTERVAL)
    try:
        yield
    finally:
        sys.setswitchinterval(before)


def _set_up_worker(parent: int) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    gc.disable()
    return_large_blocks()
    if os.name == "posix":  # a killed parent cannot stop its workers
        Thread(target=leave_with_parent, daemon=True).start()
    import_module("condorlog.align")  # loads the grammars while the parent prepares the first task


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """The mask is for the workers. It does not shield this process, where a library's thread can take the signal."""
    with ExitStack() as undo:
        if current_thread() is main_thread() and (handler := signal.getsignal(signal.SIGINT)):
            held = undo.enter_context(ExitStack())
            undo.callback(signal.signal, signal.SIGINT, handler)
            signal.signal(signal.SIGINT, lambda number, _: held.callback(signal.raise_signal, number))
        if os.name == "posix":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
