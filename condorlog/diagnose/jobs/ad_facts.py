"""What a job's ad tells besides its verdict, for `explain`."""

from collections.abc import Iterator

from condorlog.basics.times import SECOND
from condorlog.basics.words import abridged, duration, times
from condorlog.diagnose.jobs.ads import machine_in
from condorlog.diagnose.printouts import state_in
from condorlog.model.codes import SIGNALS
from condorlog_parsers.ads.ad import Ad, number_of, text_of

_SAID = {
    "LastHoldReason": "Its last hold was for",
    "RemoveReason": "It was removed with the words",
    "LastRejMatchReason": "When the negotiator last rejected it, it said",
}


def facts_in(ad: Ad, quoted: list[str]) -> Iterator[str]:
    state = state_in(ad)
    now, since = number_of(ad, "ServerTime"), number_of(ad, "EnteredCurrentStatus")
    if now and since and now > since and state in ("waiting", "held"):
        yield f"It had been {'on hold' if state == 'held' else 'idle'} for {duration((now - since) * SECOND)}."
    yield from _starts(ad)
    if state != "finished" and (how := ending_in(ad)):
        yield f"Its last run {how}."
    yield from _use(ad)
    for name, lead in _SAID.items():
        is_past = name == "LastRejMatchReason" and state != "waiting"
        if (words := text_of(ad, name)) and not any(words[:40] in text for text in quoted) and not is_past:
            yield f'{lead} "{abridged(words)}".'


def ending(status: int | None, by_signal: bool) -> str | None:
    """None for a program that ended well."""
    if status and by_signal:
        return f"was killed by signal {status}" + (f" ({SIGNALS[status]})" if status in SIGNALS else "")
    return f"exited with status {status}" if status else None


def ending_in(ad: Ad) -> str | None:
    by_signal = (text_of(ad, "ExitBySignal") or "").lower() == "true"
    return ending(number_of(ad, "ExitSignal" if by_signal else "ExitCode"), by_signal)


def _starts(ad: Ad) -> Iterator[str]:
    n_tries, n_starts, machine = number_of(ad, "NumShadowStarts"), number_of(ad, "NumJobStarts"), machine_in(ad)
    if n_tries:
        place = f", {'last ' * (n_tries > 1)}on {machine}" if machine else ""
        # A running job's count of starts lags behind.
        is_short = n_starts is not None and n_starts < n_tries - (state_in(ad) == "running")
        began = f" Its program {f'began {times(n_starts)}' if n_starts else 'never began'}." if is_short else ""
        yield f"It was sent to a machine {times(n_tries)}{place}.{began}"


def _use(ad: Ad) -> Iterator[str]:
    """MemoryUsage is mostly a formula on ResidentSetSize, which is in KB."""
    resident = number_of(ad, "ResidentSetSize")
    memory = number_of(ad, "MemoryUsage") or (resident and -(-resident // 1024))
    disk = number_of(ad, "DiskUsage") if memory else None  # before a run, it is only the size of the input
    for used, name, unit in ((memory, "RequestMemory", "MB of memory"), (disk, "RequestDisk", "KB of disk")):
        if used and (asked := number_of(ad, name)):
            contrast = "but asked for only" if used > asked else "and asked for"
            yield f"It was last seen to use {used:,} {unit}, {contrast} {asked:,}."
