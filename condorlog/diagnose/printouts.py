"""Which job each ad and each `condor_q -analyze` output speaks of."""

from collections.abc import Callable, Iterator, Sequence, Set

from condorlog.align import Aligned
from condorlog.diagnose.clues import stated_hold
from condorlog.diagnose.results import JobKey
from condorlog.events import File
from condorlog.model.clues import Clue
from condorlog.model.codes import STATE_OF_JOB_STATUS
from condorlog.reasons import is_specific, reason_for
from condorlog_parsers.ads.ad import Ad, is_job, job_of, number_of, schedd_of, text_of
from condorlog_parsers.analyze import Analysis

KeyOf = Callable[[str | None, str], JobKey]
"""From a schedd's name, if it is known, and a job ID."""

_REJECTION = "LastRejMatchReason", "LastRejMatchTime"


def state_in(ad: Ad) -> str | None:
    """A part of an ad may lack JobStatus. Only a held job has a HoldReason, and only a removed one a RemoveReason."""
    if state := STATE_OF_JOB_STATUS.get(text_of(ad, "JobStatus") or ""):
        return state
    if text_of(ad, "RemoveReason"):
        return "removed"
    return "held" if text_of(ad, "HoldReason") or text_of(ad, "HoldReasonCode") else None


def is_of_one_run(ad: Ad) -> bool:
    """A startd's history has an ad for each run. It says "completed" even if the job never began, or was held."""
    return not ad.keys().isdisjoint(("StarterExitStatus", "BadputCausedByDraining", "JobState"))


def hold_in(ad: Ad, prefix: str = "") -> list[Clue]:
    """With the prefix `Last`, the hold that has ended."""
    return stated_hold(*(text_of(ad, f"{prefix}HoldReason{part}") for part in ("", "Code", "SubCode")))


def explains(cause: str, clues: Sequence[Clue]) -> bool:
    reason = reason_for(cause, clues)
    return reason is not None and is_specific(reason.name)


def adds_to_hold(ad: Ad, known: str | None) -> bool:
    """Whether it tells more than the words that are known. A table may cut the reason short, or leave it out."""
    return explains("job_held", hold_in(ad)) or len(text_of(ad, "HoldReason") or "") > len(known or "")


def ads_by_job(aligned: Aligned, key_of: KeyOf, logged: Set[str]) -> dict[JobKey, tuple[File, Ad]]:
    """Ads of one job add up within a file, which is in the order of time. Of two files, the fuller or later wins.

    Beside daemons' logs, only a schedd's history file counts, and only for the `logged` job IDs.
    """
    found: dict[JobKey, tuple[File, Ad]] = {}
    for file in aligned.files:
        is_extra = file.history is not None and any(other.logs for other in aligned.files)
        for ad in _with_shared_rejections(file.ads):
            if is_job(ad) and (job := job_of(ad)) and (not is_extra or (job in logged and not is_of_one_run(ad))):
                key = key_of(aligned.names.host(schedd_of(ad)), job)
                other, earlier = found.get(key, (file, {}))
                if other is file:
                    found[key] = file, ad if is_of_one_run(ad) else earlier | ad
                elif _standing(ad, earlier) >= _standing(earlier, ad):
                    found[key] = file, ad
    return found


def unnamed_ads(file: File) -> list[Ad]:
    return [ad for ad in file.ads if is_job(ad) and not job_of(ad) and file.history is None]


def n_jobs_in(ad: Ad) -> int:
    return 1 if job_of(ad) else number_of(ad, "NumJobs") or 1


def _with_shared_rejections(ads: list[Ad]) -> Iterator[Ad]:
    """The schedd notes a rejection in only one job of an autocluster."""
    rejections = {
        (schedd_of(ad), text_of(ad, "AutoClusterId")): {name: ad[name] for name in _REJECTION if name in ad}
        for ad in ads
        if "AutoClusterId" in ad and _REJECTION[0] in ad and state_in(ad) == "waiting"
    }
    for ad in ads:
        shared = rejections and rejections.get((schedd_of(ad), text_of(ad, "AutoClusterId")))
        yield shared | ad if shared and state_in(ad) == "waiting" else ad


def _standing(ad: Ad, rival: Ad) -> tuple[int, ...]:
    entered = [number_of(one, "EnteredCurrentStatus") for one in (ad, rival)]
    time = 0 if None in entered else entered[0] or 0
    has_left = state_in(ad) in ("finished", "removed")
    return not is_of_one_run(ad), has_left, time, len(text_of(ad, "HoldReason") or ""), len(ad)


def analyses_by_job(aligned: Aligned, key_of: KeyOf) -> dict[JobKey, tuple[File, Analysis]]:
    found: dict[JobKey, tuple[File, Analysis]] = {}
    for file, analysis in [(one, analysis) for one in aligned.files for analysis in one.analyses]:
        if analysis.job_id:
            key = key_of(aligned.names.host(analysis.schedd or analysis.schedd_addr), analysis.job_id)
            if key not in found or _fullness(analysis) >= _fullness(found[key][1]):
                found[key] = file, analysis
    return found


def _fullness(analysis: Analysis) -> tuple[bool, bool]:
    return analysis.slot is None, bool(analysis.counts or analysis.status)
