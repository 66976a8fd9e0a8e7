"""The words with which a refused activation, a failed launch or a shadow's death is explained."""

from condorlog_parsers.phrase import Phrase

_RELAYED = "fatal_error vacate_reason"
"""The starter's own error is passed on as the reason for an eviction."""
_RELAYED_OR_HELD = f"{_RELAYED} going_on_hold job_held"
_SETUP = f"setup_problem shadow_setup_failed {_RELAYED}"
_REFUSALS = "activation_refused run_refused vacate_reason"
_CONTAINER_ERRORS = f"container_output image_not_pulled docker_run_failed {_RELAYED}"
_OUTPUT = r'(?P<output>[^?]{1,300}?)(?=" at line|, going on hold|\?|$|(?<=.{300}))'
"""What another program wrote. It ends before a URL's query, which may hold a secret."""
_HOOK = r"(?:HOOK_)?PREPARE_JOB\w*"
_BROKEN = (
    r"Could not (?:clean ?up|terminate)|Not enough |Requesting:|(?i:.*\bbroken\b|.*execute directory)|EXECUTE \(or"
    r"|Failed to get partition id"
)

PHRASES = [
    Phrase("refused_as_broken", "activation_refused", rf"refused:\s+(?P<reason>(?:{_BROKEN}).*)"),
    Phrase("refused_while_stopping", "activation_refused command_ignored", r"ACTIVATE_CLAIM while shutting down"),
    Phrase("refused_while_busy", "command_ignored", r"ACTIVATE_CLAIM while in Claimed/(?!Idle)"),
    Phrase("refused_while_unclaimed", "activation_refused", r"(?i)not in claimed state"),
    Phrase("no_room_for_vm", _REFUSALS, r"Cannot execute a VM universe job|Failed to allocVM"),
    Phrase("no_universe", _REFUSALS, r"No JobUniverse in"),
    Phrase("spawn_failed", _REFUSALS, r"Failed to spawn starter"),
    Phrase("wrapper_reported", _RELAYED_OR_HELD, rf"The job wrapper failed to execute the job: {_OUTPUT}"),
    Phrase("hook_not_run", _SETUP, rf"failed to execute {_HOOK} \((?P<hook>[^)]+)\)"),
    Phrase(
        "hook_exited",
        _SETUP,
        rf"\b{_HOOK} (?:\((?P<hook>[^)]+)\) failed \((?P<how>[^:]+)\):(?: (?!<no message>){_OUTPUT})?|exited with)",
    ),
    Phrase(
        "of_shadow_hook", _SETUP, r"SHADOW_PREPARE_JOB|ShadowHookMgr|Shadow prepare hook|Prepare job hook has failed"
    ),
    Phrase("hook_said", "hook_output", rf"Failure\): {_OUTPUT}"),
    Phrase("container_not_started", _RELAYED, rf"Singularity test failed:\s*(?:{_OUTPUT})?"),
    Phrase("container_not_started", "container_output", rf"output was {_OUTPUT}"),
    Phrase("singularity_not_set_up", "setup_problem", r"Singularity enabled but setup failed"),
    Phrase("pull_failed", _CONTAINER_ERRORS, rf"Cannot pull image (?P<image>[^\s?]+)(?: {_OUTPUT})?"),
    Phrase("docker_said", _CONTAINER_ERRORS, rf"Error running docker job: {_OUTPUT}"),
    Phrase("docker_check_said", "docker_check_failed", r"output was '(?P<output>[^'?]{1,300})"),
    Phrase("docker_socket_denied", "docker_check_failed", r"(?i)permission denied.{0,80}docker"),
    Phrase("no_user_namespace", f"{_CONTAINER_ERRORS} apptainer_check_failed", r"(?i)user namespace"),
    Phrase("image_unreadable", _CONTAINER_ERRORS, r"(?i)(?:could not open|while checking|failed to open) image"),
    Phrase("container_not_inspected", _RELAYED, r"Cannot inspect exited container"),
    Phrase("thin_pool_reported", _RELAYED_OR_HELD, r"thin pool is out of space"),
    Phrase("call_broken_off", "fatal_error", r'(?:^|ERROR ")Assertion.*NTreceivers'),
    Phrase("schedd_not_reached", "fatal_error", r"""(?:^|ERROR ")(?:Failed to|Can't) connect to schedd"""),
    Phrase("event_not_logged", "fatal_error", r'(?:^|ERROR ")(?:UserLog Unable to log|Failed to initialize user log)'),
    Phrase("no_lease", "reconnect_failed", r"cannot reconnect to starter"),
]
