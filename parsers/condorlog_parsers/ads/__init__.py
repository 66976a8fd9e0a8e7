"""What condor_q, condor_history and condor_status print of jobs and slots, in any form, as ads."""

import re
from bisect import bisect_right

from condorlog_parsers.ads.ad import REASONS, Ad, is_job, is_slot, job_of, made_ad, number_of
from condorlog_parsers.ads.attributes import listed_ads
from condorlog_parsers.ads.columns import autoformatted
from condorlog_parsers.ads.reasons import lone_reasons
from condorlog_parsers.ads.tables import HELD, table_rows
from condorlog_parsers.analyze_text import numbered_matches
from condorlog_parsers.job_events import without_job_events

__all__ = ["Ad", "ads_in"]

_LONGEST_PASTE = 1 << 20
_CONTEXT = re.compile(
    r"-- (?:Schedd|Submitter): (?P<schedd>[^\s:]+(?: at [^\s:]+)?)"
    r"|condor_(?:ce_)?(?:q|history)\b(?:(?: ++[^\s|=]++){0,8}? ++(?<!limit )(?<!match )"
    r"(?P<job>\d{1,18}(?:\.\d{1,18})?)(?![\w.]| +\d))?"
)


def ads_in(text: str) -> list[Ad]:
    """In the order of the text. A row of a table, or a reason by itself, gives an ad with the little that it says."""
    text = without_job_events(text)
    ads = [ad for ad in listed_ads(text) if is_job(ad) or is_slot(ad)] + list(table_rows(text))
    if len(text) <= _LONGEST_PASTE:
        ads += autoformatted(text)
        if not any(name in ad for ad in ads for name in REASONS) and "EventTypeNumber" not in text:
            ads += lone_reasons(text)
    return _paired(_in_context(text, sorted(ads, key=_first_line))) if ads else []


def _paired(ads: list[Ad]) -> list[Ad]:
    """A table that shows held jobs, and then as many reasons without an ID: condor_q prints both in one order."""
    held = dict.fromkeys(job_of(ad) for ad in ads if number_of(ad, "JobStatus") == HELD and "HoldReason" not in ad)
    reasons = [ad for ad in ads if "HoldReason" in ad and not job_of(ad)]
    for ad, job in zip(reasons, held, strict=True) if len(reasons) == len(held) else ():
        ad |= made_ad(_first_line(ad), job)
    return ads


def _first_line(ad: Ad) -> int:
    return next(iter(ad.values())).line


def _in_context(text: str, ads: list[Ad]) -> list[Ad]:
    """The heading above an ad names its schedd, and the command above may name its job."""
    contexts: dict[int, tuple[str | None, str | None]] = {0: (None, None)}
    job = None
    for line, found in numbered_matches(_CONTEXT, text) if "condor_" in text or "-- S" in text else ():
        job = job if found["schedd"] else found["job"]
        contexts[line] = found["schedd"] and found["schedd"].replace(" at ", "@"), job
    starts = list(contexts)
    for ad in filter(is_job, ads):
        line = _first_line(ad)
        schedd, job = contexts[starts[bisect_right(starts, line) - 1]]
        is_unnamed = not (job_of(ad) or "ClusterId" in ad or "NumJobs" in ad)
        ad |= made_ad(line, job if is_unnamed else None, ScheddName=schedd)
    return ads
