"""What the reason for a removal says, where it is not an expression. Sites word these themselves."""

from condorlog_parsers.phrase import Phrase
from condorlog_parsers.phrases.holds import REMOVALS, START

_OWN_WORDS = rf"{START}(?!.*evaluated to)(?i:(?=.*(?:exceed|due to|too (?:long|much)|limit)))"


def _about(kind: str, words: str) -> Phrase:
    return Phrase(kind, REMOVALS, rf"{_OWN_WORDS}(?i:.*\b(?:{words})\b)")


PHRASES = [
    Phrase("with_its_dag", REMOVALS, rf"{START}(?:removed because <OtherJobRemoveRequirements|Removed by DAGMan)"),
    Phrase("removed_by_site", REMOVALS, rf"{START}(?:Job r|R)emoved by SYSTEM_PERIODIC_REMOVE"),
    _about("removed_for_time", r"wall ?(?:clock )?(?:time|clock)|run ?time|cpu ?time"),
    _about("removed_for_memory", "memory|RSS"),
    _about("removed_for_disk", "disk"),
]  # fmt: skip
