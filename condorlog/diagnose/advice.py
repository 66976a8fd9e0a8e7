"""Fills in the steps that the catalogue gives for a case. The words are in `reasons/` and `model/causes.py`."""

from collections.abc import Iterator
from dataclasses import replace

from condorlog.basics.words import capitalised
from condorlog.diagnose.case import Case
from condorlog.diagnose.missing import fetch, missing_logs
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.requirements import clause_tests
from condorlog.diagnose.results import Advice
from condorlog.model.causes import CAUSES
from condorlog.model.clues import Clue
from condorlog.model.steps import AnyStep, Fetch, Step, WorkedOut
from condorlog.reasons import groups, is_specific, system_errors


def advise(pool: Pool, case: Case) -> tuple[Advice, ...]:
    cause = CAUSES[case.cause]
    case = replace(
        case, clues=(*case.clues, Clue("cause", {"cause": case.cause}), *[Clue("glidein")] * case.is_glidein)
    )
    first = () if is_specific(case.reason_name) else system_errors.STEPS
    steps = *groups.STEPS, *first, *(case.reason or cause).steps, *cause.then
    return tuple(dict.fromkeys(advice for step in steps for advice in filled_in(pool, case, step)))


def filled_in(pool: Pool, case: Case, step: AnyStep) -> Iterator[Advice]:
    match step:
        case Step() if match := step.only_if.match(case.clues):
            case = replace(case, clues=(*case.clues, *(clue._replace(event_id=None) for clue in match.clues)))
            lines = {command: line for command in step.commands if (line := case.command(command))}
            text = " ".join([capitalised(case.text(step.text)), *filter(None, (one.warning for one in lines))])
            if lines or not text.endswith(":"):
                yield Advice(text, tuple(lines.values()), step.who or case.audience)
        case Fetch():
            daemon = case.text(step.daemon)
            time = case.attempt.time if case.attempt and step.must_cover_failure else None
            yield from fetch(pool, daemon, case.host_of(daemon), time, case.attempt.slot if case.attempt else None)
        case WorkedOut.MISSING_LOGS:
            yield from missing_logs(case)
        case WorkedOut.CLAUSE_TESTS if job := case.job or pool.jobs.get((case.schedd, case.job_id or "")):
            yield from clause_tests(job)
