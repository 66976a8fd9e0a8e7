"""The few facts that head every summary: the verdict, and what was read."""

from condorlog.basics.times import DAY, to_datetime
from condorlog.basics.words import agreeing, counted, listed, signed
from condorlog.diagnose import Diagnosis, Pool
from condorlog.diagnose.outcome import verdict_line
from condorlog.model.daemons import MAIN_LOGS
from condorlog.present.collection import origin
from condorlog.tables.selection import Selection


def headline(selected: Diagnosis, selection: Selection) -> str:
    nothing_selected = selection and not (selected.verdicts or selected.jobs or selected.findings)
    return "Nothing in these logs fits the filters." if nothing_selected else verdict_line(selected)


def versions(pool: Pool) -> list[str]:
    found = {
        version
        for log in pool.aligned.logs
        if log.daemon in (*MAIN_LOGS, "master", "dagman")
        for (version,) in log.distinct({"version"}, "version")
    }
    return sorted(filter(None, found))


def what_was_read(pool: Pool) -> list[str]:
    streams, files = pool.aligned.streams, pool.aligned.files
    hosts = {stream.host for stream in streams if stream.host}
    n_read = len({file.name for file in files if file.logs or file.is_understood})
    parts = [
        counted(n_read, "file")
        + (f" of {counted(len(hosts), 'host')}" if hosts and all(s.is_whole for s in streams) else "")
    ]
    if found := versions(pool):
        parts.append(f"HTCondor {listed(found, 3)}")
    if pool.is_undated:
        parts.append("no stamps")
    elif pool.start is not None and pool.end is not None:
        form = "%H:%M:%S" if pool.start // DAY == pool.end // DAY else "%Y-%m-%d %H:%M:%S"
        until = f" to {to_datetime(pool.end):{form}}" if pool.end > pool.start else ""
        parts.append(f"{to_datetime(pool.start):%Y-%m-%d %H:%M:%S}{until}")
    if pool.correlated.cycles:
        parts.append(counted(len(pool.correlated.cycles), "cycle"))
    parts += dict.fromkeys(content.removeprefix("read as ") for file in files for content in file.other_content)
    sentences = [", ".join(parts) + ".", *_clocks(pool), *filter(None, [pool.aligned.year_note])]
    sentences += (origin(file.manifest) for file in files if file.manifest)
    if any(stream.daemon != "dagman" for stream in streams) and (
        lacking := [name for daemon, name in MAIN_LOGS.items() if all(stream.daemon != daemon for stream in streams)]
    ):
        sentences.append(f"No {listed(lacking, last='or')}.")
    return sentences


def corrections(pool: Pool) -> list[str]:
    """An offset or a year that was applied is always shown."""
    is_moved = any(clock.offset or clock.steps for clock in pool.aligned.clocks)
    return [*(_clocks(pool)[:1] if is_moved else ()), *filter(None, [pool.aligned.year_note])]


def _clocks(pool: Pool) -> list[str]:
    clocks = pool.aligned.clocks
    if len({clock.origin for clock in clocks if clock.host}) < 2 and not any(
        clock.offset or clock.steps for clock in clocks
    ):
        return []

    def name(host: str | None, daemon: str | None) -> str:
        return pool.short(host) if host else f"the {daemon}'s host"

    moved = [
        f"{name(clock.host, clock.streams[0].daemon)} {signed(clock.offset or 0)}"
        + "".join(f" then {signed((clock.offset or 0) + change)}" for _, change in clock.steps)
        for clock in clocks
        if clock.offset or clock.steps
    ]
    unknown = list(
        dict.fromkeys(
            pool.short(clock.host)
            for clock in clocks
            if clock.offset is None and clock.host and clock.streams[0].is_whole
        )
    )
    reference = name(clocks[0].host, clocks[0].streams[0].daemon)
    sentences = [f"Times are on the clock of {reference}; corrected for {listed(moved, 8)}."] if moved else []
    if not moved and sum(clock.offset is not None for clock in clocks) > 1:
        sentences.append("Clocks agree" + (" where they can be compared." if unknown else "."))
    elif unknown:
        sentences.append(f"The {agreeing(len(unknown), 'clock', 'clocks')} of {listed(unknown)} could not be checked.")
    return sentences
