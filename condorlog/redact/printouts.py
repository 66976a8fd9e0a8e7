"""Picks what HTCondor's tools printed out of a pasted text, and leaves out what people wrote around it."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise

from condorlog.events import File
from condorlog.read.paste.wording import is_personal
from condorlog.redact.shapes import coarse, shape_of
from condorlog_parsers.ads.ad import is_slot, job_of
from condorlog_parsers.analyze.statements import Statement, statements_in
from condorlog_parsers.analyze_text import TERMINAL_WIDTH
from condorlog_parsers.expressions import attributes_in
from condorlog_parsers.job_events import JobEvent
from condorlog_parsers.patterns import ATTRIBUTE
from condorlog_parsers.vocabulary import is_own

_PARALLEL = re.compile(r"universe *= *(?:parallel|mpi)", re.IGNORECASE)
_WITH_ENDING = ("job_terminated", "post_script_ended")
_OPENINGS = {"hold_reason": "Hold reason:", "failure_reason": "Reason for last match failure:"}


class Printouts:
    def __init__(self, files: Sequence[File]) -> None:
        events = (event for file in files for event in file.job_events)
        self.reasons = set(map(coarse, {shape_of(_reason_line(one)) for one in events if one.reason}))
        """The shapes of the lines that give a job event's reason."""
        values = {one.value for file in files for ad in file.ads for one in ad.values() if one.value[:1] != '"'}
        self._in_use = {name.rpartition(".")[2].lower() for value in values for name in attributes_in(value)}

    def of(self, file: File, jobs: Set[str] | None = None, with_slots: bool = True) -> str:
        """`jobs` are the IDs of the jobs to keep; None keeps all."""
        lines = [*_analyses(file, jobs), *_job_events(file, jobs), *self._ads(file, jobs, with_slots)]
        return "".join(f"{line}\n" for line in lines)

    def _ads(self, file: File, jobs: Set[str] | None, with_slots: bool) -> Iterator[str]:
        for ad in file.ads:
            is_job = not is_slot(ad)
            if jobs is None or (job_of(ad) in jobs if is_job else with_slots):
                yield from (f"{name} = {one.value}" for name, one in ad.items() if not is_job or self._matters(name))
                yield "" if file.history is None else "***"

    def _matters(self, name: str) -> bool:
        """An attribute that the job's owner made up matters only to an expression that uses it."""
        return is_own(name) or name.lower() in self._in_use or name.lower().startswith("request")


def _analyses(file: File, jobs: Set[str] | None) -> Iterator[str]:
    wanted = [one for one in file.analyses if jobs is None or one.job_id in jobs]
    if not wanted:
        return
    # The advice for a parallel job differs, and only the submit description says that it is one.
    yield from {found[0] for found in map(_PARALLEL.search, file.prose) if found}
    numbers = {number for one in wanted for number in range(one.first_line, one.last_line + 1)}
    done = 0
    for statement in statements_in("\n".join(file.prose)):
        is_preamble = statement.kind in ("schedd", "summary_heading", "command")
        if (is_preamble or statement.first_line in numbers) and statement.last_line > done:
            yield from [""] * (statement.first_line > done + 1)
            yield from _statement(statement, file.prose[max(statement.first_line - 1, done) : statement.last_line])
            done = statement.last_line
    yield ""


def _statement(statement: Statement, lines: list[str]) -> list[str]:
    if statement.kind == "command":  # without the shell's prompt
        return [f"$ condor_q -better-analyze {statement.job_id}"]
    if statement.kind in _OPENINGS and (reason := statement.facts[statement.kind]):
        return [f"{_OPENINGS[statement.kind]} {reason.value}"]
    return _unwrapped(lines)


def _unwrapped(lines: list[str]) -> list[str]:
    """A terminal wraps in mid-word, and neither half of a name would be known."""
    joined = lines[:1]
    for before, line in pairwise(lines):
        if len(before) == TERMINAL_WIDTH and before[-1] != " " and line[:1].strip() and joined[-1].count('"') % 2:
            joined[-1] += line
        else:
            joined.append(line)
    return joined


def _job_events(file: File, jobs: Set[str] | None) -> Iterator[str]:
    starts = [event.line for event in file.job_events[1:]] + [len(file.prose) + 1]
    for event, following in zip(file.job_events, starts, strict=False):
        if (jobs is None or event.job_id in jobs) and (event.text_form or following > event.line):
            lines = event.text_form.split("\n") if event.text_form else file.prose[event.line - 1 : following - 1]
            yield from _entry(event, lines)
            yield "..."


def _reason_line(event: JobEvent) -> str:
    return f"\t{event.reason}"


def _entry(event: JobEvent, lines: list[str]) -> Iterator[str]:
    """Its reason comes on one line, so that it is judged whole. It loses its owner's notes and attributes."""
    first, *body = _without_prose(event, lines)
    before, has_reason, after = " ".join(first.split()).rpartition(event.reason or "\n")
    if has_reason and event.kind not in _WITH_ENDING:  # its lines were run together
        yield from filter(None, (before.strip(), _reason_line(event), after and f"\t{after.strip()}"))
    else:
        yield first
    is_told = False
    for line in body:
        words = " ".join(line.split())
        if event.reason and words.removeprefix("Reason: ") in event.reason:
            yield from [] if is_told or has_reason else [_reason_line(event)]
            is_told = True
        elif ATTRIBUTE.match(words) and not is_own(words.partition(" ")[0]):
            continue
        elif event.kind != "submitted" or words.startswith(("DAG Node:", "<")):
            yield line


def _without_prose(event: JobEvent, lines: list[str]) -> Iterator[str]:
    yield lines[0].strip()
    is_double_spaced = len(lines) > 1 and not lines[1].strip()
    read = f"{event.headline} {event.reason} {event.slot}"
    for before, line in pairwise(lines):
        words = " ".join(line.split())
        if words.startswith(("...", "\u2026")):
            return
        if words and not line.startswith("\t"):
            is_new_paragraph = not before.strip() and not is_double_spaced
            if is_new_paragraph or is_personal(words) or not (line[0].isspace() or words in read):
                return
        if words:
            yield line
