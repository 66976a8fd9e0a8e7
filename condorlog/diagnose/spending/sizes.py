"""How many cores a try had."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from condorlog.align import Stream
from condorlog.correlate import Attempt
from condorlog.diagnose.results import Job
from condorlog.model.daemons import JOB_EVENTS
from condorlog.model.identifiers import slot_id
from condorlog_parsers.ads.ad import number_of


class Sizes:
    def __init__(self) -> None:
        self._slots_of = cache(_slots_of)

    def of_slot(self, attempt: Attempt) -> float | None:
        """A dynamic slot's name is used again, so its size is the last that the StartLog gave before the try."""
        if startd := attempt.by("startd"):
            sizes = self._slots_of(startd.stream).get(slot_id(startd.slot), [])
            if at := bisect_left(sizes, (startd.ids[0], 0.0)):
                return sizes[at - 1][1]
        return _in_event_log(attempt)


def size_of_job(job: Job | None, attempts: Iterable[Attempt]) -> float | None:
    """For a try whose own slot's size is not logged."""
    if cores := next(filter(None, map(_in_event_log, attempts)), None):
        return cores
    return (number_of(job.ad[1], "CpusProvisioned") or number_of(job.ad[1], "RequestCpus")) if job and job.ad else None


def _in_event_log(attempt: Attempt) -> int | None:
    told = attempt.by(JOB_EVENTS)
    return next(filter(None, (event.number("cpus") for event in told.events)), None) if told else None


def _slots_of(startd: Stream) -> dict[str | None, list[tuple[int, float]]]:
    """For each slot, the IDs of the lines that give its size, with the size."""
    sizes: defaultdict[str | None, list[tuple[int, float]]] = defaultdict(list)
    for log in startd.logs:
        if len(rows := log.rows({"resources_divided"})):
            slots, cpus = (column.to_pylist() for column in log.columns(("slot", "cpus"), rows))
            for row, slot, size in zip(rows.tolist(), slots, cpus, strict=True):
                if slot and size:
                    sizes[slot_id(slot)].append((log.first_id + row, float(size)))
    return sizes
