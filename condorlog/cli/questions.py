"""What each command asks of a diagnosis. Each imports only what it needs, since pandas takes a second."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from condorlog.cli.answers import Answer
from condorlog.diagnose import Diagnosis
from condorlog.model.causes import Severity
from condorlog.present.output import paths_read
from condorlog.tables.selection import Selection

Question = Callable[[Diagnosis, Selection], Answer]


def overview(
    diagnosis: Diagnosis, selection: Selection, as_json: bool, words: list[str], everything: bool, fail_on: str | None
) -> Answer:
    """`words` name the input to another command."""
    fails = bool(fail_on and any(one.severity >= Severity[fail_on] for one in selection.apply(diagnosis).unresolved))
    if as_json:
        from condorlog.present.documents import diagnosis_document, json_text

        return Answer(text=json_text(diagnosis_document(diagnosis, selection)), status=int(fails))
    from condorlog.present.overview import overview

    return Answer(page=overview(diagnosis, selection, words, everything), status=int(fails))


def nagios_check(diagnosis: Diagnosis, selection: Selection) -> Answer:
    from condorlog.present.nagios import check

    result, line = check(diagnosis, selection)
    return Answer(text=[f"{line}\n"], status=result)


def explanation(diagnosis: Diagnosis, selection: Selection, as_json: bool) -> Answer:
    if as_json:
        from condorlog.present.documents import explanation_document, json_text

        return Answer(text=json_text(explanation_document(diagnosis, selection)))
    from condorlog.present.explain import explanation

    return Answer(page=explanation(diagnosis, selection))


def timeline(diagnosis: Diagnosis, selection: Selection, as_json: bool) -> Answer:
    from condorlog.present.exports import json_lines
    from condorlog.present.facts import corrections
    from condorlog.present.timeline import timeline_text
    from condorlog.tables.build import table

    events = table("events", diagnosis, selection)
    return Answer(
        preface=list(corrections(diagnosis.pool)),
        text=[json_lines(events)] if as_json else timeline_text(events),
        postscript=["no message fits the filters."] if events.empty else [],
    )


def report(diagnosis: Diagnosis, selection: Selection) -> Answer:
    from condorlog.present.report import report_html

    html = report_html(diagnosis, selection)
    return Answer(write=partial(Path.write_text, data=html, encoding="utf-8"), inputs=paths_read(diagnosis))


def export(diagnosis: Diagnosis, selection: Selection, table: str, output: Path) -> Answer:
    from condorlog.diagnose.spending import Ledger
    from condorlog.present.exports import exportable, writer_for
    from condorlog.present.spending import event_log_hint

    ledger = Ledger(diagnosis.pool)
    frame = exportable(table, diagnosis, selection, ledger)
    hint = table in ("time_spent", "users") and event_log_hint(ledger.summed(selection.apply(diagnosis).jobs))
    return Answer(
        write=partial(writer_for(output), frame),
        inputs=paths_read(diagnosis),
        postscript=[f"note: {hint}"] if hint else [],
    )


def coverage(diagnosis: Diagnosis, _: Selection, as_json: bool, top: int) -> Answer:
    if as_json:
        from condorlog.present.documents import coverage_document, json_text

        return Answer(text=json_text(coverage_document(diagnosis, top)))
    from condorlog.present.coverage import coverage_page

    return Answer(page=coverage_page(diagnosis.pool, top))
