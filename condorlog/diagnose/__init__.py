"""Decides every cause, reason and confidence: of attempts, daemons and jobs in turn, and last the pool's findings."""

from collections.abc import Iterable, Iterator

from condorlog.align import Aligned
from condorlog.correlate import Correlated, Phase
from condorlog.diagnose.attempts import judge_attempts
from condorlog.diagnose.daemons import find_faults
from condorlog.diagnose.dags import judge_dags
from condorlog.diagnose.diagnosis import Diagnosis
from condorlog.diagnose.findings import find_problems
from condorlog.diagnose.jobs import judge_jobs
from condorlog.diagnose.pool import Coverage, Pool
from condorlog.diagnose.results import Advice, Finding, Job, JobKey, Quote, Verdict
from condorlog.diagnose.sources import job_sources
from condorlog.model.identifiers import job_id

__all__ = ["Advice", "Diagnosis", "Finding", "Job", "Pool", "Quote", "Verdict", "diagnose"]


def diagnose(aligned: Aligned, correlated: Correlated) -> Diagnosis:
    sources = job_sources(aligned, correlated)
    coverage = Coverage(aligned, correlated.with_objects_for(_told_of(correlated, sources)))
    verdicts = judge_attempts(coverage, sources)
    faults = find_faults(coverage, verdicts.unusual)
    pool = Pool(coverage, verdicts, *judge_dags(coverage, judge_jobs(coverage, verdicts, sources, faults)))
    return Diagnosis.of(pool, find_problems(pool, faults))


def _told_of(correlated: Correlated, sources: Iterable[JobKey]) -> Iterator[str | None]:
    """The jobs of which there is more to say than an ordinary run."""
    yield from (job for _, job in sources)
    yield from (attempt.job_id for attempt in correlated.attempts if attempt.phase is Phase.MATCH)
    yield from (job_id(event.get("job_id")) for _, event in correlated.queue_changes)
    yield from (job for dag in correlated.dags for job in (dag.job_id, *dag.jobs))
