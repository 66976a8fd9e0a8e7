"""The commands that read logs, and run nothing."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from condorlog.basics.errors import InputError
from condorlog.cli import options as o
from condorlog.cli.app import command, tell
from condorlog.cli.reading import analysed, answered, paths_in, same_input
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
    from condorlog.cli.questions import overview

    if nagios:
        _check(context)
    else:
        question = partial(overview, as_json=as_json, everything=everything, fail_on=fail_on)
        answered(context.params, partial(question, words=same_input(context.params))).give()


def _check(context: typer.Context) -> None:
    from condorlog.cli.answers import Answer
    from condorlog.cli.questions import nagios_check
    from condorlog.present.nagios import Result, plugin_line

    try:
        answered(context.params, nagios_check).give()
    except InputError as error:
        Answer(text=[plugin_line(Result.UNKNOWN, str(error)) + "\n"], status=Result.UNKNOWN).give()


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
    from condorlog.cli.questions import explanation

    answered(context.params, partial(explanation, as_json=as_json)).give()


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
    from condorlog.cli.questions import timeline

    answered(context.params, partial(timeline, as_json=as_json)).give()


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
    from condorlog.cli.questions import report
    from condorlog.present.output import check_output

    check_output(output, paths_in(context.params))
    answered(context.params, report).give(output)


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
    from condorlog.cli.questions import export
    from condorlog.present.exports import writer_for
    from condorlog.present.output import check_output

    writer_for(output)  # a wrong ending should not cost a whole read
    check_output(output, paths_in(context.params))
    answered(context.params, partial(export, table=table.value, output=output)).give(output)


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
    from condorlog.cli.questions import coverage

    answered(context.params, partial(coverage, as_json=as_json, top=top)).give()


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
