"""Finds names in known messages: in their fields, and where the rule's sample has a name."""

import re
from collections.abc import Iterator
from functools import cache

from condorlog.redact.forms import goes_on_phrase
from condorlog.redact.marks import HOST_NAME, NameMark, Role, name_marks
from condorlog.redact.wording import SAMPLE_NAME, is_slot
from condorlog_parsers.lines import Line
from condorlog_parsers.rule import Rule

_ROLE_OF_FIELD = {
    **dict.fromkeys(("submitter", "preempted", "owner", "user", "identity"), Role.USER),
    **dict.fromkeys(("group", "fallback_group", "parent_group"), Role.GROUP),
    **dict.fromkeys(("slot", "dynamic_slot", "syslog_host", "submit_host", "schedd_name"), Role.HOST),
    **dict.fromkeys(("broker", "collector", "global_job_id", "shadow_addr", "startd_addr", "schedd_addr"), Role.HOST),
}
_NAME = rf"(?P<it>{HOST_NAME}(?:@++{HOST_NAME})*+)"
_ONE_NAME = re.compile(rf"\S+ at {HOST_NAME}|\S+")


def field_marks(line: str, parsed: Line) -> Iterator[NameMark]:
    for field, span in parsed.fields.items():
        role, text = _ROLE_OF_FIELD.get(field), line[span]
        if role is None or text.startswith("<") or (is_slot(text) and field != "syslog_host"):
            continue
        if field == "slot" and parsed.message_start <= span.start < parsed.words_start:
            role = Role.DAEMON
        yield from name_marks(line, span.start, span.stop, role, _ONE_NAME.fullmatch(text) is not None)
    for role, form, is_enclosed in _places_in_sample(parsed.rule) if parsed.rule else ():
        found = form.search(line[parsed.words_start :])
        if found and not is_slot(found["it"]):
            start, end = (parsed.words_start + at for at in found.span("it"))
            if not goes_on_phrase(line, start, end):
                yield from name_marks(line, start, end, role, is_enclosed)


@cache
def _places_in_sample(rule: Rule) -> list[tuple[Role, re.Pattern[str], bool]]:
    """Routine messages have few fields, but a name stands after the same words as in their sample."""
    places = []
    for name in SAMPLE_NAME.finditer(rule.example):
        before = rule.example[: name.start()]
        lead = re.search(r"(?:\S+\s+){0,2}\S*$", before)
        pieces = SAMPLE_NAME.split(lead[0] if lead else "")
        pattern = r"\S{1,300}".join(re.sub(r"\d+", r"\\d{1,20}", re.escape(piece)) for piece in pieces)
        form = re.compile((pattern or "^") + _NAME)
        places.append((_role_of_sample(name[0]), form, before.endswith(("(", '"', "'", "="))))
    return places


def _role_of_sample(name: str) -> Role:
    if name.startswith(("alice", "bob", "condor@")):
        return Role.USER
    return Role.GROUP if name.startswith("group") else Role.DOMAIN if name.startswith("example") else Role.HOST
