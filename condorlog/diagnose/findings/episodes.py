"""When a fault is over, and when failures with one culprit are several outages."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from condorlog.basics.times import MINUTE
from condorlog.diagnose.findings.pattern import Pattern
from condorlog.diagnose.results import Verdict
from condorlog.model.causes import Blame

LEAST_FAILURES = 3  # fewer are no outage
_MOST_EPISODES = 5  # more are one fault that comes and goes
_UNDER_WAY = MINUTE


class Episode(NamedTuple):
    pattern: Pattern
    resolved_at: int | None = None
    n_successes: int = 0
    """Since its last failure, up to the next episode."""
    n_episodes: int = 1


def has_worked(verdict: Verdict) -> bool:
    """A try that has only just begun looks well too, so it proves nothing yet."""
    attempt = verdict.attempt
    if verdict.cause != "ok" or attempt.end is not None or attempt.by("starter").has("job_started"):
        return verdict.cause == "ok"
    return attempt.stream.end - attempt.time >= _UNDER_WAY


def episodes(whole: Pattern) -> Iterator[Episode]:
    if whole.blame is Blame.JOB:
        yield Episode(whole, _when_all_had_run(whole))
        return
    proofs, parts = _proofs(whole), [list[Verdict]()]
    failures = sorted(whole.verdicts, key=attrgetter("time"))
    counts = [bisect_right(proofs, verdict.time) for verdict in failures]
    between = [after - before for before, after in pairwise([*counts, len(proofs)])]
    longest = n_within = 0
    for verdict, following, n in zip(failures, [*failures[1:], None], between, strict=True):
        parts[-1].append(verdict)
        if following is None:
            break
        is_outage = len(parts[-1]) >= max(LEAST_FAILURES, n_within) and n > 2 * longest
        if is_outage and len(parts) <= _MOST_EPISODES and _has_ended(parts[-1], following, n):
            parts.append([])
            longest = n_within = 0
        else:
            longest, n_within = max(longest, n), n_within + n
    if len(parts) > _MOST_EPISODES:
        parts, longest = [failures], max(between[:-1])
    for part, later in pairwise([*parts, None]):
        pattern = whole if len(parts) == 1 else Pattern(whole.pool, whole.blame, part or [], whole.factor)
        since = [time for time in proofs if pattern.last < time and (later is None or time <= later[0].time)]
        # A fault may spare other jobs, so it takes more successes if some came between its failures, or its jobs wait.
        too_few = 2 * max(longest, any(job.is_blocked for job in pattern.jobs))
        is_over = not pattern.stuck and (later is not None or len(since) > too_few)
        yield Episode(pattern, since[0] if since and is_over else None, len(since), len(parts))


def _has_ended(outage: list[Verdict], following: Verdict, n_successes: int) -> bool:
    """Not if a job fails on both sides of the gap without having run, since the fault then only spares other jobs."""
    pace = (outage[-1].time - outage[0].time) // (len(outage) - 1)
    job = attrgetter("attempt.schedd", "attempt.job_id")
    is_same_job = following.attempt.job_id and any(job(one) == job(following) for one in outage)
    return not is_same_job and (n_successes >= LEAST_FAILURES or following.time - outage[-1].time > 5 * pace)


def _proofs(pattern: Pattern) -> list[int]:
    """When the failing step worked at the culprit. A run that was cut short is disproved only by one that finished."""
    if pattern.typical.stage == "negotiation":
        return sorted(pattern.successes)
    must_finish = pattern.typical.ran and pattern.cause != "connection_lost"
    peers = pattern.pool.verdicts if pattern.blame is Blame.POOL else pattern.peers
    return sorted(one.attempt.time for one in peers if has_worked(one) and (one.attempt.end or not must_finish))


def _when_all_had_run(pattern: Pattern) -> int | None:
    """What is wrong with jobs themselves is over once each of them has run."""
    runs = [pattern.pool.deciding(job) for job in pattern.jobs]
    times = [run.attempt.time for run in runs if run and has_worked(run)]
    return max(times) if times and len(times) == len(runs) else None
