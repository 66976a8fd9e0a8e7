"""The daemons' logs often lack the reason for a hold. The ad of a job that is still held states it."""

from condorlog.diagnose.attempts.ruling import Revised, Ruling
from condorlog.diagnose.printouts import adds_to_hold, hold_in, state_in
from condorlog.diagnose.results import JobKey, Verdict
from condorlog.diagnose.sources import JobSources
from condorlog_parsers.ads.ad import text_of


def stated_rulings(verdicts: list[Verdict], sources: dict[JobKey, JobSources]) -> Revised:
    tries = (verdict for verdict in (verdicts if sources else ()) if not verdict.is_rejection)
    for key, last in {(one.attempt.schedd, one.attempt.job_id or ""): one for one in tries}.items():
        _, ad = (sources[key].ad if key in sources else None) or (None, {})
        if last.cause == "job_held" and state_in(ad) == "held" and adds_to_hold(ad, last.detail):
            detail = text_of(ad, "HoldReason") or last.detail
            yield last, Ruling("job_held", last.confidence, last.cited, detail, tuple(hold_in(ad)), last.stage)
