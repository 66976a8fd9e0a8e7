"""What limits the verdicts, so that "nothing failed" is never confused with "nothing was read"."""

from collections.abc import Iterator

from condorlog.align import Stream
from condorlog.basics.times import MINUTE
from condorlog.basics.words import counted, listed
from condorlog.diagnose import Pool
from condorlog.diagnose.jobs.slot_ads import lacks_evaluator
from condorlog.model.daemons import MAIN_LOGS, daemon_of
from condorlog.present.collection import gap_warnings

_MOST = 5


def caveats(pool: Pool, with_gaps: bool = True) -> list[str]:
    found = []
    for source in (_damage, *[_not_collected] * with_gaps, _not_understood, _mixed, _apart, _no_evaluator):
        texts = list(source(pool))
        found += texts[:_MOST]
        if len(texts) > _MOST:
            found.append(f"... and {counted(len(texts) - _MOST, 'more like it', 'more like it')}; see the files table.")
    return found


def _damage(pool: Pool) -> Iterator[str]:
    return (f"{file.name}: {'; '.join(file.notes)}." for file in pool.aligned.files if file.damaged)


def _not_collected(pool: Pool) -> Iterator[str]:
    return (warning for file in pool.aligned.files if file.manifest for warning in gap_warnings(file.manifest))


def _no_evaluator(pool: Pool) -> Iterator[str]:
    if lacks_evaluator(pool.aligned):
        yield (
            "The slots' ads were not evaluated: that needs HTCondor's own evaluator. Get it with `pip install "
            "htcondor`."
        )


def _not_understood(pool: Pool) -> Iterator[str]:
    for log in pool.barely_understood():
        yield (
            f"{log.file}: only {log.n_recognised:,} of {len(log):,} messages were recognised, so failures in it may be "
            "missed. `condorlog coverage` shows the rest."
        )


def _mixed(pool: Pool) -> Iterator[str]:
    for log in (log for log in pool.aligned.logs if log.daemon in MAIN_LOGS):
        hosts = dict.fromkeys(map(pool.aligned.names.host, log.first_values("own_address", "own_addr", 20)))
        if len(hosts) > 1:
            yield (
                f"{log.file}: the lines of the {log.daemon}s of {listed(map(str, hosts))} are taken as one "
                "daemon's. If they are not, give each one's log by itself, or with its name before each line."
            )


def _apart(pool: Pool) -> Iterator[str]:
    """One daemon's logs as a whole against another's."""
    spans: dict[str, list[Stream]] = {}
    for stream in pool.aligned.streams:
        if stream.daemon in (*MAIN_LOGS, "shadow"):
            spans.setdefault(stream.daemon, []).append(stream)
    apart = {daemon: [other for other in spans if not _overlap(ours, spans[other])] for daemon, ours in spans.items()}
    told: set[str] = set()
    for daemon in sorted(apart, key=lambda daemon: -len(apart[daemon])):  # so that the odd one out is named once
        if others := [_described(pool, spans[other]) for other in apart[daemon] if other not in told]:
            yield (
                f"these logs do not overlap in time: {_described(pool, spans[daemon])}, and {listed(others)}. "
                "Nothing is joined between them. If the clocks differ, give --offset."
            )
        told.add(daemon)


def _overlap(ours: list[Stream], theirs: list[Stream]) -> bool:
    slack = 15 * MINUTE if all(stream.is_whole for stream in (*ours, *theirs)) else MINUTE // 6
    return any(a.start - slack <= b.end and b.start - slack <= a.end for a in ours for b in theirs)


def _described(pool: Pool, streams: list[Stream]) -> str:
    host = f" of {pool.short(streams[0].host)}" if len(streams) == 1 and streams[0].host else ""
    span = pool.span(min(stream.start for stream in streams), max(stream.end for stream in streams))
    return f"the {daemon_of(streams[0].daemon).log}{host} ({span})"
