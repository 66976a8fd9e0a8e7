"""What a source's label says of its host and its daemon."""

import re

from condorlog.model.daemons import DAEMONS
from condorlog_parsers.patterns import SYSLOG_PROGRAM

_BY_LOG_NAME = {
    log.lower().removesuffix("log"): one.name for one in DAEMONS.values() for log in (one.log, *one.other_logs)
}
LOG_NAME = re.compile(rf"({'|'.join(_BY_LOG_NAME)})[-_. ]?log", re.IGNORECASE)
_DAEMON = re.compile(rf"(?<![a-z])({'|'.join(DAEMONS)})(?![a-z])")
_HOST = re.compile(r"(?=.*[\d.])[a-z\d][a-z\d.-]*(?<!\.log|\.txt|\.out|\.err|\.old)", re.IGNORECASE)


def daemon_named_by(name: str) -> str | None:
    """The daemon whose log has that name."""
    found = LOG_NAME.search(name.rpartition("/")[2] or name)
    return _BY_LOG_NAME[found[1].lower()] if found else None


def daemon_in(label: str) -> str | None:
    """A container or a program that is called after one daemon may run others too. The master always does."""
    named = _DAEMON.findall(label.lower())
    return named[-1] if named and named[-1] != "master" else None


def host_in(label: str) -> str | None:
    """The first word, if it is spelled like a host's name or stands before a program's, as in syslog."""
    first, *others = label.split() or [""]
    if others and SYSLOG_PROGRAM.fullmatch(others[0]):
        return first
    return first if _HOST.fullmatch(first) and not LOG_NAME.search(first) and not _DAEMON.search(first) else None


def path_of(file: str, label: str) -> str:
    """Where the source would lie, had it been copied into a folder with the file's name. Paths tell hosts apart."""
    if not label:
        return file
    words = [word.replace("\\", "/").strip("/") for word in label.split() if not SYSLOG_PROGRAM.fullmatch(word)]
    log = words.pop() if words and LOG_NAME.search(words[-1]) else ""
    if (host := host_in(label)) and "var/log/condor" not in log:
        words = [*words[1:], host, "var/log/condor"]
    return "/".join([file, ".", *words, log])
