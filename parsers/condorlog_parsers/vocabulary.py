"""Which words are HTCondor's own. No test here tells one digit from another."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from condorlog_parsers.analyze.grammar import COUNTS, STATUSES
from condorlog_parsers.catalog import RULES
from condorlog_parsers.job_events.kinds import EVENTS
from condorlog_parsers.phrases import all_phrases
from condorlog_parsers.unknown import READS_AS_ERROR

WORDS_FILE = Path(__file__).with_name("words.txt")

_WORD = re.compile(r"\w+", re.ASCII)
_HYPHENATED_WORD = re.compile(r"\b[A-Za-z]++(?:-[A-Za-z]++)++\b")
_ZERO_DIGITS = str.maketrans("123456789", "000000000")
_REGEX_SYNTAX = re.compile(r"\(\?P<\w+>|\(\?[a-z]+[:)]|\\[A-Za-z]|\[[^]]*\]")
_SLOT = re.compile(r"(?:slot|vm)\d+(?:[_.]\d+)?", re.IGNORECASE)
_NUMBERED = re.compile(
    r"""\d[\d_]{0,18}+(?:[eE]\d*|T\d+Z?|Z|(?i:[kmgt](?:i?b)?|b|[mu]?s|sec|m|min|h|d|x|th|am|pm))?
      | has_(?:ss+e|avx)[\d_]*(?:dq|f|vnni)?
      | 0x[\da-fA-F]{1,16}
      | (?i:slot|vm|dir_|cluster|proc|subproc|collector|rescue|x\d{3}up_u)\d[\d_]*
      | (?i:cuda|gpu|ocl|ipv|eth|exit_|v|i)\d{1,3}
      | (?i:debian|ubuntu|centos|almalinux|rocky|redhat|rhel?|rhap|rhas|fedora|sl|el|deb|winnt|windows|macos)_?\d+
      | (?:[a-z]+_){0,2}(?:slot\d+_(?:\d+_)?)?\d+_[\da-f]{4}(?:_\d+)?    # a shared port ID
    """,
    re.VERBOSE,
)
_LEADING_WORDS = re.compile(r"(?:^|(?<=[a-z]_))[a-z]+(?=_)")
_BUILT = re.compile(
    r"""(?:_?condor|_?CONDOR|DAGMAN|SEC|ALLOW|DENY|SYSTEM|(?i:slot_type|x\d\d_\d\d|aarch\d\d|ppc\d\dle))_(\w{1,80})
      | Recent([A-Z]\w{1,80})
      | ([A-Z]\w{1,80}?)(?:Count|Sum|Avg|Max|Min|Std|Total|LastRun|Peak|Runtime|Provisioned|Usage|Log|Lock|_ADS)
    """,
    re.VERBOSE,
)
"""Names that HTCondor puts together as it runs, such as those of statistics. Their parts must be its own."""
# A range, a date or a platform, but not `555-01-2345`.
_HYPHENATED = re.compile(
    r"\d+[eE]?-\d+|\d{4}-\d\d-\d\d(?:T\d\d)?|\d\d-(?:\d\d|[A-Z][a-z][a-z])-\d{2,4}"
    r"|(?i:x\d\d_\d\d|i\d{3}|aarch\d\d|ppc\d\dle)-.*"
)
_SERVICE_NAMES = re.compile(
    r"condor|condor_pool|root|nobody|system|authority|unauthenticated|anonymous|(?:submit|execute|negotiator)-side"
    r"|dedicatedscheduler|nice-user|none|null|unknown|undefined|localhost|localdomain|x+|(?:ht)?condor-ce"
    r"|gss_assist_gridmap|condor_anonymous_user|slot_type_\d+",
    re.IGNORECASE,
)
PSEUDO_DOMAIN = re.compile(r"unmapped(?:user)?|family|child|parent|matchsession|claimtobe|password|gsi|ssl")


def words_in(text: str) -> list[str]:
    """A hyphenated word comes whole, and in parts."""
    return _WORD.findall(text) + _HYPHENATED_WORD.findall(text)


def folded(word: str) -> str:
    """In lower case, and with 0 for each digit."""
    return word.lower() if word.isalpha() else word.lower().translate(_ZERO_DIGITS)


def names_nobody(word: str) -> bool:
    """Whether every pool has this name. Such names are kept, since some verdicts depend on them."""
    return _SERVICE_NAMES.fullmatch(word) is not None


def is_slot(word: str) -> bool:
    return _SLOT.fullmatch(word) is not None


def is_own(word: str) -> bool:
    """Whether it is a word or name of HTCondor's, a number, or a single letter."""
    if word.lower() in _own_words():
        return True
    if word.isalpha() and word.islower():
        return len(word) == 1 or not word.strip("x")
    if "-" in word:
        return bool(_HYPHENATED.fullmatch(word)) and all(map(is_own, word.split("-")))
    if _NUMBERED.fullmatch(word):
        return all(map(is_own, _LEADING_WORDS.findall(word)))
    if len(word) == 1 or not word.strip("xX_") or folded(word) in _own_words():
        return True
    built = _BUILT.fullmatch(word)
    return built is not None and all(map(is_own, filter(None, built[built.lastindex or 0].split("_"))))


def is_grammar(word: str) -> bool:
    """Whether a verdict may rest on it. Someone who is called so is renamed only where a name stands."""
    return folded(word) in _grammar_words()


@cache
def _own_words() -> frozenset[str]:
    return frozenset(WORDS_FILE.read_text().split()) | _words_of(_free_text_patterns())


@cache
def _grammar_words() -> frozenset[str]:
    return _words_of([*_free_text_patterns(), *(rule.example for rule in RULES)]) & _own_words()


def _free_text_patterns() -> list[str]:
    """What is looked for in text whose words no rule fixes."""
    phrases = {phrase.pattern for phrases in all_phrases().values() for phrase in phrases}
    patterns = [*phrases, *(words for _, _, words in EVENTS), READS_AS_ERROR, *COUNTS, *STATUSES]
    return [_REGEX_SYNTAX.sub(" ", pattern) for pattern in patterns]


def _words_of(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(folded, set(words_in(" ".join(texts)))))
