"""Patterns for searching raw log text, before or without parsing it into messages."""

import re

# Lines without a stamp. A crashing daemon writes the HEADERLESS ones; any other continues the message before it.
ATTRIBUTE = re.compile(r"(?:[A-Z_]|x509|[a-z]++[A-Z])\w*+ = \S")
_FRAME = r"\t?\S{0,999}? ?\[0x[0-9a-f]++\]"
CONTINUATION = re.compile(
    rf"{ATTRIBUTE.pattern}|\|[A-Z_]+:\d+:|Step +Matched +Condition|Stack dump for process |Caught signal \d"
    rf"|[ \t]*+Backtrace bt:|\t[A-Z]+ |slot type \d+: |\" into ClassAd|\[\w++::\w++\] |{_FRAME}"
)
"""A line that a daemon writes straight after a stamped one."""
FURTHER_CONTINUATION = re.compile(rf"[\w.]+ = |\[\d+\] |-{{5}}[- ]*+(?![^\n])|\t|  |{CONTINUATION.pattern}")
"""A line that may follow one of those."""
BANNER = re.compile(rb"\*{20}\n.* STARTING UP\n")
HEADERLESS = ("Stack dump for process ", "Caught signal ")

# Stamps, to tell a whole log from pasted text
USUAL_STAMP = (
    rb"\d\d/\d\d/\d\d \d\d:|\d\d?/\d\d? \d\d:\d\d:\d\d |\d{4}-\d\d-\d\d[ T]\d\d:"
    rb"|[A-Z][a-z][a-z] [ \d]\d \d\d:\d\d:\d\d |\(?\d{10}[.) ]"
)
UNSTAMPED = re.compile(rb"\n(?!%s)" % USUAL_STAMP)
DAEMON_BLOCK = re.compile(
    rb"""(?:
        [ \t]*+\n
      | --[ ](?:Logs[ ]begin|Journal[ ]begins|Boot|Reboot|No[ ]entries).*+\n | [ ]{24}(?![ ]*\d).*+\n   # journalctl
      | [ ]\d\d/\d\d/\d\d[ ].*+\n(?=\d\d/)         # after a message that ends in a newline and a space
      | [ ]RealUID[ ]=[ ]\d+\n                           # a banner that another shadow cut into
      | (?:\d\d?(?:/[\d/:. ]*+)?|\d{4}-[\d:. -]*+)\n\Z   # a stamp cut short
      | (?![A-Z_]\w*[ ]=[ ].*+\n(?!\w+[ ]=[ ]))      # one attribute alone may be the end of a wrapped line
        (?-x:%s).*+\n (?:(?![ \t]*+(?-x:%s))(?-x:%s).*+\n)*+
    )*+"""
    % (CONTINUATION.pattern.encode(), USUAL_STAMP, FURTHER_CONTINUATION.pattern.encode()),
    re.VERBOSE,
)
STAMPED = re.compile(rb"\n(?=%s)" % USUAL_STAMP)
STAMP_AFTER_TEXT = re.compile(rb"/(?<=[^:\n] \d\d/)\d\d(?:/\d\d)? \d\d:\d\d:\d\d[ .]")
ANY_STAMP = re.compile(rb"\n[> \t]*+\d\d/\d\d/\d\d \d\d:")
QUOTED_STAMP = re.compile(r"[>|#/\s]*\d\d?/\d\d?(?:/\d\d)? \d\d:\d\d:\d\d[ .]")
REMAINS_OF_STAMP = re.compile(
    r"^(?:(?:[\dXx*?]{1,4}[/-][\dXx*?/-]{2,7} )?(?:[\dXx*?-]{2}:){2}[\dXx*?-]{2}(?:\.\d+)?|\[?\.\.\.\]?) ++"
)
"""A time without its date, a masked stamp, or dots."""
MASKED_JOB = re.compile(r"(?<![\w.])(?:\d*+[XxN*]++\.(?:\d++|[XxYyN*]++)|(?i:<job[ _-]?id>))(?!\w|\.\w)")
FULL_STAMP_OF_LINE = re.compile(rb"^(?:\d\d/\d\d/\d\d|\d{4}-\d\d-\d\d) \d\d:\d\d:\d\d", re.MULTILINE)
SIGN_OF_HTCONDOR = re.compile(rb"/\d\d(?:/\d\d)? \d\d:\d\d:\d\d |condor_|\.\d{3}\) \d|MyType|-- Schedd|ClusterId")
TORN_LINE = re.compile(rb"^[^\n]*\0(?=\d\d?/\d\d?[/ ]|\d{4}-\d\d-\d\d|\(?\d{10}\b)", re.MULTILINE)
# A stamp straight after text. The match begins at its first slash, because a search for a literal is several times faster.
INTRUDING_STAMP = re.compile(r"/(?<=[^\s\"'(\[=/]\d\d/)\d\d/\d\d \d\d:\d\d:\d\d[ .]", re.ASCII)

# Stamps, to separate lines that a mail client ran together
_TIME = r"\d\d:\d\d:\d\d"
FULL_STAMP = re.compile(rf"(?:\d\d/\d\d/\d\d(?:\d\d)?|\d{{4}}-\d\d-\d\d) {_TIME}")
STAMP = re.compile(rf"{FULL_STAMP.pattern}|\d\d?/\d\d? {_TIME}")
MID_LINE_STAMP = re.compile(rf"(?<=\s)(?:{STAMP.pattern})(?=[ .]|$)")
STAMP_START = re.compile(r"(?<!\S)\d[\d/-]{0,9}(?: \d[\d:]{0,6})?$")
# A date that a message or a sentence mentions, an event of a job's own log, condor_q's heading,
# or a daemon's stamp behind syslog's.
NO_NEW_MESSAGE = re.compile(
    r"(?:\b(?:touched|[Aa]t|[Ss]ince|[Oo]n|until|[Aa]round|after|before|between)|\(\d+\.\d+\.\d+\)|\[\d+\]:| [=@])\s+$"
)
USERS_TEXT = re.compile(r'Hold reason:|[=(,] ?"')

# Full dates within messages, which give a log its year and time zone
NOW_EPOCH = re.compile(
    rb"(?:at timestamp |LastJobLeaseRenewal: |MyCurrentTime = |FileLock::obtain\(\d\) - @)(\d{10})\b"
)
EARLIER_EPOCH = re.compile(rb"(?:#|invalid session \S+:\d+:|(?:QDate|DaemonStartTime) = )(\d{10})\b")
BUILD_YEAR = re.compile(rb"\$CondorVersion: \S+ (?:\w{3} +\d+ )?(\d{4})\b")
CLAIM_ID = re.compile(rb"(<[^<>\s]{1,500}>)#(\d{10})#")

COLOUR = re.compile(rb"(?:\x1b|\^\[|#033|\xe2\x90\x9b|\xef\xbf\xbd)\[[\d;]{0,40}+[mK]")
"""A terminal's colour code, also as `cat -v`, syslog and web pages spell its escape character."""

# Syslog and history files
SYSLOG_PROGRAM = re.compile(r"(?:.*/)?(?:ht)?condor(?:_([a-z_]+))?", re.IGNORECASE)
SYSLOG_WITHOUT_PID = re.compile(r"[\w.-]+ [\w./()-]+: ")  # as the kernel and sudo write to syslog
HISTORY_LINE = re.compile(rb"\w+ = |\*\*\*(?: \w+ |\r?$)|10[1-7](?: |\r?$)", re.MULTILINE)
HISTORY_MARK = re.compile(rb"^\*\*\*|\A107 \d+ CreationTimestamp", re.MULTILINE)
