"""What shows only when a try is repeated: loops, and a reason that one failure lends to others."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from condorlog.basics.times import HOUR, SECOND
from condorlog.correlate.accounts import RUN
from condorlog.diagnose.attempts.ruling import Revised, Ruling
from condorlog.diagnose.ordinary import Ordinary
from condorlog.diagnose.results import CERTAIN, POSSIBLE, Verdict
from condorlog.model.clues import Clue, has
from condorlog.reasons import is_specific


def requeue_loops(verdicts: list[Verdict]) -> Revised:
    """One requeue is a retry that the job asked for. More are a loop."""
    requeued: defaultdict[object, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        if verdict.cited and verdict.cause == "ok" and verdict.attempt.course.has("being_requeued"):
            requeued[verdict.attempt.schedd, verdict.attempt.job_id].append(verdict)
    for verdict in (verdict for own in requeued.values() if len(own) > 1 for verdict in own):
        yield verdict, Ruling("job_requeued", CERTAIN, (verdict.attempt.course.first("being_requeued"),))


def tries_in_loops(verdicts: list[Verdict], ordinary: Ordinary) -> Iterator[Verdict]:
    """A try that the logs end in is not "running" if those before it failed, and it has lasted no longer than they."""
    earlier: defaultdict[object, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        attempt = verdict.attempt
        if attempt.phase is not RUN:
            continue
        has_failed = verdict.cause != "ok" and (verdict.cause != "unknown" or attempt.end is not None)
        keys = attempt.machine or attempt.stream, (attempt.schedd, attempt.job_id or attempt.stream)
        if (before := earlier.get(keys[0])) and ordinary.ran_between(attempt.machine, before[-1], verdict):
            before.clear()
        if attempt.end is not None or has_failed:
            for key in keys:
                earlier[key] = [*earlier[key][-2:], verdict] if has_failed else []
            continue
        on_machine, of_job = (earlier.get(key, []) for key in keys)
        loop = of_job if len(of_job) >= 2 else on_machine if len(on_machine) >= 3 else []
        moved_on = (
            loop and loop[-1].attempt.machine != attempt.machine and loop[-1].cause not in ("job_requeued", "job_held")
        )
        got_further = loop and not loop[-1].ran and attempt.by("starter").has("job_started")
        watched = max(account.stream.end for account in attempt.accounts.values()) - attempt.time
        if (
            loop
            and not moved_on
            and not got_further
            and watched <= 2 * max(one.attempt.duration for one in loop) + 5 * SECOND
        ):
            yield replace(
                verdict,
                cause="unknown",
                stage="activation",
                confidence=POSSIBLE,
                ran=verdict.ran and loop[-1].ran,
                detail="another try is under way when the logs end",
                clues=(Clue("in_a_loop"),),
            )


def borrowed_reasons(verdicts: list[Verdict]) -> Iterator[Verdict]:
    """A failure whose own log has rotated away, or says "see first case", has the reason of its neighbours."""
    alike: defaultdict[object, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        if verdict.cause in ("starter_failed", "claim_denied", "negotiation_denied") and not verdict.follows_crash:
            alike[
                verdict.cause, verdict.attempt.machine, verdict.cause != "starter_failed" and verdict.attempt.schedd
            ].append(verdict)
    for own in alike.values():
        explained = [verdict for verdict in own if is_specific(verdict.reason) or has(verdict.clues, "unusual_line")]
        if len({verdict.reason or verdict.detail for verdict in explained}) != 1:
            continue
        first, last = explained[0], explained[-1]
        for verdict in set(own).difference(explained):
            if not verdict.attempt.by("starter") and first.time - HOUR <= verdict.time <= last.time + HOUR:
                clues = *first.clues, Clue("borrowed", {"attempt_id": str(first.id)})
                yield replace(verdict, reason=first.reason, detail=first.detail, clues=clues)
