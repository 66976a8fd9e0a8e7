"""What to do about a failed attempt: steps with the real names filled in."""

from collections.abc import Callable

from condorlog.diagnose.advice import claims, negotiation, runs
from condorlog.diagnose.advice.case import Case
from condorlog.diagnose.advice.holds import hold_steps
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Step, Verdict

_ADVISERS: dict[str, Callable[[Case], list[Step]]] = {
    "schedd_unreachable": negotiation.schedd_unreachable,
    "negotiation_denied": negotiation.negotiation_denied,
    "collector_unreachable": negotiation.collector_unreachable,
    "no_machines": negotiation.no_machines,
    "claim_refused": claims.refused,
    "claim_denied": claims.claim_denied,
    "startd_unreachable": claims.startd_unreachable,
    "match_timed_out": claims.match_timed_out,
    "claim_unknown": claims.claim_unknown,
    "claim_lost": claims.claim_lost,
    "activation_refused": claims.refused,
    "starter_failed": runs.starter_failed,
    "shadow_failed": runs.shadow_failed,
    "shadow_exception": runs.shadow_exception,
    "evicted": runs.evicted,
    "connection_lost": runs.connection_lost,
    "job_held": lambda case: hold_steps(case.schedd, case.job, case.verdict.detail),
    "unknown": Case.missing,
}


def advise(pool: Pool, verdict: Verdict) -> list[Step]:
    return _ADVISERS[verdict.cause](Case(pool, verdict))
