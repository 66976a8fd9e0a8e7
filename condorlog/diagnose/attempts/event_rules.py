"""Rules for a try as the job event log tells it. As with daemons' logs, they are tried in order."""

from collections.abc import Callable

from msgspec.structs import replace

from condorlog.correlate import Account, Attempt
from condorlog.correlate.accounts import QUEUE
from condorlog.correlate.followers.job_events import LAUNCHES, is_by_policy
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.attempts.run import AT_ONCE
from condorlog.diagnose.clues import stated_error
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE
from condorlog.events import Event
from condorlog.model.clues import Clue, has
from condorlog.model.codes import Hold, Vacate
from condorlog.model.daemons import JOB_EVENTS
from condorlog.reasons import correction_for
from condorlog_parsers.phrases import phrases_in

_ERRORS = ("remote_error", "fatal_error", "vacate_reason")
_HOLD_CODES = set(Hold)


class Entries:
    """The entries of one try, with the facts that several rules ask for."""

    def __init__(self, account: Account, is_last: bool) -> None:
        """`is_last` is whether the log has no later try of the job."""
        self.account, self.is_last = account, is_last
        self.first, self.last = account.first, account.last
        self.launch = account.first(*LAUNCHES)

    @property
    def error(self) -> Event | None:
        """The first entry that gives a reason for the end of the run."""
        return next((event for event in self.account.all(*_ERRORS) if event.get("reason")), self.first("remote_error"))

    def at_once(self, event: Event) -> bool:
        """Whether it came before the job was launched, or with the launch."""
        if self.launch and (self.launch.get("stamp") or event.get("stamp")):  # missing, so the times say nothing
            return False
        if self.launch:
            return event.time - self.launch.time <= AT_ONCE
        return not (self.account.resumed or self.first("usage_updated", "reconnected"))


def ruling_on_entries(attempt: Attempt, is_last: bool, by_daemons: Ruling | None) -> Ruling:
    """`by_daemons` is what their logs say of the same try, if any does. The surer of the two counts."""
    entries = Entries(attempt.by(JOB_EVENTS), is_last)
    told = next(filter(None, (rule(entries) for rule in _RULES)), None) or _unfinished(entries)
    if by_daemons is None:
        return replace(told, stage="match") if attempt.phase is QUEUE else told
    if not _outranks(told, by_daemons, attempt):
        return by_daemons
    lines = by_daemons.evidence if by_daemons.cause == told.cause or by_daemons.confidence is CERTAIN else ()
    return replace(told, evidence=told.evidence + lines, stage=told.stage or by_daemons.stage)


def _outranks(told: Ruling, by_daemons: Ruling, attempt: Attempt) -> bool:
    if told.cause == "unknown":
        return False
    if told.cause in ("job_held", "removed_by_policy") and told.confidence is CERTAIN:
        return by_daemons.cause != told.cause or not by_daemons.detail or by_daemons.confidence is not CERTAIN
    if attempt.by(JOB_EVENTS).end is None:  # it was copied while the job ran, and only adds that it started
        return has(by_daemons.clues, "starting")
    has_seen_the_end = any(one.end is not None for name, one in attempt.accounts.items() if name != JOB_EVENTS)
    return told.confidence > by_daemons.confidence or not (has_seen_the_end or by_daemons.confidence is CERTAIN)


def _held(entries: Entries) -> Ruling | None:
    if (hold := entries.first("going_on_hold")) is None:
        return None
    if hold.get("reason") or not (error := entries.error):
        return Ruling("job_held", CERTAIN, (hold,), hold.get("reason"))
    return Ruling("job_held", CERTAIN, (error, hold), error.get("reason"), stated_error(error, hold))


def _finished(entries: Entries) -> Ruling | None:
    ended = entries.first("job_terminated", "being_requeued")
    return Ruling("ok", CERTAIN, (ended,)) if ended else None


def _removed_by_policy(entries: Entries) -> Ruling | None:
    removal = entries.first("being_removed")
    if removal and is_by_policy(removal):
        return Ruling("removed_by_policy", CERTAIN, (removal,), removal.get("reason"))
    return None


def _connection_lost(entries: Entries) -> Ruling | None:
    latest = entries.last("starter_lost", "reconnected", "reconnect_failed")
    fatal = next((one for one in entries.account.all("fatal_error") if "starter_unheard" in one.phrases), None)
    if not fatal and (latest is None or latest.kind == "reconnected" or entries.first("remote_error")):
        return None
    failed = entries.first("reconnect_failed")
    lost, ending = entries.last("starter_lost") or failed or fatal, failed.phrases if failed else {}
    if lost and entries.at_once(lost) and (fatal or "starter_not_found" in ending):
        return Ruling("starter_failed", LIKELY, (lost, failed), "the starter vanished as soon as it was started")
    if given_up := failed or fatal:
        detail = given_up.get("reason")
    elif entries.first(*_ERRORS):
        return None
    else:
        detail = "it is still disconnected when the log ends" if entries.account.end is None else None
    return Ruling("connection_lost", CERTAIN if "lease_ran_out" in ending else LIKELY, (lost, failed, fatal), detail)


def _error(entries: Entries) -> Ruling | None:
    """The starter or the shadow gave up. If the job is at fault, a hold follows, which a paste may have lost."""
    if (error := entries.error) is None:
        return None
    clues = stated_error(error)
    reason = phrases_in("fatal_error", error.words).get("from_starter", {}).get("starters_words") or error.words
    code = error.number("hold_code") or error.number("code")
    if error.kind == "vacate_reason" and code not in _HOLD_CODES and (code or not has(clues, "from_starter")):
        return None
    if code in _HOLD_CODES and entries.is_last and not entries.first("being_removed") and not _is_retried(clues):
        return Ruling("job_held", LIKELY, (error,), reason, clues)
    clues += (Clue("may_lead_to_hold"),)
    if error.kind == "fatal_error" and not has(clues, "from_starter"):
        return Ruling("shadow_exception", CERTAIN, (error,), reason, clues)
    return Ruling("starter_failed", LIKELY if entries.is_last else CERTAIN, (error,), reason, clues)


def _is_retried(clues: tuple[Clue, ...]) -> bool:
    return has(clues, "transfer_retried") or any(clue.fields.get("hold_subcode", "").startswith("-") for clue in clues)


def _stopped(entries: Entries) -> Ruling | None:
    removal, detail = entries.first("being_removed"), "stopped from the submit host, as by condor_rm"
    return Ruling("ok", CERTAIN, (removal,), detail, (Clue("stopped"),)) if removal else None


def _evicted(entries: Entries) -> Ruling | None:
    if (evicted := entries.first("vacate_reason", "fatal_error")) is None:
        return None
    if evicted.kind == "fatal_error":
        return Ruling("shadow_exception", LIKELY, (evicted,))
    code, reason = evicted.number("code"), evicted.get("reason")
    if code not in (None, Vacate.JOB_SHOULD_REQUEUE):
        return Ruling("evicted", CERTAIN, (evicted,), reason)
    if entries.at_once(evicted) and not correction_for("evicted", stated_error(evicted)):
        return _ended_at_once(entries, evicted)
    is_over = (evicted.number("memory_used") or 0) > (evicted.number("memory_asked") or 0) > 0
    clues = (Clue("left_over_its_memory", evicted.fields),) * is_over
    return Ruling("evicted", LIKELY, (evicted,), reason or "only the machine's logs say why", clues)


def _ended_at_once(entries: Entries, evicted: Event) -> Ruling:
    if entries.account.kinds == ("vacate_reason",):
        return Ruling("activation_refused", POSSIBLE, (evicted,), "the run ended before any file was sent")
    detail = evicted.get("reason") or "the run ended as soon as it began"
    return Ruling("starter_failed", POSSIBLE, (evicted,), detail)


def _unfinished(entries: Entries) -> Ruling:
    latest, pause = entries.account.event(-1), entries.last("run_suspended", "run_unsuspended")
    has_started = entries.launch or entries.account.resumed or entries.first("reconnected", "usage_updated")
    if entries.account.end is not None:
        stage, detail = "execution" if has_started else "activation", "no entry says how this run ended"
        return Ruling("unknown", POSSIBLE, (latest,), detail, stage=stage)
    if pause and pause.kind == "run_suspended":
        return Ruling("ok", LIKELY, (pause,), clues=(Clue("still_suspended"),))
    if has_started:
        return Ruling("ok", LIKELY, (entries.launch or latest,))
    if latest.kind == "input_queued":
        return Ruling("transfer_queued", LIKELY, (latest,), clues=(Clue("in_transfer_queue"),))
    detail = "its input files are still on their way" if latest.kind == "input_started" else "it is about to start"
    return Ruling("unknown", POSSIBLE, (latest,), f"{detail} when the log ends", (Clue("starting"),), "activation")


_RULES: list[Callable[[Entries], Ruling | None]] = [
    _held,
    _finished,
    _removed_by_policy,
    _connection_lost,
    _error,
    _stopped,
    _evicted,
]
