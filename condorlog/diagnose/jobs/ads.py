"""A job's verdict from its own ad, or from the row of a table that stands for one."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from condorlog.basics.times import SECOND
from condorlog.basics.words import times
from condorlog.diagnose.attempts.negotiation import cause_of_rejection
from condorlog.diagnose.clues import stated
from condorlog.diagnose.printouts import adds_to_hold, explains, hold_in, is_of_one_run, state_in
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, Basis, Job, Quote
from condorlog.events import File
from condorlog.model.causes import CAUSES, Confidence
from condorlog.model.clues import Clue, has
from condorlog.model.codes import Vacate
from condorlog.reasons import correction_for
from condorlog_parsers.ads.ad import Ad, number_of, text_of
from condorlog_parsers.phrases import phrases_in
from condorlog_parsers.phrases.outcomes import FAILED_MATCH

_UNIVERSES = {7: "scheduler", 9: "grid", 12: "local"}
_CUT = "The reason is cut short. `condor_q -hold -af:j HoldReason` prints all of it."
_HELD = 5
_LOOP = 3
_LONG_AFTER = 3600  # seconds
_LONGEST_QUOTE = 2000


class _Reading(NamedTuple):
    cause: str
    confidence: Confidence
    shown_by: Sequence[str]
    """The attributes to quote."""
    clues: Sequence[Clue] = ()
    detail: str | None = None


def with_ad(job: Job, file: File, ad: Ad) -> Job:
    """The logs may be newer than the ad, so it decides only what lasts, and what they leave open."""
    job = replace(job, ad=(file.name, ad), submitter=job.submitter or text_of(ad, "User") or text_of(ad, "Owner"))
    queued, started = number_of(ad, "QDate"), number_of(ad, "JobStartDate")
    if not job.attempt_ids and queued and started and 0 <= started - queued < queued < 2**32:
        job = replace(job, queue_wait=(started - queued) * SECOND)
    state, is_open = state_in(ad), job.cause == "unknown" and not job.attempt_ids and job.state == "waiting"
    if is_of_one_run(ad):
        return _after_one_run(job, file, ad) if is_open else job
    if state == "held" and job.state in ("waiting", "held"):
        held = _held(ad, "", CERTAIN if "JobStatus" in ad or "HoldReasonCode" in ad else LIKELY)
        is_news = job.cause != "job_held" or adds_to_hold(ad, job.detail)
        return _decided(job, file, ad, state, held) if is_news else replace(job, state=state)
    if state == "finished" and (job.is_stuck or job.state == "running"):
        ran = _Reading("ok", CERTAIN, ["JobStatus"])
        return replace(job, state=state) if job.cause == "ok" else _decided(job, file, ad, state, ran)
    if state == "removed" and job.state != "finished":
        removed = _removed(ad)
        if is_open or (removed.cause == "removed_by_policy" != job.cause):
            return _decided(job, file, ad, state, removed)
        return replace(job, state=state, quotes=job.quotes + _quotes(file, ad, removed.shown_by))
    if not is_open:
        return job
    reading = _Reading("ok", LIKELY, ["JobStatus"]) if state == "running" else _idle(ad)
    return _decided(job, file, ad, state or "waiting", reading)


def machine_in(ad: Ad) -> str | None:
    """Where the job runs, or last did."""
    reason = phrases_in("going_on_hold", text_of(ad, "HoldReason") or text_of(ad, "LastHoldReason") or "")
    slot = text_of(ad, "RemoteHost") or text_of(ad, "LastRemoteHost") or reason.get("held_at", {}).get("slot")
    return slot and slot.rpartition("@")[2]


def _after_one_run(job: Job, file: File, ad: Ad) -> Job:
    if "JobState" in ad:  # the starter sets it when the program begins
        state = "finished" if "ExitCode" in ad or "ExitSignal" in ad else "waiting"
        return _decided(job, file, ad, state, _Reading("ok", LIKELY, ["JobState"]))
    early = _Reading("unknown", POSSIBLE, ["RemoteHost", "StarterExitStatus"], [Clue("last_try_ended_early")])
    return replace(_decided(job, file, ad, "waiting", early), has_gone_quiet=True)


def _decided(job: Job, file: File, ad: Ad, state: str, reading: _Reading) -> Job:
    is_same = job.deciding_id is not None and job.cause == reading.cause
    machine = machine_in(ad)
    return replace(
        job,
        state=state,
        deciding_id=job.deciding_id if is_same else None,
        cause=reading.cause,
        stage=job.stage if is_same else CAUSES[reading.cause].stage,
        confidence=reading.confidence,
        reason=None,
        detail=reading.detail,
        clues=(*reading.clues, *[Clue("last_machine", {"host": machine or ""})] * bool(machine and reading.clues)),
        remarks=(*job.remarks, *[_CUT] * has(reading.clues, "reason_cut") * explains("job_held", reading.clues)),
        basis=job.basis if is_same else Basis.AD,
        quotes=job.quotes + _quotes(file, ad, reading.shown_by),
    )


def _quotes(file: File, ad: Ad, names: Sequence[str]) -> tuple[Quote, ...]:
    """The line as it stands. That of a history file is not kept, and JSON may have a whole ad on one."""
    quotes = {}
    for name in (name for name in names if name in ad):
        value, line = ad[name]
        written = " ".join("".join(file.prose[line - 1 : line]).split())
        quotes[line] = Quote(file.name, line, written if 0 < len(written) < _LONGEST_QUOTE else f"{name} = {value}")
    return tuple(quotes.values())


def _held(ad: Ad, prefix: str, confidence: Confidence) -> _Reading:
    reason, code = text_of(ad, f"{prefix}HoldReason"), text_of(ad, f"{prefix}HoldReasonCode")
    clues = hold_in(ad, prefix) if reason or code else [Clue("hold_reason_not_shown")]
    shown_by = f"{prefix}HoldReason" if reason else f"{prefix}HoldReasonCode" if code else "JobStatus"
    return _Reading("job_held", confidence, [shown_by], clues, reason)


def _last_hold(ad: Ad) -> _Reading | None:
    """Where an earlier table gave the job a HoldReason, it is the last one now."""
    prefixes = (one for one in ("", "Last") if text_of(ad, f"{one}HoldReason") or text_of(ad, f"{one}HoldReasonCode"))
    return next((_held(ad, prefix, LIKELY) for prefix in prefixes), None)


def _removed(ad: Ad) -> _Reading:
    reason = text_of(ad, "RemoveReason")
    clues = stated("being_removed", reason=reason)
    shown_by = ["RemoveReason" if reason else "JobStatus"]
    if number_of(ad, "LastJobStatus") in (None, _HELD) and (held := _last_hold(ad)):
        return held._replace(shown_by=[*held.shown_by, *shown_by], clues=[*held.clues, Clue("given_up")])
    if explains("removed_by_policy", clues):
        return _Reading("removed_by_policy", CERTAIN, shown_by, clues, reason)
    return _Reading("unknown", POSSIBLE, shown_by, detail=reason or "it was removed, and this output does not say why")


def _idle(ad: Ad) -> _Reading:
    universe = _UNIVERSES.get(number_of(ad, "JobUniverse") or 0)
    if universe and "$$" not in (text_of(ad, "GridResource") or ""):  # with $$, a grid job is matched after all
        clues = [Clue("not_matchmade", {"universe": universe})]
        clues += [Clue("grid_resource_down")] * bool(number_of(ad, "GridResourceUnavailableTime"))
        return _Reading("unknown", POSSIBLE, ["JobUniverse", "GridResource", "GridResourceUnavailableTime"], clues)
    matched, rejected = (number_of(ad, name) or 0 for name in ("LastMatchTime", "LastRejMatchTime"))
    if not (matched and rejected > matched + _LONG_AFTER) and (loop := _loop(ad)):
        return loop
    reason = text_of(ad, "LastRejMatchReason") or ""
    phrases = phrases_in(FAILED_MATCH, reason)
    if rejected >= matched and (cause := cause_of_rejection(phrases)):
        clues = [Clue(*phrase) for phrase in phrases.items()]
        return _Reading(cause, LIKELY, ["LastRejMatchReason"], clues, f'the negotiator last said "{reason}"')
    return _Reading("unknown", POSSIBLE, ["JobStatus"], [Clue("idle_in_queue")])


def _loop(ad: Ad) -> _Reading | None:
    """A job that is matched, and comes back to the queue again and again."""
    n_holds, n_exits, n_tries, n_starts = (
        number_of(ad, f"Num{what}") or 0 for what in ("Holds", "JobCompletions", "ShadowStarts", "JobStarts")
    )
    if (held := _last_hold(ad)) and (n_holds >= _LOOP or "JobStatus" not in ad):
        return held._replace(clues=[*held.clues, *[Clue("hold_loop")] * (n_holds >= _LOOP)])
    if n_exits >= 2:
        clues = [Clue("counts_retries" if "JobMaxRetries" in ad else "being_requeued")]
        return _Reading("job_requeued", LIKELY, ["NumJobCompletions", "OnExitRemove"], clues)
    if n_tries < _LOOP:
        return None
    words, code = text_of(ad, "VacateReason"), number_of(ad, "VacateReasonCode")
    clues = stated("vacate_reason", reason=words, code=code, subcode=number_of(ad, "VacateReasonSubCode"))
    is_cut_off = code == Vacate.RECONNECT_FAILED
    cause = "connection_lost" if is_cut_off else correction_for("evicted", clues) or "evicted"
    if is_cut_off or explains(cause, clues):
        clues += [Clue(*phrase) for phrase in phrases_in("reconnect_failed", words or "").items()] * is_cut_off
        return _Reading(cause, LIKELY, ["VacateReason", "NumShadowStarts"], clues, words)
    is_early, tries = "NumJobStarts" in ad and n_starts < n_tries / 2, {"times": times(n_tries)}
    clue = Clue("tries_end_early", tries) if is_early else Clue("tries_repeat", tries)
    return _Reading("unknown", POSSIBLE, ["NumShadowStarts", "NumJobStarts", "VacateReason"], [clue])
