"""Learns the names in a set of documents, and writes text with new ones."""

from collections.abc import Iterable, Sequence
from functools import cache

from condorlog.model.identifiers import is_ip
from condorlog.redact.documents import Document, shaped_lines, shapes_of
from condorlog.redact.finder import NameFinder
from condorlog.redact.key import Key, Replacement
from condorlog.redact.marks import NameMark, Role, name_marks
from condorlog.redact.remains import Remains


def learn_names(documents: Sequence[Document], named: Sequence[tuple[str, Role]]) -> tuple[NameFinder, Key]:
    """`named` are the names that are known from outside the text."""
    shapes: dict[str, None] = {}
    for block in (block for document in documents for block in document.blocks()):
        shapes |= dict.fromkeys(shapes_of(block))
    finder = NameFinder(shapes, named)
    found = {(mark.role, name[mark.start : mark.end]) for name, role in named for mark in _marks_of(name, role)}
    for block in (block for document in documents for block in document.blocks()):
        found.update(
            (role, line[start:end])
            for line, shape in shaped_lines(block)
            for start, end, role, is_sure in finder.marks(shape)
            if is_sure
        )
    return finder, Key(found, shapes)


def _marks_of(name: str, role: Role) -> Iterable[NameMark]:
    return [NameMark(0, len(name), Role.ADDRESS)] if is_ip(name) else name_marks(name, 0, len(name), role)


class Renamer:
    """Renames the text of one bundle, and keeps account of what it replaced and what it left."""

    def __init__(self, finder: NameFinder, key: Key) -> None:
        self.used: set[Replacement] = set()
        self.remains = Remains()
        self._finder, self._key = finder, key
        self._new = cache(self._look_up)
        self._seen: set[str] = set()

    def block(self, block: bytes) -> bytes:
        lines = []
        for line, shape in shaped_lines(block):
            marks = self._finder.marks(shape)
            lines.append(self._renamed(line, marks) if marks else line)
            if shape not in self._seen:
                self._seen.add(shape)
                self.remains.look_at(lines[-1], shape)
        return "\n".join(lines).encode()

    def name(self, name: str, role: Role = Role.HOST) -> str:
        return self._renamed(name, _marks_of(name, role))

    def _renamed(self, line: str, marks: Iterable[NameMark]) -> str:
        pieces, done = [], 0
        for start, end, role, _ in marks:
            pieces += [line[done:start], self._new(role, line[start:end])]
            done = end
        return "".join(pieces) + line[done:]

    def _look_up(self, role: Role, text: str) -> str:
        if entry := self._key.entry(role, text):
            self.used.add(entry)
        return self._key.spelled(role, text)
