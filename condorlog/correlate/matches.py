"""Joins what the negotiator said to what followed: each claim to its match, each denial to the schedd's own line."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable
from operator import attrgetter

from condorlog.align import Stream
from condorlog.basics.times import MINUTE, SECOND
from condorlog.correlate.accounts import NEGOTIATION, Account, Attempt, Claim
from condorlog.correlate.pairing import SLACK, Joiner
from condorlog.correlate.runs import Runs
from condorlog.model.identifiers import parent_slot_id, user

_TIME = attrgetter("time")
_LONGEST_WAIT = 35 * MINUTE  # REQUEST_CLAIM_TIMEOUT is 30


def attach_matches(attempts: list[Attempt], runs: Runs, matches: list[Attempt], streams: list[Stream]) -> list[Attempt]:
    """Gives each attempt its match. Returns the matches whose outcome the logs do not show."""
    by_slot: defaultdict[Hashable, list[Account]] = defaultdict(list)
    for match in sorted(matches, key=_TIME):
        for key in {(match.machine, parent_slot_id(match.slot)), (match.machine, None)}:
            by_slot[key].append(match.by("negotiator"))

    of_claim: dict[Claim | None, Account | None] = {}
    openers = runs.attempts(runs.openers)
    for attempt in sorted([*openers, *attempts], key=_TIME):
        claim = attempt.claim
        if claim is None or claim not in of_claim:
            older_than_log = claim.resumed if claim else attempt.resumed
            candidates = None if older_than_log else by_slot.get((attempt.machine, parent_slot_id(attempt.slot)))
            of_claim[claim] = _match_for(attempt, candidates) if candidates else None
        if match_account := of_claim[claim]:
            attempt.add_match(match_account)

    runs.matches = {opener.claim: of_claim[opener.claim] for opener in openers}
    runs.submitters = {opener.claim: opener.submitter for opener in openers}

    used = {attempt.by("negotiator") for attempt in attempts} | set(runs.matches.values())
    unused = [match for match in matches if match.by("negotiator") not in used]
    latest_try = dict.fromkeys(((match.schedd, match.job_id) for match in unused), 0)
    for attempt in [*attempts, *runs.attempts(runs.of_jobs(job for _, job in latest_try))] if unused else ():
        if (job := (attempt.schedd, attempt.job_id)) in latest_try:
            latest_try[job] = max(attempt.latest, latest_try[job])
    by_daemon = {(stream.daemon, stream.name): stream for stream in streams}

    def was_not_needed(match: Attempt) -> bool:
        logs = (by_daemon.get(key) for key in (("schedd", match.schedd), ("startd", match.machine)))
        job_went_on = latest_try[match.schedd, match.job_id] >= match.time - SLACK
        return job_went_on and any(stream and stream.covers(match.time) for stream in logs)

    return [match for match in unused if not was_not_needed(match)]


def _match_for(attempt: Attempt, matches: list[Account]) -> Account | None:
    """The slot's latest match. One match of a partitionable slot serves every claim on what is left of it."""
    time, ours = _claimed_at(attempt), user(attempt.submitter) or ""
    end = bisect_right(matches, time + SLACK, key=_TIME)
    best, best_merit = None, (False, False, -_LONGEST_WAIT - 1, False)
    for match in matches[max(0, end - 20) : end][::-1]:
        age = time - match.time
        if best_merit > (True, True, -age, True):  # no older match can do better
            break
        if attempt.schedd in (None, match.schedd) and (
            age <= MINUTE or (age <= _LONGEST_WAIT and match.stream.covers(time))
        ):
            theirs = user(match.submitter) or ""
            same_user = theirs.endswith(ours) or theirs == "DedicatedScheduler"
            merit = same_user, age > -SECOND, -abs(age), match.job_id == attempt.job_id
            if merit >= best_merit:
                best, best_merit = match, merit
    return best


def _claimed_at(attempt: Attempt) -> int:
    if notice := attempt.by("startd").first("match_notice"):
        return notice.time
    time = attempt.time
    for claim in (attempt.by("schedd").claim, attempt.by("startd").claim):
        if claim and not claim.resumed and claim.start < time:
            time = claim.start
    return time


def join_negotiation(attempts: list[Attempt], streams: list[Stream]) -> list[Attempt]:
    """Rejections and failed sessions, one attempt each even where both the negotiator and the schedd logged them."""
    ours = [attempt for attempt in attempts if attempt.by("negotiator")]
    theirs = [attempt for attempt in attempts if not attempt.by("negotiator")]
    joiner = Joiner(ours, theirs)
    joiner.by(
        lambda one: (one.phase, one.schedd or "", one.job_id or ""),
        lambda a, b: a.job_id or a.phase is NEGOTIATION,
        10 * SECOND,
    )
    for attempt, echo in joiner.pairs:
        attempt.accounts, attempt.latest = echo.accounts | attempt.accounts, max(attempt.latest, echo.latest)
    taken = {echo for _, echo in joiner.pairs}

    # A schedd's count of rejections is kept only where no log names the rejected jobs.
    negotiators = [stream for stream in streams if stream.daemon == "negotiator"]
    named = {attempt.by("schedd").stream for attempt in theirs if attempt.by("schedd").has("job_rejected")}

    def is_news(attempt: Attempt) -> bool:
        if not attempt.by("schedd").has("negotiated"):
            return attempt not in taken
        return attempt.by("schedd").stream not in named and not any(
            stream.covers(attempt.time) for stream in negotiators
        )

    return ours + [attempt for attempt in theirs if is_news(attempt)]
