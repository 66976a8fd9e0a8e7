"""The commands' filters. They select from the result, so they never change a verdict."""

import re
from dataclasses import dataclass, fields, replace
from datetime import datetime, time
from functools import partial
from typing import Self

import numpy as np

from condorlog.basics.columns import Flags
from condorlog.basics.errors import InputError
from condorlog.basics.times import DAY, HOUR, MINUTE, SECOND, from_datetime, to_datetime
from condorlog.correlate.runs import Runs
from condorlog.diagnose import Diagnosis, Finding, Job, Pool, Verdict
from condorlog.diagnose.ordinary import Jobs
from condorlog.model.causes import CAUSES, Blame
from condorlog.model.identifiers import job_id, short_host, user

_UNITS = {"s": SECOND, "m": MINUTE, "h": HOUR, "d": DAY}


@dataclass(frozen=True)
class Selection:
    job: str | None = None
    """A job, or a whole cluster."""
    user: str | None = None
    schedd: str | None = None
    machine: str | None = None
    cause: str | None = None
    since: int | None = None
    until: int | None = None
    audience: str | None = None
    """Selects findings, with their jobs and attempts."""

    def __post_init__(self) -> None:
        if self.job is not None and not re.fullmatch(r"\d{1,18}(\.\d{1,18})?", self.job, re.ASCII):
            raise InputError(f"{self.job!r} is not a job ID such as 12.0, nor a cluster such as 12.")
        if self.cause is not None and self.cause not in CAUSES:
            raise InputError(f"{self.cause!r} is not a cause; these are: {', '.join(CAUSES)}.")

    def __bool__(self) -> bool:
        return any(getattr(self, field.name) is not None for field in fields(self))

    def between(self, since: str | None, until: str | None, logs_end: int | None) -> Self:
        return replace(self, since=_moment(since, logs_end, time.min), until=_moment(until, logs_end, time.max))

    def is_job(self, job: str | None) -> bool:
        if self.job is None or job is None:
            return self.job is None
        return job == job_id(self.job) if "." in self.job else job.startswith(f"{int(self.job)}.")

    def is_user(self, submitter: str | None) -> bool:
        name = user(submitter) or ""
        return self.user in (None, submitter, name) or name.endswith(f".{self.user}")

    def overlaps(self, first: int | None, last: int | None) -> bool:
        after = self.since is None or (last is not None and last >= self.since)
        return after and (self.until is None or (first is not None and first <= self.until))

    def has_verdict(self, verdict: Verdict) -> bool:
        attempt = verdict.attempt
        return (
            self.is_job(attempt.job_id)
            and self.is_user(attempt.submitter)
            and is_host(self.schedd, attempt.schedd)
            and is_host(self.machine, attempt.machine)
            and self.cause in (None, verdict.cause)
            and self.overlaps(attempt.time, attempt.last_moment)
        )

    def has_attempt(self, diagnosis: Diagnosis, verdict: Verdict) -> bool:
        return self.has_verdict(verdict) and self._is_theirs(diagnosis, verdict)

    def has_job(self, pool: Pool, job: Job) -> bool:
        return (
            self.is_job(job.job_id)
            and self.is_user(job.submitter)
            and is_host(self.schedd, job.schedd)
            and (
                self.machine is None
                or any(is_host(self.machine, verdict.attempt.machine) for verdict in pool.attempts(job.attempt_ids))
            )
            and self.cause in (None, job.cause)
            and self.overlaps(job.first_seen, job.last_seen)
        )

    def has_runs(self, runs: Runs) -> Flags:
        """What `has_verdict` and `has_job` give for each ordinary run."""
        is_kept = np.full(len(runs), self.cause in (None, "ok"))
        if self.job is not None:
            found = runs.of_jobs([self.job]) if "." in self.job else runs.of_cluster(self.job)
            is_kept &= np.isin(np.arange(len(runs)), found)
        if self.user is not None:
            is_kept &= runs.submitter.where(self.is_user)
        for wanted, hosts in ((self.schedd, runs.schedd), (self.machine, runs.machine)):
            is_kept &= wanted is None or hosts.where(partial(is_host, wanted))
        is_kept &= self.since is None or runs.end >= self.since
        is_kept &= self.until is None or runs.time <= self.until
        return is_kept

    def jobs_in(self, diagnosis: Diagnosis) -> Jobs:
        pool = diagnosis.pool
        of_runs = self.has_runs(pool.ordinary.runs)
        return diagnosis.jobs.where(lambda job: self.has_job(pool, job) and self._is_theirs(diagnosis, job), of_runs)

    def _is_theirs(self, diagnosis: Diagnosis, subject: Job | Verdict) -> bool:
        finding = diagnosis.finding_of(subject) if self.audience else None
        return finding is None or finding.audience == self.audience

    def has_finding(self, pool: Pool, finding: Finding) -> bool:
        if self.cause not in (None, finding.cause) or self.audience not in (None, finding.audience):
            return False
        if any(map(replace(self, cause=None).has_verdict, pool.attempts(finding.attempt_ids))):
            return True
        # What stops a whole schedd or pool names no job, and stops this user's and this cluster's too.
        blocks_all = (finding.stage == "negotiation" or finding.blocks is Blame.POOL) and finding.ongoing
        about_jobs = self.job is not None or self.user is not None
        return (
            (
                not about_jobs
                or blocks_all
                or (not finding.attempt_ids and any(self.has_job(pool, pool.jobs[job]) for job in finding.job_ids))
            )
            and (is_host(self.schedd, finding.schedd) or bool(blocks_all and finding.schedd is None))
            and is_host(self.machine, finding.machine)
            and self.overlaps(finding.first_seen, finding.last_seen)
        )

    def apply(self, diagnosis: Diagnosis) -> Diagnosis:
        if not self:
            return diagnosis
        return replace(
            diagnosis,
            verdicts=diagnosis.verdicts.where(
                partial(self.has_attempt, diagnosis),
                self.has_runs(diagnosis.pool.ordinary.runs),
            ),
            jobs=self.jobs_in(diagnosis),
            findings=[finding for finding in diagnosis.findings if self.has_finding(diagnosis.pool, finding)],
        )


def is_host(wanted: str | None, host: str | None) -> bool:
    """A short name, a full name or one of the host's slots will do."""
    if wanted is None or host is None:
        return wanted is None
    name, host = wanted.lower(), host.lower()
    return name == host or name.rpartition("@")[2] in (host, short_host(host)) or short_host(name) == host


def _moment(text: str | None, logs_end: int | None, time_of_day: time) -> int | None:
    """A date and time, a date, a time of day on the day that the logs end, or a span before their end."""
    if text is None:
        return None
    if span := re.fullmatch(r"(\d{1,6})([smhd])", text, re.ASCII):
        return (logs_end or 0) - int(span[1]) * _UNITS[span[2]]
    try:
        if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", text):
            day = to_datetime(logs_end or 0).date()
            return from_datetime(datetime.combine(day, time(*map(int, text.split(":")))))  # type: ignore[arg-type]
        logged = re.fullmatch(r"\d\d/\d\d/\d\d \d\d:\d\d:\d\d", text)
        moment = datetime.strptime(text, "%m/%d/%y %H:%M:%S") if logged else datetime.fromisoformat(text)
    except ValueError:
        raise InputError(
            f"{text!r} is not a time such as '2026-03-07 09:05', '2026-03-07', '09:05' or '10m'."
        ) from None
    if moment.tzinfo:
        raise InputError(f"{text!r} has a time zone, but times are on the clock of the logs, which name none.")
    return from_datetime(moment if ":" in text else datetime.combine(moment.date(), time_of_day))
