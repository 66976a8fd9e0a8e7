"""Each user's jobs and failed tries, added up."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from condorlog.diagnose.diagnosis import Diagnosis
from condorlog.diagnose.ordinary import Jobs
from condorlog.diagnose.results import Verdict
from condorlog.diagnose.spending.costs import Cost
from condorlog.diagnose.spending.ledger import Ledger
from condorlog.diagnose.spending.spans import SPANS, Alike, Loss, known_sum
from condorlog.model.identifiers import sole, user


class User(NamedTuple):
    submitter: str | None
    n_jobs: int
    n_complete: int
    spans: dict[str, int | None]
    cost: Cost


def users_in(diagnosis: Diagnosis, ledger: Ledger, jobs: list[Alike] | None = None) -> list[User]:
    """`jobs` is what `counted_jobs` gives, if the caller has it."""
    pool = diagnosis.pool

    def owner(verdict: Verdict) -> str | None:
        job = ledger.job_of(verdict)
        return job.submitter if job else verdict.attempt.submitter

    failed = [(owner(verdict), loss) for verdict in diagnosis.verdicts.unusual if (loss := ledger.loss(verdict))]
    known = [*(job.submitter for job in pool.jobs.unusual.values()), *pool.ordinary.runs.submitter.distinct()]
    names = _full_names([*known, *(name for name, _ in failed)])
    own: defaultdict[str | None, list[Alike]] = defaultdict(list)
    losses: defaultdict[str | None, list[Loss]] = defaultdict(list)
    for name, loss in failed:
        losses[names[name]].append(loss)
    for alike in jobs or counted_jobs(diagnosis, ledger):
        own[names[alike.submitter]].append(alike)
        losses[names[alike.submitter]] += filter(None, [alike.spent.losses.get(None)])
    return [
        _user(name, own[name], losses[name]) for name in sorted(losses, key=lambda name: (name is None, name or ""))
    ]


def counted_jobs(diagnosis: Diagnosis, ledger: Ledger) -> list[Alike]:
    """A DAG's own job is left out: it only waits for its nodes, whose time is counted."""
    jobs = diagnosis.jobs
    return ledger.summed(Jobs([job for job in jobs.unusual if job.dag is None], jobs.rows, jobs.ordinary))


def _user(name: str | None, jobs: list[Alike], losses: list[Loss]) -> User:
    spans = {span: known_sum([alike.spent.length(span) for alike in jobs] or [None]) for span in SPANS}
    cost = Cost.of(losses) if losses or spans["failed_tries"] is not None else Cost()
    n_complete = sum(alike.n_jobs for alike in jobs if alike.spent.is_complete)
    return User(name, sum(alike.n_jobs for alike in jobs), n_complete, spans, cost)


def _full_names(submitters: Iterable[str | None]) -> dict[str | None, str | None]:
    """Only some logs give the domain. A name without one is the user who has it, if only one does."""
    names = set(submitters)
    full: defaultdict[str | None, set[str | None]] = defaultdict(set)
    for name in names:
        if name != user(name):
            full[user(name)].add(name)
    return {name: sole(full[name]) or name for name in names}
