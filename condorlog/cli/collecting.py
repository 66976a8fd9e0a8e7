"""The commands that ask a running pool: `why` and `collect`."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, chdir, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from condorlog.basics.errors import InputError
from condorlog.cli import options as o
from condorlog.cli.app import app, tell

if TYPE_CHECKING:
    from condorlog.live.bundle import Bundle
    from condorlog.model.manifest import Manifest


_DEFAULTS = {"timeout": 5, "parallel": 8, "max_machines": 16, "max_size": 32}


def _asking(text: str, *names: str, metavar: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Collecting")


def _limit(name: str, metavar: str, text: str) -> Any:
    return _asking(f"{text} Default: {_DEFAULTS[name]}.", metavar=metavar)


_COLLECTING = {
    "name": Annotated[str | None, _asking("The schedd. Default: this host's.", "--name", "-name", metavar="NAME")],
    "pool": Annotated[str | None, _asking("The collector, as HOST or HOST:PORT.", "--pool", "-pool", metavar="HOST")],
    "ssh": Annotated[bool, _asking("Log in with ssh where condor_fetchlog fails.", "--ssh", metavar="")],
    "timeout": Annotated[float | None, _limit("timeout", "SECONDS", "Give up on a host that is silent this long.")],
    "parallel": Annotated[int | None, _limit("parallel", "N", "How many commands run at once.")],
    "max_machines": Annotated[int | None, _limit("max_machines", "N", "How many machines are asked for logs.")],
    "max_size": Annotated[int | None, _limit("max_size", "MB", "Keep this much of each log, the newest part.")],
}


@app.command(cls=o.Command)
@o.also(_COLLECTING)
def why(
    context: typer.Context,
    job: Annotated[str, typer.Argument(metavar="JOB", hidden=True)],
    as_json: Annotated[bool, o.flag("--json", "Print JSON: that of explain, and the manifest.")] = False,
    output: Annotated[Path | None, o.output("Also keep what was collected, as this .tar.gz file.")] = None,
) -> None:
    """On a submit host: collect what bears on a job (12.0) or a cluster (12) from the running pool, and explain it.

    It runs only HTCondor commands that change nothing, and works without an administrator's rights too.

    Example: `condorlog why 12.0`
    """
    import msgspec

    from condorlog.pipeline import analyse
    from condorlog.present.caveats import caveats
    from condorlog.present.collection import add_gaps, contents
    from condorlog.present.explain import explanation
    from condorlog.present.terminal import progress_bar, show
    from condorlog.tables.selection import Selection

    if str(output) == "-":
        raise InputError("The answer goes to standard output, so --output needs a file's name.")
    with _collected(context.params, output) as (bundle, manifest), _within(bundle.folder), progress_bar() as progress:
        diagnosis = analyse(bundle.files, progress=progress, workers=1)
    selection = Selection(job, schedd=manifest.schedd)
    for caveat in caveats(diagnosis.pool, with_gaps=False):
        tell(f"warning: {caveat}")
    if as_json:
        from condorlog.present.documents import explanation_document, json_text

        document = explanation_document(diagnosis, selection) | {"manifest": msgspec.to_builtins(manifest)}
        sys.stdout.writelines(json_text(document))
        return
    page = explanation(diagnosis, selection)
    page.gap()
    page.add(f"Read {contents(manifest)}." + f" They are in {output}." * bool(output), "dim")
    add_gaps(page, manifest, ["why", job], context.params["ssh"])
    show(page)


@app.command(cls=o.Command)
@o.also(_COLLECTING)
def collect(
    context: typer.Context,
    output: Annotated[Path, o.output("The .tar.gz file to write; - is standard output.")],
    job: Annotated[str | None, typer.Option(metavar="ID", help="Only what bears on this job or cluster.")] = None,
    redact: Annotated[bool, o.flag("--redact", "Write a bundle to post, as `condorlog redact` does.")] = False,
    key: o.KeyFile = None,
    keep_paths: o.KeepPaths = False,
) -> None:
    """On a submit host: gather the logs and ads of the pool, or of one job, as a bundle that every command reads.

    Secrets are removed. Names, paths and arguments are kept, unless --redact is given.

    Example: `condorlog collect --job 12.0 -o ticket.tar.gz`
    """
    import shlex

    from condorlog.present.collection import add_gaps, contents, gap_warnings
    from condorlog.present.page import Page
    from condorlog.present.terminal import show

    if redact:
        _collect_redacted(context.params, output, key, keep_paths)
        return
    if key or keep_paths:
        raise InputError("--key and --keep-paths say how to redact, so they need --redact.")
    with _collected(context.params, output) as (_, manifest):
        pass
    if str(output) == "-":
        for warning in gap_warnings(manifest):
            tell(f"warning: {warning}")
        return
    page, of_job = Page(), ["--job", job] if job else []
    page.add(f"Wrote {output}: {contents(manifest)}.", "bold")
    page.add("Only you may read it. Secrets were removed, but not names. To see what it shows:")
    reading = ["condorlog", "explain" if job else "diagnose", f"./{output}" if str(output)[0] == "-" else str(output)]
    page.add(shlex.join(reading + of_job), "cyan", lead=["  "], most_lines=None)
    add_gaps(page, manifest, ["collect", *of_job, "-o", output.name], context.params["ssh"])
    show(page)


def _collect_redacted(arguments: dict[str, Any], output: Path, key: Path | None, keep_paths: bool) -> None:
    from condorlog.pipeline import analyse
    from condorlog.present.collection import add_gaps, gap_warnings
    from condorlog.present.terminal import progress_bar, show
    from condorlog.redact import redact
    from condorlog.redact.saving import check_outputs, save
    from condorlog.redact.summary import CHANGED, summary
    from condorlog.tables.selection import Selection

    is_piped, job = str(output) == "-", arguments["job"]
    check_outputs(None if is_piped else output, key, [])
    with _collected(arguments, None) as (bundle, manifest), _within(bundle.folder), progress_bar() as progress:
        diagnosis = analyse(bundle.files, progress=progress, workers=1)
    redaction = redact(diagnosis, Selection(), keep_paths)
    save(redaction.bundle, output, key, None)
    if is_piped:
        for warning in gap_warnings(manifest):
            tell(f"warning: {warning}")
    else:
        page = summary(redaction, output, key, keep_paths)
        add_gaps(
            page, manifest, ["collect", *["--job", job] * bool(job), "--redact", "-o", output.name], arguments["ssh"]
        )
        show(page)
    if redaction.differences:
        tell(CHANGED)


@contextmanager
def _collected(arguments: dict[str, Any], output: Path | None) -> "Iterator[tuple[Bundle, Manifest]]":
    from condorlog.live.bundle import create_private
    from condorlog.live.collecting import Request, collected
    from condorlog.present.output import check_output, replacing

    limits = {name: usual if arguments[name] is None else arguments[name] for name, usual in _DEFAULTS.items()}
    request = Request(arguments["job"], arguments["name"], arguments["pool"], bool(arguments["ssh"]), **limits)
    if output:
        check_output(output)
        if str(output) != "-" and not output.name.endswith((".tar.gz", ".tgz")):
            raise InputError(f"The bundle is a gzipped tar file, so its name must end in .tar.gz, unlike {output}.")
    with collected(request) as (bundle, manifest):
        if output:
            with replacing(output) as draft, create_private(draft) as file:
                bundle.pack(file)
        yield bundle, manifest


def _within(folder: Path) -> AbstractContextManager[None]:
    """So that the evidence names no temporary path."""
    try:
        os.chdir(os.getcwd())
    except OSError:  # as after `sudo -u` in root's home: there would be no way back
        os.chdir("/")
    return chdir(folder)
