"""What job event logs, ads and `condor_q` say of each job, filed under the job that the daemons' logs mean."""

from collections import defaultdict
from dataclasses import dataclass, field

from condorlog.align import Aligned
from condorlog.correlate import Correlated
from condorlog.diagnose.printouts import ads_by_job, analyses_by_job
from condorlog.diagnose.results import JobKey
from condorlog.events import Event, File
from condorlog.events.printouts import Ad
from condorlog_parsers.analyze import Analysis

_OF_THE_JOB = {
    "submitted",
    "job_released",
    "being_removed",
    "job_terminated",
    "vacate_reason",
    "sent_to_grid",
    "grid_resource_down",
}
"""The kinds of entry that tell more than the job's attempts do."""


@dataclass
class JobSources:
    events: list[Event] = field(default_factory=list)
    ad: tuple[File, Ad] | None = None
    analysis: tuple[File, Analysis] | None = None


def job_sources(aligned: Aligned, correlated: Correlated) -> dict[JobKey, JobSources]:
    files = [file for file in aligned.files if file.job_events or file.ads or file.analyses]
    tried = ((one.schedd, one.job_id) for one in correlated.attempts if one.job_id)
    keys = _Keys({*tried, *correlated.runs.job_keys()} if files else set())
    sources: defaultdict[JobKey, JobSources] = defaultdict(JobSources)
    for stream in aligned.event_streams:
        for event in stream.keyed_events([log.rows(_OF_THE_JOB) for log in stream.logs]):
            if event.job_id:
                sources[keys.find(stream.name, event.job_id)].events.append(event.log.event(event.row))
    for key, ad in ads_by_job(aligned, keys.find, keys.job_ids).items():
        sources[key].ad = ad
    for key, analysis in analyses_by_job(aligned, keys.find).items():
        sources[key].analysis = analysis
    return dict(sources)


class _Keys:
    def __init__(self, known: set[JobKey]) -> None:
        self._known, self._schedds = known, {schedd for schedd, _ in known}

    @property
    def job_ids(self) -> set[str]:
        return {job for _, job in self._known}

    def find(self, schedd: str | None, job: str) -> JobKey:
        """Either side may lack the schedd's name. A job that no log names is new."""
        if (schedd, job) not in self._known:
            namesakes = [name for name in self._schedds if (name, job) in self._known and None in (name, schedd)]
            if len(namesakes) == 1 or (schedd is None and len(self._schedds) == 1):
                schedd = (namesakes or list(self._schedds))[0]
        self._known.add((schedd, job))
        self._schedds.add(schedd)
        return schedd, job
