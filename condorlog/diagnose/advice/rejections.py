"""Advice for a job that the negotiator turns away."""

from condorlog.diagnose.advice.commands import for_job, settings
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import OWNER, Step


def rejection_steps(pool: Pool, cause: str, schedd: str | None, job: str | None, subject: str | None) -> list[Step]:
    manager = pool.central_manager
    match cause:
        case "concurrency_limit":
            names = [
                f"{name.strip().upper()}_LIMIT"
                for name in (subject or "").split(",")
                if name.strip() and not name.strip().startswith("-")
            ]
            return [
                Step(
                    "Wait, or raise the limit on the central manager and run condor_reconfig there.",
                    (settings("negotiator", manager, *names, "CONCURRENCY_LIMIT_DEFAULT"),),
                )
            ]
        case "quota_exceeded":
            names = [f"GROUP_QUOTA_{subject}", f"GROUP_QUOTA_DYNAMIC_{subject}"] if subject else []
            text = "Wait, raise the quota, or let the group use idle slots with GROUP_ACCEPT_SURPLUS."
            return [
                Step(text, ("condor_userprio -quotas", settings("negotiator", manager, *names, "GROUP_ACCEPT_SURPLUS")))
            ]
        case "insufficient_priority":
            return [
                Step(
                    "Wait, or compare the submitters' priorities. A share smaller than a whole partitionable "
                    "slot can also keep a job out.",
                    ("condor_userprio -all",),
                )
            ]
        case "preemption_refused":
            return [
                Step(
                    "Wait. To have busy slots change hands sooner, allow preemption, or shorten CLAIM_WORKLIFE "
                    "on the machines.",
                    (settings("negotiator", manager, "PREEMPTION_REQUIREMENTS"),),
                )
            ]
    text = "The logs do not say which requirement fails. This counts the slots that each one rules out:"
    return [Step(text, (for_job("condor_q", schedd, job, "-better-analyze"),), OWNER)]
