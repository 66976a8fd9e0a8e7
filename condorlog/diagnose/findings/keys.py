"""A finding's key names it from one run to the next, so it holds nothing that rotation can take away."""

import re
import zlib

from condorlog.diagnose.pool import Pool
from condorlog.model.identifiers import short_host


def key_of(pool: Pool, name: str, host: str | None, *more: str | None) -> str:
    """A host's domain is often only in a log's first lines, so it is left out unless it tells two hosts apart."""
    if host and not any(other != host and short_host(other) == short_host(host) for other in _hosts(pool)):
        host = short_host(host)
    return ":".join(filter(None, (name, host, *more)))


def gist(detail: str) -> str:
    """Without what differs between two failures of one kind."""
    return re.sub(r"\S+@\S+|\d+", "", detail)


def digest(detail: str) -> str | None:
    """Stands for a culprit that is no host, such as a job's missing file."""
    return f"{zlib.crc32(gist(detail).encode()):08x}" if detail else None


def _hosts(pool: Pool) -> list[str]:
    return [host for host in (*pool.on_machine, *pool.of_schedd) if host and "." in host]
