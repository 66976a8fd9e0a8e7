"""Which job each ad and each `condor_q -analyze` output speaks of, and what an ad's attributes say."""

from collections.abc import Callable

from condorlog.align import Aligned
from condorlog.diagnose.clues import stated_hold
from condorlog.diagnose.results import JobKey
from condorlog.events import File
from condorlog.events.printouts import Ad
from condorlog.model.clues import Clue
from condorlog.model.identifiers import job_id
from condorlog_parsers.analyze import Analysis

KeyOf = Callable[[str | None, str], JobKey]
"""From a schedd's name, if it is known, and a job ID."""


def text_of(ad: Ad, name: str) -> str | None:
    return ad[name].value.strip('"') if name in ad else None


def hold_in(ad: Ad) -> list[Clue]:
    return stated_hold(*(text_of(ad, name) for name in ("HoldReason", "HoldReasonCode", "HoldReasonSubCode")))


def ads_by_job(aligned: Aligned, key_of: KeyOf) -> dict[JobKey, tuple[File, Ad]]:
    found = {}
    for file, ad in [(one, ad) for one in aligned.files for ad in one.ads]:
        if job := job_id(f"{text_of(ad, 'ClusterId')}.{text_of(ad, 'ProcId')}"):
            schedd = aligned.names.host((text_of(ad, "GlobalJobId") or "").partition("#")[0])
            found[key_of(schedd, job)] = file, ad
    return found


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
