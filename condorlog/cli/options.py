"""The arguments and options that several commands share."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from condorlog.model.causes import Severity
from condorlog.model.steps import Audience

Level = StrEnum("Level", [level.name for level in Severity])  # type: ignore[misc]
DEFAULT_PATH = "/var/log/condor"
ABOUT_PATHS = f"Each PATH is a log, a folder, an archive or pasted text; - is standard input. Default: {DEFAULT_PATH}."


def _without_type(option: Any) -> Any:
    if option is not None:
        option.metavar = ""
    return option


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_for_nagios = "--nagios" in args
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if is_for_nagios and getattr(error, "exit_code", None) == 2:  # which Nagios would take for CRITICAL
                error.exit_code = 3  # type: ignore[attr-defined]
            raise

    def get_help_option(self, ctx: Any) -> Any:
        return _without_type(super().get_help_option(ctx))


class Group(TyperGroup):
    def get_help_option(self, ctx: Any) -> Any:
        return _without_type(super().get_help_option(ctx))


def flag(name: str, text: str, **settings: Any) -> Any:
    """Without the empty metavar, the help shows `<bool>`, as if it took a value."""
    return typer.Option(name, metavar="", help=text, **settings)


def output(text: str) -> Any:
    return typer.Option("--output", "-o", metavar="FILE", help=text, readable=False)


def _filter(metavar: str, text: str) -> Any:
    return typer.Option(
        metavar=metavar, help=text, rich_help_panel="Filters (they never change a verdict)", show_default=False
    )


def _reading(text: str, *names: str, metavar: str = "") -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Reading", show_default=False)


# Its row in the help would show `<list[str]>`, so ABOUT_PATHS stands in for that.
Paths = Annotated[list[str] | None, typer.Argument(metavar="PATH", hidden=True)]
Json = Annotated[bool, flag("--json", "Print JSON, with the tables' column names.")]
KeyFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the old name for each new one.")]
KeepPaths = Annotated[bool, flag("--keep-paths", "Keep paths and the names of files and images.")]

FILTERS = {
    "job": Annotated[str | None, _filter("ID", "A job (12.0) or a whole cluster (12).")],
    "user": Annotated[str | None, _filter("NAME", "A submitter, with or without its domain.")],
    "schedd": Annotated[str | None, _filter("NAME", "A schedd, by its short or full name.")],
    "machine": Annotated[str | None, _filter("NAME", "An execute host, by its short or full name.")],
    "cause": Annotated[str | None, _filter("NAME", "A cause, such as claim_refused.")],
    "audience": Annotated[Audience | None, _filter("WHO", "Only the findings that `admin` or `owner` can fix.")],
    "since": Annotated[
        str | None,
        _filter("TIME", "From '2026-03-07 09:05', a date, 09:05 on the last day, or 10m or 2h before the logs end."),
    ],
    "until": Annotated[str | None, _filter("TIME", "Up to this time.")],
}
CLOCKS = {
    "year": Annotated[
        int | None, _reading("The year in which the logs end, for stamps that have none.", metavar="YYYY")
    ],
    "offset": Annotated[
        list[str] | None,
        _reading("How far a host's clock is ahead of the negotiator's. Repeatable.", metavar="HOST=+09:00"),
    ],
}
READING = {
    "no_limits": Annotated[bool, _reading("Lift the limits on how much an archive may unpack to.", "--no-limits")],
    "workers": Annotated[
        int | None,
        _reading("How many processes share the work. Default: by the logs' size, up to one a core.", metavar="N"),
    ],
    "cache": Annotated[
        Path | None, _reading("Keep the result in this folder, so that the next question is quick.", metavar="DIR")
    ],
    "scheduler": Annotated[
        str | None, _reading("Do the work on this Dask cluster, which must share the filesystem.", metavar="ADDRESS")
    ],
}


def also(*groups: Mapping[str, object]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command these options too. It finds their values in its context's `params`."""

    def add(command: Callable[..., None]) -> Callable[..., None]:
        own = signature(command).parameters
        shared = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=False if name == "no_limits" else None, annotation=option)
            for group in groups
            for name, option in group.items()
        ]

        @wraps(command)
        def with_options(**arguments: Any) -> None:
            command(**{name: arguments[name] for name in own})

        with_options.__signature__ = Signature([*own.values(), *shared])  # type: ignore[attr-defined]
        return with_options

    return add
