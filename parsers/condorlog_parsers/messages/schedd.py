"""SchedLog: negotiation as the schedd sees it, claims, shadows and the dedicated scheduler."""

from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.samples import CLAIMED, EP, OLD_EP, USER
from condorlog_parsers.tokens import (
    CLAIM,
    JOB,
    MATCH,
    NUMBER,
    REST,
    STARTD,
    either,
    field,
    integer,
    optional,
    sequence,
    text,
    token,
)

_SUBMITTER = token("submitter")
_SHADOW = sequence(["pid", integer("shadow_pid")])
_PROCESS = either("Shadow", "Local starter")
_DELIVERED = optional("(delivered=", NUMBER, ")")
_MATCH_AND_JOB = sequence([MATCH, optional(JOB)])
_UNITS = either("jobs", "reqs")

_NEGOTIATION = [
    Rule(
        "negotiating",
        ["Negotiating for", either("owner:", "Submitter:"), _SUBMITTER, text("negotiator")],
        "23.9",
        f"Negotiating for owner: {USER}",
    ),
    Rule(
        "negotiated",
        [
            "Finished negotiating for",
            _SUBMITTER,
            "in",
            text("pool", until=": 0"),
            ":",
            integer("n_matched"),
            "matched,",
            integer("n_rejected"),
            "rejected",
            REST,
        ],
        "23.9",
        "Finished negotiating for alice in local pool: 3 matched, 1 rejected",
    ),
    Rule(
        "negotiated",
        [
            "Out of servers -",
            integer("n_matched"),
            _UNITS,
            "matched,",
            integer("n_idle"),
            _UNITS,
            "idle,",
            integer("n_rejected"),
            _UNITS,
            "rejected",
        ],
        "7.4",
        "Out of servers - 0 jobs matched, 4 jobs idle, 1 jobs rejected",
    ),
    Rule(
        "negotiated",
        [
            "Out of",
            either("jobs", "requests"),
            "-",
            integer("n_matched"),
            _UNITS,
            "matched,",
            integer("n_idle"),
            _UNITS,
            "idle",
            REST,
        ],
        "7.4",
        "Out of jobs - 1 jobs matched, 0 jobs idle, flock level = 0",
    ),
    Rule(
        "negotiator_command_unexpected",
        ["Negotiator command was", integer("command_number"), REST],
        "8.6",
        "Negotiator command was 425 (not NEGOTIATE_WITH_SIGATTRS or NEGOTIATE) --- aborting",
    ),
    Rule("negotiation_broke", "Can't receive request from negotiator", "23.9"),
    Rule(
        "negotiator_refused",
        ["Unknown negotiator", text("negotiator", until=". Aborting"), ". Aborting negotiation."],
        "23.9",
        "Unknown negotiator (host=192.0.2.10,tag=).  Aborting negotiation.",
    ),
    Rule(
        "negotiator_refused",
        [
            "Remote negotiator",
            text("negotiator", until=" is trying"),
            "is trying to negotiate with submitter",
            field("submitter", "[^;]+"),
            REST,
        ],
        "23.9",
        f"Remote negotiator (host=192.0.2.10, pool=cm) is trying to negotiate with submitter {USER}; that submitter was not sent to the negotiator, so aborting the negotiation attempt.",
    ),
    Rule(
        "negotiator_refused",
        ["gethostbyname for local negotiator", token("negotiator"), "failed!", REST],
        "8.8",
        "gethostbyname for local negotiator (cm.example.org) failed!  Aborting negotiation.",
    ),
    Rule(
        "requests_withheld",
        ["Reached MAX_JOBS_RUNNING: no more can run", REST],
        "23.9",
        "Reached MAX_JOBS_RUNNING: no more can run",
    ),
    Rule("requests_withheld", "Swap space exhausted! No more jobs can be run!", "23.9"),
    Rule("requests_withheld", "Swap space estimate reached! No more jobs can be run!", "23.9"),
    Rule(
        "requests_withheld",
        "Matchmaking curb limits evaluated to true; not offering jobs to matchmaker this round.",
        "23.9",
    ),
    Rule(
        "requests_withheld",
        ["Submitter", _SUBMITTER, "has", NUMBER, "jobs in the transfer queue, will not request matches this cycle."],
        "25.14",
        f"Submitter {USER} has 200 jobs in the transfer queue, will not request matches this cycle.",
    ),
    Rule("negotiator_gone", "Negotiator gone, trying to use our local startd", "23.9"),
    Rule(
        "job_rejected",
        ["Job", JOB, _DELIVERED, "rejected:", text("reason")],
        "23.9",
        "Job 1.0 (delivered=0) rejected: no match found",
    ),
]

_CLAIMS = [
    Rule(
        "claim_not_accepted",
        ["Request was NOT accepted for claim", _MATCH_AND_JOB],
        "23.9",
        f"Request was NOT accepted for claim {CLAIMED} 2.0",
    ),
    Rule("claim_not_accepted", "(Request was NOT accepted)", "6.8"),
    Rule(
        "claim_unanswered",
        ["Response problem from startd when requesting claim", _MATCH_AND_JOB, "."],
        "23.9",
        f"Response problem from startd when requesting claim {CLAIMED} 1.0.",
    ),
    Rule(
        "claim_unanswered",
        ["Response problem from startd on", STARTD, "(match", CLAIM, ")."],
        "6.8",
        f"Response problem from startd on {OLD_EP} (match {OLD_EP}#1163786034#5).",
    ),
    Rule(
        "claim_unanswered",
        ["Couldn't encode request claim to startd", _MATCH_AND_JOB],
        "23.9",
        f"Couldn't encode request claim to startd {CLAIMED} 1.0",
    ),
    Rule(
        "claim_unanswered",
        ["Unknown reply from startd when requesting claim", _MATCH_AND_JOB],
        "23.9",
        f"Unknown reply from startd when requesting claim {CLAIMED} 1.0",
    ),
    Rule(
        "leftovers_unreadable",
        ["Failed to read paritionable slot leftover from startd - claim", _MATCH_AND_JOB, "."],
        "23.9",
        f"Failed to read paritionable slot leftover from startd - claim {CLAIMED} 1.0.",
    ),
    Rule(
        "claim_canceled",
        ["Canceling request for claim", _MATCH_AND_JOB, text("reason")],
        "23.9",
        f"Canceling request for claim {CLAIMED} 1.0 ",
    ),
    Rule(
        "claim_not_sent",
        ["Failed to send REQUEST_CLAIM to startd", MATCH, ":", text("reason")],
        "23.9",
        f"Failed to send REQUEST_CLAIM to startd {CLAIMED}: SECMAN:2003:TCP connection to startd {CLAIMED} failed.",
    ),
    Rule(
        "claim_not_sent",
        ["Couldn't send REQUEST_CLAIM to startd at", STARTD],
        "6.8",
        f"Couldn't send REQUEST_CLAIM to startd at {OLD_EP}",
    ),
    Rule(
        "startd_connect_failed", ["Failed to connect to startd", STARTD], "6.8", f"Failed to connect to startd {OLD_EP}"
    ),
    Rule(
        "claim_timed_out",
        ["Timed out requesting claim", _MATCH_AND_JOB, "after REQUEST_CLAIM_TIMEOUT=", integer("seconds"), "seconds."],
        "23.9",
        f"Timed out requesting claim {CLAIMED} after REQUEST_CLAIM_TIMEOUT=1800 seconds.",
    ),
    Rule(
        "claim_timed_out",
        ["timed out requesting claim from", STARTD],
        "6.8",
        f"timed out requesting claim from {OLD_EP}",
    ),
    Rule(
        "claim_job_unusable",
        ["Failed to", token("verb"), "job when requesting claim", _MATCH_AND_JOB],
        "23.9",
        f"Failed to expand job when requesting claim {CLAIMED} 1.0",
    ),
    Rule(
        "match_deleted",
        ["Match record (", MATCH, ",", field("job_id", r"-?\d{1,18}(?:\.|, )-?\d{1,18}"), ") deleted"],
        "23.9",
        f"Match record ({CLAIMED}, 2.0) deleted",
    ),
    Rule(
        "claim_unneeded",
        ["match (", MATCH, ") out of jobs", optional("(cluster id", NUMBER, ")"), "; relinquishing"],
        "23.9",
        f"match ({CLAIMED}) out of jobs; relinquishing",
    ),
    Rule(
        "claim_reused", ["match (", MATCH, ") switching to job", JOB], "23.9", f"match ({CLAIMED}) switching to job 1.4"
    ),
    Rule(
        "released_by_startd",
        ["Got", either("RELEASE_CLAIM", "VACATE_SERVICE"), "from", STARTD],
        "23.9",
        "Got RELEASE_CLAIM from <192.0.2.12:46343>",
    ),
    Rule(
        "keepalive_not_sent",
        ["(Can't send alive message to", STARTD, ")"],
        "6.8",
        f"(Can't send alive message to {OLD_EP})",
    ),
]

_SHADOWS = [
    Rule("shadow_starting", ["Starting add_shadow_birthdate(", JOB, ")"], "23.9", "Starting add_shadow_birthdate(1.0)"),
    Rule(
        "shadow_started",
        [
            "Started shadow for job",
            JOB,
            "on",
            either(['"', STARTD, '"'], MATCH),
            ", (shadow pid =",
            integer("shadow_pid"),
            ")",
        ],
        "23.9",
        f"Started shadow for job 1.0 on {CLAIMED}, (shadow pid = 23)",
    ),
    Rule(
        "shadow_reused",
        ["Shadow", _SHADOW, "switching to job", JOB, "."],
        "23.9",
        "Shadow pid 24 switching to job 2.26.",
    ),
    Rule(
        "claim_gone_before_shadow",
        ["match for job", JOB, "was deleted - not forking a shadow"],
        "23.9",
        "match for job 1.0 was deleted - not forking a shadow",
    ),
    Rule(
        "shadow_not_started",
        ["Failed to start job for", MATCH, "; relinquishing"],
        "23.9",
        f"Failed to start job for {CLAIMED}; relinquishing",
    ),
    Rule(
        "shadow_not_created",
        [
            "spawnJobHandlerRaw: CreateProcess(",
            text("path", until=","),
            ",",
            text("arguments", until=") failed"),
            ") failed",
        ],
        "23.9",
        "spawnJobHandlerRaw: CreateProcess(/usr/sbin/condor_shadow, condor_shadow -f 1.0 -) failed",
    ),
    Rule(
        "shadow_not_created",
        ["Trying to run a", token("universe"), "job, but you do not have a", REST],
        "8.8",
        "Trying to run a VANILLA job, but you do not have a daemon-core-based shadow, aborting.",
    ),
    Rule(
        "shadow_exited",
        [
            "Shadow",
            _SHADOW,
            optional("for job", JOB),
            either("exited with status", "reports job exit reason"),
            integer("exit_code"),
            optional("."),
        ],
        "23.9",
        "Shadow pid 23 for job 1.0 exited with status 107",
    ),
    Rule(
        "shadow_died",
        [_PROCESS, _SHADOW, "died with", text("reason")],
        "23.9",
        "Shadow pid 23 died with signal 9 (Killed)",
    ),
    Rule(
        "shadow_died",
        [_PROCESS, _SHADOW, "successfully killed because", text("reason")],
        "23.9",
        "Shadow pid 23 successfully killed because the Shadow was hung.",
    ),
    Rule(
        "shadow_exit_explained",
        ["ERROR:", _PROCESS, either("exited with", "had fatal error"), REST],
        "23.9",
        "ERROR: Shadow exited with exception code!",
    ),
    Rule(
        "too_many_exceptions",
        [
            "Match for",
            either(JOB, ["cluster", NUMBER]),
            "has had",
            integer("n_exceptions"),
            "shadow exceptions, relinquishing.",
        ],
        "23.9",
        "Match for cluster 1 has had 2 shadow exceptions, relinquishing.",
    ),
    Rule(
        "vacate_sent",
        ["Sent vacate command to", STARTD, "for job", JOB],
        "23.9",
        f"Sent vacate command to {EP} for job 1.0",
    ),
    Rule(
        "schedd_preempting",
        ["Preempting", integer("n_jobs"), "jobs due to MAX_JOBS_RUNNING change"],
        "23.9",
        "Preempting 2 jobs due to MAX_JOBS_RUNNING change",
    ),
]

_QUEUE = [
    Rule("held_after_run", ["Putting job", JOB, "on hold"], "23.9", "Putting job 1.0 on hold"),
    Rule(
        "job_held",
        ["Job", JOB, "put on hold:", text("reason")],
        "23.9",
        "Job 1.0 put on hold: The job attribute PeriodicHold expression evaluated to TRUE",
    ),
    Rule(
        "job_held",
        ["Job", JOB, field("reason", "missed its deferred execution time"), REST],
        "23.9",
        "Job 1.0 missed its deferred execution time",
    ),
    Rule(
        "job_released",
        ["Job", JOB, "released from hold:", text("reason")],
        "23.9",
        "Job 1.0 released from hold: The job attribute PeriodicRelease expression evaluated to TRUE",
    ),
    Rule("job_removed", ["Removing job", JOB], "23.9", "Removing job 1.0"),
    Rule(
        "job_removed", ["Job", JOB, "aborted:", text("reason")], "8.8", "Job 1.0 aborted: via condor_rm (by user alice)"
    ),
    Rule("job_cooling_down", ["Putting job", JOB, "in cool down."], "25.14", "Putting job 1.0 in cool down."),
]

_DEDICATED = [
    Rule(
        "dedicated_slots_found",
        ["Found", integer("n_slots"), "potential dedicated resources", REST],
        "23.9",
        "Found 4 potential dedicated resources in 0 seconds",
    ),
    Rule(
        "parallel_job_too_large",
        [
            "Skipping job",
            JOB,
            "because it requests more nodes (",
            integer("n_wanted"),
            ") than exist in the pool (",
            integer("n_slots"),
            ")",
        ],
        "23.9",
        "Skipping job 1.0 because it requests more nodes (8) than exist in the pool (4)",
    ),
    Rule(
        "parallel_job_too_large",
        ["Can't satisfy job", integer("cluster"), "with all possible resources", REST],
        "23.9",
        "Can't satisfy job 1 with all possible resources... trying next job",
    ),
    Rule("parallel_groups_missing", "Job requested parallel scheduling groups, but no groups found", "23.9"),
    Rule("dedicated_claims_released", "Dedicated job abnormally ended, releasing claim", "23.9"),
]

RULES = written_by("schedd", *_NEGOTIATION, *_CLAIMS, *_SHADOWS, *_QUEUE, *_DEDICATED)
