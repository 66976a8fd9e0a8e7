"""Rules for attempts that ended before a shadow tried to start the job."""

from condorlog.basics.times import MINUTE
from condorlog.basics.words import duration
from condorlog.correlate import Account, Attempt
from condorlog.correlate.followers.startd import REFUSALS
from condorlog.diagnose.attempts.network import SECURITY, denial, kind_of_denial, trouble_in
from condorlog.diagnose.attempts.refusal import refusal_of
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, without_prefix
from condorlog.events import Event
from condorlog.model.causes import Confidence
from condorlog.model.identifiers import parse_address


def failed_claim(attempt: Attempt) -> Ruling:
    """The startd knows why; the schedd only knows what it was told."""
    return _as_the_startd_tells(attempt) or _as_the_schedd_tells(attempt)


def _as_the_startd_tells(attempt: Attempt) -> Ruling | None:
    startd = attempt.by("startd")
    other_side = attempt.by("schedd").first("claim_not_accepted", "claim_not_sent", "claim_unanswered", "match_deleted")
    if denied := startd.first("permission_denied"):
        return Ruling("claim_denied", CERTAIN, denial(denied), (denied, other_side), kind_of_denial(denied))
    if timed_out := startd.first("match_timed_out"):
        trouble = trouble_in(attempt.by("schedd").events)
        if trouble and trouble.variant not in ("stale", "closed"):
            return None
        detail = (
            f"the slot waited {duration(timed_out.time - startd.events[0].time)} for a claim that did not come"
            if startd.first("match_notice")
            else "the slot was told of the match, and no claim came in time"
        )
        if turned_away := startd.first("session_unknown", "peer_unauthenticated"):
            detail += "; meanwhile a connection failed its security handshake, which was probably that claim"
        return Ruling(
            "match_timed_out",
            CERTAIN,
            detail,
            (timed_out, turned_away or other_side),
            "handshake" if turned_away else "",
        )
    if stranger := startd.first("peer_unauthenticated", "peer_unmapped"):
        return Ruling(
            "claim_denied", CERTAIN, "the schedd could not authenticate", (stranger, other_side), "authentication"
        )
    if stale := startd.first("claim_not_found", "claim_id_invalid", "session_unknown"):
        # A match that timed out ends like this too, so the log must reach back far enough to rule that out.
        saw_enough = stale.time - startd.stream.start > 2 * MINUTE or len(stale.log.rows({"starting_up"}))
        sure = saw_enough and (stale.get("command") or stale.kind == "claim_id_invalid" or other_side)
        if fetched := startd.first("work_fetched"):
            return Ruling(
                "claim_unknown",
                LIKELY,
                "the startd does not know the claim ID, probably because work from a fetch hook had just taken "
                "the slot",
                (stale, fetched),
                "fetched",
            )
        return Ruling(
            "claim_unknown", CERTAIN if sure else LIKELY, "the startd does not know the claim ID", (stale, other_side)
        )
    if hung_up := startd.first("claimant_hung_up"):
        return (
            None
            if other_side
            else Ruling("claim_lost", LIKELY, "the schedd hung up during its request", (hung_up,), "hung_up")
        )
    if startd.first(*REFUSALS, "command_ignored"):
        refusal = refusal_of(startd)
        return Ruling(
            "claim_refused",
            CERTAIN,
            refusal.summary,
            (refusal.event, other_side or startd.first("pslot_retrying")),
            refusal.whose,
        )
    if expired := startd.first("lease_expired", "claim_disowned"):
        return lease_ruling(startd, expired, CERTAIN)
    if withdrawn := startd.first("withdrawn_by_policy"):
        detail = f"the startd accepted the claim, then dropped it: {without_prefix(withdrawn)}"
        return Ruling("claim_lost", CERTAIN, detail, (withdrawn, other_side), "policy")
    return None


def lease_ruling(startd: Account, expired: Event, confidence: Confidence) -> Ruling:
    failed = startd.first("connect_failed")
    trouble = failed and trouble_in([failed])
    how = f"; the startd {trouble.phrase} ({parse_address(failed.get('peer') or '').ip})" if failed and trouble else ""
    return Ruling("claim_lost", confidence, without_prefix(expired) + how, (expired, failed), "lease")


def _as_the_schedd_tells(attempt: Attempt) -> Ruling:
    schedd = attempt.by("schedd")
    trouble = trouble_in(schedd.events)
    if refused := schedd.first("claim_not_accepted"):  # an unknown claim ID is answered the same
        return Ruling("claim_refused", LIKELY, "the startd said no, and only its log says why", (refused,), "untold")
    if timed_out := schedd.first("claim_timed_out"):
        return Ruling("match_timed_out", CERTAIN, "the startd did not answer the request in time", (timed_out,))
    released = schedd.first("released_by_startd")
    if unanswered := schedd.first("claim_unanswered"):
        return Ruling("claim_lost", LIKELY, "the startd took the request and gave no answer", (unanswered,), "hung_up")
    if canceled := schedd.first("claim_canceled", "claim_gone_before_shadow"):
        if released:
            return Ruling("claim_lost", LIKELY, "the startd ended the claim at once", (released, canceled), "policy")
        return Ruling(
            "unknown", POSSIBLE, "the schedd gave the claim up, as when its job is removed", (canceled,), stage="claim"
        )
    if unsent := schedd.first("claim_not_sent", "startd_connect_failed"):
        if trouble is None:
            return Ruling("startd_unreachable", POSSIBLE, unsent.get("reason"), (unsent,))
        detail, evidence = f"the schedd {trouble.phrase}", (trouble.event, unsent)
        if trouble.variant in SECURITY:
            return Ruling("claim_denied", CERTAIN, detail, evidence, trouble.variant)
        if trouble.variant == "stale":
            return Ruling("claim_unknown", LIKELY, detail, evidence)
        return Ruling(
            "startd_unreachable", LIKELY if trouble.variant == "closed" else CERTAIN, detail, evidence, trouble.variant
        )
    if released:
        return Ruling(
            "claim_lost", POSSIBLE, "the startd ended the claim before a shadow started", (released,), "policy"
        )
    return Ruling("unknown", POSSIBLE, "the schedd dropped the match", (attempt.events[-1],), stage="claim")
