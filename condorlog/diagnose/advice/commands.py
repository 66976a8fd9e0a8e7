"""Builds the command lines that advice prints. Names come from logs, so each word is quoted for the shell."""

import shlex

from condorlog.model.identifiers import is_ip

_HOST_OF = {
    "negotiator": "the central manager",
    "collector": "the central manager",
    "schedd": "the submit host",
    "shadow": "the submit host",
}


def command(*words: str) -> str:
    return shlex.join(words)


def name_option(name: str | None) -> tuple[str, ...]:
    """`-name HOST`, or nothing if the logs give no name that HTCondor's tools could look up."""
    return ("-name", name) if name and not name.startswith("-") and not is_ip(name) else ()


def host_of(daemon: str) -> str:
    return _HOST_OF.get(daemon, "the execute host")


def _where(line: str, daemon: str, host: str | None) -> str:
    """Without a name, a tool asks the daemon of the host that it runs on."""
    return line if name_option(host) else f"{line}  # on {host_of(daemon)}"


def settings(daemon: str, host: str | None, *names: str) -> str:
    """Asks a running daemon for its own values, and where each was set."""
    return _where(command("condor_config_val", *name_option(host), f"-{daemon}", "-verbose", *names), daemon, host)


def for_job(tool: str, schedd: str | None, job: str | None, *words: str) -> str:
    """With no job, condor_q would show only the caller's own."""
    return _where(command(tool, *name_option(schedd), job or "-allusers", *words), "schedd", schedd)
