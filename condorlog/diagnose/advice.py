"""What to do about a failed attempt: steps with the real names filled in."""

from collections.abc import Callable

from condorlog.diagnose.finding import OWNER, Step, command, name_option
from condorlog.diagnose.missing import fetch, missing_for
from condorlog.diagnose.refusal import refusal_of
from condorlog.diagnose.scene import Scene
from condorlog.diagnose.verdict import Verdict
from condorlog.identifiers import short_host

COLLECTOR_ATTRIBUTES = (
    "LastHeardFrom",
    "UpdatesTotal",
    "UpdatesSequenced",
    "UpdatesLost",
    "UpdatesHistory",
    "AuthenticatedIdentity",
)


def settings(daemon: str, host: str | None, *names: str) -> str:
    """Asks a running daemon for its own values, and where each was set."""
    return command("condor_config_val", *name_option(host), f"-{daemon}", "-verbose", *names)


def for_job(tool: str, schedd: str | None, job: str | None, *words: str) -> str:
    return command(tool, *name_option(schedd), *filter(None, [job]), *words)


class _Case:
    def __init__(self, scene: Scene, verdict: Verdict) -> None:
        self.scene, self.verdict, self.variant = scene, verdict, verdict.variant
        self.attempt = verdict.attempt
        self.machine, self.schedd, self.job = self.attempt.machine, self.attempt.schedd, self.attempt.job_id
        self.there = short_host(self.machine) if self.machine else "the machine"
        self.submit_host = short_host(self.schedd) if self.schedd else "the submit host"
        self.central_manager = scene.negotiator.host if scene.negotiator else None

    def missing(self) -> list[Step]:
        return missing_for(self.scene, self.verdict)

    def startd(self, text: str, *names: str) -> Step:
        return Step(text, (settings("startd", self.machine, *names),))


def advise(scene: Scene, verdict: Verdict) -> list[Step]:
    return _ADVISERS[verdict.cause](_Case(scene, verdict))


def _no_connection(variant: str, caller: str, host: str, daemon: str) -> str:
    return {
        "refused": f"Nothing accepts the connection: HTCondor is down on {host}, or a firewall there rejects {caller}.",
        "timeout": f"Packets from {caller} vanish: a firewall drops them, or {host} is off.",
        "connect": f"Check that {host} is up, and that {caller} can reach its HTCondor port (9618 by default).",
        "no_route": f"{host} is off, or advertises an address that {caller} cannot reach: check NETWORK_INTERFACE there.",
        "name": f"Check the name of {host} in the configuration and in DNS.",
        "silent": f"The port is open and the {daemon} does not answer: it hangs or is overloaded. Look at its process on {host}.",
        "closed": f"The port answers and the {daemon} does not: it has died or is restarting. Its MasterLog says which.",
        "ccb": f"The {daemon} is reached through CCB, and did not connect back. Check CCB_ADDRESS on {host}, and that it can reach {caller}.",
    }.get(variant, f"Check that the {daemon} on {host} runs, and that {caller} can reach it.")


def _ping(kind: str, host: str | None, level: str, origin: str) -> Step:
    return Step(
        f"Test it from {origin}, as root:",
        (command("condor_ping", "-verbose", "-type", kind, *name_option(host), level),),
    )


def _authentication(ours: tuple[str, str | None], theirs: tuple[str, str | None]) -> Step:
    names = (
        "SEC_DEFAULT_AUTHENTICATION_METHODS",
        "SEC_DAEMON_AUTHENTICATION_METHODS",
        "SEC_CLIENT_AUTHENTICATION_METHODS",
    )
    text = "This is authentication, so ALLOW settings will not help. The two hosts need a method in common, and its credential (token or pool password). Compare:"
    return Step(text, (settings(*ours, *names), settings(*theirs, *names)))


def _schedd_unreachable(case: _Case) -> list[Step]:
    text = _no_connection(case.variant, "the central manager", case.submit_host, "schedd")
    steps = [
        Step(f"{text} Test it from the central manager:", (command("condor_q", *name_option(case.schedd), "-totals"),))
    ]
    return steps + (fetch(case.scene, "master", case.schedd) if case.variant == "closed" else [])


def _negotiation_denied(case: _Case) -> list[Step]:
    if case.variant == "authentication":
        return [_authentication(("schedd", case.schedd), ("negotiator", case.central_manager))]
    if case.variant == "unknown_negotiator":
        text = "The schedd serves only its own pool's negotiator and those it flocks to. Check these:"
        return [Step(text, (settings("schedd", case.schedd, "COLLECTOR_HOST", "FLOCK_TO"),))]
    text = f"Allow that identity on {case.submit_host}, then run condor_reconfig there. A DENY outranks an ALLOW."
    return [
        Step(text, (settings("schedd", case.schedd, "ALLOW_NEGOTIATOR", "DENY_NEGOTIATOR"),)),
        _ping("SCHEDD", case.schedd, "NEGOTIATOR", "the central manager"),
    ]


def _collector_unreachable(case: _Case) -> list[Step]:
    text = _no_connection(case.variant, "the negotiator", "the collector's host", "collector")
    if case.variant in ("authorization", "authentication"):
        text = "The collector turns the negotiator away. Check ALLOW_NEGOTIATOR and the authentication methods there."
    return [
        Step(f"{text} On the central manager:", ("condor_config_val -verbose COLLECTOR_HOST", "condor_status -total"))
    ]


def _no_machines(case: _Case) -> list[Step]:
    hidden = settings("negotiator", case.central_manager, "NEGOTIATOR_SLOT_CONSTRAINT")
    return [
        Step(
            "If condor_status lists machines, the negotiator is set to ignore them.", ("condor_status -total", hidden)
        ),
        Step(
            "If it lists none: on an execute host, check that the startd runs and where it reports. PERMISSION DENIED in the CollectorLog means that ALLOW_ADVERTISE_STARTD lacks it.",
            ("condor_who -daemons", "condor_config_val -verbose COLLECTOR_HOST DAEMON_LIST"),
        ),
    ]


def _refused(case: _Case) -> list[Step]:
    if case.variant == "untold":
        return case.missing()
    if case.variant == "authorization":
        return [
            case.startd(
                f"Allow the submit host on {case.there}. A DENY outranks an ALLOW.", "ALLOW_DAEMON", "DENY_DAEMON"
            )
        ]
    if case.variant not in ("start", "slot", "split", "size", "job"):
        if case.attempt.by_startd:
            return [
                Step(
                    "The slot was changing state, and the schedd tries again by itself. If this goes on, check that its ads reach the collector.",
                    (settings("startd", case.machine, "UPDATE_INTERVAL"),),
                )
            ]
        return [Step(_no_connection(case.variant, case.submit_host, case.there, "startd")), *case.missing()]
    slot = (
        ("-machine", case.attempt.slot)
        if case.attempt.slot and "@" in case.attempt.slot and case.verdict.stage == "claim"
        else ()
    )
    if case.variant == "job":
        text = "The job's Requirements is true for the collector's copy of the slot, and false on the machine. Look for a clause on a value that changes, or that the startd does not know."
        return [Step(text, (for_job("condor_q", case.schedd, case.job, "-better-analyze", *slot),), OWNER)]
    if case.variant == "size":
        return [
            case.startd(
                "The collector's ad showed more than the slot had left. Once is harmless. If it goes on, check how often the machine reports.",
                "UPDATE_INTERVAL",
            )
        ]
    clauses = refusal_of(case.attempt.by_startd, case.attempt.by_shadow).clauses
    if stray := next((name for name in COLLECTOR_ATTRIBUTES if any(name in clause.text for clause in clauses)), None):
        text = f"Find where START is set, and take {stray} out of it. The job will then stop being matched to {case.there}; to let it run there, drop the other false clauses too. Then run condor_reconfig there."
    elif case.verdict.cause == "activation_refused":
        text = "START was true at the claim and false a moment later. Take out what changes in between, such as JobStatus, time or load, then run condor_reconfig there."
    else:
        text = "Find the clause of START that is false on the machine, although it is true in the collector's copy."
    steps = [case.startd(text, "START")]
    flags = [name for clause in clauses for name, value in clause.job_attributes.items() if value == "true"]
    if flags and case.job:
        steps.append(
            Step(
                f"If the job does not need {flags[0]}:",
                (for_job("condor_qedit", case.schedd, case.job, flags[0], "false"),),
                OWNER,
            )
        )
    return steps


def _claim_denied(case: _Case) -> list[Step]:
    if case.variant == "authentication":
        return [_authentication(("startd", case.machine), ("schedd", case.schedd))]
    level = case.verdict.evidence[0].get("level") or "DAEMON"
    text = f"Allow that identity on {case.there}, then run condor_reconfig there. A DENY outranks an ALLOW."
    return [
        case.startd(text, f"ALLOW_{level}", f"DENY_{level}"),
        _ping("STARTD", case.machine, level, case.submit_host),
    ]


def _startd_unreachable(case: _Case) -> list[Step]:
    text = _no_connection(case.variant, case.submit_host, case.there, "startd")
    if case.variant in ("refused", "timeout", "connect") and any(
        stream.covers(case.attempt.time) for stream in case.scene.streams("startd", case.machine)
    ):
        text = f"The startd on {case.there} was running, so look for a firewall that {'rejects' if case.variant == 'refused' else 'drops'} connections from {case.submit_host} to its port (9618 by default)."
    steps = [
        Step(
            f"{text} Test it from {case.submit_host}:",
            (command("condor_ping", "-type", "STARTD", *name_option(case.machine), "READ"),),
        )
    ]
    return steps + (fetch(case.scene, "master", case.machine) if case.variant == "closed" else [])


def _match_timed_out(case: _Case) -> list[Step]:
    if not case.attempt.by_startd.first("match_timed_out"):
        return [
            case.startd(
                "A claim waits while the job that it preempts retires. Check how long that may take.",
                "MAXJOBRETIREMENTTIME",
            ),
            *case.missing(),
        ]
    steps = [
        case.startd(
            "The schedd was too slow, or could not get through. Check its load and its path to this machine, or allow it more time.",
            "MATCH_TIMEOUT",
        )
    ]
    return steps + ([] if case.attempt.by_schedd else fetch(case.scene, "schedd", case.schedd, case.attempt.time))


def _claim_unknown(case: _Case) -> list[Step]:
    heard = command(
        "condor_status", *(name_option(case.machine)[1:]), "-af", "Name", "DaemonStartTime", "LastHeardFrom"
    )
    return [
        Step(
            f"Once, after a restart or a race for the slot, is harmless. If it goes on, the updates of {case.there} do not reach the collector: see how old its ad is.",
            (heard, settings("startd", case.machine, "COLLECTOR_HOST", "UPDATE_INTERVAL")),
        )
    ]


def _claim_lost(case: _Case) -> list[Step]:
    if case.variant == "lease":
        text = f"The startd heard nothing from the schedd for a whole lease. Check whether {case.submit_host} was down, and the network between the two."
        return [
            Step(text, (command("condor_status", "-schedd", *name_option(case.schedd)[1:]),)),
            *fetch(case.scene, "schedd", case.schedd, case.verdict.time),
        ]
    if case.attempt.by_startd.first("withdrawn_by_policy"):
        return [
            case.startd(
                "START is true in the collector's copy of the slot, and false on the machine. Find the clause that differs.",
                "START",
            )
        ]
    return case.missing()


def _starter_failed(case: _Case) -> list[Step]:
    detail = case.verdict.detail or ""
    if case.variant == "signal":
        return [
            Step(
                f"Find what killed the starter on {case.there}: look for the OOM killer in the kernel's log, and for a core file in LOG."
            ),
            *(case.missing() if not case.attempt.by_starter else []),
        ]
    if case.variant == "untold":
        return case.missing()
    if case.variant == "spawn":
        return [case.startd("Check that the starter's program is there and can be run.", "STARTER")]
    if "create dir" in detail or "stat failed" in detail:
        return [
            case.startd(
                f"Check that EXECUTE on {case.there} is a directory that condor can write to, with space left.",
                "EXECUTE",
            )
        ]
    if "Uid for" in detail or "what user" in detail:
        return [
            case.startd(
                f"Give the job's owner an account on {case.there}, or review these.", "UID_DOMAIN", "SOFT_UID_DOMAIN"
            )
        ]
    return [
        Step(f"Mend on {case.there} what the quoted error names."),
        *(case.missing() if not case.attempt.by_starter else []),
    ]


def _shadow_failed(case: _Case) -> list[Step]:
    if case.variant == "spawn":
        return [
            Step(
                f"Check that the shadow's program on {case.submit_host} is there and can be run.",
                (settings("schedd", case.schedd, "SHADOW"),),
            )
        ]
    return [
        Step(
            f"On {case.submit_host}, check the owner's account, the space for the ShadowLog, and the limits on memory and processes.",
            (settings("schedd", case.schedd, "SHADOW_LOG", "MAX_JOBS_RUNNING"),),
        )
    ]


def _shadow_exception(case: _Case) -> list[Step]:
    if case.variant == "signal":
        return [
            Step(
                f"Find what killed the shadow on {case.submit_host}: look for the OOM killer in the kernel's log, and for a core file in LOG."
            )
        ]
    if case.variant == "untold":
        return case.missing()
    return [
        Step(
            f"Act on the quoted error. For more, set SHADOW_DEBUG = D_FULLDEBUG on {case.submit_host} and run condor_reconfig there."
        )
    ]


def _evicted(case: _Case) -> list[Step]:
    match case.variant:
        case "preempt":
            return [
                case.startd(
                    "This is the machine's policy at work. If it is not meant, review it.",
                    "PREEMPT",
                    "MAXJOBRETIREMENTTIME",
                )
            ]
        case "rank":
            return [
                case.startd(
                    "The machine preferred another job. To let running jobs finish first, give them retirement time.",
                    "RANK",
                    "MAXJOBRETIREMENTTIME",
                )
            ]
        case "priority":
            return [
                Step(
                    "A user with better priority took the slot. If that is not meant, review this.",
                    (settings("negotiator", case.central_manager, "PREEMPTION_REQUIREMENTS"),),
                )
            ]
        case "shutdown" | "drain":
            return [
                case.startd(
                    "Someone asked for this. To let jobs finish first, give them retirement time, or use condor_off -peaceful.",
                    "MAXJOBRETIREMENTTIME",
                )
            ]
        case "vacate" | "vacated":
            return [
                Step(
                    "Someone asked for this, with condor_vacate or condor_vacate_job. The job goes back to the queue by itself."
                )
            ]
        case "memory":
            return [
                case.startd(
                    "The machine offers more memory than it can give. Reserve some for the system.",
                    "MEMORY",
                    "RESERVED_MEMORY",
                )
            ]
    return case.missing()


def _connection_lost(case: _Case) -> list[Step]:
    if case.variant:
        text = _no_connection(case.variant, case.submit_host, case.there, "startd")
    else:
        text = f"Check whether {case.there} or its startd went down, and whether a firewall between the two hosts cuts idle connections."
    return [
        Step(text),
        *fetch(case.scene, "master", case.machine),
        *fetch(case.scene, "startd", case.machine, case.verdict.time, case.attempt.slot)[: not case.attempt.by_startd],
    ]


def hold_steps(schedd: str | None, job: str | None, reason: str | None) -> list[Step]:
    release = (for_job("condor_release", schedd, job),) if job else ()
    if not reason:
        return [
            Step(
                "The reason is not in these logs, but the job has it. Mend that, then release the job.",
                (for_job("condor_q", schedd, job, "-hold"), *release),
                OWNER,
            )
        ]
    cures = {
        "via condor_hold": "Someone held it on purpose. To let it go on:",
        "memory": "Raise request_memory, which condor_qedit calls RequestMemory, then release the job.",
        "initial working directory": "Make that directory on the submit host, or correct initialdir. Then release the job.",
        "user log": "Make the job's log file writable by its owner, then release the job.",
        "executable": "Correct the executable's path, or let HTCondor transfer it, and submit again. If you put the program in place instead, release the job.",
        "as standard": "Make that file's directory exist and be open to the job's user on the machine, or let HTCondor transfer the files. Then release the job.",
        "reading from file": "A file that the submit description names is not there, or cannot be read. Put it in place, or correct transfer_input_files or transfer_output_files. Then release the job.",
    }
    cure = next(
        (text for words, text in cures.items() if words in reason), "Mend what the reason names, then release the job."
    )
    return [Step(cure, release, OWNER)]


_ADVISERS: dict[str, Callable[[_Case], list[Step]]] = {
    "schedd_unreachable": _schedd_unreachable,
    "negotiation_denied": _negotiation_denied,
    "collector_unreachable": _collector_unreachable,
    "no_machines": _no_machines,
    "claim_refused": _refused,
    "claim_denied": _claim_denied,
    "startd_unreachable": _startd_unreachable,
    "match_timed_out": _match_timed_out,
    "claim_unknown": _claim_unknown,
    "claim_lost": _claim_lost,
    "activation_refused": _refused,
    "starter_failed": _starter_failed,
    "shadow_failed": _shadow_failed,
    "shadow_exception": _shadow_exception,
    "evicted": _evicted,
    "connection_lost": _connection_lost,
    "job_held": lambda case: hold_steps(case.schedd, case.job, case.verdict.detail),
    "unknown": _Case.missing,
}
