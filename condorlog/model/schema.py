"""Each table's columns, with their types and meanings. A table has these whether or not it has rows."""

from typing import Literal, NamedTuple

Type = Literal[
    "text",
    "integer",
    "optional integer",
    "number",
    "boolean",
    "optional boolean",
    "time",
    "duration",
    "severity",
    "confidence",
    "event IDs",
]


class Column(NamedTuple):
    type: Type
    meaning: str


class Table(NamedTuple):
    row: str
    columns: dict[str, Column]


_SCHEDD = Column("text", "the schedd's name, or its address if no log gives one")
_JOB_ID = Column("text", "such as `12.0`; unique only with `schedd`")
_MACHINE = Column("text", "the execute host's name, or its address if no log gives one")
_SLOT = Column("text", "the most exact name known, as `condor_status` spells it")
_CLAIM_ID = Column("text", "the public part; most logs do not have it")
_CLUSTER = Column("optional integer", "the first part of `job_id`")
_PROC = Column("optional integer", "the second part of `job_id`")
_SUBMITTER = Column("text", "the user or accounting group, with its domain where a log gives it")
_STAGE = Column("text", "negotiation, match, claim, activation or execution")
_CAUSE = Column("text", "see [causes](causes.md)")
_REASON = Column("text", "see [reasons](reasons.md); NA if only the cause is known")
_CONFIDENCE = Column("confidence", "possible < likely < certain")
_EVENT_ID = Column("integer", "a row of `events`")
_FINDING_ID = Column("optional integer", "the row of `findings` that it belongs to")
_HOST = Column("text", "who wrote the log")
_DAEMON = Column("text", "negotiator, schedd, startd, shadow, starter, master, collector and so on")
_FILE = Column("text", "the path as given, followed by the path within an archive")
_VERSION = Column("text", "HTCondor's version at the latest start in the logs")
_SPANS = {
    "waiting": Column("duration", "idle in the queue"),
    "failed_tries": Column("duration", "in tries that failed, each from its match to its end"),
    "starting": Column("duration", "from the match to the start of the program, without `transfer_in`"),
    "transfer_in": Column("duration", "input files on their way, or queued for transfer"),
    "running": Column("duration", "the program ran; it includes a transfer that the input does not show"),
    "transfer_out": Column("duration", "from the end of the program to the end of the run"),
    "held": Column("duration", "on hold"),
}

COSTS = {
    "lost_in_tries": Column("duration", "the length of its failed tries; see [time lost](time.md#time-lost)"),
    "lost_waiting": Column("duration", "how long jobs were idle between those tries and their next"),
    "lost_on_hold": Column("duration", "how long jobs were on hold between those tries and their next"),
    "core_hours_lost": Column("number", "those tries' hours on a slot times its cores, where the size is known"),
    "time_unsized": Column("duration", "their time on slots of unknown size, which `core_hours_lost` leaves out"),
}

TABLES = {
    "events": Table(
        "a log message, with its continuation lines",
        {
            "event_id": Column("integer", "holds for one load"),
            "time": Column("time", "on the reference clock"),
            "logged_time": Column("time", "what the line says; UTC for an epoch stamp"),
            "host": _HOST,
            "daemon": _DAEMON,
            "kind": Column("text", "see [messages](messages.md); NA if no rule knows it"),
            "schedd": _SCHEDD,
            "job_id": _JOB_ID,
            "machine": _MACHINE,
            "slot": _SLOT,
            "claim_id": _CLAIM_ID,
            "message": Column("text", "all that follows the header"),
            "file": _FILE,
            "line": Column("integer", "of the file as given, from 1"),
        },
    ),
    "attempts": Table(
        "a request that the negotiator rejected, or one try of one job on one slot",
        {
            "attempt_id": Column("integer", "holds for one load"),
            "schedd": _SCHEDD,
            "job_id": _JOB_ID,
            "cluster": _CLUSTER,
            "proc": _PROC,
            "submitter": _SUBMITTER,
            "machine": _MACHINE,
            "slot": _SLOT,
            "claim_id": _CLAIM_ID,
            "cycle_id": Column("optional integer", "the cycle of its match or rejection"),
            "match_no": Column("optional integer", "the same for attempts that came of one match"),
            "claim_no": Column("optional integer", "the same for attempts on one claim"),
            "started_at": Column("time", "its first moment in the logs; on a reused claim, its own start"),
            "matched_at": Column("time", "when the negotiator made the match"),
            "claimed_at": Column("time", "when the claim was granted"),
            "activated_at": Column("time", "when the startd accepted the job"),
            "ended_at": Column("time", "NA while it goes on"),
            "ran": Column("boolean", "the job's program started, as far as the logs show"),
            "stage": _STAGE,
            "cause": _CAUSE,
            "confidence": _CONFIDENCE,
            "detail": Column("text", "the reason in words, or else the log's own"),
            "finding_id": _FINDING_ID,
            "reason": _REASON,
        },
    ),
    "links": Table(
        "one event that is evidence for one attempt",
        {
            "attempt_id": Column("integer", "a row of `attempts`"),
            "event_id": _EVENT_ID,
        },
    ),
    "jobs": Table(
        "one job of one schedd",
        {
            "schedd": _SCHEDD,
            "job_id": _JOB_ID,
            "cluster": _CLUSTER,
            "proc": _PROC,
            "submitter": _SUBMITTER,
            "state": Column("text", "waiting, running, finished, held or removed, when the logs end"),
            "n_attempts": Column("integer", "rejections included"),
            "n_failed": Column("integer", "attempts that were rejected or failed"),
            "first_seen": Column("time", "its first attempt"),
            "last_seen": Column("time", "the latest sign of it"),
            "submitted_at": Column("time", "known only from a job event log"),
            "queue_wait": Column("duration", "from `submitted_at` to its first run"),
            "stage": _STAGE,
            "cause": _CAUSE,
            "confidence": _CONFIDENCE,
            "summary": Column("text", "the verdict in a sentence"),
            "finding_id": Column("optional integer", "the finding that it is stuck on"),
            "reason": _REASON,
            "dag": Column("text", "for a DAG's own job, the DAG's file"),
            "node": Column("text", "for a job of a DAG, its node"),
            "node_of": Column("text", "the file of the DAG that has this node"),
        },
    ),
    "machines": Table(
        "one execute host",
        {
            "machine": _MACHINE,
            "version": _VERSION,
            "n_attempts": Column("integer", "tries there"),
            "n_ran": Column("integer", "tries in which the job's program started"),
            "n_failed": Column("integer", "tries that failed, at any step"),
            "last_success": Column("time", "the start of its latest good run"),
            "first_failure": Column("time", "when a try first failed there"),
            **COSTS,
        },
    ),
    "users": Table(
        "one user, with the spans of `time_spent` added up; a DAG's own job is left out",
        {
            "submitter": Column("text", "NA for the jobs whose user the input does not name"),
            "n_jobs": Column("integer", "jobs that are added up"),
            "n_complete": Column("integer", "those of them that are `complete`; for the others, spans lack a part"),
            **_SPANS,
            **COSTS,
        },
    ),
    "time_spent": Table(
        "one job, with its time in [spans that do not overlap](time.md); 0 only where the input shows there was none",
        {
            "schedd": _SCHEDD,
            "job_id": _JOB_ID,
            "submitter": _SUBMITTER,
            **_SPANS,
            "cores": Column("number", "of its latest run's slots, or else what its ad requests"),
            "complete": Column("boolean", "the input shows every span, from its submission until it left the queue"),
            "event_log_would_fill": Column("text", "the spans that are NA or partial for lack of its job event log"),
        },
    ),
    "findings": Table(
        "one problem, however many attempts it hit; worst first",
        {
            "finding_id": Column("integer", "its rank, from 1"),
            "severity": Column("severity", "note < warning < error"),
            "stage": _STAGE,
            "cause": _CAUSE,
            "confidence": _CONFIDENCE,
            "machine": Column("text", "the machine at fault"),
            "schedd": Column("text", "the schedd concerned, if only one is"),
            "n_jobs": Column("integer", "jobs that it hit"),
            "n_attempts": Column("integer", "attempts that it hit"),
            "first_seen": Column("time", "the first failure"),
            "last_seen": Column("time", "the latest failure"),
            "last_success": Column("time", "the last time that it worked before the first failure"),
            "ongoing": Column("optional boolean", "it still goes on when the logs end"),
            "time_lost": Column("duration", "the jobs' delays added up, or a daemon's time down"),
            "summary": Column("text", "one line"),
            "detail": Column("text", "the counts, the reason, and what changed just before"),
            "advice": Column("text", "the next steps, each command on an indented line"),
            "evidence": Column("event IDs", "the lines that show it; `file:line` in exports"),
            "reason": _REASON,
            "audience": Column("text", "who can fix it: `owner` or `admin`"),
            "key": Column("text", "the cause or reason, and the culprit; the same in every run, and for each episode"),
            "status": Column("text", "`ongoing`, `resolved` (the failing step has since worked there) or `untested`"),
            "resolved_at": Column("time", "the first success after it, if it is resolved"),
            "site": Column("text", "the domain that its machines share, if the fault is a site's"),
            **COSTS,
        },
    ),
    "cycles": Table(
        "a negotiation cycle",
        {
            "cycle_id": Column("integer", "holds for one load"),
            "started_at": Column("time", "its first line"),
            "duration": Column("duration", "NA if it was aborted or the log ends in it"),
            "n_slots": Column("optional integer", "slot ads that the negotiator got"),
            "n_submitters": Column("optional integer", "submitter ads that it got"),
            "n_matched": Column("integer", "matches made"),
            "n_rejected": Column("integer", "requests rejected"),
        },
    ),
    "files": Table(
        "an input file, read or skipped; a file with several daemons' lines has a row for each",
        {
            "file": _FILE,
            "host": _HOST,
            "daemon": _DAEMON,
            "version": _VERSION,
            "first_seen": Column("time", "its first message"),
            "last_seen": Column("time", "its last message"),
            "clock_offset": Column("duration", "`logged_time - time` at its start; NA if unknown"),
            "n_lines": Column("integer", "messages, each with its continuation lines"),
            "n_recognised": Column("integer", "messages that have a kind"),
            "note": Column("text", "why it was skipped, or what was amiss"),
        },
    ),
    "kinds": Table(
        "a kind of message that occurs in these logs; commonest first",
        {
            "kind": Column("text", "see [messages](messages.md)"),
            "n_events": Column("integer", "messages of this kind"),
            "daemons": Column("text", "who wrote them"),
            "fields": Column("text", "the columns that `fields(kind)` adds to those of `events`"),
            "example": Column("text", "the first one"),
        },
    ),
}
