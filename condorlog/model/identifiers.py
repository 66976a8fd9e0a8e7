"""HTCondor's names for things, and the forms in which they can be compared."""

import re
from collections import Counter
from collections.abc import Iterable, Set
from functools import lru_cache
from typing import NamedTuple

_ADDRESS = re.compile(r"<?(?:\[(?P<v6>[^\]]*)\]|(?P<host>[^:?>\s]*))(?::(?P<port>\w+))?(?:\?(?P<parameters>[^>]*))?")
_BARE_IPV6 = re.compile(r"[0-9a-fA-F]*(?::[0-9a-fA-F.]*){2,}")
_JOB = re.compile(r"(\d{1,18})(?:\.|, )(\d{1,18})")
_PLAIN_JOB = re.compile(r"[1-9][0-9]{0,17}\.(?:0|[1-9][0-9]{0,17})")
_DYNAMIC = re.compile(r"([A-Za-z][A-Za-z_-]*\d+)[_.]\d{1,4}")

COUNTRY_DOMAIN = re.compile(r"(?:ac|co|com|edu|go|gov|net|org|res)\.[a-z]{2}")
_DOMAIN = re.compile(rf"(?!{COUNTRY_DOMAIN.pattern}$)[a-z0-9_-]+(?:\.[a-z0-9_-]+)+")
_GLIDEIN = re.compile(r"[^@]*(?:glidein|pilot)[^@]*@|glidein_\d", re.IGNORECASE)


class Address(NamedTuple):
    ip: str
    port: str | None
    sock: str | None
    alias: str | None

    @property
    def endpoint(self) -> tuple[str, str | None, str | None]:
        """Tells one daemon from the others: behind a shared port they differ only in `sock`."""
        return self.ip, self.port, self.sock


@lru_cache(maxsize=100_000)
def parse_address(text: str) -> Address:
    """Reads a sinful string, the one that a claim ID begins with, or a bare IP address."""
    found = _ADDRESS.match(text)
    if found is None or _BARE_IPV6.fullmatch(text):
        return Address(text, None, None, None)
    pairs = (item.partition("=") for item in (found["parameters"] or "").replace("&amp;", "&").split("&"))
    parameters = {key: value for key, _, value in pairs}
    return Address(found["v6"] or found["host"] or "", found["port"], parameters.get("sock"), parameters.get("alias"))


def job_id(text: str | None) -> str | None:
    """`12.0` for any spelling of it; None where the schedd writes -1 for "no job"."""
    if text is None or _PLAIN_JOB.fullmatch(text):
        return text
    found = _JOB.fullmatch(text)
    return f"{int(found[1])}.{int(found[2])}" if found else None


def is_transfer_shadow(text: str | None) -> bool:
    """A shadow that only stages common input files has a proc of -1000 or less, and runs no job."""
    return bool(re.fullmatch(r"\d+\.-[1-9]\d{3,}", text or ""))


def job_order(job: str) -> tuple[int, int]:
    cluster, _, proc = job.partition(".")
    return int(cluster), int(proc)


def cluster_of(job: str | None) -> str:
    return (job or "").partition(".")[0]


def claim_key(claim_id: str) -> str:
    """The startd's start time and the sequence number; the address before them has several spellings."""
    return claim_id.rpartition(">")[2]


@lru_cache(maxsize=100_000)
def slot_id(slot: str | None) -> str | None:
    """`slot1_3` for `slot1_3@host`; None if the name is only the host, as on old one-slot machines."""
    return slot.partition("@")[0].replace(".", "_") if slot and ("@" in slot or is_slot_name(slot)) else None


@lru_cache(maxsize=100_000)
def parent_slot_id(slot: str | None) -> str | None:
    """`slot1` for `slot1_3@host`: the slot that the negotiator matched."""
    name = slot_id(slot)
    dynamic = _DYNAMIC.fullmatch(name or "")
    return dynamic[1] if dynamic else name


def is_slot_name(slot: str) -> bool:
    return bool(re.fullmatch(r"(?:[A-Za-z_-]*slot|vm)\d+(?:[_.]\d+)?", slot))


@lru_cache(maxsize=10_000)
def user(submitter: str | None) -> str | None:
    """The name without its domain, which only some logs give."""
    return submitter and submitter.partition("@")[0]


def is_ip(host: str) -> bool:
    return ":" in host or bool(re.fullmatch(r"(?:[\dxX*]+\.){3}[\dxX*]+", host))


def are_two_hosts(one: str | None, other: str | None) -> bool:
    """Only names can show it, since a host has several addresses. A daemon's name may be `name@host`."""
    hosts = {short_host(name.rpartition("@")[2]) for name in (one, other) if name and not is_ip(name)}
    return len(hosts) == 2


def short_host(host: str) -> str:
    return host if is_ip(host) else host.partition(".")[0]


def short_names(hosts: Iterable[str]) -> dict[str, str]:
    """Each host without its domain, unless that is all that tells it from another."""
    hosts = set(hosts)
    n_alike = Counter(short_host(host) for host in {host.lower() for host in hosts if "." in host})
    return {host: host if n_alike[short_host(host).lower()] > 1 else short_host(host) for host in hosts}


def domain(host: str, most_labels: int) -> str | None:
    """The end of a host's domain, but never one that is a whole country's, such as `ac.uk`."""
    labels = host.lower().split(".")[1:]
    ends = (".".join(labels[-n:]) for n in (most_labels, most_labels + 1))
    return None if is_ip(host) else next(filter(_DOMAIN.fullmatch, ends), None)


def startd_name(slot: str | None) -> str:
    """`glidein_12@host` for `slot1@glidein_12@host`, and for most startds the host."""
    return (slot or "").partition("@")[2] if is_slot_name((slot or "").partition("@")[0]) else slot or ""


def is_glidein(startd: str) -> bool:
    """A startd that runs as a job of another batch system. It comes and goes, and the pool does not administer it."""
    return bool(_GLIDEIN.match(startd))


def sole(names: Set[str | None]) -> str | None:
    """The one name that all agree on, if they do."""
    return next(iter(names)) if len(names) == 1 else None
