"""An ad holds each attribute as `condor_q -long` writes it, whatever form it was read from."""

import re

from condorlog_parsers.analyze_text import Stated

Ad = dict[str, Stated]
"""Two attributes are not HTCondor's. A heading gives `ScheddName`, and a row that only counts jobs has `NumJobs`."""

REASONS = ("HoldReason", "LastHoldReason", "RemoveReason", "LastRejMatchReason")
TELLING = (*REASONS, "JobStatus", "HoldReasonCode", "LastHoldReasonCode", "NumShadowStarts")
"""One of these says something of a job, even if the rest of its ad is missing."""
KNOWN = (
    *TELLING,
    *("ClusterId", "ProcId", "GlobalJobId", "Owner", "User", "JobUniverse", "LastJobStatus"),
    *("JobState", "StarterExitStatus", "BadputCausedByDraining"),
    *("QDate", "JobStartDate", "EnteredCurrentStatus", "RemoteHost", "LastRemoteHost", "NumJobStarts", "NumHolds"),
    *("HoldReasonSubCode", "LastHoldReasonSubCode", "ExitCode", "ExitBySignal", "ExitSignal"),
    *("RequestMemory", "MemoryUsage", "ResidentSetSize", "RequestDisk", "DiskUsage"),
    *("RequestCpus", "CpusProvisioned", "RemoteWallClockTime", "CompletionDate", "ServerTime"),
    *("JobCurrentStartDate", "JobCurrentStartExecutingDate", "JobCurrentStartTransferOutputDate"),
    *("TransferInQueued", "TransferInStarted", "TransferInFinished", "TransferOutQueued"),
)
"""All that is read of a history file, or of the columns of `-autoformat`."""

_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,18}(?:[eE][-+]?\d\d?)?)?")
_GLOBAL_ID = re.compile(r"(?P<schedd>[^#]*)#(?:\d+#)?(?P<cluster>\d{1,18})\.(?P<proc>\d{1,18})\b")


def text_of(ad: Ad, name: str) -> str | None:
    value = ad[name].value if name in ad else "undefined"
    if value.startswith('"'):
        return value[1:].removesuffix('"').replace(r"\"", '"').strip() or None
    return None if value.lower() in ("undefined", "") else value


def number_of(ad: Ad, name: str) -> int | None:
    """None also for an expression."""
    value = text_of(ad, name) or ""
    if not _NUMBER.fullmatch(value):
        return None
    return int(float(value)) if "." in value else int(value)


def job_of(ad: Ad) -> str | None:
    cluster, proc = number_of(ad, "ClusterId"), number_of(ad, "ProcId")
    if cluster is not None and proc is not None:
        return f"{cluster}.{proc}" if cluster > 0 and proc >= 0 else None
    found = _GLOBAL_ID.match(text_of(ad, "GlobalJobId") or "")
    return found and f"{int(found['cluster'])}.{int(found['proc'])}"


def schedd_of(ad: Ad) -> str | None:
    found = _GLOBAL_ID.match(text_of(ad, "GlobalJobId") or "")
    return found["schedd"] if found else text_of(ad, "ScheddName")


def is_slot(ad: Ad) -> bool:
    """A claimed slot's ad repeats its job's ID."""
    kind = _type_of(ad)
    return "Machine" in ad and "Requirements" in ad and (kind in ("machine", "slot") if kind else "ClusterId" not in ad)


def is_job(ad: Ad) -> bool:
    """The ads of a job event log, and those of DAGMan's node status file, have another type."""
    if "EventTypeNumber" in ad or is_slot(ad) or (_type_of(ad) not in ("", "job") and "ProcId" not in ad):
        return False
    return any(text_of(ad, name) for name in TELLING) or ("ClusterId" in ad and "Requirements" in ad)


def _type_of(ad: Ad) -> str:
    return (text_of(ad, "MyType") or text_of(ad, "Type") or "").lower()


def quoted(text: str) -> str:
    return '"' + text.replace('"', r"\"") + '"'


def made_ad(line: int, job: str | None = None, **values: str | int | None) -> Ad:
    """The ad for what one line says. `job` may be only a cluster."""
    if job:
        values |= dict(zip(("ClusterId", "ProcId"), map(int, job.split(".")), strict=False))
    return {
        name: Stated(quoted(value) if isinstance(value, str) else str(value), line)
        for name, value in values.items()
        if value is not None
    }
