"""The benchmark's inputs, each made when it is first needed and kept for later runs."""

import hashlib
import math
import shutil
import sys
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import days, grow, recording, variety
from bench.measure import run

WORK = Path(__file__).parent / "work"
BIG_SCHEDD = Path(__file__).resolve().parents[2] / "shared/tools/bigschedd.py"
_SMALL = 6000  # bytes


@dataclass(frozen=True)
class Pool:
    folder: Path
    copies: int | None = None  # of the sample; None for logs that were not grown from it

    @property
    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.rglob("*") if path.is_file())

    @property
    def megabytes(self) -> float:
        return sum(path.stat().st_size for path in self.files) / 1e6

    def __str__(self) -> str:
        return f"{self.megabytes:,.0f} MB"


def shape(megabytes: float) -> tuple[int, int]:
    """The racks and shifts that come to about this size, with twice as many racks as shifts."""
    copies = max(1, megabytes / grow.MEGABYTES_PER_COPY)
    shifts = round(math.sqrt(copies / 2))
    return round(copies / shifts), shifts


def grown(racks: int, shifts: int) -> Pool:
    return Pool(_kept(f"pool-{racks}x{shifts}", lambda folder: grow.grow_pool(folder, racks, shifts)), racks * shifts)


def big_schedd(n_jobs: int) -> Pool | None:
    """None if its generator, which is not part of the project, does not lie beside the checkout."""
    if not BIG_SCHEDD.exists():
        return None
    return Pool(_kept(f"schedd-{n_jobs}", lambda folder: run(sys.executable, BIG_SCHEDD, folder, str(n_jobs))) / "logs")


def rotated(day: Pool, n_days: int) -> Pool:
    return Pool(_kept(f"{_fingerprint(day)}-{n_days}", lambda folder: days.repeat_days(day.folder, folder, n_days)))


def small_files(n_files: int) -> Pool:
    return Pool(_kept(f"small-{n_files}", lambda folder: grow.grow_small_files(folder, n_files, _SMALL)))


def unknown_lines(megabytes: int) -> Pool:
    return Pool(_kept(f"unknown-{megabytes}", lambda folder: variety.write_unknown(folder, megabytes)))


def retried(retries: int) -> Pool:
    return Pool(_kept(f"retries-{retries}", lambda folder: grow.grow_retries(folder, retries)))


def concatenated(pool: Pool) -> Path:
    def make(path: Path) -> None:
        with path.open("wb") as whole:
            for file in pool.files:
                with file.open("rb") as part:
                    shutil.copyfileobj(part, whole)

    return _kept(f"{_fingerprint(pool)}.log", make)


def tarball(pool: Pool) -> Path:
    def make(path: Path) -> None:
        with tarfile.open(path, "w:gz", compresslevel=6, dereference=True) as archive:  # gzip's default level
            archive.add(pool.folder, "logs")

    return _kept(f"{_fingerprint(pool)}.tar.gz", make)


def _kept(name: str, make: Callable[[Path], object]) -> Path:
    """What an older recipe made, or an interrupted run left, is never reused."""
    recipe = [recording.BUSY, *(Path(str(module.__file__)) for module in (recording, days, grow, variety))]
    path = WORK / _digest(b"".join(file.read_bytes() for file in recipe)) / name
    if not path.exists():
        print(f"  making {name}", file=sys.stderr)
        drafts = path.parent / "drafts"
        shutil.rmtree(drafts, ignore_errors=True)
        drafts.mkdir(parents=True)
        make(drafts / name)
        (drafts / name).rename(path)
    return path


def _fingerprint(pool: Pool) -> str:
    return _digest(
        repr([(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in pool.files]).encode()
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]
