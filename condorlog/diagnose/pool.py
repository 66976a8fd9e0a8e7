"""What verdicts and findings are told against: the logs at hand, and how each machine and schedd fared otherwise."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

import numpy as np

from condorlog.align import Aligned, Stream
from condorlog.basics.times import DAY, HOUR, UNDATED, to_datetime
from condorlog.basics.words import counted
from condorlog.correlate import Attempt, Correlated, Cycle, Phase
from condorlog.correlate.beginnings import Beginnings
from condorlog.correlate.pairing import SLACK
from condorlog.diagnose.idleness import Idleness
from condorlog.diagnose.ordinary import NO_ROWS, JobsByKey, Verdicts
from condorlog.diagnose.results import Job, JobKey, JudgedDag, Verdict
from condorlog.events import Log
from condorlog.model.clues import has
from condorlog.model.daemons import daemon_of
from condorlog.model.identifiers import is_ip

_A_SCREENFUL = 60  # messages


class Coverage:
    """Which daemons' logs there are, and the time that they span."""

    def __init__(self, aligned: Aligned, correlated: Correlated) -> None:
        self.aligned, self.correlated, self.idleness = aligned, correlated, Idleness(aligned, correlated)
        self._streams: defaultdict[tuple[str | None, str | None], list[Stream]] = defaultdict(list)
        for stream in aligned.streams:
            self._streams[stream.daemon, stream.name].append(stream)
        # A host whose clock is unknown would stretch the span by its time zone.
        timed = [stream for stream in aligned.streams if stream.logs[0].clock_offset is not None or not stream.is_whole]
        timed = timed or aligned.event_streams
        self.start = min((stream.start for stream in timed), default=None)
        self.end = max((stream.end for stream in timed), default=None)
        self.is_undated = self.start == UNDATED
        self.negotiator = next(iter(self.all_streams("negotiator")), None)
        self.central_manager = self.negotiator.host if self.negotiator else None

    def short(self, host: str) -> str:
        return self.aligned.short(host)

    def full(self, host: str | None) -> str | None:
        """For a headline: the whole name, and for an address whatever is shown in its place."""
        return self.short(host) if host and is_ip(host) else host

    def streams(self, daemon: str, host: str | None) -> list[Stream]:
        return self._streams.get((daemon, host), [])

    def all_streams(self, *daemons: str) -> list[Stream]:
        return [stream for stream in self.aligned.streams if stream.daemon in daemons]

    def is_picked(self, stream: Stream) -> bool:
        """Whether someone chose these lines, so that an error counts even if it is not seen to go on."""
        is_short = sum(map(len, self.aligned.logs[:_A_SCREENFUL])) < _A_SCREENFUL
        return not stream.is_whole or (is_short and not (self.correlated.attempts or self.correlated.runs))

    def barely_understood(self, share: float = 0.5) -> list[Log]:
        """The logs that verdicts rest on, of which less than this share of the messages have a kind."""
        needed = (
            log for log in self.aligned.logs if log.daemon in (None, "dagman") or daemon_of(log.daemon).is_followed
        )
        return [log for log in needed if log.daemon != "starter" and log.n_recognised < share * len(log)]

    def is_recent(self, moments: list[int], now: int | None = None) -> bool:
        """Whether what happened at these moments can still be going on, at its pace, now or when the logs end."""
        pace = (moments[-1] - moments[0]) // max(len(moments) - 1, 1)
        return (now or self.end or 0) - moments[-1] <= max(HOUR, min(5 * pace, DAY))

    def when(self, time: int) -> str:
        """The date is left out where all logs are of one day."""
        if self.is_undated:
            return "an unknown time"
        one_day = (
            self.start is not None and self.end is not None and self.start // DAY == self.end // DAY == time // DAY
        )
        return to_datetime(time).strftime("%H:%M:%S" if one_day else "%Y-%m-%d %H:%M:%S")

    def span(self, first: int, last: int) -> str:
        begin, end = self.when(first), self.when(last)
        return f"at {begin}" if begin == end else f"from {begin} to {end.removeprefix(begin[:-8])}"


class Pool(Coverage):
    """The coverage, with every attempt and job by its ID."""

    def __init__(self, coverage: Coverage, verdicts: Verdicts, jobs: dict[JobKey, Job], dags: list[JudgedDag]) -> None:
        vars(self).update(vars(coverage))
        self.verdicts, self.ordinary, self.dags = verdicts, verdicts.ordinary, dags
        self.jobs = JobsByKey(jobs, self.ordinary)
        self.dag_of = {(one.schedd, one.dag.job_id): one for one in dags}
        self.waiting = [job for job in jobs.values() if job.outlook and job.is_blocked]
        self.schedds = {schedd for schedd, _ in jobs}.union(self.ordinary.of_schedd)
        self.local_runs: list[Verdict] = []
        """Those that went well on a submit host. They do not show that a schedd can use the pool."""
        self._by_id = {verdict.id: verdict for verdict in verdicts.unusual}
        self._on_machine: defaultdict[str | None, list[Verdict]] = defaultdict(list)
        self._of_schedd: defaultdict[str | None, list[Verdict]] = defaultdict(list)
        for verdict in verdicts.unusual:
            if verdict.cause == "ok" and verdict.attempt.is_local:
                self.local_runs.append(verdict)
                continue
            self._of_schedd[verdict.attempt.schedd].append(verdict)
            if verdict.stage not in ("negotiation", "match"):
                self._on_machine[verdict.attempt.machine].append(verdict)
        self.n_schedds = len({*self._of_schedd, *self.ordinary.of_schedd} - {None})
        """Of those with an attempt on the pool."""

    def on_machine(self, machine: str | None) -> Verdicts:
        rows = self.ordinary.on_machine.get(machine, NO_ROWS)
        return Verdicts(self._on_machine.get(machine, []), rows, self.ordinary)

    def of_schedd(self, schedd: str | None) -> Verdicts:
        return Verdicts(self._of_schedd.get(schedd, []), self.ordinary.of_schedd.get(schedd, NO_ROWS), self.ordinary)

    def beginnings(self) -> Beginnings:
        firsts = Verdicts(self.verdicts.unusual, self.ordinary.runs.openers, self.ordinary)
        return Beginnings([verdict.attempt for verdict in firsts])

    def runs_around_open_ones(self) -> list[Attempt]:
        """The runs that can show that one with no logged end is over. Of the ordinary ones, the next on its slot."""
        runs = [verdict.attempt for verdict in self.verdicts.unusual if verdict.attempt.phase is Phase.RUN]
        moments = ((run, time) for run in runs if run.end is None for time in (run.time, run.latest + SLACK))
        rows = np.concatenate([NO_ROWS, *(self.ordinary.next_on_slot(*one) for one in moments)])
        return runs + [verdict.attempt for verdict in self.ordinary.verdicts(np.unique(rows))]

    def attempt(self, attempt_id: int) -> Verdict:
        return self._by_id.get(attempt_id) or self.ordinary.verdict(attempt_id)

    def attempts(self, ids: Iterable[int]) -> list[Verdict]:
        return list(map(self.attempt, ids))

    def deciding(self, job: Job) -> Verdict | None:
        return None if job.deciding_id is None else self.attempt(job.deciding_id)

    def telling(self, job: Job) -> Verdict | None:
        """The first attempt that failed as the deciding one did. Or the one that lent it its reason."""
        last = self.deciding(job)
        if last is None or not last.is_failure or last.cause == "job_held":
            return last
        if lender := next((clue.fields["attempt_id"] for clue in last.clues if clue.kind == "borrowed"), None):
            return self.attempt(int(lender))
        traits = attrgetter("cause", "reason", "detail", "attempt.machine")
        return next(
            one
            for one in self.attempts(job.attempt_ids)
            if traits(one) == traits(last) and not has(one.clues, "borrowed")
        )

    def jobs_of(self, verdicts: Iterable[Verdict]) -> list[Job]:
        keys = dict.fromkeys((verdict.attempt.schedd, verdict.attempt.job_id or "") for verdict in verdicts)
        return list(filter(None, map(self.jobs.get, (key for key in keys if key[1]))))

    def name(self, jobs: list[Job]) -> str:
        """`job 1.0 of ap2`, or `3 jobs`."""
        if len(jobs) != 1:
            return counted(len(jobs), "job") if jobs else "a job"
        schedd = jobs[0].schedd
        return f"job {jobs[0].label}" + (f" of {self.short(schedd)}" if schedd and len(self.schedds) > 1 else "")


def cycles_of(verdicts: Iterable[Verdict]) -> list[Cycle]:
    return list(dict.fromkeys(filter(None, (verdict.attempt.by("negotiator").cycle for verdict in verdicts))))
