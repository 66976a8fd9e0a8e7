"""The rows of the benchmark, in groups that can be run alone."""

import json
import math
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import inputs, tools, verdicts
from bench.cluster import WORKERS, dask_cluster
from bench.grow import MEGABYTES_PER_COPY
from bench.inputs import Pool
from bench.measure import CommandError, Run, alternate, run
from bench.recording import BUSY, SAMPLES
from bench.table import Figure, Row, compared, cpu_seconds, memory, seconds, yes_or_no
from bench.tools import condorlog
from bench.verdicts import Diagnosis, WrongResultError

_JOBS_IN_A_MEGABYTE = 600
_DAYS = 11


@dataclass(frozen=True)
class Settings:
    megabytes: int
    repeats: int
    groups: list[str]
    own_logs: Path | None

    def pool(self, fraction: float = 1) -> Pool:
        return Pool(self.own_logs) if self.own_logs else inputs.grown(*inputs.shape(self.megabytes * fraction))


def large_pool(settings: Settings) -> Iterator[Row]:
    """The groups `pool` and `archive`, which share their runs on the folder."""
    pool = settings.pool()
    _checked_diagnosis(pool)
    sides: dict[str, Callable[[], Run]] = {"folder": partial(condorlog, "diagnose", pool.folder)}
    if "pool" in settings.groups:
        sides |= _rivals(pool)
    if "archive" in settings.groups:
        tarball = inputs.tarball(pool)
        sides |= {"tar.gz": partial(condorlog, "diagnose", tarball), "gzip": partial(tools.gunzip, tarball)}
    runs = alternate(sides, settings.repeats)
    if "pool" in settings.groups:
        yield _against_lnav(f"Many hosts, {pool} in {len(pool.files):,} files", runs, 0.75)
        allowance = Figure([pool.megabytes + 300], "MB")
        yield compared("Its peak memory, all processes", memory(runs["folder"]), "input + 300 MB", allowance, 1)
    if "archive" in settings.groups:
        _require_same("verdict", [run.stdout.partition("\n\n")[0] for run in runs["folder"] + runs["tar.gz"]])
        both = [folder.seconds + gzip.seconds for folder, gzip in zip(runs["folder"], runs["gzip"], strict=True)]
        yield compared(f"{pool} as `.tar.gz`", seconds(runs["tar.gz"]), "folder + `gzip -dc`", Figure(both, "s"), 1)


def big_schedd(settings: Settings) -> Iterator[Row]:
    n_jobs = _JOBS_IN_A_MEGABYTE * settings.megabytes
    if (pool := inputs.big_schedd(n_jobs)) is None:
        yield Row("One big schedd", f"not measured: {inputs.BIG_SCHEDD.name} is not beside the checkout")
        return
    diagnose = partial(condorlog, "diagnose", pool.folder)
    with TemporaryDirectory() as scratch:
        report = partial(condorlog, "report", pool.folder, "-o", Path(scratch, "report.html"))
        others = {"one": partial(diagnose, "--workers", "1"), "report": report}
        runs = alternate({"folder": diagnose, **_rivals(pool), **others}, settings.repeats)
    _check_schedd(runs["folder"] + runs["one"], n_jobs - 1)
    yield _against_lnav(f"One schedd, {n_jobs:,} jobs, {pool}", runs, 1.5)
    yield compared("Its peak memory, all processes", memory(runs["folder"]), "limit", Figure([1000], "MB"), 1)
    yield compared("The same, on all cores", seconds(runs["folder"]), "`--workers 1`", seconds(runs["one"]), 0.67)
    yield compared("`report` of it", seconds(runs["report"]), "`diagnose`", seconds(runs["folder"]), 1.5)


def many_days(settings: Settings) -> Iterator[Row]:
    """One run of each side, since each takes minutes."""
    n_jobs = _JOBS_IN_A_MEGABYTE * settings.megabytes
    if (day := inputs.big_schedd(n_jobs)) is None:
        yield Row("Many days of one schedd", f"not measured: {inputs.BIG_SCHEDD.name} is not beside the checkout")
        return
    folder = inputs.rotated(day, _DAYS).folder
    local = [condorlog("diagnose", folder)]
    _check_schedd(local, _DAYS * (n_jobs - 1))
    measure = f"{_DAYS} days of it, {_DAYS * day.megabytes:,.0f} MB before gzip"
    yield Row(measure, str(seconds(local)))
    yield compared("Its peak memory, all processes", memory(local), "limit", Figure([4000], "MB"), 1)
    with dask_cluster() as address:
        remote = [condorlog("diagnose", folder, "--scheduler", address)]
    _require_same("page", [local[0].stdout, remote[0].stdout.replace(f" --scheduler {address}", "")])
    yield compared(f"The same with `--scheduler`, {WORKERS} workers", seconds(remote), "local run", seconds(local))
    yield compared("The client's CPU time", cpu_seconds(remote), "local run", cpu_seconds(local), 0.25)
    yield compared("The client's peak memory", memory(remote), "limit", Figure([1000], "MB"), 1)


def _check_schedd(runs: list[Run], n_ran: int) -> None:
    pages = [run.stdout for run in runs]
    _require_same("page", pages)
    if f"{n_ran:,} ran" not in pages[0] or not pages[0].startswith("The site"):
        raise WrongResultError(f"The big schedd's verdict is: {pages[0][:300]}")


def awkward_logs(settings: Settings) -> Iterator[Row]:
    small, unknown = inputs.small_files(5 * settings.megabytes), inputs.unknown_lines(max(1, settings.megabytes // 20))
    for pool, what in (small, f"{len(small.files):,} small files"), (unknown, "Unknown, distinct lines"):
        runs = alternate({"folder": partial(condorlog, "diagnose", pool.folder), **_rivals(pool)}, settings.repeats)
        yield _against_lnav(f"{what}, {pool}: CPU time", runs, 4, cpu_seconds)


def redaction(settings: Settings) -> Iterator[Row]:
    pools = {
        "one schedd": inputs.big_schedd(_JOBS_IN_A_MEGABYTE * settings.megabytes // 10),
        "many hosts": settings.pool(1 / 10),
        "unknown lines": inputs.unknown_lines(max(1, settings.megabytes // 100)),
    }
    for what, pool in ((what, pool) for what, pool in pools.items() if pool):
        with TemporaryDirectory() as scratch:
            redact = partial(condorlog, "redact", pool.folder, "-o", Path(scratch, "bundle.tar.gz"))
            runs = alternate(
                {"redact": redact, "diagnose": partial(condorlog, "diagnose", pool.folder)}, settings.repeats
            )
        yield compared(f"`redact`, {what}, {pool}", seconds(runs["redact"]), "`diagnose`", seconds(runs["diagnose"]), 3)


def stages(settings: Settings) -> Iterator[Row]:
    """One run, since shares vary little."""
    times = json.loads(tools.python("-m", "bench.stage_times", settings.pool().folder).stdout)
    if not times["stages"]:
        raise CommandError("condorlog logged no stage's time.")
    for stage, taken in times["stages"].items():
        yield compared(f"Stage: {stage}", Figure([taken], "s"), "all of `load`", Figure([times["total"]], "s"))


def tenfold_pool(settings: Settings) -> Iterator[Row]:
    """At the default size both comparisons end at the large pool, which is then run only once in each turn."""
    copies = max(1, round(settings.megabytes / MEGABYTES_PER_COPY / 10))
    few_racks, shifts = math.ceil(copies / 10), min(copies, 10)
    pairs = {
        "the machines": (inputs.grown(few_racks, shifts), inputs.grown(10 * few_racks, shifts)),
        "the duration": (inputs.grown(copies, 1), inputs.grown(copies, 10)),
    }
    pools = {pool.folder.name: pool for pair in pairs.values() for pool in pair}
    runs = alternate({name: partial(_as_json, pool.folder) for name, pool in pools.items()}, settings.repeats)
    for name, pool in pools.items():
        _check(pool, runs[name])
    for what, (small, large) in pairs.items():
        yield from _growth(f"{what} ({large})", runs[large.folder.name], str(small), runs[small.folder.name])


def tenfold_retries(settings: Settings) -> Iterator[Row]:
    few, many = 5 * settings.megabytes, 50 * settings.megabytes
    sides = {f"{retries:,} refusals": partial(_as_json, inputs.retried(retries).folder) for retries in (few, many)}
    (small, small_runs), (large, large_runs) = alternate(sides, settings.repeats).items()
    verdicts.check(_agreed(small_runs), verdicts.of_retries(few))
    verdicts.check(_agreed(large_runs), verdicts.of_retries(many))
    yield from _growth(f"one job's retries ({large})", large_runs, small, small_runs)


def start_up(settings: Settings) -> Iterator[Row]:
    sample = max(SAMPLES.glob("*.tar.*"), key=lambda path: path.stat().st_size)
    sides = {"sample": partial(condorlog, "diagnose", sample), "pandas": partial(tools.python, "-c", "import pandas")}
    runs = alternate(sides, settings.repeats)
    allowance = Figure([1.5 * run.seconds + 0.5 for run in runs["pandas"]], "s")
    yield compared(f"`{sample.name}`", seconds(runs["sample"]), "1.5 x `import pandas` + 0.5 s", allowance, 1)

    profile = run(tools.CONDORLOG, "--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    packages = set(re.findall(r"\| +(\w+)[\w.]*$", profile, re.MULTILINE))
    if "condorlog" not in packages:
        raise CommandError("Python listed none of the imports of `condorlog --help`.")
    yield Row("`--help` imports no pandas", holds=yes_or_no("pandas" not in packages))


def second_question(settings: Settings) -> Iterator[Row]:
    pool = settings.pool()
    uncached = _checked_diagnosis(pool)
    if not uncached["jobs"]:
        yield Row("Second question with `--cache`", "not measured: the logs show no job to explain")
        return
    job = uncached["jobs"][0]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "cache")

        def first() -> Run:
            shutil.rmtree(folder, ignore_errors=True)
            return condorlog("diagnose", pool.folder, "--cache", folder)

        second = partial(condorlog, "explain", pool.folder, "--cache", folder, "--job", job["job_id"])
        runs = alternate({"first": first, "second": second}, settings.repeats)
        _require_same("diagnosis", [uncached, json.loads(_as_json(pool.folder, "--cache", folder).stdout)])
    measure = f"`explain --job` from `--cache`, {pool}"
    yield compared(measure, seconds(runs["second"]), "`diagnose` into an empty cache", seconds(runs["first"]), 0.25)


def dask(settings: Settings) -> Iterator[Row]:
    if find_spec("distributed") is None:
        yield Row("`--scheduler`", "not measured: `pip install '.[dask]'`")
        return
    pool = settings.pool(1 / 5)
    with dask_cluster() as address:
        local = partial(_as_json, pool.folder)
        runs = alternate({"dask": partial(local, "--scheduler", address), "local": local}, settings.repeats)
    _check(pool, runs["dask"] + runs["local"])
    for measure, of, limit in (
        (f"`--scheduler`, {WORKERS} workers, {pool}, same JSON", seconds, None),
        ("`--scheduler`: the client's CPU time", cpu_seconds, 0.25),
        ("`--scheduler`: the client's peak memory", memory, None),
    ):
        yield compared(measure, of(runs["dask"]), "local run", of(runs["local"]), limit)


GROUPS: dict[str, Callable[[Settings], Iterator[Row]]] = {
    "schedd": big_schedd,
    "days": many_days,
    "pool": large_pool,
    "archive": large_pool,
    "stages": stages,
    "awkward": awkward_logs,
    "redact": redaction,
    "tenfold": tenfold_pool,
    "retries": tenfold_retries,
    "startup": start_up,
    "cache": second_question,
    "dask": dask,
}


def _rivals(pool: Pool) -> dict[str, Callable[[], Run]]:
    """Given a folder, lnav would hide similar files as duplicates."""
    return {"lnav": partial(tools.lnav, inputs.concatenated(pool))} if shutil.which("lnav") else {}


def _against_lnav(
    measure: str, runs: dict[str, list[Run]], limit: float, of: Callable[[list[Run]], Figure] = seconds
) -> Row:
    if "lnav" not in runs:
        return Row(measure, str(of(runs["folder"])), "lnav is missing: `apt install lnav`")
    return compared(measure, of(runs["folder"]), "lnav", of(runs["lnav"]), limit)


def _growth(what: str, large: list[Run], smaller: str, small: list[Run]) -> Iterator[Row]:
    for quantity, of in ("time", seconds), ("memory", memory):
        yield compared(f"Ten times {what}: {quantity}", of(large), smaller, of(small), 11)


def _as_json(path: Path, *options: str | Path) -> Run:
    return condorlog("diagnose", path, "--json", *options)


@cache
def _checked_diagnosis(pool: Pool) -> Diagnosis:
    """Also brings the files into the page cache, so that the first timed run is like the others."""
    return _check(pool, [_as_json(pool.folder)])


def _check(pool: Pool, runs: list[Run]) -> Diagnosis:
    diagnosis = _agreed(runs)
    if pool.copies is not None:
        verdicts.check(diagnosis, verdicts.of_copies(_checked_diagnosis(Pool(BUSY)), pool.copies))
    return diagnosis


def _agreed(runs: list[Run]) -> Diagnosis:
    _require_same("JSON", [run.stdout for run in runs])
    diagnosis: Diagnosis = json.loads(runs[0].stdout)
    return diagnosis


def _require_same(what: str, answers: list[str] | list[Diagnosis]) -> None:
    if any(answer != answers[0] for answer in answers):
        raise WrongResultError(f"Runs on the same logs differ in their {what}.")
