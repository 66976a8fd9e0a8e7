"""What `diagnose --json` must say of a grown pool, so that speed is never bought with wrong results."""

from collections import Counter
from typing import Any

Diagnosis = dict[str, Any]
Counts = dict[str, int]


class WrongResultError(Exception):
    pass


def counts(diagnosis: Diagnosis) -> Counts:
    tally = Counter({f"flow: {step}": count for step, count in diagnosis["flow"].items()})
    for job in diagnosis["jobs"]:
        tally["jobs"] += 1
        tally[f"jobs with cause {job['cause']}"] += 1
    for finding in diagnosis["findings"]:
        tally[f"attempts with cause {finding['cause']}"] += finding["n_attempts"]
    return dict(tally)


def of_copies(sample: Diagnosis, copies: int) -> Counts:
    return {what: count * copies for what, count in counts(sample).items()}


def of_retries(retries: int) -> Counts:
    """Each retry is two requests: one is rejected, and the other is matched and then refused."""
    expected = {"jobs": 2, "flow: requests": 2 * retries, "flow: matched": retries, "flow: claims_failed": retries}
    for cause in ("claim_refused", "no_match"):
        expected |= {f"jobs with cause {cause}": 1, f"attempts with cause {cause}": retries}
    return expected


def check(diagnosis: Diagnosis, expected: Counts) -> None:
    found = counts(diagnosis)
    differences = [
        f"{what}: {found.get(what, 0):,}, not {expected.get(what, 0):,}"
        for what in sorted(found.keys() | expected.keys())
        if found.get(what, 0) != expected.get(what, 0)
    ]
    if differences:
        raise WrongResultError("; ".join(differences))
