"""From the arguments that the commands share to a diagnosis."""

import os
from typing import TYPE_CHECKING, Any

from condorlog.basics.errors import InputError
from condorlog.cli import options as o
from condorlog.cli.app import tell

if TYPE_CHECKING:
    from condorlog.diagnose import Diagnosis
    from condorlog.tables.selection import Selection


def analysed(arguments: dict[str, Any]) -> "tuple[Diagnosis, Selection]":
    """Reads what the common arguments name, and warns of what limits the result."""
    from condorlog.execution.cluster import connected
    from condorlog.execution.workers import return_large_blocks
    from condorlog.pipeline import analyse
    from condorlog.present.caveats import caveats
    from condorlog.present.terminal import progress_bar

    return_large_blocks()
    selection = selection_in(arguments)
    selection.between(arguments.get("since"), arguments.get("until"), None)  # a typo should not cost a whole read
    with connected(arguments["scheduler"]) as client, progress_bar() as progress:
        diagnosis = analyse(
            paths_in(arguments),
            arguments.get("year"),
            offsets_in(arguments),
            not arguments["no_limits"],
            progress,
            workers=arguments["workers"],
            cache=arguments["cache"],
            client=client,
        )
    for caveat in caveats(diagnosis.pool):
        tell(f"warning: {caveat}")
    return diagnosis, selection.between(arguments.get("since"), arguments.get("until"), diagnosis.pool.end)


def selection_in(arguments: dict[str, Any]) -> "Selection":
    """But for its times, which may count from the end of the logs."""
    from condorlog.tables.selection import Selection

    return Selection(**{name: arguments.get(name) for name in o.FILTERS.keys() - {"since", "until"}})


def offsets_in(arguments: dict[str, Any]) -> dict[str, str]:
    offsets = {}
    for given in arguments.get("offset") or []:
        host, equals, offset = given.rpartition("=")
        if not equals:
            raise InputError(f"--offset takes HOST=OFFSET, such as ep1=+09:00, not {given!r}.")
        offsets[host] = offset
    return offsets


def paths_in(arguments: dict[str, Any]) -> list[str]:
    if not arguments["paths"] and not os.path.exists(o.DEFAULT_PATH):
        raise InputError(
            f"Name the logs to read, since {o.DEFAULT_PATH} is not here; `condor_config_val LOG` finds them."
        )
    return list(arguments["paths"] or [o.DEFAULT_PATH])


def same_input(arguments: dict[str, Any]) -> list[str]:
    """The words with which another command gets the same diagnosis."""
    words = [f"./{path}" if path.startswith("-") and path != "-" else path for path in paths_in(arguments)]
    for name in (*o.CLOCKS, *o.READING):
        given, option = arguments[name], "--" + name.replace("_", "-")
        for value in filter(None, given if isinstance(given, list | tuple) else [given]):
            words += [option] if value is True else [option, str(value)]
    return words
