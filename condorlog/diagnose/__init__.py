"""Decides every cause, reason and confidence: of attempts, daemons and jobs in turn, and last the pool's findings."""

from condorlog.align import Aligned
from condorlog.correlate import Correlated
from condorlog.diagnose.attempts import judge_attempts
from condorlog.diagnose.daemons import find_faults
from condorlog.diagnose.dags import judge_dags
from condorlog.diagnose.diagnosis import Diagnosis
from condorlog.diagnose.findings import find_problems
from condorlog.diagnose.jobs import judge_jobs
from condorlog.diagnose.pool import Coverage, Pool
from condorlog.diagnose.results import Advice, Finding, Job, Quote, Verdict
from condorlog.diagnose.sources import job_sources

__all__ = ["Advice", "Diagnosis", "Finding", "Job", "Pool", "Quote", "Verdict", "diagnose"]


def diagnose(aligned: Aligned, correlated: Correlated) -> Diagnosis:
    coverage, sources = Coverage(aligned, correlated), job_sources(aligned, correlated)
    verdicts = judge_attempts(coverage, sources)
    faults = find_faults(coverage, verdicts)
    pool = Pool(coverage, verdicts, *judge_dags(coverage, judge_jobs(coverage, verdicts, sources, faults)))
    return Diagnosis.of(pool, find_problems(pool, faults))
