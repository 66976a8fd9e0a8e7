"""The names that HTCondor derives from a DAG's file and from its job."""

import re

_OWN_FILE = re.compile(r"([^\s/\\]+?)\.(?:dagman\.out|nodes\.log|condor\.sub|rescue\d*|lock|halt)\b")
LOG_ENDING = re.compile(r"\.(?:dagman\.out|nodes\.log)\b")
RESCUE_FILE_START = b"# Rescue DAG file, created"
_PROGRAM = re.compile(r"condor_scheduniv_exec\.(\d{1,18}\.\d{1,18})")


def dag_of_file(name: str | None) -> str | None:
    """`flow.dag` for `run/flow.dag.dagman.out`, and for the DAG's other files."""
    found = _OWN_FILE.findall((name or "")[-500:])
    return found[-1] if found else None


def job_of_program(program: str | None) -> str | None:
    """The schedd names a scheduler universe process after its job."""
    found = _PROGRAM.match(program or "")
    return found[1] if found else None
