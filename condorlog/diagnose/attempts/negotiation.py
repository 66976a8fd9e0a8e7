"""Rules for attempts that got no slot: failed sessions, rejections, and matches with no sequel."""

from collections.abc import Iterator, Mapping
from functools import cache

from condorlog.basics.times import MINUTE, SECOND
from condorlog.correlate import Attempt
from condorlog.correlate.accounts import NEGOTIATION
from condorlog.correlate.follower import NOT_AGREED
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.clues import clues_in, trouble, trouble_in
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, without_prefix
from condorlog.events import Event
from condorlog.model.clues import Clue
from condorlog.model.daemons import AD_LIFETIME
from condorlog.model.error_stacks import SECURITY
from condorlog.model.identifiers import user
from condorlog_parsers.phrases import phrases_in
from condorlog_parsers.phrases.outcomes import FAILED_MATCH

_PADDED = "quota", "config_quota", "used", "requested", "limit", "in_use", "wanted", "maximum"
_CAUSE_OF_PHRASE = {
    "limit_reached": "concurrency_limit",
    "preemption_false": "preemption_refused",
    "over_quota": "quota_exceeded",
    "over_fair_share": "insufficient_priority",
    "nothing_found": "no_match",
}


def cause_of_rejection(phrases: Mapping[str, object]) -> str | None:
    return next((_CAUSE_OF_PHRASE[kind] for kind in phrases if kind in _CAUSE_OF_PHRASE), None)


def failed_session(attempt: Attempt, coverage: Coverage) -> Ruling:
    negotiator, schedd = attempt.by("negotiator"), attempt.by("schedd")
    how, shown_by = trouble_in(negotiator.events)
    if aborted := negotiator.first("ads_not_fetched", "cycle_aborted"):
        return Ruling("collector_unreachable", CERTAIN, (shown_by, aborted), aborted.get("reason"), trouble(how))
    if empty := negotiator.first("pool_size", "pool_size_zero"):
        return Ruling("no_machines", CERTAIN, (empty,))
    if denied := schedd.first("permission_denied", "scope_too_narrow"):
        return Ruling("negotiation_denied", CERTAIN, (denied, shown_by), clues=trouble("not_authorized"))
    if refused := schedd.first("negotiator_refused"):
        return Ruling("negotiation_denied", CERTAIN, (refused,))
    if shown_by and how == "hung_up" and (clash := _clash_at(coverage, attempt.schedd, shown_by.time)):
        return Ruling("negotiation_denied", LIKELY, (clash, shown_by), clues=trouble("not_agreed"))
    # A schedd also hangs up on a negotiator that it does not accept.
    confidence = LIKELY if how in (None, "hung_up", "session_stale") else CERTAIN
    cause = "negotiation_denied" if how in SECURITY else "schedd_unreachable"
    return Ruling(cause, confidence, (shown_by, negotiator.events[-1]), clues=trouble(how))


def sessions_for_stale_ads(coverage: Coverage) -> Iterator[Attempt]:
    """A submitter's ad outlives a restart of its schedd. If it has no job left, the schedd's refusal harms nobody."""
    starts = cache(lambda schedd: list(schedd.events({"starting_up"})))
    sessions = cache(lambda schedd: list(schedd.events({"negotiating"})))
    for attempt in (one for one in coverage.correlated.attempts if one.phase is NEGOTIATION):
        schedd = attempt.by("schedd")
        line = schedd.first("negotiator_refused")
        if line and "submitter_not_advertised" in line.phrases:
            own = (one for one in reversed(sessions(schedd.stream)) if one.get("submitter") == line.get("submitter"))
            served = next((one.id for one in own if one.id < line.id), line.id)
            if any(served < one.id < line.id and line.time - one.time <= AD_LIFETIME for one in starts(schedd.stream)):
                yield attempt


def _clash_at(coverage: Coverage, schedd: str | None, time: int) -> Event | None:
    """The schedd's line names neither the caller nor the command, so only its time ties it to the negotiator."""
    lines = (line for stream in coverage.streams("schedd", schedd) for line in stream.events(set(NOT_AGREED)))
    return next((line for line in lines if abs(line.time - time) <= 2 * SECOND), None)


def rejection(attempt: Attempt, slots_stood_idle: bool) -> Ruling:
    negotiator, schedd = attempt.by("negotiator"), attempt.by("schedd")
    if not schedd and negotiator.kinds == ("rejected",):  # as most are
        return _for_the_reason_given(attempt, negotiator.event(0), None, slots_stood_idle)
    if counted := schedd.first("negotiated"):
        return Ruling("no_match", POSSIBLE, (counted,), "the schedd counts rejections, but is not told why")
    if parallel := schedd.first("parallel_job_too_large", "parallel_groups_missing"):
        return Ruling("no_match", CERTAIN, (parallel,), without_prefix(parallel), (Clue("too_many_nodes"),))
    if ceiling := negotiator.first("ceiling_reached"):
        setting = negotiator.first("ceiling_set")
        size = setting and setting.get("ceiling")
        clues = (Clue("ceiling", {"ceiling": size}),) if size and int(size) >= 0 else ()
        return Ruling("quota_exceeded", CERTAIN, (ceiling, setting if clues else None), clues=clues)
    if halted := negotiator.first("no_free_slots"):
        return Ruling("no_match", LIKELY, (halted,), clues=tuple(clues_in([halted])))

    said = negotiator.first("rejection_reason") or negotiator.first("rejected") or schedd.first("job_rejected")
    quota = negotiator.first("quota_row") or negotiator.first("group_at_quota")
    return _for_the_reason_given(attempt, said, quota, slots_stood_idle)


def _for_the_reason_given(attempt: Attempt, said: Event | None, quota: Event | None, slots_stood_idle: bool) -> Ruling:
    negotiator, reason = attempt.by("negotiator"), said.get("reason") if said else None
    cause = cause_of_rejection(phrases_in(FAILED_MATCH, reason or ""))
    if cause == "no_match" and (unusable := negotiator.last("slot_has_no_claim_id")):
        return Ruling(cause, CERTAIN, (unusable, said), clues=tuple(clues_in([unusable])))
    if cause in ("no_match", "insufficient_priority") and (parent := negotiator.first("group_capped_by_parent")):
        return Ruling("quota_exceeded", LIKELY, (parent, said))
    if quota and said is None and not negotiator.has("quota_row"):  # the group may not even want more
        return Ruling("quota_exceeded", POSSIBLE, (quota,), clues=(_numbers("quota", quota),))
    if quota and (said is None or cause in ("no_match", "insufficient_priority", "quota_exceeded")):
        # A job that fits nowhere is told the same, so the quota is only the first thing in its way.
        confidence = CERTAIN if cause == "quota_exceeded" else LIKELY
        return Ruling("quota_exceeded", confidence, (quota, said), clues=(_numbers("quota", quota),))
    if cause is None:
        return Ruling("unknown", POSSIBLE, (said,), f"rejected: {reason or 'the reason is cut off'}", stage="match")
    if cause == "concurrency_limit":
        usage = negotiator.first("concurrency_usage")
        return Ruling(cause, CERTAIN, (said, usage), clues=(_numbers("limit_usage", usage),) if usage else ())
    cycle = negotiator.cycle
    # Without its cycle, only a name such as physics.alice shows that groups are in use.
    quota_unseen = cycle.uses_groups and not cycle.shows_quotas if cycle else "." in (user(attempt.submitter) or "")
    if cause == "no_match" and (over := negotiator.first("over_share")):
        return Ruling(cause, LIKELY, (said, over), reason, (Clue("no_share_left"),))
    if cause == "no_match":
        sure = slots_stood_idle and not quota_unseen
        return Ruling(cause, CERTAIN if sure else LIKELY, (said,), reason)
    if cause != "insufficient_priority":
        return Ruling(cause, CERTAIN, (said,))
    share = negotiator.last("share_left") or negotiator.first("over_share")
    is_unused = share and float(share.get("limit") or 0) and not float(share.get("used") or 0)
    clues = (_numbers("share_unused" if is_unused else "share", share),) if share else ()
    return Ruling(cause, LIKELY if quota_unseen else CERTAIN, (said, share), clues=clues)


def _numbers(kind: str, event: Event) -> Clue:
    """The line's fields, without the zeros that the negotiator pads its numbers with."""
    numbers = {name: event.get(name) for name in _PADDED}
    return Clue(kind, event.fields | {name: f"{float(value):g}" for name, value in numbers.items() if value})


def match_without_sequel(attempt: Attempt, coverage: Coverage) -> Ruling:
    matched = attempt.by("negotiator").event(0)
    asleep = "it was matched to a machine that is offline, and must wake first"
    detail = asleep if matched.get("offline") else "no log here shows what followed the match"
    # An idle startd logs nothing, so its log need only have begun.
    is_watched = any(
        stream.is_whole and stream.start <= attempt.time for stream in coverage.streams("startd", attempt.machine)
    )
    goes_on = any(stream.covers(attempt.time + MINUTE // 2) for stream in coverage.streams("schedd", attempt.schedd))
    claims = (claim for claim in coverage.correlated.claims if claim.machine == attempt.machine)
    clues = (Clue("no_sequel"),) * (
        is_watched
        and goes_on
        and all(claim.start < attempt.time - SECOND for claim in claims)
        and not matched.get("offline")
    )
    return Ruling("unknown", POSSIBLE, (matched,), detail, clues, "match")
