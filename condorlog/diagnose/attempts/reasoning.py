"""Turns a ruling into a verdict: gathers the attempt's clues, and lets the catalogue name the reason."""

from collections.abc import Hashable

from msgspec.structs import replace

from condorlog.correlate import Attempt
from condorlog.correlate.accounts import RUN
from condorlog.diagnose.attempts.circumstances import background, circumstances
from condorlog.diagnose.attempts.nearby import NearbyLines
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.attempts.run import Run, job_ran
from condorlog.diagnose.case import Case
from condorlog.diagnose.clues import clues_in, is_telling, system_errors_in
from condorlog.diagnose.ordinary import Ordinary
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import LIKELY, Verdict
from condorlog.events import Event
from condorlog.model.causes import CAUSES
from condorlog.model.clues import Clue
from condorlog.reasons import correction_for, is_specific
from condorlog_parsers.unknown import reads_as_error


class Reasoner:
    def __init__(self, coverage: Coverage, good: dict[int, Attempt], ordinary: Ordinary) -> None:
        self._coverage, self._nearby = coverage, NearbyLines(good, ordinary)
        self._rejections: dict[Hashable, Verdict] = {}

    def verdict(self, number: int, attempt: Attempt, ruling: Ruling) -> Verdict:
        said = ruling.evidence[0] if ruling.evidence else None
        if not said or ruling.clues or len(attempt.accounts) > 1 or attempt.by("negotiator").kinds != ("rejected",):
            return self._reasoned(number, attempt, ruling)
        # The negotiator repeats the same bare rejections in every cycle, so each is reasoned about once.
        key = ruling.cause, ruling.confidence, said.get("reason"), said.log, attempt.submitter, attempt.schedd
        if key not in self._rejections:
            self._rejections[key] = self._reasoned(number, attempt, ruling)
        return replace(self._rejections[key], id=number, attempt=attempt, cited=(said,))

    def _reasoned(self, number: int, attempt: Attempt, ruling: Ruling) -> Verdict:
        evidence = list(dict.fromkeys(filter(None, ruling.evidence)))
        is_settled = ruling.cause == "ok" and attempt.end is not None and not ruling.clues
        nearby = [] if is_settled else self._nearby.telling(attempt)
        if is_settled or (ruling.cause in ("ok", "no_match") and not nearby and not ruling.clues):
            return _verdict(number, attempt, ruling, evidence)

        own = [
            one.event(at) for one in attempt.accounts.values() for at, kind in enumerate(one.kinds) if is_telling(kind)
        ]
        behind = background(self._coverage, attempt, ruling)
        lines = {event.id: event for event in (*evidence, *own, *nearby, *behind)}
        clues = *ruling.clues, *clues_in(lines.values()), *circumstances(self._coverage, attempt, ruling)
        if cause := correction_for(ruling.cause, clues):
            ruling = replace(ruling, cause=cause, confidence=max(ruling.confidence, LIKELY), stage=None)
        case = Case.of_attempt(self._coverage, ruling.cause, clues, attempt)
        shown_by = [lines[clue.event_id] for clue in case.matched if clue.event_id is not None]
        detail = case.says or ruling.detail
        if explaining := [line for line in shown_by if line in behind and line not in evidence]:
            evidence[1:1] = explaining
        elif is_specific(case.reason_name) and set(shown_by).isdisjoint(evidence):
            evidence[:0] = shown_by[:1]
        elif not is_specific(case.reason_name) and ruling.cause not in ("ok", "no_match") and evidence:
            unusual = self._nearby.unusual(attempt, evidence[0])
            has_no_words = not evidence[0].get("reason") and not case.reason and ruling.cause != "unknown"
            if unusual and has_no_words and (reads_as_error(unusual[0].words) or unusual[0].log.daemon == "starter"):
                detail, clues = _quoted(unusual[0]), (*clues, Clue("unusual_line"), *system_errors_in(unusual))
                evidence[:0] = unusual
            else:
                evidence[1:1] = unusual
        return _verdict(number, attempt, replace(ruling, detail=detail, clues=clues), evidence, case.reason_name)


def _quoted(event: Event) -> str:
    return f'the {event.log.daemon} says "{event.words.rstrip(".")}"'


def _verdict(
    number: int, attempt: Attempt, ruling: Ruling, evidence: list[Event], reason: str | None = None
) -> Verdict:
    ran = attempt.phase is RUN and job_ran(Run(attempt), ruling)
    stage = CAUSES[ruling.cause].stage or ruling.stage
    if stage is None and ruling.cause != "ok":
        stage = "execution" if ran else "activation"
    cause, confidence = ruling.cause, ruling.confidence
    return Verdict(number, attempt, cause, stage, confidence, ran, tuple(evidence), reason, ruling.detail, ruling.clues)
