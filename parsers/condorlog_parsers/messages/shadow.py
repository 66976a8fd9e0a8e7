"""ShadowLog: activation, file transfer, reconnection and how each run ended."""

from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.samples import EP, OLD_EP, SLOT1
from condorlog_parsers.tokens import (
    JOB,
    NUMBER,
    REST,
    SLOT,
    STARTD,
    address,
    either,
    field,
    integer,
    optional,
    text,
    token,
    word,
)

# Nodes of a parallel job after the first have an address in the slot's place, and 6.8 has no slot.
_TARGET = either([SLOT, STARTD], [address("node_addr"), STARTD], STARTD, SLOT)
_REQUEST = f"Request to run on {SLOT1} {EP} was"
_STANDARD_REQUEST = "Shadow: Request to run a job was"  # the standard universe had a shadow of its own

_ACTIVATION = [
    Rule(
        "shadow_initializing",
        ["Initializing a", word("universe"), "shadow for job", JOB],
        "23.9",
        "Initializing a VANILLA shadow for job 1.0",
    ),
    Rule("run_accepted", ["Request to run on", _TARGET, "was ACCEPTED"], "23.9", f"{_REQUEST} ACCEPTED"),
    Rule(
        "run_refused",
        ["Request to run on", _TARGET, "was REFUSED", optional("code=", integer("code"), text("reason"))],
        "23.9",
        f"{_REQUEST} REFUSED",
    ),
    Rule("run_accepted", f"{_STANDARD_REQUEST} ACCEPTED", "7.5"),
    Rule("run_refused", f"{_STANDARD_REQUEST} REFUSED", "7.5"),
    Rule(
        "run_delayed",
        ["Request to run on", _TARGET, "was DELAYED", text("reason")],
        "23.9",
        f"{_REQUEST} DELAYED (previous job still being vacated)",
    ),
    Rule("refusal_analysis", "activateClaim failure analysis:", "25.14"),
    Rule(
        "activation_failed",
        ["activateClaim():", field("reason", "Too many retries"), ", giving up."],
        "23.9",
        "activateClaim(): Too many retries, giving up.",
    ),
    Rule(
        "activation_failed",
        ["Got", field("reason", r"unknown reply\(-?\d+\)"), "from request to run on", _TARGET],
        "23.9",
        f"Got unknown reply(7) from request to run on {SLOT1} {EP}",
    ),
    Rule(
        "activation_failed",
        [
            optional(field("slot", r"\S+(?=: DCStartd)"), ":"),
            "DCStartd::activateClaim:",
            field("reason", r"(?!successfully).+"),
        ],
        "23.9",
        f"{SLOT1}: DCStartd::activateClaim: Failed to send command ACTIVATE_CLAIM to the startd",
    ),
    Rule("shadow_setup_failed", "Prepare job hook has failed. Will shutdown job.", "23.9"),
    Rule(
        "shadow_setup_failed",
        ["init_user_ids", optional("_from_ad"), "() failed as user", token("owner")],
        "23.9",
        "init_user_ids() failed as user alice",
    ),
    Rule(
        "shadow_setup_failed",
        ["ERROR -- job needs", NUMBER, "slots, but schedd gave us", NUMBER, "slots -- giving up"],
        "23.9",
        "ERROR -- job needs 3 slots, but schedd gave us 2 slots -- giving up",
    ),
    Rule(
        "directory_missing",
        ["Cannot access initial working directory", text("reason")],
        "23.9",
        "Cannot access initial working directory /home/alice/run: No such file or directory",
    ),
]

_ENDING = [
    Rule(
        "job_terminated",
        ["Job", JOB, "terminated:", field("manner", "exited with status|killed by signal"), integer("status"), REST],
        "23.9",
        "Job 1.1 terminated: exited with status 0",
    ),
    Rule(
        "job_ended_without_output",
        ["Mock terminating job", JOB, ":", REST],
        "23.9",
        'Mock terminating job 1.0: exited_by_signal=FALSE, exit_code=0 OR exit_signal=0, core_dumped=FALSE, exit_reason="Exited normally"',
    ),
    Rule(
        "run_reported",
        ["Reporting job exit reason", integer("exit_code"), "and attempting to fetch new job."],
        "23.9",
        "Reporting job exit reason 100 and attempting to fetch new job.",
    ),
    Rule(
        "run_reported",
        ["********** Shadow Exiting(", integer("exit_code"), ")", REST],
        "7.5",
        "********** Shadow Exiting(108) **********",
    ),
    Rule(
        "being_evicted",
        ["Job", JOB, "is being evicted", optional("from", SLOT)],
        "23.9",
        f"Job 1.0 is being evicted from {SLOT1}",
    ),
    Rule(
        "going_on_hold",
        [
            "Job",
            JOB,
            "going into Hold state",
            optional("(code", integer("hold_code"), ",", integer("hold_subcode"), ")"),
            ":",
            text("reason"),
        ],
        "23.9",
        "Job 1.0 going into Hold state (code 14,2): Cannot access initial working directory /home/alice/run",
    ),
    Rule(
        "being_removed",
        ["Job", JOB, "is being removed:", text("reason")],
        "23.9",
        "Job 1.0 is being removed: The job attribute PeriodicRemove expression evaluated to TRUE",
    ),
    Rule(
        "being_requeued",
        ["Job", JOB, "is being put back in the job queue:", text("reason")],
        "23.9",
        "Job 1.0 is being put back in the job queue: The job attribute OnExitRemove expression evaluated to FALSE",
    ),
    Rule(
        "removal_requested",
        ["Requesting", field("manner", "graceful|fast"), "removal of job", REST],
        "23.9",
        "Requesting graceful removal of job.",
    ),
    Rule("final_update_failed", "Failed to perform final update to job queue!", "23.9"),
    Rule(
        "result_lost",
        ["Maximum number of job cleanup retry attempts", REST],
        "23.9",
        "Maximum number of job cleanup retry attempts (SHADOW_MAX_JOB_CLEANUP_RETRIES=5) reached; Forcing job requeue!",
    ),
]

_RECONNECTION = [
    Rule(
        "starter_lost",
        ["Can no longer talk to condor_starter", text("peer")],
        "23.9",
        f"Can no longer talk to condor_starter {OLD_EP}",
    ),
    Rule(
        "starter_lost",
        ["(", text("source", until=")"), ") Can no longer talk to starter."],
        "25.14",
        "(NTreceivers.cpp:120)  Can no longer talk to starter.",
    ),
    Rule("reconnecting", "Trying to reconnect to disconnected job", "23.9"),
    Rule(
        "lease_renewed",
        ["LastJobLeaseRenewal:", integer("epoch"), text("local_time")],
        "23.9",
        "LastJobLeaseRenewal: 1798195309 Fri Dec 25 10:41:49 2026",
    ),
    Rule(
        "locate_failed",
        ["locateStarter():", text("reason")],
        "23.9",
        f"locateStarter(): Failed to connect to startd {EP}",
    ),
    Rule(
        "reconnect_try_failed",
        ["Attempt to reconnect failed:", text("reason")],
        "23.9",
        "Attempt to reconnect failed: Failed to connect to starter",
    ),
    Rule("reconnected", "Reconnect SUCCESS: connection re-established", "23.9"),
    Rule(
        "reconnect_failed",
        ["Reconnect FAILED:", text("reason")],
        "23.9",
        "Reconnect FAILED: Job not found at execution machine",
    ),
    Rule(
        "reconnect_failed",
        [field("reason", "This job cannot reconnect to starter"), ", so job exiting"],
        "23.9",
        "This job cannot reconnect to starter, so job exiting",
    ),
]

_TRANSFER = [
    Rule("transfer_completed", "File transfer completed successfully.", "23.9"),
    Rule("transfer_failed", ["File transfer failed", text("reason")], "25.13", "File transfer failed (status=0)."),
    Rule(
        "transfer_error",
        [
            field("direction", "DoUpload|DoDownload"),
            ":",
            optional("(Condor error code", integer("hold_code"), ", subcode", integer("hold_subcode"), ")"),
            # The daemon's words must come first, or "sending file error 2.txt" would be an error.
            field("reason", r"(?:(?:\w+ at \S+|consuming rest) .*)?(?:failed to (?:send|receive|write)|[Ee]rror:? ).*"),
        ],
        "23.9",
        "DoUpload: (Condor error code 13, subcode 2) STARTER at 192.0.2.12 failed to send file(s) to <192.0.2.11:9618>: error reading from result.dat: (errno 2) No such file or directory",
    ),
]

RULES = written_by("shadow", *_ACTIVATION, *_ENDING, *_RECONNECTION) + written_by("shadow starter", *_TRANSFER)
