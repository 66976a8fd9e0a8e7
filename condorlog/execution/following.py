"""Runs the follower of each daemon's log in a worker. That is the last task for the worker processes."""

import io
import pickle
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from condorlog.align import Aligned, Names, Stream
from condorlog.correlate.following import Followed, follow, to_follow
from condorlog.execution.workers import Workers, release_memory

_MANY_MESSAGES = 500_000
_TOO_MANY_AT_ONCE = 20_000_000  # messages; following takes some 50 bytes for each


def follow_streams(aligned: Aligned, workers: Workers) -> dict[Stream, Followed]:
    def here(streams: list[Stream]) -> list[Followed]:
        return _follow_each(streams, aligned.names)

    def elsewhere(streams: list[Stream]) -> list[Followed]:
        packed = workers.submit(_follow_and_pack, streams, aligned.names).result()
        return list(_unpacked_with(_parts(streams), packed))

    streams = to_follow(aligned.streams)
    # Sending a log that is much of the whole would double its memory. Its work is mostly numpy's, so threads share it.
    least = max(_MANY_MESSAGES, sum(map(_size, streams)) // (2 * workers.count))
    large = [stream for stream in streams if _size(stream) > least]
    others = [stream for stream in streams if stream not in large]
    followed = dict(zip(others, workers.share(others, _size, here, elsewhere), strict=True))
    workers.stop()
    with ThreadPoolExecutor(workers.count if sum(map(_size, large)) < _TOO_MANY_AT_ONCE else 1) as threads:
        followed |= zip(large, threads.map(lambda stream: here([stream])[0], large), strict=True)
    return {stream: followed[stream] for stream in streams}


def _size(stream: Stream) -> int:
    return sum(map(len, stream.logs))


def _parts(streams: list[Stream]) -> list[object]:
    return [part for stream in streams for part in (stream, *stream.logs)]


def _follow_and_pack(streams: list[Stream], names: Names) -> bytes:
    return _packed_without(_parts(streams), _follow_each(streams, names))


def _follow_each(streams: list[Stream], names: Names) -> list[Followed]:
    followed = [follow(stream, names) for stream in streams]
    if sum(map(_size, streams)) > _MANY_MESSAGES:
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
