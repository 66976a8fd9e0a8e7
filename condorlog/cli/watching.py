"""The command `watch`."""

import gc
import json
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from condorlog.basics.errors import InputError
from condorlog.cli import options as o
from condorlog.cli.app import command, tell
from condorlog.cli.reading import offsets_in, paths_in, selection_in
from condorlog.model.causes import Severity

if TYPE_CHECKING:
    from condorlog.diagnose import Diagnosis
    from condorlog.live.changes import Change
    from condorlog.read import Entry

_WARNING = o.Level("warning")
_FILTERS = {name: o.FILTERS[name] for name in ("user", "schedd", "machine", "cause", "audience")}


@command
@o.also(_FILTERS, {"offset": o.CLOCKS["offset"]})
def watch(
    context: typer.Context,
    paths: o.Paths = None,
    once: Annotated[bool, o.flag("--once", "Look once and exit, as from cron. Needs --state.")] = False,
    state: Annotated[Path | None, typer.Option(metavar="FILE", help="Remember here what has been reported.")] = None,
    as_json: Annotated[bool, o.flag("--json", "Print each finding's row as a line of JSON, with `change`.")] = False,
    level: Annotated[o.Level, typer.Option(metavar="SEVERITY", help="The least severe that is reported.")] = _WARNING,
    every: Annotated[int, typer.Option(min=1, metavar="SECONDS", help="The pause between two looks.")] = 15,
    prometheus: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write metrics for node_exporter's textfile collector.")
    ] = None,
) -> None:
    """Follow live logs, and print a finding when it is new, is resolved or has returned.

    Example: `condorlog watch /var/log/condor`
    """
    from condorlog.live.watch import Watch

    if once and state is None:
        raise InputError("--once needs --state FILE, to remember what it has reported.")
    if "-" in (paths or ()):
        raise InputError("watch reads its files again and again, so it cannot read standard input.")
    arguments, report = context.params, _as_json if as_json else _as_text
    watching = Watch(paths_in(arguments), partial(_diagnosed, arguments), report, Severity[level], state)

    def look() -> None:
        now = watching.look()
        if prometheus:
            from condorlog.live.metrics import write_metrics

            write_metrics(now, prometheus)

    look()  # what is wrong from the start is a mistake in the command, and ends it
    trouble, cost = None, 0.0
    while not once:
        gc.collect()
        time.sleep(max(every, 10 * cost))  # so that large logs never take more than a tenth of the time
        began, last_trouble, trouble = time.process_time(), trouble, None
        try:
            look()
        except InputError as error:
            if (trouble := str(error)) != last_trouble:
                tell(f"warning: {trouble}")
        cost = time.process_time() - began


def _diagnosed(arguments: dict[str, Any], entries: "list[Entry]") -> "Diagnosis":
    from condorlog.pipeline import analyse

    return selection_in(arguments).apply(analyse(entries, offsets=offsets_in(arguments), workers=1))


def _as_json(change: "Change") -> None:
    print(json.dumps({"change": change.change} | change.row), flush=True)


def _as_text(change: "Change") -> None:
    from condorlog.present.page import printable

    row, is_resolved = change.row, change.change == "resolved"
    when = (row["resolved_at" if is_resolved else "last_seen"] or "")[:19].replace("T", " ")
    severity = "" if is_resolved else row["severity"]
    print(f"{when:19}  {change.change:8}  {severity:7}  {printable(row['summary'])}", flush=True)
