"""Runs the followers of each host in a worker."""

import io
import pickle
from collections.abc import Sequence
from typing import Any

from condorlog.align import Aligned, Names, Stream
from condorlog.correlate.hosts import HostAccounts, HostAttempts, by_host, follow_host
from condorlog.execution.workers import Workers, release_memory

_MANY_MESSAGES = 500_000


def follow_hosts(aligned: Aligned, workers: Workers) -> list[HostAttempts]:
    def here(hosts: list[list[Stream]]) -> list[HostAttempts]:
        return list(map(HostAttempts, _follow_each(hosts, aligned.names)))

    def elsewhere(hosts: list[list[Stream]]) -> list[HostAttempts]:
        packed = workers.submit(_follow_and_pack, hosts, aligned.names).result()
        return list(map(HostAttempts, _unpacked_with(_parts(hosts), packed)))

    return workers.share(by_host(aligned.streams), _size, here, elsewhere)


def _size(host: list[Stream]) -> int:
    return sum(len(log) for stream in host for log in stream.logs)


def _parts(hosts: list[list[Stream]]) -> list[object]:
    return [part for host in hosts for stream in host for part in (stream, *stream.logs)]


def _follow_and_pack(hosts: list[list[Stream]], names: Names) -> bytes:
    return _packed_without(_parts(hosts), _follow_each(hosts, names))


def _follow_each(hosts: list[list[Stream]], names: Names) -> list[HostAccounts]:
    followed = [follow_host(host, names) for host in hosts]
    if sum(map(_size, hosts)) > _MANY_MESSAGES:
        release_memory()
    return followed


def _packed_without(shared: Sequence[object], result: object) -> bytes:
    """Pickles `result` without the `shared` objects, which the receiver has. It may hold no others of their classes."""
    numbers = {id(thing): number for number, thing in enumerate(shared)}
    file = io.BytesIO()
    pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = dict.fromkeys(map(type, shared), lambda thing: (_shared, (numbers[id(thing)],)))
    pickler.dump(result)
    return file.getvalue()


def _unpacked_with(shared: Sequence[object], packed: bytes) -> Any:
    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name)
            return shared.__getitem__ if found is _shared else found

    return Unpickler(io.BytesIO(packed)).load()


def _shared(number: int) -> None:
    """A placeholder in the pickle. Unpickling replaces it by a look-up in `shared`."""
