"""Every command that condorlog runs, and the names that may go into one. None of them changes anything."""

import re
import shlex
from typing import NamedTuple

from condorlog.model.manifest import Outcome

MOST_JOBS = 200
MOST_SLOTS = 2000


class Tool(NamedTuple):
    words: tuple[str, ...]
    """A word in braces takes a value of that name. If the value is None, it is left out with the option before it."""
    patience: int = 1
    """How many timeouts it may be silent for. A busy schedd is slow to answer."""


def _tool(line: str, patience: int = 1) -> Tool:
    return Tool(tuple(shlex.split(line)), patience)


_ON_SCHEDD = "-pool {pool} -name {schedd}"
_ONE_AD_FOR_EACH_DAEMON = (
    'stringListMember(MyType, "Collector,Negotiator,Scheduler") || (MyType == "Machine" && SlotType =!= "Dynamic")'
    ' || (MyType == "DaemonMaster" && STARTD_Timestamp =!= undefined)'
)
# The remote shell gets this text, and a setting, a suffix and a number that `_FORMS` has let through.
_REMOTE_TAIL = """sh -c 'log=`condor_config_val "$0"` && exec tail -c "$1" -- "$log$2"'"""

SETTINGS = _tool("condor_config_val -expand -dump '^(FULL_HOSTNAME|COLLECTOR_HOST|SCHEDD_NAME|SBIN|[A-Z]+_LOG)$'")
DAEMONS = _tool(
    f"condor_status -pool {{pool}} -any -constraint '{_ONE_AD_FOR_EACH_DAEMON}' "
    "-json -attributes MyType,Name,Machine,SlotType,MyCurrentTime,LastHeardFrom,ClockMin"
)
SLOTS = _tool(f"condor_status -pool {{pool}} -long -limit {MOST_SLOTS + 1}")
PARENT_SLOTS = Tool((*SLOTS.words, "-constraint", 'SlotType =!= "Dynamic"'))
JOB = _tool(f"condor_q {_ON_SCHEDD} -long {{job}} -limit {MOST_JOBS}", 3)
NODE_JOBS = _tool(f"condor_q {_ON_SCHEDD} -allusers -long -limit {MOST_JOBS} -constraint {{nodes}}", 3)
WAITING_JOBS = _tool(
    f"condor_q {_ON_SCHEDD} -allusers -long -limit {MOST_JOBS} -constraint 'JobStatus == 1 || JobStatus == 5'", 3
)
HISTORY = _tool(f"condor_history {_ON_SCHEDD} -long {{job}} -limit {{count}}", 3)
ANALYSIS = _tool(f"condor_q {_ON_SCHEDD} -better-analyze {{job}} -limit 10")
FETCH = _tool("condor_fetchlog -pool {pool} {asked} {daemon_name} {log}")
PING = _tool("condor_ping -address {address} READ")
SSH = Tool(
    (
        *("ssh", "-a", "-x", "-T", "-o", "BatchMode=yes", "-o", "ClearAllForwardings=yes", "-o", "LogLevel=ERROR"),
        *("--", "{host}", _REMOTE_TAIL, "{setting}", "{count}", "{suffix}"),
    )
)

_HOST = r"[A-Za-z0-9][\w.-]{0,200}"
_TYPED = r"[\w<\[][!-~]*"  # by the user, who may give an address or a port
_FORMS = {
    "pool": _TYPED,
    "schedd": _TYPED,
    "job": r"\d{1,18}(\.\d{1,18})?",
    "nodes": r"DAGManJobId == \d{1,18}",
    "count": r"\d+",
    "host": _HOST,
    "daemon_name": rf"(?=.{{1,200}}$)(\w[\w.-]*@)*{_HOST}",
    "asked": r"-(master|schedd|startd|negotiator|collector)",
    "address": r"<[!-~]{1,2000}>",
    "setting": r"[A-Z]+_LOG",
    "suffix": r"(\.\w[\w-]{0,50}){0,2}",
    "log": r"[A-Z]+(\.\w[\w-]{0,50}){0,2}",
}

ADDRESS_IN_ERROR = re.compile(r"couldn't connect to daemon .* at (<\S+>)")
UNSAFE = "its name is not safe to put into a command or a path"
NOT_IN_POOL = "the collector does not list it"
NO_CONNECTION = "it takes no connection from this host"
NOT_READABLE = "you may not read the file"
_ERRORS = {
    "for reading: Permission denied": (Outcome.DENIED, NOT_READABLE),
    "Couldn't locate daemon": (Outcome.UNREACHABLE, NOT_IN_POOL),
    "failed to make connection": (Outcome.UNREACHABLE, NO_CONNECTION),
    "server was unable to access it": (Outcome.NOT_FOUND, "there is no such file"),
    "No such file or directory": (Outcome.NOT_FOUND, "there is no such file"),
    "no log file by that name": (Outcome.NOT_FOUND, "that host has no such log"),
    "Not defined: ": (Outcome.NOT_FOUND, "that host has no such log"),
    "server did not reply": (Outcome.DENIED, ""),
    "ermission denied": (Outcome.DENIED, ""),
    "Host key verification failed": (Outcome.DENIED, ""),
    "AUTHENTICATE:": (Outcome.DENIED, ""),
    'Received "DENIED"': (Outcome.DENIED, ""),
    "Failed to fetch ads": (Outcome.UNREACHABLE, "the schedd does not answer"),
    "unknown host": (Outcome.UNREACHABLE, ""),
    "Can't find address": (Outcome.UNREACHABLE, ""),
    "Collector has no record": (Outcome.UNREACHABLE, ""),
    "Failed to connect": (Outcome.UNREACHABLE, ""),
    "communication error": (Outcome.UNREACHABLE, ""),
    "connection lost": (Outcome.UNREACHABLE, ""),
    "ssh: connect to host": (Outcome.UNREACHABLE, ""),
    "ssh: Could not resolve": (Outcome.UNREACHABLE, ""),
}
"""What a tool's words mean, with the words to say instead of its own."""


class Gap(Exception):
    """Why something could not be had."""

    def __init__(self, outcome: Outcome, detail: str, said: str = "") -> None:
        self.outcome, self.detail, self.said = outcome, detail, said


def is_safe(kind: str, value: str) -> bool:
    return re.fullmatch(_FORMS[kind], value, re.ASCII) is not None


def command_line(tool: Tool, **values: str | None) -> list[str]:
    """The only way from a name to an argument. A name that does not have its form raises `Gap`."""
    words: list[str] = []
    for word in tool.words:
        if not word.startswith("{"):
            words.append(word)
        elif (value := values[word[1:-1]]) is None:
            words.pop()
        elif is_safe(word[1:-1], value):
            words.append(value)
        else:
            raise Gap(Outcome.LEFT_OUT, UNSAFE)
    return words


def gap_in(said: str, status: int) -> Gap:
    """From what a command that failed wrote to standard error."""
    lines = [line.strip(" -\r") for line in said.splitlines() if line.strip()] or [f"exit status {status}"]
    for sign, (outcome, detail) in _ERRORS.items():
        if line := next((line for line in lines if sign in line), None):
            return Gap(outcome, detail or _plain(line), said)
    return Gap(Outcome.FAILED, _plain(lines[0]), said)


def _plain(line: str) -> str:
    return line.removeprefix("Error: ").rstrip(". ")[:200]
