"""Joins the tries that a job event log tells of to the same tries in the daemons' logs, so that none counts twice."""

from collections import defaultdict

from condorlog.basics.times import DAY, SECOND
from condorlog.correlate.accounts import QUEUE, RUN, Attempt
from condorlog.correlate.pairing import LAST_MOMENT, SLACK, Joiner, agree, both_run
from condorlog.model.daemons import JOB_EVENTS
from condorlog.model.identifiers import is_ip

_LAG = 15 * SECOND


def with_job_events(
    tries: list[Attempt], slotless: list[Attempt], told: list[Attempt]
) -> tuple[list[Attempt], list[Attempt]]:
    """Gives `tries` and `slotless` back, each with those that only an event log has."""
    if not told:
        return tries, slotless
    known = [one for one in (*tries, *slotless) if one.phase in (RUN, QUEUE)]
    joiner = Joiner(known, told)
    joiner.by(_job, lambda a, b: both_run(a, b) and agree(a, b) and not (a.resumed or b.resumed), SLACK)
    joiner.by(_job, lambda a, b: None not in (a.end, b.end) and _may_agree(a, b), _LAG, LAST_MOMENT)
    # Without entries for file transfer, the first entry of a run can come long after its start.
    joiner.by(_job, lambda a, b: both_run(a, b) and _overlap(a, b) and _may_agree(a, b), 30 * DAY)
    # A starter that dies early names no job.
    joiner.by(lambda one: (one.machine,), lambda a, b: both_run(a, b) and agree(a, b), _LAG)
    joiner.by(lambda _: (), lambda a, b: both_run(a, b) and agree(a, b), SLACK, LAST_MOMENT)
    for attempt, entries in joiner.pairs:
        attempt.merge(entries)

    of_job: defaultdict[str | None, list[Attempt]] = defaultdict(list)
    for attempt in known if joiner.rights else ():
        of_job[attempt.job_id].append(attempt)
    new = [one for one in joiner.rights if not any(_is_part(one, whole) for whole in of_job[one.job_id or ""])]
    return tries + [one for one in new if one.phase is RUN], slotless + [one for one in new if one.phase is QUEUE]


def _job(attempt: Attempt) -> tuple[str | None]:
    return (attempt.job_id,)


def _may_agree(ours: Attempt, theirs: Attempt) -> bool:
    """One side may know the machine only by its address."""
    names = {one.machine for one in (ours, theirs) if one.machine and not is_ip(one.machine)}
    return len(names) < 2 and len({ours.schedd, theirs.schedd} - {None}) < 2


def _overlap(ours: Attempt, theirs: Attempt) -> bool:
    """A try with no end goes on at least as long as its log does."""
    ends = [one.stream.end if one.end is None else one.end for one in (ours, theirs)]
    return max(ours.time, theirs.time) <= min(ends) + SLACK


def _is_part(told: Attempt, whole: Attempt) -> bool:
    """A job runs once at a time, so entries from the time of a run are of that run. A parallel job's nodes are not."""
    is_node = told.by(JOB_EVENTS).has("node_executing")
    is_within = whole.time <= told.time and told.last_moment <= whole.last_moment
    return is_within and not is_node and both_run(told, whole) and _may_agree(told, whole)
