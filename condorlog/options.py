"""The arguments and options that several commands share."""

from typing import Annotated, Any

import typer

DEFAULT_PATH = "/var/log/condor"


def _filter(metavar: str, text: str) -> Any:
    return typer.Option(
        metavar=metavar, help=text, rich_help_panel="Filters (they never change a verdict)", show_default=False
    )


def _reading(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Reading", show_default=False)


Paths = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="PATH...",
        help=f"Logs, folders, archives or pasted text; - is standard input. Default: {DEFAULT_PATH}.",
        show_default=False,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, with the tables' column names.")]
Job = Annotated[str | None, _filter("ID", "A job (12.0) or a whole cluster (12).")]
User = Annotated[str | None, _filter("NAME", "A submitter, with or without its domain.")]
Schedd = Annotated[str | None, _filter("NAME", "A schedd, by its short or full name.")]
Machine = Annotated[str | None, _filter("NAME", "An execute host, by its short or full name.")]
Cause = Annotated[str | None, _filter("NAME", "A cause, such as claim_refused.")]
Since = Annotated[str | None, _filter("TIME", "From this time: '2026-03-07 09:05', a date, or 09:05 on the last day.")]
Until = Annotated[str | None, _filter("TIME", "Up to this time.")]
Year = Annotated[int | None, _reading("The year in which the logs end, for stamps that have none.", metavar="YYYY")]
Offset = Annotated[
    list[str] | None,
    _reading("How far a host's clock is ahead of the negotiator's. Repeatable.", metavar="HOST=+09:00"),
]
NoLimits = Annotated[bool, _reading("Lift the limits on how much an archive may unpack to.", "--no-limits")]
