"""Advice for a daemon that cannot reach another, or is not let in."""

from condorlog.diagnose.advice.case import Case
from condorlog.diagnose.advice.commands import command, name_option, settings
from condorlog.diagnose.results import Step


def no_connection(variant: str, caller: str, host: str, daemon: str) -> str:
    return {
        "refused": f"Nothing accepts the connection: HTCondor is down on {host}, or a firewall there rejects {caller}.",
        "timeout": f"Packets from {caller} vanish: a firewall drops them, or {host} is off.",
        "connect": f"Check that {host} is up, and that {caller} can reach its HTCondor port (9618 by default).",
        "no_route": (
            f"{host} is off, or advertises an address that {caller} cannot reach: check NETWORK_INTERFACE there."
        ),
        "name": f"Check the name of {host} in the configuration and in DNS.",
        "silent": (
            f"The port is open and the {daemon} does not answer: it hangs or is overloaded. Look at its process on "
            f"{host}."
        ),
        "closed": (
            f"The port answers and the {daemon} hangs up: it died, is restarting, or broke off. Its own log and the "
            "MasterLog say which."
        ),
        "ccb": (
            f"The {daemon} is reached through CCB, and did not connect back. Check CCB_ADDRESS on {host}, and that "
            f"it can reach {caller}."
        ),
    }.get(variant, f"Check that the {daemon} on {host} runs, and that {caller} can reach it.")


def ping(kind: str, host: str | None, level: str, origin: str) -> list[Step]:
    test = command("condor_ping", "-verbose", "-type", kind, *name_option(host), level)
    return [Step(f"Test it from {origin}, as root:", (test,))] if name_option(host) else []


def let_in(case: Case, level: str, host: str) -> str:
    detail = case.verdict.detail or ""
    if case.variant == "anonymous":
        return (
            f"It arrived with no identity of its own. Give it a credential that {host} accepts and maps to a name, "
            f"rather than widening ALLOW_{level}."
        )
    cure = (
        f"Take that host or identity out of DENY_{level}, which outranks any ALLOW"
        if "policy denies" in detail
        else f"Add that identity to ALLOW_{level}"
        if "no matching ALLOW" in detail
        else f"Add that identity to ALLOW_{level}, and see that DENY_{level} does not name it"
    )
    return f"{cure}. Then run condor_reconfig on {host}."


def compare_methods(level: str, ours: tuple[str, str | None], theirs: tuple[str, str | None]) -> Step:
    names = (
        "SEC_DEFAULT_AUTHENTICATION_METHODS",
        f"SEC_{level}_AUTHENTICATION_METHODS",
        "SEC_CLIENT_AUTHENTICATION_METHODS",
    )
    text = (
        "This is authentication, so ALLOW settings will not help. The two hosts need a method in common, and its "
        "credential (token or pool password). Compare:"
    )
    return Step(text, (settings(*ours, *names), settings(*theirs, *names)))
