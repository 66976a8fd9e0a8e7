"""Says which spans of time the job event log would fill."""

from condorlog.basics.words import listed
from condorlog.diagnose import Job
from condorlog.diagnose.spending import SPANS, Ledger


def event_log_hint(jobs: list[Job], ledger: Ledger) -> str | None:
    lacking = [spans for job in jobs if (spans := ledger.spent(job).event_log_would_fill)]
    if not lacking:
        return None
    names = [f"`{span}`" for span in SPANS if any(span in spans for spans in lacking)]
    which = "every job" if len(lacking) == len(jobs) else f"{len(lacking):,} of {len(jobs):,} jobs"
    return (
        f"For {which}, the input shows only part of the time. "
        f"Add the job event log to fill {listed(names, len(SPANS))}. It is the file that `log` names in the submit "
        "file, or the submit host's `EVENT_LOG` if that is set."
    )
