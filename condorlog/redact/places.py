"""Marks paths and URLs. Of a path, only the names that the system or HTCondor gave stay."""

import re
from collections.abc import Iterator
from functools import partial

from condorlog.redact.addresses import ADDRESS_FORMS
from condorlog.redact.marks import Mark, Role, by_forms
from condorlog.redact.names import WORD, name_marks, word_marks
from condorlog_parsers.vocabulary import is_own, is_slot, names_nobody

URL = re.compile(
    r"""(?<![\w+.-])(?P<scheme>[A-Za-z][\w+.-]{0,30}+)://(?P<login>[^\s/@]{1,400}+@)?(?P<host>[\w.-]*+)(?::\d{1,5}\b)?
        (?P<path>[^\s"<>|?\#,)]*+) (?:[?\#](?P<query>[^\s"'<>|)\\]*+) | ,(?![\w+.-]++://)(?P<subject>[^\s"'<>|,)]++))?
    """,
    re.VERBOSE,
)
_PART = re.compile(r"[^/\\]++")
_USUAL = re.compile(
    r"""usr|var|etc|lib(?:\d\d|exec)?|s?bin|opt|srv|mnt|tmp|dev|proc|sys|run|log|lock|home|Users|scratch|staging|cvmfs
      | (?i:(?:ht)?condor(?:-ce)?|execute|spool|windows|[a-z]:)|dir_\d+|(?:cluster|proc|subproc)\d+""",
    re.VERBOSE,
)
_OWN_NAME = re.compile(r"_?condor_\w+|[A-Z]\w+Log(?:Lock)?\b|\w+_plugin\b|job_queue|x\d{3}up_u\d|\w+\.(?:ad|cpp)\b")
_SYSTEM = re.compile(
    r"""(?:/usr(?:/local)?/(?:s?bin|lib\w*)|/s?bin|/lib\d*|/etc|/proc|/sys|/dev|(?:/var)?/run|(?:\.|.*)/src(?=/condor_)
         | /var/\w+/condor[\w-]*+(?!/execute/dir_|/execute/slot|/spool/\d|/oauth_cred|/cred_dir)
         | (?i:[a-z]:\\+(?:windows|condor\\+(?:bin|log))))[/\\]""",
    re.VERBOSE,
)
_LIBRARY = re.compile(r"lib\w[\w+-]*\.so(?:\.\d+)*")
_HOME = re.compile(r"(?:\w{0,20}home\w{0,20}|[Uu]sers?|oauth_credentials|cred_dir)")
_ENDING = re.compile(
    r"""dag|dagman|nodes|rescue\d*|lock|halt|metrics|condor|sub|submit|log|out|err|old|tmp|lib|txt|dat|csv|json|xml|ad
      | sh|py|pl|exe|bat|jar|so|dll|cpp|h|sif|img|tar|gz|tgz|bz\d|xz|zst|zip|pem|crt|key|use|top|conf|config|local|d
      | \d{8}T\d{6}|\d{1,2}""",
    re.VERBOSE,
)


def url_marks(url: re.Match[str], keep_paths: bool) -> Iterator[Mark]:
    line = url.string
    schemes = WORD.finditer(line, *url.span("scheme"))
    yield from ((*scheme.span(), Role.WORD) for scheme in schemes if not is_own(scheme[0]))
    if (url["login"] or "...@") != "...@":
        yield url.start("login"), url.end("login") - 1, Role.PRIVATE
    yield from by_forms(ADDRESS_FORMS, partial(name_marks, role=Role.HOST), line, *url.span("host"))
    yield from path_marks(line, *url.span("path"), keep_paths)
    if (url["query"] or "").strip("."):
        yield *url.span("query"), Role.PRIVATE
    if url["subject"]:  # of a token, behind its issuer
        yield from name_marks(line, *url.span("subject"), Role.USER)


def path_marks(line: str, start: int, end: int, keep_paths: bool) -> list[Mark]:
    marks: list[Mark] = []
    is_system, before = _SYSTEM.match(line, start, end) is not None, ""
    for part in _PART.finditer(line, start, end):
        name, (begin, stop) = part[0], part.span()
        if _HOME.fullmatch(before) and (stop < end or "." not in name):
            marks += word_marks(line, begin, stop, Role.USER)
        elif _USUAL.fullmatch(name) or (is_system and _LIBRARY.fullmatch(name)):
            pass
        elif name.isalpha() and not (is_system or keep_paths):
            marks += [] if len(name) < 2 or names_nobody(name) else [(begin, stop, _role(stop, end))]
        else:
            role = Role.DOUBT if keep_paths else _role(stop, end)
            marks += by_forms(ADDRESS_FORMS, _FileName(role, is_system).marks, line, begin, stop)
        before = name
    return marks


def _role(stop: int, end: int) -> Role:
    return Role.FILE if stop == end else Role.FOLDER


class _FileName:
    def __init__(self, role: Role, is_system: bool) -> None:
        self._role, self._is_system = role, is_system

    def marks(self, line: str, start: int, end: int) -> Iterator[Mark]:
        for found in WORD.finditer(line, start, end):
            word, is_ending = found[0], found.start() > start and line[found.start() - 1] == "."
            if is_slot(word) or names_nobody(word) or _USUAL.fullmatch(word) or (len(word) == 1 and word.isalpha()):
                continue
            if is_ending and _ENDING.fullmatch(word):
                yield from [(*found.span(), Role.DOUBT)] * (len(word) == 2)  # `pl` may end a host's name too
            elif not ((self._is_system or _OWN_NAME.match(line, found.start())) and is_own(word)):
                yield *found.span(), self._role
