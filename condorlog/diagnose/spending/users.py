"""Each user's jobs and failed tries, added up."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from condorlog.diagnose.diagnosis import Diagnosis
from condorlog.diagnose.results import Verdict
from condorlog.diagnose.spending.costs import Cost
from condorlog.diagnose.spending.ledger import Ledger
from condorlog.diagnose.spending.spans import SPANS, Loss, Spent, known_sum
from condorlog.model.identifiers import sole, user


class User(NamedTuple):
    submitter: str | None
    n_jobs: int
    n_complete: int
    spans: dict[str, int | None]
    cost: Cost


def users_in(diagnosis: Diagnosis, ledger: Ledger) -> list[User]:
    """A DAG's own job is left out: it only waits for its nodes, whose time is counted."""
    pool = diagnosis.pool

    def owner(verdict: Verdict) -> str | None:
        job = ledger.job_of(verdict)
        return job.submitter if job else verdict.attempt.submitter

    failed = [(owner(verdict), loss) for verdict in diagnosis.verdicts if (loss := ledger.loss(verdict))]
    names = _full_names([*(job.submitter for job in pool.jobs.values()), *(name for name, _ in failed)])
    jobs: defaultdict[str | None, list[Spent]] = defaultdict(list)
    losses: defaultdict[str | None, list[Loss]] = defaultdict(list)
    for name, loss in failed:
        losses[names[name]].append(loss)
    for job in diagnosis.jobs:
        if job.dag is None:
            jobs[names[job.submitter]].append(spent := ledger.spent(job))
            losses[names[job.submitter]] += filter(None, [spent.losses.get(None)])
    return [
        _user(name, jobs[name], losses[name]) for name in sorted(losses, key=lambda name: (name is None, name or ""))
    ]


def _user(name: str | None, jobs: list[Spent], losses: list[Loss]) -> User:
    spans = {span: known_sum([spent.length(span) for spent in jobs] or [None]) for span in SPANS}
    cost = Cost.of(losses) if losses or spans["failed_tries"] is not None else Cost()
    return User(name, len(jobs), sum(spent.is_complete for spent in jobs), spans, cost)


def _full_names(submitters: Iterable[str | None]) -> dict[str | None, str | None]:
    """Only some logs give the domain. A name without one is the user who has it, if only one does."""
    names = set(submitters)
    full: defaultdict[str | None, set[str | None]] = defaultdict(set)
    for name in names:
        if name != user(name):
            full[user(name)].add(name)
    return {name: sole(full[name]) or name for name in names}
