"""Says which spans of time the job event log would fill."""

from condorlog.basics.words import listed
from condorlog.diagnose.spending import SPANS, Alike


def event_log_hint(jobs: list[Alike]) -> str | None:
    lacking = [(alike.n_jobs, spans) for alike in jobs if (spans := alike.spent.event_log_would_fill)]
    if not lacking:
        return None
    names = [f"`{span}`" for span in SPANS if any(span in spans for _, spans in lacking)]
    n_lacking, n_jobs = sum(n for n, _ in lacking), sum(alike.n_jobs for alike in jobs)
    which = "every job" if n_lacking == n_jobs else f"{n_lacking:,} of {n_jobs:,} jobs"
    return (
        f"For {which}, the input shows only part of the time. "
        f"Add the job event log to fill {listed(names, len(SPANS))}. It is the file that `log` names in the submit "
        "file, or the submit host's `EVENT_LOG` if that is set."
    )
