"""Tells which daemon wrote each message. The messages decide; a file's name only helps where they do not."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from condorlog.basics.columns import Integers
from condorlog.basics.numbering import Numbering
from condorlog.basics.times import SECOND
from condorlog.events import strings
from condorlog.events.labels import daemon_in, daemon_named_by
from condorlog.events.log import Log
from condorlog.events.shapes import Shape
from condorlog.events.stamps import fill_gaps, steps_back
from condorlog.model.daemons import DAEMONS, MAIN_LOGS, daemon_of
from condorlog.model.identifiers import parse_address
from condorlog_parsers.catalog import ROUTINE_KINDS
from condorlog_parsers.patterns import SYSLOG_PROGRAM

_PER_JOB = {name.upper() for name, daemon in DAEMONS.items() if daemon.parent}


def split_by_writer(log: Log) -> list[Log]:
    """Splits syslog into one log for each host and HTCondor program. Other programs' lines are left out."""
    if not any("syslog_tag" in shape.fields for shape in log.shapes):
        return [log]
    rows = np.arange(len(log))
    columns = (column.to_pylist() for column in log.columns(("syslog_host", "syslog_tag", "pid"), rows))
    writers: defaultdict[tuple[str | None, str, str | None], list[int]] = defaultdict(list)
    for row, (host, program, pid) in enumerate(zip(*columns, strict=True)):
        if found := SYSLOG_PROGRAM.fullmatch(program or "condor"):
            # Under one tag for all daemons, as systemd gives them, only the pid tells them apart.
            writers[host, (found[1] or "").lower(), None if found[1] else pid].append(row)
    return [
        replace(log, messages=log.messages.select(np.array(own)), host=host, daemon=daemon or None)
        for (host, daemon, _), own in writers.items()
    ]


def split_by_daemon(log: Log) -> list[tuple[str | None, Integers]]:
    """The rows of each daemon. A file that was put together from several logs gives several parts."""
    everything = np.arange(len(log))
    hint = log.daemon or daemon_named_by(log.label) or daemon_named_by(log.source or log.file)
    names, writers = _writers(log)
    counts = np.bincount(writers, minlength=len(names))
    votes = Counter({name: int(count) for name, count in zip(names[1:], counts[1:], strict=True) if count})
    jumps = steps_back(log.messages.logged, beyond=5 * SECOND)
    of_one_host = (
        not len(jumps)
        or len({parse_address(address or "").ip for (address,) in log.distinct({"own_address"}, "own_addr")}) < 2
    )
    if not votes or hint == "transfer_stats":  # shadows write to that log too, with their prefix
        return [(hint or daemon_in(log.source) or _likeliest(log), everything)]
    if of_one_host and len(votes) == 1 and (daemon_of(hint).has_rules or not hint):
        return [(next(iter(votes)), everything)]
    if of_one_host and hint and _fits(hint, votes, log):
        return [(hint, everything)]

    pids = strings.numbered(log.column("pid", everything))[0]
    # A dying daemon's first line has no header, but its second names the process.
    is_bare = log.by_shape([shape.stamp is None and "pid" not in shape.fields for shape in log.shapes])
    pids = np.where(is_bare, np.roll(pids, -1), pids)
    is_main = np.array([name in MAIN_LOGS for name in names])
    parts = []
    for rows in np.split(everything, jumps if of_one_host else np.union1d(jumps, _banners(log))):
        by_pid = rows[np.argsort(pids[rows], kind="stable")]
        spread = fill_gaps(writers[rows], writers[rows] > 0)
        found = _writers_nearby(log, by_pid, writers[by_pid], pids[by_pid], is_main)[np.argsort(by_pid)]
        spread = np.where(found > 0, found, spread)
        parts += [(names[number] or hint, rows[spread == number]) for number in np.unique(spread)]
    return parts


def _writers_nearby(log: Log, rows: Integers, own: Integers, pids: Integers, is_main: NDArray[np.bool_]) -> Integers:
    """For the messages that any daemon could write, a writer nearby whose lines have the same pid, or none.

    Routine lines go to the one that spoke last. A failure goes to the nearest that spoke in the same second, or else to
    a daemon that jobs depend on, rather than to the master beside it.
    """
    places, seconds = np.arange(len(rows)), log.messages.logged[rows] // SECOND
    before, after = fill_gaps(places, own > 0), fill_gaps(places[::-1], own[::-1] > 0)[::-1]
    nearest = np.where(abs(after - places) < abs(places - before), after, before)
    is_telling = log.by_shape([shape.kind not in ROUTINE_KINDS for shape in log.shapes], rows) & (own == 0)
    found = np.zeros_like(own)
    for source, fits in (
        (after, True),
        (before, True),
        (fill_gaps(places, is_main[own]), is_telling),
        (nearest, is_telling & (seconds[nearest] == seconds)),
    ):
        found = np.where(fits & (pids[source] == pids) & (own[source] > 0), own[source], found)
    return found


def _banners(log: Log) -> Integers:
    """The rows at which a long-lived daemon starts. They separate hosts' logs where no jump in time does."""
    starts = (one for one in log.events({"starting_up"}) if one.get("subsystem") not in _PER_JOB)
    return np.array([start.row - 1 for start in starts if start.row > 1], np.int64)


def _fits(hint: str, votes: Counter[str], log: Log) -> bool:
    """Daemons share code, so a whole log may hold a few lines that are typical of another."""
    others = votes.total() - votes[hint]
    return others <= 0.1 * (votes.total() if daemon_of(hint).has_rules else len(log)) and not log.is_excerpt


def _writers(log: Log) -> tuple[list[str], Integers]:
    """For each message, the index of the one daemon that writes it; 0 if several could."""
    numbers = Numbering({"": 0})
    writers = log.by_shape([numbers[_writer(shape)] for shape in log.shapes])
    return list(numbers), writers


def _writer(shape: Shape) -> str:
    if shape.kind in ("starting_up", "exiting"):
        return (shape.word or "").lower()
    return shape.daemons[0] if len(shape.daemons) == 1 else ""


def _likeliest(log: Log) -> str | None:
    shared: Counter[str] = Counter()
    for number, n_messages in Counter(log.messages.shape_ids.tolist()).items():
        shared.update(dict.fromkeys(log.shapes[number].daemons, n_messages))
    return shared.most_common(1)[0][0] if shared else None
