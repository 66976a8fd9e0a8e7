"""Redacts each case whole, and for one job of each reason. Prints those whose verdicts, reasons or quotes change.

Usage: redacted.py FOLDER...
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from condorlog.pipeline import analyse
from condorlog.redact import redact
from condorlog.redact.comparison import verdicts
from condorlog.tables.selection import Selection


def changes(case: Path) -> list[str]:
    before = analyse(sorted(path for path in case.iterdir() if path.name != "case.json"), workers=1)
    whole, found = redact(before, Selection()), []
    if whole.differences:
        ours, theirs = verdicts(before), verdicts(whole.after) if whole.after else {}
        for noun, rows in theirs.items():
            found += [f"lost {noun} {row}" for row in list(ours[noun] - rows)[:2]]
            found += [f"gained {noun} {row}" for row in list(rows - ours[noun])[:2]]
        found.append(f"differs in {', '.join(whole.differences)}")
    for job in {(job.cause, job.reason): job for job in before.jobs.unusual if job.cause != "ok"}.values():
        cut = redact(before, Selection(job=job.job_id, schedd=job.schedd))
        found += [f"job {job.job_id} differs"] * bool(cut.differences)
    return [f"{case}: {one}" for one in found]


if __name__ == "__main__":
    cases = sorted(path.parent for folder in sys.argv[1:] for path in Path(folder).rglob("case.json"))
    with ProcessPoolExecutor(2) as workers:
        results = list(workers.map(changes, cases))
    print(*(line for lines in results for line in lines), sep="\n")
    print(f"{sum(not lines for lines in results)}/{len(cases)} cases are the same after redaction")
    sys.exit(any(results))
