"""Diagnoses a bundle as its reader will, and compares the verdicts with those of the logs themselves."""

import io
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from condorlog.basics.errors import InputError
from condorlog.basics.words import counted
from condorlog.diagnose import Diagnosis, Finding, Job, Quote, Verdict
from condorlog.events import Event
from condorlog.pipeline import analyse
from condorlog.redact.bundle import Bundle
from condorlog.redact.renaming import Renamer


def read_back(bundle: Bundle) -> Diagnosis | None:
    try:
        return analyse([io.BytesIO(bundle.packed)], limits=False)
    except InputError:
        return None


def differences(before: Diagnosis, after: Diagnosis | None) -> list[str]:
    """Such as `2 jobs`, for each table in which verdicts, reasons or the lines that they quote differ."""
    ours, theirs = verdicts(before), verdicts(after) if after else {}
    counts = {
        noun: max((rows - theirs.get(noun, Counter())).total(), (theirs.get(noun, Counter()) - rows).total())
        for noun, rows in ours.items()
    }
    return [counted(n, noun) for noun, n in counts.items() if n]


def verdicts(diagnosis: Diagnosis) -> dict[str, Counter[Hashable]]:
    jobs, attempts = diagnosis.jobs, diagnosis.verdicts
    tables: dict[str, Counter[Hashable]] = {
        "job": Counter((one.job_id, one.state, *_ruling(one), _quoted(one.quotes)) for one in jobs.unusual),
        "attempt": Counter((one.attempt.job_id, *_ruling(one), *map(_line, one.cited)) for one in attempts.unusual),
        "finding": Counter(
            (*_ruling(one), one.severity, one.status, bool(one.site), _quoted(one.quotes)) for one in diagnosis.findings
        ),
    }
    tables["job"]["ordinary"], tables["attempt"]["ordinary"] = len(jobs.rows), len(attempts.rows)
    return tables


def _ruling(one: Job | Verdict | Finding) -> tuple[Hashable, ...]:
    return one.stage, one.cause, one.reason, one.confidence


def _quoted(quotes: Iterable[Quote]) -> tuple[Hashable, ...]:
    return tuple(quote.event and _line(quote.event) for quote in quotes)


def _line(event: Event) -> Hashable:
    """What renaming leaves of a line: its kind and its stamp."""
    return event.kind, event.log.messages.logged.item(event.row)


def counterparts(before: Diagnosis, jobs: Sequence[Job], after: Diagnosis | None, renamer: Renamer) -> list[Job] | None:
    """The same jobs in the bundle, if each has the same verdict and reason there and none is surer of it."""
    if after is None:
        return None
    namesakes: dict[str, list[Job]] = {}
    for job in after.jobs:
        namesakes.setdefault(job.job_id, []).append(job)
    found = []
    for job in jobs:
        candidates = namesakes.get(job.job_id, [])
        if len(candidates) > 1:  # else the lines that name its schedd may have been left out
            schedd = job.schedd and renamer.text(job.schedd.rpartition("@")[2])
            candidates = [one for one in candidates if (one.schedd and one.schedd.rpartition("@")[2]) == schedd]
        wanted = _of_job(before, job)
        same = (one for one in candidates if _of_job(after, one) == wanted and one.confidence <= job.confidence)
        if (counterpart := next(same, None)) is None:
            return None
        found.append(counterpart)
    return found


def _of_job(diagnosis: Diagnosis, job: Job) -> tuple[Hashable, ...]:
    telling = diagnosis.pool.telling(job)
    cited = [*(telling.cited if telling and telling.is_failure else ()), *(one.event for one in job.quotes)]
    return job.state, job.stage, job.cause, job.reason, frozenset(event.kind for event in cited if event)
