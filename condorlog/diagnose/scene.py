"""What findings are told against: the span of the logs, and how each machine and schedd fared otherwise."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from condorlog.align import Aligned, Stream
from condorlog.basics.times import DAY, HOUR, to_datetime
from condorlog.basics.words import counted
from condorlog.correlate import Correlated
from condorlog.diagnose.idleness import Idleness
from condorlog.diagnose.jobs import Job, Jobs
from condorlog.diagnose.verdict import Verdict
from condorlog.model.identifiers import short_host


class Scene:
    def __init__(
        self,
        aligned: Aligned,
        correlated: Correlated,
        idleness: Idleness,
        verdicts: list[Verdict],
        jobs: Jobs,
    ) -> None:
        self.aligned, self.correlated, self.idleness = aligned, correlated, idleness
        self.verdicts, self.jobs = verdicts, jobs
        self.on_machine: defaultdict[str | None, list[Verdict]] = defaultdict(list)
        self.of_schedd: defaultdict[str | None, list[Verdict]] = defaultdict(list)
        for verdict in verdicts:
            self.of_schedd[verdict.attempt.schedd].append(verdict)
            if verdict.stage not in ("negotiation", "match"):
                self.on_machine[verdict.attempt.machine].append(verdict)
        self._streams: defaultdict[tuple[str | None, str | None], list[Stream]] = defaultdict(list)
        for stream in aligned.streams:
            self._streams[stream.daemon, stream.name].append(stream)
        # A host whose clock is unknown would stretch the span by its time zone.
        timed = [stream for stream in aligned.streams if stream.logs[0].clock_offset is not None or not stream.is_whole]
        self.start = min((stream.start for stream in timed), default=None)
        self.end = max((stream.end for stream in timed), default=None)
        self._mark_quiet_jobs()

    def is_recent(self, moments: list[int]) -> bool:
        """Whether something that happened at these moments can still be going on, at its pace, when the logs end."""
        pace = (moments[-1] - moments[0]) // max(len(moments) - 1, 1)
        return (self.end or 0) - moments[-1] <= max(HOUR, min(5 * pace, DAY))

    def _mark_quiet_jobs(self) -> None:
        for job in self.jobs.values():
            if job.is_stuck and job.deciding and not job.deciding.is_rejection:
                attempt = job.deciding.attempt
                if job.state == "held":  # a hold lasts, but only the schedd logs its end
                    job.has_gone_quiet = not attempt.by("schedd") and (self.end or 0) - (job.last_seen or 0) > DAY
                else:
                    job.has_gone_quiet = not self.is_recent(
                        [*(verdict.time for verdict in job.verdicts[:-1]), job.last_seen or 0]
                    )

    def streams(self, daemon: str, host: str | None) -> list[Stream]:
        return self._streams.get((daemon, host), [])

    @cached_property
    def negotiator(self) -> Stream | None:
        return next((stream for stream in self.aligned.streams if stream.daemon == "negotiator"), None)

    @property
    def central_manager(self) -> str | None:
        return self.negotiator.host if self.negotiator else None

    def jobs_of(self, verdicts: Iterable[Verdict]) -> list[Job]:
        keys = dict.fromkeys((verdict.attempt.schedd, verdict.attempt.job_id or "") for verdict in verdicts)
        return [self.jobs[key] for key in keys if key in self.jobs]

    def name(self, jobs: list[Job]) -> str:
        """`job 1.0 of ap2`, or `3 jobs`."""
        if len(jobs) != 1:
            return counted(len(jobs), "job") if jobs else "a job"
        schedd = jobs[0].schedd
        return f"job {jobs[0].job_id}" + (f" of {short_host(schedd)}" if schedd and len(self.jobs.schedds) > 1 else "")

    def when(self, time: int) -> str:
        """The date is left out where all logs are of one day."""
        one_day = (
            self.start is not None and self.end is not None and self.start // DAY == self.end // DAY == time // DAY
        )
        return to_datetime(time).strftime("%H:%M:%S" if one_day else "%Y-%m-%d %H:%M:%S")

    def span(self, first: int, last: int) -> str:
        begin, end = self.when(first), self.when(last)
        return f"at {begin}" if begin == end else f"from {begin} to {end.removeprefix(begin[:-8])}"
