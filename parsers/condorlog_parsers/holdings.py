"""What each part of a line holds that is not HTCondor's fixed wording: a name, a path, arguments, or any text."""

import re
from collections.abc import Callable, Container, Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import islice

from condorlog_parsers.derived import derive
from condorlog_parsers.lines import Line
from condorlog_parsers.phrases import phrase_matches
from condorlog_parsers.phrases.holds import POLICIES, START
from condorlog_parsers.phrases.outcomes import FAILED_MATCH
from condorlog_parsers.rule import Rule
from condorlog_parsers.tokens import Piece
from condorlog_parsers.vocabulary import is_own


class Holding(Enum):
    TEXT = auto()
    """HTCondor's words and other people's, in any mix."""
    REASON = auto()
    """Text that may be all a person's, such as the reason for a hold."""
    HOST = auto()
    SLOT = auto()
    """A daemon's prefix, which may name a slot."""
    USER = auto()
    GROUP = auto()
    DOMAIN = auto()
    NODE = auto()
    NAME = auto()
    """Of anything else, such as a limit or a project."""
    PATH = auto()
    PRIVATE = auto()
    """Arguments or an environment, which may hold passwords of any form."""


Region = tuple[int, int, Holding]
TEXT, REASON, PRIVATE = Holding.TEXT, Holding.REASON, Holding.PRIVATE

_FIELDS = {
    Holding.HOST: "slot dynamic_slot syslog_host submit_host schedd_name broker collector global_job_id shadow_addr "
    "startd_addr schedd_addr ad",
    Holding.USER: "submitter preempted owner user identity",
    Holding.GROUP: "group fallback_group parent_group",
    Holding.NODE: "node",
    Holding.NAME: "limit_name limit_set local_name network limit_reached.limit",
    Holding.PATH: "path file dag_file dag_files halt_file lock_file node_log rescue_file submit_file image hook "
    "interpreter",
    TEXT: "held_at.slot",  # it may run into the next word
}
_OF_FIELD = {name: holding for holding, names in _FIELDS.items() for name in names.split()}
"""By the name of a rule's or a phrase's field, or by `kind.name`."""

_SAMPLES = {
    Holding.USER: r"(?:alice|bob|condor)@example\.org|alice|bob",
    Holding.HOST: r"(?:\w+@)?(?:[ae]p\d|cm)(?:\.example\.org)?",
    Holding.DOMAIN: r"example\.org",
    Holding.GROUP: r"group_[\w.]+",
    Holding.NODE: "fit",
    Holding.PATH: r"/\S+|\w+\.(?:dag|sub|dat)\S*",
}
"""Routine messages have few fields, but each value is of the sort that stands there in the rule's sample."""

_ATTRIBUTES = {
    PRIVATE: r"(?:Args|Arguments|Env|Environment)\d?|Notes|Password|Secret|AccessKey\w*|DockerEnvVars",
    REASON: r"Reason",
    Holding.USER: r"(?:Owner|User|UserName|Submitter|Email|Identity)s?",
    Holding.GROUP: r"(?:Acct|Accounting|Remote|Negotiating|Submitter)Group|VOName|FQAN",
    Holding.DOMAIN: r"Domain|PrivateNetworkName",
    Holding.NODE: r"^DAG\w*Node(?:Names?)?",
    Holding.HOST: r"Machine\d?|Hosts?|Hostname|Nodename|^Name|(?:Schedd|Startd|Slot)Name|Pool|GlobalJobId",
    Holding.NAME: r"(?:Batch|Project|Collector|JobSet)Name|Description|Limits|Subject|^AuthToken\w+|Site",
    Holding.PATH: r"Cmd|Iwd|^In|^Out|^Err|Log|File|Files|Dir|Path|Image|Remaps|^Transfer(?:In|Out)put|Destination",
}
"""By the end of an attribute's name."""
_ATTRIBUTE_ENDINGS = [(holding, re.compile(f"(?:{one})$", re.IGNORECASE)) for holding, one in _ATTRIBUTES.items()]

_COMPARED = r"\s{0,3}(?:=[=?!]?=?|!=|\sisnt|\sis)\s{0,3}"
_ATTRIBUTE = re.compile(
    rf"""\b(?P<name>\w{{1,80}}+){_COMPARED}(?:"(?P<it>(?:[^"\\]|\\.?)*+)|\\"(?P<escaped>[^"\\]*+))
       | "(?P<first>[^"\s]{{1,200}}+)"{_COMPARED}(?:\w{{2,6}}\.)?(?P<then>\w{{1,80}}+)""",
    re.VERBOSE,
)
_MOST_STRINGS = 500
_PROGRAM = r"[^\s,]*+"
_LEADS = [
    (PRIVATE, " exec ", rf"to exec {_PROGRAM} (?P<it>.+)"),
    (PRIVATE, "submitting: ", r"submitting: .{0,300}?condor_submit\S*+ (?P<it>.+)"),
    (PRIVATE, " job attribute ", r"(?:Changing|Setting) job attribute \w++ (?:from|to) (?P<it>.+)"),
    (PRIVATE, "Reason = ", r'Reason = (?=\w{1,20}+\(.{0,200}")(?P<it>.+)'),  # an expression that builds a remark
    (PRIVATE, "Script: ", rf"Script: {_PROGRAM} (?P<it>.+)"),
    (PRIVATE, "Create_Process(", r"Create_Process\([^,]{0,1000}+,(?P<it>.*?)(?:, \.\.\.\) failed.*)?$"),
    (PRIVATE, "with arguments", r"with arguments (?P<it>.*?)(?:: \(errno=[^()]*\)[^()]{0,200}(?:\(.{0,200})?)?$"),
    (PRIVATE, "rg", r"\b(?:[Aa]rguments|[Aa]rgs)(?: updated[ a-z]{0,40})?(?:: | = (?![\\\"]|0x))(?P<it>.+)"),
    (PRIVATE, "nv", r"\b(?:Env|[Ee]nvironment) = (?![\\\"])(?P<it>.+)"),
    (PRIVATE, "un", rf"(?:Attempting to run|Runn+ing): {_PROGRAM} (?P<it>.+)"),
    (Holding.PATH, " exec ", r"to exec (?P<it>\S+)"),
    (Holding.PATH, "Script: ", r"Script: (?P<it>\S+)"),
    (Holding.PATH, " image ", r"(?:[Pp]ull(?:ing)?|find) image '?(?P<it>[^\s']+)"),
    (Holding.HOST, "using protocol", r"execution point (?P<it>\S{1,300}?)using protocol"),  # it lacks the space
    (Holding.NODE, "DAG Node:", r"DAG Node: *+(?P<it>\S+)"),
    (REASON, "eason", r"^\s*+(?:Hold reason|Reason for last match failure): *+(?P<it>.+)"),
]
"""The words before a value tell what it is, in whichever message. Each has a part of them, to look for first."""
_LEAD_FORMS = [(holding, sign, re.compile(pattern)) for holding, sign, pattern in _LEADS]
_WITH_REASON = frozenset(POLICIES.split())
_REASON_KINDS = ("going_on_hold", "being_removed", "vacate_reason", FAILED_MATCH)
_SAY_NOTHING = {"own_words", "by_user", "from_starter", "held_at", "reason_cut"}
_OWN_WORDS = re.compile(rf'{START}(?:Reason: )?+(?P<it>.*?)(?: ?\(by user [^\s)]+\))?"?$')


def regions_in(line: str, parsed: Line | None, is_reason: bool = False) -> list[Region]:
    """In order. All that they leave out is a stamp, a number or a rule's fixed words."""
    if parsed is None:
        regions, kind, start = [(len(line) - len(line.lstrip()), len(line), REASON if is_reason else TEXT)], None, 0
    else:
        regions, kind, start = _of_message(line, parsed), parsed.rule and parsed.rule.kind, parsed.words_start
    if '"' in line:
        for found in islice(_ATTRIBUTE.finditer(line, start), _MOST_STRINGS):
            value = "first" if found["then"] else "it" if found["it"] is not None else "escaped"
            regions = _with(regions, *found.span(value), _of_string(found["name"] or found["then"], found[value]))
    for holding, sign, form in _LEAD_FORMS:
        if sign in line and (lead := form.search(line, start)):
            regions = _with(regions, *lead.span("it"), holding)
    return _with_phrases(regions, line, start, len(line), (kind,)) if kind else regions


def regions_of_reason(line: str, start: int, end: int) -> tuple[list[Region], slice | None]:
    """Also the words that a person may have typed, unless a phrase shows that they tell of a known fault."""
    text = line[start:end]
    regions = [(start + begin, start + stop, holding) for begin, stop, holding in regions_in(text, None)]
    regions = [(begin, stop, TEXT if holding is REASON else holding) for begin, stop, holding in regions]
    regions = _with_phrases(regions, line, start, end, _REASON_KINDS)
    kinds = {kind for within in _REASON_KINDS for kind, _ in phrase_matches(within, text)}
    own = None if kinds - _SAY_NOTHING or text.startswith("Defrag") else _OWN_WORDS.match(text)
    return regions, own and slice(start + own.start("it"), start + own.end("it"))


def _of_message(line: str, parsed: Line) -> list[Region]:
    start = parsed.words_start
    regions: list[Region] = []
    if (host := parsed.fields.get("syslog_host")) is not None:  # RFC 5424 lets any data stand behind it
        regions += (host.start, host.stop, Holding.HOST), (host.stop, parsed.message_start, TEXT)
    if parsed.message_start < start:
        regions.append((parsed.message_start, start, Holding.SLOT))
    if parsed.rule:
        match, holdings = _open_pieces(parsed.rule)
        if found := match(line, start):  # it may have been cut, or have a mask for its job ID
            done = start
            pieces = zip(found.regs[1:], holdings, strict=True)
            for (begin, end), holding in sorted(pieces, key=lambda one: (one[0][0], -one[0][1])):
                if end > done:  # a piece that only looks ahead lies within another
                    regions.append((max(begin, done), done := end, holding))
            return regions
    regions.append((start, len(line), TEXT))
    for name, span in parsed.fields.items():
        if span.start >= start and name in _OF_FIELD:
            regions = _with(regions, span.start, span.stop, _OF_FIELD[name])
    return regions


def _is_open(piece: Piece) -> bool:
    return not piece.is_fixed or "[^" in str(piece.pattern)  # an address has a fixed form, and names in it


@cache
def _open_pieces(rule: Rule) -> tuple[Callable[[str, int], re.Match[str] | None], list[Holding]]:
    pattern, groups = derive(rule.parts, _is_open)
    sample = pattern.match(rule.example)
    return pattern.match, [_of_piece(rule.kind, name, (sample and sample[n]) or "") for n, name in groups]


def _of_piece(kind: str, name: str, sample: str) -> Holding:
    if name == "reason" and kind in _WITH_REASON:
        return REASON
    by_sample = (holding for holding, form in _SAMPLES.items() if re.fullmatch(form, sample.strip("\"'.")))
    return _OF_FIELD.get(f"{kind}.{name}") or _OF_FIELD.get(name) or next(by_sample, TEXT)


def _of_string(attribute: str, value: str) -> Holding:
    if holding := _of_attribute(attribute):
        return holding
    return TEXT if is_own(attribute) or value.isalpha() else Holding.NAME


@lru_cache(maxsize=10_000)
def _of_attribute(name: str) -> Holding | None:
    return next((holding for holding, ending in _ATTRIBUTE_ENDINGS if ending.search(name)), None)


def _with_phrases(regions: list[Region], line: str, start: int, end: int, kinds: tuple[str, ...]) -> list[Region]:
    for kind, found in (one for within in kinds for one in phrase_matches(within, line[start:end])):
        if kind == "node_in_command":  # all else on that line is the DAG's variables
            regions = list(_painted(regions, start + found.start(), start + found.end(), TEXT, (PRIVATE,)))
        for name, value in found.groupdict().items():
            if value and (holding := _OF_FIELD.get(f"{kind}.{name}") or _OF_FIELD.get(name)):
                regions = _with(regions, start + found.start(name), start + found.end(name), holding)
    return regions


def _with(regions: list[Region], start: int, end: int, holding: Holding) -> list[Region]:
    """Says what a stretch of free text holds. Arguments are private even where a path was expected."""
    over = (TEXT, Holding.PATH) if holding is PRIVATE else (TEXT,)
    return regions if holding is TEXT else list(_painted(regions, start, end, holding, over))


def _painted(
    regions: list[Region], start: int, end: int, holding: Holding, over: Container[Holding]
) -> Iterator[Region]:
    for region in regions:
        begin, stop, old = region
        if old not in over or end <= begin or stop <= start:
            yield region
        else:
            parts = (begin, start, old), (max(begin, start), min(stop, end), holding), (end, stop, old)
            yield from (part for part in parts if part[0] < part[1])
