"""What hold reasons say, and the errors that lead to holds. Most come without their code."""

from condorlog_parsers.phrase import Phrase

HOLD_REASONS = "going_on_hold job_held"
TRANSFERS = f"transfer_error input_not_transferred {HOLD_REASONS}"
LAUNCHES = f"job_file_problem program_missing exec_failed {HOLD_REASONS}"
_FILE_ERROR = r"(?:file )?(?P<path>\S.{0,500}?):? \(errno (?P<errno>\d+)\) (?P<error>[^;|]*)"

PHRASES = [
    Phrase("held_by_request", HOLD_REASONS, r"via condor_hold|at user's request"),
    Phrase(
        "over_memory", HOLD_REASONS, r"(?i)memory (?:limit|usage)|(?:over|exceed\w*|out of|much) (?:\w+ ){0,3}memory"
    ),
    Phrase("no_directory", f"directory_missing {HOLD_REASONS}", r"initial working directory (?P<path>.+?)(?:: |$)"),
    Phrase("no_user_log", HOLD_REASONS, r"initialize user log(?: to (?P<path>\S+))?"),
    Phrase("errno", LAUNCHES, r"errno[ =:]+(?P<errno>\d+)"),
    Phrase(
        "not_executed",
        LAUNCHES,
        r"""(?:Failed to execute '|Create_Process\(|specified executable ")(?P<path>[^'",]+)""",
    ),
    Phrase("stream_not_opened", LAUNCHES, r"Failed to open '(?P<path>.*?)' as (?P<stream>standard \w+)"),
    Phrase("file_not_read", TRANSFERS, rf"reading from {_FILE_ERROR}"),
    Phrase("file_not_written", TRANSFERS, rf"(?:writing to|failed to write to) {_FILE_ERROR}"),
    # The codes on these lines tell upload from download, not input from output. The side that sends does.
    Phrase(
        "of_input",
        TRANSFERS,
        r"Transfer input files|SHADOW at \S+ failed to send|STARTER at \S+ (?:- |failed to write)",
    ),
    Phrase(
        "of_output",
        TRANSFERS,
        r"Transfer output files|STARTER at \S+ failed to send|SHADOW at \S+ (?:- |failed to write)",
    ),
]
