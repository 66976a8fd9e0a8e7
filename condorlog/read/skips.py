"""Tells which files are no logs, from a name or from the first bytes."""

import re

from condorlog_parsers.dag_names import RESCUE_FILE_START
from condorlog_parsers.patterns import HISTORY_LINE, HISTORY_MARK

_SAMPLE_SIZE = 64 * 1024
_BINARY_STARTS = (b"\x7fELF", b"%PDF-", b"\x00\x05\x16\x07")  # the last is a macOS ._ file
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\a\b\t\n\v\f\r\x1b"))
_MAX_CONTROL_SHARE = 0.05  # random bytes have twice that
NUL_RUN = re.compile(rb"\0\0+")

_HISTORY_NAME = re.compile(r"(?:history|job_queue\.log)[^/]*$", re.IGNORECASE)


def reason_to_skip_name(name: str) -> str | None:
    """Why a file should not even be opened, or None."""
    *folders, base = name.replace("\\", "/").split("/")
    if ".startd_claim_id" in base:
        return "skipped: holds claim secrets, so it is never read"
    if "__MACOSX" in folders:
        return "skipped: macOS metadata"
    return None


def reason_to_skip_content(name: str, start: bytes) -> str | None:
    """Judges the start of a file after decoding, since UTF-16 looks binary before."""
    sample = start[:_SAMPLE_SIZE]
    if _is_binary(sample):
        return "skipped: binary file"
    if sample.startswith(RESCUE_FILE_START) and ".rescue" in name:  # its dated comment would pass for a log's line
        return "skipped: a rescue DAG; the dagman.out beside it says why the DAG failed"
    if _is_history(name, sample) and b"\nClusterId = " not in b"\n" + sample:
        return "skipped: ClassAd history of something other than jobs"
    return None


def is_job_history(name: str, start: bytes) -> bool:
    """Of a file that is not skipped. `condor_history -long` prints no line of stars, and is read as any ads are."""
    sample = start[:_SAMPLE_SIZE]
    return _is_history(name, sample) and HISTORY_MARK.search(sample) is not None


def _is_binary(sample: bytes) -> bool:
    if sample.startswith(_BINARY_STARTS):
        return True
    sample = NUL_RUN.sub(b"\0", sample) if b"\0" in sample else sample  # a power cut leaves such runs in logs
    n_controls = len(sample) - len(sample.translate(None, _CONTROL_BYTES))
    return n_controls > max(2, _MAX_CONTROL_SHARE * len(sample))


def _is_history(name: str, sample: bytes) -> bool:
    if not HISTORY_LINE.match(sample):
        return False
    if _HISTORY_NAME.search(name):
        return True
    # Under another name every line must fit, so that pasted text which only opens with an ad is still read.
    return bool(HISTORY_MARK.search(sample)) and all(map(HISTORY_LINE.match, sample.split(b"\n")[:-1]))
