"""Verdicts from `condor_q -analyze` text. It sees one moment, so a daemon's log outranks it."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from condorlog.basics.times import from_datetime
from condorlog.basics.words import agreeing, counted, listed, sentence
from condorlog.diagnose.attempts.negotiation import cause_of_rejection
from condorlog.diagnose.clues import stated_hold
from condorlog.diagnose.requirements import UNITS, is_standard, resource_in
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, Basis, Job, Outlook, Quote
from condorlog.events import File
from condorlog.model.causes import CAUSES, Confidence
from condorlog.model.clues import Clue, has
from condorlog_parsers.analyze import Analysis, Condition
from condorlog_parsers.expressions import clauses
from condorlog_parsers.phrases import phrases_in
from condorlog_parsers.phrases.outcomes import FAILED_MATCH

_STATES = {"held": "held", "running": "running", "completed": "finished", "removed": "removed"}
_UNFIT = ("rejected_by_job", "rejected_by_slot")
_FIT_LATER = ("exhausted", "if_drained", "offline", "running_yours", "serving_others")


class _Reading(NamedTuple):
    cause: str
    confidence: Confidence
    detail: str
    lines: list[int]
    hopeless: bool = False
    clues: tuple[Clue, ...] = ()


def quotes_from(file: File, lines: list[int]) -> list[Quote]:
    return [Quote(file.name, line, " ".join(file.prose[line - 1].split())) for line in dict.fromkeys(lines)]


def with_analysis(job: Job, file: File, analysis: Analysis) -> Job:
    job, reading = replace(job, analysis=(file, analysis)), _read(analysis)
    # It has tried the slots, so it knows more than an idle job's ad, unless that shows the job failing on them.
    is_open = job.cause == "unknown" and not has(job.clues, "tries_repeat", "tries_end_early", "not_matchmade")
    is_open |= job.basis is Basis.AD and has(job.clues, "hold_reason_not_shown", "nothing_found")
    if not is_open or job.state == "removed" or (reading.cause == "unknown" and job.deciding_id is not None):
        return replace(job, clues=job.clues + reading.clues) if job.cause == reading.cause == "no_match" else job
    is_told = reading.cause in ("job_held", "ok")
    seen = [from_datetime(date) for date in (analysis.last_match, analysis.last_failure) if date]
    return replace(
        job,
        state=_STATES.get(analysis.status.value if analysis.status else "", "waiting"),
        deciding_id=None,
        cause=reading.cause,
        stage=CAUSES[reading.cause].stage,
        confidence=reading.confidence,
        detail=reading.detail if is_told else None,
        remarks=() if is_told else (sentence(reading.detail),) * bool(reading.detail),
        clues=reading.clues,
        basis=Basis.ANALYSIS,
        outlook=Outlook.HOPELESS if reading.hopeless else None,
        quotes=(*job.quotes * (job.basis is not Basis.AD), *quotes_from(file, reading.lines)),
        first_seen=job.first_seen or min(seen, default=None),
        last_seen=job.last_seen or max(seen, default=None),
    )


def _read(analysis: Analysis) -> _Reading:
    """Held or completed decides first, then the reason for the last match failure, then the counts."""
    status, reason = analysis.status, analysis.failure_reason
    if analysis.hold_reason:
        return _Reading(
            "job_held",
            CERTAIN,
            analysis.hold_reason.value,
            [analysis.hold_reason.line],
            True,
            tuple(stated_hold(analysis.hold_reason.value)),
        )
    if status and status.value in _STATES:
        cause: str | None = {"held": "job_held", "removed": "unknown"}.get(status.value)
        return _Reading(
            cause or "ok",
            CERTAIN if status.value in ("held", "completed") else LIKELY,
            f"condor_q says that it is {status.value}",
            [status.line],
            cause == "job_held",
        )
    if analysis.schedd_refusal:
        clues: tuple[Clue, ...] = (Clue("local_start_false"),)
        return _Reading("schedd_limit", LIKELY, "", [analysis.schedd_refusal.line], clues=clues)
    if universe := analysis.universe:
        clues = (Clue("not_matchmade", {"universe": universe.value}),)
        return _Reading("unknown", POSSIBLE, "", [universe.line], clues=clues)
    by_counts = _by_counts(analysis)
    outdated = analysis.last_match and analysis.last_failure and analysis.last_match > analysis.last_failure
    phrases = phrases_in(FAILED_MATCH, reason.value) if reason and not outdated else {}
    cause = cause_of_rejection(phrases)
    if reason is None or cause is None:
        return by_counts
    if cause == by_counts.cause == "no_match":
        return by_counts._replace(lines=[*by_counts.lines, reason.line])
    willing = _count(analysis, "available", "unknown_reasons")
    anyway = f"; {counted(willing, 'slot')} would take it, so it is not the requirements" if willing else ""
    return _Reading(
        cause,
        LIKELY,
        f'the negotiator last said "{reason.value}"{anyway}',
        [reason.line],
        clues=tuple(Clue(*phrase) for phrase in phrases.items()),
    )


def _count(analysis: Analysis, *keys: str) -> int:
    return sum(analysis.counts[key].n for key in keys if key in analysis.counts)


def false_conditions(analysis: Analysis) -> list[Condition]:
    """A row that matches nothing does no harm inside an "or" that matches something."""
    rows = analysis.conditions or analysis.slot_conditions
    rows = [row for row in rows if row.step is not None] or rows
    excused = [row.text for row in rows if row.is_combination and row.n_matched]
    return [
        row
        for row in rows
        if not row.n_matched and not row.is_combination and not any(f"[{row.step}]" in text for text in excused)
    ]


def _by_counts(analysis: Analysis) -> _Reading:
    def lines(*keys: str) -> list[int]:
        return [analysis.counts[key].line for key in keys if _count(analysis, key)]

    failing = false_conditions(analysis)
    if (n := _count(analysis, "available")) and _lacks_only_room(analysis, failing):
        # In 23.9 the summary counts a machine as it is when empty, and the table as it is now.
        detail = f"no slot has enough free now, but {counted(n, 'machine')} will when other jobs there have ended"
        clues = Clue("slots_busy"), Clue("if_drained")
        return _Reading("no_match", LIKELY, detail, [*(row.line for row in failing), *lines("available")], clues=clues)
    if n := _count(analysis, "unknown_reasons", "available"):
        detail = (
            f"{counted(n, 'slot')} would take it. The cause lies in "
            "negotiation, claiming or activation, which condor_q cannot see"
        )
        if _count(analysis, "unknown_reasons"):
            detail += '. The slots that reject it "for unknown reasons" are in fact idle, and match it'
        was_matched = analysis.last_match and analysis.last_match >= (analysis.last_failure or analysis.last_match)
        clue = Clue("was_matched") if was_matched else Clue("slots_fit")
        return _Reading("unknown", POSSIBLE, detail, lines("unknown_reasons", "available"), clues=(clue,))
    for key, cause, why in (
        ("better_priority", "insufficient_priority", "serve users with better priority"),
        ("will_not_preempt", "preemption_refused", "will not preempt their jobs"),
    ):
        if n := _count(analysis, key):
            return _Reading(cause, LIKELY, f"the slots that fit ({n:,}) {why}", lines(key))
    if n := _count(analysis, *_FIT_LATER):
        how = "offline" if _count(analysis, "offline") == n else "busy with other jobs"
        return _Reading(
            "no_match",
            LIKELY,
            f"{counted(n, 'slot')} may fit but {agreeing(n, 'is', 'are')} {how}, so waiting may help",
            lines(*_FIT_LATER, *_UNFIT),
            clues=(Clue("slots_busy"), *[Clue("if_drained")] * bool(_count(analysis, "if_drained"))),
        )

    by_job, by_slot = (_count(analysis, key) for key in _UNFIT)
    parts = [f"the job's requirements rule out {counted(by_job, 'slot')}"] * bool(by_job)
    parts += [f"{counted(by_slot, 'slot')} {agreeing(by_slot, 'refuses', 'refuse')} it by START"] * bool(by_slot)
    if analysis.n_slots == 0:
        return _Reading("no_machines", LIKELY, "condor_q saw no slots at all", [analysis.first_line], True)
    if not parts and not failing:
        return _Reading("unknown", POSSIBLE, "the output is cut short before its counts", [analysis.first_line])
    untold = (analysis.n_slots or 0) - by_job - by_slot
    if untold > 0 and not failing and not analysis.counts.keys() & {"available", "unknown_reasons"}:
        detail = f"{' and '.join(parts)}; the output is cut short before it tells of the other {untold:,}"
        return _Reading("unknown", POSSIBLE, detail, lines(*_UNFIT))
    whole = by_job + by_slot == analysis.n_slots and analysis.slot is None
    detail = " and ".join(parts) + (", which is all of them" if whole else "") or "condor_q has tried each clause"
    # Without the summary, a request that no slot meets now may still fit a machine that has emptied.
    is_hopeless = whole or (not parts and analysis.slot is None and not any(resource_in(row.text) for row in failing))
    return _Reading(
        "no_match",
        CERTAIN if whole else LIKELY,
        detail + ". Waiting will not help, unless a machine changes" * whole,
        [*(row.line for row in failing[:2]), *lines(*_UNFIT)],
        is_hopeless,
        tuple(_unfit(analysis, failing)),
    )


def _lacks_only_room(analysis: Analysis, failing: list[Condition]) -> bool:
    rows = failing or _false_together(analysis)
    return (all if failing else any)(resource_in(row.text) for row in rows)


def _false_together(analysis: Analysis) -> list[Condition]:
    """The clauses of the first "and" that no slot meets, though some slot meets each."""
    rows = {row.step: row for row in analysis.conditions}
    joint = next((row for row in rows.values() if row.is_combination and not row.n_matched and "&&" in row.text), None)
    return [rows[step] for step in joint.steps if step in rows and not rows[step].is_combination] if joint else []


def _unfit(analysis: Analysis, failing: list[Condition]) -> Iterator[Clue]:
    if failing:
        told = listed((_with_values(analysis, row) for row in failing), 3)
        yield Clue("clause_unmet", {"clauses": told, "expression": " && ".join(f"({row.text})" for row in failing)})
    elif len(together := _false_together(analysis)) > 1:
        told = listed(_with_values(analysis, row) for row in together)
        yield Clue("clauses_clash", {"clauses": told})
    for key in _UNFIT:
        if n := _count(analysis, key):
            yield Clue(key, {"slots": counted(n, "slot"), "suspect": suspect_in(analysis)})


def suspect_in(analysis: Analysis) -> str:
    """The clauses of the job's Requirements that condor_submit did not add by itself."""
    written = clauses(analysis.requirements.value) if analysis.requirements else []
    return listed((clause for clause in written if not is_standard(clause)), 2, "or")


def _with_values(analysis: Analysis, row: Condition) -> str:
    values = [
        f"{name} = {stated.value}{UNITS.get(name, '') * stated.value.isdecimal()}"
        for name, stated in analysis.attributes.items()
        if name in row.text
    ]
    values += [f"condor_q suggests {value}" for value in [(row.suggestion or "").partition(" TO ")[2]] if value]
    text = " && ".join(clauses(row.text))
    return f"{text} ({', '.join(values)})" if values else text
