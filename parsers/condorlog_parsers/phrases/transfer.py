"""What the error of a failed file transfer says: which file or URL, which way, and why."""

from condorlog_parsers.phrase import Phrase
from condorlog_parsers.phrases.holds import HOLD_REASONS, START

TRANSFERS = f"transfer_error input_not_transferred url_not_fetched vacate_reason fatal_error {HOLD_REASONS}"
_FILE_ERROR = r"(?:file )?(?P<path>\S.{0,500}?):? \(errno (?P<errno>\d+)\) (?P<error>[^;|\"]*)"

# Neither the password nor the query of a URL becomes a field.
_URL = r"""(?P<protocol>[a-z][\w+.-]{0,30})://(?:[^\s/@]*@)?(?P<place>[^\s?#|)"']*[^\s?#|)"':,.])"""
_BY_PLUGIN = r"(?:non-zero exit ?\(-?\d+\)|exit by signal \d+) from \S+(?: |$)|using protocol \S+ Details: "


def _plugin_says(kind: str, pattern: str) -> Phrase:
    """Each pattern holds a space, so that no URL can match it."""
    return Phrase(kind, TRANSFERS, rf"(?is)^(?>.*?(?:{_BY_PLUGIN})).*?(?:{pattern})")


_FILES = [
    Phrase("file_not_read", TRANSFERS, rf"reading from {_FILE_ERROR}"),
    Phrase("read_from_tmp", TRANSFERS, r"reading from (?:file )?(?:/var)?/tmp/"),
    Phrase("file_not_written", TRANSFERS, rf"(?:writing to|failed to write to) {_FILE_ERROR}"),
    Phrase("stdout_vanished", TRANSFERS, r"[/\\]_condor_std(?:out|err):? \(errno 2\)"),
    Phrase("input_too_large", TRANSFERS, r"max total upload bytes exceeded \(max=(?P<megabytes>\d+)"),
    Phrase("input_too_large", HOLD_REASONS, rf"{START}TransferInputSizeMB \(\d+\) is greater than \w+ \((?P<megabytes>\d+)"),
    Phrase("output_too_large", TRANSFERS, r"max total download bytes exceeded \(max=(?P<megabytes>\d+)"),
    Phrase("transfer_garbled", TRANSFERS, r"(?:Download acknowledgment|GoAhead message) missing attribute"),
    Phrase("shadow_not_reached", TRANSFERS, r"FileTransfer: Unable to connect to server"),
    Phrase("transfer_retried", TRANSFERS, r"FileTransfer: Unable to connect to server|subcode[ =]-1\d\d\d\)"),
    # The codes on these lines tell upload from download, not input from output. The side that sends does.
    Phrase("of_input", TRANSFERS, r"Transfer input files|SHADOW at \S+ failed to send|STARTER at \S+ (?:- |failed to write)"),
    Phrase("of_output", TRANSFERS, r"Transfer output files|STARTER at \S+ failed to send|SHADOW at \S+ (?:- |failed to write)"),
]  # fmt: skip

_URLS = [
    Phrase("url_failed", TRANSFERS, rf"(?s)^(?>.*?(?:{_BY_PLUGIN})).*?URL file = {_URL}"),
    Phrase("url_failed", TRANSFERS, rf"(?s)^(?>.*?(?:{_BY_PLUGIN}))(?:.*?\b{_URL})?"),
    _plugin_says("url_status", r"(?:error|status|code|HTTP(?:/[\d.]+)?|returned|:) (?P<status>[45]\d\d)\b(?!\.\d| total)"),
    _plugin_says("url_unresolved", r"(?:not|n't) resolve (?:host|proxy)|no such host"),
    _plugin_says("url_untrusted", r"SSL (?:peer )?certificate|certificate (?:verif|has expired|signed by unknown)"),
    _plugin_says("url_cut_short", r"not match expected size|bytes (?:remaining to read|missing)|partial file|unexpected EOF"),
    _plugin_says("url_stalled", r"timed out|timeout (?:was|waiting)|i/o timeout|lack of progress|too slow|deadline exceeded"),
    _plugin_says("url_not_connected", r"(?:failed to|not|n't) connect|connection re(?:fused|set)|no route to|is unreachable"),
    _plugin_says("url_absent", r"(?:not|n't) (?:open|read a) file|no such file|(?:file|object) (?:not found|does not exist)"),
    Phrase("no_plugin", TRANSFERS, r"plugin for type (?P<protocol>\S+) not found"),
    Phrase("plugin_timed_out", TRANSFERS, r"transfer plugin (?P<plugin>\S+) timed out after (?P<seconds>\d+)"),
    # "Failed to execute ... -classad" is left over from the starter's look at all plugins, and is not meant here.
    Phrase("plugin_broken", TRANSFERS, r"FILETRANSFER: Failed to execute (?P<plugin>[^\s:]+): "),
    Phrase("plugin_broken", TRANSFERS, r"plugin (?P<plugin>\S+) (?:is not operational|exited (?:\(|with code|unexp)|failed unexp)"),
]  # fmt: skip

PHRASES = _FILES + _URLS
