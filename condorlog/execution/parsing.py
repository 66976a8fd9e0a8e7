"""Shares out the reading and parsing of the files: among this machine's workers, or on a Dask cluster."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import attrgetter
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from condorlog.align import prepare, share_repeats
from condorlog.basics.errors import InputError
from condorlog.events.files import File, parse_source
from condorlog.events.scan import Messages, Scan, combine, scan_block
from condorlog.execution.cluster import n_threads, submit
from condorlog.execution.workers import Workers, batches
from condorlog.read import Entry, Meter, Source, read_sources
from condorlog.read.pages import PAGES_IN_A_BLOCK, Text, TextPage
from condorlog.read.shelf import Shelver

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

_BLOCKS_IN_A_TASK = 2
_PAGES_IN_A_TASK = _BLOCKS_IN_A_TASK * PAGES_IN_A_BLOCK
_SIZE = attrgetter("size")


class ParsedBatch(NamedTuple):
    files: list[File]
    n_unpacked: int


class _Store(Shelver):
    """Takes in the parsed files, so that each needs little memory."""

    def __init__(self) -> None:
        super().__init__()
        self._known: dict[object, object] = {}

    def taken(self, files: list[File]) -> list[File]:
        for text in {id(log.text): log.text for file in files for log in file.logs}.values():
            text.pages = self.kept(text.pages)
        for log in (log for file in files for log in file.logs):
            old, kept = log.messages, self.kept_array
            log.messages = Messages(kept(old.starts), kept(old.shape_ids), kept(old.logged))
            log.bounds = log.messages.starts if log.bounds is old.starts else log.bounds
            share_repeats(log, self._known)
        return files


def parse_entries(entries: list[Entry], meter: Meter, workers: Workers, client: "Client | None" = None) -> list[File]:
    """Whole files go to the workers. A file too large for one worker's share is read here and split up."""
    fair_share = math.inf if client else sum(map(_SIZE, entries)) / (2 * workers.count) if workers.others else 0
    kept = [entry for entry in entries if not entry.is_on_disk or entry.size >= fair_share]
    shared = [entry.located() for entry in entries if entry.is_on_disk and entry.size < fair_share]
    counting, store = Lock(), _Store()

    def counted(batch: list[Entry], parsed: ParsedBatch) -> list[File]:
        with counting:  # results come in on several threads, and the caller's `progress` expects one at a time
            meter.count_done(sum(map(_SIZE, batch)), parsed.n_unpacked)
        return store.taken(parsed.files)

    def here(batch: list[Entry]) -> list[File]:
        return counted(batch, _parse(batch, meter.limits, meter.unpacked))

    def elsewhere(batch: list[Entry]) -> list[File]:
        return counted(batch, workers.submit(_parse, batch, meter.limits, meter.unpacked).result())

    files = _read_here(kept, meter, workers, store)
    if not client:
        return files + workers.share(shared, _SIZE, here, elsewhere)
    tasks = batches(sorted(shared, key=_SIZE, reverse=True), _SIZE, n_threads(client))
    futures = deque(submit(client, partial(_parse_on_cluster, batch, meter.limits)) for batch in tasks)
    return files + [file for batch in tasks for file in counted(batch, futures.popleft().result())]


def _parse(entries: list[Entry], limits: bool, unpacked_so_far: int) -> ParsedBatch:
    meter = Meter(0, limits=limits)
    meter.count_done(0, unpacked_so_far)
    files = _parse_sources(read_sources(entries, meter))
    return ParsedBatch(files, meter.unpacked - unpacked_so_far)


def _parse_on_cluster(entries: list[Entry], limits: bool) -> ParsedBatch:
    if not any(os.path.exists(str(entry.origin)) for entry in entries):
        raise InputError(f"A Dask worker does not see {entries[0].origin}. All need the logs under the same path.")
    return _parse([entry._replace(inode=0) for entry in entries], limits, 0)  # inode numbers can differ between hosts


def _read_here(entries: list[Entry], meter: Meter, workers: Workers, store: _Store) -> list[File]:
    """The workers parse while this process reads on: small files a few at a time, and large ones in parts."""
    if not workers.others:
        return [file for one in read_sources(entries, meter) for file in store.taken([prepare(parse_source(one))])]

    def stored(_: list[Source], files: list[File]) -> list[File]:
        return store.taken(files)

    def with_pages(blocks: list[Sequence[TextPage]], scans: list[Scan]) -> list[Scan]:
        return [one._replace(pages=store.kept(one.pages or own)) for one, own in zip(scans, blocks, strict=True)]

    pending: list[Callable[[], list[File]]] = []
    small: list[Source] = []
    n_pages = 0
    for source in read_sources(entries, meter):
        is_large = len(source.text.pages) > _PAGES_IN_A_TASK
        if not is_large:
            small.append(source)
            n_pages += len(source.text.pages)
        # The files stay in order, since that decides between an archive's members of one name.
        if small and (is_large or n_pages >= _PAGES_IN_A_TASK):
            pending.append(workers.later(_parse_sources, small, stored))
            small, n_pages = [], 0
        if is_large:
            parts = [workers.later(_scan, blocks, with_pages) for blocks in _handed_over(source)]
            pending.append(partial(_put_together, source, parts, store))
    pending.append(workers.later(_parse_sources, small, stored))
    return _gathered(pending)


def _handed_over(source: Source) -> list[list[Sequence[TextPage]]]:
    """Takes the text from the source, so that each part's memory is free once it has been scanned."""
    blocks, source.text = source.text.blocks, Text()
    return [blocks[at : at + _BLOCKS_IN_A_TASK] for at in range(0, len(blocks), _BLOCKS_IN_A_TASK)]


def _gathered(pending: list[Callable[[], list[T]]]) -> list[T]:
    """Collects the last task first: this process then does the tasks that no worker has started."""
    results = [pending.pop()() for _ in range(len(pending))]
    return [item for result in reversed(results) for item in result]


def _parse_sources(sources: Iterable[Source]) -> list[File]:
    return [prepare(parse_source(source)) for source in sources]


def _scan(blocks: list[Sequence[TextPage]]) -> list[Scan]:
    """To save copying, pages are sent back only if removing a secret changed them."""
    return [scan if scan.n_secrets else scan._replace(pages=()) for scan in map(scan_block, blocks)]


def _put_together(source: Source, parts: list[Callable[[], list[Scan]]], store: _Store) -> list[File]:
    return store.taken([prepare(parse_source(source, combine(_gathered(parts))))])
