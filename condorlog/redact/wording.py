"""HTCondor's vocabulary. A user or host with such a word as its name is renamed only where names belong."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import pyparsing as pp

from condorlog_parsers.analyze.grammar import COUNTS, STATUSES
from condorlog_parsers.catalog import RULES
from condorlog_parsers.header import MONTHS

SAMPLE_NAME = re.compile(r"(?:[\w-]+@)?[\w.]*example\.org|\b(?:alice|bob|[ae]p\d|cm|group_[a-z])\b")
"""The names that the rules' samples use."""

_SERVICE_NAMES = re.compile(
    r"condor|condor_pool|root|nobody|system|authority|unauthenticated|anonymous|(?:submit|execute|negotiator)-side"
    r"|dedicatedscheduler|nice-user|none|null|unknown|undefined|localhost|localdomain|x+|(?:ht)?condor-ce"
    r"|gss_assist_gridmap",
    re.IGNORECASE,
)
PSEUDO_DOMAIN = re.compile(r"unmapped(?:user)?|family|child|parent|matchsession|claimtobe|password|gsi|ssl")
_SLOT = re.compile(r"(?:slot|vm)\d+(?:[_.]\d+)?", re.IGNORECASE)

# What no daemon rule has: condor_q's text, job events, ClassAds, dates and the system's folders.
_OTHER_TEXT = """
    Run analysis summary ignoring considering priority defines following attributes reduces conditions Step Matched
    Suggestion MODIFY REMOVE advised recorded autocluster never always Clusters Drained Submittor Analyzing
    submitted executing terminated Normal Abnormal termination Usr Sys Usage Bytes Received Allocated Assigned Subcode
    SlotName checkpointed aborted released disconnected reconnected rescheduling accord requeued
    MY TARGET isnt true false ifThenElse regexp strcat member string list Arch OpSys Disk Memory Cpus GPUs GPU CUDA
    Mips KFlops LoadAvg Rank Linux Windows Intel Docker Singularity Java Has Is Name Machine Args Cmd Iwd Env
    Mon Tue Wed Thu Fri Sat Sun bin sbin lib lib64 libexec usr var etc opt tmp dev proc srv mnt home local scratch
    data test logs old txt cfg config share x86 amd64 filetrans
    Credd Current Entered Total Virtual Keyboard Console Clock Day Min Max Platform Major Short Long Legacy Vendor
    Hardware Subnet Mask Wake Hibernation Detected Resident Image Cumulative Committed Periodic Leave Nice Notify
    Stream Buffer Block Core Wall Online Offline Global Capability Driver Device Container Universe Weight Utsname
"""
_WORD = re.compile(r"[A-Za-z][A-Za-z\d]*")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ZERO_DIGITS = str.maketrans("123456789", "000000000")


def folded(word: str) -> str:
    """Lower-cased and with digits zeroed, as names are compared."""
    return word.lower().translate(_ZERO_DIGITS)


def names_nobody(word: str) -> bool:
    """Whether every pool has this name. Such names are kept, since some verdicts depend on them."""
    return _SERVICE_NAMES.fullmatch(word) is not None


def is_slot(word: str) -> bool:
    return _SLOT.fullmatch(word) is not None


def is_wording(word: str) -> bool:
    """Whether the word is too common or too short to be renamed wherever it occurs."""
    return len(word) < 2 or not any(map(str.isalpha, word)) or is_slot(word) or folded(word) in _vocabulary()


def is_phrase(first: str, second: str) -> bool:
    return (folded(first), folded(second)) in _phrases()


@cache
def _samples() -> list[str]:
    return [SAMPLE_NAME.sub("0", rule.example) for rule in RULES]


@cache
def _vocabulary() -> frozenset[str]:
    patterns = (re.sub(r"\\[A-Za-z]", " ", pattern) for rule in RULES for pattern in _patterns(rule.grammar))
    text = " ".join([*_samples(), *patterns, *COUNTS, *STATUSES, *MONTHS, _OTHER_TEXT])
    return frozenset(map(folded, {*re.findall(r"[\w-]+", text), *_WORD.findall(text), *_PIECE.findall(text)}))


@cache
def _phrases() -> frozenset[tuple[str, str]]:
    return frozenset(pair for sample in _samples() for pair in pairwise(re.findall(r"\w+", folded(sample))))


def _patterns(element: pp.ParserElement) -> Iterator[str]:
    if isinstance(element, pp.Regex):
        yield str(element.pattern)
    for child in element.recurse():
        yield from _patterns(child)
