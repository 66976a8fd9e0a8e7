"""A finding's key names it from one run to the next, so it holds nothing that rotation can take away."""

import re
import zlib

from condorlog.diagnose.pool import Pool


def key_of(pool: Pool, name: str, host: str | None, *more: str | None) -> str:
    """A host's domain is often only in a log's first lines, so it is left out unless it tells two hosts apart."""
    return ":".join(filter(None, (name, host and pool.short(host), *more)))


def gist(detail: str) -> str:
    """Without what differs between two failures of one kind."""
    return re.sub(r"\S+@\S+|\d+", "", detail)


def digest(detail: str) -> str | None:
    """Stands for a culprit that is no host, such as a job's missing file."""
    return f"{zlib.crc32(gist(detail).encode()):08x}" if detail else None
