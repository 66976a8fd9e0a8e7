"""Finds the reason for a hold. The schedd rarely gives one, so it is often in another daemon's log."""

import re

from condorlog.correlate import Attempt
from condorlog.diagnose.results import without_prefix
from condorlog.events import Event

_TRANSFER_FAULT = re.compile(
    r"(?:reading from|writing to|failed to write to) (?:file )?\S.{0,500}?\(errno \d+\) [^;|]*"
)


def fault_of_job(attempt: Attempt) -> Event | None:
    """The first line that blames the job's own files, program or use of memory."""
    starter = attempt.by("starter")
    own = starter.first(
        "job_file_problem", "program_missing", "exec_failed", "input_not_transferred", "memory_exceeded"
    )
    transfers = [*starter.all("transfer_error"), *attempt.by("shadow").all("transfer_error")]
    lasting = next(
        (event for event in transfers if event.get("hold_code") or _TRANSFER_FAULT.search(event.headline)), None
    )
    by_policy = attempt.by("startd").last("want_hold")
    return (
        own
        or lasting
        or starter.first("starter_holding")
        or (by_policy if by_policy and by_policy.get("value") == "TRUE" else None)
    )


def hold_reason(attempt: Attempt) -> tuple[str | None, Event | None]:
    stated = attempt.by("shadow").first("going_on_hold") or attempt.by("schedd").first("job_held")
    if stated and (reason := stated.get("reason")):
        if (unopened := attempt.by("shadow").first("job_log_not_opened")) and "user log" in reason:
            return f"its user log {unopened.get('path')} cannot be opened: {unopened.get('reason')}", unopened
        return _gist(reason), stated
    source = attempt.by("shadow").first("directory_missing") or fault_of_job(attempt)
    if source is None:
        return None, None
    if source.kind == "want_hold":
        return "the machine's WANT_HOLD policy", source
    return _gist(without_prefix(source)), source


def _gist(reason: str) -> str:
    """A transfer's error buries the file and the errno in both ends' addresses."""
    fault = _TRANSFER_FAULT.search(reason)
    return f"file transfer failed: {fault[0].strip()}" if fault else reason
