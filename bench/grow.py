"""Writes large pools: the busy sample with more machines, over more time, or with more retries."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from ipaddress import IPv4Address
from itertools import islice, product
from pathlib import Path

from bench.recording import STAMP_FORMAT, Passage, busy_cycles, recording

MEGABYTES_PER_COPY = 5
MACHINES_PER_COPY = 6
CYCLE_INTERVAL = timedelta(seconds=10)
# Each is above the sample's highest number of that kind, so that no two copies share one.
STRIDES = {"cluster": 100, "claim": 1000, "serial": 1000}
FIRST_RECORDED_ADDRESS = IPv4Address("192.0.2.13")
FIRST_GROWN_ADDRESS = IPv4Address("10.0.0.1")


class Copy(dict[str, str]):
    """The facts of one copy of the sample, each worked out when a template first asks for it."""

    def __init__(self, number: int, rack: int, delay: timedelta) -> None:
        self.number, self.first_machine, self.delay = number, rack * MACHINES_PER_COPY, delay

    def __missing__(self, key: str) -> str:
        self[key] = self._vary(*key.split(" ", 1))
        return self[key]

    def _vary(self, kind: str, recorded: str) -> str:
        if kind == "stamp":
            return f"{datetime.strptime(recorded, STAMP_FORMAT) + self.delay:{STAMP_FORMAT}}"
        if kind == "touched":
            touched = datetime.strptime(f"2026/{recorded}", "%Y/%m/%d %H:%M:%S")
            return f"{touched + self.delay:%m/%d %H:%M:%S}"
        if kind == "renewal":
            seconds, _, spelled_out = recorded.partition(" ")
            renewed = datetime.strptime(spelled_out, "%a %b %d %H:%M:%S %Y") + self.delay
            return f"{int(seconds) + self.delay // timedelta(seconds=1)} {renewed.ctime()}"
        if kind == "machine":
            return str(self.first_machine + int(recorded))
        if kind == "address":
            place_in_rack = int(IPv4Address(recorded)) - int(FIRST_RECORDED_ADDRESS)
            return str(FIRST_GROWN_ADDRESS + self.first_machine + place_in_rack)
        return f"{int(recorded) + self.number * STRIDES[kind]:0{len(recorded)}}"


def grow_pool(folder: Path, racks: int, shifts: int) -> None:
    """A rack is the sample's six machines and a shift its three minutes. Each rack gets new jobs in each shift."""
    first, *_, last = busy_cycles()
    shift_length = last - first + CYCLE_INTERVAL
    rota = [
        [Copy(shift * racks + rack, rack, shift * shift_length) for rack in range(racks)] for shift in range(shifts)
    ]
    for path, passages in recording().items():
        start_up = [passage for passage in passages if passage.time < first]
        work = [passage for passage in passages if first <= passage.time <= last]
        host, *inside = path.parts
        if not host.startswith("ep"):
            _write(folder / path, _log(start_up, work, rota))
            continue
        for rack in range(racks):
            name = "ep" + rota[0][rack][f"machine {host.removeprefix('ep')}"]
            _write(folder.joinpath(name, *inside), _log(start_up, work, [[copies[rack]] for copies in rota]))


def grow_retries(folder: Path, retries: int) -> None:
    """Repeats the sample's last cycle, in which one job is refused and one is rejected, and nothing else happens."""
    first, *_, last = busy_cycles()
    for path, passages in recording().items():
        if cycle := [passage for passage in passages if passage.time == last]:
            start_up = [passage for passage in passages if passage.time < first]
            same_jobs_later = ([Copy(0, 0, retry * CYCLE_INTERVAL)] for retry in range(retries))
            _write(folder / path, _log(start_up, cycle, same_jobs_later))


def grow_small_files(folder: Path, n_files: int, size: int) -> None:
    """The beginnings of the execute hosts' logs, on as many machines as it takes."""
    own = {path: passages for path, passages in recording().items() if path.parts[0].startswith("ep")}
    for rack, (path, passages) in islice(product(range(n_files), own.items()), n_files):
        copy, (host, *inside) = Copy(rack, rack, timedelta()), path.parts
        text = "".join(passage.template % copy for passage in passages[:10])
        name = "ep" + copy[f"machine {host.removeprefix('ep')}"]
        _write(folder.joinpath(name, *inside), [text[: text.rfind("\n", 0, size) + 1]])


def _log(start_up: list[Passage], work: list[Passage], rota: Iterable[list[Copy]]) -> Iterator[str]:
    for shift, copies in enumerate(rota):
        if shift == 0:
            # A daemon starts once, so it keeps its recorded pid on every machine.
            boot = Copy(0, copies[0].first_machine // MACHINES_PER_COPY, timedelta())
            yield from (passage.template % boot for passage in start_up)
        for passage in work:
            yield from (passage.template % copy for copy in (copies[:1] if passage.is_shared else copies))


def _write(path: Path, passages: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(passages)
