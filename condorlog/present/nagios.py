"""The one line and the exit status that Nagios, Icinga and Checkmk expect of a plugin."""

from enum import IntEnum

from condorlog.basics.words import abridged
from condorlog.diagnose import Diagnosis
from condorlog.diagnose.outcome import ENOUGH_FOR_NO_FAULT, fates
from condorlog.model.causes import Severity
from condorlog.present.facts import headline
from condorlog.present.page import printable
from condorlog.tables.selection import Selection


class Result(IntEnum):
    OK = 0
    WARNING = 1
    CRITICAL = 2
    UNKNOWN = 3


def check(whole: Diagnosis, selection: Selection) -> tuple[Result, str]:
    diagnosis = selection.apply(whole)
    problems = [finding for finding in diagnosis.unresolved if finding.severity > Severity.note]
    n_errors = sum(finding.severity is Severity.error for finding in problems)
    unread = [file for file in whole.pool.aligned.files if file.damaged and not file.logs]
    if problems:
        result = Result.CRITICAL if n_errors else Result.WARNING
        text = problems[0].summary + f" (and {len(problems) - 1:,} more)" * (len(problems) > 1)
    elif unread:
        result, text = Result.UNKNOWN, f"{unread[0].name}: {'; '.join(unread[0].notes)}"
    else:
        result, text = (
            Result.UNKNOWN if whole.pool.barely_understood(ENOUGH_FOR_NO_FAULT) else Result.OK,
            headline(diagnosis, selection),
        )
    counts = {"errors": n_errors, "warnings": len(problems) - n_errors, "stuck_jobs": fates(diagnosis)["stuck"]}
    return result, f"{plugin_line(result, text)} | {' '.join(f'{name}={n}' for name, n in counts.items())}"


def plugin_line(result: Result, text: str) -> str:
    """A bar would begin the performance data."""
    return f"CONDORLOG {result.name} - {printable(abridged(text, 400)).replace('|', '/')}"
