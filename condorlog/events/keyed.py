"""Events with `pid`, `job_id` and `slot` extracted in bulk, since followers need them on nearly every line."""

from collections.abc import Callable, Iterator
from itertools import chain, repeat
from sys import intern
from typing import Any

import numpy as np

from condorlog.events import strings
from condorlog.events.log import Event, Log
from condorlog.events.stamps import Integers
from condorlog.model.identifiers import job_id

_KEYS: dict[str, Callable[[str], object]] = {"pid": int, "job_id": job_id, "slot": intern}


class KeyedEvent(Event, gc=False):
    pid: int | None
    job_id: str | None
    slot: str | None


def keyed_events(log: Log, rows: Integers) -> Iterator[KeyedEvent]:
    present = [name for name in _KEYS if any(name in shape.fields for shape in log.shapes)]

    def make(batch: Integers, columns: list[list[Any]]) -> Iterator[KeyedEvent]:
        keys = {}
        for name, column in zip(present, log.columns(present, batch), strict=True):
            which, values = strings.numbered(column)
            convert = _KEYS[name]
            keys[name] = np.array([value and convert(value) for value in values.to_pylist()], object)[which].tolist()
        return map(KeyedEvent, repeat(log), *columns, *(keys.get(name, repeat(None)) for name in _KEYS))

    return chain.from_iterable(make(*batch) for batch in log.event_batches(rows))
