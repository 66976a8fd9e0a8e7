"""Advice for runs that fail."""

from condorlog.diagnose.advice.case import Case
from condorlog.diagnose.advice.commands import settings
from condorlog.diagnose.advice.connections import no_connection, ping
from condorlog.diagnose.advice.missing import fetch
from condorlog.diagnose.results import Step


def starter_failed(case: Case) -> list[Step]:
    detail = case.verdict.detail or ""
    starter_log = [] if case.attempt.by("starter") else case.missing()
    if case.variant == "signal":
        return [
            Step(
                f"Find what killed the starter on {case.there}: look for the OOM killer in the kernel's log, "
                "and for a core file in LOG."
            ),
            *starter_log,
        ]
    if case.variant == "untold":
        return case.missing()
    if case.variant == "spawn":
        return [case.master("Check that the starter's program is there and can be run.", "STARTER")]
    if "procd" in detail.lower():
        return [
            Step(f"The starter could not use the procd. The ProcLog beside the StartLog on {case.there} says why."),
            *starter_log,
        ]
    if "create dir" in detail or "stat failed" in detail:
        return [
            case.master(
                f"Check that EXECUTE on {case.there} is a directory that condor can write to, with space left.",
                "EXECUTE",
            )
        ]
    if "Uid for" in detail or "what user" in detail:
        return [
            case.master(
                f"Give the job's owner an account on {case.there}, or review these.", "UID_DOMAIN", "SOFT_UID_DOMAIN"
            )
        ]
    return [
        Step(f"Mend on {case.there} what the quoted error names."),
        *starter_log,
    ]


def shadow_failed(case: Case) -> list[Step]:
    if case.variant == "spawn":
        return [
            Step(
                f"Check that the shadow's program on {case.submit_host} is there and can be run.",
                (settings("schedd", case.schedd, "SHADOW"),),
            )
        ]
    return [
        Step(
            f"On {case.submit_host}, check the owner's account, the space for the ShadowLog, and the limits on "
            "memory and processes.",
            (settings("schedd", case.schedd, "SHADOW_LOG", "MAX_JOBS_RUNNING"),),
        )
    ]


def shadow_exception(case: Case) -> list[Step]:
    if case.variant == "signal":
        return [
            Step(
                f"Find what killed the shadow on {case.submit_host}: look for the OOM killer in the kernel's "
                "log, and for a core file in LOG."
            )
        ]
    if case.variant == "untold":
        return case.missing()
    return [
        Step(
            f"Act on the quoted error. For more, set SHADOW_DEBUG = D_FULLDEBUG on {case.submit_host} and run "
            "condor_reconfig there."
        )
    ]


def evicted(case: Case) -> list[Step]:
    match case.variant:
        case "preempt":
            return [
                case.startd(
                    "This is the machine's policy at work. If it is not meant, change PREEMPT or give jobs "
                    "retirement time.",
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
                    "A user with better priority took the slot. If that is not meant, tighten PREEMPTION_REQUIREMENTS.",
                    (settings("negotiator", case.central_manager, "PREEMPTION_REQUIREMENTS"),),
                )
            ]
        case "retired":
            return [
                case.startd(
                    "The job had retirement time, and used it up. If such jobs should finish, lengthen it.",
                    "MAXJOBRETIREMENTTIME",
                    "PREEMPT",
                )
            ]
        case "drain":
            return [
                case.startd(
                    "Someone asked for this, with condor_drain or the defrag daemon. To let jobs finish first, "
                    "give them retirement time.",
                    "MAXJOBRETIREMENTTIME",
                )
            ]
        case "shutdown":
            return [
                case.startd(
                    "Someone asked for this. To let jobs finish first, give them retirement time, or use "
                    "condor_off -peaceful.",
                    "MAXJOBRETIREMENTTIME",
                )
            ]
        case "vacate" | "vacated":
            return [
                Step(
                    "Someone asked for this, with condor_vacate or condor_vacate_job. The job goes back to the "
                    "queue by itself."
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


def connection_lost(case: Case) -> list[Step]:
    own_logs = [stream for daemon in ("startd", "master") for stream in case.pool.streams(daemon, case.machine)]
    fell_silent = own_logs and all(stream.end <= case.verdict.time for stream in own_logs)
    if fell_silent and case.variant:
        text = (
            f"The logs of {case.there} stop before this, with no shutdown: look there for a power cut, a reboot or "
            "a kill."
        )
    elif case.variant:
        text = no_connection(case.variant, case.submit_host, case.there, "startd")
    else:
        text = (
            f"Check whether {case.there} or its startd went down, and whether a firewall cuts idle connections to it."
        )
    steps = [
        Step(f"{text} The job is matched again once its lease has run out."),
        *ping("STARTD", case.machine, "READ", case.submit_host),
    ]
    return steps + [step for daemon in ("startd", "master") for step in fetch(case.pool, daemon, case.machine)]
