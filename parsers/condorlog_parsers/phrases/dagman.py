"""Why a node failed, as DAGMan's last report puts it. The kinds are those of the lines that said so at the time."""

from condorlog_parsers.phrase import Phrase

_JOB = r"\((?P<job_id>\d{1,18}\.\d{1,18})\.\d+\)"
_HOW = r"[Ss]cript (?:failed with status (?P<exit_code>-?\d+)|died on signal (?P<signal>\d+))"
_SUBMIT = "submit_failed submit_output"

PHRASES = [
    Phrase(
        "node_job_failed", "node_error", rf"Job (?:proc {_JOB} failed|exited) with status (?P<exit_code>-?[1-9]\d*)"
    ),
    Phrase("node_job_killed", "node_error", rf"Job (?:proc {_JOB} failed with|died on) signal (?P<signal>\d+)"),
    Phrase("node_job_removed", "node_error", rf"ULOG_JOB_ABORTED event(?: for job proc {_JOB})?|DAGMAN error -1002"),
    Phrase("submit_given_up", "node_error", r"Job submit failed|DAGMAN error -1001"),
    Phrase("pre_script_failed", "node_error", f"PRE {_HOW}"),
    Phrase("post_script_failed", "node_error", f"POST {_HOW}"),
    Phrase("retries_used", "node_error", r"after (?P<retry>[1-9]\d{0,8}) node retries"),
    Phrase("node_in_command", "submit_command", r"dag_node_name[' ]*=[' ]*(?P<node>[^\s']+)"),
    Phrase("no_submit_file", _SUBMIT, r"could not open submit file|Failed to open command file"),
    Phrase("no_proxy", _SUBMIT, r"x509up_u\d|(?i:proxy (?:has )?expired|(?:invalid|unable to read) proxy)"),
    Phrase("schedd_not_reached", _SUBMIT, r"Failed to connect to (?:local )?queue manager|Can't find address of"),
    Phrase("queue_limit_met", _SUBMIT, r"(?P<setting>MAX_JOBS_(?:PER_OWNER|PER_SUBMISSION|SUBMITTED))"),
]
