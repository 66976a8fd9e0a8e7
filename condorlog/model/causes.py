"""Every cause: the step at which it strikes, what it means, what shows it and what to do about it."""

from enum import Enum, IntEnum, auto
from typing import NamedTuple


class Confidence(IntEnum):
    possible = 0
    likely = 1
    certain = 2


class Severity(IntEnum):
    note = 0
    warning = 1
    error = 2


class Blame(Enum):
    """What the attempts of one finding have in common."""

    POOL = auto()
    SCHEDD = auto()
    MACHINE = auto()
    JOB = auto()


class Cause(NamedTuple):
    stage: str | None
    """None if it depends on the attempt."""
    blame: Blame
    verb: str
    """Counts attempts, as in "15 refused"."""
    meaning: str
    evidence: str
    advice: str


CAUSES = {
    "schedd_unreachable": Cause(
        "negotiation",
        Blame.SCHEDD,
        "unreachable",
        "The negotiator could not talk to the schedd, so none of its jobs was considered.",
        "NegotiatorLog: a failed connection or a timeout, then `Ignoring submitter for this cycle`. SchedLog "
        "is silent.",
        "Check that the schedd runs and answers, and that the central manager can reach its port.",
    ),
    "negotiation_denied": Cause(
        "negotiation",
        Blame.SCHEDD,
        "denied",
        "The schedd would not negotiate with this negotiator.",
        'SchedLog: `PERMISSION DENIED` for NEGOTIATE, or `Unknown negotiator`. NegotiatorLog: `Received "DENIED"`.',
        "Check ALLOW_NEGOTIATOR and DENY_NEGOTIATOR on the submit host, or the authentication methods of both hosts.",
    ),
    "collector_unreachable": Cause(
        "negotiation",
        Blame.POOL,
        "aborted",
        "The negotiator could not fetch the pool's ads, or a daemon's own ads do not get to the collector.",
        "NegotiatorLog: `Couldn't fetch ads`, then `Aborting negotiation cycle`. Other logs: updates that keep "
        "failing.",
        "Check that the collector runs, and that COLLECTOR_HOST names it.",
    ),
    "no_machines": Cause(
        "negotiation",
        Blame.POOL,
        "without machines",
        "Jobs were waiting, and the collector knew no slot.",
        "NegotiatorLog: `Public ads include N submitter, 0 startd`.",
        "Check that the startds run and may advertise, and that NEGOTIATOR_SLOT_CONSTRAINT does not hide them.",
    ),
    "slow_negotiation": Cause(
        "negotiation",
        Blame.POOL,
        "skipped",
        "Cycles take five minutes or more, or a time limit cuts a submitter short. Findings only.",
        "NegotiatorLog: the cycles' lengths, and `skipped because of time limits` or `Reached deadline`.",
        "Look for a slow schedd or a submitter with very many different requests, and review the time limits.",
    ),
    "schedd_limit": Cause(
        "negotiation",
        Blame.SCHEDD,
        "withheld",
        "The schedd offers no jobs, because of a limit of its own. Findings only.",
        "SchedLog: `Reached MAX_JOBS_RUNNING`, `Swap space exhausted` or the matchmaking curb.",
        "Wait for running jobs to end, or review the limit that the line names.",
    ),
    "no_match": Cause(
        "match",
        Blame.JOB,
        "rejected",
        "No free slot fitted the job. Either the pool was full, or no machine can take this job.",
        "NegotiatorLog: `Rejected ...: no match found`. Certain only if slots stood idle meanwhile.",
        "In a full pool, wait. Otherwise find the requirement that no slot meets, with `condor_q -better-analyze`.",
    ),
    "concurrency_limit": Cause(
        "match",
        Blame.JOB,
        "rejected",
        "A concurrency limit that the job asks for is used up.",
        "NegotiatorLog: `Rejected ...: concurrency limit NAME reached`.",
        "Wait for a job that holds the limit to end, or raise NAME_LIMIT on the central manager.",
    ),
    "quota_exceeded": Cause(
        "match",
        Blame.JOB,
        "rejected",
        "The job's accounting group is at its quota, or its submitter at a ceiling.",
        "NegotiatorLog: a rejection in a cycle whose quota table shows the group at its quota.",
        "Wait for the group's jobs to end, raise GROUP_QUOTA_<group>, or let the group accept surplus.",
    ),
    "insufficient_priority": Cause(
        "match",
        Blame.JOB,
        "rejected",
        "A slot would fit, but the submitter has had its fair share of the pool.",
        "NegotiatorLog: `Rejected ...: submitter limit exceeded`, `fair share exceeded` or `insufficient priority`.",
        "Wait, or look at the priorities with `condor_userprio`.",
    ),
    "preemption_refused": Cause(
        "match",
        Blame.JOB,
        "rejected",
        "The slots that fit run other users' jobs, and policy does not preempt them. This is a full pool.",
        "NegotiatorLog: `Rejected ...: PREEMPTION_REQUIREMENTS == False`.",
        "Wait. To share busy slots sooner, review PREEMPTION_REQUIREMENTS and CLAIM_WORKLIFE.",
    ),
    "claim_refused": Cause(
        "claim",
        Blame.MACHINE,
        "refused",
        "The negotiator made a match, and the startd refused the claim: START or the job's Requirements was "
        "false there.",
        "SchedLog: `Request was NOT accepted`. StartLog: the reason, then `claiming protocol failed`.",
        "Find the clause that is true in the collector's copy of the slot and false on the machine.",
    ),
    "claim_denied": Cause(
        "claim",
        Blame.MACHINE,
        "denied",
        "The startd did not authorize the schedd, or the two could not authenticate.",
        'StartLog: `PERMISSION DENIED` for REQUEST_CLAIM. SchedLog: `Received "DENIED"` or an AUTHENTICATE error.',
        "Check ALLOW_DAEMON and DENY_DAEMON on the machine, or the authentication methods of both hosts.",
    ),
    "startd_unreachable": Cause(
        "claim",
        Blame.MACHINE,
        "unreachable",
        "The schedd could not reach the machine that it was matched to.",
        "SchedLog: `Failed to send REQUEST_CLAIM` after a failed connection. StartLog is silent.",
        "Check that the startd runs, and the firewall, NETWORK_INTERFACE and CCB_ADDRESS between the two hosts.",
    ),
    "match_timed_out": Cause(
        "claim",
        Blame.MACHINE,
        "timed out",
        "The match was not turned into a claim in time.",
        "StartLog: `match timed out`. SchedLog: `Timed out requesting claim`.",
        "Check the path from the schedd to the startd, the schedd's load, and MATCH_TIMEOUT.",
    ),
    "claim_unknown": Cause(
        "claim",
        Blame.MACHINE,
        "stale",
        "The startd did not know the claim ID that the negotiator handed out: the collector's ad was stale.",
        "StartLog: `can't find resource with ClaimId` for a request or an activation, or an unknown claim session.",
        "Check that the machine's updates reach the collector, and whether its startd restarted.",
    ),
    "claim_lost": Cause(
        "claim",
        Blame.MACHINE,
        "dropped",
        "The claim was dropped: by the machine's policy before a job started, or because its lease ran out.",
        "StartLog: `START is false` just after the claim, or `claim lease expired`. SchedLog: no answer to the "
        "request.",
        "For policy, review START. For a lease, check the schedd's uptime and the network between the two.",
    ),
    "activation_refused": Cause(
        "activation",
        Blame.MACHINE,
        "refused",
        "The startd granted the claim, then would not start the job on it.",
        "StartLog: `Requirements check failed!`. ShadowLog: `was REFUSED`. SchedLog: exit status 108.",
        "Look in START for a value that changes between claim and activation, such as JobStatus, time or load.",
    ),
    "starter_failed": Cause(
        "activation",
        Blame.MACHINE,
        "failed",
        "The starter failed on the machine, through no fault of the job.",
        "StarterLog has the reason. StartLog: the starter exits with a status other than 0, or dies on a signal.",
        "Take the machine out of service, then mend what the StarterLog names: often EXECUTE or an account.",
    ),
    "shadow_failed": Cause(
        "activation",
        Blame.SCHEDD,
        "failed",
        "The schedd had a claim, and could not run a shadow for it.",
        "SchedLog: `CreateProcess(...) failed`, or a shadow that exits with status 44, 105 or 110.",
        "Check SHADOW, the space for LOG, and the limits on processes and memory of the submit host.",
    ),
    "evicted": Cause(
        "execution",
        Blame.MACHINE,
        "evicted",
        "The job ran, and was made to leave the machine.",
        "StartLog: the reason, then a busy slot goes to Preempting. The submit side shows only exit status 107.",
        "Review the policy that the StartLog names: PREEMPT, RANK, draining, or MAXJOBRETIREMENTTIME.",
    ),
    "connection_lost": Cause(
        "execution",
        Blame.MACHINE,
        "disconnected",
        "The shadow lost its starter, and did not get it back.",
        "ShadowLog: `Can no longer talk to condor_starter`, and no `Reconnect SUCCESS`.",
        "Check whether the machine went down, and idle timeouts of firewalls between the two hosts.",
    ),
    "job_held": Cause(
        None,
        Blame.JOB,
        "held",
        "The job was put on hold, mostly because of its own files or program.",
        "SchedLog: `Putting job on hold`. The reason is in ShadowLog, StarterLog or the job event log.",
        "Mend what the hold reason names, then release the job.",
    ),
    "shadow_exception": Cause(
        None,
        Blame.SCHEDD,
        "failed",
        "The shadow died of an error or a signal.",
        'ShadowLog: `ERROR "..." at line`. SchedLog: exit status 4, or `died with signal`.',
        "Act on the quoted error. For more, set SHADOW_DEBUG = D_FULLDEBUG.",
    ),
    "daemon_crashed": Cause(
        None,
        Blame.MACHINE,
        "crashed",
        "A daemon crashed or was killed, or its host lost power. Findings only.",
        "MasterLog: `died due to signal`. Its own log: a stack dump, a fatal `ERROR`, or a start with no stop "
        "before it.",
        "Read the lines before the crash, keep any core file in LOG, and report it with the version.",
    ),
    "ok": Cause(
        None,
        Blame.JOB,
        "ran",
        "The job started, and nothing shows it failing later. Its own exit code does not matter.",
        "SchedLog and ShadowLog: exit status 100 or 115, or a run that is still going.",
        "Nothing.",
    ),
    "unknown": Cause(
        None,
        Blame.JOB,
        "unexplained",
        "These logs cannot tell.",
        "The story stops at a daemon whose log is missing, or that log does not cover the time.",
        "Fetch the log that condorlog names, and run it again.",
    ),
}
