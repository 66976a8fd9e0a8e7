"""Joins what the negotiator said to what followed: each claim to its match, each denial to the schedd's own line."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable
from operator import attrgetter

from condorlog.align import Stream
from condorlog.correlate.accounts import (
    NEGOTIATION,
    RUN,
    Account,
    Attempt,
)
from condorlog.correlate.pairing import SLACK, pair
from condorlog.identifiers import parent_slot_id, user
from condorlog.times import MINUTE, SECOND

_LONGEST_WAIT = 35 * MINUTE  # REQUEST_CLAIM_TIMEOUT is 30


def attach_matches(attempts: list[Attempt], matches: list[Attempt], streams: list[Stream]) -> list[Attempt]:
    """Gives each attempt its match. Returns the matches of which the logs do not tell what became of them."""
    by_slot: defaultdict[Hashable, list[Account]] = defaultdict(list)
    for match in sorted(matches, key=attrgetter("time")):
        for key in {(match.machine, parent_slot_id(match.slot)), (match.machine, None)}:
            by_slot[key].append(match.by_negotiator)

    of_claim: dict[Hashable, Account | None] = {}
    for attempt in sorted(attempts, key=attrgetter("time")):
        claim = attempt.claim
        if claim is None or claim not in of_claim:
            older_than_log = claim.resumed if claim else attempt.resumed
            candidates = [] if older_than_log else by_slot.get((attempt.machine, parent_slot_id(attempt.slot)), [])
            of_claim[claim] = _match_for(attempt, candidates)
        if match_account := of_claim[claim]:
            attempt.by_negotiator = match_account
            attempt.schedd = attempt.schedd or match_account.schedd
            if not attempt.job_id and (attempt.phase is not RUN or _opens_claim(attempt)):
                attempt.job_id = match_account.job_id  # it stands for like jobs, one of which was tried
            attempt.slot = attempt.slot or match_account.slot
            if "@" not in (attempt.submitter or ""):
                attempt.submitter = match_account.submitter

    used = {attempt.by_negotiator for attempt in attempts}
    latest_try: dict[Hashable, int] = {}
    for attempt in attempts:
        latest_try[attempt.schedd, attempt.job_id] = max(
            attempt.latest, latest_try.get((attempt.schedd, attempt.job_id), 0)
        )
    witnesses = {(stream.daemon, stream.name): stream for stream in streams}

    def was_not_needed(match: Attempt) -> bool:
        watched = (witnesses.get(key) for key in (("schedd", match.schedd), ("startd", match.machine)))
        job_went_on = latest_try.get((match.schedd, match.job_id), 0) >= match.time - SLACK
        return job_went_on and any(stream and stream.covers(match.time) for stream in watched)

    return [match for match in matches if match.by_negotiator not in used and not was_not_needed(match)]


def _opens_claim(attempt: Attempt) -> bool:
    return attempt.by_startd.first("claim_established") is not None


def _match_for(attempt: Attempt, matches: list[Account]) -> Account | None:
    """The slot's latest match. One match of a partitionable slot serves every claim on what is left of it."""
    claims = [account.claim for account in attempt.accounts if account.claim and not account.claim.resumed]
    time = min([attempt.time, *(claim.start for claim in claims)])
    notice = attempt.by_startd.first("match_notice")
    time = notice.time if notice else time
    end = bisect_right(matches, time + SLACK, key=attrgetter("time"))
    possible = [
        match
        for match in matches[max(0, end - 20) : end]
        if attempt.schedd in (None, match.schedd)
        and time - match.time <= (_LONGEST_WAIT if match.stream.covers(time) else MINUTE)
    ]

    def merit(match: Account) -> tuple[bool, bool, int, bool]:
        theirs = user(match.submitter) or ""
        same_user = theirs.endswith(user(attempt.submitter) or "") or theirs == "DedicatedScheduler"
        return same_user, match.time < time + SECOND, -abs(time - match.time), match.job_id == attempt.job_id

    return max(possible, key=merit, default=None)


def join_negotiation(attempts: list[Attempt], streams: list[Stream]) -> list[Attempt]:
    """Rejections and failed sessions, one attempt each even where both the negotiator and the schedd logged them."""
    ours = [attempt for attempt in attempts if attempt.by_negotiator]
    theirs = [attempt for attempt in attempts if not attempt.by_negotiator]
    taken = set()
    for attempt, echo in pair(
        ours,
        theirs,
        attrgetter("phase", "schedd", "job_id"),
        10 * SECOND,
        lambda a, b: a.job_id or a.phase is NEGOTIATION,
    ):
        attempt.by_schedd = echo.by_schedd
        taken.add(echo)

    # A schedd's bare count of rejections is news only where no log names the jobs.
    negotiators = [stream for stream in streams if stream.daemon == "negotiator"]
    named = {attempt.by_schedd.stream for attempt in theirs if attempt.by_schedd.first("job_rejected")}

    def is_news(attempt: Attempt) -> bool:
        if not attempt.by_schedd.first("negotiated"):
            return attempt not in taken
        return attempt.by_schedd.stream not in named and not any(stream.covers(attempt.time) for stream in negotiators)

    return ours + [attempt for attempt in theirs if is_news(attempt)]
