"""Diagnoses a bundle as its reader will, and compares the verdicts with those of the logs themselves."""

import io
from collections import Counter
from collections.abc import Hashable, Sequence

from condorlog.basics.errors import InputError
from condorlog.basics.words import counted
from condorlog.diagnose import Diagnosis, Job
from condorlog.pipeline import analyse
from condorlog.redact.bundle import Bundle
from condorlog.redact.renaming import Renamer


def read_back(bundle: Bundle) -> Diagnosis | None:
    try:
        return analyse([io.BytesIO(bundle.packed)], limits=False)
    except InputError:
        return None


def differences(before: Diagnosis, after: Diagnosis | None) -> list[str]:
    """Such as `2 jobs`, for each table in which verdicts differ."""
    ours, theirs = _verdicts(before), _verdicts(after) if after else {}
    counts = {
        noun: max((rows - theirs.get(noun, Counter())).total(), (theirs.get(noun, Counter()) - rows).total())
        for noun, rows in ours.items()
    }
    return [counted(n, noun) for noun, n in counts.items() if n]


def _verdicts(diagnosis: Diagnosis) -> dict[str, Counter[Hashable]]:
    return {
        "job": Counter((job.job_id, job.state, job.stage, job.cause, job.confidence) for job in diagnosis.jobs),
        "attempt": Counter((one.attempt.job_id, one.stage, one.cause, one.confidence) for one in diagnosis.verdicts),
        "finding": Counter((one.cause, one.severity, one.confidence) for one in diagnosis.findings),
    }


def counterparts(jobs: Sequence[Job], after: Diagnosis | None, renamer: Renamer) -> list[Job] | None:
    """The same jobs in the bundle, if each has the same verdict there and none is surer of it."""
    namesakes: dict[str, list[Job]] = {}
    for job in after.jobs if after else ():
        namesakes.setdefault(job.job_id, []).append(job)
    found = []
    for job in jobs:
        candidates = namesakes.get(job.job_id, [])
        if len(candidates) > 1:  # else the lines that name its schedd may have been left out
            schedd = job.schedd and renamer.name(job.schedd.rpartition("@")[2])
            candidates = [one for one in candidates if (one.schedd and one.schedd.rpartition("@")[2]) == schedd]
        same = (
            one
            for one in candidates
            if (one.state, one.stage, one.cause) == (job.state, job.stage, job.cause)
            and one.confidence <= job.confidence
        )
        if (counterpart := next(same, None)) is None:
            return None
        found.append(counterpart)
    return found
