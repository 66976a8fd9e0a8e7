"""Rules for attempts that ended before a shadow tried to start the job."""

from collections.abc import Iterator

from condorlog.basics.times import MINUTE
from condorlog.correlate import Attempt
from condorlog.correlate.follower import NOT_AGREED
from condorlog.correlate.followers.startd import REFUSALS
from condorlog.diagnose.attempts.refusal import refusal_of
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.clues import clues_in, trouble, trouble_in
from condorlog.diagnose.ordinary import Ordinary
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, Verdict
from condorlog.events import Event
from condorlog.model.clues import Clue
from condorlog.model.error_stacks import SECURITY, Code, entry

_BY_POLICY = (Clue("startd_chose_to"),)


def failed_claim(attempt: Attempt) -> Ruling:
    """The startd knows why; the schedd only knows what it was told."""
    return _as_the_startd_tells(attempt) or _as_the_schedd_tells(attempt)


def vanished_machines(verdicts: list[Verdict], ordinary: Ordinary) -> Iterator[tuple[Verdict, Ruling]]:
    """A machine goes silent under a job, and from then on no claim reaches it. Its ad outlives it."""
    lost: dict[str | None, Verdict] = {}
    for verdict in verdicts:
        machine = verdict.attempt.machine
        if verdict.cause == "connection_lost" and machine:
            lost[machine] = verdict
        elif verdict.cause == "startd_unreachable" and machine in lost:
            if ordinary.ran_between(machine, lost[machine], verdict):
                continue
            clues = *(clue for clue in verdict.clues if clue.kind == "trouble"), Clue("went_silent")
            yield verdict, Ruling(verdict.cause, verdict.confidence, verdict.evidence, clues=clues)
        elif verdict.stage not in ("negotiation", "match"):
            lost.pop(machine, None)


def _as_the_startd_tells(attempt: Attempt) -> Ruling | None:
    startd, schedd = attempt.by("startd"), attempt.by("schedd")
    other_side = schedd.first("claim_not_accepted", "claim_not_sent", "claim_unanswered", "match_deleted")
    if denied := startd.first("permission_denied", "scope_too_narrow"):
        return Ruling("claim_denied", CERTAIN, (denied, other_side), clues=trouble("not_authorized"))
    if clash := startd.first(*NOT_AGREED):  # it names no caller
        return Ruling(
            "claim_denied", CERTAIN if other_side else LIKELY, (clash, other_side), clues=trouble("not_agreed")
        )
    if timed_out := startd.first("match_timed_out"):
        if trouble_in(schedd.events)[0] not in (None, "session_stale", "hung_up"):
            return None
        turned_away = startd.first("session_unknown", "peer_unauthenticated")
        return Ruling("match_timed_out", CERTAIN, (timed_out, turned_away or other_side))
    if stranger := startd.first("peer_unauthenticated", "peer_unmapped"):
        how, _ = trouble_in([stranger, *schedd.events])
        cause, confidence = ("claim_denied", CERTAIN) if how in SECURITY else ("startd_unreachable", LIKELY)
        return Ruling(cause, confidence, (stranger, other_side), clues=trouble(how))
    if stale := startd.first("claim_not_found", "claim_id_invalid", "session_unknown"):
        if fetched := startd.first("work_fetched"):
            return Ruling("claim_unknown", LIKELY, (stale, fetched))
        # A match that timed out ends like this too, so the log must reach back far enough to rule that out.
        saw_enough = stale.time - startd.stream.start > 2 * MINUTE or len(stale.log.rows({"starting_up"}))
        sure = saw_enough and (stale.get("command") or stale.kind == "claim_id_invalid" or other_side)
        return Ruling("claim_unknown", CERTAIN if sure else LIKELY, (stale, other_side))
    if hung_up := startd.first("claimant_hung_up"):
        return None if other_side else Ruling("claim_lost", LIKELY, (hung_up,), "the schedd hung up during its request")
    if startd.has(*REFUSALS, "command_ignored"):
        refusal = refusal_of(startd)
        evidence = refusal.event, other_side or startd.first("pslot_retrying")
        return Ruling("claim_refused", CERTAIN, evidence, clues=refusal.clues)
    if expired := startd.first("lease_expired", "claim_disowned"):
        return Ruling("claim_lost", CERTAIN, (expired, startd.first("connect_failed")))
    if withdrawn := startd.first("withdrawn_by_policy"):
        return Ruling("claim_lost", CERTAIN, (withdrawn, other_side), clues=_BY_POLICY)
    return None


def _as_the_schedd_tells(attempt: Attempt) -> Ruling:
    schedd = attempt.by("schedd")
    if refused := schedd.first("claim_not_accepted"):  # an unknown claim ID is answered the same
        return Ruling("claim_refused", LIKELY, (refused,), "the startd said no, and only its log says why")
    if timed_out := schedd.first("claim_timed_out"):
        return Ruling("match_timed_out", CERTAIN, (timed_out,))
    released = schedd.first("released_by_startd")
    if unanswered := schedd.first("claim_unanswered"):
        return Ruling("claim_lost", LIKELY, (unanswered,), "the startd took the request and gave no answer")
    unsent = schedd.first("claim_not_sent", "startd_connect_failed")
    how, shown_by = trouble_in(schedd.events)
    given_up = unsent if unsent and not how and _has_code(unsent, Code.CANCELED) else None
    if canceled := schedd.first("claim_canceled", "claim_gone_before_shadow") or given_up:
        if released:
            return Ruling("claim_lost", LIKELY, (released, canceled), "the startd ended the claim at once", _BY_POLICY)
        detail = "the schedd gave the claim up, as when its job is removed"
        return Ruling("unknown", POSSIBLE, (canceled,), detail, stage="claim")
    if unsent:
        if how is None:
            return Ruling("startd_unreachable", POSSIBLE, (unsent,), unsent.get("reason"))
        cause = (
            "claim_denied" if how in SECURITY else "claim_unknown" if how == "session_stale" else "startd_unreachable"
        )
        confidence = LIKELY if how in ("session_stale", "hung_up") else CERTAIN
        if _has_code(unsent, Code.CLOSED_AT_ONCE):  # mostly a clash of settings, which only the startd logs
            cause, confidence = "claim_denied", POSSIBLE
        return Ruling(cause, confidence, (shown_by, unsent), clues=trouble(how))
    if released:
        return Ruling(
            "claim_lost", POSSIBLE, (released,), "the startd ended the claim before a shadow started", _BY_POLICY
        )
    return Ruling("unknown", POSSIBLE, (attempt.events[-1],), "the schedd dropped the match", stage="claim")


def _has_code(line: Event, code: Code) -> bool:
    return entry(code).match(list(clues_in([line]))) is not None
