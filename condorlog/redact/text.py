"""Marks free text. A word stays only if it is HTCondor's own, and does not stand as a name or in a path."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from condorlog.redact.addresses import ADDRESS_FORMS
from condorlog.redact.marks import Form, Mark, Role, by_forms, merged
from condorlog.redact.names import DOTTED, WORD, labels_in_host_name, name_marks
from condorlog.redact.places import URL, path_marks, url_marks
from condorlog_parsers.vocabulary import is_grammar, is_own

_CHUNK = re.compile(r"\S+")
_REMEMBERED = 100_000

_CREDENTIAL = r"(?i:pass(?:word|wd|phrase)?|\bpin|secret|token|(?:api|access|private)[_-]?key|signature|authz)"
_VALUE = r"""\\?"[^"\\]*+|'[^']*+|[^\s"'&;,<>)\\]++"""
_CREDENTIAL_AT = re.compile(
    rf"(?:\b\w{{0,40}}?{_CREDENTIAL}(?:=(?![=?!])| = (?=\"))|--[\w-]{{0,20}}?{_CREDENTIAL} (?!-)|: Bearer "
    rf"|\b(?i:(?:password|passphrase|pin|secret|key|subject)(?::| is)? |(?:sub|subject|key|user)=)"
    rf"(?=\d{{4,}}+\b(?!\.\d)))(?P<it>{_VALUE})"
)
_QUOTED_PATH = re.compile(r"""(?<=["'])(?:/|[A-Za-z]:\\)(?:[^"'\s]|(?<!:) (?!-)){1,500}+(?=["'])""")
_IN_PATH = r"""[^\s"'<>()\[\]{}|,;=&?]"""
_PATH = re.compile(rf"(?<!{_IN_PATH}){_IN_PATH}*?[/\\](?!\"){_IN_PATH}*+")
_SETTING = re.compile(r"(?<![\w-])(?P<name>[A-Za-z_][\w-]*+)=(?![=?!\"\\])(?P<it>[^\s\"'<>]++)")
_HOST_AT = re.compile(
    rf"""(?:(?:alias|CCBID|PrivNet)=++|<(?={DOTTED}:\d))(?P<it>{DOTTED})
       | (?<![\w.@-])(?P<first>{DOTTED})(?=:\d++:\d{{9,10}}\b|\#\d++\.\d++\#\d)    # a session or a job""",
    re.VERBOSE,
)
_ADDRESSED = re.compile(rf"(?<![\w.+-])[.+-]*+\w[\w.+-]*+(?:@++{DOTTED})++")
_DOTTED = re.compile(rf"(?<![\w-]){WORD.pattern}(?:\.{WORD.pattern})++")
_FRAME = re.compile(r"(?<=\()\w++(?=\+0x[\da-f]++\)\[0x)")
_RESOURCE = re.compile(r"(?i:request)_?|TotalSlot|Total|Assigned|Detected|Child|Available")
_NUMBERS = re.compile(r"[\d./:-]*+")
_STANDS_APART = re.compile(r"""(?<=["'])[a-z]++(?=["'])|(?:(?<=\bfor )|(?<=\buser )|(?<=\bhost ))[a-z]++(?=[,;)]|$)""")


class FreeText:
    def __init__(self, keep_paths: bool) -> None:
        self._keep_paths = keep_paths
        self._in_chunk = lru_cache(_REMEMBERED)(self._chunk_marks)
        self._forms_with_spaces = [
            Form("", _CREDENTIAL_AT, self._credential),
            Form("", _QUOTED_PATH, lambda found: self.path(found.string, *found.span())),
        ]
        self._forms = [
            Form("://", URL, lambda found: url_marks(found, keep_paths)),
            Form("=", _SETTING, self._setting),
            Form("+0x", _FRAME, lambda _: ()),
            Form("/", _PATH, self._if_path),
            Form("\\", _PATH, self._if_path),
            *ADDRESS_FORMS,
            Form("@", _ADDRESSED, lambda found: name_marks(found.string, *found.span(), Role.USER)),
            Form("", _HOST_AT, lambda found: name_marks(found.string, *found.span(found.lastgroup or 0), Role.HOST)),
            Form(".", _DOTTED, self._dotted),
        ]

    def marks(self, line: str, start: int, end: int) -> list[Mark]:
        return by_forms(self._forms_with_spaces, self._by_chunks, line, start, end)

    def path(self, line: str, start: int, end: int) -> list[Mark]:
        """For text that is all a path or a URL, with any spaces in it."""
        return by_forms(self._forms[:1], partial(path_marks, keep_paths=self._keep_paths), line, start, end)

    def _by_chunks(self, line: str, start: int, end: int) -> list[Mark]:
        marks: list[Mark] = []
        for chunk in _CHUNK.finditer(line, start, end):
            if found := self._in_chunk(chunk[0]):
                at = chunk.start()
                marks += [(at + begin, at + stop, role) for begin, stop, role in found]
        apart = (word for word in _STANDS_APART.finditer(line, start, end) if is_grammar(word[0]))
        return merged(marks, [(*word.span(), Role.DOUBT) for word in apart])

    def _chunk_marks(self, chunk: str) -> list[Mark]:
        return (
            list(_words(chunk, 0, len(chunk)))
            if chunk.isalnum()
            else by_forms(self._forms, _words, chunk, 0, len(chunk))
        )

    def _credential(self, found: re.Match[str]) -> list[Mark] | None:
        value = found["it"].lstrip("\\\"'")
        if not value.strip(".") or value.startswith("eyJ..."):
            return None
        before = self._by_chunks(found.string, found.start(), found.start("it"))
        return [*before, (found.end() - len(value), found.end(), Role.PRIVATE)]

    def _setting(self, found: re.Match[str]) -> list[Mark] | None:
        """The value of someone's own variable can be anything."""
        if is_own(found["name"]) or not found["it"].strip("."):
            return None
        return [(*found.span("name"), Role.WORD), (*found.span("it"), Role.PRIVATE)]

    def _if_path(self, found: re.Match[str]) -> Iterable[Mark] | None:
        line, (start, end), text = found.string, found.span(), found[0].rstrip(".:")
        head, _, rest = text.partition("/" if "/" in text else "\\")
        if _NUMBERS.fullmatch(text) or (head and "@" in head):
            return None
        if "/" not in text and not (rest.count("\\") or head[1:] == ":"):
            return None if rest[:1] in ("", "n") else name_marks(line, start, end, Role.USER)  # DOMAIN\user
        if head.isalpha() and rest.isalpha() and is_grammar(head) and is_grammar(rest):
            return None  # Claimed/Busy
        lead = head.rfind(":") + 1 if len(head) > 2 else 0  # as in FS:1004:/tmp/x
        before = by_forms(self._forms[5:], _words, line, start, start + lead)
        return before + path_marks(line, start + lead, start + len(text), self._keep_paths)

    def _dotted(self, found: re.Match[str]) -> Iterable[Mark] | None:
        line, (start, end), labels = found.string, found.span(), found[0].split(".")
        if n := labels_in_host_name(labels):
            stop = start + len(".".join(labels[:n]))
            return [*name_marks(line, start, stop, Role.HOST if n > 2 else Role.DOMAIN), *_words(line, stop, end)]
        is_file = labels[-1].islower() and not labels[-1][0].isdigit() and labels[0].lower() not in ("my", "target")
        return path_marks(line, start, end, self._keep_paths) if is_file else None


def _words(line: str, start: int, end: int) -> Iterator[Mark]:
    for found in WORD.finditer(line, start, end):
        word, begin = found[0], found.start()
        if not is_own(word):
            # `RequestFoo` asks for the resource `Foo`.
            if (prefix := _RESOURCE.match(word)) and prefix.end() < len(word):
                word, begin = word[prefix.end() :], begin + prefix.end()
            if not (word.isalpha() and is_own(word)):
                yield begin, found.end(), Role.WORD
        elif word.isalpha() and word[1:].islower() and not is_grammar(word):
            yield begin, found.end(), Role.DOUBT
