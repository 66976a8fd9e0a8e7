"""What sites' policies and the gridmanager say in a hold reason, and the slot that a reason names."""

from condorlog_parsers.phrase import Phrase
from condorlog_parsers.phrases.holds import FREE, HOLD_REASONS, OVER, POLICIES, START, opening

_COUNTS = r"Num(?:JobStarts|Shadow(?:Starts|Exceptions))|JobRunCount"
_TIME = r"(?:wall|run|running|execution) ?(?:clock ?)?time"
_COMPARES = r"The (?:job attribute|system macro) \w+ expression '[^|']{0,200}?"
"""Opens a policy that has no "or", so that each of its terms was true."""

PHRASES = [
    Phrase("reason_cut", "going_on_hold", r"(?<![#?])\.\.\.$"),
    opening("over_memory", rf"{_COMPARES}(?:MemoryUsage|ResidentSetSize)[^|']{{0,40}}>[^|']*RequestMemory[^|']*' evaluated to TRUE"),
    opening("over_disk", rf"{_COMPARES}DiskUsage[^|']{{0,40}}>[^|']*RequestDisk[^|']*' evaluated to TRUE"),
    Phrase("held_at", HOLD_REASONS, r"(?:^Error from (?:starter on )?|execution point (?=\S+@))(?P<slot>[\w.@-]*\w)[:. ]"),
    Phrase("system_policy", POLICIES, rf"{START}.{{0,60}}\b(?:put on hold|held) by (?P<policy>SYSTEM_PERIODIC_\w+)"),
    Phrase("over_time", POLICIES, rf"{FREE}(?:failed to complete in \d|\b{_TIME} (?:limit|exceeded)|{OVER}(?:max\w*)?{_TIME}|ran (?:for )?too long|{_TIME} (?:is )?longer)"),
    Phrase("over_cpus", HOLD_REASONS, rf"{FREE}(?:excessive cpu|\bcpus? usage exceeded|{OVER}(?:request_?)?(?:cpus|cores)\b)"),
    opening("over_starts", rf"The system macro \w+ expression '(?P<expression>[( ]*(?:{_COUNTS}) >=? \d+[) ]*)' evaluated to TRUE"),
    Phrase("over_starts", HOLD_REASONS, rf"{FREE}(?:too many (?:re)?starts|(?:re)?started (?:too many|more than \d+) times)"),
    opening("ended_by_signal", r"Job raised a signal (?P<signal>\d+)"),
    opening("not_routed", r".{0,80}due to (?:no matching routes|non-existent route)"),
    opening("not_submitted_to_grid", r"Error (?:connecting to|locating) schedd|Failed to start GAHP|Attempts to submit failed"),
    opening("not_submitted_to_grid", r"Globus error|ARC_JOB_NEW|Error sending files to schedd"),
    opening("proxy_expiring", r"Failed to get expiration time of proxy|.{0,40}due to expired user proxy"),
]  # fmt: skip
