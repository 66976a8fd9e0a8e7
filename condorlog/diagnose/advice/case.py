"""The attempt that advice is for, with its hosts as a sentence would name them."""

from condorlog.diagnose.advice.commands import settings
from condorlog.diagnose.advice.missing import missing_for
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Step, Verdict
from condorlog.model.identifiers import short_host


class Case:
    def __init__(self, pool: Pool, verdict: Verdict) -> None:
        self.pool, self.verdict, self.variant = pool, verdict, verdict.variant
        self.attempt = verdict.attempt
        self.machine, self.schedd, self.job = self.attempt.machine, self.attempt.schedd, self.attempt.job_id
        self.there = short_host(self.machine) if self.machine else "the machine"
        self.submit_host = short_host(self.schedd) if self.schedd else "the submit host"
        self.central_manager = pool.central_manager

    def missing(self) -> list[Step]:
        return missing_for(self.pool, self.verdict)

    def startd(self, text: str, *names: str) -> Step:
        return Step(text, (settings("startd", self.machine, *names),))

    def master(self, text: str, *names: str) -> Step:
        """For a machine that may have been taken out of service: its master answers while its startd is off."""
        return Step(text, (settings("master", self.machine, *names),))
