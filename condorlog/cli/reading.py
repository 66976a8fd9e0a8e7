"""From the arguments that the commands share to a diagnosis, and to the answer that a command draws from it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from condorlog.basics.errors import InputError
from condorlog.cli import options as o
from condorlog.cli.app import tell

if TYPE_CHECKING:
    from distributed import Client

    from condorlog.cli.answers import Answer
    from condorlog.cli.questions import Question
    from condorlog.diagnose import Diagnosis
    from condorlog.read import Input
    from condorlog.tables.selection import Selection

Progress = Callable[[int, int], None] | None


def answered(arguments: dict[str, Any], question: "Question") -> "Answer":
    """A cluster does all of the work, unless the cache or one of the inputs is to be had only here."""
    from condorlog.execution.cluster import connected, lead
    from condorlog.present.terminal import progress_bar
    from condorlog.read import list_inputs

    _check_times(arguments)
    entries = list_inputs(paths_in(arguments)) if arguments["scheduler"] and not arguments["cache"] else []
    if not entries or not all(entry.is_on_disk or entry.origin is None for entry in entries):
        return question(*analysed(arguments))
    with connected(arguments["scheduler"]) as client, progress_bar() as progress:
        assert client
        task = partial(_answer_on_cluster, arguments, [entry.located() for entry in entries], question)
        return lead(client, task, progress)


def analysed(arguments: dict[str, Any]) -> "tuple[Diagnosis, Selection]":
    """Reads what the common arguments name, and warns of what limits the result."""
    from condorlog.execution.cluster import connected
    from condorlog.present.terminal import progress_bar

    _check_times(arguments)
    with connected(arguments["scheduler"]) as client, progress_bar() as progress:
        diagnosis, selection = _analyse(arguments, paths_in(arguments), client, progress)
    for warning in _warnings(diagnosis):
        tell(warning)
    return diagnosis, selection


def _answer_on_cluster(
    arguments: dict[str, Any], inputs: "Sequence[Input]", question: "Question", client: "Client", progress: Progress
) -> "Answer":
    from condorlog.pipeline import no_garbage_collection

    with no_garbage_collection():
        diagnosis, selection = _analyse(arguments | {"workers": arguments["workers"] or 1}, inputs, client, progress)
        answer = question(diagnosis, selection).packed()
    return replace(answer, preface=[*_warnings(diagnosis), *answer.preface])


def _analyse(
    arguments: dict[str, Any], inputs: "Sequence[Input]", client: "Client | None", progress: Progress
) -> "tuple[Diagnosis, Selection]":
    from condorlog.execution.workers import return_large_blocks
    from condorlog.pipeline import analyse

    return_large_blocks()
    diagnosis = analyse(
        inputs,
        arguments.get("year"),
        offsets_in(arguments),
        not arguments["no_limits"],
        progress,
        workers=arguments["workers"],
        cache=arguments["cache"],
        client=client,
    )
    return diagnosis, _selection_until(diagnosis.pool.end, arguments)


def _warnings(diagnosis: "Diagnosis") -> list[str]:
    from condorlog.present.caveats import caveats

    return [f"warning: {caveat}" for caveat in caveats(diagnosis.pool)]


def _check_times(arguments: dict[str, Any]) -> None:
    """A typo should not cost a whole read."""
    _selection_until(None, arguments)


def _selection_until(end_of_logs: int | None, arguments: dict[str, Any]) -> "Selection":
    return selection_in(arguments).between(arguments.get("since"), arguments.get("until"), end_of_logs)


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
