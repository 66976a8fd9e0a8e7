"""Takes what condor_q, condor_history and condor_status printed out of a file's text."""

from condorlog_parsers.ads import Ad, ads_in
from condorlog_parsers.ads.ad import is_slot
from condorlog_parsers.ads.tables import lists_no_job, lists_slots
from condorlog_parsers.analyze import Analysis, parse_analyses
from condorlog_parsers.analyze.grammar import may_hold_analysis

__all__ = ["Ad", "name_for", "printouts_in", "why_unread"]


def printouts_in(prose: str) -> tuple[list[Analysis], list[Ad]]:
    analyses = _analyses_in(prose)
    held_at = {analysis.hold_reason.line for analysis in analyses if analysis.hold_reason}
    return analyses, [ad for ad in ads_in(prose) if "HoldReason" not in ad or ad["HoldReason"].line not in held_at]


def name_for(ads: list[Ad], is_history: bool) -> str:
    if is_history:
        return "job history"
    is_whole = any(
        is_slot(ad) or len({stated.line for stated in ad.values()}) > 1 or "Requirements" in ad for ad in ads
    )
    return "ClassAds" if is_whole else "condor_q or condor_history output"


def why_unread(prose: str) -> str | None:
    """For a tool's output that says nothing of any job."""
    if lists_no_job(prose):
        return "condor_q lists no job. Jobs that have finished or were removed are in `condor_history -long`"
    if lists_slots(prose):
        return "condor_status's table does not show why a job waits. Give `condor_q -better-analyze JOB_ID`"
    return None


def _analyses_in(prose: str) -> list[Analysis]:
    analyses = parse_analyses(prose) if may_hold_analysis(prose) else []
    # An output without a job ID counts only if none has one (masked IDs). Otherwise it is someone's quotation.
    return [one for one in analyses if one.job_id] or [one for one in analyses if _tells(one)]


def _tells(analysis: Analysis) -> bool:
    said = analysis.hold_reason, analysis.failure_reason, analysis.conditions, analysis.universe
    return analysis.n_slots is not None or len(analysis.counts) > 1 or any(said)
