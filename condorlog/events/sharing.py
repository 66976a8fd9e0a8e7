"""Shares out the reading and parsing of the files: among this machine's workers, or on a Dask cluster."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from condorlog.cluster import n_threads, submit
from condorlog.errors import InputError
from condorlog.events.files import File, parse_source
from condorlog.events.scan import combine, scan_block
from condorlog.read import Entry, Meter, read_sources
from condorlog.workers import Workers

if TYPE_CHECKING:
    from distributed import Client


@dataclass
class Parsed:
    files: list[File]
    n_unpacked: int


def parse_entries(entries: list[Entry], meter: Meter, workers: Workers, client: "Client | None" = None) -> list[File]:
    """Whole files go to the workers. One that is more than a fair share is read here, and its blocks go to them."""
    if client:
        fair_share = float("inf")
    else:
        fair_share = sum(entry.size for entry in entries) / (2 * workers.count) if workers.executor else 0
    here = [entry for entry in entries if not entry.is_on_disk or entry.size >= fair_share]
    sent = [entry.located() for entry in entries if entry.is_on_disk and entry.size < fair_share]
    sent.sort(key=attrgetter("size"), reverse=True)  # so that no large file is left for the end

    if client:
        batches = Workers(n_threads(client)).batches(sent, attrgetter("size"))
        futures: list[Any] = [submit(client, partial(_parse_on_cluster, batch, meter.limits)) for batch in batches]
    else:
        batches = workers.batches(sent, attrgetter("size"))
        futures = [workers.submit(_parse, batch, meter.limits) for batch in batches]
    files = list(_parse_here(here, meter, workers))
    for batch, future in zip(batches, futures, strict=True):
        if meter.has_room_for(0) and meter.has_room_for((parsed := future.result()).n_unpacked):
            meter.count_done(sum(entry.size for entry in batch), parsed.n_unpacked)
            files += parsed.files
        else:  # only this process knows where the limit for all files together is met
            future.cancel()
            files += _parse_here(batch, meter, workers)
    return files


def _parse(entries: list[Entry], limits: bool) -> Parsed:
    meter = Meter(0, limits=limits)
    return Parsed([parse_source(source) for source in read_sources(entries, meter)], meter.unpacked)


def _parse_on_cluster(entries: list[Entry], limits: bool) -> Parsed:
    if not any(os.path.exists(str(entry.origin)) for entry in entries):
        raise InputError(f"A Dask worker does not see {entries[0].origin}. All need the logs under the same path.")
    return _parse(entries, limits)


def _parse_here(entries: list[Entry], meter: Meter, workers: Workers) -> Iterator[File]:
    sources = read_sources(entries, meter)
    if not workers.executor:
        yield from map(parse_source, sources)
        return
    pending = [(source, [workers.submit(scan_block, block) for block in source.text.blocks]) for source in sources]
    pending.reverse()
    while pending:  # each is let go once it is parsed
        source, blocks = pending.pop()
        yield parse_source(source, combine(block.result() for block in blocks) if blocks else None)
