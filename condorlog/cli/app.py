"""The `condorlog` command. Everything heavy is imported by the command that needs it, so that --help is quick."""

import errno
import gc
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, TextIO

import typer

from condorlog import __version__
from condorlog.basics.errors import InputError
from condorlog.cli import options as o

app = typer.Typer(
    cls=o.Group,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
command = app.command(cls=o.Command, epilog=o.ABOUT_PATHS)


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


def tell(text: str) -> None:
    from condorlog.present.page import printable

    try:
        print(f"condorlog: {printable(text)}", file=sys.stderr)
    except OSError:  # a warning that nobody hears is no reason to withhold the result
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Or Python complains when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def until_the_pipe_closes() -> Iterator[None]:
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


def _leave(number: int, _: object) -> None:
    """By an exception, so that drafts of output files are removed and workers are stopped."""
    sys.exit(128 + number)


def main() -> None:
    gc.disable()  # the result lives until the program ends, so collecting would only walk it
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:  # nohup ignores one
            signal.signal(number, _leave)
    logging.basicConfig(format="condorlog: warning: %(message)s")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with until_the_pipe_closes():
            app(prog_name="condorlog")
    except InputError as error:
        tell(str(error))
        sys.exit(2)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        _discard(sys.stdout)
        tell(f"The output was cut short: {error.strerror}.")
        sys.exit(2)
    finally:
        gc.freeze()  # or Python collects once more as it exits
