"""One name for each host, however a log spells it: address, alias, short name or the tail of a slot's name."""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from condorlog.events import File, Log
from condorlog.events.log import cached_in_log
from condorlog.model.identifiers import is_glidein, is_ip, parse_address, short_host, sole, startd_name

_NAMING_A_SLOT = {
    "matched",
    "shadow_started",
    "match_deleted",
    "claim_not_accepted",
    "claim_not_sent",
    "run_accepted",
    "run_refused",
}
_NAMING_A_SCHEDD = {"matched", "rejected", "submitter_started", "claimant"}


class Mentions(NamedTuple):
    slots: list[tuple[str | None, ...]]
    """Pairs of a slot's name and its startd's address."""
    schedds: list[str]
    others: list[tuple[str, str | None]]
    """The addresses of the daemon and its shadows, each with a host name if another line gives one."""


@cached_in_log
def mentions_in(log: Log) -> Mentions:
    # A StarterLog repeats these lines for every job, so the first 20 are enough.
    shadows = log.first_values("shadow_contacted", "shadow_addr", 20) if log.daemon == "starter" else []
    by_ip = {parse_address(address).ip: address for address in shadows}
    submit_host = sole(set(log.first_values("submit_host", "submit_host", 20))) if len(by_ip) == 1 else None
    own = log.first_values("own_address", "own_addr", 5)
    return Mentions(
        log.distinct(_NAMING_A_SLOT, "slot", "startd_addr"),
        [address for (address,) in log.distinct(_NAMING_A_SCHEDD, "schedd_addr") if address],
        [*((address, None) for address in own), *((address, submit_host) for address in by_ip.values())],
    )


class Names:
    def __init__(self, files: list[File]) -> None:
        self.machines: set[str] = set()
        self.glideins: set[str] = set()
        """The machines whose startds are glideins."""
        self.schedds: set[str] = set()
        self.has_nameless_schedd = False
        self._candidates: defaultdict[Hashable, set[str]] = defaultdict(set)
        self._startd_names: defaultdict[str, set[str]] = defaultdict(set)
        self._second_schedds: dict[Hashable, str] = {}
        slots, schedd_addresses = [], []
        for file in files:
            schedd_addresses += self._learn_from_texts(file)
            slots += _slots_in_job_events(file)
        for log in (log for file in files for log in file.logs):
            mentions = mentions_in(log)
            slots += mentions.slots
            schedd_addresses += mentions.schedds
            for other, name in mentions.others:
                self._learn(other, name)
        for address, name in {(address, slot and _tail(slot)) for slot, address in slots}:
            self._learn(address, name)
        for address in set(schedd_addresses):
            self._learn(address)
        self._start_remembering()
        for slot, address in {(slot, None if slot else address) for slot, address in slots}:
            if machine := self._machine(slot, address):
                self.machines.add(machine)
                self.glideins.update([machine] * is_glidein(startd_name(slot)))
                self._startd_names[machine].update([slot.partition("@")[2]] if slot and "@" in slot else [])
        self.schedds.update(filter(None, map(self.host, schedd_addresses)))

    def _start_remembering(self) -> None:
        self.host = cache(self._host)
        self.machine = cache(self._machine)
        self._submit_host = cache(self._find_submit_host)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | dict.fromkeys(("host", "machine", "_submit_host"))

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._start_remembering()

    def _learn_from_texts(self, file: File) -> list[str]:
        """Gives the schedds that condor_q and job event logs name."""
        for analysis in file.analyses:
            self._learn(analysis.schedd_addr, analysis.schedd)
        submitted_at = {event.address for event in file.job_events if event.code == 0 and event.address}
        return [*submitted_at, *(analysis.schedd for analysis in file.analyses if analysis.schedd)]

    def _learn(self, address: str | None, name: str | None = None) -> None:
        parsed = parse_address(address) if address else None
        name = name or (parsed and parsed.alias)
        if not name or is_ip(name):
            return
        for known in filter(None, (name, parsed and parsed.alias)):
            if "." in known:
                self._candidates[short_host(known).lower()].add(known)
        if parsed:
            self._candidates[parsed.endpoint].add(name)
            self._candidates["ip", parsed.ip].add(name)

    def _only(self, key: Hashable) -> str | None:
        """Behind NAT one address has several hosts, and then it names none."""
        return sole({self.full(name) for name in self._candidates.get(key, ())})

    def full(self, name: str) -> str:
        names = () if "." in name else self._candidates.get(name.lower(), ())
        return next(iter(names)) if len(names) == 1 else name

    def _host(self, address: str | None) -> str | None:
        """The name of the host at an address, or else its IP address."""
        if not address:
            return None
        parsed = parse_address(address)
        alias = parsed.alias and self.full(parsed.alias)
        return self._only(parsed.endpoint) or alias or self._only(("ip", parsed.ip)) or self.full(parsed.ip) or None

    def _machine(self, slot: str | None, address: str | None) -> str | None:
        return self.full(_tail(slot)) if slot else self.host(address)

    def schedd(self, address: str | None) -> str | None:
        if self._second_schedds and address and (name := self._second_schedds.get(parse_address(address).endpoint)):
            return name
        return self.host(address)

    def submit_host(self, peer: str | None) -> str | None:
        """The schedd behind a shadow's address.

        The address may be a NAT's or another interface's. So one that is no known schedd's gives None.
        """
        head, _, socket = (peer or "").partition("sock=")  # each shadow has a socket of its own
        return self._submit_host(peer if "&" in socket else head)

    def _find_submit_host(self, peer: str | None) -> str | None:
        host = self.host(peer)
        if self.has_nameless_schedd or (self.schedds and host not in self.schedds and is_ip(host or "")):
            return None
        return host

    def add_second_schedd(self, address: str, name: str) -> None:
        """Job IDs repeat between two schedds on one host, so the second needs a name of its own."""
        self._second_schedds[parse_address(address).endpoint] = name

    def slot(self, prefix: str | None, machine: str | None) -> str | None:
        """A StartLog's `slot1_3` as condor_status spells it."""
        if not prefix or not machine:
            return prefix
        startd_names = self._startd_names.get(machine, ())
        return f"{prefix}@{next(iter(startd_names)) if len(startd_names) == 1 else machine}"


def _slots_in_job_events(file: File) -> list[tuple[str | None, ...]]:
    """Before 10.x the entry for a launch has only the address, and the name comes with an error of that run."""
    pairs: set[tuple[str | None, ...]] = set()
    running_at: dict[str, str | None] = {}
    for entry in file.job_events:
        if entry.slot and (address := entry.address or running_at.get(entry.job_id)):
            pairs.add((entry.slot, address))
        if entry.kind != "usage_updated":
            running_at[entry.job_id] = entry.address if entry.kind == "executing" and not entry.slot else None
    return list(pairs)


def _tail(slot: str) -> str:
    return slot.replace(" at ", "@").rpartition("@")[2]
