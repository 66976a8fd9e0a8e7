"""Marks a whole line: its rule's fixed words stay, and each other part is marked by what it holds."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache, partial
from itertools import pairwise

from condorlog.redact.addresses import ADDRESS_FORMS, subjects_in
from condorlog.redact.marks import Mark, Role, by_forms, merged, moved
from condorlog.redact.names import DOTTED, name_marks, word_marks
from condorlog.redact.text import FreeText
from condorlog_parsers.holdings import Holding, Region, regions_in, regions_of_reason
from condorlog_parsers.lines import parse_line
from condorlog_parsers.patterns import MASKED_JOB
from condorlog_parsers.unknown import masked
from condorlog_parsers.vocabulary import is_own

_ROLES = {
    Holding.HOST: Role.HOST,
    Holding.USER: Role.USER,
    Holding.GROUP: Role.GROUP,
    Holding.DOMAIN: Role.DOMAIN,
    Holding.NODE: Role.NODE,
    Holding.NAME: Role.WORD,
}
_HOST = re.compile(rf"[\"'(]?({DOTTED}(?:@++{DOTTED})*+)(?![\w@-]| (?!at |<))")
_SLOT_IN_PREFIX = re.compile(r" *+([A-Za-z][\w-]*+)")
_NUMBER_AFTER = re.compile(r"(?<=[A-Za-z])[ #]{1,3}(\d{3,}+)(?![\w.:/-]*\w)")
_END_OF_WORD = re.compile(r"\w+$")
_NAME = re.compile(r"[^\s,;]+")
_LONG_NUMBER = re.compile(r"(?<![\w.#:=-])(?:\d{7,}+|\d{3}-\d{4})(?![\w#:-]|\.\d| ?(?i:[kmg]i?b|bytes))")
_LONE_NUMBER = re.compile(r"(?<!\S)\d{4,}+(?![\w.:])")
_BY_HAND = re.compile(r"(?!via condor_|submitted on hold|Python-initiated).+\(by user ")
_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 1000


class LineMarker:
    """Lines come as shapes, so nothing here may tell one digit from another."""

    def __init__(self, keep_paths: bool, reasons: Set[str]) -> None:
        """`reasons` are the lines of job events that give one, since nothing in such a line shows it."""
        self._text, self._reasons = FreeText(keep_paths), reasons
        self._remembered = lru_cache(_REMEMBERED)(self.marks_of)

    def marks(self, line: str) -> tuple[list[Mark], str | None]:
        """Also what is left of a message that no rule knows."""
        line = line.rstrip()
        parsed = parse_line(line)
        if parsed and parsed.rule and "job_id" in parsed.rule.field_types and "job_id" not in parsed.fields:
            line = MASKED_JOB.sub(lambda mask: "0.".ljust(len(mask[0]), "0"), line)  # so that the mask stays
        marks = self._in_regions(line, regions_in(line, parsed, line in self._reasons))
        return marks, _left_of(line, parsed.words_start, marks) if parsed and not parsed.rule else None

    def marks_of(self, text: str, holding: Holding) -> list[Mark]:
        if holding is Holding.PRIVATE:
            words = text.strip()
            return [(at := text.index(words), at + len(words), Role.PRIVATE)] if words.strip(".") else []
        if holding is Holding.REASON:
            return self._reason(text)
        if holding is Holding.SLOT:
            slot = _SLOT_IN_PREFIX.match(text)
            return list(word_marks(text, *slot.span(1), Role.DAEMON)) if slot else []
        subjects = subjects_in(text, 0, len(text)) if "=" in text else []
        if not subjects:
            return self._without_subjects(text, holding)
        marks = []
        for (_, start, _), subject in pairwise([(0, 0, Role.SUBJECT), *subjects, (len(text), len(text), Role.SUBJECT)]):
            marks += [*moved(self._without_subjects(text[start : subject[0]], holding), start), subject]
        return marks[:-1]

    def _in_regions(self, line: str, regions: list[Region]) -> list[Mark]:
        marks: list[Mark] = []
        for start, end, holding in regions:
            marks_of = self._remembered if end - start < _LONGEST_REMEMBERED else self.marks_of
            if found := marks_of(line[start:end], holding):
                marks += moved(found, start)
                if start and line[start - 1 : start + 1].isidentifier() and _is_rest_of_own(line, marks[-len(found)]):
                    del marks[-len(found)]
        return marks

    def _without_subjects(self, text: str, holding: Holding) -> list[Mark]:
        end = len(text)
        if holding is Holding.PATH:
            return self._text.path(text, 0, end)
        if holding is Holding.TEXT or "<" in text[:1] or "://" in text:
            return list(_with_numbers(text, self._text.marks(text, 0, end)))
        role = _ROLES[holding]
        if role is not Role.HOST or "," in text:
            return by_forms(ADDRESS_FORMS, partial(_names, role=role), text, 0, end)
        host = _HOST.match(text)
        if not host:
            return self._text.marks(text, 0, end)
        own = by_forms(ADDRESS_FORMS, partial(name_marks, role=role), text, *host.span(1))
        return own + self._text.marks(text, host.end(), end)

    def _reason(self, text: str) -> list[Mark]:
        """A reason that tells of no known fault is a person's remark, unless it has only HTCondor's words."""
        regions, own = regions_of_reason(text, 0, len(text))
        marks = self._in_regions(text, regions)
        if own is None or not text[own].strip():
            is_mixed = any(role is Role.WORD for *_, role in marks)
            numbers = _LONG_NUMBER.finditer(text) if is_mixed else ()
            return merged(marks, [(*number.span(), Role.WORD) for number in numbers])
        within = [mark for mark in marks if mark[1] > own.start and mark[0] < own.stop]
        is_typed = _BY_HAND.match(text, own.start) or _LONE_NUMBER.search(text, own.start, own.stop)
        if not (is_typed or any(role is Role.WORD for *_, role in within)):
            return marks
        start, end = min([own.start, *(one[0] for one in within)]), max([own.stop, *(one[1] for one in within)])
        return sorted([*set(marks).difference(within), (start, end, Role.REMARK)])


def _left_of(line: str, start: int, marks: list[Mark]) -> str:
    cuts = [(0, start), *(mark[:2] for mark in marks if mark[0] >= start and mark[2] is not Role.DOUBT), (len(line), 0)]
    return masked("*".join(line[done:begin] for (_, done), (begin, _) in pairwise(cuts)))


def _is_rest_of_own(line: str, mark: Mark) -> bool:
    """A rule's fixed words may end within a word, as `ULOG_` does in `ULOG_JOB_HELD`."""
    head = _END_OF_WORD.search(line, max(mark[0] - 60, 0), mark[0])
    return head is not None and is_own(line[head.start() : mark[1]])


def _names(text: str, start: int, end: int, role: Role) -> Iterator[Mark]:
    for name in _NAME.finditer(text, start, end):
        if name[0] not in ("at", "from"):  # list archives write "@" as " at "
            yield from name_marks(text, *name.span(), role)


def _with_numbers(text: str, marks: list[Mark]) -> Iterator[Mark]:
    """A number straight after someone's word is someone's too, as in `patient 4471`."""
    for mark, following in pairwise([*marks, (len(text), 0, Role.WORD)]):
        yield mark
        if mark[2] is Role.WORD and (number := _NUMBER_AFTER.match(text, mark[1])) and number.end() <= following[0]:
            yield *number.span(1), Role.WORD
