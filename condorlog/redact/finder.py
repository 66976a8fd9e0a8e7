"""Marks every name in a line: first those known from their position, then the same words anywhere else."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

from condorlog.redact.fields import field_marks
from condorlog.redact.forms import DOTTED, form_marks, labels_in_host_name, opaque_marks
from condorlog.redact.marks import NameMark, Role, name_marks
from condorlog.redact.wording import folded, is_slot, is_wording
from condorlog_parsers.lines import parse_line

_RUN = re.compile(r"\w[\w-]*+")
_HEX = re.compile(r"[0-9a-f]+")
_MOST_LABELS = 12
_SHORTEST_AT_A_JOINT = 4  # as in IsHeron or heron2
_SHORTEST_WITHIN_A_WORD = 6
_SYSTEM_PATH = re.compile(r"(?<![\w.])/(?:usr|var|etc|proc|sys|dev|lib\w*|s?bin)/[^\s\"']*$")


class NameFinder:
    def __init__(self, shapes: Iterable[str], named: Iterable[tuple[str, Role]]) -> None:
        """`named` are the names that are known from outside the text."""
        self._words: dict[str, Role] = {}
        self._domains: set[str] = set()
        self._starts: dict[str, int] = {}
        self._marks = {shape: self._by_place(shape) for shape in shapes}
        for shape, marks in self._marks.items():
            self._learn(shape, marks)
        for name, role in named:
            self._learn(name, list(name_marks(name, 0, len(name), role)))
        for shape, marks in self._marks.items():
            marks += (found := _free(marks, self._in_known_domains(shape), len(shape)))
            self._learn(shape, found)
        self._lengths = sorted({len(word) for word in self._words if not is_wording(word)}, reverse=True)
        self._names_in = cache(self._search)
        self.marks = cache(self._all_marks)

    def _by_place(self, shape: str) -> list[NameMark]:
        parsed = parse_line(shape.rstrip(" \t"))
        start = self._starts[shape] = parsed.message_start if parsed else 0
        by_rule = field_marks(shape, parsed) if parsed else ()
        found = list(chain(opaque_marks(shape, start), by_rule, form_marks(shape, start), _dotted_marks(shape, start)))
        return _free([], sorted(found, key=lambda mark: not mark.is_sure), len(shape))

    def _learn(self, shape: str, marks: list[NameMark]) -> None:
        ends = {mark.end: mark for mark in marks}
        for mark in marks:
            text = folded(shape[mark.start : mark.end])
            if mark.role.is_word and mark.is_sure:
                self._words.setdefault(text, mark.role)
            elif mark.role is Role.TOP and (before := ends.get(mark.start - 1)):
                self._domains.add(folded(shape[before.start : mark.end]))
                if len(text) > 3 and text != "local":  # a site's own, such as .cluster
                    self._domains.add(text)
                    self._words.setdefault(text, Role.DOMAIN)

    def _in_known_domains(self, shape: str) -> Iterator[NameMark]:
        for found in DOTTED.finditer(shape, self._starts[shape]):
            labels = folded(found[0]).split(".")[:_MOST_LABELS]
            for n in range(len(labels), 1, -1):
                if labels[n - 1] in self._domains or ".".join(labels[n - 2 : n]) in self._domains:
                    yield from _labels_marks(shape, found, n)
                    break

    def _all_marks(self, shape: str) -> list[NameMark]:
        if shape not in self._marks:
            marks = self._marks[shape] = self._by_place(shape)
            marks += _free(marks, self._in_known_domains(shape), len(shape))
        marks = self._marks[shape]
        return sorted(marks + _free(marks, self._known_words(shape), len(shape)), key=lambda mark: mark.start)

    def _known_words(self, shape: str) -> Iterator[NameMark]:
        for run in _RUN.finditer(shape, self._starts[shape]):
            at = run.start()
            yield from (mark._replace(start=at + mark.start, end=at + mark.end) for mark in self._names_in(run[0]))
            role = self._words.get(folded(run[0]))
            if role and role is not Role.FOLDER and is_wording(run[0]) and _stands_apart(shape, run):
                yield NameMark(*run.span(), role, False)

    def _search(self, run: str) -> list[NameMark]:
        """The known names in a run of letters, digits, dashes and underscores; the longest first."""
        text, marks, start = folded(run), list[NameMark](), 0
        if len(text) != len(run) or is_wording(run):
            return marks
        while start < len(run):
            for end in (start + length for length in self._lengths if start + length <= len(run)):
                if (role := self._words.get(word := text[start:end])) and _is_name_at(run, start, end):
                    # `node18` is a host if `node17` is one, but `e074` says nothing about `e075`.
                    is_telling = sum(map(str.isalpha, word)) > 2 and not _HEX.fullmatch(word)
                    marks.append(NameMark(start, end, role, is_telling or word.isalpha()))
                    start = end - 1
                    break
            start += 1
        return marks


def _dotted_marks(shape: str, start: int) -> Iterator[NameMark]:
    for found in DOTTED.finditer(shape, start):
        in_path = shape.endswith(("/", "\\"), 0, found.start())
        if n := labels_in_host_name(found[0].split("."), in_path):
            yield from _labels_marks(shape, found, n)


def _labels_marks(shape: str, dotted: re.Match[str], n: int) -> Iterator[NameMark]:
    end = dotted.start() + len(".".join(dotted[0].split(".")[:n]))
    return name_marks(shape, dotted.start(), end, Role.HOST if n > 2 else Role.DOMAIN)


def _free(taken: list[NameMark], candidates: Iterable[NameMark], length: int) -> list[NameMark]:
    """The candidates that overlap neither a taken mark nor an earlier candidate."""
    covered, free = bytearray(length), []
    for number, mark in enumerate(chain(taken, candidates)):
        if mark.end > mark.start and covered.find(1, mark.start, mark.end) < 0:
            covered[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
            if number >= len(taken):
                free.append(mark)
    return free


def _is_name_at(run: str, start: int, end: int) -> bool:
    word = run[start:end]
    if is_wording(word):
        return False
    shortest = max(_shortest_beside(run, start), _shortest_beside(run, end))
    return not shortest or (sum(map(str.isalpha, word)) >= shortest and not _HEX.fullmatch(word))


def _shortest_beside(run: str, at: int) -> int:
    """How many letters a name must have to count, if it begins or ends at this position in a word."""
    if at in (0, len(run)) or not run[at - 1 : at + 1].isalnum():
        return 0
    before, after = run[at - 1], run[at]
    if before.isdigit() and after.isdigit():
        return len(run)
    is_joint = before.isdigit() or after.isdigit() or (before.islower() and after.isupper())
    return _SHORTEST_AT_A_JOINT if is_joint else _SHORTEST_WITHIN_A_WORD


def _stands_apart(shape: str, run: re.Match[str]) -> bool:
    """Whether a word is quoted by itself, or is a folder outside the system's, so that it is no part of a sentence."""
    before, after = shape[run.start() - 1 : run.start()], shape[run.end() : run.end() + 1]
    if is_slot(run[0]) or not before or not run[0].islower():
        return False
    if before in "\"'":
        return after == before
    return before == after == "/" and not _SYSTEM_PATH.search(shape, max(run.start() - 200, 0), run.start())
