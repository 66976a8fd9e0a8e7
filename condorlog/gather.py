"""Shares out the reading and parsing of the files: among this machine's workers, or on a Dask cluster."""

import math
import os
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from condorlog.align import prepare
from condorlog.cluster import n_threads, submit
from condorlog.errors import InputError
from condorlog.events.files import File, parse_source
from condorlog.events.scan import Scan, combine, scan_block
from condorlog.read import Entry, Meter, Source, read_sources
from condorlog.read.pages import Page
from condorlog.workers import Workers, batches

if TYPE_CHECKING:
    from distributed import Client

_BLOCKS_IN_A_TASK = 8
_SIZE = attrgetter("size")


class Parsed(NamedTuple):
    files: list[File]
    n_unpacked: int


def parse_entries(entries: list[Entry], meter: Meter, workers: Workers, client: "Client | None" = None) -> list[File]:
    """Whole files go to the workers. One that is more than a fair share is read here, and its blocks go to them."""
    fair_share = math.inf if client else sum(map(_SIZE, entries)) / (2 * workers.count) if workers.others else 0
    kept = [entry for entry in entries if not entry.is_on_disk or entry.size >= fair_share]
    shared = [entry.located() for entry in entries if entry.is_on_disk and entry.size < fair_share]

    def counted(batch: list[Entry], parsed: Parsed) -> list[File]:
        meter.count_done(sum(map(_SIZE, batch)), parsed.n_unpacked)
        return parsed.files

    def here(batch: list[Entry]) -> list[File]:
        return counted(batch, _parse(batch, meter.limits, meter.unpacked))

    def elsewhere(batch: list[Entry]) -> list[File]:
        return counted(batch, workers.submit(_parse, batch, meter.limits, meter.unpacked).result())

    files = list(_parse_by_blocks(kept, meter, workers))
    if not client:
        return files + workers.share(shared, _SIZE, here, elsewhere)
    tasks = batches(sorted(shared, key=_SIZE, reverse=True), _SIZE, n_threads(client))
    futures = deque(submit(client, partial(_parse_on_cluster, batch, meter.limits)) for batch in tasks)
    return files + [file for batch in tasks for file in counted(batch, futures.popleft().result())]


def _parse(entries: list[Entry], limits: bool, unpacked_so_far: int) -> Parsed:
    meter = Meter(0, limits=limits)
    meter.count_done(0, unpacked_so_far)
    files = [prepare(parse_source(source)) for source in read_sources(entries, meter)]
    return Parsed(files, meter.unpacked - unpacked_so_far)


def _parse_on_cluster(entries: list[Entry], limits: bool) -> Parsed:
    if not any(os.path.exists(str(entry.origin)) for entry in entries):
        raise InputError(f"A Dask worker does not see {entries[0].origin}. All need the logs under the same path.")
    return _parse(entries, limits, 0)


def _parse_by_blocks(entries: list[Entry], meter: Meter, workers: Workers) -> Iterator[File]:
    if not workers.others:
        yield from map(parse_source, read_sources(entries, meter))
        return
    sources: deque[Source] = deque()
    blocks = (block for source in read_sources(entries, meter) for block in _noted(source, sources).text.blocks)
    runs = iter(lambda: list(islice(blocks, _BLOCKS_IN_A_TASK)), [])
    tasks = deque((run, workers.submit(_scan, run)) for run in runs)  # the others start while this one reads on
    own_share = []
    while tasks and tasks[-1][1].cancel():  # then it works from the end, until they meet
        own_share.append(_scan(tasks.pop()[0]))
    scans = chain(
        chain.from_iterable(tasks.popleft()[1].result() for _ in range(len(tasks))),
        chain.from_iterable(own_share.pop() for _ in range(len(own_share))),
    )
    while sources:  # each is let go once it is parsed
        source = sources.popleft()
        own = [scan._replace(pages=scan.pages or block) for block, scan in zip(source.text.blocks, scans, strict=False)]
        yield parse_source(source, combine(own) if own else None)


def _noted(source: Source, sources: deque[Source]) -> Source:
    sources.append(source)
    return source


def _scan(blocks: list[Sequence[Page]]) -> list[Scan]:
    """Pages go back only if a secret was taken out of them."""
    return [scan if scan.n_secrets else scan._replace(pages=()) for scan in map(scan_block, blocks)]
