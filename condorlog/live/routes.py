"""The ways to one host's logs: this host's own files, condor_fetchlog, and ssh."""

import os
import shlex
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from condorlog.live import tools
from condorlog.live.directory import Directory
from condorlog.live.running import Runner
from condorlog.live.texts import Tail, tail_of, tail_of_file
from condorlog.live.tools import Gap, command_line
from condorlog.model.manifest import Outcome

_NEEDS_ADMINISTRATOR = "only an administrator may fetch logs"


class Wanted(NamedTuple):
    subsystem: str
    """Such as STARTD, whose log's path is the setting STARTD_LOG."""
    suffix: str
    """Such as `.slot1_1.old`."""
    limit: int


Route = Callable[[Wanted], tuple[Tail, str]]
"""Gives the text, and the path or the command that it came from. Raises `Gap`."""


def routes_to(name: str, daemon: str, directory: Directory, runner: Runner, ssh: bool) -> list[Route]:
    """The best first. `name` is a host's, or else that of a `daemon` with a configuration of its own."""
    itself = directory.startds.get(name, name) if daemon == "startd" else name
    direct = partial(_fetched, runner, directory, daemon, itself)
    routes: list[Route] = [partial(_read, directory)] if directory.is_configured_here(name) else []
    if "@" in name:
        return [*routes, direct]
    routes.append(partial(_or_if_unlisted, partial(_fetched, runner, directory, "master", name), direct))
    return [*routes, partial(_over_ssh, runner, name)] if ssh else routes


def _read(directory: Directory, wanted: Wanted) -> tuple[Tail, str]:
    path = directory.settings.get(f"{wanted.subsystem}_LOG", "")
    if not os.path.isabs(path):
        raise Gap(Outcome.NOT_FOUND, "this host writes no such file")
    return tail_of_file(path + wanted.suffix, wanted.limit), path + wanted.suffix


def _or_if_unlisted(first: Route, second: Route, wanted: Wanted) -> tuple[Tail, str]:
    try:
        return first(wanted)
    except Gap as gap:
        if gap.detail != tools.NOT_IN_POOL:
            raise
    return second(wanted)


def _fetched(runner: Runner, directory: Directory, daemon: str, name: str, wanted: Wanted) -> tuple[Tail, str]:
    if directory.gap and directory.gap.outcome in (Outcome.TIMED_OUT, Outcome.UNREACHABLE):
        raise Gap(Outcome.UNREACHABLE, "logs cannot be fetched while the collector does not answer")
    log = wanted.subsystem + wanted.suffix
    words = command_line(tools.FETCH, pool=directory.pool, asked=f"-{daemon}", daemon_name=name, log=log)
    try:
        return tail_of(runner.output(words), wanted.limit), shlex.join(words)
    except Gap as gap:
        if found := tools.ADDRESS_IN_ERROR.search(gap.said):
            raise _denied_or_unreachable(runner, found[1]) from None
        raise Gap(gap.outcome, _NEEDS_ADMINISTRATOR) if gap.outcome is Outcome.DENIED else gap from None


def _denied_or_unreachable(runner: Runner, address: str) -> Gap:
    """condor_fetchlog has the same words for both."""
    try:
        tail_of(runner.output(command_line(tools.PING, address=address)), 0)
    except Gap as gap:
        if gap.outcome in (Outcome.UNREACHABLE, Outcome.TIMED_OUT):
            return gap
    return Gap(Outcome.DENIED, _NEEDS_ADMINISTRATOR)


def _over_ssh(runner: Runner, host: str, wanted: Wanted) -> tuple[Tail, str]:
    setting, count = f"{wanted.subsystem}_LOG", str(wanted.limit + 1)
    words = command_line(tools.SSH, host=host, setting=setting, count=count, suffix=wanted.suffix)
    try:
        return tail_of(runner.output(words), wanted.limit), shlex.join(words)
    except Gap as gap:
        is_plain = gap.outcome is Outcome.NOT_FOUND or gap.detail.startswith(("ssh", tools.NOT_READABLE))
        raise Gap(gap.outcome, gap.detail if is_plain else f"ssh: {gap.detail}") from None
