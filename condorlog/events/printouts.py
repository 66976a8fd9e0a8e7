"""Takes what condor_q, condor_history and condor_status printed out of a file's text."""

from condorlog_parsers.analyze import Analysis, Stated, parse_analyses
from condorlog_parsers.analyze.grammar import may_hold_analysis
from condorlog_parsers.conditions import parse_ads

Ad = dict[str, Stated]


def printouts_in(prose: str) -> tuple[list[Analysis], list[Ad]]:
    return _analyses_in(prose), _ads_in(prose)


def _analyses_in(prose: str) -> list[Analysis]:
    analyses = parse_analyses(prose) if may_hold_analysis(prose) else []
    # An output without a job ID counts only if none has one (masked IDs). Otherwise it is someone's quotation.
    return [one for one in analyses if one.job_id] or [
        one for one in analyses if one.n_slots is not None or one.hold_reason
    ]


def _ads_in(prose: str) -> list[Ad]:
    if "Requirements = " in prose and ("ClusterId = " in prose or "Machine = " in prose):
        return [ad for ad in parse_ads(prose) if "Requirements" in ad and ("ClusterId" in ad or "Machine" in ad)]
    return []
