"""The `condorlog` command. Everything heavy is imported by the command that needs it, so that --help is quick."""

import errno
import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from condorlog import __version__
from condorlog.basics.errors import InputError
from condorlog.cli import options as o
from condorlog.model.causes import Severity
from condorlog.model.schema import TABLES

if TYPE_CHECKING:
    from condorlog.diagnose import Diagnosis
    from condorlog.tables.selection import Selection

app = typer.Typer(
    cls=o.Group,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
_command = app.command(cls=o.Command, epilog=o.ABOUT_PATHS)

Level = StrEnum("Level", [level.name for level in Severity])  # type: ignore[misc]
TableName = StrEnum("TableName", list(TABLES))  # type: ignore[misc]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"condorlog {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[bool, o.flag("--version", "Show the version.", callback=_print_version, is_eager=True)] = False,
) -> None:
    """Why does my job not start? Reads HTCondor's daemon logs and names the step that failed.

    Start with `condorlog diagnose LOGS`, where LOGS is a folder, a tarball, single logs, or a mail with pasted lines.

    Exit status: 0 if the logs were analysed, 1 if --fail-on was met, 2 for bad usage or input.
    """


def _analyse(arguments: dict[str, Any]) -> "tuple[Diagnosis, Selection]":
    """Reads what the common arguments name, and warns of what limits the result."""
    from condorlog.execution.cluster import connected
    from condorlog.pipeline import analyse
    from condorlog.present.caveats import caveats
    from condorlog.present.terminal import progress_bar
    from condorlog.tables.selection import Selection

    selection = Selection(*(arguments.get(name) for name in ("job", "user", "schedd", "machine", "cause")))
    selection.between(arguments.get("since"), arguments.get("until"), None)  # a typo should not cost a whole read
    offsets = {}
    for given in arguments.get("offset") or []:
        host, equals, offset = given.rpartition("=")
        if not equals:
            raise InputError(f"--offset takes HOST=OFFSET, such as ep1=+09:00, not {given!r}.")
        offsets[host] = offset
    with connected(arguments["scheduler"]) as client, progress_bar() as progress:
        diagnosis = analyse(
            _paths(arguments),
            arguments.get("year"),
            offsets,
            not arguments["no_limits"],
            progress,
            workers=arguments["workers"],
            cache=arguments["cache"],
            client=client,
        )
    for caveat in caveats(diagnosis.pool):
        _tell(f"warning: {caveat}")
    return diagnosis, selection.between(arguments.get("since"), arguments.get("until"), diagnosis.pool.end)


def _paths(arguments: dict[str, Any]) -> list[str]:
    if not arguments["paths"] and not os.path.exists(o.DEFAULT_PATH):
        raise InputError(
            f"Name the logs to read, since {o.DEFAULT_PATH} is not here; `condor_config_val LOG` finds them."
        )
    return list(arguments["paths"] or [o.DEFAULT_PATH])


def _same_input(arguments: dict[str, Any]) -> list[str]:
    """The words with which another command gets the same diagnosis."""
    words = [f"./{path}" if path.startswith("-") and path != "-" else path for path in _paths(arguments)]
    for name in (*o.CLOCKS, *o.READING):
        given, option = arguments[name], "--" + name.replace("_", "-")
        for value in filter(None, given if isinstance(given, list | tuple) else [given]):
            words += [option] if value is True else [option, str(value)]
    return words


def _tell(text: str) -> None:
    from condorlog.present.page import printable

    try:
        print(f"condorlog: {printable(text)}", file=sys.stderr)
    except OSError:  # a warning that nobody hears is no reason to withhold the result
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Or Python complains when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def _until_the_pipe_closes() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (BrokenPipeError, SystemExit) as ending:
        # typer and rich turn a closed pipe into exit status 1, which here would mean that --fail-on was met.
        if not isinstance(ending, BrokenPipeError) and not isinstance(ending.__context__, BrokenPipeError):
            raise
        _discard(sys.stdout)


@_command
@o.also(o.FILTERS, o.CLOCKS, o.READING)
def diagnose(
    context: typer.Context,
    paths: o.Paths = None,
    as_json: o.Json = False,
    everything: Annotated[bool, o.flag("--all", "List every finding and stuck job, not one screen.")] = False,
    fail_on: Annotated[
        Level | None,
        typer.Option(metavar="SEVERITY", help="Exit 1 if a finding is at least this severe: note, warning or error."),
    ] = None,
) -> None:
    """Say what is wrong with the pool: the verdict, ranked findings with evidence and advice, and the stuck jobs.

    Example: `condorlog diagnose logs.tar.gz`
    """
    diagnosis, selection = _analyse(context.params)
    with _until_the_pipe_closes():  # `| head` must not hide that --fail-on was met
        if as_json:
            from condorlog.present.documents import diagnosis_document, json_text

            sys.stdout.writelines(json_text(diagnosis_document(diagnosis, selection)))
        else:
            from condorlog.present.overview import overview
            from condorlog.present.terminal import show

            show(overview(diagnosis, selection, _same_input(context.params), everything))
    if fail_on and any(finding.severity >= Severity[fail_on] for finding in selection.apply(diagnosis).findings):
        raise typer.Exit(1)


@_command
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
    diagnosis, selection = _analyse(context.params)
    if as_json:
        from condorlog.present.documents import explanation_document, json_text

        sys.stdout.writelines(json_text(explanation_document(diagnosis, selection)))
    else:
        from condorlog.present.explain import explanation
        from condorlog.present.terminal import show

        show(explanation(diagnosis, selection))


@_command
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

    diagnosis, selection = _analyse(context.params)
    for correction in corrections(diagnosis.pool):
        _tell(correction)
    events = table("events", diagnosis, selection)
    sys.stdout.writelines(json_lines(events) if as_json else timeline_text(events))
    if events.empty:
        _tell("no message fits the filters.")


@_command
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

    check_output(output, _paths(context.params))
    diagnosis, selection = _analyse(context.params)
    with replacing(output, diagnosis) as draft:
        draft.write_text(report_html(diagnosis, selection), encoding="utf-8")


@_command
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
    from condorlog.present.exports import exportable, writer_for
    from condorlog.present.output import check_output, replacing

    write = writer_for(output)
    check_output(output, _paths(context.params))
    diagnosis, selection = _analyse(context.params)
    with replacing(output, diagnosis) as draft:
        write(exportable(table, diagnosis, selection), draft)


@_command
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
    diagnosis, _ = _analyse(context.params)
    if as_json:
        from condorlog.present.documents import coverage_document, json_text

        sys.stdout.writelines(json_text(coverage_document(diagnosis, top)))
    else:
        from condorlog.present.coverage import coverage_page
        from condorlog.present.terminal import show

        show(coverage_page(diagnosis.pool, top))


@_command
@o.also(o.READING)
def redact(
    context: typer.Context,
    output: Annotated[Path, o.output("The .tar.gz file to write.")],
    paths: o.Paths = None,
    job: Annotated[str | None, typer.Option(metavar="ID", help="Keep only this job's or cluster's evidence.")] = None,
    schedd: Annotated[str | None, typer.Option(metavar="NAME", help="The schedd whose job is meant.")] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the old name for each new one.")] = None,
) -> None:
    """Write a bundle to share: secrets removed, users, hosts and addresses renamed, and the same verdicts.

    Example: `condorlog redact /var/log/condor --job 12.0 -o job.tar.gz`
    """
    from condorlog.present.terminal import show
    from condorlog.redact import redact as redacted
    from condorlog.redact.saving import check_outputs, save
    from condorlog.redact.summary import summary

    check_outputs(output, key, _paths(context.params))
    diagnosis, selection = _analyse(context.params)
    redaction = redacted(diagnosis, selection)
    save(redaction.bundle, output, key, diagnosis)
    show(summary(redaction, output, key))
    if redaction.differences:
        _tell("warning: the bundle does not give the same verdicts as the logs.")


def main() -> None:
    gc.disable()  # the result lives until the program ends, so collecting would only walk it
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    logging.basicConfig(format="condorlog: warning: %(message)s")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with _until_the_pipe_closes():
            app(prog_name="condorlog")
    except InputError as error:
        _tell(str(error))
        sys.exit(2)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        _discard(sys.stdout)
        _tell(f"The output was cut short: {error.strerror}.")
        sys.exit(2)
    finally:
        gc.freeze()  # or Python collects once more as it exits
