"""A cause says which step failed. Each is defined here, with the words and advice for when no reason is known."""

from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.error_stacks import SECURITY
from condorlog.model.steps import ADMIN, CLAUSE_TESTS, MISSING_LOGS, OWNER, AnyStep, Audience, Fetch, Step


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
    GROUP = auto()
    """A site, a version of HTCondor or a user."""


POOL, SCHEDD, MACHINE, JOB, _ = Blame


class Cause(NamedTuple):
    name: str
    stage: str | None
    """None if it depends on the attempt."""
    blame: Blame
    verb: str
    """Counts attempts, as in "15 refused"."""
    headline: str
    """Heads its finding. The reason follows after a colon."""
    of_job: str
    """Follows a job's name. The reason follows after a colon, and what stands after one here gives way to it."""
    meaning: str
    evidence: str
    steps: Sequence[AnyStep] = (MISSING_LOGS,)
    then: Sequence[AnyStep] = ()
    """Follows the steps of every reason."""
    between: tuple[str, str] | None = None
    """The daemon that calls, and the one that is called."""
    follows_crash_of: tuple[str, ...] = ()
    worst: Severity = Severity.error
    """Its findings are no more severe than this."""
    is_wait: bool = False
    """The job has its slot and has not failed. It only does not start yet."""
    past: str | None = None
    """Heads a resolved finding, if `headline` is in the present tense."""

    @property
    def audience(self) -> Audience:
        return OWNER if self.blame is JOB else ADMIN


_TEST_PATH = Step("Test it from {caller_host}, as root:", c.ping("READ"))
_TIME_LIMITS = [f"NEGOTIATOR_MAX_TIME_PER_{part}" for part in ("CYCLE", "SUBMITTER", "SCHEDD")]
_AVOID = Step(
    'Meanwhile, keep new jobs off it. In the submit file, add Machine =!= "{full_machine}" to the requirements.',
    who=OWNER,
    only_if=said("avoidable"),
)
_OURS_AND_BROKEN = said("runs_no_job") & ~said("glidein", "shared")
_OUT_OF_SERVICE = [
    _AVOID,
    Step("Keep new jobs off {machine} until it is fixed.", c.STOP_NEW_JOBS, only_if=_OURS_AND_BROKEN),
    Step("When it is fixed, put it back into service.", c.START_STARTD, only_if=_OURS_AND_BROKEN),
]
COOL_DOWN = Step(
    "The job was put in cool-down, and is not matched until that ends. This sets how long it lasts:",
    c.settings("schedd", "SYSTEM_ON_VACATE_COOL_DOWN"),
    only_if=said("job_cooling_down"),
)
_WAITS = "{jobs_are} waiting"

_BEFORE_A_MATCH = [
    Cause(
        "schedd_unreachable", "negotiation", SCHEDD, "unreachable",
        "The negotiator cannot reach the schedd on {schedd}", "is idle: the negotiator cannot reach its schedd",
        "The negotiator could not talk to the schedd, so none of its jobs was considered.",
        "NegotiatorLog: a failed connection or a timeout, then `Ignoring submitter for this cycle`.",
        [Step("Check that the schedd on {schedd} runs, and that the central manager can reach it.")],
        [Step("Test it from the central manager:", c.TOTALS), Fetch("schedd", must_cover_failure=True)],
        ("negotiator", "schedd"), ("schedd",),
        past="The negotiator could not reach the schedd on {schedd}",
    ),
    Cause(
        "negotiation_denied", "negotiation", SCHEDD, "denied",
        "The schedd on {schedd} turns the negotiator away", "is idle: its schedd turns the negotiator away",
        "The schedd would not negotiate with this negotiator.",
        'SchedLog: `PERMISSION DENIED` for NEGOTIATE, or `Unknown negotiator`. NegotiatorLog: `Received "DENIED"`.',
        then=[Step("Test it from the central manager, as root:", c.ping("NEGOTIATOR"))],
        between=("negotiator", "schedd"),
        past="The schedd on {schedd} turned the negotiator away",
    ),
    Cause(
        "collector_unreachable", "negotiation", POOL, "aborted",
        "The negotiator cannot reach the collector", "is idle: the collector cannot be reached",
        "The negotiator could not fetch the pool's ads, or a daemon's own ads do not get to the collector.",
        "NegotiatorLog: `Couldn't fetch ads`. Other logs: updates that keep failing.",
        [],
        [Step("On {caller_host}, check that this names the central manager, and that the collector answers:",
              c.local_settings("COLLECTOR_HOST"), c.POOL_TOTALS,
              only_if=~said("trouble", how=SECURITY) & ~said("flocking", "token_requested", "collector_switched_off")),
         Step("On {caller_host}, check that these name only central managers that exist:",
              c.local_settings("FLOCK_TO", "COLLECTOR_HOST"),
              only_if=~said("trouble", how=SECURITY) & said("flocking"))],
        ("negotiator", "collector"), ("collector",),
        past="The negotiator could not reach the collector",
    ),
    Cause(
        "no_machines", "negotiation", POOL, "without machines",
        "Jobs are waiting, and the pool has no machines", "is idle: the pool has no machines",
        "Jobs were waiting, and the collector knew no slot.",
        "NegotiatorLog: `Public ads include N submitter, 0 startd`.",
        [Step("If condor_status lists machines, the negotiator is set to ignore them.",
              c.POOL_TOTALS, c.settings("negotiator", "NEGOTIATOR_SLOT_CONSTRAINT")),
         Step("If it lists none, check on an execute host that the startd runs, and where it reports.",
              c.RUNNING_DAEMONS, c.local_settings("COLLECTOR_HOST", "DAEMON_LIST"))],
        follows_crash_of=("collector",),
        past="Jobs were waiting, and the pool had no machines",
    ),
    Cause(
        "negotiator_down", None, POOL, "not negotiated",
        "The negotiator[ on {its_host}] is not running, so no job is matched", "is idle: the negotiator is not running",
        "The negotiator stopped while the rest of the pool went on. Findings only.",
        "NegotiatorLog ends, with a shutdown or without a word, and other logs go on.",
    ),
    Cause(
        "machine_drained", None, MACHINE, "out of service",
        "{machine} takes no jobs", "is idle: a machine is out of service",
        "A machine was taken out of service, and not put back. Findings only.",
        "StartLog: `entering Drained state` and no end to it, or a shutdown while other logs go on.",
    ),
    Cause(
        "slow_negotiation", "negotiation", POOL, "skipped",
        "Negotiation cycles are slow", "is idle: negotiation is slow",
        "Cycles take five minutes or more, or a time limit cuts a submitter short. Findings only.",
        "NegotiatorLog: the cycles' lengths, and `skipped because of time limits` or `Reached deadline`.",
        [],
        [Step("Look for a slow schedd, or a submitter with very many different requests, and review the time limits.",
              c.settings("negotiator", *_TIME_LIMITS))],
    ),
    Cause(
        "schedd_limit", "negotiation", SCHEDD, "withheld",
        "The schedd on {schedd} is starting no more jobs", "is idle: its schedd is at a limit",
        "The schedd offers no jobs, because of a limit of its own. Findings only.",
        "SchedLog: `Reached MAX_JOBS_RUNNING`, `Swap space exhausted` or the matchmaking curb.",
        [Step("Wait for its running jobs to end, or review the limit that the line names.",
              c.settings("schedd", "MAX_JOBS_RUNNING", "CURB_MATCHMAKING", "RESERVED_SWAP"))],
    ),
    Cause(
        "no_match", "match", JOB, "rejected",
        "No machine was found for {the_jobs}", "is idle: no machine was found for it",
        "No free slot fitted the job. Either the pool was full, or no machine can take this job.",
        "NegotiatorLog: `Rejected ...: no match found`. Certain only if slots stood idle meanwhile.",
        [CLAUSE_TESTS,
         Step("The logs do not say why nothing matches. To see how many slots each requirement excludes:", c.ANALYZE),
         Step("If slots reject the job, this shows the clause of their START that does:", c.ANALYZE_SLOTS)],
    ),
    Cause(
        "slots_fragmented", "match", JOB, "rejected", _WAITS, "is idle: smaller jobs keep the machines split",
        "The job would fit an empty machine, but smaller jobs take each part of one as it comes free.",
        "Other jobs are matched while it is rejected, and ads or `condor_q` show that an emptied machine would fit.",
    ),
    Cause(
        "concurrency_limit", "match", JOB, "rejected", _WAITS, "is idle: a concurrency limit is used up",
        "A concurrency limit that the job asks for is used up.",
        "NegotiatorLog: `Rejected ...: concurrency limit NAME reached`.",
    ),
    Cause(
        "quota_exceeded", "match", JOB, "rejected", _WAITS, "is idle: its quota is used up",
        "The job's accounting group is at its quota, or its submitter at a ceiling.",
        "NegotiatorLog: a rejection in a cycle whose quota table shows the group at its quota.",
    ),
    Cause(
        "insufficient_priority", "match", JOB, "rejected", _WAITS, "is idle: its submitter has had its fair share",
        "A slot would fit, but the submitter has had its fair share of the pool.",
        "NegotiatorLog: `Rejected ...: submitter limit exceeded`, `fair share exceeded` or `insufficient priority`.",
    ),
    Cause(
        "preemption_refused", "match", JOB, "rejected", _WAITS, "is idle: the slots that fit are busy",
        "The slots that fit run other users' jobs, and policy does not preempt them.",
        "NegotiatorLog: `Rejected ...: PREEMPTION_REQUIREMENTS == False`.",
    ),
]  # fmt: skip

_CLAIMS = [
    Cause(
        "claim_refused", "claim", MACHINE, "refused",
        "{machine} is matched to {the_jobs}, then refuses {them}",
        "is refused by {machine}: only its StartLog says why",
        "After the match, the startd refused the claim: START or the job's Requirements was false there.",
        "SchedLog: `Request was NOT accepted`. StartLog: the reason, then `claiming protocol failed`.",
        past="{machine} was matched to {the_jobs}, then refused {them}",
    ),
    Cause(
        "claim_denied", "claim", MACHINE, "denied",
        "{machine} does not let {schedd} claim it", "cannot start on {machine}: the machine denies the schedd access",
        "The startd did not authorize the schedd, or the two could not authenticate.",
        'StartLog: `PERMISSION DENIED` for REQUEST_CLAIM. SchedLog: `Received "DENIED"` or an AUTHENTICATE error.',
        then=[Step("Test it from {caller_host}, as root:", c.ping("DAEMON"))],
        between=("schedd", "startd"),
        past="{machine} did not let {schedd} claim it",
    ),
    Cause(
        "startd_unreachable", "claim", MACHINE, "unreachable",
        "{machine} cannot be reached from {schedd}", "cannot start on {machine}: the schedd cannot reach the machine",
        "The schedd could not reach the machine that it was matched to.",
        "SchedLog: `Failed to send REQUEST_CLAIM` after a failed connection. StartLog is silent.",
        [Step("Check that the startd runs on {machine}, and that {schedd} can reach it.")],
        [_TEST_PATH], ("schedd", "startd"), ("startd",),
        past="{machine} could not be reached from {schedd}",
    ),
    Cause(
        "match_timed_out", "claim", MACHINE, "timed out",
        "{machine} was matched, and not claimed in time", "did not start on {machine}: the match timed out",
        "The match was not turned into a claim in time.",
        "StartLog: `match timed out`. SchedLog: `Timed out requesting claim`.",
    ),
    Cause(
        "claim_unknown", "claim", MACHINE, "stale",
        "{machine} turns away the claim of {the_jobs}",
        "did not start on {machine}: the machine does not know the claim",
        "The startd did not know the claim ID that the negotiator handed out: the collector's ad was stale.",
        "StartLog: `can't find resource with ClaimId` for a request or an activation, or an unknown claim session.",
        follows_crash_of=("startd",),
        past="{machine} turned away the claim of {the_jobs}",
    ),
    Cause(
        "claim_lost", "claim", MACHINE, "dropped",
        "{machine} dropped the claim of {the_jobs}", "lost its slot on {machine}: the machine dropped the claim",
        "The claim was dropped: by the machine's policy before a job started, or because its lease ran out.",
        "StartLog: `START is false` after the claim, or `claim lease expired`. SchedLog: no answer to the request.",
        follows_crash_of=("startd", "schedd"),
    ),
]  # fmt: skip

_RUNS = [
    Cause(
        "activation_refused", "activation", MACHINE, "refused",
        "{machine} grants the claim, then will not start {the_jobs}",
        "cannot start on {machine}: the machine grants the claim, then refuses the job",
        "The startd granted the claim, then would not start the job on it.",
        "StartLog: `Requirements check failed!`. ShadowLog: `was REFUSED`. SchedLog: exit status 108.",
        then=[COOL_DOWN], between=("schedd", "startd"),
        past="{machine} granted the claim, then would not start {the_jobs}",
    ),
    Cause(
        "starter_failed", "activation", MACHINE, "failed",
        "{machine} failed to run {the_jobs}", "cannot run on {machine}: the starter there failed",
        "The starter failed on the machine, through no fault of the job.",
        "StarterLog has the reason. StartLog: the starter exits with a status other than 0, or dies on a signal.",
        [Step("The quoted line is the starter's own reason. Look on {machine} for what it names.",
              only_if=said("unusual_line")), MISSING_LOGS],
        [*_OUT_OF_SERVICE, COOL_DOWN],
    ),
    Cause(
        "black_hole", "execution", MACHINE, "failed at once",
        "{machine} is a black hole, where jobs fail at once", "failed at once on {machine}: other jobs do so there too",
        "Jobs start on one machine and at once exit with failure, and jobs like them do well elsewhere.",
        "ShadowLog or StarterLog: five or more runs in a row that end within seconds, with a status other than 0.",
        [Step("Read the error output of one of these jobs. Look on {machine} for a failing job wrapper, a missing "
              "mount or missing software.", c.settings("master", "USER_JOB_WRAPPER"))],
        [*_OUT_OF_SERVICE, Step("Then submit those jobs again: HTCondor counts them as completed.", who=OWNER)],
        past="{machine} was a black hole, where jobs failed at once",
    ),
    Cause(
        "transfer_queued", "activation", SCHEDD, "queued for transfer",
        "{jobs_are} waiting for input files", "is waiting for its input files",
        "The job has its slot, and waits for its turn in the schedd's transfer queue.",
        "SchedLog: `TransferQueueManager stats` with uploads that wait. ShadowLog: no transfer has completed.",
        worst=Severity.note, is_wait=True,
        past="{jobs_were} waiting for input files",
    ),
    Cause(
        "job_deferred", "activation", JOB, "deferred",
        "{jobs_are} waiting for a scheduled start", "holds a slot on {machine}, and waits for its start time",
        "The job has its slot, and waits there for its deferral time.",
        "StarterLog: `Job ... deferred for N seconds`.",
        worst=Severity.note, is_wait=True,
    ),
    Cause(
        "job_requeued", "execution", JOB, "requeued",
        "{jobs_were} put back in the queue", "goes back to the queue after each run",
        "The job ran, and its own policy or the schedd's sent it back to the queue.",
        "ShadowLog: `is being put back in the job queue`, twice or more. SchedLog: an eviction transform.",
    ),
    Cause(
        "removed_by_policy", "execution", JOB, "removed",
        "{jobs_were} removed by a policy", "was removed by a policy",
        "An expression of the job or of the schedd removed the job.",
        "ShadowLog or SchedLog: the removal, with the expression that became true.",
        worst=Severity.warning,
    ),
    Cause(
        "shadow_failed", "activation", SCHEDD, "failed",
        "{schedd} cannot run a shadow for {the_jobs}", "cannot start: its shadow could not run",
        "The schedd had a claim, and could not run a shadow for it.",
        "SchedLog: `CreateProcess(...) failed`, or a shadow that exits with status 44, 105 or 110.",
        [Step("On {schedd}, check the owner's account, the space for the ShadowLog, and the limits on memory and "
              "processes.", c.settings("schedd", "SHADOW_LOG", "MAX_JOBS_RUNNING"))],
        past="{schedd} could not run a shadow for {the_jobs}",
    ),
    Cause(
        "evicted", "execution", MACHINE, "evicted",
        "{machine} evicted {the_jobs}", "was evicted from {machine}",
        "The job ran, and was made to leave the machine.",
        "StartLog: the reason, then a busy slot goes to Preempting. The submit side shows only exit status 107.",
        then=[COOL_DOWN],
    ),
    Cause(
        "connection_lost", "execution", MACHINE, "disconnected",
        "The connection to {the_jobs} on {machine} was lost", "lost its connection to {machine}",
        "The shadow lost its starter, and did not get it back.",
        "ShadowLog: `Can no longer talk to condor_starter`, and no `Reconnect SUCCESS`.",
        [Step("Check whether {machine} or its startd went down, and whether a firewall cuts idle connections to it. "
              "The job is matched again once its lease has run out.")],
        [_AVOID, _TEST_PATH, Fetch("startd"), Fetch("master")], ("schedd", "startd"), ("startd", "schedd"),
    ),
    Cause(
        "job_held", None, JOB, "held",
        "{jobs_were} put on hold", "is on hold",
        "The job was put on hold, mostly because of its own files or program.",
        "SchedLog: `Putting job on hold`. The reason is in ShadowLog, StarterLog or the job event log.",
        [Step("The job has the whole reason. Fix what it names, then release the job.", c.SHOW_HOLD, c.RELEASE)],
        [Step("It is released after each hold, and fails again. Until that is fixed, each try wastes a slot. See what "
              "releases it:", c.job_expressions("NumHolds", "PeriodicRelease", "ReleaseReason"), who=OWNER,
              only_if=said("hold_loop")),
         Step("The job has been removed since, so it cannot be released or edited. Make the change in the submit file, "
              "and submit again.", who=OWNER, only_if=said("given_up"))],
    ),
    Cause(
        "shadow_exception", None, SCHEDD, "failed",
        "The shadow of {the_jobs} died on {schedd}", "went back to the queue: its shadow died",
        "The shadow died of an error or a signal.",
        'ShadowLog: `ERROR "..." at line`. SchedLog: exit status 4, or `died with signal`.',
    ),
]  # fmt: skip

_SUBMIT_AGAIN = "Then submit {dag_to_submit} again, from its folder and with the options that it had."
_DAG_HAS_ENDED = said("dag", state=("failed", "removed"))

_OTHERS = [
    Cause(
        "dag_failed", None, JOB, "failed",
        "The DAG failed", "failed",
        "A DAG has failed or cannot finish. As a note or a warning, it is only held up, or was removed.",
        "dagman.out: a node that failed, or the line before `Aborting DAG`. nodes.log: a node's last exit status.",
        [],
        [Step(f"{_SUBMIT_AGAIN} It goes on from {{rescue_file}}, and skips the nodes that are done. Do not add -force, "
              "which starts it afresh.", c.SUBMIT_DAG, only_if=_DAG_HAS_ENDED & said("rescued")),
         Step(_SUBMIT_AGAIN, c.SUBMIT_DAG, only_if=_DAG_HAS_ENDED & ~said("rescued")),
         Step(f"When nothing else can run, DAGMan writes a rescue file and exits. {_SUBMIT_AGAIN} It skips the nodes "
              "that are done.", c.SUBMIT_DAG, only_if=said("dag", state="running") & said("failed_node"))],
    ),
    Cause(
        "daemon_crashed", None, MACHINE, "crashed",
        "The {daemon}[ on {its_host}] crashed", "is idle: a daemon crashed",
        "A daemon crashed or was killed, or its host lost power. Findings only.",
        "MasterLog: `died due to signal`. Its own log: a stack dump, a fatal `ERROR`, or a start without a stop.",
        [Step("Read the lines before the crash. If they name no setting, file or address to fix, report it as a bug."),
         Fetch("{daemon}")],
    ),
    Cause(
        "daemon_fault", None, MACHINE, "faulty",
        "The {daemon}[ on {its_host}] has a fault", "is idle: a daemon has a fault",
        "A daemon reports a fault of its configuration or its host, which fits no other cause. Findings only.",
        "The daemon's own log.",
    ),
    Cause(
        "unexplained_error", None, POOL, "unexplained",
        "The {daemon}[ on {its_host}] logs an error that condorlog cannot explain", "is idle: a daemon logs an error",
        "A line reads as an error, and repeats or is a daemon's last, and no other finding explains it. Findings only.",
        "Any log. It is at most `possible`, since healthy pools log such lines too.",
        [Step("Read the lines around it. If you ask for help, include them and the version of HTCondor.")],
    ),
    Cause(
        "ok", None, JOB, "ran", "{the_jobs} ran", "ran",
        "The job started, and nothing shows it failing later. Its own exit code does not matter.",
        "SchedLog and ShadowLog: exit status 100 or 115, or a run that is still going.",
        [],
    ),
    Cause(
        "unknown", None, JOB, "unexplained",
        "These logs cannot tell what became of {the_jobs}", "is idle: these logs cannot tell why",
        "These logs cannot tell.",
        "The story stops at a daemon whose log is missing, or that log does not cover the time.",
    ),
]  # fmt: skip

CAUSES = {cause.name: cause for cause in (*_BEFORE_A_MATCH, *_CLAIMS, *_RUNS, *_OTHERS)}
