"""What a daemon says it cannot live with: a setting, a program or directory that one names, or a log it cannot write."""

from condorlog_parsers.phrase import Phrase

_START = r'(?:^|ERROR ")'
_SETTING = r"(?P<setting>[A-Z][A-Za-z0-9.]*(?:_\w+)*)\b"
_NOT_VALID = (
    rf"Syntax error in {_SETTING} expression",
    rf"Error parsing {_SETTING} express?ion",
    rf"(?:ERROR: )?Failed to parse {_SETTING} (?:=|in config file)",
    rf"Invalid configuration for {_SETTING}",
    rf"Invalid (?:expression|result \([a-z ]+\)) for {_SETTING} \(",
    rf"{_SETTING} in the condor configuration +is ",
)

PHRASES = [
    *(Phrase("setting_not_valid", "fatal_error", _START + words) for words in _NOT_VALID),
    Phrase(
        "execute_dir_missing",
        "fatal_error",
        rf"{_START}Error accessing execute directory (?P<path>.+) specified in .*\(errno=\d+\) (?P<error>[A-Za-z/ ]+)",
    ),
    Phrase(
        "inventory_not_run",
        "fatal_error",
        rf"""{_START}Failed to execute local resource '(?P<resource>\w+)' inventory script "(?P<path>[^\s"]+)""",
    ),
    Phrase("state_not_written", "fatal_error", rf"{_START}(?:write to|flush to|f(?:data)?sync of) (?P<path>.+) failed"),
]
