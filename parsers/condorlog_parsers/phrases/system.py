"""The operating system's own words for an error. They mean the same in a message that no rule knows."""

from condorlog_parsers.phrase import Phrase

UNKNOWN_MESSAGE = "unknown"
_WITHIN = f"{UNKNOWN_MESSAGE} going_on_hold job_held vacate_reason fatal_error job_log_not_opened"
_WORDS = {
    "ENOSPC": "No space left on device",
    "EDQUOT": "Disk quota exceeded",
    "EROFS": "Read-only file system",
    "EACCES": "Permission denied|Operation not permitted",
    "ENOENT": "No such file or directory",
    "EIO": "Input/output error|Stale (?:NFS )?file handle|Transport endpoint is not connected",
    "EMFILE": "Too many open files",
    "ENOMEM": "Cannot allocate memory",
    "ECONNREFUSED": "Connection refused",
    "EHOSTUNREACH": "No route to host|Network is unreachable|Connection timed out",
}

_NUMBERS = {"EIO": 5, "ENOMEM": 12, "EACCES": 13, "EMFILE": 24, "ENOSPC": 28, "EROFS": 30, "EDQUOT": 122}
"""Linux's. A daemon's last words often have only the number."""

PHRASES = [
    *(Phrase(errno, _WITHIN, words) for errno, words in _WORDS.items()),
    *(Phrase(errno, f"{UNKNOWN_MESSAGE} fatal_error", rf"\berrno ?[=:]? ?{n}\b") for errno, n in _NUMBERS.items()),
]
