"""Gathers what bears on one job or on the pool: first what the submit host knows, then the logs that it points to."""

import gc
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from condorlog.basics.errors import InputError
from condorlog.basics.times import SECOND
from condorlog.basics.words import counted, listed
from condorlog.events.printouts import Ad
from condorlog.live.ads import SLOTS_FILE, Answer, Asker
from condorlog.live.bundle import Bundle, Subject, now
from condorlog.live.directory import ask_collector, local_settings
from condorlog.live.job_files import is_dag, read_job_files
from condorlog.live.logs import HostLogs, LogName
from condorlog.live.progress import Progress, spinner
from condorlog.live.routes import routes_to
from condorlog.live.running import Runner
from condorlog.live.tools import Gap, is_safe
from condorlog.live.touched import Visit, candidates, starters, visits
from condorlog.model.manifest import VERSION, HostClock, Manifest, Outcome
from condorlog.pipeline import analyse
from condorlog.tables.selection import Selection
from condorlog_parsers.ads.ad import text_of

T = TypeVar("T")

_MOST_STARTERS = 8
_MASTER = LogName("master")
_OF_SUBMIT_HOST = [LogName("schedd"), LogName("shadow"), _MASTER]


@dataclass(frozen=True)
class Request:
    job: str | None
    """None for the whole pool."""
    schedd: str | None
    pool: str | None
    ssh: bool
    timeout: float
    parallel: int
    max_machines: int
    max_size: int
    """Megabytes of one log, with its rotations."""

    def __post_init__(self) -> None:
        Selection(self.job)
        for name in ("timeout", "parallel", "max_machines", "max_size"):
            if not getattr(self, name) > 0:
                raise InputError(f"--{name.replace('_', '-')} must be more than 0.")
        for option, kind, value in (("--name", "schedd", self.schedd), ("--pool", "pool", self.pool)):
            if value is not None and not is_safe(kind, value):
                raise InputError(f"{option} takes a name such as host.example.org, not {value!r}.")


@contextmanager
def collected(request: Request) -> Iterator[tuple[Bundle, Manifest]]:
    """The bundle's folder is gone afterwards, and no command outlives an error or an interrupt."""
    runner = Runner(request.timeout)
    settings = local_settings(runner)
    with tempfile.TemporaryDirectory(prefix="condorlog-") as folder:
        bundle, threads = Bundle(Path(folder)), ThreadPoolExecutor(request.parallel)
        try:
            with spinner() as progress:
                manifest = _Collection(request, runner, bundle, threads, progress).run(settings)
        finally:
            runner.stopping.set()
            threads.shutdown(cancel_futures=True)
        bundle.close(manifest)
        yield bundle, manifest


class _Collection:
    def __init__(
        self, request: Request, runner: Runner, bundle: Bundle, threads: ThreadPoolExecutor, progress: Progress
    ) -> None:
        self._request, self._runner, self._bundle = request, runner, bundle
        self._threads, self._progress = threads, progress
        self._asker = Asker(runner, request.schedd, request.pool)
        self._tasks: dict[Future[Any], str] = {}
        self._hosts: dict[str, HostLogs] = {}
        self._ads: list[Ad] = []

    def run(self, settings: dict[str, str]) -> Manifest:
        began, job = now(), self._request.job
        answer = self._ask_around(settings)
        submit_host = self._fetch(self._schedd, "schedd", _OF_SUBMIT_HOST)
        self._fetch_central_managers()
        submit_host.result()
        found, is_named = self._look()
        if job and answer.gap and not is_named:
            self._check_worth_going_on(job, answer.gap)
        if not job:
            for schedd in self._first([one.name for one in self._directory.of_type("Scheduler")], "schedd"):
                self._fetch(schedd, "schedd", _OF_SUBMIT_HOST)
        self._fetch_machines(found)
        if not self._bundle.files:
            first = answer.gap or self._bundle.items[0]
            raise InputError(f"Nothing could be collected from {self._schedd}: {first.detail}.")
        items = sorted(self._bundle.items, key=lambda item: item.host)
        here, pool = self._directory.this_host, self._request.pool
        return Manifest(VERSION, began, here, job, self._schedd, pool, self._clocks(), items)

    def _ask_around(self, settings: dict[str, str]) -> Answer:
        """Asks the collector and the schedd, and gives the answer about the jobs."""
        job, asker, bundle = self._request.job, self._asker, self._bundle
        jobs = self._start("the schedd", lambda: asker.job(job) if job else asker.waiting_jobs())
        directory = self._start("the collector", lambda: ask_collector(self._runner, settings, self._request.pool))
        slots = self._start("the collector", asker.slots)
        analysis = self._start("condor_q", lambda: asker.analysis(job)) if job else None
        self._directory, answer = directory.result(), jobs.result()
        if self._request.pool and answer.gap and (gap := self._directory.gap) and gap.outcome is Outcome.UNREACHABLE:
            raise InputError(f"No collector answers at {self._request.pool}: {gap.detail}.")
        self._ads = answer.ads
        stated = next((text_of(ad, "GlobalJobId") or "" for ad in self._ads), "").partition("#")[0]
        self._schedd = stated if is_safe("daemon_name", stated) else self._directory.schedd(self._request.schedd)
        answer.file_under(self._schedd, bundle)
        slots.result().file_under(self._directory.collector, bundle)
        if self._directory.gap and not slots.result().gap:
            bundle.lack(Subject(self._directory.collector, "the list of daemons"), self._directory.gap)
        if analysis and any(text_of(ad, "JobStatus") == "1" for ad in self._ads):  # it says nothing new of the others
            analysis.result().file_under(self._schedd, bundle)
        if job and self._ads:
            self._add_to_ad(self._ads[0])
        return answer

    def _add_to_ad(self, ad: Ad) -> None:
        read_job_files(ad, self._schedd, self._directory, self._bundle, self._request.max_size << 20)
        if is_dag(ad):
            nodes = self._asker.nodes(ad)
            nodes.file_under(self._schedd, self._bundle)
            self._ads += nodes.ads

    def _check_worth_going_on(self, job: str, gap: Gap) -> None:
        """For a job that has no ad and is in no log. If its schedd is down, that schedd's logs may still say why."""
        others = [one.name for one in self._directory.of_type("Scheduler") if one.name != self._schedd]
        hint = f" For a job of {listed(others, last='or')}, give that name with --name." * bool(others)
        if gap.outcome is Outcome.NOT_FOUND:
            raise InputError(f"{self._schedd} has no job {job} in its queue or its history. Check the ID.{hint}")
        if not any(item.daemon == "schedd" and item.file for item in self._bundle.items):
            raise InputError(f"No schedd answers as {self._schedd}: {gap.detail}.{hint}")

    def _fetch_central_managers(self) -> None:
        collector = self._directory.collector
        negotiators = [one.name for one in self._directory.of_type("Negotiator")] or [collector]
        for name in self._first(negotiators, "negotiator"):
            self._fetch(name, "negotiator", [LogName("negotiator"), _MASTER])
        self._fetch(collector, "collector", [LogName("collector"), _MASTER])

    def _fetch_machines(self, found: list[Visit]) -> None:
        job = self._request.job
        others = list(self._directory.startds)
        if job:
            others = [] if found else candidates(self._ads, others, self._request.max_machines)
        startds = self._first([*(visit.startd for visit in found), *others], "startd")
        is_whole = self._fetch_startds(startds, found)
        if not (job and is_whole) and any(item.name == "StartLog" and item.file for item in self._bundle.items):
            self._fetch_startds(startds, self._look()[0])

    def _fetch_startds(self, startds: list[str], found: list[Visit]) -> bool:
        """Waits for all tasks. Gives whether each starter's slot was known."""
        partitionable = self._directory.partitionable()
        slots = {startd: starters(found, startd, partitionable) for startd in startds}
        for startd, ids in slots.items():
            logs = [LogName("starter", slot) for slot in ids if slot][:_MOST_STARTERS]
            self._fetch(startd, "startd", [LogName("startd"), *logs, _MASTER])
        for task in list(self._tasks):
            task.result()
        return all(None not in ids for ids in slots.values())

    def _first(self, names: list[str], daemon: str) -> list[str]:
        names, most = list(dict.fromkeys(names)), self._request.max_machines
        if len(names) > most:
            gap = Gap(Outcome.LEFT_OUT, f"--max-machines is {most}")
            self._bundle.lack(Subject(counted(len(names) - most, f"more {daemon}"), "the logs", daemon), gap)
        return names[:most]

    def _fetch(self, name: str, daemon: str, logs: list[LogName]) -> Future[None]:
        request = self._request
        if name not in self._hosts:
            routes = routes_to(name, daemon, self._directory, self._runner, request.ssh)
            self._hosts[name] = HostLogs(name, routes, self._bundle, request.max_size << 20)
        host, since = self._hosts[name], self._submitted_at(name)
        return self._start(name, lambda: host.fetch(logs, since))

    def _submitted_at(self, name: str) -> int | None:
        """On that host's clock."""
        date = text_of(self._ads[0], "QDate") if self._request.job and self._ads else None
        if not (date and date.isdecimal()):
            return None
        lead = self._clocks().get(name.rpartition("@")[2], HostClock()).lead
        return (int(date) + (time.localtime().tm_gmtoff if lead is None else lead)) * SECOND

    def _clocks(self) -> dict[str, HostClock]:
        known, clocks = self._directory.clocks, {}
        for name, logs in self._hosts.items():
            host = name.rpartition("@")[2]
            clock = known.get(host, HostClock())
            clocks[host] = clock if logs.zone is None else HostClock(logs.zone, clock.skew)
        return {host: clock for host, clock in sorted(clocks.items()) if clock != HostClock()}

    def _look(self) -> tuple[list[Visit], bool]:
        """Where the files so far show the jobs, and whether they name the job at all."""
        job, diagnosis = self._request.job, None
        paths = [self._bundle.folder / name for name in self._bundle.files]
        with suppress(InputError):  # the slots' ads are slow to evaluate, and show no attempt
            diagnosis = analyse([path for path in paths if path.name != SLOTS_FILE], workers=1)
        is_named = bool(diagnosis and Selection(job, schedd=self._schedd).jobs_in(diagnosis))
        found = visits(self._ads, diagnosis, job, self._schedd)
        del diagnosis
        gc.collect()  # which the command line has turned off
        return found, is_named

    def _start(self, awaited: str, task: Callable[[], T]) -> Future[T]:
        future = self._threads.submit(task)
        self._tasks[future] = awaited
        future.add_done_callback(self._tell)
        self._tell()
        return future

    def _tell(self, _: object = None) -> None:
        tasks = self._tasks.copy()  # another thread may add one
        awaited = [name for task, name in tasks.items() if not task.done()]
        self._progress(len(tasks) - len(awaited), len(tasks), list(dict.fromkeys(awaited)))
