"""Advice for a negotiator that does not get as far as a request."""

from condorlog.diagnose.advice.case import Case
from condorlog.diagnose.advice.commands import command, host_of, name_option, settings
from condorlog.diagnose.advice.connections import compare_methods, let_in, no_connection, ping
from condorlog.diagnose.advice.missing import fetch
from condorlog.diagnose.attempts.network import SECURITY
from condorlog.diagnose.results import Step

NO_STARTD_REPORTS = Step(
    "If condor_status lists no machine: on an execute host, check that the startd runs and where it reports. "
    "PERMISSION DENIED in the CollectorLog means that ALLOW_ADVERTISE_STARTD lacks it.",
    ("condor_who -daemons", "condor_config_val -verbose COLLECTOR_HOST DAEMON_LIST"),
)


def schedd_unreachable(case: Case) -> list[Step]:
    streams = case.pool.streams("schedd", case.schedd)
    if case.variant == "closed" and any(
        next(stream.events({"negotiator_command_unexpected"}), None) for stream in streams
    ):
        return [
            Step(
                "The schedd hangs up because the two are out of step in their protocol. Compare their "
                "versions, and bring the older up to date.",
                ("condor_status -any -af MyType Name CondorVersion",),
            )
        ]
    text = no_connection(case.variant, "the central manager", case.submit_host, "schedd")
    if not name_option(case.schedd):
        return [
            Step(text, (f"condor_q -totals  # on {host_of('schedd')}",)),
            *fetch(case.pool, "schedd", case.schedd, case.verdict.time),
        ]
    steps = [
        Step(f"{text} Test it from the central manager:", (command("condor_q", *name_option(case.schedd), "-totals"),))
    ]
    return steps + (fetch(case.pool, "master", case.schedd) if case.variant == "closed" else [])


def negotiation_denied(case: Case) -> list[Step]:
    if case.variant == "authentication":
        return [compare_methods("NEGOTIATOR", ("schedd", case.schedd), ("negotiator", case.central_manager))]
    if case.variant == "unknown_negotiator":
        text = "The schedd serves only its own pool's negotiator and those it flocks to. Check these:"
        return [Step(text, (settings("schedd", case.schedd, "COLLECTOR_HOST", "FLOCK_TO"),))]
    text = let_in(case, "NEGOTIATOR", case.submit_host)
    return [
        Step(text, (settings("schedd", case.schedd, "ALLOW_NEGOTIATOR", "DENY_NEGOTIATOR"),)),
        *ping("SCHEDD", case.schedd, "NEGOTIATOR", "the central manager"),
    ]


def collector_unreachable(case: Case) -> list[Step]:
    text = no_connection(case.variant, "the negotiator", "the collector's host", "collector")
    if case.variant in SECURITY:
        text = "The collector turns the negotiator away. Check ALLOW_NEGOTIATOR and the authentication methods there."
    return [
        Step(f"{text} On the central manager:", ("condor_config_val -verbose COLLECTOR_HOST", "condor_status -total"))
    ]


def no_machines(case: Case) -> list[Step]:
    hidden = settings("negotiator", case.central_manager, "NEGOTIATOR_SLOT_CONSTRAINT")
    return [
        Step(
            "If condor_status lists machines, the negotiator is set to ignore them.", ("condor_status -total", hidden)
        ),
        NO_STARTD_REPORTS,
    ]
