"""Pickles a worker's result without the things that it was sent, which the receiver has already."""

import io
import pickle
from collections.abc import Sequence
from typing import Any


def packed_without(shared: Sequence[object], result: object) -> bytes:
    """Every object in `result` whose class occurs in `shared` must itself be in `shared`."""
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
    """A placeholder in the pickle. Unpickling replaces it by a look-up in `shared`."""
