"""StartLog: faults of the machine's configuration, its resources and its starter."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import Rule, written_by
from condorlog_parsers.samples import AP, CLAIM_ID
from condorlog_parsers.tokens import CLAIM, JOB, REST, address, field

RULES = written_by(
    "startd",
    *says(
        "slot_clause_invalid",
        "25.14",
        "No jobs will match because of parse error in SLOT_REQUIREMENTS_CLAUSE {setting=Healthy} = {(Load <)}",
    ),
    *says(
        "slot_not_allocated",
        "23.9",
        "ERROR: Can't allocate {2nd} slot of type {slot_type=1}{}",
        "ERROR: Can't allocate slot id 2 (slot type {slot_type=1}) during auto allocation of resources{}",
    ),
    *says(
        "slot_type_invalid",
        "23.9",
        'ERROR: Bad description of slot type {slot_type=1}: {"half" is invalid.}',
        'Unknown attribute "{cores}" in slot type {slot_type=1}',
    ),
    *says(
        "all_memory_reserved",
        "25.14",
        "Error: computed MEMORY <= 0. detected_memory={detected_mb=4096}, RESERVED_MEMORY={reserved_mb=8192}",
    ),
    *says(
        "inventory_unreadable",
        "23.9",
        "Could not parse ClassAd for local resource '{resource=GPUs}' (error -1) assuming quantity of 0",
    ),
    *says("resource_not_bound", "23.9", "Failed to bind local resource '{resource=GPUs}'"),
    *says("resource_not_bound", "25.14", "{slot1_1} Failed to bind local resource '{resource=GPUs}'"),
    *says("device_offline", "23.9", "{resource=GPUs} {device=GPU-c4a646d7} is now marked offline"),
    *says("policy_undefined", "23.9", "WARNING: EvalBool of {setting=PREEMPT} resulted in ERROR or UNDEFINED"),
    *says(
        "execute_dir_misowned",
        "25.14",
        "Execute path ({path=/var/lib/condor/execute}) owned by uid 0 (not user {user=condor} as required)",
    ),
    *says(
        "execute_dir_missing",
        "25.14",
        "stat() failed on execute path ({path=/var/lib/condor/execute}), errno: {errno=2} ({error=No such file or directory})",
    ),
    *says("suspended", "23.9", "State change: SUSPEND is TRUE{|.}"),
    *says("loopback_failed", "25.14", "Failed to allocate loopback device: {error=losetup failed}"),
    *says(
        "encryption_refused",
        "25.14",
        "Error: Execution Point has disabled encryption for execute directories and matched job requested encryption!",
    ),
    *says("universe_offline", "23.9", "DockerAPI::rm returned docker_hung. Taking {universe=Docker} universe offline"),
    Rule(
        "universe_offline",
        ['OfflineUniverses = {"', field("universe", r"\w+"), '"', REST],
        "23.9",
        'OfflineUniverses = {"Docker"}',
    ),
    Rule("universes_online", "OfflineUniverses = {}", "23.9"),
    *says("processes_left_over", "25.14", "Slot will break because of {n_processes=2} still-running job processes"),
    *says("starter_undefined", "25.14", "STARTER not defined in config file!"),
    *says(
        "starter_unusable",
        "25.14",
        "Failed to execute {path=/usr/sbin/condor_starter}!",
        "Can't stat binary ({path=/usr/sbin/condor_starter}), file server probably down.",
    ),
    *says("unclaimed_too_long", "23.9", "No resources have been claimed for {seconds=1200} seconds"),
    Rule(
        "keepalive_failed",
        ["Failed to send Alive to schedd", address("schedd_addr"), "for job", JOB, "id", CLAIM],
        "23.9",
        f"Failed to send Alive to schedd {AP} for job 1.0 id {CLAIM_ID}",
    ),
)
RULES += says(
    "shutdown_expression_true",
    "23.9",
    'The DaemonShutdown{|Fast} expression "{expression=time() > ToDie}" evaluated to TRUE: starting {graceful|fast} shutdown',
)
# Every daemon has such a list, as STARTD_ATTRS or SCHEDD_ATTRS.
RULES += says(
    "attribute_invalid",
    "23.9",
    "CONFIGURATION PROBLEM: Failed to insert ClassAd attribute {attribute=Site} = {North Campus}. The most common reason for this is {that you forgot to quote}",
)
