"""Gives every job its state and its verdict: that of its latest attempt that got an answer."""

from collections import defaultdict
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import field

from condorlog.basics.record import Record
from condorlog.basics.times import SECOND
from condorlog.correlate import Account, Correlated
from condorlog.correlate.accounts import REJECTION, RUN
from condorlog.diagnose.verdict import LIKELY, POSSIBLE, Quote, Verdict
from condorlog.events import Event, File
from condorlog.model.causes import Confidence
from condorlog.model.identifiers import job_id, job_order
from condorlog_parsers.analyze import Analysis, Stated

if TYPE_CHECKING:
    from condorlog.diagnose.finding import Finding

JobKey = tuple[str | None, str]


class Job(Record):
    schedd: str | None
    job_id: str
    verdicts: list[Verdict] = field(default_factory=list)
    submitter: str | None = None
    state: str = "waiting"
    deciding: Verdict | None = None
    cause: str = "unknown"
    stage: str | None = None
    confidence: Confidence = POSSIBLE
    detail: str | None = None
    rejections: list[Verdict] = field(default_factory=list)
    """Those that speak for this job, and that no match has answered."""
    quotes: list[Quote] = field(default_factory=list)
    """Evidence from outside its attempts."""
    first_seen: int | None = None
    last_seen: int | None = None
    submitted_at: int | None = None
    started_at: int | None = None
    analysis: tuple[File, Analysis] | None = None
    ad: tuple[str, dict[str, Stated]] | None = None
    """With the file that it is from."""
    remarks: list[str] = field(default_factory=list)
    """What explain adds to its story."""
    has_gone_quiet: bool = False
    """The logs stop mentioning it long before they end, so it may have been removed, or have run elsewhere."""
    finding: "Finding | None" = None

    @property
    def is_stuck(self) -> bool:
        return self.state in ("waiting", "held") and self.cause != "ok"

    @property
    def is_blocked(self) -> bool:
        return self.is_stuck and not self.has_gone_quiet

    @property
    def queue_wait(self) -> int | None:
        started = self.started_at or next((verdict.attempt.time for verdict in self.verdicts if verdict.ran), None)
        return None if started is None or self.submitted_at is None else max(0, started - self.submitted_at)

    @property
    def telling(self) -> Verdict | None:
        """The first attempt that failed as the deciding one did. Only a first denial gives its full reason."""
        last = self.deciding
        if last is None or not last.is_failure or last.cause == "job_held":
            return last
        traits = attrgetter("cause", "variant", "confidence", "attempt.machine")
        return next(verdict for verdict in self.verdicts if traits(verdict) == traits(last))

    def adopt(self, verdict: Verdict) -> None:
        self.deciding, self.cause, self.stage = verdict, verdict.cause, verdict.stage
        self.confidence, self.detail = verdict.confidence, verdict.detail


class Jobs(dict[JobKey, Job]):
    def __init__(self) -> None:
        super().__init__()
        self.schedds: set[str | None] = set()

    def add(self, schedd: str | None, job: str) -> Job:
        self.schedds.add(schedd)
        return self.get((schedd, job)) or self.setdefault((schedd, job), Job(schedd, job))

    def find(self, schedd: str | None, job: str) -> Job:
        """The job that another kind of input speaks of, which is new if no log names it."""
        if (schedd, job) not in self:
            namesakes = [name for name in self.schedds if (name, job) in self and None in (name, schedd)]
            if len(namesakes) == 1 or (schedd is None and len(self.schedds) == 1):
                schedd = (namesakes or list(self.schedds))[0]
        return self.add(schedd, job)


def judge_jobs(verdicts: list[Verdict], correlated: Correlated) -> Jobs:
    jobs = Jobs()
    for verdict in verdicts:
        if verdict.attempt.job_id:
            jobs.add(verdict.attempt.schedd, verdict.attempt.job_id).verdicts.append(verdict)
    latest_match = {(match.schedd, match.job_id): match for match in correlated.matches}
    changes: defaultdict[tuple[str | None, str | None], list[Event]] = defaultdict(list)
    for schedd, event in correlated.queue_changes:
        changes[schedd, job_id(event.get("job_id"))].append(event)
    for key, job in jobs.items():
        _decide(job, latest_match.get(key))
        if key in changes:
            _follow_queue(job, changes[key])
    return jobs


def in_order(jobs: Jobs) -> list[Job]:
    return sorted(jobs.values(), key=lambda job: (job.schedd or "", *job_order(job.job_id)))


def _decide(job: Job, latest_match: Account | None) -> None:
    job.first_seen = job.last_seen = job.verdicts[0].attempt.time
    for verdict in job.verdicts:
        attempt = verdict.attempt
        job.last_seen = max(attempt.last_moment, job.last_seen)
        if attempt.submitter and ("@" in attempt.submitter or "@" not in (job.submitter or "")):
            job.submitter = attempt.submitter
    last: Verdict | None = job.verdicts[-1]
    if last and last.cause == "ok" and last.attempt.by("schedd") and not _shares_shadow(job):  # as most jobs do
        job.state = _state_after(last)
        if job.state != "waiting":
            job.adopt(last)
            return

    tries = [verdict for verdict in job.verdicts if verdict.attempt.phase is not REJECTION]
    answered = [verdict for verdict in tries if _got_an_answer(verdict)]
    last = _deciding_try(answered)
    job.state = _state_after(last)
    if job.state in ("waiting", "held") or (last and not last.attempt.by("schedd") and not last.attempt.by("shadow")):
        job.rejections = _unanswered_rejections(job, tries, latest_match)
    keeps_failing = (
        last is not None and sum(verdict.cause == last.cause for verdict in answered) > 1 and last.is_failure
    )
    if job.rejections and not (keeps_failing and job.state == "waiting"):
        job.state = "waiting"
        job.adopt(job.rejections[-1])
    else:
        job.adopt(last or (tries or job.verdicts)[-1])
        if not tries:  # its match went to a like job
            job.rejections = job.verdicts[-1:]
        open_since = (
            last is not None and tries[-1] is not last and not _got_an_answer(tries[-1]) and job.state == "waiting"
        )
        unseen_sequel = last is not None and not last.attempt.by("schedd") and job.state not in ("finished", "held")
        if len({verdict.attempt.by("negotiator").cycle for verdict in job.rejections}) >= 3:
            job.remarks.append(
                f"Since then it has been rejected {len(job.rejections):,} times and not matched. If that fault "
                "is mended, it now simply finds no match."
            )
        if open_since or unseen_sequel or job.remarks:
            job.confidence = min(job.confidence, LIKELY)


def _shares_shadow(job: Job) -> bool:
    return job.verdicts[-1].attempt.by("schedd").submitter == "DedicatedScheduler"


def _got_an_answer(verdict: Verdict) -> bool:
    return verdict.cause != "unknown" or (verdict.attempt.phase is RUN and verdict.attempt.end is not None)


def _deciding_try(answered: list[Verdict]) -> Verdict | None:
    """The latest, passing over what only follows from a crash. One failed node fails a parallel job."""
    if not answered:
        return None
    last = answered[-1]
    for verdict in reversed(answered):
        sibling = verdict.attempt.by("schedd") is last.attempt.by("schedd") and bool(last.attempt.by("schedd"))
        if verdict.is_failure and not verdict.crash and (last.crash or sibling):
            return verdict
        if not (sibling or verdict.crash):
            break
    return last


def _state_after(last: Verdict | None) -> str:
    if last is None:
        return "waiting"
    if last.cause == "job_held":
        return "held"
    if last.variant == "stopped":
        return "removed"
    if last.cause == "ok" and not last.attempt.by("shadow").has("being_requeued"):
        return (
            "running"
            if last.attempt.end is None and not last.attempt.by("starter").first("starter_finished")
            else "finished"
        )
    disconnected = (
        last.cause == "connection_lost"
        and last.attempt.end is None
        and not last.attempt.by("shadow").first("reconnect_failed")
    )
    return "running" if disconnected else "waiting"


def _unanswered_rejections(job: Job, tries: list[Verdict], latest_match: Account | None) -> list[Verdict]:
    """A rejection in the cycle of the job's match, or during its run, speaks for the like jobs behind it."""
    since = max((verdict.attempt.last_moment for verdict in tries), default=-1)
    if tries and tries[-1].cause == "ok" and tries[-1].attempt.end is None:
        return []

    def follows_match(rejected: Account) -> bool:
        if latest_match is None:
            return True
        same_cycle = (
            rejected.cycle is latest_match.cycle if rejected.cycle else rejected.time - latest_match.time <= 5 * SECOND
        )
        return rejected.time >= latest_match.time and not same_cycle

    return [
        verdict
        for verdict in job.verdicts
        if verdict.attempt.phase is REJECTION
        and verdict.attempt.time > since
        and follows_match(verdict.attempt.by("negotiator") or verdict.attempt.by("schedd"))
    ]


def _follow_queue(job: Job, changes: list[Event]) -> None:
    """Releases and removals that came after the job's last attempt began."""
    for event in changes:
        is_later = event.time >= job.verdicts[-1].attempt.time and job.state != "finished"
        if is_later and (event.kind == "job_removed" or job.state == "held"):
            job.state = "removed" if event.kind == "job_removed" else "waiting"
            job.quotes.append(Quote.of(event))
