"""What hold reasons say, and the errors that lead to holds. Most come without their code.

Users choose file names, arguments and expressions, so a phrase that HTCondor puts first is looked for only there.
"""

from condorlog_parsers.phrase import Phrase

HOLD_REASONS = "going_on_hold job_held"
LAUNCHES = f"job_file_problem program_missing exec_failed {HOLD_REASONS}"
REMOVALS = "being_removed job_removed"
POLICIES = f"{REMOVALS} being_requeued {HOLD_REASONS}"

_LINE = r"Job \S+ (?:going into Hold state[^:]*|put on hold|aborted|is being [a-z ]+): "
START = rf'^(?:{_LINE})?+"?(?:Error from [^:]{{1,200}}: )?+'
"""Where the reason itself begins, whether it stands alone or in a daemon's line."""
WORDS = r"(?:(?!\?\w+=).){1,200}(?!\S)"
"""Text that is short enough for a headline. It stops before a URL with a query, which may hold a secret."""

# A site's own reason is free text. It counts as being about memory or disk only if it is none of HTCondor's own.
FREE = r"(?i)^(?!.*(?:errno|evaluated to|FILETRANSFER|put files failure|Failed to execute|PREPARE_JOB)).*?"
OVER = r"\b(?:over|exceed\w*|out.of|much|more) (?:\w+ ){0,4}"
_FIRED = r"(?P<policy>\w+) expression (?:'(?:(?P<expression>.{1,120})|.*)' )?evaluated to "
_PROGRAM = rf"""(?:{START}Failed to execute '|^Create_Process\(|specified executable ")"""
_NOT_EXECUTED = rf"""{_PROGRAM}(?P<path>[^'",]+)"""
_HOOK = r" \((?P<hook>[^)]+)\)(?: failed \((?P<status>[^:]{1,80})\)(?:: (?!<no message>)(?P<message>" + WORDS + "))?)?"


def opening(kind: str, pattern: str) -> Phrase:
    return Phrase(kind, HOLD_REASONS, f"{START}(?:{pattern})")


_REQUESTS = [
    Phrase("by_user", POLICIES, rf'(?:{START}via condor_\w+.*?)?\(by user (?P<user>[^\s)]+)\)"?\s*$'),
    Phrase("by_user", POLICIES, rf"{START}via condor_"),
    opening("submitted_on_hold", "submitted on hold"),
    opening("spooling", "Spooling input data files"),
]

_POLICY = [
    Phrase("undefined_policy", POLICIES, rf"{START}The (?:job attribute|system macro) {_FIRED}UNDEFINED"),
    Phrase("job_policy", POLICIES, rf"{START}The job attribute {_FIRED}(?:TRUE|FALSE)"),
    Phrase("system_policy", POLICIES, rf"{START}The system macro {_FIRED}(?:TRUE|FALSE)"),
    Phrase("counts_retries", "being_requeued", "NumJobCompletions > JobMaxRetries"),
    Phrase("own_words", POLICIES, rf"{START}(?!The (?:job attribute|system macro|startd put))(?P<words>{WORDS})"),
    opening("machine_policy", r"The startd put this job on hold\.(?:.*WANT_HOLD = (?P<expression>.{1,120})\)\s*$)?"),
    opening("over_job_duration", r"The job exceeded allowed job duration(?: of (?P<limit>[\d+:]+))?"),
    opening("over_execute_duration", r"The job exceeded allowed execute duration(?: of (?P<limit>[\d+:]+))?"),
    opening("too_late", r"Job (?:\S+ )?missed (?:its )?deferred execution time"),
    opening("bad_schedule", "Invalid cron schedule"),
]

_RESOURCES = [
    Phrase("over_memory", HOLD_REASONS, rf"{FREE}(?:\bmemory (?:limit|usage|exceeded)|out-of-memory|{OVER}(?:request_?)?memory\b)"),
    Phrase("over_disk", HOLD_REASONS, rf"{FREE}(?:\bdisk (?:limit|usage)|{OVER}(?:request_?)?disk\b)"),
    Phrase("memory_limit", f"memory_exceeded {HOLD_REASONS}", r"memory limit of (?P<megabytes>\d+) (?:megabytes|M[Bb])"),
]  # fmt: skip

_LAUNCH = [
    Phrase("bad_interpreter", LAUNCHES, r"invalid interpreter \((?P<interpreter>[^)]*)\) specified on first"),
    # HTCondor prints the name without the carriage return. A shell of the system is hardly ever really missing.
    Phrase("dos_line_ends", LAUNCHES, r"invalid interpreter \((?:/usr)?/bin/(?:ba)?sh\) specified on"),
    Phrase("not_executed", LAUNCHES, rf"{_NOT_EXECUTED}(?:.*errno ?= ?(?P<errno>\d+)(?:: '| \()(?P<error>[^')]+))?"),
    Phrase("in_sandbox", LAUNCHES, rf"""{_PROGRAM}(?P<execute>/[^'",]*)/dir_\d+/(?:scratch/)?[^/'",]+['",]"""),
    opening("not_executed", r"File '(?P<path>.+)' is missing or not executable"),
    Phrase(
        "stream_not_opened",
        LAUNCHES,
        rf"{START}Failed to open '(?P<path>.*?)' as (?P<stream>standard \w+)(?:: (?P<error>.*) \(errno (?P<errno>\d+))?",
    ),
    opening("not_streamed", r"unable to establish (?P<stream>standard \w+) stream|StreamHandler:"),
    Phrase(
        "no_directory",
        f"directory_missing {HOLD_REASONS}",
        rf"{START}Cannot access initial working directory (?P<path>.+?)(?:: (?P<error>[^:]+))?$",
    ),
    opening("no_user_log", r"Failed to initialize user log(?: to (?P<path>\S+))?"),
    opening("not_expanded", r"Cannot expand \$\$ ?(?:expression )?(?P<expression>\(.{1,120}\))?"),
    opening("not_switched_to_owner", r"(?:Unable to switch to|Bad or missing credential for) user: (?P<owner>\S+)"),
    opening("not_in_group", r"(?:Could not|Cannot) install primary (?:unix )?group (?P<group>\S+)"),
    opening("proxy_expiring", "Proxy about to expire"),
    opening("no_credentials", "Job credentials are not available"),
    opening("pre_command_failed", "Pre script failed"),
    Phrase("pre_command_failed", "job_file_problem", "^Pre script failed"),
    opening("post_command_failed", "Post script failed"),
    opening("checkpoint_not_stored", "Starter failed to upload checkpoint"),
    opening("checkpoint_exit_wrong", "Job did not exit as promised"),
]

_MACHINE = [
    opening("held_by_shadow_hook", rf"(?:HOOK_)?SHADOW_PREPARE_JOB{_HOOK}"),
    opening("held_by_starter_hook", rf"(?:failed to execute )?(?:HOOK_)?PREPARE_JOB\w*{_HOOK}"),
    opening("held_for_image", "Cannot pull image|Cannot start container|Unable to (?:find image|Launch Container)"),
    opening("held_for_image", r"DockerProc::StartJob\(\): Image Architecture"),
    opening("held_for_docker", rf"Error running docker job: (?P<message>{WORDS})?"),
    opening("held_for_singularity", rf"Singularity test failed:\s*(?P<message>{WORDS})?"),
]

PHRASES = _REQUESTS + _POLICY + _RESOURCES + _LAUNCH + _MACHINE
