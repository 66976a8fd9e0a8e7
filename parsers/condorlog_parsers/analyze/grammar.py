"""The lines that condor_q prints. A grammar covers only as much of a line as tells it from the others."""

import re
from functools import cache
from typing import NamedTuple

import pyparsing as pp

from condorlog_parsers.tokens import JOB, NUMBER, Part, either, field, integer, optional, sequence

COUNTS = {
    "are rejected by your": "rejected_by_job",
    "reject your job": "rejected_by_slot",
    "are exhausted partitionable": "exhausted",
    "but are currently offline": "offline",
    "but are serving users with": "better_priority",
    "but reject the job": "unknown_reasons",
    "but prefer another specific job": "unknown_reasons",
    "but current work outranks": "unknown_reasons",
    "but will not currently preempt": "will_not_preempt",
    "but cannot currently preempt": "will_not_preempt",
    "and are already running": "running_yours",
    "but are serving other users": "serving_others",
    "are available to run": "available",
    "are able to run": "available",
    "and are willing to run": "available",
    "would match if drained": "if_drained",
}
STATUSES = {
    "is held": "held",
    "is running": "running",
    "is being serviced": "running",
    "is completed": "completed",
    "is removed": "removed",
    "has been matched": "matched",
    "has not yet been considered by the matchmaker": "unconsidered",
    "is in cool down": "cooling_down",
}
OUTPUT_START = re.compile(r"-- (?:Schedd|Submitter):|\d+\.\d+: +\w|The Requirements expression|ID +OWNER")
_JOB_CUES = ("Job is ", "Request is ", "Hold reason", "match failure", "universe jobs", "This schedd's")
_POOL_CUES = ("nalysis summary", "equirements expression", "Autocluster", "Considered", "Matched  ", "rejected by your")


def may_hold_analysis(text: str) -> bool:
    return any(cue in text for cue in _JOB_CUES + _POOL_CUES)


class Form(NamedTuple):
    kind: str
    cues: tuple[str, ...]
    """The text must hold one of these. Looking for them is far cheaper than a failed parse."""
    grammar: pp.ParserElement


class Opening(NamedTuple):
    kind: str
    fields: dict[str, str]
    length: int


def parse_beginning(text: str) -> Opening | None:
    """The statement that the text begins with. Runs of spaces must already be collapsed."""
    for kind, cues, grammar in _forms():
        if any(cue in text for cue in cues):
            try:
                _, fields, end = grammar.parse_string(text)
            except pp.ParseBaseException:
                continue
            return Opening(kind, {name: text[place] for name, place in fields.items()}, len(text[:end].rstrip()))
    return None


def _form(kind: str, cues: str | dict[str, str], *parts: Part) -> Form:
    return Form(kind, (cues,) if isinstance(cues, str) else tuple(cues), pp.Located(sequence(parts)))


@cache
def _forms() -> list[Form]:
    masked_label = pp.Regex(r"(?![A-Za-z]+:)\S+:")  # "xxx.000:", but not "Subject:"
    label = sequence([pp.Regex("-*"), optional(either([JOB, ":"], masked_label))])
    job = either("your job", ["job", either(JOB, pp.Regex(r"\S+"))])
    expression = "The Requirements expression for"
    date = field("date", r"\w{3} \w{3} \d\d? \d\d?:\d\d:\d\d \d{4}")
    name = r"[^\s:]+(?: at [^\s:]+)?"  # list archives write "@" as " at "
    n_slots = integer("n_slots")
    return [
        _form(
            "count",
            COUNTS,
            integer("n"),
            pp.Regex(r"(?:slots? )?(?:match,? )*"),
            field("wording", "|".join(COUNTS)),
        ),
        _form("status", STATUSES, label, either("Job", "Request"), field("wording", "|".join(STATUSES))),
        _form(
            "slot_summary",
            "summary of",
            field("slot", name),
            pp.Literal(": Run analysis summary of 1 jobs."),
            integer("n_both"),
            pp.Regex(r"\([\d.]+ ?%\)"),
            "match both slot and job requirements.",
            NUMBER,
            "match the requirements of this slot.",
            integer("n_accepting"),
        ),
        _form("slot_heading", "-- Slot:", "-- Slot:"),
        _form("slot_heading", "this slot", expression, "this slot is"),
        _form("slot_conditions", "this slot", expression, "this slot reduces to these conditions:"),
        _form("slot_job", "has the following", "Job", JOB, "has the following attributes:"),
        _form(
            "heading",
            "Run analysis",
            label,
            pp.Regex(r"Run analysis summary(?! of)"),
            optional(field("priority", "ignoring|considering"), "user priority"),
            optional(". Of", n_slots),
        ),
        _form(
            "schedd",
            "-- S",
            either("-- Schedd:", "-- Submitter:"),
            field("schedd", name),
            optional(":", field("schedd_addr", r"<[^\s<>]*>?")),
        ),
        _form("hold_reason", "Hold reason:", "Hold reason:"),
        _form("failure_reason", "Reason for", "Reason for last match failure:"),
        _form("last_match", "Last succ", "Last successful match:", date),
        _form("last_failure", "Last failed", "Last failed match", either(":", "for this autocluster:"), date),
        _form("autocluster_reason", "Reason:", "Reason:"),
        _form("conditions", "reduces", expression, job, "reduces to these conditions", optional(":")),
        _form("requirements", expression, expression, job, "is", optional(":")),
        _form("requirements", "below:", "Check the Requirements expression below:", optional("Requirements =")),
        _form(
            "attributes",
            "defines the",
            either("Your job", ["Job", either(JOB, pp.Regex(r"\S+"))]),
            "defines the following attributes:",
        ),
        _form("step_table", "Step Matched", "Step Matched"),
        _form("ranked_table", "Machines Matched", "Condition Machines Matched"),
        _form("summary_heading", "Analyzing matches", optional(pp.Regex(r"\S+:")), "Analyzing matches for", n_slots),
        _form(
            "universe",
            "WARNING: Analysis",
            pp.Regex(r"WARNING: Analysis is (?:only meaningful|meaningless) for"),
            field("universe", "Grid|Scheduler"),
        ),
        _form(
            "schedd_policy",
            "This schedd's",
            label,
            pp.Regex("This schedd's Start"),
            field("universe", "Local|Scheduler"),
            pp.Regex("Universe evalua?tes to"),
            field("value", "true|false"),
        ),
        _form("other", "No succ", "No successful match"),
        _form("other", "WARNING", "WARNING"),
        _form("other", "autocluster", either("Last successful match for this", "This autocluster")),
        _form("other", "Submittor", "Submittor"),
        _form("other", "This schedd", "This schedd"),
    ]
