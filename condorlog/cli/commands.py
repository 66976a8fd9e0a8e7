"""The commands that read logs, and run nothing."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from condorlog.basics.errors import InputError
from condorlog.cli import options as o
from condorlog.cli.app import command, tell, until_the_pipe_closes
from condorlog.cli.reading import analysed, paths_in, same_input
from condorlog.model.causes import Severity
from condorlog.model.schema import TABLES

TableName = StrEnum("TableName", list(TABLES))  # type: ignore[misc]


@command
@o.also(o.FILTERS, o.CLOCKS, o.READING)
def diagnose(
    context: typer.Context,
    paths: o.Paths = None,
    as_json: o.Json = False,
    everything: Annotated[bool, o.flag("--all", "List every finding and stuck job, not one screen.")] = False,
    fail_on: Annotated[
        o.Level | None,
        typer.Option(
            metavar="SEVERITY",
            help="Exit 1 on an unresolved note, warning or error, or worse.",
        ),
    ] = None,
    nagios: Annotated[bool, o.flag("--nagios", "Print one line, and exit as a Nagios plugin does.")] = False,
) -> None:
    """Say what is wrong with the pool: the verdict, ranked findings with evidence and advice, and the stuck jobs.

    Example: `condorlog diagnose logs.tar.gz`
    """
    if nagios:
        raise typer.Exit(_check(context))
    diagnosis, selection = analysed(context.params)
    with until_the_pipe_closes():  # `| head` must not hide that --fail-on was met
        if as_json:
            from condorlog.present.documents import diagnosis_document, json_text

            sys.stdout.writelines(json_text(diagnosis_document(diagnosis, selection)))
        else:
            from condorlog.present.overview import overview
            from condorlog.present.terminal import show

            show(overview(diagnosis, selection, same_input(context.params), everything))
    if fail_on and any(one.severity >= Severity[fail_on] for one in selection.apply(diagnosis).unresolved):
        raise typer.Exit(1)


def _check(context: typer.Context) -> int:
    from condorlog.present.nagios import Result, check, plugin_line

    try:
        diagnosis, selection = analysed(context.params)
        result, line = check(diagnosis, selection)
    except InputError as error:
        result, line = Result.UNKNOWN, plugin_line(Result.UNKNOWN, str(error))
    with until_the_pipe_closes():
        print(line)
    return result


@command
@o.also(o.FILTERS, o.CLOCKS, o.READING)
def explain(
    context: typer.Context,
    paths: o.Paths = None,
    as_json: o.Json = False,
) -> None:
    """Tell one job's or one machine's story across the daemons, with file and line for each step.

    Example: `condorlog explain logs.tar.gz --job 12.0`, or `--machine ep1`
    """
    if context.params["job"] is None and context.params["machine"] is None:
        raise InputError("Say what to explain, with --job 12.0 or --machine NAME.")
    diagnosis, selection = analysed(context.params)
    if as_json:
        from condorlog.present.documents import explanation_document, json_text

        sys.stdout.writelines(json_text(explanation_document(diagnosis, selection)))
    else:
        from condorlog.present.explain import explanation
        from condorlog.present.terminal import show

        show(explanation(diagnosis, selection))


@command
@o.also(o.FILTERS, o.CLOCKS, o.READING)
def timeline(
    context: typer.Context,
    paths: o.Paths = None,
    as_json: Annotated[bool, o.flag("--json", "Print one JSON object for each message.")] = False,
) -> None:
    """Print the messages of all logs, known or not, merged in corrected time order.

    Example: `condorlog timeline logs.tar.gz --job 12.0 | less`
    """
    from condorlog.present.exports import json_lines
    from condorlog.present.facts import corrections
    from condorlog.present.timeline import timeline_text
    from condorlog.tables.build import table

    diagnosis, selection = analysed(context.params)
    for correction in corrections(diagnosis.pool):
        tell(correction)
    events = table("events", diagnosis, selection)
    sys.stdout.writelines(json_lines(events) if as_json else timeline_text(events))
    if events.empty:
        tell("no message fits the filters.")


@command
@o.also(o.FILTERS, o.CLOCKS, o.READING)
def report(
    context: typer.Context,
    output: Annotated[Path, o.output("The HTML file to write; - is standard output.")],
    paths: o.Paths = None,
) -> None:
    """Write the timeline report: one HTML file that works offline, to attach to a ticket.

    Example: `condorlog report logs.tar.gz -o report.html`
    """
    from condorlog.present.output import check_output, replacing
    from condorlog.present.report import report_html

    check_output(output, paths_in(context.params))
    diagnosis, selection = analysed(context.params)
    with replacing(output, diagnosis) as draft:
        draft.write_text(report_html(diagnosis, selection), encoding="utf-8")


@command
@o.also(o.FILTERS, o.CLOCKS, o.READING)
def export(
    context: typer.Context,
    table: Annotated[TableName, typer.Option(metavar="NAME", help=f"One of {', '.join(TABLES)}.", show_default=False)],
    output: Annotated[Path, o.output("A file that ends in .csv, .jsonl or .parquet.")],
    paths: o.Paths = None,
) -> None:
    """Write one table as CSV, JSON lines or Parquet.

    Example: `condorlog export logs.tar.gz --table attempts -o attempts.parquet`
    """
    from condorlog.diagnose.spending import Ledger
    from condorlog.present.exports import exportable, writer_for
    from condorlog.present.output import check_output, replacing
    from condorlog.present.spending import event_log_hint

    write = writer_for(output)
    check_output(output, paths_in(context.params))
    diagnosis, selection = analysed(context.params)
    ledger = Ledger(diagnosis.pool)
    with replacing(output, diagnosis) as draft:
        write(exportable(table, diagnosis, selection, ledger), draft)
    if table in ("time_spent", "users") and (hint := event_log_hint(ledger.summed(selection.apply(diagnosis).jobs))):
        tell(f"note: {hint}")


@command
@o.also(o.READING)
def coverage(
    context: typer.Context,
    paths: o.Paths = None,
    as_json: o.Json = False,
    top: Annotated[int, typer.Option(min=0, metavar="N", help="How many unknown shapes to list.")] = 15,
) -> None:
    """Show how much of each file was recognised, and the commonest messages that were not.

    Example: `condorlog coverage logs.tar.gz`
    """
    diagnosis, _ = analysed(context.params)
    if as_json:
        from condorlog.present.documents import coverage_document, json_text

        sys.stdout.writelines(json_text(coverage_document(diagnosis, top)))
    else:
        from condorlog.present.coverage import coverage_page
        from condorlog.present.terminal import show

        show(coverage_page(diagnosis.pool, top))


@command
@o.also(o.READING)
def redact(
    context: typer.Context,
    output: Annotated[Path, o.output("The .tar.gz file to write.")],
    paths: o.Paths = None,
    job: Annotated[str | None, typer.Option(metavar="ID", help="Keep only this job's or cluster's evidence.")] = None,
    schedd: Annotated[str | None, typer.Option(metavar="NAME", help="The schedd whose job is meant.")] = None,
    key: o.KeyFile = None,
    keep_paths: o.KeepPaths = False,
) -> None:
    """Write a bundle to post: HTCondor's own words stay, what people wrote is replaced, and the verdicts are the same.

    Example: `condorlog redact /var/log/condor --job 12.0 -o job.tar.gz`
    """
    from condorlog.present.terminal import show
    from condorlog.redact import redact as redacted
    from condorlog.redact.saving import check_outputs, save
    from condorlog.redact.summary import CHANGED, summary

    check_outputs(output, key, paths_in(context.params))
    diagnosis, selection = analysed(context.params)
    redaction = redacted(diagnosis, selection, keep_paths)
    save(redaction.bundle, output, key, diagnosis)
    show(summary(redaction, output, key, keep_paths))
    if redaction.differences:
        tell(CHANGED)
