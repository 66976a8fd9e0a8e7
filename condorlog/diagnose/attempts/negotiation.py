"""Rules for attempts that got no slot: failed sessions, rejections, and matches with no sequel."""

from functools import lru_cache

from condorlog.correlate import Attempt
from condorlog.diagnose.attempts.network import SECURITY, denial, kind_of_denial, trouble_in
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, without_prefix
from condorlog.events import Event
from condorlog.model.identifiers import user

_CAUSE_OF_REASON = {
    "concurrency limit": "concurrency_limit",
    "PREEMPTION_": "preemption_refused",
    "group quota exceeded": "quota_exceeded",
    "insufficient priority": "insufficient_priority",
    "submitter limit exceeded": "insufficient_priority",
    "fair share exceeded": "insufficient_priority",
    "no match found": "no_match",
    "insufficient bandwidth": "no_match",
    "network share exceeded": "no_match",
}


@lru_cache(maxsize=1000)
def cause_of_reason(reason: str) -> str | None:
    """The cause behind the negotiator's words for a rejection."""
    reason = " ".join(reason.split())
    return next((cause for words, cause in _CAUSE_OF_REASON.items() if reason.startswith(words)), None)


def limit_in(reason: str) -> str | None:
    """The NAME of "concurrency limit NAME reached"."""
    return reason.removeprefix("concurrency limit").removesuffix("reached").strip() or None


def failed_session(attempt: Attempt) -> Ruling:
    negotiator, schedd = attempt.by("negotiator"), attempt.by("schedd")
    trouble = trouble_in(negotiator.events)
    how = f"the negotiator {trouble.phrase}" if trouble else None
    if aborted := negotiator.first("ads_not_fetched", "cycle_aborted"):
        evidence = (trouble and trouble.event, aborted)
        return Ruling(
            "collector_unreachable", CERTAIN, how or aborted.get("reason"), evidence, trouble.variant if trouble else ""
        )
    if empty := negotiator.first("pool_size", "pool_size_zero"):
        return Ruling("no_machines", CERTAIN, None, (empty,))
    if denied := schedd.first("permission_denied"):
        return Ruling(
            "negotiation_denied", CERTAIN, denial(denied), (denied, trouble and trouble.event), kind_of_denial(denied)
        )
    if refused := schedd.first("negotiator_refused"):
        return Ruling("negotiation_denied", CERTAIN, without_prefix(refused), (refused,), "unknown_negotiator")
    if trouble and trouble.variant in SECURITY:
        return Ruling("negotiation_denied", CERTAIN, how, (trouble.event, negotiator.events[-1]), trouble.variant)
    # A schedd also hangs up on a negotiator that it does not accept.
    unanswered = trouble is not None and trouble.variant not in ("closed", "stale")
    evidence = (trouble and trouble.event, negotiator.events[-1])
    return Ruling(
        "schedd_unreachable", CERTAIN if unanswered else LIKELY, how, evidence, trouble.variant if trouble else ""
    )


def rejection(attempt: Attempt, slots_stood_idle: bool) -> Ruling:
    negotiator, schedd = attempt.by("negotiator"), attempt.by("schedd")
    if not schedd and negotiator.kinds == ("rejected",):  # as most are
        return _for_the_reason_given(attempt, negotiator.event(0), None, slots_stood_idle)
    if counted := schedd.first("negotiated"):
        return Ruling("no_match", POSSIBLE, "the schedd counts rejections, but is not told why", (counted,), "counted")
    if parallel := schedd.first("parallel_job_too_large", "parallel_groups_missing"):
        return Ruling("no_match", CERTAIN, without_prefix(parallel), (parallel,), "too_large")
    if ceiling := negotiator.first("ceiling_reached"):
        return Ruling("quota_exceeded", CERTAIN, "the submitter is at its ceiling", (ceiling,), "ceiling")

    said = negotiator.first("rejection_reason") or negotiator.first("rejected") or schedd.first("job_rejected")
    quota = negotiator.first("quota_row") or negotiator.first("group_at_quota")
    return _for_the_reason_given(attempt, said, quota, slots_stood_idle)


def _for_the_reason_given(attempt: Attempt, said: Event | None, quota: Event | None, slots_stood_idle: bool) -> Ruling:
    negotiator, reason = attempt.by("negotiator"), (said and said.get("reason")) or ""
    cause = cause_of_reason(reason)
    if quota and said is None and not negotiator.first("quota_row"):
        return Ruling("quota_exceeded", POSSIBLE, f"{_standing(quota)}, and may or may not want more", (quota,))
    if quota and (said is None or cause in ("no_match", "insufficient_priority", "quota_exceeded")):
        # A job that fits nowhere is told the same, so the quota is only the first thing in its way.
        return Ruling(
            "quota_exceeded", CERTAIN if cause == "quota_exceeded" else LIKELY, _standing(quota), (quota, said)
        )
    if cause is None:
        return Ruling("unknown", POSSIBLE, f"rejected: {reason or 'the reason is cut off'}", (said,), stage="match")
    if cause == "concurrency_limit":
        return Ruling(cause, CERTAIN, reason, (said, negotiator.first("concurrency_usage")))
    cycle = negotiator.cycle
    # Without its cycle, only a name such as physics.alice shows that groups are in use.
    quota_unseen = cycle.uses_groups and not cycle.shows_quotas if cycle else "." in (user(attempt.submitter) or "")
    if cause == "no_match":
        sure = slots_stood_idle and not quota_unseen and not negotiator.first("over_share")
        return Ruling(cause, CERTAIN if sure else LIKELY, reason, (said,))
    if cause == "insufficient_priority" and (share := negotiator.last("share_left") or negotiator.first("over_share")):
        limit, used = (float(share.get(name) or 0) for name in ("limit", "used"))
        detail = f"its submitter's share of the pool is {limit:g}, of which {used:g} is used"
        return Ruling(
            cause,
            LIKELY if quota_unseen else CERTAIN,
            detail,
            (said, share),
            "unused_share" if limit and not used else "share",
        )
    return Ruling(cause, LIKELY if quota_unseen and cause == "insufficient_priority" else CERTAIN, reason, (said,))


def _standing(quota: Event) -> str:
    group, limit, used, wanted = (quota.get(name) for name in ("group", "quota", "used", "requested"))
    if not (limit and used):
        return f"group {group} is at its quota" + (f" of {float(limit):g}" if limit else "")
    asks = f" and asks for {float(wanted):g}" if wanted else ""
    return f"group {group} has a quota of {float(limit):g}, uses {float(used):g}{asks}"


def match_without_sequel(attempt: Attempt) -> Ruling:
    matched = attempt.by("negotiator").events[0]
    if matched.get("offline"):
        return Ruling(
            "unknown", POSSIBLE, "matched to a machine that is offline, and must wake first", (matched,), stage="match"
        )
    return Ruling("unknown", POSSIBLE, "matched, and no log here shows what followed", (matched,), stage="match")
