"""Advice for claims and activations that fail."""

from condorlog.diagnose.advice.case import Case
from condorlog.diagnose.advice.commands import command, for_job, name_option, settings
from condorlog.diagnose.advice.connections import compare_methods, let_in, no_connection, ping
from condorlog.diagnose.advice.missing import fetch
from condorlog.diagnose.advice.requirements import clause_steps
from condorlog.diagnose.attempts.refusal import refusal_of
from condorlog.diagnose.results import OWNER, Step


def refused(case: Case) -> list[Step]:
    if case.variant == "untold":
        return case.missing()
    if case.variant == "authorization":
        return [case.startd(let_in(case, "DAEMON", case.there), "ALLOW_DAEMON", "DENY_DAEMON")]
    if case.variant not in ("start", "slot", "split", "size", "job"):
        if case.attempt.by("startd"):
            return [
                Step(
                    "The slot was changing state, and the schedd tries again by itself. If this goes on, check "
                    "that its ads reach the collector.",
                    (settings("startd", case.machine, "UPDATE_INTERVAL"),),
                )
            ]
        return [Step(no_connection(case.variant, case.submit_host, case.there, "startd")), *case.missing()]
    slot = (
        ("-machine", case.attempt.slot)
        if case.attempt.slot
        and name_option(case.machine)
        and name_option(case.attempt.slot)
        and "@" in case.attempt.slot
        and case.verdict.stage == "claim"
        else ()
    )
    job = case.pool.jobs.get((case.schedd, case.job or ""))
    if case.variant == "job" and job and job.analysis and (requirements := job.analysis[1].requirements):
        return clause_steps(requirements.value, job.analysis[1].attributes, known_false=False)
    if case.variant == "job":
        text = (
            "The job's Requirements is true for the collector's copy of the slot, and false on the machine. Look "
            "for a clause on a value that changes, or that the startd does not know."
        )
        return [Step(text, (for_job("condor_q", case.schedd, case.job, "-better-analyze", *slot),), OWNER)]
    if case.variant == "size":
        return [
            case.startd(
                "The collector's ad showed more than the slot had left. Once is harmless. If it goes on, check "
                "how often the machine reports.",
                "UPDATE_INTERVAL",
            )
        ]
    refusal = refusal_of(case.attempt.by("startd"), case.attempt.by("shadow"))
    if stray := refusal.collector_attribute:
        text = (
            f"Find where START is set, and take {stray} out of it. The job will then stop being matched to "
            f"{case.there}; to let it run there, drop the other false clauses too. Then run condor_reconfig there."
        )
    elif case.verdict.cause == "activation_refused":
        text = (
            "START was true at the claim and false a moment later. Take out what changes in between, such as "
            "JobStatus, time or load, then run condor_reconfig there."
        )
    elif case.variant == "split":
        text = (
            "If it happened once, the slot had just filled up. If it goes on, find the clause of START that is "
            "false on the machine and true in the collector's copy."
        )
    else:
        text = "Find the clause of START that is false on the machine, although it is true in the collector's copy."
    rounding = (
        ("MODIFY_REQUEST_EXPR_REQUESTCPUS", "MODIFY_REQUEST_EXPR_REQUESTMEMORY") if case.variant == "split" else ()
    )
    steps = [
        case.startd(
            text + " The startd also rounds each request up, which can push it over what is left." * bool(rounding),
            "START",
            *rounding,
        )
    ]
    flags = [name for clause in refusal.clauses for name, value in clause.job_attributes.items() if value == "true"]
    if flags and case.job:
        steps.append(
            Step(
                f"If the job does not need {flags[0]}:",
                (for_job("condor_qedit", case.schedd, case.job, flags[0], "false"),),
                OWNER,
            )
        )
    return steps


def claim_denied(case: Case) -> list[Step]:
    if case.variant == "authentication":
        return [compare_methods("DAEMON", ("startd", case.machine), ("schedd", case.schedd))]
    level = case.verdict.evidence[0].get("level") or "DAEMON"
    text = let_in(case, level, case.there)
    return [
        case.startd(text, f"ALLOW_{level}", f"DENY_{level}"),
        *ping("STARTD", case.machine, level, case.submit_host),
    ]


def startd_unreachable(case: Case) -> list[Step]:
    text = no_connection(case.variant, case.submit_host, case.there, "startd")
    if case.variant in ("refused", "timeout", "connect") and any(
        stream.covers(case.attempt.time) for stream in case.pool.streams("startd", case.machine)
    ):
        text = (
            f"The startd on {case.there} was running, so look for a firewall that "
            f"{'rejects' if case.variant == 'refused' else 'drops'} connections from {case.submit_host} to its port "
            "(9618 by default)."
        )
    steps = [Step(text), *ping("STARTD", case.machine, "READ", case.submit_host)]
    return steps + (fetch(case.pool, "master", case.machine) if case.variant == "closed" else [])


def match_timed_out(case: Case) -> list[Step]:
    if case.variant == "handshake":
        return [
            Step(
                "A peer that offers an old security session is turned away once, and then makes a new one. If "
                "it goes on, the schedd's log has the error."
            ),
            *fetch(case.pool, "schedd", case.schedd, case.attempt.time),
        ]
    if not case.attempt.by("startd").first("match_timed_out"):
        return [
            case.startd(
                "A claim waits while the job that it preempts retires. Check how long that may take.",
                "MAXJOBRETIREMENTTIME",
            ),
            *case.missing(),
        ]
    steps = [
        case.startd(
            "The schedd was too slow, or could not get through. Check its load and its path to this machine, "
            "or allow it more time.",
            "MATCH_TIMEOUT",
        )
    ]
    return steps + ([] if case.attempt.by("schedd") else fetch(case.pool, "schedd", case.schedd, case.attempt.time))


def claim_unknown(case: Case) -> list[Step]:
    if case.variant == "fetched":
        return [
            case.startd(
                "A fetch hook and the negotiator compete for this slot, and the job is simply matched again. "
                "To avoid that, give the hook slots of its own.",
                "STARTD_JOB_HOOK_KEYWORD",
            )
        ]
    heard = command(
        "condor_status", *(name_option(case.machine)[1:]), "-af", "Name", "DaemonStartTime", "LastHeardFrom"
    )
    return [
        Step(
            "Once, after a restart or a race for the slot, is harmless. If it goes on, the updates of "
            f"{case.there} do not reach the collector: see how old its ad is.",
            (heard, settings("startd", case.machine, "COLLECTOR_HOST", "UPDATE_INTERVAL")),
        )
    ]


def claim_lost(case: Case) -> list[Step]:
    if case.variant == "lease":
        text = (
            f"The startd heard nothing from the schedd for a whole lease. Check whether {case.submit_host} was "
            "down, and the network between the two."
        )
        return [
            Step(text, (command("condor_status", "-schedd", *name_option(case.schedd)[1:]),)),
            *fetch(case.pool, "schedd", case.schedd, case.verdict.time),
        ]
    if case.attempt.by("startd").first("withdrawn_by_policy"):
        return [
            case.startd(
                "START is true in the collector's copy of the slot, and false on the machine. Find the clause "
                "that differs.",
                "START",
            )
        ]
    return case.missing()
