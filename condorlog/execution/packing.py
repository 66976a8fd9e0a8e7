"""Pickles a worker's result without the things that it was sent, which the receiver has already."""

import io
import pickle
from collections.abc import Sequence
from typing import Any


def packed_without(shared: Sequence[object], result: object) -> bytes:
    """The result may hold no other object of a shared one's class."""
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
