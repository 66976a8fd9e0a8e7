"""Where things are: this host's settings, and the pool's daemons and their clocks as the collector lists them."""

import os
import re
import shutil
from dataclasses import dataclass, field
from functools import cached_property

import msgspec
from msgspec import Struct

from condorlog.basics.errors import InputError
from condorlog.live import tools
from condorlog.live.running import Runner
from condorlog.live.texts import tail_of
from condorlog.live.tools import Gap, command_line
from condorlog.model.identifiers import short_host
from condorlog.model.manifest import HostClock, Outcome

_LONGEST_ANSWER = 64 << 20
_QUARTER_HOUR, _DAY = 900, 86400
_IN_TRANSIT = 2  # seconds between an ad's stamp and its arrival that say nothing of a clock


class Listed(Struct, rename="pascal", frozen=True):
    """One daemon's or slot's ad. Its sender chose the values, so a number may be anything."""

    my_type: str = ""
    name: str = ""
    machine: str = ""
    slot_type: object = None
    my_current_time: object = None
    last_heard_from: object = None
    clock_min: object = None

    @property
    def clock(self) -> HostClock:
        sent, heard, minute = self.my_current_time, self.last_heard_from, self.clock_min
        if not (isinstance(sent, int) and isinstance(heard, int)) or abs(sent - heard) > 365 * _DAY:
            return HostClock()
        # A startd gives its local minute of the day, which shows its time zone.
        zone = whole_zone((minute * 60 - sent + _DAY * 3 // 7) % _DAY - _DAY * 3 // 7) if type(minute) is int else None
        return HostClock(zone, sent - heard if abs(sent - heard) > _IN_TRANSIT else 0)


def whole_zone(seconds: float) -> int:
    return round(seconds / _QUARTER_HOUR) * _QUARTER_HOUR


@dataclass
class Directory:
    settings: dict[str, str]
    pool: str | None
    listed: list[Listed] = field(default_factory=list)
    gap: Gap | None = None
    """Why the collector gave no list."""

    @property
    def this_host(self) -> str:
        return self.settings.get("FULL_HOSTNAME") or "localhost"

    @property
    def collector(self) -> str:
        """The first one's host."""
        given = re.split(r"[,\s:?]", self.pool or self.settings.get("COLLECTOR_HOST") or self.this_host)[0]
        return next((one.machine for one in self.of_type("Collector")), given)

    @property
    def own_schedd(self) -> str:
        name = self.settings.get("SCHEDD_NAME") or self.this_host
        return name if "@" in name or name == self.this_host else f"{name}@{self.this_host}"

    def is_configured_here(self, name: str) -> bool:
        """Whether this host's settings give the paths of that host's or schedd's logs."""
        return name.lower() in (self.this_host.lower(), self.own_schedd.lower())

    def of_type(self, kind: str) -> list[Listed]:
        return [one for one in self.listed if one.my_type == kind]

    def schedd(self, name: str | None) -> str:
        """In full. HTCondor's tools also take a short name, and with none they mean this host's."""
        names = [one.name for one in self.of_type("Scheduler")]
        wanted = name or self.own_schedd
        known = (one for one in (*names, self.this_host) if wanted.lower() in (one.lower(), short_host(one).lower()))
        return next(known, wanted)

    @cached_property
    def startds(self) -> dict[str, str]:
        """From each startd's name to one of its slots, by which the collector finds it.

        Those that are down come first: only their masters are listed.
        """
        up = {startd_of(one.name, one.machine): one.name for one in reversed(self.of_type("Machine"))}
        hosts = {one.machine for one in self.of_type("Machine")}
        down = sorted(one.machine for one in self.of_type("DaemonMaster") if one.machine not in hosts)
        return {name: name for name in down} | dict(sorted(up.items()))

    def partitionable(self) -> set[str]:
        return {one.name for one in self.listed if one.slot_type == "Partitionable"}

    @cached_property
    def clocks(self) -> dict[str, HostClock]:
        best_last = sorted(self.listed, key=lambda one: one.clock.zone is not None)
        return {one.machine: one.clock for one in best_last if one.clock.skew is not None}


def startd_of(slot: str | None, machine: str) -> str:
    """Its machine's name, or for a glidein `glidein_12@machine`."""
    name = (slot or "").partition("@")[2]
    return name if "@" in name else machine


def local_settings(runner: Runner) -> dict[str, str]:
    if shutil.which(tools.SETTINGS.words[0], path=runner.path) is None:
        raise InputError(
            "HTCondor is not installed here (no condor_config_val on the PATH). Run this on a submit host."
        )
    try:
        text = tail_of(runner.output(command_line(tools.SETTINGS), 3), _LONGEST_ANSWER).text
    except Gap as gap:
        raise InputError(f"condor_config_val cannot read HTCondor's configuration: {gap.detail}.") from None
    pairs = (line.partition(" = ") for line in os.fsdecode(text).splitlines() if not line.startswith("#"))
    settings = {name.upper(): value.strip() for name, _, value in pairs if value.strip()}
    if os.path.isabs(settings.get("SBIN", "")):  # where condor_fetchlog is, which a user's PATH may lack
        runner.path += os.pathsep + settings["SBIN"]
    return settings


def ask_collector(runner: Runner, settings: dict[str, str], pool: str | None) -> Directory:
    try:
        answer = tail_of(runner.output(command_line(tools.DAEMONS, pool=pool)), _LONGEST_ANSWER)
        if answer.gap:
            raise answer.gap
        text = answer.text.decode(errors="replace").strip() or "[]"
        return Directory(settings, pool, msgspec.json.decode(text, type=list[Listed]))
    except msgspec.MsgspecError:
        return Directory(settings, pool, gap=Gap(Outcome.FAILED, "condor_status gave a list that cannot be read"))
    except Gap as gap:
        return Directory(settings, pool, gap=gap)
