"""What job event logs, ads and `condor_q` say of each job, filed under the job that the daemons' logs mean."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from condorlog.align import Aligned
from condorlog.basics.times import from_datetime, to_datetime
from condorlog.correlate import Correlated
from condorlog.diagnose.printouts import ads_by_job, analyses_by_job
from condorlog.diagnose.results import JobKey, Quote
from condorlog.events import File
from condorlog.events.printouts import Ad
from condorlog.model.codes import STATE_AFTER, JobEventCode
from condorlog.model.identifiers import sole
from condorlog_parsers.analyze import Analysis
from condorlog_parsers.job_events import JobEvent


class LoggedEvent(NamedTuple):
    """An entry of a job event log, with its time on the reference clock."""

    time: int
    event: JobEvent
    file: str

    @property
    def quote(self) -> Quote:
        return Quote(self.file, self.event.line, " ".join(filter(None, [self.event.headline, self.event.reason])))


@dataclass
class JobSources:
    events: list[LoggedEvent] = field(default_factory=list)
    ad: tuple[File, Ad] | None = None
    analysis: tuple[File, Analysis] | None = None


def job_sources(aligned: Aligned, correlated: Correlated) -> dict[JobKey, JobSources]:
    files = [file for file in aligned.files if file.job_events or file.ads or file.analyses]
    keys = _Keys({(one.schedd, one.job_id) for one in correlated.attempts if one.job_id} if files else set())
    sources: defaultdict[JobKey, JobSources] = defaultdict(JobSources)
    for file in files:
        for key, event in _events(aligned, keys, file):
            sources[key].events.append(event)
    for source in sources.values():
        source.events.sort(key=lambda event: event.time)
    for key, ad in ads_by_job(aligned, keys.find).items():
        sources[key].ad = ad
    for key, analysis in analyses_by_job(aligned, keys.find).items():
        sources[key].analysis = analysis
    return dict(sources)


class _Keys:
    def __init__(self, known: set[JobKey]) -> None:
        self._known, self._schedds = known, {schedd for schedd, _ in known}

    def find(self, schedd: str | None, job: str) -> JobKey:
        """Either side may lack the schedd's name. A job that no log names is new."""
        if (schedd, job) not in self._known:
            namesakes = [name for name in self._schedds if (name, job) in self._known and None in (name, schedd)]
            if len(namesakes) == 1 or (schedd is None and len(self._schedds) == 1):
                schedd = (namesakes or list(self._schedds))[0]
        self._known.add((schedd, job))
        self._schedds.add(schedd)
        return schedd, job


def _events(aligned: Aligned, keys: _Keys, file: File) -> Iterator[tuple[JobKey, LoggedEvent]]:
    """Only a submit event names the schedd, and the stamps are on that schedd's clock."""
    submissions = {
        event.job_id: aligned.names.schedd(event.address)
        for event in file.job_events
        if event.code == JobEventCode.SUBMIT
    }
    usual = sole(set(submissions.values()))
    offsets = {clock.host: clock.offset or 0 for clock in aligned.clocks}
    logs_end = max((stream.end for stream in aligned.streams), default=int((file.modified or 0) * 1e6))
    for event in file.job_events:
        if event.code in STATE_AFTER and event.job_id:
            key = keys.find(submissions.get(event.job_id, usual), event.job_id)
            yield key, LoggedEvent(_time(event, logs_end) - offsets.get(key[0], 0), event, file.name)


def _time(event: JobEvent, near: int) -> int:
    if event.has_year:
        return from_datetime(event.time)
    year = to_datetime(near).year
    day = event.time.replace(day=28) if (event.time.month, event.time.day) == (2, 29) else event.time
    return min((from_datetime(day.replace(year=year + step)) for step in (-1, 0, 1)), key=lambda time: abs(time - near))
